"""Solve the game backwards from the last box: the points still to come from every state."""

from functools import partial

import numpy as np

from knobeln_events.game.rules import JOKERS

from .backwards import Report, backwards, filled_boxes, shared_zeros, stand_ins
from .handfuls import Indices, Values, best_hold, best_turned, holding
from .states import STATES, Filling, best_entry


def solve(report: Report) -> Values:
    """The solution: one row for each number of jokers left, one column a state."""
    solution = shared_zeros(JOKERS + 1, STATES)
    states, stand_in = stand_ins()
    filled = filled_boxes(states)
    for count in backwards(states[states == stand_in], partial(_solve_states, solution), report):
        these = filled == count
        solution[:, states[these]] = solution[:, stand_in[these]]
    return solution


def holds_in_turn(scoring: Values, after_joker: Values | None) -> tuple[list[Values], list[Values]]:
    """The value of each hold after throws 1 and 2, from each roll's best box without and with a joker."""
    third = scoring if after_joker is None else np.maximum(scoring, best_turned(after_joker))
    last_holds = holding(third)
    return holding(np.maximum(scoring, best_hold(last_holds))), last_holds


def first_throw(scoring: Values, first_holds: list[Values]) -> Values:
    value: Values = holding(np.maximum(scoring, best_hold(first_holds)))[0][0]
    return value


def turn_start(scoring: Values, after_joker: Values | None) -> Values:
    """The value of a turn before its first throw."""
    return first_throw(scoring, holds_in_turn(scoring, after_joker)[0])


def _solve_states(solution: Values, states: Indices) -> None:
    filling, after_joker = Filling(states), None
    for later in solution:
        scoring = best_entry(filling.entries(later.take(filling.next)))
        later[states] = turn_start(scoring, after_joker)
        after_joker = scoring
