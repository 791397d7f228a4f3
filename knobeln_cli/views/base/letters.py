"""Letters as a terminal shows them: which ones it has, and how wide they are."""

import re
import sys
import unicodedata
from functools import lru_cache

from knobeln_events.game.events import UNPRINTABLE

_SYMBOLS = {"→": "->", "·": ".", "●": "o", "…": "~", "█": "#", "─": "-", "│": "|"} | dict.fromkeys(
    "╭╮╰╯", "+"
)
_SYMBOLS |= dict(zip("═║╔╗╚╝▸★↑↓", "=#####>*^v", strict=True)) | {"←": "<-"}
_SYMBOLS |= dict(zip("▁▂▃▄▅▆▇", "_..-==#", strict=True)) | {"±": "+-", "≈": "~", "\xa0": " "}
# As Danes and Germans spell them on a keyboard without these letters.
_SPELLINGS = {"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "æ": "ae", "ø": "oe", "å": "aa"}
_SPELLINGS |= {letter.upper(): plain.title() for letter, plain in _SPELLINGS.items() if letter != "ß"}
_ALL_NARROW = f"[ -\u02ff{''.join(_SYMBOLS)}]*"


def escaped(text: str) -> str:
    """With control and invisible characters spelled out, as in `\\x1b`."""
    return re.sub(rf"[{UNPRINTABLE}\ud800-\udfff]", lambda found: ascii(found[0])[1:-1], text)


def harmless(text: str) -> str:
    """Escaped, and in characters that the terminal has."""
    if text.isascii() and text.isprintable():
        return text
    text = escaped(text)
    encoding = getattr(sys.stdout, "encoding", None) or "ascii"
    if encoding.lower().startswith("utf"):
        return text
    return "".join(_SYMBOLS.get(letter) or _spelled(letter, encoding) for letter in text)


@lru_cache(4096)
def all_narrow(text: str) -> bool:
    """True if every terminal gives each of these characters one column."""
    return text.isascii() or re.fullmatch(_ALL_NARROW, text) is not None


@lru_cache(4096)  # a screen measures the same pieces at every key
def columns(text: str) -> int:
    """Where terminals disagree, as they do about Tamil, this is the wider count."""
    if all_narrow(text):
        return len(text)
    from wcwidth import wcswidth

    return sum(max(wcswidth(letter), sum(map(_takes_room, letter))) for letter in whole_letters(text))


def whole_letters(text: str) -> list[str]:
    """The text in the pieces that a reader sees as letters, so that no cut splits an accent or an emoji."""
    if all_narrow(text):
        return list(text)
    from wcwidth import iter_graphemes

    return list(iter_graphemes(text))


def _takes_room(character: str) -> bool:
    return unicodedata.category(character) in ("Lo", "Mc")


def _spelled(letter: str, encoding: str) -> str:
    if letter.encode(encoding, "ignore"):
        return letter
    base = unicodedata.normalize("NFD", letter)[0]
    return _SPELLINGS.get(letter) or (base if base.isascii() else ascii(letter)[1:-1])
