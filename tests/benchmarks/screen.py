"""From a key to the repainted screen, at a real pseudo-terminal."""

import os
import statistics
import sys
import time
from itertools import cycle

from knobeln_events import Card
from tests.helpers import FOUR, SETTINGS, process
from tests.terminal import LEFT, RIGHT, UP, Terminal

from .measure import KNOBELN, Row

BARE = [sys.executable, "-c", "from prompt_toolkit import prompt; prompt('Anna> ')"]
TYPING = ["4", "4", "\x7f", "\x7f"]
POINTING = [RIGHT, " ", LEFT, UP]
MOVES = [move for box in Card(0).open_boxes[6:12] for move in ("roll", "roll", box, "roll") * 4]


def rows(folder):
    # Four players in the middle of a default game, which has fresh dice and a keeper.
    log, home = folder / "screen.jsonl", {"KNOBELN_HOME": str(folder / "screen")}
    moves = "".join(f"roll\nroll\n{face}s\n" * 4 for face in range(1, 7)) + "roll\n"
    process("play", *SETTINGS[FOUR][:4], "--log", log, moves=moves, env=os.environ | home, check=True)
    with (
        Terminal(folder / "screen", command=BARE, PROMPT_TOOLKIT_NO_CPR="1") as bare,
        Terminal(folder / "screen", "resume", log, command=[str(KNOBELN)]) as game,
    ):
        bare.wait_for_prompt()
        game.wait_for_prompt()
        for work, keys in ("a typed key", TYPING), ("an arrow or Space", POINTING):
            times = [
                (repaint(game, key), repaint(bare, typed))
                for key, typed in zip(keys * 50, TYPING * 50, strict=True)
            ]
            yield row(work, times)
        times = [
            (entered(game, move, log), repaint(bare, typed))
            for move, typed in zip(MOVES, cycle(TYPING), strict=False)
        ]
        yield row("Enter after a typed move", times)


def row(work, times):
    ours, theirs = (1000 * statistics.median(side) for side in zip(*times, strict=True))
    measured = f"{ours:.1f} ms against {theirs:.1f} ms"
    return Row(f"{work} to repaint, to a bare prompt_toolkit prompt", measured, ours / theirs, 5)


def entered(game, move, log):
    """This includes writing and syncing the log, and the keeper's record."""
    before = log.stat().st_size
    for key in move:
        repaint(game, key)
    taken = repaint(game, "\r")
    assert log.stat().st_size > before, move
    return taken


def repaint(terminal, key):
    """Both programs end a repaint by showing the cursor."""
    time.sleep(0.01)
    start, output = time.perf_counter(), b""
    terminal.child.send(key)
    while b"\x1b[?25h" not in output:
        output += terminal.child.read_nonblocking(2**16, 10)
    return time.perf_counter() - start
