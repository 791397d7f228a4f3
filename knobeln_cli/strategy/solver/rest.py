"""The rest of a card, which is all of it that the points to come depend on, and where a turn leads."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from knobeln_events import Card
from knobeln_events.game.rules import BONUS, BONUS_AT, BOXES, ROUNDS, UPPER_BOXES

from .handfuls import Indices
from .states import ENTRIES, UPPER_STATES, UPPER_TOTALS, alike_totals, state_of

# The entries are listed twice: as made without a joker, then as made with one.
ENDS = 2 * len(ENTRIES)

_BOX_ENTRIES = [[(row, value) for row, (of, value) in enumerate(ENTRIES) if of == box] for box in BOXES]


class Rest(NamedTuple):
    """Cards that play alike have the same rest."""

    state: int
    jokers: int

    @property
    def turns(self) -> int:
        return ROUNDS - (self.state // UPPER_TOTALS).bit_count()


class Ends(NamedTuple):
    """The ways in which a turn can end. The three arrays have an item for each."""

    rows: Indices  # among the ENDS
    gains: Indices  # the box's points and any bonus
    leads_to: Indices  # a place in `rests`
    rests: list[Rest]


def rest_of(card: Card) -> Rest:
    return _rest(state_of(card), card.jokers)


@lru_cache(2048)
def ends_of(rest: Rest) -> Ends:
    filled, upper = divmod(rest.state, UPPER_TOTALS)
    rests: dict[Rest, int] = {}
    found = []
    for used in range(1 + (rest.jokers > 0)):
        for place, entries in enumerate(_BOX_ENTRIES):
            if filled >> place & 1:
                continue
            after, jokers = (filled | 1 << place) * UPPER_TOTALS, rest.jokers - used
            if place < len(UPPER_BOXES):
                for row, value in entries:
                    to = rests.setdefault(_rest(after + min(upper + value, BONUS_AT), jokers), len(rests))
                    bonus = BONUS * (upper < BONUS_AT <= upper + value)
                    found.append((used * len(ENTRIES) + row, value + bonus, to))
            else:
                to = rests.setdefault(_rest(after + upper, jokers), len(rests))
                found += [(used * len(ENTRIES) + row, value, to) for row, value in entries]
    rows, gains, leads_to = np.array(found).T
    return Ends(rows, gains, leads_to, list(rests))


@lru_cache(20_000)
def _rest(state: int, jokers: int) -> Rest:
    upper_bits, upper = divmod(state % UPPER_STATES, UPPER_TOTALS)
    turns = ROUNDS - (state // UPPER_TOTALS).bit_count()
    return Rest(state - upper + alike_totals(upper_bits)[upper], min(jokers, turns))
