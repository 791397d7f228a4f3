"""The README's picture, from a real game."""

from html import escape
from tempfile import TemporaryDirectory

from tests.helpers import ROOT, TWO, moves_of
from tests.terminal import Terminal

PICTURE = ROOT / "docs" / "screen.svg"


def picture():
    """The screen of a real game at a real pseudo-terminal."""
    moves = moves_of(TWO).splitlines()[:23]  # up to a third throw, where a joker is on offer
    with TemporaryDirectory() as home, Terminal(home, "play", "Anna", "Bo", "--seed", "jul") as terminal:
        terminal.wait_for_prompt()
        for move in moves:
            terminal.enter(move)
        rows = [
            [terminal.screen.buffer[y][x] for x in range(80)] for y in range(terminal.screen.cursor.y + 1)
        ]
    height = 19 * len(rows) + 24
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 792 {height}" width="792" font-size="16"'
        ' font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">',
        f'<rect width="792" height="{height}" rx="8" fill="#171a1e"/>',
        *(_picture_row(y, row) for y, row in enumerate(rows)),
        "</svg>\n",
    ]
    return "\n".join(lines)


def _picture_row(y, row):
    """Each letter has its own place, so the columns line up in any font."""
    by_colour = {}
    for x, cell in enumerate(row):
        if cell.data.strip():
            colour = {"green": "#7ee2a8", "cyan": "#6fd6f0"}.get(
                cell.fg, "#ffffff" if cell.bold else "#c2c8cf"
            )
            by_colour.setdefault(colour, []).append((f"{12 + 9.6 * x:g}", escape(cell.data)))
    texts = ""
    for colour, cells in by_colour.items():
        places, letters = zip(*cells, strict=True)
        texts += f'<text y="{27 + 19 * y}" fill="{colour}" x="{" ".join(places)}">{"".join(letters)}</text>'
    return texts


def refresh():
    PICTURE.write_text(picture(), encoding="utf-8")
