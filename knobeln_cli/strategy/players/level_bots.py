"""The bots behind the levels. Each solves a turn once, and looks its moves up in the result."""

from collections.abc import Sequence

from knobeln_cli.strategy.chances.forecast import Forecast, forecasts
from knobeln_cli.strategy.chances.race import Race, card_at_start, race_in
from knobeln_cli.strategy.solver import cache
from knobeln_cli.strategy.solver.outlook import Outlook, outlooks
from knobeln_cli.strategy.solver.position import Position
from knobeln_cli.strategy.view import View
from knobeln_events import Card, Move

from .levels import Level


class PointsBot:
    def __init__(self, level: Level) -> None:
        self._level = level
        self._turns: dict[Card, Outlook] = {}

    def prepare(self, views: Sequence[View]) -> None:
        cards = list(map(card_at_start, views))
        self._turns = dict(zip(cards, outlooks(cache.solution(), cards, self._level), strict=True))

    def choose(self, view: View) -> Move:
        if (card := card_at_start(view)) not in self._turns:
            self.prepare([view])
        return self._turns[card].best(Position.of(view))


class Champion:
    def __init__(self) -> None:
        self._turns: dict[Race, Forecast] = {}

    def prepare(self, views: Sequence[View]) -> None:
        self._turns = forecasts(map(race_in, views))

    def choose(self, view: View) -> Move:
        if (race := race_in(view)) not in self._turns:
            self.prepare([view])
        return self._turns[race].best(Position.of(view))
