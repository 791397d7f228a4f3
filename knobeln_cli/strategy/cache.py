"""The solved solution, built on first need and kept on disk."""

import os
import sys
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np

from knobeln_cli.userdata.folders import cache_folder
from knobeln_events.game.rules import BONUS, BONUS_AT, JOKERS

from .handfuls import Values
from .solver import Report, solve
from .states import POINTS, STATES

# Raise this with any change to the solver that alters a bit of its solution.
METHOD = 1


def load_solution(report: Report) -> Values:
    path = cache_folder() / "strategy.bin"
    solution = _read(path)
    if solution is None:
        solution = solve(report)
        _write(path, solution)
    return solution


def _seal(solution: Values) -> bytes:
    """Covers the rules as well as the solution, so that a stale file fails as a damaged one does."""
    recipe = repr((METHOD, sys.byteorder, BONUS, BONUS_AT, list(POINTS.values())))
    return zlib.crc32(solution.data, zlib.crc32(recipe.encode())).to_bytes(4)


def _read(path: Path) -> Values | None:
    solution = np.empty((JOKERS + 1, STATES), np.float32)
    with suppress(OSError), path.open("rb") as file:
        if file.readinto(solution.data) == solution.nbytes and file.read(5) == _seal(solution):
            return solution
    return None


def _write(path: Path, solution: Values) -> None:
    draft = path.with_name(f"{path.name}.{os.urandom(8).hex()}")
    # Without a cache the next run builds the solution again, which is slow but right.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(solution.data)
                file.write(_seal(solution))
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
