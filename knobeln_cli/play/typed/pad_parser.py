"""The lines that only a score pad takes: a whole turn, or a correction."""

import re
from contextlib import suppress

from knobeln_cli.views.game.boxes import ALL_NAMES, bare
from knobeln_events import (
    Box,
    Correct,
    End,
    EnterDice,
    EnterPoints,
    Game,
    KnobelnError,
    Move,
    NoteJoker,
    Rename,
    Score,
)
from knobeln_events.game.names import find_seat, same_name, validate_name

from .words import NotUnderstood, Word, box_meant, faces, is_yes, word_among

_STRIKES = ("-", "x", "/", "\u2013", "strike", "streg", "streichen")
_FIVE_FACES = r"(?<![^\s])(?:[0-9][\s,]*){4}[0-9](?![^\s])"
_NUMBER = r"[0-9]{1,9}"


def parse_on_pad(line: str, game: Game) -> list[Move] | None:
    """None if the line is not special to a pad."""
    first, rest, *_ = *line.split(maxsplit=1), "", ""
    if line.lower() == "close" or (game.over and is_yes(line)):
        return [End()]
    if game.over and line.lower() in ("", "n", "no", "nej", "nein"):
        raise NotUnderstood("The pad stays open. Correct a box, type y to close it, or quit to leave.")
    if not line:
        raise NotUnderstood("Write the box and its points, as in: ch 22.")
    if first.lower() in ("correct", "move"):
        return [_correction(rest, game)]
    if first.lower() == "rename":
        return [_new_name(rest, game)]
    if word_among(first, Word.SAVE, Word.HINT, Word.HOLD) and len(first) > 1:
        return None
    return _turn(line)


def _turn(line: str) -> list[Move] | None:
    """Dice, a joker, a box and its points, in any order."""
    moves: list[Move] = []
    if found := re.search(_FIVE_FACES, line):
        moves.append(EnterDice(faces(found[0])))
        line = line.replace(found[0], " ", 1)
    words = re.sub(r"^-|-$", " - ", line.strip().lower()).replace("=", " ").split()
    if words and (words[0] == Word.SCORE or (moves and words[0] == Word.DICE)) and (moves or words[1:]):
        del words[0]
    if joker := next((word for word in words if word_among(word, Word.JOKER)), None):
        if re.fullmatch(r"\S+ [0-9] ?[0-9]", " ".join(words)):
            raise NotUnderstood("A pad only counts jokers. Type joker alone, or j after the box.")
        words.remove(joker)
        moves.append(NoteJoker())
    if not words:
        return moves
    name, points = _split_points(words)
    if points is None and not moves:
        return None
    if not name or (not moves and word_among(name, Word.DICE)):
        raise NotUnderstood("Name a box with its points or with all five faces, as in: ch 22, or 22256 3k.")
    return [*moves, Score(box_meant(name)) if points is None else EnterPoints(box_meant(name), points)]


def _split_points(words: list[str]) -> tuple[str, int | None]:
    """The words without their points, which stand last or first. A strike is 0 points."""
    if bare("".join(words)) not in ALL_NAMES or words[0] in _STRIKES or words[-1] in _STRIKES:
        for points, rest in (words[-1], words[:-1]), (words[0], words[1:]):
            if points in _STRIKES or re.fullmatch(_NUMBER, points):
                return " ".join(rest), 0 if points in _STRIKES else int(points)
    return " ".join(words), None


def _correction(text: str, game: Game) -> Correct:
    usage = NotUnderstood(
        "Name the player, the box and its points, as in: correct Bo ch 19, or move Bo 3k 4k."
    )
    if len(re.split(r"[\s:]+", text)) < 2:
        raise usage
    player, rest = _split_player(text, ":", game)
    words = re.sub("-?>|=", " ", rest).lower().split()
    if not words:
        raise usage
    names, points = _split_points(words)
    box, to = _one_or_two_boxes(names)
    if points is not None:
        return Correct(player, box, points, to)
    if to is None:
        raise usage
    old = game.cards[game.names.index(player)][box] or 0
    return Correct(player, box, (game.rules.fixed_points(to) or old) if old else 0, to)


def _one_or_two_boxes(names: str) -> tuple[Box, Box | None]:
    words = names.split()
    if bare(names) not in ALL_NAMES:
        for at in range(1, min(len(words), 5)):  # no box's name has more than four words
            with suppress(NotUnderstood):
                return box_meant(" ".join(words[:at])), box_meant(" ".join(words[at:]))
    return box_meant(names), None


def _new_name(text: str, game: Game) -> Rename:
    if len(re.split(r"[\s=]+", text)) < 2:
        raise NotUnderstood("Give the old name and the new one, as in: rename Bo=Bob.")
    player, new = _split_player(text, "=", game)
    try:
        return Rename(player, validate_name(new, [name for name in game.names if name != player]))
    except KnobelnError as error:
        raise NotUnderstood(error.sentence.template, **error.sentence.values) from None


def _split_player(text: str, mark: str, game: Game) -> tuple[str, str]:
    """The player that the text starts with, and the rest. Without the mark, the longest name that fits."""
    if mark in text:
        typed, _, rest = text.partition(mark)
        return _player(typed.strip(), game), rest
    words = text.split()
    for count in reversed(range(1, min(len(words), 13))):  # no name has more than twelve words
        if player := same_name(" ".join(words[:count]), game.names):
            return player, " ".join(words[count:])
    return _player(words[0] if words else "", game), " ".join(words[1:])


def _player(typed: str, game: Game) -> str:
    """By their whole name, or by a start that fits nobody else."""
    seat = find_seat(typed, game.names, by_start=True)
    if isinstance(seat, int):
        return game.names[seat]
    raise NotUnderstood(seat.template, **seat.values)
