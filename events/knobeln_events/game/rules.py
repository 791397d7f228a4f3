"""The boxes, and the rules as a value: which boxes a card has, and what five dice score in each."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cache, cached_property
from itertools import combinations_with_replacement
from typing import ClassVar

from msgspec import Struct

from knobeln_events.sentence import N_, Sentence

from . import scoring

Dice = tuple[int, ...]

FACES = range(1, 7)
DICE = 5
THROWS = 3
JOKERS = 3
FEWEST_PLAYERS = 2
MOST_PLAYERS = 4
MOST_ON_A_PAD = 6


class Box(StrEnum):
    """A loop over `Box` gives Knobeln's own 13 boxes. For a game's boxes, loop over its `rules.boxes`."""

    ONE_PAIR: ClassVar["Box"]
    TWO_PAIRS: ClassVar["Box"]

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

    @classmethod
    def _missing_(cls, value: object) -> "Box | None":
        return next((box for box in _TITLES if box == value), None)


def _unlisted_box(value: str) -> Box:
    """A box that is no member, since programs rely on a loop over `Box` to give 13."""
    box = str.__new__(Box, value)
    box._name_, box._value_ = value.upper(), value
    return box


Box.ONE_PAIR, Box.TWO_PAIRS = _unlisted_box("one_pair"), _unlisted_box("two_pairs")

_TITLES = {
    Box.ONES: N_("Ones"),
    Box.TWOS: N_("Twos"),
    Box.THREES: N_("Threes"),
    Box.FOURS: N_("Fours"),
    Box.FIVES: N_("Fives"),
    Box.SIXES: N_("Sixes"),
    Box.ONE_PAIR: N_("One pair"),
    Box.TWO_PAIRS: N_("Two pairs"),
    Box.THREE_OF_A_KIND: N_("Three of a kind"),
    Box.FOUR_OF_A_KIND: N_("Four of a kind"),
    Box.FULL_HOUSE: N_("Full house"),
    Box.SMALL_STRAIGHT: N_("Small straight"),
    Box.LARGE_STRAIGHT: N_("Large straight"),
    Box.YATZY: N_("Yatzy"),
    Box.CHANCE: N_("Chance"),
}

UPPER_BOXES = tuple(Box)[: len(FACES)]  # every card starts with these, one for each face


class Rules(Struct, frozen=True, eq=False, dict=True):
    """All that differs between rule sets. Turns, ranks and what a joker does are the same in all."""

    name: str
    title: str
    lower_boxes: dict[Box, scoring.Scoring]  # in the card's order
    bonus: int = 35
    bonus_at: int = 63
    jokers: int = 0  # for each player, unless the game says otherwise
    # What a further five alike earns, once the Yatzy box is filled:
    extra: int = 0  # if that box holds its points
    extra_in_any_box: bool = False  # and not only in that face's upper box
    wild_boxes: tuple[Box, ...] = ()  # these score in full, if that face's upper box is filled too

    @property
    def sentence(self) -> Sentence:
        return Sentence(self.title)

    @cached_property
    def scorings(self) -> dict[Box, scoring.Scoring]:
        return dict(zip(UPPER_BOXES, map(scoring.sum_of, FACES), strict=True)) | self.lower_boxes

    @cached_property
    def boxes(self) -> tuple[Box, ...]:
        return tuple(self.scorings)

    @cached_property
    def places(self) -> dict[Box, int]:
        return {box: place for place, box in enumerate(self.boxes)}

    @property
    def rounds(self) -> int:
        return len(self.boxes)

    def points(self, box: Box, dice: Iterable[int]) -> int:
        """What five faces score in a box: 0 if they do not fit it."""
        return _points(self, box, tuple(dice))

    def possible_points(self, box: Box) -> tuple[int, ...]:
        """Every score that five dice can give in a box, lowest first."""
        return _possible_points(self, box)

    def fixed_points(self, box: Box) -> int | None:
        """The one score other than 0 that a box such as Yatzy can have. None if it has several."""
        score, *others = filter(None, self.possible_points(box))
        return None if others else score

    def describe(self, box: Box) -> Sentence:
        """What a box needs and scores, in a few words."""
        face, most = self.places[box] + 1, self.possible_points(box)[-1]
        return Sentence(self.scorings[box].wording, face=face, most=most)

    def __repr__(self) -> str:
        return f"<Rules {self.name}>"

    def __reduce__(self) -> str:
        # Pickled and copied as the constant that it is, so that cards stay equal between processes.
        return self.name.upper()


KNOBELN = Rules(
    "knobeln",
    N_("Knobeln's rules"),
    {
        Box.THREE_OF_A_KIND: scoring.THREE_ALIKE,
        Box.FOUR_OF_A_KIND: scoring.FOUR_ALIKE,
        Box.FULL_HOUSE: scoring.HOUSE,
        Box.SMALL_STRAIGHT: scoring.FOUR_IN_A_ROW,
        Box.LARGE_STRAIGHT: scoring.FIVE_IN_A_ROW,
        Box.YATZY: scoring.FIVE_ALIKE,
        Box.CHANCE: scoring.ANY_DICE,
    },
    jokers=JOKERS,
)
AMERICAN = Rules(
    "american",
    N_("American rules"),
    KNOBELN.lower_boxes,
    extra=100,
    extra_in_any_box=True,
    wild_boxes=(Box.FULL_HOUSE, Box.SMALL_STRAIGHT, Box.LARGE_STRAIGHT),
)
GERMAN = Rules("german", N_("German rules"), KNOBELN.lower_boxes, extra=50, wild_boxes=AMERICAN.wild_boxes)
SCANDINAVIAN = Rules(
    "scandinavian",
    N_("Scandinavian rules"),
    {
        Box.ONE_PAIR: scoring.PAIR,
        Box.TWO_PAIRS: scoring.TWO_PAIRS,
        Box.THREE_OF_A_KIND: scoring.JUST_THREE,
        Box.FOUR_OF_A_KIND: scoring.JUST_FOUR,
        Box.SMALL_STRAIGHT: scoring.ONE_TO_FIVE,
        Box.LARGE_STRAIGHT: scoring.TWO_TO_SIX,
        Box.FULL_HOUSE: scoring.HOUSE_SUM,
        Box.CHANCE: scoring.ANY_DICE,
        Box.YATZY: scoring.FIVE_ALIKE,
    },
    bonus=50,
)
RULES = {rules.name: rules for rules in (KNOBELN, AMERICAN, GERMAN, SCANDINAVIAN)}


def points(box: Box, dice: Iterable[int]) -> int:
    """What five faces score in a box under Knobeln's own rules: 0 if they do not fit it."""
    return KNOBELN.points(box, dice)


@cache
def _points(rules: Rules, box: Box, dice: Dice) -> int:
    # numpy's integers are equal to Python's, so one of them in the cache would reach every later caller.
    return rules.scorings[box].points(tuple(map(int, dice)))


@cache
def _possible_points(rules: Rules, box: Box) -> tuple[int, ...]:
    return tuple(sorted({_points(rules, box, dice) for dice in combinations_with_replacement(FACES, DICE)}))


def ranks(totals: Sequence[int], resigned: Sequence[int] = ()) -> list[int]:
    """Each seat's rank. Equal totals share one: 1, 1, 3. Whoever resigned first ranks last, and so on up."""
    stayed = [total for seat, total in enumerate(totals) if seat not in resigned]
    return [
        len(totals) - resigned.index(seat) if seat in resigned else 1 + sum(other > total for other in stayed)
        for seat, total in enumerate(totals)
    ]
