"""A solver state, the states that its turn can lead to, and how likely each is."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from knobeln_events import Card
from knobeln_events.game.rules import DICE, FACES

from . import cache
from .handfuls import HOLD_ROW, ROLLS, ROW, Doubles, Indices, Values, holding, holds_in_turn
from .states import UPPER_SETS, StateSpace, Steps, canonical_totals, space_of

# One row a roll: the holds that it allows, and the rolls that a joker can make of it.
_HOLDS = np.array([[HOLD_ROW[held] for n in range(DICE) for held in combinations(dice, n)] for dice in ROLLS])
_TURNED = np.array(
    [
        [ROW[tuple(sorted((*kept, face)))] for kept in combinations(dice, DICE - 1) for face in FACES]
        for dice in ROLLS
    ]
)

# One row a hold: the chance of each roll. The first row is the empty hold.
_THROWN = np.concatenate(holding(np.eye(len(ROLLS), dtype=np.float32))).astype(np.float64)


class State(NamedTuple):
    """Cards with the same future have the same state."""

    space: StateSpace
    number: int
    jokers: int
    turns: int

    @staticmethod
    def of(card: Card) -> "State":
        space = space_of(card.rules)
        return _canonical(space, space.number(card), card.jokers, card.boxes.count(None))


class Successors(NamedTuple):
    """The ways in which a turn can end. The four arrays have an item for each."""

    jokers: Indices  # 1 if it takes a joker
    entries: Indices
    gains: Indices  # the box's points and any bonus
    leads_to: Indices  # a place in `states`
    states: list[State]


@lru_cache(2048)
def successors(state: State) -> Successors:
    space, states = state.space, dict[State, int]()
    steps = Steps(space, np.array([state.number]))
    gains = steps.entry_values(np.float32(0))[:, 0]
    entries = np.flatnonzero(gains >= 0)
    numbers, used = steps.next[space.step_of[entries], 0].tolist(), range(1 + (state.jokers > 0))
    leads_to = []
    for joker in used:
        places = {
            number: states.setdefault(
                _canonical(space, number, state.jokers - joker, state.turns - 1), len(states)
            )
            for number in dict.fromkeys(numbers)
        }
        leads_to += [places[number] for number in numbers]
    jokers, entries = np.repeat(used, len(entries)), np.tile(entries, len(used))
    return Successors(jokers, entries, gains[entries].astype(np.intp), np.array(leads_to), list(states))


def end_odds(states: Sequence[State]) -> Doubles:
    """For each state, the chance of each entry without and with a joker, under best play for points."""
    space, numbers, jokers = unzip(states)
    boxes, after_joker = space.entry_values(cache.solution(space.rules, jokers.max()), numbers, jokers)
    scoring, turned = space.best_entry(boxes), space.best_entry(after_joker)

    rolls, scored = np.tile(_THROWN[0], (len(states), 1)), np.zeros((len(states), len(ROLLS)))
    for holds in holds_in_turn(scoring, turned):
        held, value = _best(np.concatenate(holds), _HOLDS)
        going_on = rolls * (value > scoring.T)
        scored += rolls - going_on
        rolls = _gathered(going_on, held, len(HOLD_ROW)) @ _THROWN
    turned_to, value = _best(turned, _TURNED)
    turning = rolls * (value > scoring.T)
    final = (scored + (rolls - turning), boxes), (_gathered(turning, turned_to, len(ROLLS)), after_joker)
    return np.stack(
        [_gathered(odds, _best(values, space.entry_of.T)[0], len(values)) for odds, values in final], axis=1
    )


def unzip(states: Sequence[State]) -> tuple[StateSpace, Indices, Indices]:
    """The space that these states share, their numbers, and their jokers."""
    spaces, numbers, jokers, _ = zip(*states, strict=True)
    return spaces[0], np.array(numbers), np.array(jokers)


@lru_cache(20_000)
def _canonical(space: StateSpace, number: int, jokers: int, turns: int) -> State:
    filled, upper = divmod(number, space.totals)
    canonical = canonical_totals(filled % UPPER_SETS, space.rules.bonus_at)[upper]
    return State(space, number - upper + canonical, min(jokers, turns), turns)


def _best(values: Values, allowed: Indices) -> tuple[Indices, Values]:
    """For each state and roll, the best of the rows that the roll allows, and its value."""
    by_state = np.ascontiguousarray(values.T)
    rows = allowed[np.arange(len(ROLLS)), by_state.take(allowed, axis=1).argmax(axis=2)]
    return rows, np.take_along_axis(by_state, rows, axis=1)


def _gathered(odds: Doubles, places: Indices, width: int) -> Doubles:
    """Each row's odds, added up by the place that they go to."""
    flat = places + width * np.arange(len(odds))[:, None]
    sums = np.bincount(flat.ravel(), odds.ravel(), len(odds) * width)
    return np.asarray(sums, np.float64).reshape(-1, width)
