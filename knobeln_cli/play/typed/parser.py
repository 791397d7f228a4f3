"""From a typed line to moves or a request. Whether a move is legal is for `decide` to say."""

import re
from typing import Literal, assert_never

from msgspec import Struct

from knobeln_cli.views.game.boxes import ALL_NAMES, bare
from knobeln_events import Box, EnterDice, Game, Hold, Move, Resign, Roll, Score, Undo, UseJoker
from knobeln_events.game.rules import DICE, Dice

from .pad_parser import parse_on_pad
from .words import FACES, PAD_WORDS, WORDS, NotUnderstood, Word, box_meant, faces, meaning, word_among

_WITH_FACES = (Word.HOLD, Word.JOKER, Word.DICE)


class Request(Struct, frozen=True):
    """Something to do that is not a move."""

    word: Literal[Word.HINT, Word.CARD, Word.RULES, Word.HELP, Word.WHO, Word.SAVE, Word.QUIT]
    rest: str = ""  # the file to save to, or the idea to judge


def parse(line: str, game: Game) -> list[Move] | Request:
    """Only a pad's line can hold more than one move."""
    line = line.strip()
    pad_words = PAD_WORDS if game.source.pad else ()
    if pad_words and (moves := parse_on_pad(line, game)):
        return moves
    found = _parse(line, game, pad_words)
    return found if isinstance(found, Request) else [found]


def _parse(line: str, game: Game, pad_words: tuple[str, ...]) -> Move | Request:
    if not line:
        if game.throws:
            raise NotUnderstood(
                "Enter only makes a turn's first throw, so that it never costs you your dice."
            )
        return Roll()
    if re.fullmatch(FACES, line):
        return _bare_faces(faces(line), game)
    if (found := re.fullmatch(rf"([a-zA-Z]+)\s*({FACES})", line)) and (
        word := word_among(found[1], *_WITH_FACES)
    ):
        return _with_faces(word, faces(found[2]))
    first, *rest = line.split(maxsplit=1)
    if rest and bare(line) not in ALL_NAMES:
        word = word_among(first, Word.SCORE, Word.SAVE, Word.HINT, *_WITH_FACES)
        if word is Word.SCORE:
            return Score(box_meant(rest[0]))
        if (word is Word.SAVE or word is Word.HINT) and rest[0].isprintable():
            return Request(word, rest[0].strip("\"'"))
        if word in _WITH_FACES:
            raise _usage(word)
    return _alone(meaning(line, WORDS, pad_words))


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
        case Word.HOLD | Word.JOKER | Word.DICE | Word.SCORE:
            raise _usage(word)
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


def _with_faces(word: Word, typed: Dice) -> Move:
    if word is not Word.JOKER:
        return Hold(typed) if word is Word.HOLD else EnterDice(typed)
    if len(typed) != 2:
        raise _usage(word)
    return UseJoker(*typed)


def _usage(word: Word) -> NotUnderstood:
    match word:
        case Word.HOLD:
            return NotUnderstood("Name the faces to hold, as in: hold 6 6. To hold none, type roll.")
        case Word.JOKER:
            return NotUnderstood("Name the face to turn and the new one, as in: joker 2 6.")
        case Word.DICE:
            return NotUnderstood("Name all five faces, as in: dice 1 3 3 5 6.")
        case _:
            return NotUnderstood("Name the box to fill, as in: score chance.")
