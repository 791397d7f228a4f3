"""The solver's tables on disk. A file that is missing, damaged or cannot be written only costs time."""

import os
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from knobeln_cli.userdata import cache_folder
from knobeln_events.game.rules import JOKERS, Rules

Report = Callable[[int, int], None]  # how much is done, of how much

TABLES = "points", "risk", "bonus"

_PATIENCE = 60  # seconds to wait for another builder, which may have been suspended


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
    draft = path.with_name(f"{path.name}.{os.urandom(8).hex()}")
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.write(_checksum(data, recipe))
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def sole_builder(folder: Path) -> Iterator[None]:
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


def _checksum(data: memoryview, recipe: bytes) -> bytes:
    """It covers what the table was made from, so that a stale file fails as a damaged one does."""
    return zlib.crc32(data, zlib.crc32(recipe)).to_bytes(4)
