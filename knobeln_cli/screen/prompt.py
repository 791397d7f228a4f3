"""The prompt under a game: one line, which is either typed or pointed."""

from collections.abc import Iterable, Sequence
from os.path import commonprefix

from prompt_toolkit import Application
from prompt_toolkit.application.current import set_app
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.input import DummyInput
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import ALL_KEYS, Keys
from prompt_toolkit.layout import BufferControl, Layout, Window
from prompt_toolkit.output import DummyOutput

from knobeln_cli.language import _, say, translated
from knobeln_cli.play.parser import Request, parse
from knobeln_cli.play.tips import refusal_text
from knobeln_cli.play.words import NotUnderstood, completions
from knobeln_cli.text import Text, whole_letters
from knobeln_cli.wording.card import Pointed, dice_shown, moment, with_choice, worth_of_boxes
from knobeln_cli.wording.story import happened
from knobeln_events import Event, Game, GameEnded, Held, JokerUsed, Rolled, Scored, evolve
from knobeln_events.errors import N_
from knobeln_events.game.decide import attempt
from knobeln_events.game.refusals import SharesNeeded

from .device import Frame
from .draw import Button, Scene
from .pointing import ACTIONS, Pointer, pointer_for

_RECALL = {"up": -1, "c-p": -1, "down": 1, "c-n": 1}
_OFFERS = N_("Undo"), N_("Hint"), N_("Card"), N_("Who"), N_("Resign"), N_("Help"), N_("Quit")


class Editor:
    """The typed line, with prompt_toolkit's editing keys, earlier lines and completion."""

    def __init__(self) -> None:
        self._buffer = Buffer(multiline=False)
        # Never run: it only holds the key bindings.
        self._app: Application[None] = Application(
            Layout(Window(BufferControl(self._buffer))), input=DummyInput(), output=DummyOutput()
        )
        self._app.timeoutlen = None  # type: ignore[assignment]  # no timer, so no event loop
        self._earlier: list[str] = []
        self._recalled = 0  # how far back, as a negative index

    @property
    def text(self) -> str:
        return self._buffer.text

    def start_with(self, text: str) -> None:
        self._buffer.reset(Document(text))
        self._app.key_processor.reset()

    def enter(self) -> str:
        line, self._recalled = self.text, 0
        if line.strip() and [line] != self._earlier[-1:]:
            self._earlier.append(line)
        self.start_with("")
        return line

    def press(self, key: str) -> None:
        if key in _RECALL:
            if -len(self._earlier) <= (back := self._recalled + _RECALL[key]) <= 0:
                self._recalled = back
                self.start_with(self._earlier[back] if back else "")
        elif len(key) == 1 or key in ALL_KEYS:
            with set_app(self._app):
                self._app.key_processor.feed(KeyPress(key if len(key) == 1 else Keys(key)))
                self._app.key_processor.process_keys()

    def complete(self, words: Iterable[str]) -> list[str]:
        """Complete the word at the cursor as far as it is certain. Gives all the words that fit."""
        start = self._buffer.document.get_word_before_cursor(WORD=True)
        fitting = [word for word in words if word.lower().startswith(start.lower())]
        if len(common := commonprefix(fitting)) > len(start):  # noqa: RUF071 (these are words, not paths)
            self._buffer.delete_before_cursor(len(start))
            self._buffer.insert_text(common)
        return fitting

    def frame(self, above: list[Text], prompt: str, width: int, pointed: str = "") -> Frame:
        """With the prompt's row last. A line that is too long for it loses its start."""
        document = Document(pointed) if pointed else self._buffer.document
        letters = whole_letters((prompt + document.text_before_cursor)[-4 * width :])
        while (before := Text("".join(letters))).width >= width:
            del letters[0]
        return Frame([*above, before + document.text_after_cursor[:width]], before)


def buttons_for(words: Sequence[str]) -> list[Button]:
    """Each word is one of `_OFFERS`, in lower case."""
    return [Button(translated(word.title()), word) for word in words]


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
        scene.dice, scene.buttons = self._pointer.dice, self._buttons
        kept = [at for at, die in enumerate(scene.dice) if die.mark]  # a typed hold prefers these
        pointed = {**self._pointed, moment(self.game): self._pointer.places or kept}
        if self._moving:
            scene.buttons = [self._main_button(), *self._buttons]
            scene.tips = self._pointer.with_tip(scene.tips)
            self._pointer.mark(scene)
        if len(self._fitting) > 1:
            scene.preview = Text(" ".join(self._fitting), "dim")
        elif self._moving and self.line.strip() and not self.pointed_line.endswith(" "):
            _preview(self.line, scene, pointed)

    def _entered(self, word: str = "") -> str:
        line = word or self.line
        if self._moving:
            self._pointed[moment(self.game)] = self._pointer.places
        self._editor.enter()
        return line

    def _drop(self) -> None:
        dice = dice_shown(self.game, self._pointed)
        self._pointer = pointer_for(self.game, dice) if self._moving else Pointer(self.game, dice)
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


def _preview(line: str, scene: Scene, pointed: Pointed) -> None:
    """Add to the scene what Enter would do. It never shows dice that are still to be thrown."""
    game = scene.game
    try:
        moves = parse(line, game)
    except NotUnderstood as error:
        scene.preview = Text(say(error.sentence), "dim")  # the word may not be finished yet
        return
    if isinstance(moves, Request):
        return
    tried = attempt(game, *moves)
    if tried.refusal and not isinstance(tried.refusal, SharesNeeded):
        scene.preview = Text(refusal_text(tried.refusal, tried.game, tried.refused), "bad")
        return
    words = Text(_("Enter throws the dice."))
    for event in tried.events[: len(moves)]:  # the rest falls due by itself
        if isinstance(event, Rolled) and not game.source.typed:
            break
        words, after = _foreseen(event, game), evolve(game, event)
        if isinstance(event, Held | JokerUsed):
            scene.dice = with_choice(scene.dice, event, pointed.get(moment(game), ()))
        if isinstance(event, JokerUsed | Rolled):
            scene.game, scene.dice = after, dice_shown(after, pointed)  # with what the new dice would score
        scene.after = game = after
    scene.preview = words


def _foreseen(event: Event, game: Game) -> Text:
    match event:
        case Held(dice=()):
            return Text(_("Enter throws all five dice again."))
        case Held():
            return Text(_("Enter keeps {dice}, throws the rest.", dice=event.dice))
        case GameEnded():
            return Text(_("Enter closes the pad."))
        case Scored(points=0, box=box, extra=extra):
            best, points = max(worth_of_boxes(game).items(), key=lambda each: each[1], default=(box, 0))
            warning = _("Enter strikes {box}.", box=box)
            if points > (extra or 0):
                template = N_("Enter strikes {box}, though {other} would score {points}.")
                warning = _(template, box=box, other=best, points=points)
            return Text(warning, "bad") + (f" {_('Extra points')}: {extra}." if extra else "")
    return Text(_("Enter: {event}", event=happened(event, game, evolve(game, event))))
