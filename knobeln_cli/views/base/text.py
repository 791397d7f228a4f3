"""Styled text. Everything in it is escaped, so no name or file can control the terminal."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from .letters import columns, harmless, whole_letters

Style = Literal["", "bold", "dim", "good", "bad", "mark"]

_CODES = {"bold": "1", "dim": "2", "good": "1;32", "bad": "1;31", "mark": "1;36"}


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


def paragraphs(texts: Iterable[str], width: int, style: Style = "") -> list[Text]:
    return [line for text in texts for line in Text(text, style).wrap(width)]


def glossary(entries: Sequence[tuple[Text, str]], width: int) -> list[Text]:
    """Terms, each with its meaning wrapped beside it."""
    indent = max(term.width for term, _meaning in entries) + 2
    return [line for row in grid(entries, "<<") for line in row.wrap(width, min(indent, width // 2))]
