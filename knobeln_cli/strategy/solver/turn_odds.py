"""How likely each end of a turn is when the player plays for points."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from knobeln_events.game.rules import BOXES, DICE, FACES

from .handfuls import HANDFULS, ROLLS, ROW, Doubles, Indices, Values, holding
from .rest import ENDS, Rest
from .solve import holds_in_turn
from .states import ENTRIES, ENTRY, POINTS, best_entry, entry_values

_HOLD = {held: row for row, held in enumerate(held for size in HANDFULS[:DICE] for held in size)}

# One row a roll: the holds, the rolls after a joker and the entries that it allows.
_HOLDS = np.array([[_HOLD[held] for n in range(DICE) for held in combinations(dice, n)] for dice in ROLLS])
_TURNED = np.array(
    [
        [ROW[tuple(sorted((*kept, face)))] for kept in combinations(dice, DICE - 1) for face in FACES]
        for dice in ROLLS
    ]
)
_ENTRIES = np.array([[ENTRY[box, value] for value in POINTS[box]] for box in BOXES]).T

# One row a hold: the chance of each roll. The first row is the empty hold.
_THROWN = np.concatenate(holding(np.eye(len(ROLLS), dtype=np.float32))).astype(np.float64)


def end_odds(solution: Values, rests: Sequence[Rest]) -> Doubles:
    """One row a rest: the chance of each of the ENDS."""
    states, jokers = np.array(rests).T
    boxes, after_joker = entry_values(solution, states, jokers)
    scoring, turned = best_entry(boxes), best_entry(after_joker)

    rolls, scored = np.tile(_THROWN[0], (len(rests), 1)), np.zeros((len(rests), len(ROLLS)))
    for holds in holds_in_turn(scoring, turned):
        held, value = _best(np.concatenate(holds), _HOLDS)
        going_on = rolls * (value > scoring.T)
        scored += rolls - going_on
        rolls = _gathered(going_on, held, len(_HOLD)) @ _THROWN
    turned_to, value = _best(turned, _TURNED)
    turning = rolls * (value > scoring.T)
    scored += rolls - turning
    plain = _gathered(scored, _best(boxes, _ENTRIES)[0], ENDS)
    with_joker = _gathered(turning, turned_to, len(ROLLS))
    return plain + _gathered(with_joker, _best(after_joker, _ENTRIES)[0] + len(ENTRIES), ENDS)


def _best(values: Values, allowed: Indices) -> tuple[Indices, Values]:
    """For each rest and roll, the best of the rows that the roll allows, and its value."""
    by_rest = np.ascontiguousarray(values.T)
    rows = allowed[np.arange(len(ROLLS)), by_rest.take(allowed, axis=1).argmax(axis=2)]
    return rows, np.take_along_axis(by_rest, rows, axis=1)


def _gathered(odds: Doubles, places: Indices, width: int) -> Doubles:
    """Each row's odds, added up by the place that they go to."""
    flat = places + width * np.arange(len(odds))[:, None]
    return np.asarray(np.bincount(flat.ravel(), odds.ravel(), len(odds) * width), np.float64).reshape(
        -1, width
    )
