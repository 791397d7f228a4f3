"""Split each total into par, luck and mistakes, by following its expectation event by event."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from knobeln_cli.strategy.chances.race import card_at_start
from knobeln_cli.strategy.solver import cache
from knobeln_cli.strategy.solver.outlook import Outlook, outlooks
from knobeln_cli.strategy.solver.position import Position
from knobeln_cli.strategy.solver.states import state_of
from knobeln_events import Card, Game, Held, JokerUsed, Move, Roll, Rolled, Score, Scored
from knobeln_events.game.rules import Dice
from knobeln_events.verify.referee import move_behind

from .final_dice import only_final_dice

Unjudged = Literal["pad", "final_dice"]  # why a card has no throws to judge


class Moment(Struct, frozen=True):
    """An event that stands, and what it did to the mover's expected final total."""

    step: int  # its place among the events that stand, the first line being 0
    line: int
    round: int
    throws: int
    dice: Dice  # that a throw left, or that a move was made with
    move: Move | None  # None for a throw
    best: Move | None  # for points
    change: float
    expected: float


class JokerGain(Struct, frozen=True):
    moment: Moment
    gain: float  # against the best box without it


class Split(Struct, frozen=True):
    """One player's total, as par, luck and mistakes."""

    name: str
    total: int
    par: float
    unjudged: Unjudged | None
    moments: list[Moment]
    jokers: list[JokerGain]

    @property
    def expected(self) -> float:
        """The total itself, once the card is full."""
        return self.moments[-1].expected if self.moments else self.par

    @property
    def throws(self) -> list[Moment]:
        """The luckiest first."""
        return sorted(
            (moment for moment in self.moments if not moment.move), key=lambda moment: -moment.change
        )

    @property
    def slips(self) -> list[Moment]:
        """The moves that lost points, the costliest first."""
        slips = (moment for moment in self.moments if moment.move and moment.change < 0)
        return sorted(slips, key=lambda moment: moment.change)

    def figures(self, digits: int) -> tuple[float, float, float]:
        """Par, luck and mistakes, rounded so that they still add up."""
        par, mistakes = round(self.par, digits), round(sum(-slip.change for slip in self.slips), digits)
        luck = round(round(self.expected, digits) - par + mistakes, digits)
        return par, luck + 0.0, float(mistakes)


def split_totals(game: Game, lines: Sequence[int]) -> list[Split]:
    """`lines` has the number of each line that stands."""
    solution, fresh = cache.solution(), Card(game.start.jokers)
    par = float(solution[fresh.jokers, state_of(fresh)])
    splits = [
        Split(name, game.totals[seat], par, _unjudged(game, seat), [], [])
        for seat, name in enumerate(game.names)
    ]
    steps = [
        (step, before, after)
        for step, (before, after) in enumerate(game.steps(), 1)
        if isinstance(after.last, Rolled | Held | JokerUsed | Scored) and not game.source.pad
    ]
    cards = list(dict.fromkeys(card_at_start(before) for _, before, _ in steps))
    turns = dict(zip(cards, outlooks(solution, cards), strict=True))
    for step, before, after in steps:
        mover, outlook = splits[before.seat], turns[card_at_start(before)]
        move = choice_made(after)
        seen = before if move else after
        position = Position.of(seen)
        best = outlook.best(position)
        worth = outlook.worth(position, move or best)
        expected = before.card.total + worth
        moment = Moment(
            step, lines[step], seen.round, seen.throws, seen.dice,
            move, move and best, expected - mover.expected, expected,
        )  # fmt: skip
        mover.moments.append(moment)
        if isinstance(after.last, JokerUsed):
            mover.jokers.append(JokerGain(moment, worth - _best_box(outlook, position)))
    return splits


def choice_made(game: Game) -> Move | None:
    """The hold, joker or box that led to this game, if it was one of those."""
    if game.before is None or not isinstance(game.last, Held | JokerUsed | Scored):
        return None
    return (
        Roll() if isinstance(game.last, Held) and not game.last.dice else move_behind(game.before, game.last)
    )


def _unjudged(game: Game, seat: int) -> Unjudged | None:
    return "pad" if game.source.pad else "final_dice" if only_final_dice(game, seat) else None


def _best_box(outlook: Outlook, position: Position) -> float:
    return max(outlook.worth(position, Score(box)) for box in position.card.open_boxes)
