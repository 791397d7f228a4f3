"""Arrow keys, Space and clicks. They only write the line that a person would have typed."""

from collections.abc import Sequence

from knobeln_cli.play.typed.parser import short_form
from knobeln_cli.views.base.language import _
from knobeln_cli.views.game.card import Cell
from knobeln_cli.views.game.dice import Die
from knobeln_cli.views.screen.scene import Place, Scene
from knobeln_events import (
    EnterDice,
    Game,
    Hold,
    Move,
    Roll,
    Score,
    UseJoker,
)
from knobeln_events.game.rules import DICE, FACES, THROWS
from knobeln_events.sentence import N_

ACTIONS = THROW, WRITE, JOKER, CLOSE = N_("Throw"), N_("Write"), N_("Joker"), N_("Close")
ARROWS = {"left": -1, "right": 1, "up": -1, "down": 1}


class Pointer:
    """What has been chosen since the last line was entered."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.cell: Cell | None = None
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

    def move(self) -> Move | None:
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
        scene.cell = self.cell

    def _step(self, seat: int, step: int) -> None:
        """To the next open box of a card, and round at its end."""
        boxes, card = self.game.rules.boxes[::step], self.game.cards[seat]
        at = boxes.index(self.cell.box) + 1 if self.cell else 0
        ahead = [*boxes[at:], *boxes[:at]]
        self.cell = Cell(seat, next((box for box in ahead if card[box] is None), ahead[0]))


class DicePointer(Pointer):
    def __init__(self, game: Game, dice: Sequence[Die]) -> None:
        super().__init__(game)
        self.dice = dice
        self.die: int | None = None

    def press(self, key: str) -> bool:
        if key in ("left", "right"):
            back_from_a_box = self.cell is not None
            self.die = 0 if self.die is None else self.die + ARROWS[key] * (not back_from_a_box)
            self.die, self.cell = min(max(self.die, 0), DICE - 1), None
        elif key == " " and self.die is not None and not self.cell:
            self.touch(self.die)
        else:
            return False
        return True

    def click(self, target: object) -> bool:
        if isinstance(target, Place):
            self.die, self.cell = target.at, None
            self.touch(target.at)
        return False

    def touch(self, at: int) -> None:
        raise NotImplementedError

    def mark(self, scene: Scene) -> None:
        scene.cell, scene.die = self.cell, None if self.cell else self.die


class ChoicePointer(DicePointer):
    """After a throw: hold dice, turn one with a joker, or choose a box."""

    def __init__(self, game: Game, dice: Sequence[Die]) -> None:
        super().__init__(game, dice)
        self._last_throw = game.throws == THROWS
        self.places = [] if self._last_throw else [at for at, die in enumerate(dice) if die.mark]
        self._throwing = False  # pointing at a die alone must not make Enter throw all five
        self._turned_to = 0

    def with_tip(self, tips: Sequence[str]) -> Sequence[str]:
        if self._last_throw:
            joker = self.game.card.jokers and not self.game.joker_used
            return [_("↑ ↓: a box. ← → Space: a joker.") if joker else _("↑ ↓ choose a box."), *tips]
        if self.places and self.die is None and not self.cell:
            return [_("Space keeps the same dice again."), *tips]
        return [_("← → Space: hold dice. ↑ ↓: a box."), *tips]

    @property
    def action(self) -> str:
        if isinstance(self.move(), UseJoker):
            return JOKER
        return WRITE if self.cell or self._last_throw else THROW

    def move(self) -> Move | None:
        faces = tuple(self.dice[at].face for at in sorted(self.places))
        if self.cell:
            return Score(self.cell.box)
        if self._last_throw:
            return UseJoker(faces[0], self._turned_to) if faces else None
        if faces and (self._throwing or self.die is not None):
            return Hold(faces)
        return Roll() if self._throwing else None

    def press(self, key: str) -> bool:
        if key in ("up", "down"):
            self._step(self.game.seat, ARROWS[key])
        elif key == " " and self.die is None and not self.cell:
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
        self._throwing = True
        return False

    def touch(self, at: int) -> None:
        self._throwing = True
        if self._last_throw:
            face = self.dice[at].face
            self._turned_to = _next_face(self._turned_to if self.places == [at] else face)
            self.places = [] if self._turned_to == face else [at]
        elif at in self.places:
            self.places.remove(at)
        else:
            self.places.append(at)


class ThrowPointer(DicePointer):
    """With real dice: turn each blank die until it shows what was thrown."""

    def __init__(self, game: Game, dice: Sequence[Die]) -> None:
        super().__init__(game, dice)
        self._faces = [die.face for die in dice]

    def with_tip(self, tips: Sequence[str]) -> Sequence[str]:
        return [*tips, _("← → Space: turn the dice to match.")]

    def move(self) -> Move | None:
        return EnterDice(tuple(self._faces)) if all(self._faces) else None

    def go(self) -> bool:
        return all(self._faces)

    def touch(self, at: int) -> None:
        if not self.dice[at].mark:
            self._faces[at] = _next_face(self._faces[at])

    def mark(self, scene: Scene) -> None:
        super().mark(scene)
        if self.die is not None:
            scene.dice = [Die(face, die.mark) for face, die in zip(self._faces, self.dice, strict=True)]


def _next_face(face: int) -> int:
    return face % len(FACES) + 1
