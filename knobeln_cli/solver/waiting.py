"""The first time that the solver is needed: a progress bar, or a head start in another process."""

import os
import pickle
import sys
from contextlib import suppress
from functools import cache

from knobeln_cli.language import _
from knobeln_cli.terminal import progress
from knobeln_cli.userdata import table_files
from knobeln_events.game.rules import Rules

TABLES = "points", "risk", "bonus"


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


@cache
def start_solving(rules: Rules, jokers: int) -> object:
    """Build any missing tables in the background. The cache keeps the builder, and so its input open."""
    if all(any(map(os.path.exists, table_files(table, rules, jokers).values())) for table in TABLES):
        return None
    from subprocess import DEVNULL, PIPE, Popen

    with suppress(OSError):  # then whoever needs the solver first will build it
        # -P keeps the working folder out of the imports. A session of its own keeps Ctrl-C and Ctrl-Z away.
        command = [sys.executable, "-P", "-m", __name__, pickle.dumps((rules, jokers)).hex()]
        return Popen(command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True)
    return None


def _end_with_the_game() -> None:
    """The builder's input ends when the game does, however that ends."""
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    from threading import Thread

    Thread(target=_end_with_the_game, daemon=True).start()
    wait_for_solver(*pickle.loads(bytes.fromhex(sys.argv[1])), bonus=True)
