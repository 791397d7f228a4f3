"""Arrow keys, Space and clicks. They only write the line that a person would have typed."""

from collections.abc import Sequence

from knobeln_cli.language import _
from knobeln_cli.play.parser import short_form
from knobeln_cli.wording.card import Cell, Die, worth_of_boxes
from knobeln_events import Box, Game
from knobeln_events.errors import N_
from knobeln_events.game import moves
from knobeln_events.game.rules import DICE, FACES, THROWS

from .draw import DieAt, Points, Scene

ACTIONS = THROW, WRITE, JOKER, CLOSE = N_("Throw"), N_("Write"), N_("Joker"), N_("Close")
_ARROWS = {"left": -1, "right": 1, "up": -1, "down": 1}


def pointer_for(game: Game, dice: Sequence[Die]) -> "Pointer":
    if game.throw_due:
        return (_ThrowPointer if game.source.typed else Pointer)(game, dice)
    return (_ChoicePointer if game.throws else _PadPointer)(game, dice)


class Pointer:
    """What has been chosen since the last line was entered. This one has nothing to choose."""

    def __init__(self, game: Game, dice: Sequence[Die]) -> None:
        self.game, self.dice = game, dice
        self.cell: Cell | None = None
        self.die: int | None = None  # the place that is pointed at
        self.places: list[int] = []  # of the dice that the line is about
        self.digits = ""  # typed into a pad's cell

    @property
    def line(self) -> str:
        return short_form(move, self.game) if (move := self.move()) else ""

    def with_tip(self, tips: Sequence[str]) -> Sequence[str]:
        """With one about pointing. A small screen shows only the first."""
        return tips

    @property
    def action(self) -> str:
        """The main button's label."""
        return THROW

    def move(self) -> moves.Move | None:
        return None

    def press(self, key: str) -> bool:
        """False for a key that is not about pointing."""
        return False

    def click(self, target: object) -> bool:
        """True for a second click, which enters the line."""
        return False

    def go(self) -> bool:
        """For the main button. True to enter the line; a costly one is first only written."""
        return True

    def mark(self, scene: Scene) -> None:
        scene.cell, scene.die = self.cell, None if self.cell else self.die

    def _step(self, seat: int, step: int) -> None:
        """First to the box in which the dice score most. Then to the next open one, and round at the end."""
        if not self.cell and any((worth := worth_of_boxes(self.game)).values()):
            self.cell = Cell(seat, max(worth, key=worth.__getitem__))
            return
        boxes, card = self.game.rules.boxes[::step], self.game.cards[seat]
        at = boxes.index(self.cell.box) + 1 if self.cell else 0
        ahead = [*boxes[at:], *boxes[:at]]
        self.cell = Cell(seat, next((box for box in ahead if card[box] is None), ahead[0]))


class _DicePointer(Pointer):
    def press(self, key: str) -> bool:
        if key in ("left", "right"):
            step = 0 if self.cell else _ARROWS[key]  # back from a box, to the same die
            self._point_at(0 if self.die is None else min(max(self.die + step, 0), DICE - 1))
        elif key == " " and self.die is not None and not self.cell:
            self._touch(self.die)
        else:
            return False
        return True

    def click(self, target: object) -> bool:
        if isinstance(target, DieAt):
            self._point_at(target.at)
            self._touch(target.at)
        return False

    def _point_at(self, at: int) -> None:
        self.die, self.cell = at, None

    def _touch(self, at: int) -> None:
        raise NotImplementedError


