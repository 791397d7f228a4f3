"""The boxes, what five dice score in each, and a player's card."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement
from typing import Any

from msgspec import Struct, json
from msgspec.structs import replace

from knobeln_events.errors import N_, KnobelnError, Sentence

Dice = tuple[int, ...]

FACES = range(1, 7)
DICE = 5
THROWS = 3
JOKERS = 3
FEWEST_PLAYERS = 2
MOST_PLAYERS = 4
MOST_ON_A_PAD = 6

_FIVE_ALIKE = [(face,) * DICE for face in FACES]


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


class Figure(Struct, frozen=True):
    """What the dice must show for a box: groups of alike dice, one of several runs, or a face."""

    wording: str
    groups: tuple[int, ...] = ()  # the largest first
    runs: tuple[Dice, ...] = ()
    face: int = 0
    one_face_will_do: bool = False  # for all the groups
    matching: str = ""  # the wording for the dice that make it

    def made_by(self, dice: Dice) -> Dice | None:
        """The highest of the dice that make the figure, or None if they do not show it."""
        if self.runs:
            return next((run for run in self.runs if set(run) <= set(dice)), None)
        made = (self.face,) * dice.count(self.face)
        for size in self.groups:
            faces = [face for face in dice if dice.count(face) - made.count(face) >= size]
            if not (faces := [face for face in faces if self.one_face_will_do or face not in made]):
                return None
            made += (max(faces),) * size
        return made


class Scoring(Struct, frozen=True, cache_hash=True):
    figure: Figure
    points: int | str  # as in a file of house rules: 25, "all", "50+all" or "matching"

    @property
    def fixed(self) -> int:
        """The part of the points that does not depend on the dice."""
        return 0 if self.points in ("all", "matching") else int(str(self.points).removesuffix("+all"))

    def worth(self, dice: Dice, made: Dice) -> int:
        """The points for five dice, of which `made` make the figure."""
        if isinstance(self.points, int):
            return self.points
        return self.fixed + sum(made if self.points == "matching" else dice)


_PAIRS = {
    Box.ONE_PAIR: Figure(N_("two alike"), (2,), matching=N_("the highest pair's two dice")),
    Box.TWO_PAIRS: Figure(N_("two pairs of different faces"), (2, 2), matching=N_("those four dice")),
}
_THREE_ALIKE = Figure(N_("at least three alike"), (3,), matching=N_("those three dice"))
_FOUR_ALIKE = Figure(N_("at least four alike"), (4,), matching=N_("those four dice"))
_FULL_HOUSE = Figure(N_("three of one face and two of another"), (3, 2))
_FOUR_IN_A_ROW = Figure(N_("four in a row"), runs=((1, 2, 3, 4), (2, 3, 4, 5), (3, 4, 5, 6)))
_FIVE_IN_A_ROW = Figure(N_("five in a row"), runs=((1, 2, 3, 4, 5), (2, 3, 4, 5, 6)))
_YATZY, _CHANCE = Scoring(Figure(N_("five alike"), (5,)), 50), Scoring(Figure(""), "all")
_UPPER = {box: Scoring(Figure("", face=face), "matching") for face, box in enumerate(UPPER_BOXES, 1)}

# The house rules that let one face make both groups of a box, with that figure's wording then.
SWITCHES = {
    "five_alike_is_full_house": (Box.FULL_HOUSE, N_("three alike and two alike, or five alike")),
    "four_alike_is_two_pairs": (Box.TWO_PAIRS, N_("two pairs, or four alike")),
}


class Rules(Struct, frozen=True, eq=False, dict=True):
    """All that differs between games. Turns, ranks and what a joker does are the same in all.

    Rules are equal if they score alike, whatever a family calls them and however many `jokers` it deals.
    """

    name: str  # of the rule set, which house rules are based on
    title: str
    lower_boxes: dict[Box, Scoring]  # in the card's order
    bonus: int = 35
    bonus_at: int = 63
    jokers: int = 0  # for each player, unless the game says otherwise
    # What a further five alike earns, once the Yatzy box is filled:
    extra: int = 0  # if that box holds more than 0
    extra_in_any_box: bool = False  # and not only in that face's upper box
    wild_boxes: tuple[Box, ...] = ()  # it counts as their figure, if that face's upper box is filled too
    house: dict[str, Any] | None = None  # a family's changes, as a log has them

    def changed(self, house: object, jokers: int | None = None) -> "Rules":
        """The rule set with these house rules, in place of any that it has: a `House`, its dict, or None."""
        return _house_rules(self.name, json.encode(house or {}), self.jokers if jokers is None else jokers)

    @property
    def sentence(self) -> Sentence:
        if self.house and "name" in self.house:
            return Sentence("House rules: {name}", name=self.house["name"])
        return Sentence("House rules") if self.house else Sentence(self.title)

    @property
    def as_json(self) -> dict[str, Any]:
        return {"rules": self.name, "house": self.house}

    @cached_property
    def identity(self) -> bytes:
        return json.encode([self.name, (self.house or {}) | {"name": None}], order="sorted")

    @cached_property
    def scorings(self) -> dict[Box, Scoring]:
        return _UPPER | self.lower_boxes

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
        return _points(self.scorings[box], tuple(dice))

    def possible_points(self, box: Box) -> tuple[int, ...]:
        """Every score that five dice can give in a box, wild ones too, lowest first."""
        return _possible_points(self.scorings[box], box in self.wild_boxes)

    def fixed_points(self, box: Box) -> int | None:
        """The one score other than 0 that a box such as Yatzy can have. None if it has several."""
        score, *others = filter(None, self.possible_points(box))
        return None if others else score

    def describe(self, box: Box) -> Sentence:
        """What a box needs and scores, in a few words."""
        scoring = self.scorings[box]
        figure, points = scoring.figure, scoring.points
        if figure.face:
            return Sentence("the sum of the {face}s", face=figure.face)
        wording = {"matching": figure.matching, "all": N_("the sum of all five"), scoring.fixed: "{fixed}"}
        worth = Sentence(wording.get(points, N_("{fixed} plus the sum of all five")), fixed=scoring.fixed)
        needs = Sentence(figure.wording)
        return Sentence("{needs}: {worth}", needs=needs, worth=worth) if figure.wording else worth

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self.identity == other.identity

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.identity)

    def __repr__(self) -> str:
        return f"<Rules {self.name}{f' {self.house}' if self.house else ''}>"

    def __reduce__(self) -> tuple[object, ...]:
        return _house_rules, (self.name, json.encode(self.house or {}), self.jokers)


KNOBELN = Rules(
    "knobeln",
    N_("Knobeln's rules"),
    {
        Box.THREE_OF_A_KIND: Scoring(_THREE_ALIKE, "all"),
        Box.FOUR_OF_A_KIND: Scoring(_FOUR_ALIKE, "all"),
        Box.FULL_HOUSE: Scoring(_FULL_HOUSE, 25),
        Box.SMALL_STRAIGHT: Scoring(_FOUR_IN_A_ROW, 30),
        Box.LARGE_STRAIGHT: Scoring(_FIVE_IN_A_ROW, 40),
        Box.YATZY: _YATZY,
        Box.CHANCE: _CHANCE,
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
        **{box: Scoring(figure, "matching") for box, figure in _PAIRS.items()},
        Box.THREE_OF_A_KIND: Scoring(_THREE_ALIKE, "matching"),
        Box.FOUR_OF_A_KIND: Scoring(_FOUR_ALIKE, "matching"),
        Box.SMALL_STRAIGHT: Scoring(Figure("1 2 3 4 5", runs=_FIVE_IN_A_ROW.runs[:1]), 15),
        Box.LARGE_STRAIGHT: Scoring(Figure("2 3 4 5 6", runs=_FIVE_IN_A_ROW.runs[1:]), 20),
        Box.FULL_HOUSE: Scoring(_FULL_HOUSE, "all"),
        Box.CHANCE: _CHANCE,
        Box.YATZY: _YATZY,
    },
    bonus=50,
)
RULES = {rules.name: rules for rules in (KNOBELN, AMERICAN, GERMAN, SCANDINAVIAN)}


@lru_cache(64)
def _house_rules(based_on: str, wanted: bytes, jokers: int) -> Rules:
    """Its `house` keeps only what differs from the rule set. The types and ranges are `House`'s to check."""
    base, house = RULES[based_on], json.decode(wanted)
    usual = {box: Scoring(figure, False) for box, figure in _PAIRS.items()} | base.lower_boxes
    boxes = {box: points for box, points in house.pop("boxes", {}).items() if points != usual[box].points}
    house = {key: new for key, new in house.items() if key == "name" or new != getattr(base, key, False)}
    house |= {"boxes": boxes} if boxes else {}
    if not house.keys() - {"name"}:
        return base if jokers == base.jokers else replace(base, jokers=jokers)
    if "extra" in house and not base.extra:
        raise KnobelnError('extra needs based_on = "american" or "german", whose conditions then hold.')
    if boxes.get(Box.YATZY) is False and base.extra:
        raise KnobelnError(
            "yatzy cannot be false, since a further Yatzy needs that box ({rules}).", rules=base
        )
    lower = {box: replace(scoring, points=boxes.get(box, scoring.points)) for box, scoring in usual.items()}
    for box, wording in (SWITCHES[key] for key in house if key in SWITCHES):
        figure = replace(lower[box].figure, wording=wording, one_face_will_do=True)
        lower[box] = Scoring(figure, lower[box].points)
    lower = {box: scoring for box, scoring in lower.items() if scoring.points}
    numbers = {key: house[key] for key in ("bonus", "bonus_at", "extra") if key in house}
    wild = tuple(box for box in base.wild_boxes if box in lower)
    return replace(base, lower_boxes=lower, wild_boxes=wild, jokers=jokers, house=house, **numbers)


