"""Pointing at a pad, which has cells and points in place of dice."""

from collections.abc import Sequence

from knobeln_cli.play.typed.parser import short_form
from knobeln_cli.views.base.language import _
from knobeln_cli.views.game.card import Cell
from knobeln_cli.views.screen.scene import Points, Scene
from knobeln_events import (
    Box,
    Correct,
    End,
    EnterPoints,
    Game,
    Move,
    Write,
)

from .pointers import ARROWS, CLOSE, WRITE, Pointer


class PadPointer(Pointer):
    """Choose a cell on any card, and then its points. A filled cell is corrected."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._points: int | None = None
        self._closing = False

    def with_tip(self, tips: Sequence[str]) -> Sequence[str]:
        return [*tips, _("Arrows choose a cell. Then type its points, or press Space.")]

    @property
    def action(self) -> str:
        return CLOSE if self.game.over and not self.cell else WRITE

    @property
    def line(self) -> str:
        if not self.cell:
            return short_form(End(), self.game) if self._closing else ""
        points = self.digits or ("" if self._points is None else str(self._points))
        return short_form(self._entry(*self.cell), self.game).removesuffix("0") + points

    def press(self, key: str) -> bool:
        game, seat = self.game, self.cell.seat if self.cell else self.game.seat
        if key in ("up", "down") or (key in ARROWS and not self.cell):
            self._step(seat, ARROWS[key] if key in ("up", "down") else 1)
            self._offer()
        elif not self.cell:
            return False
        elif key in ARROWS:
            self.cell = Cell((seat + ARROWS[key]) % len(game.cards), self.cell.box)
            self._offer()
        elif key == " " and not self.digits:
            possible = game.rules.possible_points(self.cell.box)
            self._points = next((n for n in possible if self._points is None or n > self._points), 0)
        elif key in tuple("0123456789"):  # alone, digits mean nothing on a pad
            self.digits += key
        elif key == "c-h" and self.digits:
            self.digits, self._points = self.digits[:-1], None
        else:
            return False
        return True

    def click(self, target: object) -> bool:
        earlier = self.line
        if isinstance(target, Points):
            self._points, self.digits = target.value, ""
        elif not isinstance(target, Cell):
            return False
        elif target != self.cell:
            self.cell = target
            self._offer()
        return self.line == earlier and self.go()

    def go(self) -> bool:
        if self.cell:
            return self._points is not None or bool(self.digits)
        earlier, self._closing = self._closing, self.game.over
        return earlier

    def mark(self, scene: Scene) -> None:
        super().mark(scene)
        scene.points = self.game.rules.possible_points(self.cell.box) if self.cell else ()

    def _offer(self) -> None:
        """Start with the points that are certain, if any."""
        assert self.cell
        game, (seat, box) = self.game, self.cell
        self._points, self.digits = None, ""
        if game.cards[seat][box] is None:
            noted = game.dice and seat == game.seat
            self._points = game.card.points_for(box, game.dice) if noted else game.rules.fixed_points(box)

    def _entry(self, seat: int, box: Box) -> Move:
        """With 0 points."""
        if self.game.cards[seat][box] is not None:
            return Correct(self.game.names[seat], box, 0)
        return EnterPoints(box, 0) if seat == self.game.seat else Write(self.game.names[seat], box, 0)
