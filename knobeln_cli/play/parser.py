"""From a typed line to a move or a request. Whether the move is legal is for `decide` to say."""

import re
from enum import StrEnum

from msgspec import Struct

from knobeln_cli.views.base import language
from knobeln_cli.views.game.boxes import ALL_NAMES, NAMES, SHORT_NAMES, bare
from knobeln_events import Box, EnterDice, Game, Hold, KnobelnError, Move, Roll, Score, Undo, UseJoker
from knobeln_events.game.rules import DICE, Dice


class Word(StrEnum):
    ROLL = "roll"
    HOLD = "hold"
    JOKER = "joker"
    DICE = "dice"
    SCORE = "score"
    UNDO = "undo"
    HINT = "hint"
    CARD = "card"
    RULES = "rules"
    HELP = "help"
    SAVE = "save"
    QUIT = "quit"


class Request(Struct, frozen=True):
    """Something to do that is no move."""

    word: Word
    file: str = ""


class NotUnderstood(KnobelnError):
    """A line means nothing, or more than one thing."""


_WORDS = {word.value: word for word in Word} | {"r": Word.ROLL, "?": Word.HELP, "exit": Word.QUIT}
_WITH_FACES = (Word.HOLD, Word.JOKER, Word.DICE)
_FACES = r"[0-9][0-9\s,]*"


def parse(line: str, game: Game) -> Move | Request:
    line = line.strip()
    if not line:
        if game.throws:
            raise NotUnderstood(
                "Enter only makes a turn's first throw, so that it never costs you your dice."
            )
        return Roll()
    if re.fullmatch(_FACES, line):
        return _bare_faces(_faces(line), game)
    if (found := re.fullmatch(rf"([a-zA-Z]+)\s*({_FACES})", line)) and (
        word := _word(found[1], *_WITH_FACES)
    ):
        return _with_faces(word, _faces(found[2]))
    first, *rest = line.split(maxsplit=1)
    if rest and bare(line) not in ALL_NAMES:
        match _word(first, Word.SCORE, Word.SAVE, *_WITH_FACES):
            case Word.SCORE:
                return Score(_box(rest[0]))
            case Word.SAVE if rest[0].isprintable():
                return Request(Word.SAVE, rest[0].strip("\"'"))
            case Word() as word if word in _WITH_FACES:
                raise _usage(word)
    return _alone(_meaning(line, _WORDS))


def is_quit(line: str) -> bool:
    return _word(line, Word.QUIT) is not None


def completions(start: str) -> list[str]:
    return [word for word in (*Word, *Box) if word.startswith(start.lower())]


def _alone(meaning: Word | Box) -> Move | Request:
    match meaning:
        case Box():
            return Score(meaning)
        case Word.ROLL:
            return Roll()
        case Word.UNDO:
            return Undo()
        case Word.HOLD | Word.JOKER | Word.DICE | Word.SCORE:
            raise _usage(meaning)
        case _:
            return Request(meaning)


def _bare_faces(faces: Dice, game: Game) -> Move:
    if not (game.throw_due and game.source.typed):
        return Hold(faces)
    only_the_thrown = len(game.held) + len(faces) == DICE
    return EnterDice(game.held + faces if only_the_thrown else faces)


def _with_faces(word: Word, faces: Dice) -> Move:
    if word is not Word.JOKER:
        return Hold(faces) if word is Word.HOLD else EnterDice(faces)
    if len(faces) != 2:
        raise _usage(word)
    return UseJoker(*faces)


def _faces(text: str) -> Dice:
    return tuple(map(int, re.findall("[0-9]", text)))


def _word(text: str, *among: Word) -> Word | None:
    start = bare(text)
    found = {word for name, word in _WORDS.items() if start and word in among and name.startswith(start)}
    return found.pop() if len(found) == 1 else None


def _box(text: str) -> Box:
    if re.fullmatch(_FACES, text):
        raise NotUnderstood("Digits never mean a box. The sixes, for one, are 6s.")
    box = _meaning(text, {})
    assert isinstance(box, Box)
    return box


def _meaning(text: str, words: dict[str, Word]) -> Word | Box:
    """A whole name wins. A start is sought in English and the player's language, then in all."""
    start = bare(text)
    everything: dict[str, Word | Box] = {**ALL_NAMES, **words}
    if start in everything:
        return everything[start]
    if start and not start.isdigit():
        for pool in [*words, *NAMES["en"], *NAMES[language.current()]], everything:
            found = list(dict.fromkeys(everything[name] for name in pool if name.startswith(start)))
            if len(found) == 1:
                return found[0]
            if found:
                choices = ", ".join(map(_choice, found))
                raise NotUnderstood(
                    '"{text}" could be: {choices}. Type more.',
                    text=text[:30],
                    choices=choices,
                )
    raise NotUnderstood('"{text}" is no move and no box. Type help to see them.', text=text[:30])


def _choice(meaning: Word | Box) -> str:
    return f"{language.title(meaning)} ({SHORT_NAMES[meaning]})" if isinstance(meaning, Box) else meaning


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
