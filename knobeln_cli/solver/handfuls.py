"""A turn, as steps between the 462 handfuls of 0 to 5 dice: throw one die, or pick one up.

A value array has one row a handful and one column a score card. Only elementwise float32 arithmetic
is used, in a fixed order, so every machine gets the same bits.
"""

from itertools import accumulate, chain, combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from knobeln_events.game.dice import without
from knobeln_events.game.rules import DICE, FACES, Dice

Values = NDArray[np.float32]
Doubles = NDArray[np.float64]
Indices = NDArray[np.intp]


def _of_size(size: int) -> list[Dice]:
    # Those with the most different faces come first, so that `_picking_up` can work on leading slices.
    return sorted(combinations_with_replacement(FACES, size), key=lambda dice: -len(set(dice)))


HANDFULS = [_of_size(size) for size in range(DICE + 1)]
ROLLS = HANDFULS[DICE]
ROW = {dice: row for handfuls in HANDFULS for row, dice in enumerate(handfuls)}
HOLD_ROW = {held: row for row, held in enumerate(chain(*HANDFULS[:DICE]))}  # among the holds of all sizes


def _adding(size: int) -> Indices:
    return np.array([[ROW[tuple(sorted((*dice, face)))] for dice in HANDFULS[size]] for face in FACES])


def _removing(size: int) -> tuple[Indices, list[slice]]:
    choices = [[ROW[without(dice, (face,))] for face in sorted(set(dice))] for dice in HANDFULS[size]]
    nth = [[rows[n] for rows in choices if n < len(rows)] for n in range(size)]
    ends = list(accumulate(map(len, nth)))
    return np.concatenate(nth), list(map(slice, [0, *ends], ends))


_ADDING = [_adding(size) for size in range(DICE)]
_REMOVING = {size: _removing(size) for size in range(1, DICE + 1)}


def turn_start(scoring: Values, after_joker: Values | None) -> Values:
    """The value of a turn before its first throw, from each roll's best box without and with a joker."""
    return first_throw(scoring, holds_in_turn(scoring, after_joker)[0])


def first_throw(scoring: Values, first_holds: list[Values]) -> Values:
    value: Values = holding(np.maximum(scoring, best_hold(first_holds)))[0][0]
    return value


def holds_in_turn(scoring: Values, after_joker: Values | None) -> tuple[list[Values], list[Values]]:
    """The value of each hold after throws 1 and 2."""
    third = scoring if after_joker is None else np.maximum(scoring, best_turned(after_joker))
    last_holds = holding(third)
    return holding(np.maximum(scoring, best_hold(last_holds))), last_holds


def holding(rolls: Values) -> list[Values]:
    """The value of holding each handful and throwing the rest, given each roll's value. Listed by size."""
    holds = [rolls]
    for size in reversed(range(DICE)):
        first, second, *others = holds[0].take(_ADDING[size], axis=0)
        mean = first + second
        for thrown in others:
            mean += thrown
        mean /= len(FACES)
        holds.insert(0, mean)
    return holds[:DICE]


def best_hold(holds: list[Values]) -> Values:
    """For each roll, the value of the best handful to keep from it."""
    best = holds[0]
    for size in range(1, DICE):
        best = _picking_up(best, size)
        np.maximum(best, holds[size], out=best)
    return _picking_up(best, DICE)


def best_turned(rolls: Values) -> Values:
    """For each roll, the value of the best roll that turning one die can make of it."""
    return _picking_up(rolls.take(_ADDING[DICE - 1], axis=0).max(axis=0), DICE)


def _picking_up(smaller: Values, size: int) -> Values:
    rows, (first, *others) = _REMOVING[size]
    choices = smaller.take(rows, axis=0)
    best = choices[first]
    for nth in others:
        leading = best[: nth.stop - nth.start]
        np.maximum(leading, choices[nth], out=leading)
    return best
