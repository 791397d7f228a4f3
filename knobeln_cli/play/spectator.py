"""Follow a game that others are playing."""

import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import islice

from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.game.story import happened, heading
from knobeln_cli.views.play.screen import screen
from knobeln_events import Audit, Game
from knobeln_events.verify.history import History

Latest = Callable[[], Audit]  # the log so far: the same object, for as long as nothing is new

_LOOK_EVERY = 0.1  # seconds


def watch(latest: Latest, *, follow: bool = True) -> Audit:
    """Show each event until the game ends, a line is faulty, or the spectator leaves."""
    found, shown = latest(), 0
    while history := found.history:
        if terminal.is_screen(sys.stdout):
            _draw(history)
        else:
            _print(history, shown)
        shown = len(history.lines)
        if not follow or found.fault or history.game.finished or not _wait(latest, found):
            break
        found = latest()
    return found


def _print(history: History, shown: int) -> None:
    new = islice(history.walk(), max(shown - 1, 0), None)
    terminal.show([] if shown else [heading(history.game.start)])
    terminal.show(happened(line.event, before, after) for line, before, after in new)


def _draw(history: History) -> None:
    from knobeln_cli.views.play.chances import chances_line

    game = history.game
    before = history.until(history.lines[-1].number - 1).game
    told = [Text(happened(history.lines[-1].event, before, game), "bold")]
    notice = [] if game.finished else [*told, chances_line(game), Text(_("q leaves."), "dim")]
    terminal.draw(partial(_screen, game, notice))


def _screen(game: Game, notice: list[Text], width: int) -> list[Text]:
    return screen(game, width, notice=notice or [Text()])


def _wait(latest: Latest, seen: Audit) -> bool:
    """Until there is news. False if the spectator leaves first."""
    if terminal.is_screen(sys.stdin) and terminal.is_screen(sys.stdout):
        from .keyboard import LEAVE_KEYS, read_key

        while (key := read_key(lambda: latest() is not seen)) is not None:
            if key in LEAVE_KEYS:
                return False
    while latest() is seen:
        time.sleep(_LOOK_EVERY)
    return True
