"""The boxes, and what five dice score in each."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cache
from itertools import combinations_with_replacement
from typing import assert_never

from knobeln_events.sentence import N_, Sentence

Dice = tuple[int, ...]

FACES = range(1, 7)
DICE = 5
THROWS = 3
JOKERS = 3
FEWEST_PLAYERS = 2
MOST_PLAYERS = 4
MOST_ON_A_PAD = 6
BONUS = 35
BONUS_AT = 63


class Box(StrEnum):
    ONES = "ones"
    TWOS = "twos"
    THREES = "threes"
    FOURS = "fours"
    FIVES = "fives"
    SIXES = "sixes"
    THREE_OF_A_KIND = "three_of_a_kind"
    FOUR_OF_A_KIND = "four_of_a_kind"
    FULL_HOUSE = "full_house"
    SMALL_STRAIGHT = "small_straight"
    LARGE_STRAIGHT = "large_straight"
    YATZY = "yatzy"
    CHANCE = "chance"

    @property
    def sentence(self) -> Sentence:
        """The box's title on a card."""
        return Sentence(_TITLES[self])


_TITLES = {
    Box.ONES: N_("Ones"),
    Box.TWOS: N_("Twos"),
    Box.THREES: N_("Threes"),
    Box.FOURS: N_("Fours"),
    Box.FIVES: N_("Fives"),
    Box.SIXES: N_("Sixes"),
    Box.THREE_OF_A_KIND: N_("Three of a kind"),
    Box.FOUR_OF_A_KIND: N_("Four of a kind"),
    Box.FULL_HOUSE: N_("Full house"),
    Box.SMALL_STRAIGHT: N_("Small straight"),
    Box.LARGE_STRAIGHT: N_("Large straight"),
    Box.YATZY: N_("Yatzy"),
    Box.CHANCE: N_("Chance"),
}

BOXES = tuple(Box)
UPPER_BOXES = BOXES[: len(FACES)]
ROUNDS = len(BOXES)


def points(box: Box, dice: Iterable[int]) -> int:
    """What five faces score in a box: 0 if they do not fit it."""
    return _points(box, tuple(dice))


@cache
def possible_points(box: Box) -> tuple[int, ...]:
    """Every score that five dice can give in a box, lowest first."""
    return tuple(sorted({_points(box, dice) for dice in combinations_with_replacement(FACES, DICE)}))


def fixed_points(box: Box) -> int | None:
    """The one score other than 0 that a box such as Full house can have. None if it has several."""
    score, *others = filter(None, possible_points(box))
    return None if others else score


@cache
def _points(box: Box, dice: Dice) -> int:
    # numpy's integers are equal to Python's, so one of them in the cache would reach every later caller.
    dice = tuple(map(int, dice))
    match box:
        case Box.ONES | Box.TWOS | Box.THREES | Box.FOURS | Box.FIVES | Box.SIXES:
            face = UPPER_BOXES.index(box) + 1
            return face * dice.count(face)
        case Box.THREE_OF_A_KIND:
            return sum(dice) if _most_alike(dice) >= 3 else 0
        case Box.FOUR_OF_A_KIND:
            return sum(dice) if _most_alike(dice) >= 4 else 0
        case Box.FULL_HOUSE:
            return 25 if set(map(dice.count, dice)) == {3, 2} else 0
        case Box.SMALL_STRAIGHT:
            return 30 if _has_run(dice, 4) else 0
        case Box.LARGE_STRAIGHT:
            return 40 if _has_run(dice, 5) else 0
        case Box.YATZY:
            return 50 if _most_alike(dice) == DICE else 0
        case Box.CHANCE:
            return sum(dice)
        case _:
            assert_never(box)


def _most_alike(dice: Dice) -> int:
    return max(map(dice.count, dice))


def _has_run(dice: Dice, length: int) -> bool:
    faces = sorted(set(dice))
    return any(high - low == length - 1 for low, high in zip(faces, faces[length - 1 :], strict=False))


def ranks(totals: Sequence[int], resigned: Sequence[int] = ()) -> list[int]:
    """Each seat's rank. Equal totals share one: 1, 1, 3. Whoever resigned first ranks last, and so on up."""
    stayed = [total for seat, total in enumerate(totals) if seat not in resigned]
    return [
        len(totals) - resigned.index(seat) if seat in resigned else 1 + sum(other > total for other in stayed)
        for seat, total in enumerate(totals)
    ]
