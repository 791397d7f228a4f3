"""The solver's three tables: solved backwards from the last box when first needed, and then kept.

Each has a layer for every number of jokers from 0 up to those asked for, and perhaps more. A file that
is missing, damaged or cannot be written only costs time.
"""

import mmap
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import lru_cache, partial
from math import prod
from pathlib import Path

import numpy as np

from knobeln_cli import Progress
from knobeln_cli.userdata import table_files
from knobeln_events.game.rules import Card, Rules

from .states import (
    UPPER_SETS,
    Doubles,
    Indices,
    StateSpace,
    Steps,
    Values,
    canonical_totals,
    space_of,
    turn_start,
)

METHOD = 1  # raise this with any change that alters a bit of a table

_CHUNK = 320  # states; enough that numpy's calls cost little, and few enough for the processor's cache
_BONUS_STEP = 1 / 8  # too small to change many moves, and large enough for float32
_STRIDE = 4  # a risk premium changes slowly with the upper total, so only every fourth total is solved
_MOST_SKEW = 1.5
_MOST_IDLE = 200 * 10**6  # bytes of other rules' tables that stay in memory
_PATIENCE = 60  # seconds to wait for another builder, which may have been suspended
_MOST_FOR_HOUSES = 500 * 10**6  # bytes, since any log can bring new rules; the oldest tables go first

_in_memory: dict[tuple[str, Rules], Values] = {}


def _quietly(done: int, total: int) -> None:
    pass


def solution(rules: Rules, jokers: int, report: Progress = _quietly) -> Values:
    """The points to come, by jokers left and state."""
    return _table("points", (), rules, jokers, report, lambda: solve(space_of(rules), jokers, report))


def risk(rules: Rules, jokers: int, report: Progress = _quietly) -> Values:
    """The two risk premiums, by jokers left and state. Only win chances need them."""
    means = solution(rules, jokers)[: jokers + 1]
    return _table("risk", (2,), rules, jokers, report, lambda: solve_risk(space_of(rules), means, report))


def bonus_chances(rules: Rules, jokers: int, report: Progress = _quietly) -> Values:
    """The chance of earning the bonus from here on: how fast the points to come rise with its size."""
    means = solution(rules, jokers)[: jokers + 1]

    def build() -> Values:
        slope = solve(StateSpace(rules, rules.bonus + _BONUS_STEP), jokers, report)
        slope -= means
        slope /= _BONUS_STEP
        return slope.clip(0, 1, out=slope)

    return _table("bonus", (), rules, jokers, report, build)


def bonus_chance(card: Card) -> float:
    """The chance that a card between turns ends with the bonus, under best play for points."""
    return 1.0 if card.bonus == card.rules.bonus else _look_up(bonus_chances, card)


def expected_points(card: Card) -> float:
    """The points still to come on a card between turns, under best play."""
    return _look_up(solution, card)


def _look_up(table: Callable[[Rules, int], Values], card: Card) -> float:
    return float(table(card.rules, card.jokers)[card.jokers, space_of(card.rules).number(card)])


def _table(
    name: str, axes: tuple[int, ...], rules: Rules, jokers: int, report: Progress, build: Callable[[], Values]
) -> Values:
    table = _in_memory.get((name, rules))
    if table is not None and table.shape[-2] > jokers:
        return table
    idle = [key for key in _in_memory if key[1] != rules]
    while sum(_in_memory[key].nbytes for key in idle) > _MOST_IDLE:
        del _in_memory[idle.pop(0)]
    space, paths = space_of(rules), table_files(name, rules, jokers)
    recipe = repr((METHOD, sys.byteorder, rules.bonus, rules.bonus_at)).encode()
    recipe += space.entry_of.tobytes() + space.all_gains.tobytes()

    if (table := _read(paths, axes, space.size, recipe)) is None:
        from filelock import FileLock

        report(0, 100)
        with ExitStack() as stack:
            with suppress(OSError, NotImplementedError):  # the lock only saves work
                paths[jokers].parent.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(paths[jokers].with_name(".lock"), _PATIENCE))
            if (table := _read(paths, axes, space.size, recipe)) is None:
                _write(paths[jokers], table := build(), recipe)
    _in_memory[name, rules] = table
    return table


def _read(paths: dict[int, Path], axes: tuple[int, ...], size: int, recipe: bytes) -> Values | None:
    for jokers, path in paths.items():
        with suppress(OSError), path.open("rb") as file:
            table = np.empty((*axes, jokers + 1, size), np.float32)
            if file.readinto(table.data) == table.nbytes and file.read(5) == _checksum(table, recipe):
                return table
    return None


def _write(path: Path, table: Values, recipe: bytes) -> None:
    with suppress(OSError), path.open("wb") as file:
        file.writelines([table.data, _checksum(table, recipe)])
    with suppress(OSError):
        room = _MOST_FOR_HOUSES
        for kept in sorted(path.parent.glob("house-*.bin"), key=os.path.getmtime, reverse=True):
            if (room := room - kept.stat().st_size) < 0:
                kept.unlink()


