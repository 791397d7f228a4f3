"""Estimated win chances: each card's points are taken to come regardless of the others'."""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from knobeln_cli.strategy.solver.handfuls import Doubles, Values
from knobeln_cli.strategy.solver.rest import ENDS, ends_of, rest_of

from .points_to_come import TOTALS, points_to_come
from .race import Race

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
