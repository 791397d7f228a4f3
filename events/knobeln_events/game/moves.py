"""What a player can ask for. `str(move)` is its line in a script."""

from msgspec import Struct

from .dice import spaced
from .rules import Box, Dice


class Roll(Struct, frozen=True):
    """Make the throw that is due, or else hold nothing. A live game's throw needs everyone's shares."""

    shares: tuple[str, ...] | None = None

    def __str__(self) -> str:
        return "roll"


class EnterDice(Struct, frozen=True):
    """Say which five faces real dice show."""

    dice: Dice

    def __str__(self) -> str:
        return f"dice {spaced(self.dice)}"


class Hold(Struct, frozen=True):
    dice: Dice

    def __str__(self) -> str:
        return f"hold {spaced(self.dice)}" if self.dice else "roll"


class UseJoker(Struct, frozen=True):
    face: int
    to: int

    def __str__(self) -> str:
        return f"joker {self.face} {self.to}"


class Score(Struct, frozen=True):
    box: Box

    def __str__(self) -> str:
        return f"score {self.box}"


class Undo(Struct, frozen=True):
    def __str__(self) -> str:
        return "undo"


class End(Struct, frozen=True):
    """Close the game once every card is full. Nobody types this: it falls due."""


Choice = Roll | Hold | UseJoker | Score  # what a player can do with dice that lie before them
Move = Roll | EnterDice | Hold | UseJoker | Score | Undo | End
