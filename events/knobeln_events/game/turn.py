"""The part of a game that decides which holds, jokers and boxes are allowed."""

from typing import Protocol

from .card import Card
from .rules import Dice


class TurnState(Protocol):
    """A `Game` is one. So is a position that is only described, which has no log."""

    @property
    def card(self) -> Card: ...

    @property
    def dice(self) -> Dice: ...

    @property
    def throws(self) -> int: ...

    @property
    def throw_due(self) -> bool: ...

    @property
    def joker_used(self) -> bool: ...
