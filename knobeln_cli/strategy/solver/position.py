"""One card and the dice on the table: all that matters when playing for points."""

from typing import Self

from msgspec import Struct

from knobeln_cli.strategy.view import View, moves_in
from knobeln_events import Box, Card, Game, KnobelnError, Move
from knobeln_events.game.rules import BOXES, UPPER_BOXES, Dice

from .states import upper_totals


class Position(Struct, frozen=True):
    card: Card
    dice: Dice
    throws: int
    joker_used: bool = False

    @classmethod
    def of(cls, game: Game | View) -> Self:
        return cls(game.card, game.dice, game.throws, game.joker_used)

    @property
    def throw_due(self) -> bool:
        return False

    def moves(self) -> list[Move]:
        return moves_in(self)


def described_card(filled: set[Box], upper: int, jokers: int) -> Card:
    """A card that plays on like the one described. Raises if no card fits the description."""
    if len(filled) == len(BOXES):
        raise KnobelnError("Every box is filled, so no move is left. Leave one out of --filled.")
    totals = upper_totals(tuple(box for box in UPPER_BOXES if box in filled))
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
    card = Card(jokers)
    for box in sorted(filled, key=BOXES.index):
        card = card.filled(box, upper - card.upper)  # only the sum matters, so the first box gets it
    return card
