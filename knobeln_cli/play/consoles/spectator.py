"""Follow a game that others are playing."""

import sys
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from queue import SimpleQueue
from threading import Thread

from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.game.story import happened, heading
from knobeln_cli.views.play.screen import screen
from knobeln_events import Audit, Game
from knobeln_events.verify.history import History


def watch(updates: Iterable[Audit]) -> Audit:
    """Show each event until the game ends, a line is faulty, or the spectator leaves."""
    on_screen, shown = terminal.is_screen(sys.stdout), 0
    for found in _until_leaving(updates) if on_screen and terminal.is_screen(sys.stdin) else updates:
        if history := found.history:
            if on_screen:
                _draw(history)
            else:
                _print(history, shown)
            shown = len(history.lines)
        if history is None or found.fault or history.game.finished:
            break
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


def _until_leaving(updates: Iterable[Audit]) -> Iterator[Audit]:
    """The updates, fetched on a thread so that the keyboard works meanwhile."""
    from .keyboard import LEAVE_KEYS, read_key

    news: SimpleQueue[Audit | Exception | None] = SimpleQueue()

    def fetch() -> None:
        try:
            for found in updates:
                news.put(found)
            news.put(None)
        except Exception as error:
            news.put(error)

    Thread(target=fetch, daemon=True).start()
    while (found := news.get()) is not None:
        if isinstance(found, Exception):
            raise found
        yield found
        while news.empty():
            if read_key(lambda: not news.empty()) in LEAVE_KEYS:
                return
