"""`list` and a bare `resume` with many saved games, against few."""

import os
import subprocess

from .measure import KNOBELN, REPLAYS, knobeln, medians, ratio


def at_a_terminal(home):
    """A terminal gets the latest games only."""

    def run():
        ours, theirs = os.openpty()
        environment = os.environ | {"KNOBELN_HOME": str(home), "TERM": "xterm"}
        subprocess.run([KNOBELN, "list"], stdout=theirs, env=environment, check=True)
        os.close(ours)
        os.close(theirs)

    return run


def resuming(home):
    return lambda: subprocess.run(
        [KNOBELN, "resume"],
        input=b"",
        stdout=subprocess.DEVNULL,
        env=os.environ | {"KNOBELN_HOME": str(home)},
        check=True,
    )


def filled(home, count):
    """Finished games, and an unfinished one that is older than them all: the worst case for `resume`."""
    knobeln("simulate", "--games", str(count - 1), "--seed", "saved", "--out", home / "games")()
    unfinished = home / "games" / "unfinished.jsonl"
    unfinished.write_bytes(
        b"".join((REPLAYS / "two-players.jsonl").read_bytes().splitlines(keepends=True)[:9])
    )
    os.utime(unfinished, (0, 0))
    return home


def rows(folder):
    many, few = filled(folder / "many-saved", 5000), filled(folder / "few-saved", 20)
    for work, run in ("`list` at a terminal", at_a_terminal), ("a bare `resume`", resuming):
        yield ratio(f"{work} with 5,000 saved games, to 20", *medians(15, run(many), run(few)), 3)
