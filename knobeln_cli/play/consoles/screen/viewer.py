"""The screen for a game that is only looked at."""

from collections.abc import Callable, Sequence

from knobeln_cli.play.exits import Leave
from knobeln_cli.views.base.language import _
from knobeln_cli.views.game.dice import dice_shown
from knobeln_cli.views.screen.layout import layout
from knobeln_cli.views.screen.scene import Button, Notice, Scene
from knobeln_events import Game

from .display import Display, Frame

_LEAVE = ("q", "Q", "escape", "c-d")


class Viewer(Display):
    def show(self, game: Game, notice: Sequence[Notice], tip: str, buttons: Sequence[Button] = ()) -> None:
        """A button's line is the key that it stands for."""

        def draw(width: int, height: int) -> Frame:
            scene = Scene(game=game, dice=dice_shown(game), notice=notice, tips=[tip])
            scene.buttons = [*buttons, Button(_("Quit"), "q")]
            scene.tumble, scene.sparkle = self.animation.frames()
            return Frame(layout(scene, width, height))

        self.animation.follow(game)
        self.open(draw)

    def key(self, until: Callable[[], bool] | None = None) -> object:
        """Raises `Leave` for a key that leaves."""
        key = self.next(until)
        key = key.line if isinstance(key, Button) else key
        if key in _LEAVE:
            raise Leave
        return key
