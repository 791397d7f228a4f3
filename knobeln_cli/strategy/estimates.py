"""Estimated win chances: each card's points are taken to come regardless of the others'."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .handfuls import Doubles, Values
from .points_to_come import TOTALS, points_to_come
from .race import Race
from .rest import ENDS, ends_of, rest_of

# A tie of k is worth 1/k, which is the mean of t**(k-1) over t from 0 to 1. Gauss's three points give
# that mean exactly for up to six players.
_T = 0.5 + np.array([[-1], [0], [1]]) * 0.15**0.5
_WEIGHTS = np.array([5, 8, 5]) / 18


def estimate(race: Race) -> list[float]:
    """Each player's chance at the start of the turn, in the race's order."""
    totals = _final_totals(race, 0)
    return [float(own @ _share(np.delete(totals, at, axis=0))) for at, own in enumerate(totals)]


def estimated_ends(race: Race) -> Values:
    """The mover's chance after each end of the turn."""
    card = race.cards[0]
    ends = ends_of(rest_of(card))
    share = np.concatenate([_share(_final_totals(race, 1)), np.ones(TOTALS)])
    gained = sliding_window_view(share, TOTALS)[card.total + ends.gains]
    values = np.full(ENDS, -np.inf, np.float32)
    values[ends.rows] = np.vecdot(gained, points_to_come(ends.rests)[ends.leads_to])
    return values


def _final_totals(race: Race, first: int) -> Doubles:
    """One row for each card from `first` on: the chance of each final total."""
    cards = race.cards[first:]
    totals = np.zeros((len(cards), TOTALS))
    for row, card, odds in zip(totals, cards, points_to_come(list(map(rest_of, cards))), strict=True):
        row[card.total :] = odds[: TOTALS - card.total]
        row[-1] += odds[TOTALS - card.total :].sum()
    return totals


def _share(others: Doubles) -> Doubles:
    """The share of first place that each final total gets against these others."""
    below = others.cumsum(axis=1) - others
    return np.asarray(_WEIGHTS @ (below[:, None] + _T * others[:, None]).prod(axis=0))
