"""The solver's results, built on first need and kept on disk."""

import os
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy as np

from knobeln_cli.userdata.folders import cache_folder
from knobeln_events.game.rules import BONUS, BONUS_AT, JOKERS

from .background import RISK_FILE, SOLUTION_FILE
from .backwards import Report
from .handfuls import Values
from .risk import SHAPE, solve_risk
from .solve import solve
from .states import POINTS, STATES

# Raise these with any change that alters a bit of the solution, or of the risk premiums.
METHOD = 1
RISK_METHOD = 1

_PATIENCE = 30  # seconds to wait for another builder, which may have been suspended

in_memory: dict[str, Values] = {}  # by file name


def _quietly(done: int, total: int) -> None:
    pass


def solution(report: Report = _quietly) -> Values:
    """The points to come from each state. A process reads or builds them once."""
    if SOLUTION_FILE not in in_memory:
        in_memory[SOLUTION_FILE] = load_solution(report)
    return in_memory[SOLUTION_FILE]


def risk(report: Report = _quietly) -> Values:
    """The risk premiums of each state, which only win chances need."""
    if RISK_FILE not in in_memory:
        in_memory[RISK_FILE] = load_risk(solution(), report)
    return in_memory[RISK_FILE]


def load_solution(report: Report) -> Values:
    return _load(SOLUTION_FILE, (JOKERS + 1, STATES), METHOD, solve, report)


def load_risk(solved: Values, report: Report) -> Values:
    return _load(RISK_FILE, SHAPE, (METHOD, RISK_METHOD), lambda report: solve_risk(solved, report), report)


def _load(
    name: str, shape: tuple[int, ...], method: object, build: Callable[[Report], Values], report: Report
) -> Values:
    path = cache_folder() / name
    values = _read(path, shape, method)
    if values is None:
        report(0, 100)
        with _sole_builder(path.parent):
            values = _read(path, shape, method)
            if values is None:
                values = build(report)
                _write(path, values, method)
    return values


@contextmanager
def _sole_builder(folder: Path) -> Iterator[None]:
    """Wait while another process builds. This only saves work: two builders write the same bytes."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
                descriptor = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, descriptor)
                give_up = time.monotonic() + _PATIENCE
                while time.monotonic() < give_up:
                    with suppress(BlockingIOError):
                        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                        break
                    time.sleep(0.02)
        yield


def _seal(values: Values, method: object) -> bytes:
    """A checksum that covers the rules too, so that a stale file fails as a damaged one does."""
    recipe = repr((method, sys.byteorder, BONUS, BONUS_AT, list(POINTS.values())))
    return zlib.crc32(values.data, zlib.crc32(recipe.encode())).to_bytes(4)


def _read(path: Path, shape: tuple[int, ...], method: object) -> Values | None:
    values = np.empty(shape, np.float32)
    with suppress(OSError), path.open("rb") as file:
        if file.readinto(values.data) == values.nbytes and file.read(5) == _seal(values, method):
            return values
    return None


def _write(path: Path, values: Values, method: object) -> None:
    draft = path.with_name(f"{path.name}.{os.urandom(8).hex()}")
    # Without a cache the next run builds again, which is slow but right.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(values.data)
                file.write(_seal(values, method))
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
