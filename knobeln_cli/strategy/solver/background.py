"""Solve the game in another process while the first moves are made. This file needs no numpy."""

import atexit
import os
import signal
import sys
from contextlib import suppress
from functools import cache

from knobeln_events.game.rules import RULES, Rules

from .files import TABLES, paths


def start_solving(rules: Rules, jokers: int) -> None:
    """Returns at once. It does nothing if the tables are on disk, or if it was asked for them before."""
    if not all(any(map(os.path.exists, paths(table, rules, jokers).values())) for table in TABLES):
        _start_builder(rules, jokers)


@cache
def _start_builder(rules: Rules, jokers: int) -> None:
    from subprocess import DEVNULL, Popen, TimeoutExpired

    try:
        # -P keeps the working folder out of the imports. A session of its own keeps Ctrl-C and Ctrl-Z away.
        builder = Popen(
            [sys.executable, "-P", "-m", __name__, rules.name, str(jokers)],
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
    from .cache import bonus_chances, risk

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a half-written file is removed
    for table in risk, bonus_chances:
        table(RULES[sys.argv[1]], int(sys.argv[2]))
