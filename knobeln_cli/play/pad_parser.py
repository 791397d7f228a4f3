"""What is written on a score pad: a turn, an entry on anyone's card, or a whole column."""

import re
from contextlib import suppress
from typing import Literal, NamedTuple, assert_never

from knobeln_cli.wording.card import ALL_NAMES, CARD_NAMES, SHORT_NAMES, bare
from knobeln_events import (
    Box,
    Card,
    Clear,
    Correct,
    CorrectExtra,
    End,
    EnterDice,
    EnterPoints,
    Game,
    KnobelnError,
    Move,
    NoteJoker,
    Rename,
    Score,
    Scored,
    Swap,
    Write,
    Written,
)
from knobeln_events.game.decide import refuse_box, refuse_dice
from knobeln_events.game.names import find_seat, folded, same_name, seats_called, validate_name
from knobeln_events.game.refusals import OtherPoints, PointsNeeded
from knobeln_events.game.rules import DICE, MOST_ON_A_PAD, Dice

from .words import (
    PAD_WORDS,
    WORDS,
    NotUnderstood,
    PadWord,
    Word,
    box_and_points,
    box_meant,
    counted_face,
    faces,
    is_slip,
    is_yes,
    points_in,
    split_points,
    word_among,
)

Change = Literal[PadWord.CORRECT, PadWord.CLEAR, PadWord.EXTRA, PadWord.RENAME, PadWord.SWAP]

_LINKS = ("to", "and", "with", "til", "og", "med", "nach", "zu", "und", "mit")
_MOST_WORDS = 12  # in a player's name


def correction(word: Change, text: str, game: Game) -> Move:
    """The move that a word means, with the text after it."""
    if len(re.split(r"[\s:=]+", text)) < (1 if word is PadWord.EXTRA else 2) or not text:
        raise _usage(word)
    if word in (PadWord.CORRECT, PadWord.CLEAR) and bare(split_points(text)[0]) in ALL_NAMES:
        raise _usage(word)
    player, rest = split_player(text, game, "=" if word in (PadWord.RENAME, PadWord.SWAP) else ":")
    if not rest.strip() and word is not PadWord.EXTRA:
        raise _usage(word)
    match word:
        case PadWord.CORRECT:
            return _correct(player, rest, game)
        case PadWord.CLEAR:
            return Clear(player, box_meant(rest.strip(), game))
        case PadWord.EXTRA:
            if (points := points_in(rest.strip())) is None and rest.strip():
                raise _usage(word)
            return extra_points(player, points, game)
        case PadWord.RENAME:
            return _rename(player, rest, game)
        case PadWord.SWAP:
            return Swap(player, same_name(rest.strip(), game.names) or _player(_unlinked(rest), game))
        case _:
            assert_never(word)


def extra_points(player: str, points: int | None, game: Game) -> CorrectExtra:
    """Without points, those for one more Yatzy are added. Rules that give none will refuse any."""
    one_more = game.card_of(player).extra + (game.rules.extra or 1)
    return CorrectExtra(player, one_more if points is None else points)


def split_player(text: str, game: Game, mark: str = ":") -> tuple[str, str]:
    """The player that the text starts with, and the rest. Without the mark, the longest name that fits."""
    if mark in text:
        typed, _, rest = text.partition(mark)
        return _player(typed.strip(), game), rest
    words = text.split()
    for count in range(min(len(words), _MOST_WORDS), 0, -1):
        if player := same_name(" ".join(words[:count]), game.names):
            return player, " ".join(words[count:])
    return _player(words[0], game), " ".join(words[1:])


def _player(typed: str, game: Game) -> str:
    if isinstance(seat := find_seat(typed, game.names, by_start=True), int):
        return game.names[seat]
    raise NotUnderstood.saying(seat)


