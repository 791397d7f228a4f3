"""Split each total into par, luck and mistakes, by following its expectation event by event."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from knobeln_cli.strategy.solver.cache import expected_points
from knobeln_cli.strategy.solver.move_values import move_values
from knobeln_cli.strategy.view import card_at_start
from knobeln_events import Card, Game, Held, Hold, JokerUsed, Move, Roll, Rolled, Score, Scored, UseJoker
from knobeln_events.game.rules import Dice
from knobeln_events.verify.referee import move_behind

from .final_dice import only_final_dice
from .kinds import KINDS, Kind, kind_of

Unjudged = Literal["pad", "final_dice"]  # why a card has no throws to judge


class Moment(Struct, frozen=True):
    """A throw or a move, and what it did to the mover's expected total."""

    step: int  # its place among the events that stand, the first line being 0
    line: int
    game: Game  # after a throw, or before a move
    change: float

    @property
    def seat(self) -> int:
        return self.game.seat

    @property
    def round(self) -> int:
        return self.game.round

    @property
    def throws(self) -> int:
        return self.game.throws

    @property
    def dice(self) -> Dice:
        return self.game.dice


class Played(Moment, frozen=True):
    move: Move
    best_for_points: Move
    gain: float  # of a joker, against the best box without it

    @property
    def loss(self) -> float:
        return abs(self.change)

    @property
    def kind(self) -> Kind:
        return kind_of(self.move, self.best_for_points)


class Split(Struct):
    """One player's total, as par, luck and mistakes. It takes an unjudged card's throws at their word."""

    name: str
    total: int
    par: float
    expected: float  # the total itself, once the card is full
    unjudged: Unjudged | None
    throws: list[Moment] = []  # the luckiest first
    moves: list[Played] = []

    @property
    def judged(self) -> bool:
        return bool(self.throws) and not self.unjudged

    @property
    def jokers(self) -> list[Played]:
        return [each for each in self.moves if isinstance(each.move, UseJoker)]

    @property
    def lost_by_kind(self) -> dict[Kind, float]:
        return {kind: sum((each.loss for each in self.moves if each.kind == kind), 0.0) for kind in KINDS}

    def figures(self, digits: int) -> tuple[float, float, float]:
        """Par, luck and mistakes, rounded so that they still add up."""
        par, mistakes = round(self.par, digits), round(sum(each.loss for each in self.moves), digits)
        luck = round(round(self.expected, digits) - par + mistakes, digits)
        return par, luck + 0.0, float(mistakes)


def split_totals(game: Game, lines: Sequence[int]) -> list[Split]:
    """`lines` has the number of each line that stands."""
    par = expected_points(Card.blank(game.rules, game.start.jokers))
    splits = [
        Split(name, game.totals[seat], par, par, _unjudged(game, seat))
        for seat, name in enumerate(game.names)
    ]
    steps = game.steps() if game.source.has_throws else []
    cards = list(dict.fromkeys(card_at_start(after) for _before, after in steps if after.throws))
    turns = dict(zip(cards, move_values(cards), strict=True))
    for step, (before, after) in enumerate(steps, 1):
        if not isinstance(after.last, Rolled | Held | JokerUsed | Scored):
            continue
        move = None if isinstance(after.last, Rolled) else move_behind(before, after.last)
        seen = before if move else after
        mover, values = splits[seen.seat], turns[card_at_start(seen)]
        best = values.best(seen)
        worth = values.worth(seen, move or best)
        change = seen.card.total + worth - mover.expected
        mover.expected += change
        if move:
            boxes = seen.card.open_boxes if isinstance(move, UseJoker) else ()
            gain = worth - max((values.worth(seen, Score(box)) for box in boxes), default=worth)
            move = Roll() if move == Hold(()) else move
            mover.moves.append(Played(step, lines[step], seen, change, move, best, gain))
        else:
            mover.throws.append(Moment(step, lines[step], seen, change))
    for split in splits:
        split.throws.sort(key=lambda throw: -throw.change)
    return splits


def _unjudged(game: Game, seat: int) -> Unjudged | None:
    return "final_dice" if only_final_dice(game, seat) else None if game.source.has_throws else "pad"
