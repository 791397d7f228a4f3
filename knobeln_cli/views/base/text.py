"""Styled text. Whatever goes in is made harmless, so no name or file can steer the terminal."""

import re
import sys
from collections.abc import Iterable
from typing import Literal

from knobeln_events.game.events import UNPRINTABLE

Style = Literal["", "bold", "dim", "good", "bad", "mark"]

_CODES = {"bold": "1", "dim": "2", "good": "1;32", "bad": "1;31", "mark": "1;36"}
_PLAIN = str.maketrans(
    {"→": "->", "·": ".", "●": "o", "…": "~", "█": "#", "─": "-", "│": "|"} | dict.fromkeys("╭╮╰╯", "+")
)


def escaped(text: str) -> str:
    """With control and invisible characters spelled out, as in `\\x1b`."""
    return re.sub(rf"[{UNPRINTABLE}\ud800-\udfff]", lambda found: ascii(found[0])[1:-1], text)


def harmless(text: str) -> str:
    """Escaped, and in characters that the terminal has."""
    if text.isascii() and text.isprintable():
        return text
    text = escaped(text)
    encoding = getattr(sys.stdout, "encoding", None) or "ascii"
    if not encoding.lower().startswith("utf"):
        text = text.translate(_PLAIN).encode(encoding, "backslashreplace").decode(encoding)
    return text


def _columns(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


class Text:
    """One line, as spans that each have a style."""

    def __init__(self, text: object = "", style: Style = "") -> None:
        self.spans = [(harmless(str(text)), style)]

    def __add__(self, other: "Text | str") -> "Text":
        return _of([*self.spans, *as_text(other).spans])

    def __radd__(self, other: str) -> "Text":
        return Text(other) + self

    def __str__(self) -> str:
        return "".join(text for text, _ in self.spans)

    @property
    def width(self) -> int:
        return _columns(str(self))

    def left(self, width: int) -> "Text":
        return self + " " * (width - self.width)

    def right(self, width: int) -> "Text":
        return " " * (width - self.width) + self

    def centre(self, width: int) -> "Text":
        return self.right((width + self.width) // 2).left(width)

    def cut(self, width: int) -> "Text":
        if self.width <= width:
            return self
        end = len(str(self))
        while end and self._slice(0, end).width >= width:
            end -= 1
        return self._slice(0, end) + "…"

    def wrap(self, width: int, indent: int = 0) -> list["Text"]:
        """Lines broken at spaces, all but the first indented. A long word, such as a path, stays whole."""
        lines, start, end, margin = [], 0, 0, ""
        plain = str(self)
        for word in re.finditer("[^ ]+", plain):
            if end > start and len(margin) + _columns(plain[start : word.end()]) > width:
                lines.append(margin + self._slice(start, end))
                start, margin = word.start(), " " * indent
            end = word.end()
        return [*lines, margin + self._slice(start, end)]

    def render(self, colour: bool) -> str:
        if not colour:
            return str(self).rstrip(" ")
        return "".join(
            f"\x1b[{_CODES[style]}m{text}\x1b[0m" if style else text for text, style in self.spans
        ).rstrip(" ")

    def _slice(self, start: int, end: int) -> "Text":
        spans = []
        for text, style in self.spans:
            if part := text[max(start, 0) : max(end, 0)]:
                spans.append((part, style))
            start, end = start - len(text), end - len(text)
        return _of(spans)


def _of(spans: list[tuple[str, Style]]) -> Text:
    text = Text()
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
