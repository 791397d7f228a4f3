"""Estimated win chances: each card's points are taken to come regardless of the others'.

Late in a game a few lumps decide it, such as a Yatzy or the bonus, so a card's distribution is worked
out in full. Earlier, a skewed bell curve with the right mean, spread and skew is close enough.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from knobeln_cli.strategy.solver import cache
from knobeln_cli.strategy.solver.handfuls import Doubles, Values
from knobeln_cli.strategy.solver.risk import spread_and_skew
from knobeln_cli.strategy.solver.successors import State, successors, unzip
from knobeln_cli.strategy.solver.turn_odds import end_odds

from .race import Race

_LATE = 3  # turns left
_BATCH = 64

# The late states' distributions. It grows to some 20,000 for a rule set.
_late: dict[State, Values] = {}

# A tie of k is worth 1/k, which is the mean of t**(k-1) over t from 0 to 1. Gauss's three points give
# that mean exactly for up to six players.
_T = 0.5 + np.array([[-1], [0], [1]]) * 0.15**0.5
_WEIGHTS = np.array([5, 8, 5]) / 18

# With three or more players, favourites win a little more often than the distributions say. So every
# chance is raised to this power, and all are scaled to add up to 1 again. It was fitted to 5,000 games
# of four, with other seeds than those that the benchmark checks it on.
_SHARPNESS = 1.1


def estimate(race: Race) -> list[float]:
    """Each player's chance at the start of the turn, in the race's order."""
    win = _unsharpened(race) ** (_SHARPNESS if _needs_sharpening(race) else 1)
    return list(map(float, win / win.sum()))


def sharpened(win: Values, race: Race) -> Doubles | Values:
    """The mover's chances within a turn, sharpened as `estimate` does. Minus infinity stays."""
    if not _needs_sharpening(race):
        return win
    others, chance = _unsharpened(race)[1:] + 1e-30, win.astype(np.float64).clip(0, 1)
    own, rest = chance**_SHARPNESS, (1 - chance) ** _SHARPNESS * ((others / others.sum()) ** _SHARPNESS).sum()
    return np.where(np.isfinite(win), own / (own + rest), win)


def _needs_sharpening(race: Race) -> bool:
    return len(race.cards) > 2 and not race.exact


@lru_cache(2048)
def _unsharpened(race: Race) -> Doubles:
    totals = _final_totals(race, 0)
    return np.array([own @ _share(np.delete(totals, at, axis=0)) for at, own in enumerate(totals)]).clip(0)


def estimated_ends(race: Race) -> Values:
    """The mover's chance after each entry, without and with a joker."""
    state = State.of(race.cards[0])
    ends, share = successors(state), _share(_final_totals(race, 1))
    by_total = sliding_window_view(np.concatenate([share, np.ones(len(share))]), len(share))
    values = np.full((2, len(state.space.entries)), -np.inf, np.float32)
    to_come = points_to_come(ends.states)
    for joker, row in enumerate(values):  # in two halves, since arrays of twice the size are slow to allocate
        these = ends.jokers == joker
        totals = by_total[race.cards[0].total + ends.gains[these]]
        row[ends.entries[these]] = np.vecdot(totals, to_come[ends.leads_to[these]])
    return values


def _final_totals(race: Race, first: int) -> Doubles:
    """One row for each card from `first` on: the chance of each final total."""
    cards = race.cards[first:]
    to_come = points_to_come(list(map(State.of, cards)))
    totals = np.zeros_like(to_come)
    for row, card, odds in zip(totals, cards, to_come, strict=True):
        room = len(row) - card.total
        row[card.total :] = odds[:room]
        row[-1] += odds[room:].sum()
    return totals


def _share(others: Doubles) -> Doubles:
    """The share of first place that each final total gets against these others."""
    below = others.cumsum(axis=1) - others
    return np.asarray(_WEIGHTS @ (below[:, None] + _T * others[:, None]).prod(axis=0))


def points_to_come(states: Sequence[State]) -> Doubles:
    """One row a state: the chance of each number of points, from 0 on."""
    odds = np.zeros((len(states), states[0].space.highest_total + 1))
    precompute_late(states)
    early = []
    for row, state in enumerate(states):
        if (late := _late.get(state)) is None:
            early.append(row)
        else:
            odds[row, : len(late)] = late
    if early:
        odds[early] = _bell_curves([states[row] for row in early])
    return odds


def precompute_late(states: Iterable[State]) -> None:
    """Work out the late ones among these states, and their successors, under play for points."""
    new = [state for state in dict.fromkeys(states) if state.turns <= _LATE and state not in _late]
    _late.update({state: np.ones(1, np.float32) for state in new if not state.turns})
    if new := [state for state in new if state.turns]:
        precompute_late(later for state in new for later in successors(state).states)
    for at in range(0, len(new), _BATCH):
        batch = new[at : at + _BATCH]
        for state, odds in zip(batch, end_odds(batch), strict=True):
            _late[state] = _mixed(state, odds)


def _mixed(state: State, odds: Doubles) -> Values:
    ends, mixed = successors(state), np.zeros(state.space.highest_total + 1)
    for chance, gain, place in zip(
        odds[ends.jokers, ends.entries].tolist(), ends.gains, ends.leads_to, strict=True
    ):
        if chance:
            later = _late[ends.states[place]]
            mixed[gain : gain + len(later)] += later * chance
    return mixed[: np.flatnonzero(mixed)[-1] + 1].astype(np.float32)


def _bell_curves(states: Sequence[State]) -> Doubles:
    space, numbers, jokers = unzip(states)
    solution, risk = cache.solution(space.rules, jokers.max()), cache.risk(space.rules, jokers.max())
    spread, skew = (each[:, None] for each in spread_and_skew(space.rules, risk[:, jokers, numbers]))
    z = (np.arange(space.highest_total) + 0.5 - solution[jokers, numbers, None]) / spread
    # Wilson and Hilferty's cube root makes a gamma distribution normal. This form allows a skew of 0.
    root = np.cbrt(1 + skew / 2 * z)
    z = 3 * z / (root * root + root + 1) + skew / 6
    below = 0.5 + 0.5 * np.tanh(z * (0.7988 + 0.0353 * z * z))  # the normal curve, to 0.0002
    odds = np.ones((len(states), space.highest_total + 1))
    odds[:, :-1] = below
    odds[:, 1:] -= below
    return odds
