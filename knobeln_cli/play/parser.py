"""From a typed line to moves or a request. Whether a move is legal is for `decide` to say."""

import re
from collections import Counter
from contextlib import suppress
from typing import Literal, assert_never

from msgspec import Struct

from knobeln_cli.wording.card import ALL_NAMES, SHORT_NAMES, bare
from knobeln_events import (
    Box,
    Correct,
    EnterDice,
    EnterPoints,
    Game,
    Hold,
    Move,
    Resign,
    Roll,
    Score,
    Undo,
    UseJoker,
    Write,
)
from knobeln_events.errors import N_
from knobeln_events.game.dice import missing, spaced
from knobeln_events.game.refusals import FaceMissing, NoSuchFace
from knobeln_events.game.rules import DICE, FACES, UPPER_BOXES, Dice

from .pad_parser import parse_on_pad
from .words import (
    DIGITS,
    WORDS,
    NotUnderstood,
    Word,
    ambiguous,
    box_meant,
    counted_face,
    faces,
    meaning,
    said,
    split_points,
    word_among,
)

_WITH_FACES = (Word.HOLD, Word.JOKER, Word.DICE, Word.ROLL, Word.REROLL)
_USAGE = {
    Word.HOLD: N_("Name the faces to hold, as in: hold 6 6. To hold none, type roll."),
    Word.REROLL: N_("Name the faces to throw, as in: reroll 3 4 4. To throw all five, type roll."),
    Word.JOKER: N_("Name the face to turn and the new one, as in: joker 2 6."),
    Word.DICE: N_("Name all five faces, as in: dice 1 3 3 5 6."),
    Word.SCORE: N_("Name the box to fill, as in: score chance."),
    Word.STRIKE: N_("Name the box to strike, as in: strike ya."),
}


class Request(Struct, frozen=True):
    """Something to do that is not a move."""

    word: Literal[Word.HINT, Word.CARD, Word.RULES, Word.HELP, Word.WHO, Word.SAVE, Word.QUIT]
    rest: str = ""  # the file to save to, or the idea to judge


def parse(line: str, game: Game) -> list[Move] | Request:
    """Only a pad's line can hold more than one move."""
    line = line.strip()
    if not game.source.has_throws and (moves := parse_on_pad(line, game)):
        return moves
    found = _parse(line, game)
    return found if isinstance(found, Request) else [found]


def requested(line: str, game: Game) -> Word | None:
    """What a line asks for. None for a move, or a line that is not understood."""
    with suppress(NotUnderstood):
        if isinstance(request := parse(line, game), Request):
            return request.word
    return None


def short_form(move: Move, game: Game) -> str:
    """The line that a practised player would type for a move. Any points stand last."""
    match move:
        case Hold() | EnterDice() if move.dice:
            short = "".join(map(str, move.dice))
        case Score():
            short = SHORT_NAMES[move.box]
        case EnterPoints():
            short = f"{SHORT_NAMES[move.box]} {move.points}"
        case Write():
            short = f"{move.player} {SHORT_NAMES[move.box]} {move.points}"
        case Correct(to=None, to_player=None):
            short = f"correct {move.player} {SHORT_NAMES[move.box]} {move.points}"
        case _:
            return str(move)
    with suppress(NotUnderstood):
        if parse(short, game) == [move]:  # a player may be called X, or Joker
            return short
    return str(move)


def _parse(line: str, game: Game) -> Move | Request:
    if not line:
        if game.throws:
            raise NotUnderstood(
                "Enter only makes a turn's first throw, so that it never costs you your dice."
            )
        return Roll()
    if re.fullmatch(DIGITS, line):
        return _bare_faces(faces(line), game)
    whole = bare(line) in WORDS or bare(line) in ALL_NAMES or "-" in (line[0], line[-1])
    return (None if whole else _phrase(line, game)) or _alone(meaning(line, game))


