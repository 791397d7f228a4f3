"""Solve the game backwards from the last box: the points still to come from every state."""

import os
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from knobeln_events.game.rules import BONUS_AT, BOXES, JOKERS, ROUNDS, UPPER_BOXES

from .handfuls import Indices, Values, best_hold, best_turned, holding
from .states import POINTS, STATES, UPPER_TOTALS, Filling, best_entry, upper_totals

Report = Callable[[int, int], None]  # how much is done, of how much

# Large enough that threads seldom wait for the interpreter, small enough for the processor's cache.
_CHUNK = 1024


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def solve(report: Report) -> Values:
    """The solution: one row for each number of jokers left, one column a state."""
    from concurrent.futures import ThreadPoolExecutor  # late: most runs find the solution in the cache

    solution = np.zeros((JOKERS + 1, STATES), np.float32)
    needed, lost = _sort_states()
    filled = np.bitwise_count(np.arange(STATES) // UPPER_TOTALS)
    done, total = 0, int(np.count_nonzero(needed & (filled < ROUNDS)))
    # Each thread adds its chunk's arrays, so their number is capped to bound the memory.
    with ThreadPoolExecutor(min(cores(), 12)) as pool:
        for count in reversed(range(ROUNDS)):
            states = np.flatnonzero(needed & (filled == count))
            chunks = [states[at : at + _CHUNK] for at in range(0, len(states), _CHUNK)]
            for solved in pool.map(partial(_solve_states, solution), chunks):
                done += solved
                report(done, total)
            # A bonus that is out of reach is worth as much from here on as one that is paid.
            hopeless = np.flatnonzero(lost & (filled == count))
            solution[:, hopeless] = solution[:, hopeless - hopeless % UPPER_TOTALS + BONUS_AT]
    return solution


def holds_in_turn(scoring: Values, after_joker: Values | None) -> tuple[list[Values], list[Values]]:
    """The value of each hold after throws 1 and 2, from each roll's best box without and with a joker."""
    third = scoring if after_joker is None else np.maximum(scoring, best_turned(after_joker))
    last_holds = holding(third)
    return holding(np.maximum(scoring, best_hold(last_holds))), last_holds


def _solve_states(solution: Values, states: Indices) -> int:
    filling, after_joker = Filling(states), None
    for later in solution:
        scoring = best_entry(filling.entries(later.take(filling.next)))
        first_holds, _ = holds_in_turn(scoring, after_joker)
        later[states] = holding(np.maximum(scoring, best_hold(first_holds)))[0][0]
        after_joker = scoring
    return len(states)


def _sort_states() -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which states must be solved, and which have lost the bonus. Nobody can reach the rest."""
    needed, lost = np.zeros((2, 2 ** len(UPPER_BOXES), UPPER_TOTALS), bool)
    for bits in range(len(needed)):
        filled = tuple(box for place, box in enumerate(UPPER_BOXES) if bits >> place & 1)
        least = BONUS_AT - sum(max(POINTS[box]) for box in UPPER_BOXES if box not in filled)
        for total in upper_totals(filled):
            (lost if total < least else needed)[bits, min(total, BONUS_AT)] = True
        needed[bits, BONUS_AT] |= lost[bits].any()
    lower = 2 ** (len(BOXES) - len(UPPER_BOXES))
    return np.tile(needed.ravel(), lower), np.tile(lost.ravel(), lower)
