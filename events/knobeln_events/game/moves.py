"""What a player can ask for. `str(move)` is its line in a script."""

from typing import final

from msgspec import Struct
from msgspec.structs import asdict

from .dice import spaced
from .rules import Box, Dice


class _Move(Struct, frozen=True, gc=False):
    line = ""  # a template for its fields

    def __str__(self) -> str:
        return self.line.format_map(asdict(self))


@final
class Roll(_Move, frozen=True, repr_omit_defaults=True):
    """Make the throw that is due. If none is, hold nothing. Live dice need shares, and fresh dice a draw."""

    shares: tuple[str, ...] | None = None
    draw: str | None = None
    line = "roll"


class EnterDice(_Move, frozen=True):
    """Say which five faces real dice show: after a throw or, on a pad, at the end of the turn."""

    dice: Dice

    def __str__(self) -> str:
        return f"dice {spaced(self.dice)}"


@final
class Hold(_Move, frozen=True):
    """Keep these faces for the next throw."""

    dice: Dice

    def __str__(self) -> str:
        return f"hold {spaced(self.dice)}" if self.dice else "roll"


class UseJoker(_Move, frozen=True):
    """Turn one die that shows `face` to show `to`."""

    face: int
    to: int
    line = "joker {face} {to}"


@final
class Score(_Move, frozen=True):
    """Fill a box with what the dice score there."""

    box: Box
    line = "score {box}"


class EnterPoints(_Move, frozen=True):
    """On a pad: fill a box with these points."""

    box: Box
    points: int
    line = "score {box} {points}"


class Write(_Move, frozen=True):
    """On a pad: fill a box on anyone's card, whoever is next."""

    player: str
    box: Box
    points: int
    line = "write {player}:{box}={points}"


class NoteJoker(_Move, frozen=True, repr_omit_defaults=True):
    """On a pad: count a joker for this turn, or for the named player."""

    player: str | None = None

    def __str__(self) -> str:
        return "joker" if self.player is None else f"joker {self.player}"


class Correct(_Move, frozen=True):
    """On a pad: change anyone's filled box, or move it to the box or the card that was meant."""

    player: str
    box: Box
    points: int
    to: Box | None = None
    to_player: str | None = None

    def __str__(self) -> str:
        to = f"{self.to_player}:{self.to or self.box}" if self.to_player else self.to
        return f"correct {self.player}:{self.box}{f'>{to}' if to else ''}={self.points}"


class CorrectExtra(_Move, frozen=True):
    """On a pad: set a card's extra points."""

    player: str
    extra: int
    line = "correct {player}:extra={extra}"


class Clear(_Move, frozen=True):
    """On a pad: open anyone's filled box again."""

    player: str
    box: Box
    line = "clear {player}:{box}"


class Swap(_Move, frozen=True):
    """On a pad: exchange two names. The cards stay where they are."""

    player: str
    other: str

    def __str__(self) -> str:
        # No name has a "=", so it parts names that have spaces.
        return f"swap {self.player}{'=' if ' ' in self.player + self.other else ' '}{self.other}"


class Reopen(_Move, frozen=True):
    """Let a closed pad take corrections, until it is closed again."""

    line = "reopen"


class Rename(_Move, frozen=True):
    """On a pad: correct anyone's name. The new one is taken as it is, so validate typed text first."""

    player: str
    to: str
    line = "rename {player}={to}"


@final
class Resign(_Move, frozen=True):
    """Leave the game, on one's own turn."""

    line = "resign"


@final
class Undo(_Move, frozen=True):
    """Take back the latest event that still stands."""

    line = "undo"


@final
class End(_Move, frozen=True):
    """Close a game that is over. It falls due by itself, except on a pad, which may need correcting."""

    line = "close"


Choice = Hold | Score | Roll | UseJoker  # what a player can do with the dice after a throw
CardMove = Write | Correct | CorrectExtra | Clear | Rename | Swap  # these name the card that they change
PadMove = EnterPoints | NoteJoker | CardMove | Reopen
Move = Choice | EnterDice | PadMove | Resign | Undo | End
