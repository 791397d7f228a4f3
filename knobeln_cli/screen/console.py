"""The console at a terminal: the game on the whole screen, over a prompt."""

import time
from collections import deque
from collections.abc import Callable, Sequence

from knobeln_cli import terminal
from knobeln_cli.language import _
from knobeln_cli.play.console import Bell, Changed, Leave, is_for_later, option_meant, stopped_at
from knobeln_cli.play.parser import requested
from knobeln_cli.play.words import Word, is_yes
from knobeln_cli.terminal import Drawing
from knobeln_cli.text import Text
from knobeln_events import Game
from knobeln_events.verify.history import History

from .device import Display, Frame
from .draw import Button, Notice, Scene, layout, wrapped
from .prompt import Editor, Prompt, buttons_for

_SCROLL = {"up": -1, "down": 1, "wheel-up": -3, "wheel-down": 3, "pageup": -20, "pagedown": 20}


def next_key(display: Display, editor: Editor, until: Callable[[], bool] | None = None) -> object:
    key = display.next(until)
    if key == "c-d" and not editor.text:
        raise Leave
    return key


def ask(display: Display, editor: Editor, prompt: str, until: Callable[[], bool] | None = None) -> str | None:
    """On the cursor's row, with the mouse free to select what is above. None if `until` came true first."""
    display.open(lambda width, height: editor.frame([], prompt, width), full=False)
    while (key := next_key(display, editor, until)) not in (None, "enter"):
        if isinstance(key, str) and (key != "escape" or display.typed_ahead):
            editor.press(key)
    display.close()
    if key is None:
        return None
    terminal.show([prompt + editor.text])
    return editor.enter()


def menu(display: Display, editor: Editor, question: str, options: Sequence[str]) -> int:
    """The arrows write an option's number."""
    complaint = ""

    def draw(width: int, height: int) -> Frame:
        rows, chosen = [*Text(question, "bold").wrap(width), Text()], editor.text.strip(" .") or "1"
        for at, option in enumerate(options):
            number = str(at + 1)
            text = Text(f"▸{option}", "chosen") if number == chosen else Text(f" {option}")
            lines = (Text(f"{number} ", "mark") + text).wrap(width, 3)
            rows += [line.left(width).clickable(Button(option, number)) for line in lines]
        rows += [Text(), Text(complaint, "bad") if complaint else Text(_("Click one, or use ↑ ↓."), "dim")]
        return editor.frame(rows, _("Number, or Enter for 1:") + " ", width)

    display.open(draw)
    while True:
        key = next_key(display, editor)
        if isinstance(key, Button):
            editor.start_with(key.line)
        if key == "enter" or isinstance(key, Button):
            if (chosen := option_meant(editor.enter(), len(options))) is not None:
                return chosen
            complaint = _("Type one of the numbers above.")
        elif key in ("up", "down"):
            at = (option_meant(editor.text, len(options)) or 0) if editor.text.isdigit() else 0
            editor.start_with(str((at + _SCROLL[key]) % len(options) + 1))
        elif key == "escape":
            editor.start_with("")
        else:
            editor.press(str(key))


def page(display: Display, editor: Editor, view: Drawing) -> None:
    """A move that is typed here is left at the prompt, and not played: the game was out of sight."""
    top = 0

    def draw(width: int, height: int) -> Frame:
        nonlocal top
        rows, room = wrapped([view], width), height - 2
        top = max(min(top, len(rows) - room), 0)
        more = Text(_("↓ shows more.") if top + room < len(rows) else "", "dim")
        return editor.frame([*rows[top : top + room], more], _("Enter goes on.") + " ", width)

    display.open(draw)
    while (key := next_key(display, editor)) not in ("enter", "escape", "click") and isinstance(key, str):
        if key in _SCROLL:
            top = max(top + _SCROLL[key], 0)
        elif key == " " and not editor.text:
            top += _SCROLL["pagedown"]
        else:
            editor.press(key)


# All in seconds.
_PAUSE = 0.7
_TIME_TO_UNDO = 2.0
_DOUBLED = 0.3  # an Enter this soon after a box was not meant to hurry the computer
_OWN_THROW = 1.0  # for the others' shares of it to arrive

_MOST_NOTICES = 3


