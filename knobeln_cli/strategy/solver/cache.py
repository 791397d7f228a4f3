"""The solver's tables, built on first need and then kept in memory and on disk.

Each has a layer for every number of jokers from 0 up to those asked for, and perhaps more.
"""

import sys
from collections.abc import Callable

import numpy as np

from knobeln_events import Card
from knobeln_events.game.rules import Rules

from . import files
from .files import Report
from .handfuls import Values
from .risk import solve_risk
from .solve import solve
from .states import StateSpace, space_of

METHOD = 1  # raise this with any change that alters a bit of a table

_BONUS_STEP = 1 / 8  # too small to change many moves, and large enough for float32

_in_memory: dict[tuple[str, Rules], Values] = {}


def _quietly(done: int, total: int) -> None:
    pass


def solution(rules: Rules, jokers: int, report: Report = _quietly) -> Values:
    """The points to come, by jokers left and state."""
    return _table("points", (), rules, jokers, report, lambda: solve(space_of(rules), jokers, report))


def risk(rules: Rules, jokers: int, report: Report = _quietly) -> Values:
    """The two risk premiums, by jokers left and state. Only win chances need them."""
    means = solution(rules, jokers)[: jokers + 1]
    return _table("risk", (2,), rules, jokers, report, lambda: solve_risk(space_of(rules), means, report))


def bonus_chances(rules: Rules, jokers: int, report: Report = _quietly) -> Values:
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
    return 1.0 if card.bonus else _look_up(bonus_chances, card)


def expected_points(card: Card) -> float:
    """The points still to come on a card between turns, under best play."""
    return _look_up(solution, card)


def _look_up(table: Callable[[Rules, int], Values], card: Card) -> float:
    return float(table(card.rules, card.jokers)[card.jokers, space_of(card.rules).number(card)])


def _table(
    name: str, axes: tuple[int, ...], rules: Rules, jokers: int, report: Report, build: Callable[[], Values]
) -> Values:
    table = _in_memory.get((name, rules))
    if table is not None and table.shape[-2] > jokers:
        return table
    space, paths = space_of(rules), files.paths(name, rules, jokers)
    recipe = repr((METHOD, sys.byteorder, rules.bonus, rules.bonus_at)).encode()
    recipe += space.entry_of.tobytes() + space.all_gains.tobytes()

    def from_disk() -> Values | None:
        for most, path in paths.items():
            if files.read(path, (found := np.empty((*axes, most + 1, space.size), np.float32)).data, recipe):
                return found
        return None

    if (table := from_disk()) is None:
        report(0, 100)
        with files.sole_builder(paths[jokers].parent):
            if (table := from_disk()) is None:
                files.write(paths[jokers], (table := build()).data, recipe)
    _in_memory[name, rules] = table
    return table
