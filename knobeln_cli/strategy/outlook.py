"""What each move of one turn is worth: the points still to come after it, under best play."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate

import numpy as np
from msgspec import Struct

from knobeln_events import Card, Hold, Move, Score, UseJoker, points
from knobeln_events.game.dice import turned
from knobeln_events.game.rules import DICE, JOKERS, THROWS, Dice

from .handfuls import HANDFULS, ROW, Indices, Values
from .levels import EXPERT, Level
from .position import Position
from .solver import holds_in_turn
from .states import ENTRIES, ENTRY, ENTRY_POINTS, Filling, best_entry, state_of

# An outlook is one long row. It has these parts, the holds once for each of two throws.
_PARTS = [*[len(ENTRIES)] * 3, len(HANDFULS[DICE]), *map(len, HANDFULS[:DICE] * (THROWS - 1))]
_BOXES, _BOXES_LATER, _BOXES_AFTER_JOKER, _JOKERS, *_HOLDS = accumulate(_PARTS[:-1], initial=0)

# Values are rounded to this, so that moves of equal worth tie whatever the order of their sums.
_GRAIN = 2**-12


class Option(Struct, frozen=True):
    move: Move
    expected: float
    loss: float  # against the best move


class Outlook:
    def __init__(self, values: Values) -> None:
        self._values = values

    def best(self, position: Position) -> Move:
        moves, places = _choices(position.dice, position.throws, position.joker_used)
        return moves[self._values[places].argmax()]

    def worth(self, position: Position, move: Move) -> float:
        return float(self._values[_place(position, move)])

    def options(self, position: Position) -> list[Option]:
        """Every legal move, best first."""
        worth = {move: self.worth(position, move) for move in position.moves()}
        ranked = sorted(worth, key=lambda move: -worth[move])
        return [Option(move, worth[move], worth[ranked[0]] - worth[move]) for move in ranked]


def outlooks(solution: Values, cards: Sequence[Card], level: Level = EXPERT) -> list[Outlook]:
    """The outlook for a turn on each card. Only the expert's values are true expectations."""
    filling = Filling(np.array([state_of(card) for card in cards], np.intp))
    jokers = np.array([card.jokers for card in cards], np.intp)
    boxes, after_joker = (
        filling.entries(solution[left, filling.next] * np.float32(level.foresight))
        for left in (jokers, np.maximum(jokers - 1, 0))
    )
    turned_to = np.where(jokers > 0, best_entry(after_joker), np.float32(-np.inf))
    first_holds, last_holds = holds_in_turn(best_entry(boxes), turned_to if level.plans_joker else None)
    tempting = boxes + ENTRY_POINTS * np.float32(level.haste)
    values = np.concatenate([boxes, tempting, after_joker, turned_to, *first_holds, *last_holds])
    return [Outlook(row) for row in np.ascontiguousarray((np.rint(values / _GRAIN) * _GRAIN).T)]


def outlook_at(solution: Values, position: Position, level: Level = EXPERT) -> Outlook:
    """The outlook for the turn that a position is part of."""
    card = Card(position.card.jokers + position.joker_used, position.card.boxes)
    return outlooks(solution, [card], level)[0]


def advice(solution: Values, position: Position) -> list[Option]:
    return outlook_at(solution, position).options(position)


@cache
def _choices(dice: Dice, throws: int, joker_used: bool) -> tuple[list[Move], Indices]:
    # An empty card allows the most. What another card forbids is worth minus infinity in its outlook.
    position = Position(Card(JOKERS), dice, throws, joker_used)
    moves = position.moves()
    return moves, np.array([_place(position, move) for move in moves])


def _place(position: Position, move: Move) -> int:
    if isinstance(move, Score):
        part = _BOXES_AFTER_JOKER if position.joker_used else _BOXES_LATER if position.throws > 1 else _BOXES
        return part + ENTRY[move.box, points(move.box, position.dice)]
    if isinstance(move, UseJoker):
        return _JOKERS + ROW[turned(position.dice, move.face, move.to)]
    held = move.dice if isinstance(move, Hold) else ()
    return _HOLDS[(position.throws - 1) * DICE + len(held)] + ROW[held]
