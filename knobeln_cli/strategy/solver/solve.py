"""Solve the game backwards from the last box: the points still to come from every state."""

import mmap
from collections.abc import Callable, Iterator
from functools import partial
from math import prod

import numpy as np

from .files import Report
from .handfuls import Indices, Values, turn_start
from .states import UPPER_SETS, StateSpace, Steps, canonical_totals

# Large enough that numpy's calls cost little, and small enough for the processor's cache.
_CHUNK = 320


def solve(space: StateSpace, jokers: int, report: Report) -> Values:
    """The solution: one row for each number of jokers left, one column a state."""
    solution = shared_zeros(jokers + 1, space.size)
    states, canonical = space.with_lower_boxes(
        [
            [filled * space.totals + total for total in pair]
            for filled in range(UPPER_SETS)
            for pair in canonical_totals(filled, space.rules.bonus_at).items()
        ]
    )
    for these in backwards(
        space, states, states == canonical, partial(_solve_states, space, solution), report
    ):
        solution[:, states[these]] = solution[:, canonical[these]]
    return solution


def backwards(
    space: StateSpace,
    states: Indices,
    chosen: np.typing.NDArray[np.bool_],
    work: Callable[[Indices], None],
    report: Report,
) -> Iterator[Indices]:
    """Work on the chosen states on all cores, round by round, so that each finds its successors solved.

    After each round it yields the places of all that round's states, to be filled in from the chosen.
    """
    from knobeln_cli.workers import sharing_memory  # late, since most runs find the tables on disk

    # Once glibc has freed a block this large, it keeps smaller ones for reuse. That spares page faults.
    np.empty(30_000_000, np.uint8)
    turns = space.turns_left(states)
    with sharing_memory(work) as work_on_all:
        for left in range(1, space.rules.rounds + 1):
            these = np.flatnonzero(turns == left)
            todo = states[these[chosen[these]]]
            work_on_all([todo[at : at + _CHUNK] for at in range(0, len(todo), _CHUNK)])
            yield these
            report(100 * int(np.count_nonzero(turns <= left)) // len(turns), 100)


def shared_zeros(*shape: int) -> Values:
    """An array that the workers can fill."""
    return np.frombuffer(mmap.mmap(-1, 4 * prod(shape)), np.float32).reshape(shape)


def _solve_states(space: StateSpace, solution: Values, states: Indices) -> None:
    steps, after_joker = Steps(space, states), None
    for layer in solution:
        scoring = space.best_entry(steps.entry_values(layer.take(steps.next)))
        layer[states] = turn_start(scoring, after_joker)
        after_joker = scoring
