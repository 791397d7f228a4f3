"""What each move of one turn is worth, and how the turn is likely to end."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from knobeln_events import Card, Game, Hold, Move, Score, UseJoker
from knobeln_events.game.decide import View, card_at_start, choices
from knobeln_events.game.dice import turned
from knobeln_events.game.rules import DICE, FACES, JOKERS, THROWS, Dice

from .solve import solution
from .states import (
    HOLD_ROW,
    ROLLS,
    ROW,
    Doubles,
    Indices,
    State,
    StateSpace,
    Values,
    first_throw,
    holding,
    holds_in_turn,
    space_of,
    unzip,
)

# A turn's values are one long row: the holds after throws 1 and 2, the rolls that a joker can make,
# and then the entries after the first throw, after a later one, and after a joker.
_JOKERS = (THROWS - 1) * len(HOLD_ROW)
_ENTRIES = _JOKERS + len(ROLLS)

# Values are rounded to this, so that moves of equal worth tie whatever the order of their sums.
_GRAIN = 2**-12

# One row a roll: the holds that it allows, and the rolls that a joker can make of it.
_HOLDS = np.array([[HOLD_ROW[held] for n in range(DICE) for held in combinations(dice, n)] for dice in ROLLS])
_TURNED = np.array(
    [
        [ROW[tuple(sorted((*kept, face)))] for kept in combinations(dice, DICE - 1) for face in FACES]
        for dice in ROLLS
    ]
)

# One row a hold: the chance of each roll. The first row is the empty hold.
_THROWN = np.concatenate(holding(np.eye(len(ROLLS), dtype=np.float32))).astype(np.float64)


class Option(Struct, frozen=True):
    move: Move
    expected: float
    loss: float  # against the best move


class MoveValues:
    """The value of every move that can come up in one turn."""

    def __init__(self, space: StateSpace, values: Values) -> None:
        self.space = space
        self.values = values

    def each(self, turn: Game | View) -> tuple[list[Move], Values]:
        """The moves that an empty card allows, and their values. A forbidden one has minus infinity."""
        moves, places = _choices(self.space, turn.dice, turn.throws, turn.joker_used)
        return moves, self.values.take(places)

    def best(self, turn: Game | View) -> Move:
        moves, places = _choices(self.space, turn.dice, turn.throws, turn.joker_used)
        return moves[self.values.take(places).argmax()]

    def start(self) -> float:
        """The value of the turn before its first throw."""
        first_holds, _, _, boxes, *_ = parts(self.values[:, None])
        by_size = np.split(first_holds, [row for held, row in HOLD_ROW.items() if held and not ROW[held]])
        return float(first_throw(self.space.best_entry(boxes), by_size)[0])

    def worth(self, turn: Game | View, move: Move) -> float:
        return float(self.values[_place(self.space, turn, move)])

    def options(self, turn: Game | View) -> list[Option]:
        """Every legal move, best first."""
        worth = {move: self.worth(turn, move) for move in choices(turn)}
        ranked = sorted(worth, key=lambda move: -worth[move])
        return [Option(move, worth[move], worth[ranked[0]] - worth[move]) for move in ranked]


def advice(turn: Game | View) -> list[Option]:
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
    space, columns = space_of(cards[0].rules), dict[tuple[int, int], int]()
    column_of = [columns.setdefault((space.number(card), card.jokers), len(columns)) for card in cards]
    states, jokers = np.array(list(columns)).T
    boxes, after_joker = space.entry_values(solution(space.rules, jokers.max()), states, jokers, foresight)
    values = turn_values(space, boxes, after_joker, space.gains(states) * np.float32(haste), plans_joker)
    rows = np.multiply(values.T, 1 / _GRAIN, order="C")
    np.rint(rows, out=rows)
    rows *= _GRAIN
    return [MoveValues(space, rows[column]) for column in column_of]


def turn_values(
    space: StateSpace, boxes: Values, after_joker: Values, haste: Values | int = 0, plans_joker: bool = True
) -> Values:
    """A turn's values in each column, from each entry's. After the first throw, `haste` adds to a box."""
    turned_to = space.best_entry(after_joker)
    first_holds, last_holds = holds_in_turn(space.best_entry(boxes), turned_to if plans_joker else None)
    return np.concatenate([*first_holds, *last_holds, turned_to, boxes, boxes + haste, after_joker])


def parts(values: np.ndarray) -> list[np.ndarray]:
    """The six parts of a turn's values."""
    return [*np.split(values[:_ENTRIES], [len(HOLD_ROW), _JOKERS]), *np.split(values[_ENTRIES:], 3)]


