"""Split each total into par, luck and mistakes, by following its expectation event by event."""

from msgspec import Struct

from knobeln_events import Card, Game, Held, JokerUsed, Move, Roll, Rolled, Score, Scored
from knobeln_events.game.rules import Dice
from knobeln_events.verify.referee import move_behind

from .handfuls import Values
from .outlook import Outlook, outlooks
from .position import Position
from .states import state_of

# Losses from here on are worth a word: the coach asks, and the report marks them.
BIG_LOSS = 4


class Moment(Struct, frozen=True):
    """An event that stands, and what it did to the mover's expected final total."""

    step: int  # its place among the events that stand, the first line being 0
    round: int
    throws: int
    dice: Dice  # that a throw left, or that a move was made with
    move: Move | None  # None for a throw
    best: Move | None
    change: float
    expected: float


class JokerGain(Struct, frozen=True):
    moment: Moment
    gain: float  # against the best box without it


class Review(Struct, frozen=True):
    name: str
    total: int
    par: float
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
        """The costliest first."""
        slips = (moment for moment in self.moments if moment.move and moment.change < 0)
        return sorted(slips, key=lambda moment: moment.change)

    def figures(self, digits: int) -> tuple[float, float, float]:
        """Par, luck and mistakes, rounded so that they still add up."""
        par, mistakes = round(self.par, digits), round(sum(-slip.change for slip in self.slips), digits)
        luck = round(round(self.expected, digits) - par + mistakes, digits)
        return par, luck + 0.0, float(mistakes)


def review(solution: Values, game: Game) -> list[Review]:
    fresh = Card(game.start.jokers)
    par = float(solution[fresh.jokers, state_of(fresh)])
    reviews = [Review(name, total, par, [], []) for name, total in zip(game.names, game.totals, strict=True)]
    steps = [(before, after) for before, after in game.steps() if not after.finished]
    turns = iter(outlooks(solution, [before.card for before, _ in steps if before.throws == 0]))
    for step, (before, after) in enumerate(steps, 1):
        if before.throws == 0:
            outlook = next(turns)
        mover, event = reviews[before.seat], after.last
        seen = after if isinstance(event, Rolled) else before
        position = Position.of(seen)
        best, move = outlook.best(position), _move(before, after)
        expected = before.card.total + outlook.worth(position, move or best)
        moment = Moment(
            step, seen.round, seen.throws, seen.dice, move, move and best, expected - mover.expected, expected
        )
        mover.moments.append(moment)
        if move and isinstance(event, JokerUsed):
            mover.jokers.append(
                JokerGain(moment, outlook.worth(position, move) - _best_box(outlook, position))
            )
    return reviews


def _move(before: Game, after: Game) -> Move | None:
    event = after.last
    if not isinstance(event, Held | JokerUsed | Scored):
        return None
    return Roll() if isinstance(event, Held) and not event.dice else move_behind(before, event)


def _best_box(outlook: Outlook, position: Position) -> float:
    return max(outlook.worth(position, Score(box)) for box in position.card.open_boxes)