class Screen:
    interactive = True
    plain = False

    def __init__(self) -> None:
        self._display, self._editor, self._bell = Display(), Editor(), Bell()
        self._game: Game | None = None
        self._tips: Sequence[str] = ()
        self._offers: Sequence[str] = ()
        self._notices: deque[Sequence[Notice]] = deque(maxlen=_MOST_NOTICES)
        self._refusal: list[Notice] = []
        self._pointed: dict[object, Sequence[int]] = {}
        self._typed_ahead: deque[str] = deque()  # in a computer's turn
        self._latest = ""  # the line that was read last
        self._hurried = False  # through this computer's turn
        self._own_turn: tuple[int, int] | None = None  # the round and seat of the latest line read
        self._copying = False  # the notice has something to copy, so the mouse is free

    @property
    def check(self) -> Callable[[], None] | None:
        return self._display.check

    @check.setter
    def check(self, check: Callable[[], None] | None) -> None:
        self._display.check = check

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
        self._hurried = False
        if self._bell.due():
            self._display.ring()
        if not (game := self._shown):
            return self._ask(prompt) or ""
        self._own_turn = game.round, game.seat
        if self._typed_ahead:
            self._latest = self._typed_ahead.popleft()
            return self._latest
        return self._line(prompt, self._prompt(buttons_for(self._offers), moving=True)) or ""

    def wait(self, changed: Changed, leave_after: float | None) -> str | None:
        def until() -> bool:
            return changed(0)

        game = self._shown
        if game and (game.round, game.seat) == self._own_turn and self._display.hold_keys(until, _OWN_THROW):
            return None  # keys that came meanwhile are about the new dice
        self._bell.waiting()
        if not game:
            return self._ask("> ", until)
        # Tips that say why nothing happens must not give way on a small screen.
        return self._line("> ", self._prompt(buttons_for(self._offers)), list(self._tips), until)

    def pause(self, undo: bool = False) -> str | None:
        if not (game := self._shown) or self._hurried:
            return None
        offers = dict.fromkeys(["undo", *self._offers] if undo else self._offers)
        prompt = self._prompt([Button(_("Go on"), ""), *buttons_for(list(offers))])
        began = time.monotonic()
        end = began + self._display.animation.seconds_left + (_TIME_TO_UNDO if undo else _PAUSE)
        if undo:
            self._tips = [*self._tips, _("You can still undo, for a moment.")]

        def until() -> bool:
            return time.monotonic() > end and not (undo and prompt.line)

        line = self._line("> " if undo or self._editor.text else "", prompt, until=until)
        if line == "" and undo and time.monotonic() < began + _DOUBLED and not self._display.typed_ahead:
            line = self._line("> ", prompt, until=until)
        if line is None or (line.strip() and not is_for_later(line, game)):
            return line
        self._hurried = True
        self._typed_ahead += [line] if line.strip() else []
        return None

    def tell(self, *lines: Notice) -> None:
        self._notices.append(lines)

    def refuse(self, reason: str) -> None:
        self._refusal = [Text(reason, "bad")]
        self._drop_the_rest(self._latest)

    def page(self, view: Drawing) -> None:
        page(self._display, self._editor, view)
        if self._editor.text:
            self._drop_the_rest(self._editor.text)

    def confirm(self, question: str) -> bool:
        line = self._latest
        if not (yes := self._says_yes(question)):
            self._drop_the_rest(line)
        return yes

    def _says_yes(self, question: str) -> bool:
        asked, prompt = Text(question, "mark"), _("[y/N]") + " "
        if not self._shown:
            # On the prompt's row if it fits, so that the longest card stays in view above it.
            *above, last = asked.wrap(terminal.width() - len(prompt) - len(" yes "))
            terminal.show(above)
            return is_yes(self._ask(f"{last} {prompt}") or "")
        # No comes first, where a double click on the main button would land.
        answers = self._prompt([Button(_("No"), "no"), Button(_("Yes"), "yes")])
        return is_yes(self._line(prompt, answers, [asked]) or "")

    def choose(self, question: str, options: Sequence[str]) -> int:
        self._game = None
        return menu(self._display, self._editor, question, options)

    @property
    def _shown(self) -> Game | None:
        return self._game if self._display.full else None

    def _drop_the_rest(self, line: str) -> None:
        if self._display.drop_keys() or self._typed_ahead:
            self._typed_ahead.clear()
            self._refusal.append(Text(stopped_at(line), "bad"))

    def _ask(self, prompt: str, until: Callable[[], bool] | None = None) -> str | None:
        """Without a game on the screen."""
        lines = [*(line for notice in self._notices for line in notice), *self._refusal]
        self._notices.clear()
        self._refusal = []
        if lines:
            terminal.show(wrapped(lines, terminal.width()))
        line = ask(self._display, self._editor, prompt, until)
        self._latest = line or ""
        return line

    def _prompt(self, buttons: Sequence[Button], *, moving: bool = False) -> Prompt:
        assert self._game
        return Prompt(self._editor, self._game, buttons, self._pointed, moving=moving)

    def _line(
        self,
        label: str,
        prompt: Prompt,
        message: Sequence[Notice] = (),
        until: Callable[[], bool] | None = None,
    ) -> str | None:
        self._open(label, prompt, message)
        while (key := next_key(self._display, self._editor, until)) is not None:
            self._refusal, self._copying = [], False
            if key in ("escape", "click"):
                self._notices.clear()  # on a small screen they may hide a box
            if (line := prompt.take(key, more_to_come=self._display.typed_ahead)) is not None:
                self._notices.clear()
                self._latest = line
                self._copying = key == "enter" and requested(line, prompt.game) in (Word.SAVE, Word.WHO)
                return line
        return None

    def _open(self, label: str, prompt: Prompt, message: Sequence[Notice] = ()) -> None:
        game, animation = self._game, self._display.animation
        assert game

        def draw(width: int, height: int) -> Frame:
            notice = [*(line for lines in self._notices for line in lines), *self._refusal, *message]
            scene = Scene(game=game, tips=() if message else self._tips, notice=notice)
            scene.tumble, scene.sparkle = animation.frames()
            prompt.add_to(scene)
            frame = self._editor.frame(layout(scene, width, height - 1), label, width, prompt.pointed_line)
            at_rest = (label or prompt.line) and scene.tumble is None
            return Frame(frame.rows, frame.cursor if at_rest else None, mouse=not self._copying)

        self._display.open(draw)