class _ChoicePointer(_DicePointer):
    """After a throw: hold dice, turn one with a joker, or choose a box.

    Enter alone must not cost a throw, so each choice starts with no die held.
    """

    def __init__(self, game: Game, dice: Sequence[Die]) -> None:
        super().__init__(game, dice)
        self._last_throw = game.throws == THROWS
        self._kept = [at for at, die in enumerate(dice) if die.mark and not self._last_throw]
        self._throwing = False  # pointing at a die alone must not make Enter throw all five
        self._turned_to = 0

    def with_tip(self, tips: Sequence[str]) -> Sequence[str]:
        if self._last_throw:
            joker = self.game.card.jokers and not self.game.joker_used
            return [_("↑ ↓: a box. ← → Space: a joker.") if joker else _("↑ ↓ choose a box."), *tips]
        again = [_("Space keeps {dice} again.", dice=self.game.held)] if self._kept and self._idle else []
        return [*again, _("← → Space: hold dice. ↑ ↓: a box."), *tips]

    @property
    def action(self) -> str:
        if isinstance(self.move(), moves.UseJoker):
            return JOKER
        return WRITE if self.cell or self._last_throw else THROW

    def move(self) -> moves.Move | None:
        faces = tuple(self.dice[at].face for at in sorted(self.places))
        if self.cell:
            return moves.Score(self.cell.box)
        if self._last_throw:
            return moves.UseJoker(faces[0], self._turned_to) if faces else None
        return moves.Hold(faces) if faces else moves.Roll() if self._throwing else None

    def press(self, key: str) -> bool:
        if key in ("up", "down"):
            self._step(self.game.seat, _ARROWS[key])
        elif key == " " and self._idle:
            self.go()
        else:
            return super().press(key) or key == " "
        return True

    def click(self, target: object) -> bool:
        if not isinstance(target, Cell):
            return super().click(target)
        earlier, self.cell = self.cell, Cell(self.game.seat, target.box)
        return earlier == self.cell

    def go(self) -> bool:
        if self.move():
            return True
        self._throwing, self.places = True, list(self._kept)
        return False

    def mark(self, scene: Scene) -> None:
        super().mark(scene)
        if scene.tumble is None and not self.game.joker_used:
            scene.dice = [Die(die.face) for die in scene.dice]  # the preview marks what Enter holds

    @property
    def _idle(self) -> bool:
        return self.die is None and not self.move()

    def _touch(self, at: int) -> None:
        self._throwing = True
        if self._last_throw:
            face = self.dice[at].face
            self._turned_to = _next_face(self._turned_to if self.places == [at] else face)
            self.places = [] if self._turned_to == face else [at]
        else:
            self.places = sorted({*self.places} ^ {at})


class _ThrowPointer(_DicePointer):
    """With real dice: turn each blank die until it shows what was thrown."""

    def __init__(self, game: Game, dice: Sequence[Die]) -> None:
        super().__init__(game, dice)
        self._faces = [die.face for die in dice]

    def with_tip(self, tips: Sequence[str]) -> Sequence[str]:
        return [*tips, _("← → Space: turn the dice to match.")]

    def move(self) -> moves.Move | None:
        return moves.EnterDice(tuple(self._faces)) if all(self._faces) else None

    def go(self) -> bool:
        return all(self._faces)

    def _touch(self, at: int) -> None:
        if not self.dice[at].mark:
            self._faces[at] = _next_face(self._faces[at])

    def mark(self, scene: Scene) -> None:
        super().mark(scene)
        if self.die is not None:
            scene.dice = [Die(face, die.mark) for face, die in zip(self._faces, self.dice, strict=True)]


def _next_face(face: int) -> int:
    return face % len(FACES) + 1


class _PadPointer(Pointer):
    """Choose a cell on any card, and then its points. A filled cell is corrected."""

    _points: int | None = None
    _closing = False

    def with_tip(self, tips: Sequence[str]) -> Sequence[str]:
        return [*tips, _("Arrows choose a cell. Then type its points, or press Space.")]

    @property
    def action(self) -> str:
        return CLOSE if self.game.over and not self.cell else WRITE

    @property
    def line(self) -> str:
        if not self.cell:
            return short_form(moves.End(), self.game) if self._closing else ""
        points = self.digits or ("" if self._points is None else str(self._points))
        return short_form(self._entry(*self.cell), self.game).removesuffix("0") + points

    def press(self, key: str) -> bool:
        game, seat = self.game, self.cell.seat if self.cell else self.game.seat
        if key in ("up", "down") or (key in _ARROWS and not self.cell):
            self._step(seat, _ARROWS[key] if key in ("up", "down") else 1)
            self._offer()
        elif not self.cell:
            return False
        elif key in _ARROWS:
            self.cell = Cell((seat + _ARROWS[key]) % len(game.cards), self.cell.box)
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

    def _entry(self, seat: int, box: Box) -> moves.Move:
        """With 0 points."""
        if self.game.cards[seat][box] is not None:
            return moves.Correct(self.game.names[seat], box, 0)
        return (
            moves.EnterPoints(box, 0)
            if seat == self.game.seat
            else moves.Write(self.game.names[seat], box, 0)
        )
