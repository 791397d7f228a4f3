"""A solver state, and the states that its turn can lead to."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from knobeln_events import Card

from .handfuls import Indices
from .states import UPPER_SETS, StateSpace, Steps, canonical_totals, space_of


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


def unzip(states: Sequence[State]) -> tuple[StateSpace, Indices, Indices]:
    """The space that these states share, their numbers, and their jokers."""
    spaces, numbers, jokers, _ = zip(*states, strict=True)
    return spaces[0], np.array(numbers), np.array(jokers)


@lru_cache(20_000)
def _canonical(space: StateSpace, number: int, jokers: int, turns: int) -> State:
    filled, upper = divmod(number, space.totals)
    canonical = canonical_totals(filled % UPPER_SETS, space.rules.bonus_at)[upper]
    return State(space, number - upper + canonical, min(jokers, turns), turns)