def _correct(player: str, text: str, game: Game) -> Move:
    text = re.sub("-?>", " ", text, count=1)
    names, points = box_and_points(text, game) if len(text.split()) == 2 else split_points(text)
    if PAD_WORDS.get(bare(names)) is PadWord.EXTRA and points is not None:
        return CorrectExtra(player, points)
    box, to_player, to = _from_and_to(names, game) if names else (None, None, None)
    if box is None or (points is None and not (to or to_player)):
        raise _usage(PadWord.CORRECT)
    if points is None:
        old = game.card_of(player)[box] if {box, to or box} <= set(game.rules.boxes) else 0
        points = (game.rules.fixed_points(to or box) or old) if old else 0
    return Correct(player, box, points, (to or box) if to_player else to, to_player)


def _from_and_to(text: str, game: Game) -> tuple[Box, str | None, Box | None]:
    """A box, and the card and the box to which it is moved, if any."""
    with suppress(NotUnderstood):
        return box_meant(text, game), None, None
    words = text.split()
    for at in range(1, min(len(words), 5)):  # no box's name has more than four words
        with suppress(NotUnderstood):
            return box_meant(" ".join(words[:at]), game), *_target(" ".join(words[at:]), game)
    return box_meant(text, game), None, None


def _target(text: str, game: Game) -> tuple[str | None, Box | None]:
    if bare(text) in ALL_NAMES and ":" not in text:
        return None, ALL_NAMES[bare(text)]
    text = text if ":" in text else _unlinked(text)
    if not same_name(text, game.names):
        with suppress(NotUnderstood):
            return None, box_meant(text, game)
    player, box = split_player(text, game)
    return player, box_meant(box.strip(), game) if box.strip() else None


def _rename(player: str, text: str, game: Game) -> Rename:
    """The log tells bo from Bo, and claims do not. So a name that another seat has had is refused here."""
    seat, games = game.names.index(player), [game, *(before for before, _after in game.steps())]
    taken = {name for each in games for other, name in enumerate(each.names) if other != seat}
    try:
        name = validate_name(text, [name for name in game.names if name != player])
    except KnobelnError as error:
        raise NotUnderstood.saying(error.sentence) from None
    if folded(name) != folded(player) and (earlier := same_name(name, sorted(taken))):
        raise NotUnderstood(
            "Another player was called {name} earlier. Choose another name, or use swap.", name=earlier
        )
    return Rename(player, name)


def _unlinked(text: str) -> str:
    first, _space, rest = text.strip().partition(" ")
    return rest if rest and first.lower() in _LINKS else text.strip()


def _usage(word: Change) -> NotUnderstood:
    match word:
        case PadWord.CORRECT:
            return NotUnderstood(
                "Name the player, the box and its points, as in: correct Bo ch 19, or move Bo 3k 4k."
            )
        case PadWord.CLEAR:
            return NotUnderstood("Name the player and the box, as in: clear Bo ch.")
        case PadWord.EXTRA:
            return NotUnderstood("Name the player and all their extra points, as in: extra Bo 100.")
        case PadWord.RENAME:
            return NotUnderstood("Give the old name and the new one, as in: rename Bo=Bob.")
        case PadWord.SWAP:
            return NotUnderstood("Name two players, as in: swap Anna Bo.")
        case _:
            assert_never(word)


_FIVE_FACES = r"(?<![^\s])(?:[0-9][\s,]*){4}[0-9](?![^\s])"
# A line that starts so means the same whatever the players are called. They can add a colon to their name.
_NO_NAME = (*Word, *PadWord, "write", "move", "j", "x", "streg", "streichen")
_BETWEEN_CELLS = ' \t,;"'
_SUMS = ("bonus", "total", "sum", "ialt", "summe", "gesamt")


