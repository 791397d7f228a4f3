"""Exact win chances for the last turns of two players: the solver's turn, with a column for each lead."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from knobeln_cli.strategy.solver.handfuls import Indices, Values, turn_start
from knobeln_cli.strategy.solver.successors import State, successors


class Curve(NamedTuple):
    """The mover's chance at each lead from `lowest` on. Beyond either end the chance stays the same."""

    lowest: int
    win: Values

    def at(self, leads: Indices) -> Values:
        return self.win.take(leads - self.lowest, mode="clip")


_GAME_OVER = Curve(-1, np.array([0, 0.5, 1], np.float32))


@lru_cache(20_000)
def curve(mover: State, other: State) -> Curve:
    """The mover's chance at the start of a turn, if both play to win."""
    if not mover.turns:
        return _GAME_OVER
    leads = np.arange(-_most(mover) - 1, _most(other) + 2)
    boxes, after_joker = exact_ends(mover, other, leads)
    best = mover.space.best_entry
    return Curve(int(leads[0]), turn_start(best(boxes), best(after_joker) if mover.jokers else None))


def exact_ends(mover: State, other: State, leads: Indices) -> Values:
    """The mover's chance after each entry, without and with a joker, with a column for each lead."""
    ends = successors(mover)
    values = np.full((2, len(mover.space.entries), len(leads)), -np.inf, np.float32)
    for place, later in enumerate(ends.states):
        these = ends.leads_to == place
        theirs = curve(other, later).at(-leads - ends.gains[these, None])
        values[ends.jokers[these], ends.entries[these]] = 1 - theirs
    return values


@lru_cache(4096)
def _most(state: State) -> int:
    """The most points that can still come."""
    if not state.turns:
        return 0
    ends = successors(state)
    return int((ends.gains + np.array(list(map(_most, ends.states)))[ends.leads_to]).max())
