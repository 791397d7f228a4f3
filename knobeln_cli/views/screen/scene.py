"""All that one picture of a game shows, and the things in it that can be clicked."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from knobeln_cli.views.base.terminal import View
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.game.card import Cell
from knobeln_cli.views.game.dice import Die
from knobeln_events import Game

Notice = Text | str | View


class Place(NamedTuple):
    """Of a die, from the left."""

    at: int


class Button(NamedTuple):
    label: str
    line: str  # what a click enters; empty for the line that is there


class Points(NamedTuple):
    """One of the scores that a pad's box can have."""

    value: int


class Scene(Struct, kw_only=True):
    game: Game
    dice: Sequence[Die] = ()
    tips: Sequence[str] = ()
    notice: Sequence[Notice] = ()
    buttons: Sequence[Button] = ()

    die: int | None = None  # the place that is pointed at
    cell: Cell | None = None  # the one that is pointed at
    points: Sequence[int] = ()  # on offer for that cell

    preview: Text | None = None  # what the line would do
    after: Game | None = None  # the cards as the line would leave them

    tumble: int | None = None  # the frame, while a throw is in the air
    sparkle: int | None = None  # the frame, while something is celebrated

    @property
    def pointing(self) -> bool:
        return self.preview is not None or self.cell is not None or self.die is not None
