"""The words of the prompt, and how a typed word is matched to one of them or to a box."""

import re
from enum import StrEnum

from knobeln_cli.views.base import language
from knobeln_cli.views.game.boxes import ALL_NAMES, NAMES, SHORT_NAMES, bare
from knobeln_events import Box, KnobelnError
from knobeln_events.game.rules import Dice


class Word(StrEnum):
    ROLL = "roll"
    HOLD = "hold"
    JOKER = "joker"
    DICE = "dice"
    SCORE = "score"
    UNDO = "undo"
    RESIGN = "resign"
    HINT = "hint"
    CARD = "card"
    RULES = "rules"
    HELP = "help"
    WHO = "who"
    SAVE = "save"
    QUIT = "quit"


class NotUnderstood(KnobelnError):
    """A line means nothing, or more than one thing."""


FACES = r"[0-9][0-9\s,]*"
PAD_WORDS = ("correct", "move", "rename", "strike", "close")
WORDS = {word.value: word for word in Word} | {"r": Word.ROLL, "?": Word.HELP, "exit": Word.QUIT}


def faces(text: str) -> Dice:
    return tuple(map(int, re.findall("[0-9]", text)))


def word_among(text: str, *among: Word) -> Word | None:
    """The one of these words that starts with the text."""
    start = bare(text)
    found = {word for name, word in WORDS.items() if start and word in among and name.startswith(start)}
    return found.pop() if len(found) == 1 else None


def is_quit(line: str) -> bool:
    return word_among(line, Word.QUIT) is not None


def is_yes(line: str) -> bool:
    return line.strip().lower() in ("y", "yes", "j", "ja")


def box_meant(text: str) -> Box:
    if re.fullmatch(FACES, text):
        raise NotUnderstood("Digits never mean a box. The sixes, for one, are 6s.")
    box = meaning(text, {})
    assert isinstance(box, Box)
    return box


def meaning(text: str, words: dict[str, Word], also_known: tuple[str, ...] = ()) -> Word | Box:
    """A whole name wins. A start is looked up in English and the player's language first, then in all."""
    start = bare(text)
    everything: dict[str, Word | Box] = {**ALL_NAMES, **words}
    if start in everything:
        return everything[start]
    everything.pop(Word.RESIGN, None)  # a script is never asked, so only the whole word resigns
    if start and not start.isdigit():
        for pool in [*words, *NAMES["en"], *NAMES[language.current()]], everything:
            fitting = (everything[name] for name in pool if name.startswith(start) and name in everything)
            found = list(dict.fromkeys(fitting))
            if len(found) == 1:
                return found[0]
            if found:
                choices = ", ".join(map(_described, found))
                raise NotUnderstood(
                    '"{text}" could be: {choices}. Type more.', text=text[:30], choices=choices
                )
    known: dict[str, str] = {**ALL_NAMES, **words, **{word: word for word in also_known}}
    if near := language.nearest(start, known) or language.nearest("".join(text.split()[:1]), known):
        raise NotUnderstood(
            'Unknown move or box: "{text}". Did you mean {word}?',
            text=text[:30],
            word=_described(known[near]),
        )
    raise NotUnderstood('Unknown move or box: "{text}". Type help to see them.', text=text[:30])


def _described(word: str) -> str:
    return f"{language.title(word)} ({SHORT_NAMES[word]})" if isinstance(word, Box) else word
