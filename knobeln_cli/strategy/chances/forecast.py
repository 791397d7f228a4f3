"""What each move of a turn is worth, both as a chance to win and in points."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from knobeln_cli.strategy.solver.cache import solution
from knobeln_cli.strategy.solver.handfuls import Values
from knobeln_cli.strategy.solver.move_values import MoveValues, Option, move_values, turn_values
from knobeln_cli.strategy.solver.states import space_of
from knobeln_cli.strategy.solver.successors import State, successors
from knobeln_cli.strategy.solver.turn_odds import cards_after
from knobeln_cli.strategy.view import View
from knobeln_events import Card, Game, Hold, Move, Roll
from knobeln_events.game.turn import TurnState

from .endings import exact_ends
from .estimates import estimated_ends, precompute_late, sharpened
from .race import Race, race_in

# Chances are rounded to this many decimals, and moves that then tie are ranked by their points.
DIGITS = 5


class RankedMove(Option, frozen=True):
    """A legal move. `expected` is the points still to come, and `loss` is against the most of any move."""

    win: float
    win_loss: float  # against the best move for winning
    exact: bool  # otherwise the chance is an estimate


class Forecast:
    def __init__(self, race: Race, points: MoveValues, chances: MoveValues) -> None:
        self.race = race
        self.points = points
        self._chances = chances

    @property
    def start(self) -> float:
        """The mover's chance before the first throw."""
        return round(self._chances.start(), DIGITS)

    def win(self, turn: TurnState, move: Move) -> float:
        return round(self._chances.worth(turn, move), DIGITS)

    def best(self, turn: TurnState) -> Move:
        """The move with the best chance, and of several such the one with the most points."""
        moves, win = self._chances.each(turn)
        return moves[np.where(win == win.max(), self.points.each(turn)[1], -np.inf).argmax()]

    def ends(self, turn: TurnState, hold: Hold | Roll) -> dict[Card, float]:
        """The chance of each card that the mover can end the turn with, if `best` makes the later moves."""
        # The smallest step in a chance outweighs all the points.
        values = self._chances.values.astype(np.float64) * 10**DIGITS * 2 * self.points.space.highest_total
        held = tuple(sorted(hold.dice)) if isinstance(hold, Hold) else ()
        return cards_after(turn, held, values + self.points.values)

    def ranked(self, turn: TurnState) -> list[RankedMove]:
        options, most = self.points.options(turn), self.win(turn, self.best(turn))
        win = {option.move: self.win(turn, option.move) for option in options}
        return [
            RankedMove(
                o.move, o.expected, o.loss, win[o.move], round(most - win[o.move], DIGITS), self.race.exact
            )
            for o in sorted(options, key=lambda option: -win[option.move])
        ]


def ranked_moves(table: Game | View) -> list[RankedMove]:
    """Every legal move after a throw or a joker, by chance to win and then by points."""
    return forecast(table).ranked(table)


def forecast(table: Game | View) -> Forecast:
    return _forecast(race_in(table))


@lru_cache(1)  # a player asks again after each throw
def _forecast(race: Race) -> Forecast:
    return forecasts([race])[race]


def forecasts(races: Iterable[Race]) -> dict[Race, Forecast]:
    """The forecast for the mover's turn in each race. Many at once are faster."""
    different = list(dict.fromkeys(races))
    if not different:
        return {}
    cards = [card for race in different for card in race.cards]
    solution(cards[0].rules, max(card.jokers for card in cards))  # at once, and not layer by layer
    points, space = move_values([race.cards[0] for race in different]), space_of(cards[0].rules)
    precompute_late(
        later for race in different if not race.exact for later in successors(State.of(race.cards[0])).states
    )
    boxes, after_joker = np.stack(list(map(_ends, different)), axis=-1)
    chances = turn_values(space, boxes, after_joker).T
    for row, race in zip(chances, different, strict=True):
        row[:] = sharpened(row, race)
    chances = chances.round(DIGITS)
    return {
        race: Forecast(race, points[at], MoveValues(space, chances[at])) for at, race in enumerate(different)
    }


def _ends(race: Race) -> Values:
    # In a game's last turn the other cards are full, so the estimate is exact for any number of players.
    if not race.exact or len(race.cards) > 2:
        return estimated_ends(race)
    mover, other = race.cards
    return exact_ends(State.of(mover), State.of(other), np.array([mover.total - other.total]))[..., 0]
