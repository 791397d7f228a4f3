"""Solve the game in another process while the first moves are made. This file needs no numpy."""

import atexit
import os
import signal
import sys
from contextlib import suppress
from functools import cache

from knobeln_cli.userdata.folders import cache_folder

SOLUTION_FILE = "strategy.bin"
RISK_FILE = "risk.bin"


def start_solving() -> None:
    """Returns at once. It does nothing if the results are on disk, or if it was called before."""
    if not all(os.path.exists(cache_folder() / name) for name in (SOLUTION_FILE, RISK_FILE)):  # noqa: PTH110 (Path's can raise)
        _start_builder()


@cache
def _start_builder() -> None:
    from subprocess import DEVNULL, Popen, TimeoutExpired

    try:
        # -P keeps the working folder out of the imports. A session of its own keeps Ctrl-C and Ctrl-Z away.
        builder = Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True,
        )  # fmt: skip
    except OSError:
        return  # whoever needs the solver first will build it

    @atexit.register
    def stop() -> None:
        builder.terminate()
        with suppress(TimeoutExpired):
            builder.wait(0.5)


if __name__ == "__main__":
    from .cache import risk

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a half-written file is removed
    risk()
