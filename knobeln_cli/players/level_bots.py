"""The bots behind the levels. Each solves a turn once, and looks its moves up in the result."""

from collections.abc import Sequence

from knobeln_cli.solver.chances import Forecast, Race, forecasts, race_in
from knobeln_cli.solver.turn import MoveValues, move_values
from knobeln_cli.solver.view import View, card_at_start
from knobeln_events import Card, Move

from .levels import Level


class PointsBot:
    def __init__(self, level: Level) -> None:
        self._level = level
        self._turns: dict[Card, MoveValues] = {}

    def prepare(self, views: Sequence[View]) -> None:
        cards = list(map(card_at_start, views))
        values = move_values(cards, self._level.foresight, self._level.haste, self._level.plans_joker)
        self._turns = dict(zip(cards, values, strict=True))

    def choose(self, view: View) -> Move:
        if (card := card_at_start(view)) not in self._turns:
            self.prepare([view])
        return self._turns[card].best(view)


class Champion:
    def __init__(self) -> None:
        self._turns: dict[Race, Forecast] = {}

    def prepare(self, views: Sequence[View]) -> None:
        self._turns = forecasts(map(race_in, views))

    def choose(self, view: View) -> Move:
        if (race := race_in(view)) not in self._turns:
            self.prepare([view])
        return self._turns[race].best(view)