@lru_cache(4096)
def _choices(space: StateSpace, dice: Dice, throws: int, joker_used: bool) -> tuple[list[Move], Indices]:
    view = View(0, (Card.blank(space.rules, JOKERS),), dice, throws, joker_used)
    moves = view.moves
    return moves, np.array([_place(space, view, move) for move in moves])


def _place(space: StateSpace, turn: Game | View, move: Move) -> int:
    if isinstance(move, Score):
        part = 2 if turn.joker_used else int(turn.throws > 1)
        entry = space.entry_of[space.rules.places[move.box], ROW[turn.dice]]
        return _ENTRIES + part * len(space.entries) + int(entry)
    if isinstance(move, UseJoker):
        return _JOKERS + ROW[turned(turn.dice, move.face, move.to)]
    return (turn.throws - 1) * len(HOLD_ROW) + HOLD_ROW[move.dice if isinstance(move, Hold) else ()]


def end_odds(states: Sequence[State]) -> Doubles:
    """For each state, the chance of each entry without and with a joker, under best play for points."""
    space, numbers, jokers = unzip(states)
    entries = space.entry_values(solution(space.rules, jokers.max()), numbers, jokers)
    return _played_on(space, turn_values(space, *entries), (), 0)


def cards_after(turn: Game | View, held: Dice, values: Doubles) -> dict[Card, float]:
    """The chance of each card that the turn can end with, after a hold and by these turn values."""
    card, space, cards = turn.card, space_of(turn.card.rules), dict[Card, float]()
    (odds,) = _played_on(space, values[:, None], held, turn.throws)
    for joker, entry in np.argwhere(odds).tolist():
        place, roll = np.argwhere(space.entry_of == entry)[0]
        box, dice = card.rules.boxes[place], ROLLS[roll]
        after = card.filled(box, card.points_for(box, dice), card.extra_for(box, dice))
        after = replace(after, jokers=card.jokers - joker)
        cards[after] = cards.get(after, 0) + float(odds[joker, entry])
    return cards


def _played_on(space: StateSpace, values: np.ndarray, held: Dice, throws: int) -> Doubles:
    """For each column of turn values, the chance of each entry after a hold at this throw."""
    *holds_by_throw, turned, boxes, _, after_joker = parts(values)
    scoring = space.best_entry(boxes).T
    rolls, scored = np.tile(_THROWN[HOLD_ROW[held]], (len(scoring), 1)), np.zeros(scoring.shape)
    for holds in holds_by_throw[throws:]:
        hold, value = _best(holds, _HOLDS)
        going_on = rolls * (value > scoring)
        scored += rolls - going_on
        rolls = _gathered(going_on, hold, len(HOLD_ROW)) @ _THROWN
    turned_to, value = _best(turned, _TURNED)
    turning = rolls * (value > scoring)
    final = (scored + (rolls - turning), boxes), (_gathered(turning, turned_to, len(ROLLS)), after_joker)
    return np.stack(
        [_gathered(odds, _best(worth, space.entry_of.T)[0], len(worth)) for odds, worth in final], 1
    )


def _best(values: Values, allowed: Indices) -> tuple[Indices, Values]:
    """For each state and roll, the best of the rows that the roll allows, and its value."""
    by_state = np.ascontiguousarray(values.T)
    rows = allowed[np.arange(len(ROLLS)), by_state.take(allowed, axis=1).argmax(axis=2)]
    return rows, np.take_along_axis(by_state, rows, axis=1)


def _gathered(odds: Doubles, places: Indices, width: int) -> Doubles:
    """Each row's odds, added up by the place that they go to."""
    flat = places + width * np.arange(len(odds))[:, None]
    sums = np.bincount(flat.ravel(), odds.ravel(), len(odds) * width)
    return np.asarray(sums, np.float64).reshape(-1, width)
