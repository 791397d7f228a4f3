"""A game told line after line, for the consoles that draw no screen."""

from collections.abc import Callable, Sequence

from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.terminal import View
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.game.card import rules_named
from knobeln_cli.views.game.story import happened
from knobeln_cli.views.screen.sentences import situation, turn_line
from knobeln_events import Game, GameEnded, evolve
from knobeln_events.verify.history import History


class Transcript:
    def __init__(self) -> None:
        self.plain = terminal.plain
        self.check: Callable[[], None] | None = None
        self._history: History | None = None
        self._told = 0  # of the history's lines
        self._game: Game | None = None  # after those
        self._described: Game | None = None

    def show(self, history: History, tips: Sequence[str] = (), offers: Sequence[str] = ()) -> None:
        if self._game is None or history is not self._history:
            earlier = history.copy()  # a live game's may grow meanwhile
            self._history, self._told, self._game = history, len(earlier.lines), earlier.game
            terminal.show([f"{rules}."] if (rules := rules_named(self._game)) else [])
            terminal.show([] if self._game.over or self.plain else [turn_line(self._game)])
        told = []
        for line in history.lines[self._told :]:
            before, self._game, self._told = self._game, evolve(self._game, line.event), self._told + 1
            if not isinstance(line.event, GameEnded):
                told.append(happened(line.event, before, self._game))
        terminal.show(told)

    def finish(self, history: History, result: View) -> None:
        self.show(history)
        self.page(result)
        self._game = None

    def tell(self, *lines: Text | str | View) -> None:
        for line in lines:
            terminal.show(line(terminal.width()) if callable(line) else [line])

    def page(self, view: View) -> None:
        self.tell(view)

    def _describe(self) -> None:
        """In plain sentences, say once what the mover has to go on."""
        if self.plain and self._game and self._game is not self._described:
            terminal.show(situation(self._game))
            self._described = self._game