def points(box: Box, dice: Iterable[int]) -> int:
    """What five faces score in a box under Knobeln's own rules: 0 if they do not fit it."""
    return KNOBELN.points(box, dice)


@lru_cache(2**14)
def _points(scoring: Scoring, dice: Dice) -> int:
    made = scoring.figure.made_by(dice)
    # numpy's integers are equal to Python's, so one of them in the cache would reach every later caller.
    return 0 if made is None else int(scoring.worth(dice, made))


@lru_cache(256)
def _possible_points(scoring: Scoring, wild: bool) -> tuple[int, ...]:
    scores = {_points(scoring, dice) for dice in combinations_with_replacement(FACES, DICE)}
    return tuple(sorted(scores | {scoring.worth(dice, dice) for dice in _FIVE_ALIKE if wild}))


def ranks(totals: Sequence[int], resigned: Sequence[int] = ()) -> list[int]:
    """Each seat's rank. Equal totals share one: 1, 1, 3. Whoever resigned first ranks last, and so on up."""
    stayed = [total for seat, total in enumerate(totals) if seat not in resigned]
    return [
        len(totals) - resigned.index(seat) if seat in resigned else 1 + sum(other > total for other in stayed)
        for seat, total in enumerate(totals)
    ]


class Card(Struct, frozen=True, gc=False, omit_defaults=True):
    """`card[box]` is the points in a box, or None while it is open or if the card has no such box."""

    jokers: int
    boxes: tuple[int | None, ...] = (None,) * KNOBELN.rounds
    rules: Rules = KNOBELN
    extra: int = 0  # for further Yatzys; it counts in the total, and not towards the bonus

    @staticmethod
    def blank(rules: Rules, jokers: int) -> "Card":
        return Card(jokers, (None,) * rules.rounds, rules)

    def __getitem__(self, box: Box) -> int | None:
        return None if (place := self.rules.places.get(box)) is None else self.boxes[place]

    def filled(self, box: Box, points: int | None, extra: int = 0) -> "Card":
        """The card with these points in a box, and any extra ones added. None opens the box again."""
        boxes = list(self.boxes)
        boxes[self.rules.places[box]] = points
        return Card(self.jokers, tuple(boxes), self.rules, self.extra + extra)

    def points_for(self, box: Box, dice: Dice) -> int:
        """What five dice would score in a box of this card, where a further five alike may be wild."""
        wild = box in self.rules.wild_boxes and self[Box.YATZY] is not None and len(set(dice)) == 1
        if wild and self[UPPER_BOXES[dice[0] - 1]] is not None:
            return self.rules.scorings[box].worth(dice, dice)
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