def _phrase(line: str, game: Game) -> Move | Request | None:
    """A word and what it applies to."""
    first, *others = re.sub(rf"^([^\W\d]+)({DIGITS})$", r"\1 \2", line).split(maxsplit=1)
    rest = "".join(others)
    # The Danish "gem" is both save and keep.
    word = Word.HOLD if bare(first) == "gem" else word_among(first, *_WITH_FACES)
    if word and re.fullmatch(DIGITS, rest):
        return _with_faces(word, rest, game)
    word = word_among(first, Word.SCORE, Word.SAVE, Word.HINT, *_WITH_FACES) if rest else None
    if word is Word.SCORE:
        return _box_and_points(rest, game) or Score(box_meant(rest, game))
    if (word is Word.SAVE or word is Word.HINT) and rest.isprintable():
        return Request(word, rest.strip("\"'"))
    if word in _WITH_FACES:
        return _with_faces(word, rest, game)
    rest, _space, last = line.rpartition(" ")
    if rest and len(last) > 1 and (word := WORDS.get(bare(last))) in (Word.HOLD, Word.ROLL, Word.REROLL):
        return _with_faces(word, rest, game)  # as in "66 halten"
    if (counted := counted_face(line)) and counted[0]:
        count, face = counted
        raise ambiguous(line, [f"{said(Word.HOLD)} {spaced((face,) * count)}", UPPER_BOXES[face - 1]])
    return _box_and_points(line, game)


def _box_and_points(text: str, game: Game) -> Score | None:
    """A box that is struck or given its points, as on a pad. The dice must agree."""
    name, points = split_points(text)
    if points is None or not name or (points and bare(name) not in ALL_NAMES):
        return None
    box = box_meant(name, game)
    may_score = game.choosing and box in game.card.open_boxes
    if may_score and (due := game.card.points_for(box, game.dice)) != points:
        raise NotUnderstood(
            "These dice score {due} in {box}, not {points}. To take that, type {short}.",
            due=due, box=box, points=points, short=SHORT_NAMES[box],
        )  # fmt: skip
    return Score(box)


def _alone(word: Word | Box) -> Move | Request:
    match word:
        case Box():
            return Score(word)
        case Word.ROLL:
            return Roll()
        case Word.UNDO:
            return Undo()
        case Word.RESIGN:
            return Resign()
        case Word.HOLD | Word.REROLL | Word.JOKER | Word.DICE | Word.SCORE | Word.STRIKE:
            raise NotUnderstood(_USAGE[word])
        case Word.HINT | Word.CARD | Word.RULES | Word.HELP | Word.WHO | Word.SAVE | Word.QUIT:
            return Request(word)
        case _:
            assert_never(word)


def _bare_faces(typed: Dice, game: Game) -> Move:
    if not game.source.typed:
        return Hold(typed)
    if not game.throw_due:
        retyped = len(typed) == DICE and tuple(sorted(typed)) != game.dice
        return EnterDice(typed) if retyped else Hold(typed)
    only_the_thrown = len(game.held) + len(typed) == DICE
    return EnterDice(game.held + typed if only_the_thrown else typed)


def _with_faces(word: Word, text: str, game: Game) -> Move:
    typed = _faces_named(text, game)
    if word is Word.JOKER and len(found := re.findall(r"[0-9]", text)) == 2:
        return UseJoker(*map(int, found))  # whatever stands between, as in "joker 2 to 6"
    if not typed or word is Word.JOKER:
        raise NotUnderstood(_USAGE[Word.REROLL if word is Word.ROLL else word])
    if word is Word.HOLD:
        return Hold(typed)
    if word is Word.DICE:
        return EnterDice(typed)
    if not game.choosing:
        return _bare_faces(typed, game)
    if (face := missing(typed, game.dice)) is not None:
        refusal = FaceMissing(face, game.dice) if face in FACES else NoSuchFace(face)
        raise NotUnderstood.saying(refusal.sentence)
    kept = tuple((Counter(game.dice) - Counter(typed)).elements())
    return Hold(kept) if kept else Roll()


def _faces_named(text: str, game: Game) -> Dice:
    """Digits, or "the sixes", or "three fours". The second half of "roll ... again" is passed over."""
    text = " ".join(word for word in text.split() if WORDS.get(bare(word)) not in (Word.ROLL, Word.REROLL))
    if counted := counted_face(text):
        count, face = counted
        return (face,) * (count or game.dice.count(face) or 1)
    return faces(text) if re.fullmatch(DIGITS, text) else ()
