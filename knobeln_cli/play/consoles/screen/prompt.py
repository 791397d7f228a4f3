"""The prompt under a game: one line, which is either typed or pointed."""

from collections.abc import Sequence

from knobeln_cli.play.typed.words import completions
from knobeln_cli.views.base.language import translated
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.game.dice import Die, dice_shown, moment
from knobeln_cli.views.screen.scene import Button, Scene
from knobeln_events import Game
from knobeln_events.sentence import N_

from .editor import Editor
from .pad_pointer import PadPointer
from .pointers import ACTIONS, ChoicePointer, Pointer, ThrowPointer
from .preview import preview

_LABELS = {
    "undo": N_("Undo"),
    "hint": N_("Hint"),
    "card": N_("Card"),
    "who": N_("Who"),
    "resign": N_("Resign"),
    "help": N_("Help"),
    "quit": N_("Quit"),
}


def buttons_for(words: Sequence[str]) -> list[Button]:
    return [Button(translated(_LABELS.get(word, word)), word) for word in words]


def _pointer_for(game: Game, dice: Sequence[Die]) -> Pointer:
    if not game.source.has_throws:
        return PadPointer(game)
    if not game.throw_due:
        return ChoicePointer(game, dice)
    return ThrowPointer(game, dice) if game.source.typed else Pointer(game)


class Prompt:
    """Takes keys and clicks until a line is entered. Only someone who is `moving` can point at the game."""

    def __init__(
        self,
        editor: Editor,
        game: Game,
        buttons: Sequence[Button],
        pointed: dict[object, Sequence[int]],
        *,
        moving: bool,
    ) -> None:
        self._editor = editor
        self.game = game
        self._buttons = buttons
        self._pointed = pointed
        self._moving = moving
        self._fitting: list[str] = []  # after Tab
        self._drop()

    @property
    def pointed_line(self) -> str:
        return self._button or self._pointer.line

    @property
    def line(self) -> str:
        return self._editor.text or self.pointed_line

    def take(self, key: object, *, more_to_come: bool) -> str | None:
        """Gives the line, once it is entered."""
        editor, self._fitting = self._editor, []
        if key == "enter":
            return self._entered()
        if isinstance(key, Button):
            return self._entered(key.line) if key.line or editor.text or self._pointer.go() else None
        if not isinstance(key, str):
            editor.start_with("")
            self._button = ""
            return self._entered() if self._pointer.click(key) else None
        if key == "tab" and editor.text:
            self._fitting = editor.complete(completions(self.game))
        elif key == "tab":
            self._next_button()
        elif key == "escape" and not (editor.text and more_to_come):  # else it is Alt with a key
            editor.start_with("")
            self._drop()
        elif editor.text:
            editor.press(key)
        elif self._pointer.press(key):
            self._button = ""
        elif key not in ("up", "down", " ", "click", "wheel-up", "wheel-down"):
            editor.start_with(self._pointer.digits)
            self._drop()
            editor.press(key)
        return None

    def add_to(self, scene: Scene) -> None:
        pointed = {**self._pointed, moment(self.game): self._pointer.places}
        scene.dice, scene.buttons = dice_shown(self.game, pointed), self._buttons
        if self._moving:
            scene.buttons = [self._main_button(), *self._buttons]
            scene.tips = self._pointer.with_tip(scene.tips)
            self._pointer.mark(scene)
        if len(self._fitting) > 1:
            scene.preview = Text(" ".join(self._fitting), "dim")
        elif self._moving and self.line.strip() and not self.pointed_line.endswith(" "):
            preview(self.line, scene, pointed)

    def _entered(self, word: str = "") -> str:
        line = word or self.line
        if self._moving:
            self._pointed[moment(self.game)] = self._pointer.places
        self._editor.enter()
        return line

    def _drop(self) -> None:
        dice = dice_shown(self.game, self._pointed)
        self._pointer = _pointer_for(self.game, dice) if self._moving else Pointer(self.game)
        self._button = ""  # the line of the one that Tab has reached

    def _next_button(self) -> None:
        lines = ["", *(button.line for button in self._buttons if button.line)]
        following = lines[(lines.index(self._button) + 1) % len(lines)]
        self._drop()
        self._button = following

    def _main_button(self) -> Button:
        """Does what Enter does. It keeps its width, so that a double click never hits its neighbour."""
        width = max(len(translated(action)) for action in ACTIONS)
        return Button(translated(self._pointer.action).center(width), "")
