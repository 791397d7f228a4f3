"""The wait for the solver, the first time that it is needed. This file needs no numpy."""

import atexit
import os
import pickle
import signal
import sys
from contextlib import suppress
from functools import cache
from threading import Thread

from knobeln_cli.language import _
from knobeln_cli.terminal import progress
from knobeln_events.game.rules import Rules

from .files import TABLES, paths


def start_solving(rules: Rules, jokers: int) -> None:
    """Returns at once. It does nothing if the tables are on disk, or if it was asked for them before."""
    if not all(any(map(os.path.exists, paths(table, rules, jokers).values())) for table in TABLES):
        _start_builder(rules, jokers)


@cache
def _start_builder(rules: Rules, jokers: int) -> None:
    from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired

    with suppress(OSError):  # then whoever needs the solver first will build it
        # -P keeps the working folder out of the imports. A session of its own keeps Ctrl-C and Ctrl-Z away.
        builder = Popen(
            [sys.executable, "-P", "-m", __name__],
            bufsize=0, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True,
        )  # fmt: skip
        assert builder.stdin
        builder.stdin.write(pickle.dumps((rules, jokers)))

        @atexit.register
        def stop() -> None:
            with suppress(TimeoutExpired):
                builder.communicate(timeout=0.5)


def _end_with_the_game() -> None:
    """The builder's input ends when the game does, however that ends."""
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    wanted = pickle.load(sys.stdin.buffer)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a half-written file is removed
    Thread(target=_end_with_the_game, daemon=True).start()
    from .solve import bonus_chances, risk

    risk(*wanted)
    bonus_chances(*wanted)


def wait_for_solver(rules: Rules, jokers: int, *, chances: bool = True, bonus: bool = False) -> None:
    """Show a progress bar if the solver has work to do. Advice for points alone needs no `chances`."""
    from .solve import bonus_chances, risk, solution

    with progress(_("Solving the game, just this once")) as report:
        solution(rules, jokers, report)
    if chances:
        with progress(_("Working out win chances, just this once")) as report:
            risk(rules, jokers, report)
    if bonus:
        with progress(_("Working out bonus chances, just this once")) as report:
            bonus_chances(rules, jokers, report)
