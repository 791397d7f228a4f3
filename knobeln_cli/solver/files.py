"""The solver's tables on disk. A file that is missing, damaged or cannot be written only costs time."""

import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from knobeln_cli.userdata import cache_folder
from knobeln_events.game.rules import JOKERS, Rules

Progress = Callable[[int, int], None]  # how much is done, of how much

TABLES = "points", "risk", "bonus"

_PATIENCE = 60  # seconds to wait for another builder, which may have been suspended
_MOST_FOR_HOUSES = 500 * 10**6  # bytes, since any log can bring new rules; the oldest tables go first


def paths(table: str, rules: Rules, jokers: int) -> dict[int, Path]:
    """The files that could serve a game, by their number of jokers. One for more jokers serves fewer."""
    folder = Path(os.path.expanduser(os.environ.get("KNOBELN_CACHE") or cache_folder()))  # noqa: PTH111
    name = f"house-{zlib.crc32(rules.identity):08x}" if rules.house else rules.name
    return {most: folder / f"{name}-{most}-{table}.bin" for most in range(jokers, JOKERS + 1)}


def read(path: Path, into: memoryview, recipe: bytes) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return file.readinto(into) == into.nbytes and file.read(5) == _checksum(into, recipe)
    return False


def write(path: Path, data: memoryview, recipe: bytes) -> None:
    """A file that is cut short fails its checksum, so this needs no draft."""
    with suppress(OSError), path.open("wb") as file:
        file.writelines([data, _checksum(data, recipe)])
    with suppress(OSError):
        room = _MOST_FOR_HOUSES
        for table in sorted(path.parent.glob("house-*.bin"), key=os.path.getmtime, reverse=True):
            if (room := room - table.stat().st_size) < 0:
                table.unlink()


@contextmanager
def sole_builder(folder: Path) -> Iterator[None]:
    """Wait while another process builds. This only saves work: two builders write the same bytes."""
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError, NotImplementedError):
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / ".lock", _PATIENCE))
        yield


def _checksum(data: memoryview, recipe: bytes) -> bytes:
    """It covers what the table was made from, so that a stale file fails as a damaged one does."""
    return zlib.crc32(data, zlib.crc32(recipe)).to_bytes(4)
