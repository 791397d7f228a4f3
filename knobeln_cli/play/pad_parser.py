"""What is typed on a score pad: an entry on anyone's card, a whole column, or a correction."""

import re
from contextlib import suppress

from msgspec.structs import replace

from knobeln_cli.language import _
from knobeln_cli.sheets.card import Checked, Sum, label_of, typed_column
from knobeln_cli.wording.card import ALL_NAMES, SHORT_NAMES, bare
from knobeln_cli.wording.rules import house_rule
from knobeln_events import (
    Box,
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
from knobeln_events.errors import N_
from knobeln_events.game.decide import attempt
from knobeln_events.game.names import find_seat, folded, near_misses, same_name, seats_called, validate_name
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
    is_yes,
    points_in,
    split_points,
    word_among,
)

_FIVE_FACES = r"(?<![^\s])(?:[0-9][\s,]*){4}[0-9](?![^\s])"
_BETWEEN_CELLS = ' \t,;"'
_MOST_WORDS = 12  # in a player's name
# A line that starts so means the same whatever the players are called. They can add a colon to their name.
_NO_NAME = (*Word, *PadWord, "write", "j", "x", "streg", "streichen")
_LINKS = ("to", "and", "with", "til", "og", "med", "nach", "zu", "und", "mit")
_USAGE = {
    PadWord.CORRECT: N_("Name the player, the box and its points, as in: correct Bo ch 19."),
    PadWord.MOVE: N_("Name the player, the box and where its points go, as in: move Bo 3k 4k."),
    PadWord.CLEAR: N_("Name the player and the box, as in: clear Bo ch."),
    PadWord.EXTRA: N_("Name the player and all their extra points, as in: extra Bo 100."),
    PadWord.RENAME: N_("Give the old name and the new one, as in: rename Bo=Bob."),
    PadWord.SWAP: N_("Name two players, as in: swap Anna Bo."),
}


class Column(list[Move]):
    """The moves that write a whole card, and what to say once they have."""

    def __init__(self, checked: Checked) -> None:
        super().__init__(checked.moves())
        total = _("{player}'s column adds up to {total}.", player=checked.name, total=checked.card.total)
        said = any(wrong.label is Sum.TOTAL for wrong in checked.wrong)
        self.answer = [wrong.why for wrong in checked.wrong] + ([] if said else [total])


def parse_on_pad(line: str, game: Game) -> list[Move] | None:
    """None if the line is not special to a pad."""
    # On a pad j is a joker, and a closed pad is too much to risk on it.
    if PAD_WORDS.get(bare(line)) is PadWord.CLOSE or (game.over and is_yes(line) and line.lower() != "j"):
        return [End()]
    if game.over and line.lower() in ("", "n", "no", "nej", "nein"):
        raise NotUnderstood("The pad stays open. Correct a box, type y to close it, or quit to leave.")
    if not line:
        raise NotUnderstood("Write the box and its points, as in: ch 22.")
    label, cells = _split_cells(line)
    if _is_column(cells, game):
        line = " ".join([label, *cells]).strip()
    first, rest, *_ = *line.split(maxsplit=1), "", ""
    if not _starts_with_name(line, game):
        if (word := PAD_WORDS.get(bare(first))) and word is not PadWord.CLOSE:
            return [_correction(word, rest, game)]
        if word_among(first, Word.SAVE, Word.HINT, Word.HOLD) and len(first) > 1:
            return None
        if WORDS.get(bare(first)) is Word.SCORE and rest:
            line = rest
        elif first.lower() == Word.JOKER and bare(rest) not in ALL_NAMES and seats_called(rest, game.names):
            return [NoteJoker(same_name(rest, game.names))]
    if ":" in line or _starts_with_name(line, game):
        player, rest = _split_player(line, game)
        return _column(rest, player, game) or _entry(rest, player, game)
    if row := _as_row(line, game):
        raise row
    return _column(line, game.player, game) or _entry(line, None, game)


def column_owner(game: Game) -> str | None:
    """The player whose whole card the latest events wrote, from top to bottom."""
    players = set()
    for box in reversed(game.rules.boxes):
        if game.before is None or not isinstance(game.last, Scored | Written) or game.last.box != box:
            return None
        players.add(game.last.player)
        game = game.before
    return players.pop() if len(players) == 1 else None


def _split_cells(line: str) -> tuple[str, list[str]]:
    """The line's start, and the numbers and strikes that end it, however a spreadsheet parted them."""
    parts, cells = re.split(f"([{_BETWEEN_CELLS}]+)", line.strip(_BETWEEN_CELLS)), []
    while parts and points_in(parts[-1]) is not None:
        cells.append(parts[-1])
        del parts[-2:]
    return "".join(parts), cells[::-1]


