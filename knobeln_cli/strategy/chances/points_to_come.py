"""How the points that a card has still to come are distributed.

Late in a game a few lumps decide it, such as a Yatzy or the bonus, so every way on is followed.
Earlier, a skewed bell curve with the right mean, spread and skew is close enough.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from knobeln_cli.strategy.solver import cache
from knobeln_cli.strategy.solver.handfuls import Doubles
from knobeln_cli.strategy.solver.rest import Rest, ends_of
from knobeln_cli.strategy.solver.risk import spread_and_skew
from knobeln_cli.strategy.solver.turn_odds import end_odds
from knobeln_events.game.rules import BONUS, BOXES, possible_points

# The totals that a card can have, from 0.
TOTALS = sum(max(possible_points(box)) for box in BOXES) + BONUS + 1

_FOLLOWED_TURNS = 3
_BATCH = 64
_EDGES = np.arange(TOTALS - 1) + 0.5

# It grows to some 20,000 rests at most.
_followed: dict[Rest, NDArray[np.float32]] = {}


def points_to_come(rests: Sequence[Rest]) -> Doubles:
    """One row a rest: the chance of each number of points, from 0 on."""
    odds = np.zeros((len(rests), TOTALS))
    late = {row: rest for row, rest in enumerate(rests) if rest.turns <= _FOLLOWED_TURNS}
    work_out_late(late.values())
    for row, rest in late.items():
        odds[row, : len(_followed[rest])] = _followed[rest]
    if early := [row for row in range(len(rests)) if row not in late]:
        odds[early] = _bell_curves([rests[row] for row in early])
    return odds


def work_out_late(rests: Iterable[Rest]) -> None:
    """Work out the late ones among these rests, and all that follow from them, under play for points."""
    new = [rest for rest in dict.fromkeys(rests) if rest.turns <= _FOLLOWED_TURNS and rest not in _followed]
    _followed.update({rest: np.ones(1, np.float32) for rest in new if not rest.turns})
    if new := [rest for rest in new if rest.turns]:
        work_out_late(later for rest in new for later in ends_of(rest).rests)
    for at in range(0, len(new), _BATCH):
        batch = new[at : at + _BATCH]
        for rest, odds in zip(batch, end_odds(cache.solution(), batch), strict=True):
            _followed[rest] = _mixed(rest, odds)


def _mixed(rest: Rest, odds: Doubles) -> NDArray[np.float32]:
    ends, mixed = ends_of(rest), np.zeros(TOTALS)
    for chance, gain, place in zip(odds[ends.rows].tolist(), ends.gains, ends.leads_to, strict=True):
        if chance:
            later = _followed[ends.rests[place]]
            mixed[gain : gain + len(later)] += later * chance
    return mixed[: np.flatnonzero(mixed)[-1] + 1].astype(np.float32)


def _bell_curves(rests: Sequence[Rest]) -> Doubles:
    states, jokers = np.array(rests).T
    spread, skew = (each[:, None] for each in spread_and_skew(cache.risk()[:, jokers, states]))
    z = (_EDGES - cache.solution()[jokers, states, None]) / spread
    # Wilson and Hilferty's cube root makes a gamma distribution normal. This form allows a skew of 0.
    root = np.cbrt(1 + skew / 2 * z)
    z = 3 * z / (root * root + root + 1) + skew / 6
    below = 0.5 + 0.5 * np.tanh(z * (0.7988 + 0.0353 * z * z))  # the normal curve, to 0.0002
    odds = np.ones((len(rests), TOTALS))
    odds[:, :-1] = below
    odds[:, 1:] -= below
    return odds
