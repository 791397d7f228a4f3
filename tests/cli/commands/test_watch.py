"""Following a local log."""

import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from knobeln_events import Box, EnterPoints, Log, new_game
from tests.helpers import COMMAND, FORGED, TWO, lines_of, process, written
from tests.terminal import Terminal

LOG = Path("game.jsonl")


@contextmanager
def watching(lines):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, "watch", written(LOG, lines)], **pipes) as watcher:
        try:
            for _line in lines:
                watcher.stdout.readline()
            yield watcher
        finally:
            watcher.kill()


def append(*parts):
    with LOG.open("ab") as file:
        file.write(b"".join(parts))


def test_a_pipe_gets_each_event_as_it_comes_and_half_a_line_waits():
    lines = lines_of(TWO)
    with watching(lines[:2]) as watcher:
        append(lines[2], lines[3][:40])
        assert watcher.stdout.readline() == "Anna holds 6.\n"
        append(lines[3][40:], *lines[4:])
        rest = watcher.stdout.read().splitlines()
        assert (watcher.wait(), len(rest), rest[-1]) == (0, len(lines) - 3, "Bo wins with 201.")


@pytest.mark.parametrize(
    ("change", "code", "reason"),
    [
        (lambda: append(*lines_of(FORGED / "forged-points.jsonl")[5:]), 1, "fault at line 13"),
        (lambda: written(Path("new"), lines_of(TWO)[:3]).replace(LOG), 1, "was rewritten"),
        (LOG.unlink, 2, "no such file"),
    ],
    ids=["fault", "rewound", "gone"],
)
def test_what_ends_the_watch(change, code, reason):
    with watching(lines_of(TWO)[:5]) as watcher:
        change()
        assert (watcher.wait(60), reason in watcher.stderr.read()) == (code, True)


def test_standard_input_is_shown_to_its_end():
    ran = process("watch", "-", moves=b"".join(lines_of(TWO)[:3]).decode())
    assert (ran.returncode, ran.stdout.splitlines()[-1]) == (0, "Anna holds 6.")


def test_the_wait_for_the_games_own_solution_is_shown():
    Log.create(LOG, new_game(["Anna", "Bo"], rules="german")).close()
    with Terminal("home", "watch", LOG, KNOBELN_CACHE="cache") as terminal:
        terminal.wait_for("Estimated chances to win")
    assert b"just this once" in terminal.raw
    assert {file.name.partition("-")[0] for file in Path("cache").glob("*-*")} == {"german"}


def test_a_second_screen_for_a_pad(solution):
    names = ["Grandmother", "Christopher", "Alexandra", "Maximilian", "Jo Ann", "Bo"]
    with Log.create(LOG, new_game(names, pad=True)) as log, Terminal("home", "watch", LOG) as terminal:
        terminal.wait_for("Estimated chances to win")
        log.play(EnterPoints(Box.YATZY, 50))
        terminal.wait_until(
            lambda: "Grandmother scores 50" in terminal.text and "Christopher ~" in terminal.text
        )
        assert terminal.text.startswith("Christopher to play")
        terminal.press("q")
        assert terminal.exit_code() == 0
