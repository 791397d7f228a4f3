"""All of a card that matters for the rest of the game, and what filling a box does to it.

A state is one number: a bit for each filled box, and under those the upper total, capped at 63.
"""

from bisect import bisect_left
from functools import cache

import numpy as np

from knobeln_events.game.card import Card
from knobeln_events.game.rules import BONUS, BONUS_AT, BOXES, UPPER_BOXES, Box, points

from .handfuls import ROLLS, Indices, Values

UPPER_TOTALS = BONUS_AT + 1
STATES = 2 ** len(BOXES) * UPPER_TOTALS
UPPER_STATES = 2 ** len(UPPER_BOXES) * UPPER_TOTALS  # those with no lower box filled
POINTS = {box: [points(box, dice) for dice in ROLLS] for box in BOXES}

# An entry is one way to fill one box.
ENTRIES = [(box, value) for box in BOXES for value in sorted(set(POINTS[box]))]
ENTRY = {entry: row for row, entry in enumerate(ENTRIES)}
ENTRY_POINTS = np.array([[value] for _, value in ENTRIES], np.float32)

# Entries that lead to the same state share a step. A lower box's points do not change the state.
_STEP_OF = [(BOXES.index(box), value if box in UPPER_BOXES else 0) for box, value in ENTRIES]
_STEPS = sorted(set(_STEP_OF))
ENTRY_STEP = np.array([_STEPS.index(step) for step in _STEP_OF])
_STEP_BIT = np.array([[UPPER_TOTALS << place] for place, _ in _STEPS])
_STEP_UPPER = np.array([[value] for _, value in _STEPS])


def _grouped(boxes: tuple[Box, ...]) -> tuple[Indices, Indices]:
    """The different ways in which rolls fill these boxes, and each roll's way."""
    by_roll = list(zip(*([ENTRY[box, value] for value in POINTS[box]] for box in boxes), strict=True))
    ways = {way: row for row, way in enumerate(dict.fromkeys(by_roll))}
    return np.array(list(ways)).T, np.array([ways[way] for way in by_roll])


# Within a group many rolls score alike, which saves two thirds of the comparisons.
_GROUPS = [_grouped(BOXES[:3]), _grouped(BOXES[3:6]), _grouped(BOXES[6:])]


def state_of(card: Card) -> int:
    filled = sum(1 << place for place, value in enumerate(card.boxes) if value is not None)
    return filled * UPPER_TOTALS + min(card.upper, BONUS_AT)


@cache
def upper_totals(filled: tuple[Box, ...]) -> frozenset[int]:
    """Every total that these upper boxes can have."""
    if not filled:
        return frozenset({0})
    return frozenset(total + value for total in upper_totals(filled[1:]) for value in set(POINTS[filled[0]]))


@cache
def alike_totals(upper_bits: int) -> dict[int, int]:
    """For each upper total that these filled boxes can have, the total that stands in for it.

    Totals play alike when the open boxes reach the bonus from both in the same ways. A bonus that
    is out of reach plays like one that is paid.
    """
    filled = tuple(box for place, box in enumerate(UPPER_BOXES) if upper_bits >> place & 1)
    to_come = sorted(upper_totals(tuple(box for box in UPPER_BOXES if box not in filled)))
    stand_ins, alike = {0: BONUS_AT, len(to_come): BONUS_AT}, {}
    for total in sorted({min(total, BONUS_AT) for total in upper_totals(filled)}):
        alike[total] = stand_ins.setdefault(bisect_left(to_come, BONUS_AT - total), total)
    return alike | {stand_in: stand_in for stand_in in alike.values()}


class Filling:
    """Where each box leads from a row of states."""

    def __init__(self, states: Indices) -> None:
        upper = states % UPPER_TOTALS
        raised = np.minimum(upper + _STEP_UPPER, BONUS_AT)
        self.next = ((states - upper) | _STEP_BIT) + raised
        # Minus infinity where the box is filled already.
        self.bonus = np.where((raised == BONUS_AT) & (upper < BONUS_AT), np.float32(BONUS), np.float32(0))
        self.bonus[states & _STEP_BIT != 0] = -np.inf

    def entries(self, later: Values) -> Values:
        """Each entry's value, given those of the `next` states. A filled box is worth minus infinity."""
        values: Values = (later + self.bonus).take(ENTRY_STEP, axis=0)
        values += ENTRY_POINTS
        return values


def entry_values(
    solution: Values, states: Indices, jokers: Indices, foresight: float = 1
) -> tuple[Values, Values]:
    """Each entry's value without a joker and with one. Where none is left, the second is minus infinity."""
    filling = Filling(states)
    boxes, after_joker = (
        filling.entries(solution[left, filling.next] * np.float32(foresight))
        for left in (jokers, np.maximum(jokers - 1, 0))
    )
    after_joker[:, jokers == 0] = -np.inf
    return boxes, after_joker


def best_entry(entries: Values) -> Values:
    """For each roll, the value of its best box."""
    first, *others = (entries.take(ways, axis=0).max(axis=0).take(rolls, axis=0) for ways, rolls in _GROUPS)
    best: Values = first
    for other in others:
        np.maximum(best, other, out=best)
    return best
