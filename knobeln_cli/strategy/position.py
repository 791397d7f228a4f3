"""What a player sees when choosing a move. There is no seed in it."""

from typing import Self

from msgspec import Struct

from knobeln_events import (
    Box,
    Card,
    Game,
    JokerUsed,
    KnobelnError,
    Move,
    Rolled,
    Score,
    UseJoker,
    legal_moves,
)
from knobeln_events.game.events import FORMAT, GameStarted, Player
from knobeln_events.game.moves import Hold
from knobeln_events.game.rules import BOXES, UPPER_BOXES, Dice

from .states import upper_totals

# The rulebook judges games, so a bare position is shown to it as one with real dice.
_STAND_IN = GameStarted(FORMAT, "", (Player("you"),), 0, "table")


class Position(Struct, frozen=True):
    card: Card
    dice: Dice
    throws: int
    joker_used: bool = False

    @classmethod
    def of(cls, game: Game) -> Self:
        return cls(game.card, game.dice, game.throws, isinstance(game.last, JokerUsed))

    def moves(self) -> list[Move]:
        """Every legal move, in the order that breaks ties: boxes, holds from the largest, then jokers."""
        last = JokerUsed("you", 0, 0) if self.joker_used else Rolled("you", self.dice)
        return sorted(
            legal_moves(Game(_STAND_IN, (self.card,), last, throws=self.throws, dice=self.dice)), key=_tie
        )


def _tie(move: Move) -> tuple[int, int]:
    kind = 0 if isinstance(move, Score) else 2 if isinstance(move, UseJoker) else 1
    return kind, -len(move.dice) if isinstance(move, Hold) else 0


def described_card(filled: set[Box], upper: int, jokers: int) -> Card:
    """A card that plays on like the one described. Raises if no card fits the description."""
    if len(filled) == len(BOXES):
        raise KnobelnError("All 13 boxes are filled, so no move is left. Leave one out of --filled.")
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
        card = card.filled(box, upper - card.upper)  # the first takes it all: only the sum matters
    return card
