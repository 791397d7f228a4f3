"""An old name, until its users pass the game itself."""

from typing import Self

from msgspec import Struct

from knobeln_cli.strategy.view import View
from knobeln_events import Card, Game
from knobeln_events.game.rules import Dice

from .states import described_card as described_card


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
