"""Measure every speed target: python -m tests.benchmarks [PART]..."""

import compileall
import os
import platform
import sys
import tempfile
from pathlib import Path

from . import club, contests, live, logs, saved_games, screen, sheets, strategy
from .measure import ROOT

PARTS = {
    "logs": logs.rows,
    "saved": saved_games.rows,
    "sheets": sheets.rows,
    "screen": screen.rows,
    "strategy": strategy.rows,
    "contests": contests.rows,
    "live": live.rows,
    "club": club.rows,
}


def main():
    # An installed wheel has its byte code, and so has everything that it is compared with.
    for package in "knobeln_cli", "events":
        compileall.compile_dir(ROOT / package, quiet=1)
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    print("| work | measured | result | target | met |\n|---|---|---|---|---|")
    missed = 0
    with tempfile.TemporaryDirectory() as folder:
        os.environ["KNOBELN_HOME"] = f"{folder}/home"
        os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as Knobeln sets it, so that both sides import numpy alike
        for part in sys.argv[1:] or PARTS:
            for row in PARTS[part](Path(folder)):
                print(row, flush=True)
                missed += not row.met
    return 1 if missed else 0


sys.exit(main())
