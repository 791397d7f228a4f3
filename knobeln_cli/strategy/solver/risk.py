"""How much the points to come can vary, found by solving the game for a gambler and for a worrier.

The gambler makes the mean of exp(+points / 40) as high as possible, and the worrier that of
exp(-points / 40) as low. Each would trade a card's future for a sure number of points: the expected
points plus a premium. The two premiums give a spread and a skew, and they allow for a player who
changes tactics when behind or ahead.
"""

from functools import partial

import numpy as np

from knobeln_events.game.rules import BONUS_AT, JOKERS

from .backwards import Report, backwards, filled_boxes, shared_zeros, with_lower_boxes
from .handfuls import Doubles, Indices, Values
from .solve import turn_start
from .states import (
    ENTRY_POINTS,
    ENTRY_STEP,
    STATES,
    UPPER_STATES,
    UPPER_TOTALS,
    Filling,
    alike_totals,
    best_entry,
)

_TASTE = 1 / 40
_TASTES = _TASTE, -_TASTE
SHAPE = len(_TASTES), JOKERS + 1, STATES

# A premium changes slowly with the upper total, so only every fourth total is solved.
_STRIDE = 4
_MOST_SKEW = 1.5


def solve_risk(solution: Values, report: Report) -> Values:
    """The gambler's and the worrier's premium, for each number of jokers left and each state."""
    premiums = shared_zeros(*SHAPE)
    states, below, above, part = _neighbours()
    filled = filled_boxes(states)
    for count in backwards(states[states == below], partial(_solve_states, solution, premiums), report):
        these = filled == count
        low, high = premiums[..., below[these]], premiums[..., above[these]]
        premiums[..., states[these]] = low + (high - low) * part[these]
    return premiums


def spread_and_skew(premiums: Values) -> tuple[Doubles, Doubles]:
    """A premium is about taste * variance / 2 + taste**2 * third moment / 6."""
    gambler, worrier = premiums.astype(np.float64)
    spread = np.sqrt((gambler - worrier) / _TASTE)
    return spread, np.clip(3 * (gambler + worrier) / _TASTE**2 / spread**3, -_MOST_SKEW, _MOST_SKEW)


def _solve_states(solution: Values, premiums: Values, states: Indices) -> None:
    filling = Filling(states)
    is_open = np.isfinite(filling.bonus)
    for taste, layers in zip(_TASTES, premiums, strict=True):
        sign, after_joker = np.sign(taste), None
        for_points = np.exp(taste * ENTRY_POINTS.astype(np.float64)).astype(np.float32)
        for mean, premium in zip(solution, layers, strict=True):
            sure = mean.take(filling.next) + premium.take(filling.next) + filling.bonus
            # In float64, whose last bits may differ between machines but are then rounded away.
            later = np.where(is_open, sign * np.exp(taste * sure.astype(np.float64)), -np.inf)
            scoring = best_entry(later.astype(np.float32).take(ENTRY_STEP, axis=0) * for_points)
            value = turn_start(scoring, after_joker).astype(np.float64)
            premium[states] = np.log(sign * value) / taste - mean[states]
            after_joker = scoring


def _neighbours() -> tuple[Indices, Indices, Indices, Values]:
    """Every state, the solved ones below and above it, and how far along it lies between those."""
    rows, parts = [], []
    for bits in range(UPPER_STATES // UPPER_TOTALS):
        alike = alike_totals(bits)
        line = sorted(set(alike.values()))
        if alike[0] == BONUS_AT:  # the lowest totals have lost the bonus, which plays like a paid one
            line.insert(0, BONUS_AT)
        stride = _STRIDE if len(line) > 2 * _STRIDE else 1
        for total, stand_in in alike.items():
            at = line.index(stand_in)
            low = at if stand_in == line[-1] else at - at % stride
            high = min(low + stride, len(line) - 1)
            rows.append([bits * UPPER_TOTALS + each for each in (total, line[low], line[high])])
            parts.append((at - low) / max(high - low, 1))
    states, below, above = with_lower_boxes(np.array(rows).T)
    return states, below, above, np.resize(np.array(parts, np.float32), len(states))
