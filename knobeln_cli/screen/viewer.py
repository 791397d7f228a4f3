"""A game that is only looked at: stepped through, or followed while others play."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from queue import SimpleQueue
from threading import Thread

from knobeln_cli import terminal
from knobeln_cli.language import _, say
from knobeln_cli.play.console import Leave, Notice
from knobeln_cli.text import Text
from knobeln_cli.wording.card import card, dice_shown
from knobeln_cli.wording.story import happened, heading, line_told, outcome
from knobeln_events import Audit, Game
from knobeln_events.verify.timeline import Entry, Turn

from .device import Display, Frame
from .draw import Button, Scene, layout

_LEAVE = ("q", "Q", "escape", "c-d")
_FORWARD = ("right", " ", "enter", "l", "wheel-down")
_BACK = ("left", "b", "h", "c-h", "wheel-up")


class _Viewer(Display):
    def show(self, game: Game, notice: Sequence[Notice], tip: str, buttons: Sequence[Button] = ()) -> None:
        """A button's line is the key that it stands for."""

        def draw(width: int, height: int) -> Frame:
            scene = Scene(game=game, dice=dice_shown(game), notice=notice, tips=[tip])
            scene.buttons = [*buttons, Button(_("Quit"), "q")]
            scene.tumble, scene.sparkle = self.animation.frames()
            return Frame(layout(scene, width, height))

        self.animation.follow(game)
        self.open(draw)

    def key(self, until: Callable[[], bool] | None = None) -> object:
        """Raises `Leave` for a key that leaves."""
        key = self.next(until)
        key = key.line if isinstance(key, Button) else key
        if key in _LEAVE:
            raise Leave
        return key


def step_through(turns: Sequence[Turn]) -> None:
    entries = sorted({entry for turn in turns for entry in turn.entries}, key=lambda entry: entry.line)
    first_lines = {turn.entries[0].line for turn in turns}
    openings = [at for at, entry in enumerate(entries) if entry.line in first_lines]
    buttons = [Button(_("Next"), "right"), Button(_("Back"), "left"), Button(_("Hint"), "?")]
    keys = _("Right, left: step. Down, up: turn. ?: best moves. q: leave.")
    at, key = 0, object()
    with closing(_Viewer()) as viewer, suppress(Leave):
        while True:
            entry = entries[at]
            notice = _best_moves(entry) if key == "?" else [Text(line_told(entry), "bold")]
            viewer.show(entry.after, notice, keys, buttons)
            key = viewer.key()
            if key in ("down", "j"):
                at = min((opening for opening in openings if opening > at), default=len(entries) - 1)
            elif key in ("up", "k"):
                at = max((opening for opening in openings if opening < at), default=0)
            else:
                at = max(0, min(at + (key in _FORWARD) - (key in _BACK), len(entries) - 1))


def _best_moves(entry: Entry) -> list[Notice]:
    game = entry.after
    if not game.source.has_throws:
        return [_("A pad records no throws, so there are no moves to judge.")]
    if not game.choosing:
        return [_("There is nothing to choose at line {line}. Step to a throw.", line=entry.line)]
    from knobeln_cli.coach.advice import hint_view

    return [hint_view(game)]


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
    news: SimpleQueue[Audit | Exception | None] = SimpleQueue()
    found = next(updates)
    Thread(target=_fetch, args=(updates, news), daemon=True).start()  # so that keys work meanwhile
    with closing(_Viewer()) as viewer, suppress(Leave):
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
    from knobeln_cli.coach.advice import chances_line

    history = found.history
    if history is None or history.game.finished:
        return []
    game, last = history.game, history.lines[-1]
    return [
        *(Text(say(warning), "mark") for warning in found.warnings),
        Text(happened(last.event, history.until(last.number - 1).game, game), "bold"),
        *([chances_line(game)] if game.order_known else []),
    ]
