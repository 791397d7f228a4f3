"""Styled text. Everything in it is escaped, so no name or file can control the terminal."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Literal

from .letters import all_narrow, columns, harmless, whole_letters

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