def _checksum(table: Values, recipe: bytes) -> bytes:
    """It covers what the table was made from, so that a stale file fails as a half-written one does."""
    return zlib.crc32(table.data, zlib.crc32(recipe)).to_bytes(4)


def solve(space: StateSpace, jokers: int, report: Progress) -> Values:
    """The solution: one row for each number of jokers left, one column a state."""
    solution, bonus_at = _shared_zeros(jokers + 1, space.size), space.rules.bonus_at
    states, canonical = space.with_lower_boxes(
        (filled, *pair) for filled in range(UPPER_SETS) for pair in canonical_totals(filled, bonus_at).items()
    )
    work = partial(_solve_states, space, solution)
    for these in _backwards(space, states, states == canonical, work, report):
        solution[:, states[these]] = solution[:, canonical[these]]
    return solution


def _backwards(
    space: StateSpace, states: Indices, chosen: np.ndarray, work: Callable[[Indices], None], report: Progress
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


def _shared_zeros(*shape: int) -> Values:
    """An array that the workers can fill."""
    return np.frombuffer(mmap.mmap(-1, 4 * prod(shape)), np.float32).reshape(shape)


def _solve_states(space: StateSpace, solution: Values, states: Indices) -> None:
    steps, after_joker = Steps(space, states), None
    for layer in solution:
        scoring = space.best_entry(steps.entry_values(layer.take(steps.next)))
        layer[states] = turn_start(scoring, after_joker)
        after_joker = scoring


def solve_risk(space: StateSpace, solution: Values, report: Progress) -> Values:
    """How much the points to come can vary: two premiums, each in the solution's shape.

    A risk seeker makes the mean of exp(c * points) as high as possible, and an avoider that of
    exp(-c * points) as low. Each would trade a card's future for its expected points plus a premium.
    """
    premiums = _shared_zeros(2, *solution.shape)
    states, below, above, part = _neighbours(space)
    work = partial(_solve_risk_states, space, solution, premiums)
    for these in _backwards(space, states, states == below, work, report):
        for layer in premiums.reshape(-1, space.size):
            low, high = layer[below[these]], layer[above[these]]
            layer[states[these]] = low + (high - low) * part[these]
    return premiums


def spread_and_skew(rules: Rules, premiums: Values) -> tuple[Doubles, Doubles]:
    """A premium is about c * variance / 2 + c**2 * third moment / 6."""
    c, (seeker, avoider) = _risk_coefficient(rules), premiums.astype(np.float64)
    spread = np.sqrt(np.maximum((seeker - avoider) / c, 0.01))  # house rules can make the points all but sure
    return spread, np.clip(3 * (seeker + avoider) / c**2 / spread**3, -_MOST_SKEW, _MOST_SKEW)


@lru_cache(16)
def _risk_coefficient(rules: Rules) -> float:
    """Extra points and rich boxes give a long right tail, which would rule the premiums at a larger value."""
    richest = max(50, rules.bonus, *(rules.possible_points(box)[-1] for box in rules.boxes))
    return 1 / (40 + rules.extra + richest - 50)


def _solve_risk_states(space: StateSpace, solution: Values, premiums: Values, states: Indices) -> None:
    steps = Steps(space, states)
    is_open = np.isfinite(steps.bonus)
    for sign, layers in zip((1, -1), premiums, strict=True):
        c, after_joker = sign * _risk_coefficient(space.rules), None
        for_points = np.exp(c * steps.gains.astype(np.float64)).astype(np.float32)
        for mean, premium in zip(solution, layers, strict=True):
            sure = mean.take(steps.next) + premium.take(steps.next) + steps.bonus
            # In float64, whose last bits may differ between machines but are then rounded away.
            later = np.where(is_open, sign * np.exp(c * sure.astype(np.float64)), -np.inf)
            scoring = space.best_entry(later.astype(np.float32).take(space.step_of, axis=0) * for_points)
            value = turn_start(scoring, after_joker).astype(np.float64)
            premium[states] = np.log(sign * value) / c - mean[states]
            after_joker = scoring


def _neighbours(space: StateSpace) -> tuple[Indices, Indices, Indices, Values]:
    """Every state, the solved ones below and above it, and how far along it lies between those."""
    rows, parts, bonus_at = [], [], space.rules.bonus_at
    for filled in range(UPPER_SETS):
        canonical = canonical_totals(filled, bonus_at)
        line = sorted(set(canonical.values()))
        if canonical[0] == bonus_at:  # the lowest totals have lost the bonus, which is like a paid one
            line.insert(0, bonus_at)
        stride = _STRIDE if len(line) > 2 * _STRIDE else 1
        for total, equivalent in canonical.items():
            at = line.index(equivalent)
            low = at if equivalent == line[-1] else at - at % stride
            high = min(low + stride, len(line) - 1)
            rows.append((filled, total, line[low], line[high]))
            parts.append((at - low) / max(high - low, 1))
    states, below, above = space.with_lower_boxes(rows)
    return states, below, above, np.resize(np.array(parts, np.float32), len(states))
