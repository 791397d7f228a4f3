"""What each move of one turn is worth, in points still to come or as a chance to win."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate

import numpy as np
from msgspec import Struct

from knobeln_cli.strategy.view import View, card_at_start, moves_in
from knobeln_events import Card, Hold, Move, Score, UseJoker
from knobeln_events.game.dice import turned
from knobeln_events.game.rules import DICE, JOKERS, THROWS, Dice
from knobeln_events.game.turn import TurnState

from .cache import solution
from .handfuls import HANDFULS, HOLD_ROW, ROLLS, ROW, Indices, Values, first_throw, holds_in_turn
from .states import StateSpace, space_of

# A turn's values are one long row: the holds after throws 1 and 2, the rolls that a joker can make,
# and then the entries after the first throw, after a later one, and after a joker.
_JOKERS = (THROWS - 1) * len(HOLD_ROW)
_ENTRIES = _JOKERS + len(ROLLS)

# Values are rounded to this, so that moves of equal worth tie whatever the order of their sums.
_GRAIN = 2**-12


class Option(Struct, frozen=True):
    move: Move
    expected: float
    loss: float  # against the best move


class MoveValues:
    """The value of every move that can come up in one turn."""

    def __init__(self, space: StateSpace, values: Values) -> None:
        self.space = space
        self.values = values

    def each(self, turn: TurnState) -> tuple[list[Move], Values]:
        """The moves that an empty card allows, and their values. A forbidden one has minus infinity."""
        moves, places = _choices(self.space, turn.dice, turn.throws, turn.joker_used)
        return moves, self.values[places]

    def best(self, turn: TurnState) -> Move:
        moves, values = self.each(turn)
        return moves[values.argmax()]

    def start(self) -> float:
        """The value of the turn before its first throw."""
        first_holds, _, _, boxes, *_ = parts(self.values[:, None])
        by_size = np.split(first_holds, list(accumulate(map(len, HANDFULS[: DICE - 1]))))
        return float(first_throw(self.space.best_entry(boxes), by_size)[0])

    def worth(self, turn: TurnState, move: Move) -> float:
        return float(self.values[_place(self.space, turn, move)])

    def options(self, turn: TurnState) -> list[Option]:
        """Every legal move, best first."""
        worth = {move: self.worth(turn, move) for move in moves_in(turn)}
        ranked = sorted(worth, key=lambda move: -worth[move])
        return [Option(move, worth[move], worth[ranked[0]] - worth[move]) for move in ranked]


def advice(turn: TurnState) -> list[Option]:
    """Every legal move, by the points to come."""
    return move_values([card_at_start(turn)])[0].options(turn)


def move_values(
    cards: Sequence[Card], foresight: float = 1, haste: float = 0, plans_joker: bool = True
) -> list[MoveValues]:
    """The points to come for a turn on each card, all under one rule set. Many at once are faster.

    The other arguments are a weaker `Level`'s habits, under which the values are no true expectations.
    """
    if not cards:
        return []
    space, jokers = space_of(cards[0].rules), np.array([card.jokers for card in cards])
    states = np.array(list(map(space.number, cards)))
    boxes, after_joker = space.entry_values(solution(space.rules, jokers.max()), states, jokers, foresight)
    values = turn_values(space, boxes, after_joker, space.gains(states) * np.float32(haste), plans_joker)
    return [MoveValues(space, row) for row in np.ascontiguousarray((np.rint(values / _GRAIN) * _GRAIN).T)]


def turn_values(
    space: StateSpace, boxes: Values, after_joker: Values, lure: Values | int = 0, plans_joker: bool = True
) -> Values:
    """A turn's values in each column, from each entry's. Later throws add `lure` to a box."""
    turned_to = space.best_entry(after_joker)
    first_holds, last_holds = holds_in_turn(space.best_entry(boxes), turned_to if plans_joker else None)
    return np.concatenate([*first_holds, *last_holds, turned_to, boxes, boxes + lure, after_joker])


def parts(values: np.ndarray) -> list[np.ndarray]:
    """The six parts of a turn's values."""
    return [*np.split(values[:_ENTRIES], [len(HOLD_ROW), _JOKERS]), *np.split(values[_ENTRIES:], 3)]


@cache
def _choices(space: StateSpace, dice: Dice, throws: int, joker_used: bool) -> tuple[list[Move], Indices]:
    view = View(0, (Card.blank(space.rules, JOKERS),), dice, throws, joker_used)
    moves = view.moves
    return moves, np.array([_place(space, view, move) for move in moves])


def _place(space: StateSpace, turn: TurnState, move: Move) -> int:
    if isinstance(move, Score):
        part = 2 if turn.joker_used else int(turn.throws > 1)
        entry = space.entry_of[space.rules.places[move.box], ROW[turn.dice]]
        return _ENTRIES + part * len(space.entries) + int(entry)
    if isinstance(move, UseJoker):
        return _JOKERS + ROW[turned(turn.dice, move.face, move.to)]
    return (turn.throws - 1) * len(HOLD_ROW) + HOLD_ROW[move.dice if isinstance(move, Hold) else ()]