def parse_on_pad(line: str, game: Game) -> list[Move] | None:
    """None if the line is not special to a pad."""
    # On a pad j is a joker, and a closed pad is too much to risk on it.
    if PAD_WORDS.get(bare(line)) is PadWord.CLOSE or (game.over and is_yes(line) and line.lower() != "j"):
        return [End()]
    if game.over and line.lower() in ("", "n", "no", "nej", "nein"):
        raise NotUnderstood("The pad stays open. Correct a box, type y to close it, or quit to leave.")
    if not line:
        raise NotUnderstood("Write the box and its points, as in: ch 22.")
    line = _spaced(line)
    first, rest, *_ = *line.split(maxsplit=1), "", ""
    if not _starts_with_name(line, game):
        if (word := PAD_WORDS.get(bare(first))) and word is not PadWord.CLOSE:
            return [correction(word, rest, game)]
        if word_among(first, Word.SAVE, Word.HINT, Word.HOLD) and len(first) > 1:
            return None
        if WORDS.get(bare(first)) is Word.SCORE and rest:
            line = rest
        elif first.lower() == Word.JOKER and bare(rest) not in ALL_NAMES and seats_called(rest, game.names):
            return [NoteJoker(same_name(rest, game.names))]
    if ":" in line or _starts_with_name(line, game):
        player, rest = split_player(line, game)
        return _column(rest, player, game) or _entry(rest, player, game)
    _refuse_row(line, game)
    return _column(line, game.player, game) or _entry(line, None, game)


def _refuse_row(line: str, game: Game) -> None:
    """A box with everyone's points, as in "Ones 3 2 4 1 3", must not pass for dice."""
    words, row = re.split(f"[{_BETWEEN_CELLS}]+", line.strip(_BETWEEN_CELLS)), list[int]()
    while words and len(words[-1]) <= 2 and (points := points_in(words[-1])) is not None:
        row.insert(0, points)
        words.pop()
    if len(row) < 2 or not words:
        return
    try:
        box = box_meant(" ".join(words), game)
    except NotUnderstood:
        return
    slips = sum(box not in game.rules.boxes or each not in game.rules.possible_points(box) for each in row)
    if slips > (len(row) == len(game.names)):  # a number for each player is a row even with one slip
        return
    entry = f"{game.names[0]} {SHORT_NAMES[box]} {row[0]}"
    if len(dice := faces(str(row))) == DICE and not refuse_dice(dice):
        raise NotUnderstood(
            "Dice, or a row of a sheet? Type {dice}, or a box a line: {entry}",
            dice=f"{''.join(map(str, dice))} {SHORT_NAMES[box]}", entry=entry,
        )  # fmt: skip
    raise NotUnderstood("Write a row of a sheet a box a line, as in: {entry}", entry=entry)


def _spaced(line: str) -> str:
    """A column that comes from a spreadsheet, with spaces for its commas, semicolons and quotes."""
    parts, cells = re.split(f"([{_BETWEEN_CELLS}]+)", line.strip(_BETWEEN_CELLS)), []
    while parts and points_in(parts[-1]) is not None:
        cells.append(parts[-1])
        del parts[-2:]
    return " ".join(["".join(parts), *reversed(cells)]).strip() if len(cells) > MOST_ON_A_PAD else line


def _starts_with_name(line: str, game: Game) -> bool:
    first, *rest = words = line.split()
    if ":" in line and same_name(line.partition(":")[0].strip(), game.names):
        return True
    if not rest or first.lower() in _NO_NAME or ":" in line:
        return False
    box = bare("".join([first, *(word for word in rest if points_in(word) is None and not _is_joker(word))]))
    if len(rest) <= DICE + 1 and (box in ALL_NAMES or any(name.startswith(box) for name in CARD_NAMES)):
        return False  # "to par 22" is not for Tove
    if any(seats_called(" ".join(words[:count]), game.names) for count in range(1, min(len(words), 13))):
        return True
    other_word = bare(first) in WORDS or bare(first) in PAD_WORDS or counted_face(line)
    like = (
        name.startswith(folded(first)) or is_slip(folded(first), name) for name in map(folded, game.names)
    )
    return len(first) > 1 and not other_word and not first.isdigit() and any(like)


def _column(text: str, player: str, game: Game) -> list[Move] | None:
    """The points of a whole card, from top to bottom."""
    column, boxes = list(map(points_in, text.split())), game.rules.boxes
    if len(column) <= MOST_ON_A_PAD or None in column:
        return None
    if len(column) != len(boxes):
        raise NotUnderstood(
            "A column has {boxes} boxes, not {count}. Leave out sums and bonus, and write - for a strike.",
            boxes=len(boxes), count=len(column),
        )  # fmt: skip
    return [Write(player, box, points or 0) for box, points in zip(boxes, column, strict=True)]


