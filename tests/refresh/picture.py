"""The README's picture: a turn of a real game, filmed at a real pseudo-terminal."""

import sys
from html import escape
from itertools import accumulate, groupby
from pathlib import Path
from tempfile import TemporaryDirectory

import pyte

from knobeln_cli.screen.draw import FRAME
from tests.helpers import ROOT, TWO, lines_of, written
from tests.terminal import DOWN, LEFT, RIGHT, Screen, Terminal

PICTURE = ROOT / "docs" / "screen.svg"

# The animation's clock moves one frame with each paint, so that no frame is dropped on a busy machine.
STEADY = """
import types
from knobeln_cli.__main__ import main
from knobeln_cli.screen import device as display, draw as animation
paints, paint = [], display.Display._paint
animation.time = types.SimpleNamespace(monotonic=lambda: len(paints) * animation.FRAME * 1.001)
display.Display._paint = lambda self, frame: paints.append(paint(self, frame))
main()
"""
# Anna holds two 3s and then a third, turns a 2 into a 5 with a joker, and writes Full house.
KEYS = ["\r", *[RIGHT] * 3, " ", RIGHT, " ", "\r", " ", RIGHT, RIGHT, " ", "\r", LEFT, *"   \r", DOWN, "\r"]
COLOURS = {"green": "#7ee2a8", "cyan": "#6fd6f0", "red": "#ff8a80", "brown": "#ffd866"}
BACKGROUND = "#171a1e"


def picture():
    rows, seconds = zip(*_frames(), strict=True)
    starts, height = [0, *accumulate(seconds)], 19 * max(map(len, rows)) + 24
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 792 {height}" width="792" font-size="16"'
        ' font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">',
        "<title>A turn of Knobeln, played with the arrow keys, Space and Enter</title>",
        f'<rect width="792" height="{height}" rx="8" fill="{BACKGROUND}"/>',
    ]
    for row in dict.fromkeys(row for frame in rows for row in frame if row):  # each is drawn once
        there = [row in frame for frame in rows]
        changes = [(shown, next(run)) for shown, run in groupby(range(len(rows)), there.__getitem__)]
        values = ";".join(str(int(shown)) for shown, _at in changes)
        times = ";".join(f"{starts[at] / starts[-1]:.4f}" for _shown, at in changes)
        animate = (
            f'<animate attributeName="opacity" values="{values}" keyTimes="{times}" calcMode="discrete"'
            f' dur="{starts[-1]:.2f}s" repeatCount="indefinite"/>'
        )
        lines.append(f'<g opacity="{int(row in rows[-2])}">{row}{animate * (len(changes) > 1)}</g>')
    return "\n".join([*lines, "</svg>\n"])


def _frames():
    """Each paint's rows, and how long they stay."""
    with TemporaryDirectory() as home:
        log = written(Path(home, "game.jsonl"), lines_of(TWO)[:29])
        command = [sys.executable, "-c", STEADY]
        with Terminal(home, "resume", log, command=command, KNOBELN_NO_MOTION="") as terminal:
            terminal.wait_for_prompt()
            for key in KEYS:
                terminal.point(key)
    screen = Screen(80, 24)
    stream = pyte.Stream(screen)
    before, *paints = terminal.raw.decode().split("\x1b[?25l")
    stream.feed(before)
    keys = iter(KEYS)
    for paint in paints:
        stream.feed(paint)
        rows = [_row(y, [screen.buffer[y][x] for x in range(80)]) for y in range(screen.cursor.y + 1)]
        at_rest = paint.endswith("\x1b[?25h")
        yield rows, {"\r": 1.3, " ": 0.5, None: 2}.get(next(keys, None), 0.3) if at_rest else FRAME


def _row(y, cells):
    """Each letter has its own place, so the columns line up in any font."""
    by_colour, drawn = {}, ""
    for x, cell in enumerate(cells):
        colour = COLOURS.get(cell.fg, "#ffffff" if cell.bold else "#c2c8cf")
        if cell.reverse:
            drawn += f'<rect x="{12 + 9.6 * x:g}" y="{12 + 19 * y}" width="10" height="19" fill="{colour}"/>'
        if cell.data.strip():
            letter = f"{12 + 9.6 * x:g}", escape(cell.data)
            by_colour.setdefault(BACKGROUND if cell.reverse else colour, []).append(letter)
    for colour, letters in by_colour.items():
        places, text = zip(*letters, strict=True)
        drawn += f'<text y="{27 + 19 * y}" fill="{colour}" x="{" ".join(places)}">{"".join(text)}</text>'
    return drawn


def refresh():
    PICTURE.write_text(picture(), encoding="utf-8")
