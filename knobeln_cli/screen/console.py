"""The console at a terminal: the game on the whole screen, over a prompt. Menus and pages are here too."""

import time
from collections import deque
from collections.abc import Callable, Sequence

from knobeln_cli import terminal
from knobeln_cli.language import _
from knobeln_cli.play.console import Changed, Keyboard, Leave, Notice
from knobeln_cli.play.parser import requested
from knobeln_cli.play.words import Word
from knobeln_cli.terminal import Drawing
from knobeln_cli.text import Text
from knobeln_events import Game
from knobeln_events.verify.history import History

from .device import Display, Frame
from .draw import Button, Scene, layout, wrapped
from .prompt import Editor, Prompt, buttons_for

# All in seconds.
_PAUSE = 0.7
_TIME_TO_UNDO = 2.0
_DOUBLED = 0.3  # an Enter this soon after a box was not meant to hurry the computer
_OWN_THROW = 1.0  # for the others' shares of it to arrive

_MOST_NOTICES = 3
_SCROLL = {"up": -1, "down": 1, "wheel-up": -3, "wheel-down": 3, "pageup": -20, "pagedown": 20}

_Until = Callable[[], bool] | None  # ends a wait when it comes true


class Screen(Keyboard):
    def __init__(self) -> None:
        super().__init__()
        self._display, self._editor = Display(), Editor()
        self._game: Game | None = None
        self._tips: Sequence[str] = ()
        self._offers: Sequence[str] = ()
        self._notices: deque[Sequence[Notice]] = deque(maxlen=_MOST_NOTICES)
        self._warnings: list[Notice] = []  # until the next key
        self._pointed: dict[object, Sequence[int]] = {}
        self._hurried = False  # through this computer's turn
        self._own_turn: tuple[int, int] | None = None  # the round and seat of the latest line read
        self._copying = False  # the notice has something to copy, so the mouse is free

    def show(self, history: History, tips: Sequence[str] = (), offers: Sequence[str] = ()) -> None:
        self._game, self._tips, self._offers = history.game, tips, offers
        self._display.animation.follow(self._game)
        self._open("", self._prompt([]))

    def finish(self, history: History, result: Drawing) -> None:
        self._notices.clear()
        self._editor.start_with("")
        self.show(history)
        self._display.play_out()
        self._game = None
        self._pointed.clear()
        self._typed_ahead.clear()
        terminal.show(result(terminal.width()))

    def read(self, prompt: str) -> str:
        self._hurried, self._own_turn = False, self._turn
        return super().read(prompt)

    def wait(self, changed: Changed, leave_after: float | None) -> str | None:
        def until() -> bool:
            return changed(0)

        if self._turn and self._turn == self._own_turn and self._display.hold_keys(until, _OWN_THROW):
            return None  # keys that came meanwhile are about the new dice
        self._start_waiting()
        if not self._turn:
            return self._ask("> ", until)
        # Tips that say why nothing happens must not give way on a small screen.
        return self._line("> ", self._prompt(buttons_for(self._offers)), list(self._tips), until)

    def pause(self, undo: bool = False) -> str | None:
        if self._hurried:
            return None
        prompt = self._prompt([Button(_("Go on"), ""), *buttons_for(self._offers)])
        began = time.monotonic()
        end = began + self._display.animation.seconds_left + (_TIME_TO_UNDO if undo else _PAUSE)
        if undo:
            self._tips = [*self._tips, _("You can still undo, for a moment.")]

        def until() -> bool:
            return time.monotonic() > end and not (undo and prompt.line)

        line = self._line("> " if undo or self._editor.text else "", prompt, until=until)
        if line == "" and undo and time.monotonic() < began + _DOUBLED and not self._display.keys:
            line = self._line("> ", prompt, until=until)
        if line is None or (line.strip() and not self._keep_for_later(line, prompt.game)):
            return line
        self._hurried = True
        return None

    def tell(self, *lines: Notice) -> None:
        self._notices.append(lines)

    def page(self, drawing: Drawing) -> None:
        """A move that is typed here is left at the prompt, and not played: the game was out of sight."""
        editor, top = self._editor, 0

        def draw(width: int, height: int) -> Frame:
            nonlocal top
            rows, room = wrapped([drawing], width), height - 2
            top = max(min(top, len(rows) - room), 0)
            more = Text(_("↓ shows more.") if top + room < len(rows) else "", "dim")
            return editor.frame([*rows[top : top + room], more], _("Enter goes on.") + " ", width)

        self._display.open(draw)
        while (key := self._key()) not in ("enter", "escape", "click") and isinstance(key, str):
            if step := _SCROLL.get("pagedown" if key == " " and not editor.text else key):
                top = max(top + step, 0)
            else:
                editor.press(key)
        if editor.text:
            self._stop_at(editor.text)

    def _read(self, prompt: str) -> str:
        if not self._turn:
            return self._ask(prompt) or ""
        return self._line(prompt, self._prompt(buttons_for(self._offers), moving=True)) or ""

    def _read_answer(self, question: str, prompt: str) -> str:
        asked = Text(question, "mark")
        if not self._turn:
            # On the prompt's row if it fits, so that the longest card stays in view above it.
            *above, last = asked.wrap(terminal.width() - len(prompt) - len(" yes "))
            terminal.show(above)
            return self._ask(f"{last} {prompt}") or ""
        # No comes first, where a double click on the main button would land.
        return (
            self._line(prompt, self._prompt([Button(_("No"), "no"), Button(_("Yes"), "yes")]), [asked]) or ""
        )

    def _read_option(self, question: str, options: dict[str, str], complaint: str, prompt: str) -> str:
        """The arrows write an option's number."""
        editor, self._game = self._editor, None

        def draw(width: int, height: int) -> Frame:
            rows, chosen = [*Text(question, "bold").wrap(width), Text()], editor.text.strip(" .") or "1"
            for number, option in options.items():
                text = Text(f"▸{option}", "chosen") if number == chosen else Text(f" {option}")
                lines = (Text(f"{number} ", "mark") + text).wrap(width, 3)
                rows += [line.left(width).clickable(Button(option, number)) for line in lines]
            note = Text(complaint, "bad") if complaint else Text(_("Click one, or use ↑ ↓."), "dim")
            return editor.frame([*rows, Text(), note], prompt, width)

        self._display.open(draw)
        while (key := self._key()) != "enter":
            if isinstance(key, Button):
                editor.start_with(key.line)
                break
            if key in ("up", "down"):
                at = int(editor.text) - 1 if editor.text in options else 0
                editor.start_with(str((at + _SCROLL[key]) % len(options) + 1))
            elif key == "escape":
                editor.start_with("")
            else:
                editor.press(str(key))
        return editor.enter()

    def _warn(self, text: str) -> None:
        self._warnings.append(Text(text, "bad"))

    def _drop_input(self) -> bool:
        return self._display.drop_keys()

    @property
    def _turn(self) -> tuple[int, int] | None:
        """The round and seat on the screen. None if no game is there."""
        return (self._game.round, self._game.seat) if self._game and self._display.full else None

    @property
    def _told(self) -> list[Notice]:
        return [*(line for notice in self._notices for line in notice), *self._warnings]

    def _key(self, until: _Until = None) -> object:
        def over() -> bool:
            if self.check:
                self.check()
            return bool(until and until())

        key = self._display.next(over if until or self.check else None)
        if key == "c-d" and not self._editor.text:
            raise Leave
        return key

    def _ask(self, prompt: str, until: _Until = None) -> str | None:
        """A line without a game: on the cursor's row, with the mouse free to select what is above."""
        if told := self._told:
            terminal.show(wrapped(told, terminal.width()))
        self._notices.clear()
        self._warnings = []
        self._display.open(lambda width, height: self._editor.frame([], prompt, width), full=False)
        while (key := self._key(until)) not in (None, "enter"):
            if isinstance(key, str) and (key != "escape" or self._display.keys):
                self._editor.press(key)
        terminal.show([prompt + self._editor.text] if key else [])
        return self._editor.enter() if key else None

    def _line(
        self, label: str, prompt: Prompt, message: Sequence[Notice] = (), until: _Until = None
    ) -> str | None:
        """A line under the game."""
        self._open(label, prompt, message)
        while (key := self._key(until)) is not None:
            self._warnings, self._copying = [], False
            line = prompt.take(key, more_to_come=bool(self._display.keys))
            if line is not None or key in ("escape", "click"):
                self._notices.clear()  # on a small screen they may hide a box
            if line is not None:
                self._latest = line
                self._copying = key == "enter" and requested(line, prompt.game) in (Word.SAVE, Word.WHO)
                return line
        return None

    def _prompt(self, buttons: Sequence[Button], *, moving: bool = False) -> Prompt:
        assert self._game
        return Prompt(self._editor, self._game, buttons, self._pointed, moving=moving)

    def _open(self, label: str, prompt: Prompt, message: Sequence[Notice] = ()) -> None:
        def draw(width: int, height: int) -> Frame:
            scene = Scene(
                game=prompt.game, tips=() if message else self._tips, notice=[*self._told, *message]
            )
            scene.tumble, scene.sparkle = self._display.animation.frames()
            prompt.add_to(scene)
            frame = self._editor.frame(layout(scene, width, height - 1), label, width, prompt.pointed_line)
            at_rest = (label or prompt.line) and scene.tumble is None
            return Frame(frame.rows, frame.cursor if at_rest else None, mouse=not self._copying)

        self._display.open(draw)
