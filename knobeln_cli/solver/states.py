"""A turn and a card, as the solver's arrays.

A turn is steps between the 462 handfuls of 0 to 5 dice: throw one die, or pick one up. A value array has
a row for each handful, and a column for each card. Only elementwise float32 arithmetic is used, in a
fixed order, so every machine gets the same bits.

A card's state has a bit for each filled box, and under those the upper total, capped where the bonus is
paid. Under rules with extra points, a top bit says that the Yatzy box holds points. That and the jokers
left are all that the points to come depend on.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import accumulate, chain, combinations_with_replacement
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knobeln_events import Box, Card, KnobelnError
from knobeln_events.game.dice import without
from knobeln_events.game.refusals import NoSuchBox
from knobeln_events.game.rules import DICE, FACES, KNOBELN, UPPER_BOXES, Dice, Rules

Values = NDArray[np.float32]
Doubles = NDArray[np.float64]
Indices = NDArray[np.intp]

UPPER_SETS = 2 ** len(UPPER_BOXES)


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


class Filling(NamedTuple):
    """One way to fill one box."""

    place: int
    points: int
    face: int  # of five alike, if what they score depends on that face's upper box; else 0
    gains: tuple[int, ...]  # with Yatzy open, struck or scored, each with that face's box open or filled


class StateSpace:
    """Arrays have a row for each entry, and a column for each state."""

    def __init__(self, rules: Rules, bonus: float | None = None) -> None:
        self.rules = rules
        self.bonus = np.float32(bonus or rules.bonus)
        self.totals = rules.bonus_at + 1
        self._all_filled = 2**rules.rounds - 1
        self._yatzy_filled = 1 << rules.places[Box.YATZY] if Box.YATZY in rules.places else 0
        self._yatzy_scored = 2**rules.rounds if rules.extra else 0
        self.size = (self._yatzy_scored + self._all_filled + 1) * self.totals

        by_box = [_fillings(rules, box) for box in rules.boxes]
        self.entries = sorted(set(chain(*by_box)))
        rows = {entry: row for row, entry in enumerate(self.entries)}
        self.entry_of = np.array([[rows[entry] for entry in entries] for entries in by_box])  # by box, roll
        self.all_gains = np.array([entry.gains for entry in self.entries], np.float32)
        self._faces = np.array([[entry.face] for entry in self.entries])
        self.highest_total = int(self.all_gains[self.entry_of].max(axis=(1, 2)).sum()) + rules.bonus

        # Entries that lead to the same state share a step.
        steps, self.step_of = _distinct_columns(np.array(list(map(self._step, self.entries))).T)
        self.step_bits, self.step_upper = steps[:, :, None]

        # Within a group of boxes many rolls score alike, which saves two thirds of the comparisons.
        self._groups = list(map(_distinct_columns, filter(len, np.split(self.entry_of, [3, 6]))))

    def _step(self, entry: Filling) -> tuple[int, int]:
        """The bits that an entry sets in a state's number, and what it adds to the upper total."""
        bits = 1 << entry.place
        if bits == self._yatzy_filled and entry.points:
            bits |= self._yatzy_scored
        return bits, entry.points if entry.place < len(UPPER_BOXES) else 0

    def number(self, card: Card) -> int:
        bits = self._yatzy_scored if self._yatzy_scored and card[Box.YATZY] else 0
        for place, points in enumerate(card.boxes):
            if points is not None:
                bits += 1 << place
        return bits * self.totals + min(card.upper, self.rules.bonus_at)

    def turns_left(self, states: Indices) -> Indices:
        return np.asarray(np.bitwise_count(~(states // self.totals) & self._all_filled), np.intp)

    def with_lower_boxes(self, upper_parts: Iterable[tuple[int, ...]]) -> Indices:
        """From rows of filled upper boxes and some totals, a row of states for each column of totals.

        Each state is repeated for all that the lower boxes can be.
        """
        lower = np.arange(0, self.size // self.totals, UPPER_SETS)
        lower = lower[(lower & self._yatzy_filled > 0) | (lower & self._yatzy_scored == 0)]
        filled, *totals = np.array(list(upper_parts)).T
        columns = filled * self.totals + np.array(totals)
        return np.reshape(columns[:, None] + lower[:, None] * self.totals, (len(columns), -1))

    def gains(self, states: Indices) -> Values:
        """What each entry scores, with any extra points. One column serves all states if they agree."""
        if not (self.rules.extra or self.rules.wild_boxes):
            return self.all_gains[:, :1]
        bits = states // self.totals
        yatzy = np.bitwise_count(bits & (self._yatzy_filled | self._yatzy_scored))
        return np.take_along_axis(self.all_gains, 2 * yatzy + (bits << 1 >> self._faces & 1), axis=1)

    def entry_values(
        self, solution: Values, states: Indices, jokers: Indices, foresight: float = 1
    ) -> tuple[Values, Values]:
        """Each entry's value without a joker and with one. What is not allowed is worth minus infinity."""
        steps = Steps(self, states)
        boxes, after_joker = (
            steps.entry_values(solution.take(left * self.size + steps.next) * np.float32(foresight))
            for left in (jokers, np.maximum(jokers - 1, 0))
        )
        after_joker[:, jokers == 0] = -np.inf
        return boxes, after_joker

    def best_entry(self, values: Values) -> Values:
        """For each roll, the value of its best box."""
        first, *others = (
            values.take(ways, axis=0).max(axis=0).take(rolls, axis=0) for ways, rolls in self._groups
        )
        best: Values = first
        for other in others:
            np.maximum(best, other, out=best)
        return best


space_of = lru_cache(16)(StateSpace)


class Steps:
    """Where each step leads from each of these states."""

    def __init__(self, space: StateSpace, states: Indices) -> None:
        rules, (bits, upper) = space.rules, np.divmod(states, space.totals)
        raised = np.minimum(upper + space.step_upper, rules.bonus_at)
        self.next = (bits | space.step_bits) * space.totals + raised
        earned = (raised == rules.bonus_at) & (upper < rules.bonus_at)
        self.bonus = earned * space.bonus
        self.bonus[bits & space.step_bits != 0] = -np.inf  # the box is filled already
        self.gains = space.gains(states)
        self._step_of = space.step_of

    def entry_values(self, later: Values | np.float32) -> Values:
        """Each entry's value, given those of the `next` states."""
        values: Values = (later + self.bonus).take(self._step_of, axis=0)
        values += self.gains
        return values


@cache
def upper_totals(filled: int) -> frozenset[int]:
    """Every total that the upper boxes with these bits can have."""
    if not (face := filled.bit_length()):
        return frozenset({0})
    others = upper_totals(filled - (1 << face - 1))
    return frozenset(total + face * count for total in others for count in range(DICE + 1))


@cache
def canonical_totals(filled: int, bonus_at: int) -> dict[int, int]:
    """For each total that these upper boxes can have, the equivalent total that is solved in its place.

    Totals are equivalent if the open boxes reach the bonus from both in the same ways. A bonus that
    is out of reach is equivalent to one that is paid.
    """
    to_come = sorted(upper_totals(UPPER_SETS - 1 - filled))
    first_of_kind, canonical = {0: bonus_at, len(to_come): bonus_at}, {}
    for total in sorted({min(total, bonus_at) for total in upper_totals(filled)}):
        canonical[total] = first_of_kind.setdefault(bisect_left(to_come, bonus_at - total), total)
    return canonical | {total: total for total in canonical.values()}


def _fillings(rules: Rules, box: Box) -> list[Filling]:
    """Each roll's entry in a box. Only five alike can score by what else is on the card."""
    place = rules.places[box]
    plain = {points: Filling(place, points, 0, (points,) * 6) for points in rules.possible_points(box)}
    entries = [plain[rules.points(box, dice)] for dice in ROLLS]
    for face, upper in zip(FACES, UPPER_BOXES, strict=True) if rules.extra or rules.wild_boxes else ():
        dice, blank = (face,) * DICE, Card.blank(rules, 0)
        cards = (blank.filled(Box.YATZY, yatzy).filled(upper, n) for yatzy in (None, 0, 1) for n in (None, 0))
        gains = tuple(card.points_for(box, dice) + card.extra_for(box, dice) for card in cards)
        entries[ROW[dice]] = Filling(
            place, rules.points(box, dice), face * (gains[::2] != gains[1::2]), gains
        )
    return entries


def _distinct_columns(rows: Indices) -> tuple[Indices, Indices]:
    """The different columns, and each column's place among them."""
    columns = list(map(tuple, rows.T.tolist()))
    places = {column: place for place, column in enumerate(dict.fromkeys(columns))}
    return np.array(list(places)).T, np.array([places[column] for column in columns])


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
    later = (_canonical(space, n, state.jokers - joker, state.turns - 1) for joker in used for n in numbers)
    leads_to = [states.setdefault(each, len(states)) for each in later]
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


def described_card(filled: set[Box], upper: int, jokers: int, rules: Rules = KNOBELN, yatzy: int = 0) -> Card:
    """A card that plays on like the one described. Raises if no card fits the description."""
    if box := min(filled - set(rules.boxes), default=None):
        if rules.house:
            raise KnobelnError.saying(NoSuchBox(box, rules).sentence)
        raise KnobelnError(
            "{box} is a box of another game. Add: --rules {rules}", box=box, rules="scandinavian"
        )
    if yatzy and Box.YATZY not in filled:
        raise KnobelnError("--yatzy says what the filled Yatzy box holds. Name that box in --filled too.")
    if yatzy and yatzy not in (possible := rules.possible_points(Box.YATZY)):
        some = ", ".join(map(str, possible[:-1]))
        raise KnobelnError(
            "The Yatzy box holds {some} or {most}, not {points}.", some=some, most=possible[-1], points=yatzy
        )
    if len(filled) == rules.rounds:
        raise KnobelnError("Every box is filled, so no move is left. Leave one out of --filled.")
    totals = upper_totals(sum(1 << place for place, box in enumerate(UPPER_BOXES) if box in filled))
    if totals == {0} and upper:
        raise KnobelnError(
            "An upper total of {upper} needs filled upper boxes. Name them in --filled.", upper=upper
        )
    if upper not in totals:
        nearest = min(sorted(totals), key=lambda total: abs(total - upper))
        raise KnobelnError(
            "The filled upper boxes cannot add up to {upper}. Their nearest possible total is {nearest}.",
            upper=upper,
            nearest=nearest,
        )
    card = Card.blank(rules, jokers)
    for box in sorted(filled, key=rules.boxes.index):
        card = card.filled(box, upper - card.upper)  # only the sum matters, so the first box gets it
    return card.filled(Box.YATZY, yatzy) if yatzy else card