def column_owner(game: Game) -> str | None:
    """The player whose whole card the latest events wrote, from top to bottom."""
    players = set()
    for box in reversed(game.rules.boxes):
        if game.before is None or not isinstance(game.last, Scored | Written) or game.last.box != box:
            return None
        players.add(game.last.player)
        game = game.before
    return players.pop() if len(players) == 1 else None


class _Entry(NamedTuple):
    """What a line says about one box. Any part may be missing."""

    box: str
    points: int | None
    dice: Dice
    joker: bool
    extra: bool


def _entry(text: str, player: str | None, game: Game) -> list[Move] | None:
    """With no player, the entry is for the next one."""
    entry, owner = _read_entry(text, game), player or game.player
    if entry.extra and not entry.box:
        return [extra_points(owner, entry.points, game)]
    if not player and entry == (entry.box, None, (), False, False):
        return None  # a box alone, or any other word
    in_turn = not player or (player == game.player and not game.over)
    moves: list[Move] = [EnterDice(entry.dice)] if entry.dice and in_turn else []
    if entry.joker:
        moves.append(NoteJoker(None if in_turn else owner))
    if moves and not entry.box and entry.points is None and (in_turn or not entry.dice):
        return moves
    if not entry.box or (not moves and word_among(entry.box, Word.DICE)):
        raise NotUnderstood("Name a box with its points or with all five faces, as in: ch 22, or 22256 3k.")
    box, card = box_meant(entry.box, game), game.card_of(owner)
    if not in_turn:
        moves.append(Write(owner, box, _points_out_of_turn(card, box, entry)))
    elif entry.points is None:
        moves.append(Score(box))
    else:
        moves.append(Write(player, box, entry.points) if player else EnterPoints(box, entry.points))
    earned = card.extra_for(box, entry.dice or (game.dice if in_turn else ()))
    logged = earned and in_turn  # noted dice earn extra points by themselves
    return [*moves, extra_points(owner, None, game)] if (earned or entry.extra) and not logged else moves


def _read_entry(text: str, game: Game) -> _Entry:
    """The parts may come in any order."""
    found = re.search(_FIVE_FACES, text)
    words = re.sub(_FIVE_FACES, " ", text, count=1).replace("=", " ").split()
    if found and words and WORDS.get(bare(words[0])) in (Word.DICE, Word.SCORE):
        del words[0]
    if re.fullmatch(r"\S+ [0-9] ?[0-9]", " ".join(words)) and _is_joker(words[0]):
        raise NotUnderstood("A pad only counts jokers. Type joker alone, or j after the box.")
    joker = [word for word in words if _is_joker(word)]
    extra = [word for word in words if PAD_WORDS.get(bare(word)) is PadWord.EXTRA]
    box, points = box_and_points(" ".join(word for word in words if word not in (*joker, *extra)), game)
    if bare(box) in _SUMS:
        raise NotUnderstood("The bonus and the sums are worked out for you. Write only the boxes.")
    return _Entry(box, points, faces(found[0] if found else ""), bool(joker), bool(extra))


def _points_out_of_turn(card: Card, box: Box, entry: _Entry) -> int:
    """Only the next player's dice are logged, so for the others the points are worked out here."""
    if refuse_box(card, box):
        return entry.points or 0  # the rulebook will say why not
    if not entry.dice:
        if (points := card.rules.fixed_points(box) if entry.points is None else entry.points) is None:
            raise NotUnderstood.saying(PointsNeeded(box).sentence)
        return points
    if refusal := refuse_dice(entry.dice):
        raise NotUnderstood.saying(refusal.sentence)
    due = card.points_for(box, entry.dice)
    if entry.points is not None and entry.points != due:
        raise NotUnderstood.saying(OtherPoints(box, entry.points, entry.dice, due).sentence)
    return due


def _is_joker(word: str) -> bool:
    return word_among(word, Word.JOKER) is not None
