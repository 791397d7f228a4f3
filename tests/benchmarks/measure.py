"""Time the sides of a comparison in turn, so that a busy machine slows them alike."""

import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
KNOBELN = Path(sys.executable).with_name("knobeln")
REPLAYS = ROOT / "replays" / "format-1"


@dataclass
class Row:
    work: str
    measured: str
    result: float
    target: float
    at_least: bool = False
    unit: str = "x"

    @property
    def met(self):
        return self.result >= self.target if self.at_least else self.result <= self.target

    def __str__(self):
        target = f"at {'least' if self.at_least else 'most'} {self.target:g}{self.unit}"
        result = f"{self.result:.{2 if self.unit == 'x' else 0}f}{self.unit}"
        return f"| {self.work} | {self.measured} | {result} | {target} | {'yes' if self.met else 'MISSED'} |"


def ratio(work, ours, theirs, target):
    return Row(work, f"{ours:.3f} s against {theirs:.3f} s", ours / theirs, target)


def medians(repeats, *sides):
    times = [[] for _ in sides]
    for _ in range(repeats):
        for side, taken in zip(sides, times, strict=True):
            start = time.perf_counter()
            side()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in times]


def knobeln(*arguments, moves="", check=True):
    return lambda: subprocess.run(
        [KNOBELN, *arguments], input=moves.encode(), stdout=subprocess.DEVNULL, check=check
    )


def importing(modules):
    return lambda: subprocess.run([sys.executable, "-c", f"import {modules}"], check=True)


class Weighed:
    """A side that also notes its memory. That adds an interpreter's start, so it is for long runs."""

    def __init__(self, *arguments):
        self.arguments, self.peak = arguments, 0

    def __call__(self):
        self.peak = max(self.peak, megabytes(*self.arguments))


def megabytes(*arguments):
    """The largest process's peak. A small go-between starts it, since a child inherits its parent's peak."""
    script = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = int(subprocess.check_output([sys.executable, "-c", script, KNOBELN, *arguments]))
    return peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