def _is_column(cells: list[str], game: Game) -> bool:
    return len(cells) > MOST_ON_A_PAD or len(cells) == game.rules.rounds


def _column(text: str, player: str, game: Game) -> list[Move] | None:
    """The points of a whole card, from top to bottom, with or without its sums."""
    cells, boxes = text.split(), game.rules.boxes
    points = list(map(points_in, cells))
    if not _is_column(cells, game) or None in points:
        return None
    if checked := typed_column(player, points, game.rules):
        return Column(checked)
    if len(cells) != len(boxes):
        raise NotUnderstood(
            "These {count} numbers fit no card. Type its {boxes} boxes, with - for a strike.",
            boxes=len(boxes), count=len(cells),
        )  # fmt: skip
    return [Write(player, box, each or 0) for box, each in zip(boxes, points, strict=True)]  # to be refused


def _as_row(line: str, game: Game) -> NotUnderstood | None:
    """A box with everyone's points, as in "Ones 3 2 4 1 3", must not pass for dice."""
    label, cells = _split_cells(line)
    row = [points_in(cell) or 0 for cell in cells]
    try:
        box = box_meant(label, game) if len(row) > 1 and max(row) < 100 else None
    except NotUnderstood:
        return None
    slips = len(row) == len(game.names)  # a number for each player is a row even with one slip
    if box not in game.rules.boxes or sum(n not in game.rules.possible_points(box) for n in row) > slips:
        return None
    entry, dice = f"{game.names[0]} {SHORT_NAMES[box]} {row[0]}", "".join(cells)
    if not re.fullmatch("[1-6]{5}", dice):
        return NotUnderstood("Write a box a line, as in {entry}, or use: knobeln import", entry=entry)
    dice += f" {SHORT_NAMES[box]}"
    return NotUnderstood("Dice or a row? Type {dice}, or a box a line: {entry}", dice=dice, entry=entry)


def _entry(text: str, player: str | None, game: Game) -> list[Move] | None:
    """A box, its points, the dice, a joker and extra points, in any order. Any part may be missing."""
    dice, words = _split_dice(text)
    joker = [word for word in words if _is_joker(word)]
    extra = [word for word in words if PAD_WORDS.get(bare(word)) is PadWord.EXTRA]
    if joker and re.fullmatch(r"\S+ [0-9] ?[0-9]", " ".join(words)) and words[0] in joker:
        raise NotUnderstood("A pad only counts jokers. Type joker alone, or j after the box.")
    name, points = box_and_points(" ".join(word for word in words if word not in joker + extra), game)
    if label_of(name) is Sum.BONUS and points not in (None, 0, game.rules.bonus):
        hint = house_rule(f"bonus = {points}")
        raise NotUnderstood("The bonus is {bonus}. {hint}", bonus=game.rules.bonus, hint=hint)
    if label_of(name) in (Sum.BONUS, Sum.PART, Sum.UPPER, Sum.LOWER):
        raise NotUnderstood("The bonus and the sums are worked out for you. Write only the boxes.")
    owner = player or game.player
    if extra and not name:
        return [_extra_points(owner, points, game)]
    if not (player or dice or joker or extra) and points is None:
        return None  # a box alone, or any other word
    in_turn = not player or (player == game.player and not game.over)
    moves: list[Move] = [EnterDice(dice)] if dice and in_turn else []
    if joker:
        moves.append(NoteJoker(None if in_turn else owner))
    if moves and not name and points is None and (in_turn or not dice):
        return moves
    if not name or (not moves and word_among(name, Word.DICE)):
        raise NotUnderstood("Name a box with its points or with all five faces, as in: ch 22, or 22256 3k.")
    box = box_meant(name, game)
    if not in_turn and (dice or points is None):
        points = _worked_out(owner, box, points, dice, game)
    if points is None:
        moves.append(Score(box))
    else:
        moves.append(Write(player, box, points) if player else EnterPoints(box, points))
    earned = game.card_of(owner).extra_for(box, dice or (game.dice if in_turn else ()))
    logged = earned and in_turn  # noted dice earn extra points by themselves
    return [*moves, _extra_points(owner, None, game)] if (earned or extra) and not logged else moves


