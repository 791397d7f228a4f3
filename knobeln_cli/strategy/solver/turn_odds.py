"""How likely each end of a turn is, if the player makes the moves with the best values."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from msgspec.structs import replace

from knobeln_events import Card
from knobeln_events.game.rules import DICE, FACES, Dice
from knobeln_events.game.turn import TurnState

from . import cache
from .handfuls import HOLD_ROW, ROLLS, ROW, Doubles, Indices, Values, holding
from .move_values import parts, turn_values
from .states import StateSpace, space_of
from .successors import State, unzip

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


def end_odds(states: Sequence[State]) -> Doubles:
    """For each state, the chance of each entry without and with a joker, under best play for points."""
    space, numbers, jokers = unzip(states)
    entries = space.entry_values(cache.solution(space.rules, jokers.max()), numbers, jokers)
    return _played_on(space, turn_values(space, *entries), (), 0)


def cards_after(turn: TurnState, held: Dice, values: Doubles) -> dict[Card, float]:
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
