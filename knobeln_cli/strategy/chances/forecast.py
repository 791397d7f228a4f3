"""What each move of a turn is worth, both as a chance to win and in points."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from knobeln_cli.strategy.solver import cache
from knobeln_cli.strategy.solver.handfuls import Values
from knobeln_cli.strategy.solver.outlook import Option, Outlook, outlooks, turn_values
from knobeln_cli.strategy.solver.position import Position
from knobeln_cli.strategy.solver.rest import ends_of, rest_of
from knobeln_cli.strategy.solver.states import ENTRIES
from knobeln_cli.strategy.view import View
from knobeln_events import Game, Move

from .endings import exact_ends
from .estimates import estimated_ends, sharpened
from .points_to_come import work_out_late
from .race import Race, race_in

# Chances are rounded to this many decimals, and moves that then tie are ranked by their points.
DIGITS = 5


class RankedMove(Option, frozen=True):
    """A legal move. `expected` is the points still to come, and `loss` is against the most of any move."""

    win: float
    win_loss: float  # against the best move for winning
    exact: bool  # otherwise the chance is an estimate


class Forecast:
    def __init__(self, race: Race, points: Outlook, chances: Outlook) -> None:
        self.race = race
        self.points = points
        self._chances = chances

    @property
    def start(self) -> float:
        """The mover's chance before the first throw."""
        return round(self._chances.start(), DIGITS)

    def win(self, position: Position, move: Move) -> float:
        return round(self._chances.worth(position, move), DIGITS)

    def best(self, position: Position) -> Move:
        """The move with the best chance, and of several such the one with the most points."""
        moves, win = self._chances.each(position)
        return moves[np.where(win == win.max(), self.points.each(position)[1], -np.inf).argmax()]

    def ranked(self, position: Position) -> list[RankedMove]:
        options, most = self.points.options(position), self.win(position, self.best(position))
        win = {option.move: self.win(position, option.move) for option in options}
        return [
            RankedMove(
                o.move, o.expected, o.loss, win[o.move], round(most - win[o.move], DIGITS), self.race.exact
            )
            for o in sorted(options, key=lambda option: -win[option.move])
        ]


def ranked_moves(table: Game | View) -> list[RankedMove]:
    """Every legal move after a throw or a joker, by chance to win and then by points."""
    return _forecast(race_in(table)).ranked(Position.of(table))


@lru_cache(1)  # a player asks again after each throw
def _forecast(race: Race) -> Forecast:
    return forecasts([race])[race]


def forecasts(races: Iterable[Race]) -> dict[Race, Forecast]:
    """The forecast for the mover's turn in each race. Many at once are faster."""
    different = list(dict.fromkeys(races))
    if not different:
        return {}
    movers = [race.cards[0] for race in different]
    work_out_late(
        rest for race in different if not race.exact for rest in ends_of(rest_of(race.cards[0])).rests
    )
    ends = np.stack(list(map(_ends, different)), axis=1)
    chances = turn_values(ends[: len(ENTRIES)], ends[len(ENTRIES) :]).T
    for row, race in zip(chances, different, strict=True):
        row[:] = sharpened(row, race)
    chances = chances.round(DIGITS)
    points = outlooks(cache.solution(), movers)
    return {race: Forecast(race, points[at], Outlook(chances[at])) for at, race in enumerate(different)}


def _ends(race: Race) -> Values:
    # In a game's last turn the other cards are full, so the estimate is exact for any number of players.
    if not race.exact or len(race.cards) > 2:
        return estimated_ends(race)
    mover, other = race.cards
    return exact_ends(rest_of(mover), rest_of(other), np.array([mover.total - other.total]))[:, 0]
