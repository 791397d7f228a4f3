"""Follow a game that others are playing."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from queue import SimpleQueue
from threading import Thread

from knobeln_cli.play.exits import Leave
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _, say
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.game.card import card
from knobeln_cli.views.game.scores import outcome
from knobeln_cli.views.game.story import happened, heading
from knobeln_events import Audit


def watch(updates: Iterable[Audit], plain: bool = False) -> Audit:
    """Show each event until the game ends, a line is faulty, or the spectator leaves."""
    terminal.plain = plain
    if terminal.is_screen(sys.stdout) and terminal.is_screen(sys.stdin):
        return _on_screen(_until_the_end(updates))
    return _printed(_until_the_end(updates))


def _until_the_end(updates: Iterable[Audit]) -> Iterator[Audit]:
    for found in updates:
        yield found
        if found.history is None or found.fault or found.history.game.finished:
            return


def _printed(updates: Iterator[Audit]) -> Audit:
    """An update may replace lines that were told, when a forged version has been ruled out."""
    told, warned = set[str](), set[str]()
    for found in updates:
        warnings = [warning for warning in map(say, found.warnings) if warning not in warned]
        warned.update(warnings)
        terminal.complain(*warnings)
        if history := found.history:
            terminal.show([] if told else [heading(history.game)])
            new = (step for step in history.walk() if step[0].hash not in told)
            terminal.show(happened(line.event, before, after) for line, before, after in new)
            told.update(line.hash for line in history.lines)
    return found


def _on_screen(updates: Iterator[Audit]) -> Audit:
    from .screen.viewer import Viewer

    news: SimpleQueue[Audit | Exception | None] = SimpleQueue()
    found = next(updates)
    Thread(target=_fetch, args=(updates, news), daemon=True).start()  # so that keys work meanwhile
    with closing(Viewer()) as viewer, suppress(Leave):
        while history := found.history:
            viewer.show(history.game, _notice(found), _("q leaves."))
            while news.empty():
                viewer.key(lambda: not news.empty())
            if isinstance(update := news.get(), Exception):
                raise update
            if update is None:
                viewer.play_out()
                break
            found = update
    if found.history:
        terminal.show([*card(found.history.game, terminal.width()), outcome(found.history.game)])
    return found


def _fetch(updates: Iterator[Audit], news: SimpleQueue[Audit | Exception | None]) -> None:
    try:
        for found in updates:
            news.put(found)
        news.put(None)
    except Exception as error:
        news.put(error)


def _notice(found: Audit) -> list[Text]:
    from knobeln_cli.views.screen.chances import chances_line

    history = found.history
    if history is None or history.game.finished:
        return []
    game, last = history.game, history.lines[-1]
    return [
        *(Text(say(warning), "mark") for warning in found.warnings),
        Text(happened(last.event, history.until(last.number - 1).game, game), "bold"),
        *([chances_line(game)] if game.order_known else []),
    ]
