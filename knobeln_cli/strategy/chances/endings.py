"""Exact win chances for the last turns of two players: the solver's turn, with a column for each lead."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from knobeln_cli.strategy.solver.handfuls import Indices, Values
from knobeln_cli.strategy.solver.rest import ENDS, Rest, ends_of
from knobeln_cli.strategy.solver.solve import turn_start
from knobeln_cli.strategy.solver.states import ENTRIES, best_entry


class Curve(NamedTuple):
    """The mover's chance at each lead from `lowest` on. Beyond either end the chance stays the same."""

    lowest: int
    win: Values

    def at(self, leads: Indices) -> Values:
        return self.win.take(leads - self.lowest, mode="clip")


_GAME_OVER = Curve(-1, np.array([0, 0.5, 1], np.float32))


@lru_cache(20_000)
def curve(mover: Rest, other: Rest) -> Curve:
    """The mover's chance at the start of a turn, if both play to win."""
    if not mover.turns:
        return _GAME_OVER
    leads = np.arange(-_most(mover) - 1, _most(other) + 2)
    ends = exact_ends(mover, other, leads)
    after_joker = best_entry(ends[len(ENTRIES) :]) if mover.jokers else None
    return Curve(int(leads[0]), turn_start(best_entry(ends[: len(ENTRIES)]), after_joker))


def exact_ends(mover: Rest, other: Rest, leads: Indices) -> Values:
    """The mover's chance after each end of the turn, with a column for each lead."""
    ends = ends_of(mover)
    values = np.full((ENDS, len(leads)), -np.inf, np.float32)
    for place, rest in enumerate(ends.rests):
        these = ends.leads_to == place
        values[ends.rows[these]] = 1 - curve(other, rest).at(-leads - ends.gains[these, None])
    return values


@lru_cache(4096)
def _most(rest: Rest) -> int:
    """The most points that can still come."""
    if not rest.turns:
        return 0
    ends = ends_of(rest)
    return int((ends.gains + np.array([_most(later) for later in ends.rests])[ends.leads_to]).max())
