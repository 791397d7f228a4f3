"""How much the points to come can vary, found by solving the game with an exponential utility.

A risk seeker makes the mean of exp(c * points) as high as possible, and a risk avoider that of
exp(-c * points) as low. Each would trade a card's future for a sure number of points: the expected
points plus a premium. The two premiums give a spread and a skew, and they allow for a player who
changes tactics when behind or ahead.
"""

from functools import partial

import numpy as np

from knobeln_events.game.rules import Rules

from .files import Report
from .handfuls import Doubles, Indices, Values, turn_start
from .solve import backwards, shared_zeros
from .states import UPPER_SETS, StateSpace, Steps, canonical_totals

# A premium changes slowly with the upper total, so only every fourth total is solved.
_STRIDE = 4
_MOST_SKEW = 1.5


def solve_risk(space: StateSpace, solution: Values, report: Report) -> Values:
    """The seeker's and the avoider's premium, each in the solution's shape."""
    premiums = shared_zeros(2, *solution.shape)
    states, below, above, part = _neighbours(space)
    work = partial(_solve_states, space, solution, premiums)
    for these in backwards(space, states, states == below, work, report):
        for layer in premiums.reshape(-1, space.size):
            low, high = layer[below[these]], layer[above[these]]
            layer[states[these]] = low + (high - low) * part[these]
    return premiums


def spread_and_skew(rules: Rules, premiums: Values) -> tuple[Doubles, Doubles]:
    """A premium is about c * variance / 2 + c**2 * third moment / 6."""
    c, (seeker, avoider) = _risk_coefficient(rules), premiums.astype(np.float64)
    spread = np.sqrt((seeker - avoider) / c)
    return spread, np.clip(3 * (seeker + avoider) / c**2 / spread**3, -_MOST_SKEW, _MOST_SKEW)


def _risk_coefficient(rules: Rules) -> float:
    """Extra points give a long right tail, which would rule the seeker's premium at a larger value."""
    return 1 / (40 + rules.extra)


def _solve_states(space: StateSpace, solution: Values, premiums: Values, states: Indices) -> None:
    steps = Steps(space, states)
    is_open = np.isfinite(steps.bonus)
    for sign, layers in zip((1, -1), premiums, strict=True):
        c, after_joker = sign * _risk_coefficient(space.rules), None
        for_points = np.exp(c * steps.gains.astype(np.float64)).astype(np.float32)
        for mean, premium in zip(solution, layers, strict=True):
            sure = mean.take(steps.next) + premium.take(steps.next) + steps.bonus
            # In float64, whose last bits may differ between machines but are then rounded away.
            later = np.where(is_open, sign * np.exp(c * sure.astype(np.float64)), -np.inf)
            scoring = space.best_entry(later.astype(np.float32).take(space.step_of, axis=0) * for_points)
            value = turn_start(scoring, after_joker).astype(np.float64)
            premium[states] = np.log(sign * value) / c - mean[states]
            after_joker = scoring


def _neighbours(space: StateSpace) -> tuple[Indices, Indices, Indices, Values]:
    """Every state, the solved ones below and above it, and how far along it lies between those."""
    rows, parts, bonus_at = [], [], space.rules.bonus_at
    for filled in range(UPPER_SETS):
        canonical = canonical_totals(filled, bonus_at)
        line = sorted(set(canonical.values()))
        if canonical[0] == bonus_at:  # the lowest totals have lost the bonus, which is like a paid one
            line.insert(0, bonus_at)
        stride = _STRIDE if len(line) > 2 * _STRIDE else 1
        for total, equivalent in canonical.items():
            at = line.index(equivalent)
            low = at if equivalent == line[-1] else at - at % stride
            high = min(low + stride, len(line) - 1)
            rows.append([filled * space.totals + each for each in (total, line[low], line[high])])
            parts.append((at - low) / max(high - low, 1))
    states, below, above = space.with_lower_boxes(rows)
    return states, below, above, np.resize(np.array(parts, np.float32), len(states))
