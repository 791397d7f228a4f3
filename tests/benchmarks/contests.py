"""`simulate`, against the last release that ran bot files in its own processes.

KNOBELN_RELEASE names that release's `knobeln` command. Without it, the release is taken from git.
"""

import compileall
import os
import subprocess
import sys

from .measure import KNOBELN, ROOT, Row, medians

RELEASE = "1d1ddaa"
GAMES = 2000


def rows(folder):
    trivial = folder / "trivial.py"
    trivial.write_text("def choose(view):\n    return view.moves[0]\n")
    sides = [[KNOBELN], released(folder / "release")]
    for bot, games, target in (trivial, GAMES, 0.5), ("expert", GAMES, 1), ("champion", GAMES // 10, 1):
        for command in sides:
            simulate(command, bot, 1)()  # solves the game
        ours, theirs = medians(3, *(simulate(command, bot, games) for command in sides))
        name = "a trivial bot file" if bot == trivial else f"the {bot}"
        measured = f"{games / ours:.0f} games a second against {games / theirs:.0f}"
        yield Row(f"`simulate` with {name}, to release 1.1", measured, theirs / ours, target, at_least=True)


def released(folder):
    if command := os.environ.get("KNOBELN_RELEASE"):
        return ["env", "-u", "PYTHONPATH", command]
    folder.mkdir()
    archive = subprocess.check_output(["git", "archive", RELEASE, "knobeln_cli", "events"], cwd=ROOT)
    subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
    compileall.compile_dir(folder, quiet=1)
    return ["env", f"PYTHONPATH={folder}:{folder / 'events'}", sys.executable, "-P", "-m", "knobeln_cli"]


def simulate(command, bot, games):
    arguments = ["simulate", "--seed", "benchmark", "--games", str(games), "--bot", bot]
    return lambda: subprocess.run([*command, *arguments], stdout=subprocess.DEVNULL, check=True)