def _split_dice(text: str) -> tuple[Dice, list[str]]:
    found = re.search(_FIVE_FACES, text)
    words = re.sub(_FIVE_FACES, " ", text, count=1).replace("=", " ").split()
    if found and words and WORDS.get(bare(words[0])) in (Word.DICE, Word.SCORE):
        del words[0]
    return faces(found[0] if found else ""), words


def _worked_out(player: str, box: Box, points: int | None, dice: Dice, game: Game) -> int:
    """Only the next player's dice are logged. For another, ask the rulebook as if they were next."""
    as_next = replace(game, seat=game.names.index(player), dice=(), over=False)
    noted = [EnterDice(dice)] if dice else []
    tried = attempt(as_next, *noted, Score(box) if points is None else EnterPoints(box, points))
    if tried.refusal:
        raise NotUnderstood.saying(tried.refusal.sentence)
    return tried.game.card_of(player)[box] or 0


def _extra_points(player: str, points: int | None, game: Game) -> CorrectExtra:
    """Without points, those for one more Yatzy are added. Rules that give none will refuse any."""
    one_more = game.card_of(player).extra + (game.rules.extra or 1)
    return CorrectExtra(player, one_more if points is None else points)


def _is_joker(word: str) -> bool:
    return word_among(word, Word.JOKER) is not None


def _correction(word: PadWord, text: str, game: Game) -> Move:
    """The move that a word means, with the text after it."""
    usage = NotUnderstood(_USAGE[word])
    of_names = word in (PadWord.RENAME, PadWord.SWAP)
    if not text or (not of_names and word is not PadWord.EXTRA and bare(split_points(text)[0]) in ALL_NAMES):
        raise usage
    player, rest = _split_player(text, game, "=" if of_names else ":")
    if word is PadWord.EXTRA:
        if rest and points_in(rest) is None:
            raise usage
        return _extra_points(player, points_in(rest), game)
    if not rest:
        raise usage
    if word is PadWord.CLEAR:
        return Clear(player, box_meant(rest, game))
    if word is PadWord.SWAP:
        return Swap(player, same_name(rest, game.names) or _player(_unlinked(rest), game))
    if move := _rename(player, rest, game) if word is PadWord.RENAME else _correct(player, rest, game):
        return move
    raise usage


def _correct(player: str, text: str, game: Game) -> Move | None:
    text = re.sub("-?>", " ", text, count=1)
    names, points = box_and_points(text, game) if len(text.split()) == 2 else split_points(text)
    if PAD_WORDS.get(bare(names)) is PadWord.EXTRA and points is not None:
        return CorrectExtra(player, points)
    box, to_player, to = _from_and_to(names, game) if names else (None, None, None)
    if box is None or (points is None and not (to or to_player)):
        return None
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
    player, box = _split_player(text, game)
    return player, box_meant(box, game) if box else None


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


def _starts_with_name(line: str, game: Game) -> bool:
    first, *rest = words = line.split()
    if ":" in line and same_name(line.partition(":")[0].strip(), game.names):
        return True
    if not rest or first.lower() in _NO_NAME or ":" in line:
        return False
    box = bare("".join([first, *(word for word in rest if points_in(word) is None and not _is_joker(word))]))
    if len(rest) <= DICE + 1 and any(name.startswith(box) for name in ALL_NAMES):
        return False  # "to par 22" is not for Tove
    if _leading_name(words[:-1], game):
        return True
    if len(first) < 2 or first.isdigit() or bare(first) in WORDS | PAD_WORDS or counted_face(line):
        return False
    started = seats_called(first, game.names, by_start=True)
    return bool(started or near_misses(folded(first), map(folded, game.names)))


def _split_player(text: str, game: Game, mark: str = ":") -> tuple[str, str]:
    """The player that the text starts with, and the rest. Without the mark, the longest name that fits."""
    if mark in text:
        typed, _mark, rest = text.partition(mark)
        return _player(typed.strip(), game), rest.strip()
    words = text.split()
    count = _leading_name(words, game) or 1
    return _player(" ".join(words[:count]), game), " ".join(words[count:])


def _leading_name(words: list[str], game: Game) -> int:
    """How many of the first words are a player's whole name."""
    counts = range(min(len(words), _MOST_WORDS), 0, -1)
    return next((count for count in counts if same_name(" ".join(words[:count]), game.names)), 0)


def _player(typed: str, game: Game) -> str:
    if isinstance(seat := find_seat(typed, game.names, by_start=True), int):
        return game.names[seat]
    raise NotUnderstood.saying(seat)


def _unlinked(text: str) -> str:
    first, _space, rest = text.strip().partition(" ")
    return rest if rest and first.lower() in _LINKS else text.strip()
