"""Styled text, and its width. Everything in it is escaped, so no name or file can control the terminal."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import Literal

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
    text = text if text.isprintable() else escaped(text)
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


Style = Literal["", "bold", "dim", "good", "bad", "mark", "gold", "chosen"]
Span = tuple[str, Style, object]  # the last is what a click on it means, or None

_CODES = {
    "bold": "1",
    "dim": "2",
    "good": "1;32",
    "bad": "1;31",
    "mark": "1;36",
    "gold": "1;33",
    "chosen": "1;7",
}


class Text:
    """One line, as spans that each have a style."""

    def __init__(self, text: object = "", style: Style = "", target: object = None) -> None:
        self.spans: list[Span] = [(harmless(str(text)), style, target)]

    def __add__(self, other: "Text | str") -> "Text":
        return _of([*self.spans, *as_text(other).spans])

    def __radd__(self, other: str) -> "Text":
        return Text(other) + self

    def __str__(self) -> str:
        return "".join([span[0] for span in self.spans])

    @property
    def width(self) -> int:
        return columns(str(self))

    def left(self, width: int) -> "Text":
        return self + " " * (width - self.width)

    def right(self, width: int) -> "Text":
        return " " * (width - self.width) + self

    def centre(self, width: int) -> "Text":
        return self.right((width + self.width) // 2).left(width)

    def cut(self, width: int) -> "Text":
        if self.width <= width:
            return self
        kept = ""
        for letter in whole_letters(str(self)):
            if columns(kept + letter) >= width:
                break
            kept += letter
        return self._slice(0, len(kept)) + "…"

    def wrap(self, width: int, indent: int = 0) -> list["Text"]:
        """Lines broken at spaces, all but the first indented. A long word, such as a path, stays whole."""
        lines, start, end, margin = [], 0, 0, ""
        plain = str(self)
        for word in re.finditer("[^ ]+", plain):
            if end > start and len(margin) + columns(plain[start : word.end()]) > width:
                lines.append(margin + self._slice(start, end))
                start, margin = word.start(), " " * indent
            end = word.end()
        return [*lines, margin + self._slice(start, end)]

    def clickable(self, target: object) -> "Text":
        return _of([(text, style, target) for text, style, _target in self.spans])

    def target_at(self, column: int) -> object:
        for text, _style, target in self.spans:
            column -= columns(text)
            if column < 0:
                return target
        return None

    def render(self, colour: bool, *, pinned: bool = False) -> str:
        """`pinned` sets the column after a name of uncertain width, so that the rest stays in place."""
        parts, column = [], 1
        for text, style, _target in self.spans:
            parts.append(f"\x1b[{_CODES[style]}m{text}\x1b[0m" if colour and style else text)
            if pinned:
                column += columns(text)
                parts.append("" if all_narrow(text) else f"\x1b[{column}G")
        return "".join(parts).rstrip(" ")

    def _slice(self, start: int, end: int) -> "Text":
        spans = []
        for text, style, target in self.spans:
            if part := text[max(start, 0) : max(end, 0)]:
                spans.append((part, style, target))
            start, end = start - len(text), end - len(text)
        return _of(spans)


def _of(spans: list[Span]) -> Text:
    text = Text.__new__(Text)
    text.spans = spans
    return text


def as_text(text: Text | str) -> Text:
    return text if isinstance(text, Text) else Text(text)


def joined(parts: Iterable[Text | str], between: Text | str = "") -> Text:
    gap = as_text(between).spans
    return _of([span for part in parts for span in (*gap, *as_text(part).spans)][len(gap) :])


def grid(rows: Iterable[Iterable[Text | str]], align: str) -> list[Text]:
    """Rows in columns. `align` has < or > for each column."""
    cells = [[as_text(cell) for cell in row] for row in rows]
    widths = [max(cell.width for cell in column) for column in zip(*cells, strict=True)]
    pads = [Text.left if side == "<" else Text.right for side in align]
    return [
        joined((pad(cell, n) for pad, cell, n in zip(pads, row, widths, strict=True)), "  ") for row in cells
    ]


def beside(left: Sequence[Text], right: Sequence[Text]) -> list[Text]:
    column = max(row.width for row in left) + 2
    return [one.left(column) + other for one, other in zip_longest(left, right, fillvalue=Text())]


def paragraphs(texts: Iterable[str], width: int, style: Style = "") -> list[Text]:
    return [line for text in texts for line in Text(text, style).wrap(width)]


def glossary(entries: Sequence[tuple[Text, str]], width: int) -> list[Text]:
    """Terms, each with its meaning wrapped beside it."""
    indent = max(term.width for term, _meaning in entries) + 2
    return [line for row in grid(entries, "<<") for line in row.wrap(width, min(indent, width // 2))]


def short_names(names: Sequence[str], width: int) -> list[str]:
    """Each name in `width` columns, and no two alike: Chri…, or else C…ian, or else Chr…2 for seat 2."""
    names = list(map(harmless, names))
    short = [str(Text(name).cut(width)) for name in names]
    for shorten in _without_middle, _with_seat:
        short = [
            shorten(name, seat, width) if short.count(form) > 1 else form
            for seat, (name, form) in enumerate(zip(names, short, strict=True))
        ]
    return short


def _without_middle(name: str, seat: int, width: int) -> str:
    first, *rest = whole_letters(name)
    end = ""
    while rest and columns(first + rest[-1] + end) < width:
        end = rest.pop() + end
    return str(Text(f"{first}…{end}").cut(width))


def _with_seat(name: str, seat: int, width: int) -> str:
    return f"{Text(name).cut(width - 1)}{seat + 1}"
