"""One player's score card."""

from msgspec import Struct

from .rules import BONUS, BONUS_AT, BOXES, UPPER_BOXES, Box

_PLACE = {box: place for place, box in enumerate(BOXES)}


class Card(Struct, frozen=True, gc=False):
    """`card[box]` is the points in a box, or None while it is open."""

    jokers: int
    boxes: tuple[int | None, ...] = (None,) * len(BOXES)

    def __getitem__(self, box: Box) -> int | None:
        return self.boxes[_PLACE[box]]

    def filled(self, box: Box, points: int | None) -> "Card":
        """The card with these points in a box. None opens it again."""
        boxes = list(self.boxes)
        boxes[_PLACE[box]] = points
        return Card(self.jokers, tuple(boxes))

    @property
    def open_boxes(self) -> tuple[Box, ...]:
        return tuple(box for box in BOXES if self[box] is None)

    @property
    def full(self) -> bool:
        return None not in self.boxes

    @property
    def upper(self) -> int:
        return sum(filter(None, self.boxes[: len(UPPER_BOXES)]))

    @property
    def bonus(self) -> int:
        return BONUS if self.upper >= BONUS_AT else 0

    @property
    def total(self) -> int:
        return sum(filter(None, self.boxes)) + self.bonus
