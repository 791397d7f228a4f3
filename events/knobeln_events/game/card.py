"""One player's score card."""

from msgspec import Struct

from .rules import KNOBELN, UPPER_BOXES, Box, Dice, Rules


class Card(Struct, frozen=True, gc=False, omit_defaults=True):
    """`card[box]` is the points in a box, or None while it is open."""

    jokers: int
    boxes: tuple[int | None, ...] = (None,) * KNOBELN.rounds
    rules: Rules = KNOBELN

    @staticmethod
    def blank(rules: Rules, jokers: int) -> "Card":
        return Card(jokers, (None,) * rules.rounds, rules)

    def __getitem__(self, box: Box) -> int | None:
        return self.boxes[self.rules.places[box]]

    def filled(self, box: Box, points: int | None) -> "Card":
        """The card with these points in a box. None opens it again."""
        boxes = list(self.boxes)
        boxes[self.rules.places[box]] = points
        return Card(self.jokers, tuple(boxes), self.rules)

    def points_for(self, box: Box, dice: Dice) -> int:
        """What five dice would score in a box of this card."""
        return self.rules.points(box, dice)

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
        return sum(filter(None, self.boxes)) + self.bonus
