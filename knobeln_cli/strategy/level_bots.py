"""The bots behind the levels. Each solves a turn once, and looks its moves up in the result."""

from collections.abc import Sequence

from knobeln_events import Card, Move

from . import cache
from .forecast import Forecast, forecasts
from .levels import Level
from .outlook import Outlook, outlooks
from .position import Position
from .race import Race, card_at_start, race_in
from .view import View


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
