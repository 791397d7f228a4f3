"""The boxes, what five dice score in each, and a player's card."""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from functools import cache, cached_property
from itertools import combinations_with_replacement

from msgspec import Struct

from knobeln_events.errors import N_, Sentence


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


Dice = tuple[int, ...]

FACES = range(1, 7)
DICE = 5
THROWS = 3
JOKERS = 3
FEWEST_PLAYERS = 2
MOST_PLAYERS = 4
MOST_ON_A_PAD = 6


class Box(StrEnum):
    """Every box that any card can have. A game's own are its `rules.boxes`."""

    ONES = "ones"
    TWOS = "twos"
    THREES = "threes"
    FOURS = "fours"
    FIVES = "fives"
    SIXES = "sixes"
    ONE_PAIR = "one_pair"
    TWO_PAIRS = "two_pairs"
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
    lower_boxes: dict[Box, Scoring]  # in the card's order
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
    def scorings(self) -> dict[Box, Scoring]:
        return dict(zip(UPPER_BOXES, map(sum_of, FACES), strict=True)) | self.lower_boxes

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
        Box.THREE_OF_A_KIND: THREE_ALIKE,
        Box.FOUR_OF_A_KIND: FOUR_ALIKE,
        Box.FULL_HOUSE: HOUSE,
        Box.SMALL_STRAIGHT: FOUR_IN_A_ROW,
        Box.LARGE_STRAIGHT: FIVE_IN_A_ROW,
        Box.YATZY: FIVE_ALIKE,
        Box.CHANCE: ANY_DICE,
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
        Box.ONE_PAIR: PAIR,
        Box.TWO_PAIRS: TWO_PAIRS,
        Box.THREE_OF_A_KIND: JUST_THREE,
        Box.FOUR_OF_A_KIND: JUST_FOUR,
        Box.SMALL_STRAIGHT: ONE_TO_FIVE,
        Box.LARGE_STRAIGHT: TWO_TO_SIX,
        Box.FULL_HOUSE: HOUSE_SUM,
        Box.CHANCE: ANY_DICE,
        Box.YATZY: FIVE_ALIKE,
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


_FIVE_ALIKE = [(face,) * DICE for face in FACES]


class Card(Struct, frozen=True, gc=False, omit_defaults=True):
    """`card[box]` is the points in a box, or None while it is open."""

    jokers: int
    boxes: tuple[int | None, ...] = (None,) * KNOBELN.rounds
    rules: Rules = KNOBELN
    extra: int = 0  # for further Yatzys; it counts in the total, and not towards the bonus

    @staticmethod
    def blank(rules: Rules, jokers: int) -> "Card":
        return Card(jokers, (None,) * rules.rounds, rules)

    def __getitem__(self, box: Box) -> int | None:
        return self.boxes[self.rules.places[box]]

    def filled(self, box: Box, points: int | None, extra: int = 0) -> "Card":
        """The card with these points in a box, and any extra ones added. None opens the box again."""
        boxes = list(self.boxes)
        boxes[self.rules.places[box]] = points
        return Card(self.jokers, tuple(boxes), self.rules, self.extra + extra)

    def points_for(self, box: Box, dice: Dice) -> int:
        """What five dice would score in a box of this card, where a further five alike may be wild."""
        wild = box in self.rules.wild_boxes and self[Box.YATZY] is not None and len(set(dice)) == 1
        if wild and self[UPPER_BOXES[dice[0] - 1]] is not None:
            return self.rules.possible_points(box)[-1]
        return self.rules.points(box, dice)

    def extra_for(self, box: Box, dice: Dice) -> int:
        """The extra points that five dice would earn in a box of this card."""
        if not (self.rules.extra and self[Box.YATZY] and box != Box.YATZY and len(set(dice)) == 1):
            return 0
        return self.rules.extra if self.rules.extra_in_any_box or box == UPPER_BOXES[dice[0] - 1] else 0

    @property
    def most_extra(self) -> int:
        """The extra points that the filled boxes could have earned, in whatever order they were filled."""
        return sum(
            max((self.extra_for(box, dice) for dice in _FIVE_ALIKE if self._could_be(box, dice)), default=0)
            for box in self.rules.boxes
        )

    def _could_be(self, box: Box, dice: Dice) -> bool:
        return self[box] in (self.rules.points(box, dice), self.points_for(box, dice))

    @property
    def open_boxes(self) -> tuple[Box, ...]:
        return tuple(box for box, points in zip(self.rules.boxes, self.boxes, strict=True) if points is None)

    @property
    def full(self) -> bool:
        return None not in self.boxes

    @property
    def upper(self) -> int:
        return sum(filter(None, self.boxes[: len(UPPER_BOXES)]))

    @property
    def bonus(self) -> int:
        return self.rules.bonus if self.upper >= self.rules.bonus_at else 0

    @property
    def total(self) -> int:
        return sum(filter(None, self.boxes)) + self.bonus + self.extra
