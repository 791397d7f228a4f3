"""The states of a card under one rule set, and what filling a box does to them.

A state's number has a bit for each filled box, and under those the upper total, capped where the bonus
is paid. That and the jokers left are all that the points to come depend on.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache

import numpy as np

from knobeln_events import Box, Card, KnobelnError
from knobeln_events.game.rules import DICE, KNOBELN, UPPER_BOXES, Rules

from .handfuls import ROLLS, Indices, Values

UPPER_SETS = 2 ** len(UPPER_BOXES)


class StateSpace:
    """An entry is one way to fill one box. Arrays have a row for each entry, and a column for each state."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.totals = rules.bonus_at + 1
        self.size = 2**rules.rounds * self.totals

        by_box = [
            [(place, rules.points(box, dice)) for dice in ROLLS] for place, box in enumerate(rules.boxes)
        ]
        self.entries = sorted({entry for entries in by_box for entry in entries})
        rows = {entry: row for row, entry in enumerate(self.entries)}
        # By box and roll.
        self.entry_of = np.array([[rows[entry] for entry in entries] for entries in by_box])
        self.points = np.array([[points] for _, points in self.entries], np.float32)
        self.highest_total = int(self.points[self.entry_of].max(axis=(1, 2)).sum()) + rules.bonus

        # Entries that lead to the same state share a step. A lower box's points do not change the state.
        steps = [
            (self.totals << place, points * (place < len(UPPER_BOXES))) for place, points in self.entries
        ]
        different, self.step_of = _distinct_columns(np.array(steps).T)
        self.step_bits, self.step_upper = different[:, :, None]

        # Within a group of boxes many rolls score alike, which saves two thirds of the comparisons.
        self._groups = list(map(_distinct_columns, np.split(self.entry_of, [3, 6])))

    def number(self, card: Card) -> int:
        filled = sum(1 << place for place, points in enumerate(card.boxes) if points is not None)
        return filled * self.totals + min(card.upper, self.rules.bonus_at)

    def turns_left(self, states: Indices) -> Indices:
        return self.rules.rounds - np.bitwise_count(states // self.totals).astype(np.intp)

    def with_lower_boxes(self, upper_states: Sequence[Sequence[int]]) -> Indices:
        """Each column of states, repeated for every set of filled lower boxes."""
        lower = np.arange(0, self.size, UPPER_SETS * self.totals)[:, None]
        columns = np.array(upper_states).T
        return np.reshape(columns[:, None] + lower, (len(columns), -1))

    def entry_values(
        self, solution: Values, states: Indices, jokers: Indices, foresight: float = 1
    ) -> tuple[Values, Values]:
        """Each entry's value without a joker and with one. What is not allowed is worth minus infinity."""
        steps = Steps(self, states)
        boxes, after_joker = (
            steps.entry_values(solution[left, steps.next] * np.float32(foresight))
            for left in (jokers, np.maximum(jokers - 1, 0))
        )
        after_joker[:, jokers == 0] = -np.inf
        return boxes, after_joker

    def best_entry(self, values: Values) -> Values:
        """For each roll, the value of its best box."""
        first, *others = (
            values.take(ways, axis=0).max(axis=0).take(rolls, axis=0) for ways, rolls in self._groups
        )
        best: Values = first
        for other in others:
            np.maximum(best, other, out=best)
        return best


space_of = cache(StateSpace)


class Steps:
    """Where each step leads from each of these states."""

    def __init__(self, space: StateSpace, states: Indices) -> None:
        rules, upper = space.rules, states % space.totals
        raised = np.minimum(upper + space.step_upper, rules.bonus_at)
        self.next = ((states - upper) | space.step_bits) + raised
        earned = (raised == rules.bonus_at) & (upper < rules.bonus_at)
        self.bonus = earned * np.float32(rules.bonus)
        self.bonus[states & space.step_bits != 0] = -np.inf  # the box is filled already
        self.points = space.points
        self._step_of = space.step_of

    def entry_values(self, later: Values | np.float32) -> Values:
        """Each entry's value, given those of the `next` states."""
        values: Values = (later + self.bonus).take(self._step_of, axis=0)
        values += self.points
        return values


@cache
def upper_totals(filled: int) -> frozenset[int]:
    """Every total that the upper boxes with these bits can have."""
    if not (face := filled.bit_length()):
        return frozenset({0})
    others = upper_totals(filled - (1 << face - 1))
    return frozenset(total + face * count for total in others for count in range(DICE + 1))


@cache
def canonical_totals(filled: int, bonus_at: int) -> dict[int, int]:
    """For each total that these upper boxes can have, the equivalent total that is solved in its place.

    Totals are equivalent if the open boxes reach the bonus from both in the same ways. A bonus that
    is out of reach is equivalent to one that is paid.
    """
    to_come = sorted(upper_totals(UPPER_SETS - 1 - filled))
    first_of_kind, canonical = {0: bonus_at, len(to_come): bonus_at}, {}
    for total in sorted({min(total, bonus_at) for total in upper_totals(filled)}):
        canonical[total] = first_of_kind.setdefault(bisect_left(to_come, bonus_at - total), total)
    return canonical | {total: total for total in canonical.values()}


def described_card(filled: set[Box], upper: int, jokers: int, rules: Rules = KNOBELN) -> Card:
    """A card that plays on like the one described. Raises if no card fits the description."""
    if len(filled) == rules.rounds:
        raise KnobelnError("Every box is filled, so no move is left. Leave one out of --filled.")
    totals = upper_totals(sum(1 << place for place, box in enumerate(UPPER_BOXES) if box in filled))
    if totals == {0} and upper:
        raise KnobelnError(
            "An upper total of {upper} needs filled upper boxes. Name them in --filled.", upper=upper
        )
    if upper not in totals:
        nearest = min(sorted(totals), key=lambda total: abs(total - upper))
        raise KnobelnError(
            "The filled upper boxes cannot add up to {upper}. Their nearest possible total is {nearest}.",
            upper=upper,
            nearest=nearest,
        )
    card = Card.blank(rules, jokers)
    for box in sorted(filled, key=rules.boxes.index):
        card = card.filled(box, upper - card.upper)  # only the sum matters, so the first box gets it
    return card


def _distinct_columns(rows: Indices) -> tuple[Indices, Indices]:
    """The different columns, and each column's place among them."""
    columns = list(map(tuple, rows.T.tolist()))
    places = {column: place for place, column in enumerate(dict.fromkeys(columns))}
    return np.array(list(places)).T, np.array([places[column] for column in columns])
