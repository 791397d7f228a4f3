"""One player's score card."""

from msgspec import Struct

from .rules import DICE, FACES, KNOBELN, UPPER_BOXES, Box, Dice, Rules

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
