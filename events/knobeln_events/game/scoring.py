"""The ways in which a box can score five dice. A rule set picks one for each of its boxes."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from knobeln_events.sentence import N_


class Scoring(Struct, frozen=True):
    wording: str  # may name the box's {face}, and the {most} that it can score
    points: Callable[[Sequence[int]], int]


def sum_of(face: int) -> Scoring:
    return Scoring(N_("the sum of the {face}s"), lambda dice: face * dice.count(face))


THREE_ALIKE = Scoring(
    N_("at least three alike: the sum of all five"), lambda d: sum(d) if _alike(d, 3) else 0
)
FOUR_ALIKE = Scoring(N_("at least four alike: the sum of all five"), lambda d: sum(d) if _alike(d, 4) else 0)
HOUSE = Scoring(N_("three of one face and two of another: {most}"), lambda d: 25 if _is_house(d) else 0)
FOUR_IN_A_ROW = Scoring(N_("four in a row: {most}"), lambda d: 30 if _has_run(d, 4) else 0)
FIVE_IN_A_ROW = Scoring(N_("five in a row: {most}"), lambda d: 40 if _has_run(d, 5) else 0)
FIVE_ALIKE = Scoring(N_("five alike: {most}"), lambda d: 50 if _alike(d, 5) else 0)
ANY_DICE = Scoring(N_("the sum of all five"), sum)

# The Scandinavian boxes count only the dice that make the figure.
PAIR = Scoring(N_("two alike: the highest pair's two dice"), lambda d: 2 * max(_alike(d, 2), default=0))
TWO_PAIRS = Scoring(
    N_("two pairs of different faces: those four dice"),
    lambda d: 2 * sum(_alike(d, 2)) if len(_alike(d, 2)) == 2 else 0,
)
JUST_THREE = Scoring(N_("at least three alike: those three dice"), lambda d: 3 * sum(_alike(d, 3)))
JUST_FOUR = Scoring(N_("at least four alike: those four dice"), lambda d: 4 * sum(_alike(d, 4)))
ONE_TO_FIVE = Scoring(N_("1 2 3 4 5: {most}"), lambda d: 15 if set(d) == {1, 2, 3, 4, 5} else 0)
TWO_TO_SIX = Scoring(N_("2 3 4 5 6: {most}"), lambda d: 20 if set(d) == {2, 3, 4, 5, 6} else 0)
HOUSE_SUM = Scoring(
    N_("three of one face and two of another: the sum of all five"), lambda d: sum(d) if _is_house(d) else 0
)


def _alike(dice: Sequence[int], count: int) -> set[int]:
    """The faces that show at least so many times."""
    return {face for face in dice if dice.count(face) >= count}


def _is_house(dice: Sequence[int]) -> bool:
    return set(map(dice.count, dice)) == {3, 2}


def _has_run(dice: Sequence[int], length: int) -> bool:
    return any(set(range(low, low + length)) <= set(dice) for low in dice)
