"""Go through the states from the last box to the first, so that each finds its successors solved."""

import mmap
from collections.abc import Callable, Iterator
from math import prod

import numpy as np

from knobeln_cli.workers import sharing_memory
from knobeln_events.game.rules import ROUNDS

from .handfuls import Indices, Values
from .states import STATES, UPPER_STATES, UPPER_TOTALS, alike_totals

Report = Callable[[int, int], None]  # how much is done, of how much

# Large enough that numpy's calls cost little, and small enough for the processor's cache.
_CHUNK = 320


def stand_ins() -> tuple[Indices, Indices]:
    """Every state that a card can have, and for each the state that plays alike and is solved for it."""
    pairs = [
        (bits * UPPER_TOTALS + total, bits * UPPER_TOTALS + stand_in)
        for bits in range(UPPER_STATES // UPPER_TOTALS)
        for total, stand_in in alike_totals(bits).items()
    ]
    states, alike = with_lower_boxes(np.array(pairs).T)
    return states, alike


def with_lower_boxes(upper_states: Indices) -> Indices:
    """Each row of states, repeated for every set of filled lower boxes."""
    lower = np.arange(0, STATES, UPPER_STATES)[:, None]
    return (upper_states[:, None] + lower).reshape(len(upper_states), -1)


def filled_boxes(states: Indices) -> Indices:
    return np.bitwise_count(states // UPPER_TOTALS).astype(np.intp)


def backwards(states: Indices, solve: Callable[[Indices], None], report: Report) -> Iterator[int]:
    """Solve these states. After each round it yields that round's number of filled boxes."""
    # Once glibc has freed a block this large, it keeps smaller ones for reuse. That spares page faults.
    np.empty(30_000_000, np.uint8)
    filled = filled_boxes(states)
    total = int(np.count_nonzero(filled < ROUNDS))
    with sharing_memory(solve) as solve_all:
        for count in reversed(range(ROUNDS)):
            these = states[filled == count]
            solve_all([these[at : at + _CHUNK] for at in range(0, len(these), _CHUNK)])
            yield count
            report(100 - 100 * int(np.count_nonzero(filled < count)) // total, 100)


def shared_zeros(*shape: int) -> Values:
    return np.frombuffer(mmap.mmap(-1, 4 * prod(shape)), np.float32).reshape(shape)
