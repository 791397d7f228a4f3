"""What is written on a score pad: a turn, an entry on anyone's card, or a whole column."""

import re
from typing import NamedTuple

from knobeln_cli.views.game.boxes import ALL_NAMES, CARD_NAMES, SHORT_NAMES, bare
from knobeln_events import (
    Box,
    Card,
    End,
    EnterDice,
    EnterPoints,
    Game,
    Move,
    NoteJoker,
    Score,
    Scored,
    Write,
    Written,
)
from knobeln_events.game.names import folded, same_name, seats_called
from knobeln_events.game.refusals import OtherPoints, PointsNeeded
from knobeln_events.game.rules import DICE, MOST_ON_A_PAD, Dice
from knobeln_events.game.turn import refuse_box, refuse_dice

from .corrections import correction, extra_points, split_player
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
    word_among,
)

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
