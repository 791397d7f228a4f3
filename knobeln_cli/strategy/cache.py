"""The solved table, built on first need and kept on disk."""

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

# Raise this with any change to the solver that alters a bit of its table.
METHOD = 1


def load_table(report: Report) -> Values:
    path = cache_folder() / "strategy.bin"
    table = _read(path)
    if table is None:
        table = solve(report)
        _write(path, table)
    return table


def _seal(table: Values) -> bytes:
    """Covers the rules as well as the table, so that a stale file fails as a damaged one does."""
    recipe = repr((METHOD, sys.byteorder, BONUS, BONUS_AT, list(POINTS.values())))
    return zlib.crc32(table.data, zlib.crc32(recipe.encode())).to_bytes(4)


def _read(path: Path) -> Values | None:
    table = np.empty((JOKERS + 1, STATES), np.float32)
    with suppress(OSError), path.open("rb") as file:
        if file.readinto(table.data) == table.nbytes and file.read(5) == _seal(table):
            return table
    return None


def _write(path: Path, table: Values) -> None:
    draft = path.with_name(f"{path.name}.{os.urandom(8).hex()}")
    # Without a cache the next run builds the table again, which is slow but right.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(table.data)
                file.write(_seal(table))
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
