"""What each move of one turn is worth, in points still to come or as a chance to win."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate

import numpy as np
from msgspec import Struct

from knobeln_cli.strategy.chances.race import card_at_start
from knobeln_cli.strategy.players.levels import EXPERT, Level
from knobeln_events import Card, Hold, Move, Score, UseJoker, points
from knobeln_events.game.dice import turned
from knobeln_events.game.rules import DICE, JOKERS, THROWS, Dice

from .cache import solution
from .handfuls import HANDFULS, ROW, Indices, Values
from .position import Position
from .solve import first_throw, holds_in_turn
from .states import ENTRIES, ENTRY, ENTRY_POINTS, best_entry, entry_values, state_of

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

    def each(self, position: Position) -> tuple[list[Move], Values]:
        """The moves that an empty card allows, and their values. A forbidden one has minus infinity."""
        moves, places = _choices(position.dice, position.throws, position.joker_used)
        return moves, self._values[places]

    def best(self, position: Position) -> Move:
        moves, values = self.each(position)
        return moves[values.argmax()]

    def start(self) -> float:
        """The value of the turn before its first throw."""
        holds = np.split(self._values[_HOLDS[0] : _HOLDS[DICE], None], np.subtract(_HOLDS[1:DICE], _HOLDS[0]))
        return float(first_throw(best_entry(self._values[_BOXES:_BOXES_LATER, None]), holds)[0])

    def worth(self, position: Position, move: Move) -> float:
        return float(self._values[_place(position, move)])

    def options(self, position: Position) -> list[Option]:
        """Every legal move, best first."""
        worth = {move: self.worth(position, move) for move in position.moves()}
        ranked = sorted(worth, key=lambda move: -worth[move])
        return [Option(move, worth[move], worth[ranked[0]] - worth[move]) for move in ranked]


def outlooks(solution: Values, cards: Sequence[Card], level: Level = EXPERT) -> list[Outlook]:
    """The outlook for a turn on each card. Only the expert's values are true expectations."""
    states = np.array([state_of(card) for card in cards], np.intp)
    jokers = np.array([card.jokers for card in cards], np.intp)
    boxes, after_joker = entry_values(solution, states, jokers, level.foresight)
    values = turn_values(boxes, after_joker, level)
    return [Outlook(row) for row in np.ascontiguousarray((np.rint(values / _GRAIN) * _GRAIN).T)]


def turn_values(boxes: Values, after_joker: Values, level: Level = EXPERT) -> Values:
    """An outlook in each column, from the value of each entry without and with a joker."""
    turned_to = best_entry(after_joker)
    first_holds, last_holds = holds_in_turn(best_entry(boxes), turned_to if level.plans_joker else None)
    tempting = boxes + ENTRY_POINTS * np.float32(level.haste)
    return np.concatenate([boxes, tempting, after_joker, turned_to, *first_holds, *last_holds])


def outlook_at(solution: Values, position: Position) -> Outlook:
    """The outlook for the turn that a position is part of."""
    return outlooks(solution, [card_at_start(position)])[0]


def advice(position: Position) -> list[Option]:
    """Every legal move, by the points to come."""
    return outlook_at(solution(), position).options(position)


@cache
def _choices(dice: Dice, throws: int, joker_used: bool) -> tuple[list[Move], Indices]:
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
