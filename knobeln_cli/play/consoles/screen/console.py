"""The console at a terminal: the game on the whole screen, over a prompt."""

import time
from collections import deque
from collections.abc import Callable, Sequence

from knobeln_cli.play.consoles.console import Changed
from knobeln_cli.play.consoles.manners import Bell, is_for_later, stopped_at
from knobeln_cli.play.typed.parser import requested
from knobeln_cli.play.typed.words import Word, is_yes
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.terminal import View
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.screen.layout import layout, wrapped
from knobeln_cli.views.screen.scene import Button, Notice, Scene
from knobeln_events import Game
from knobeln_events.verify.history import History

from . import dialogs
from .display import Display, Frame
from .editor import Editor
from .prompt import Prompt, buttons_for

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

    def finish(self, history: History, result: View) -> None:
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

    def page(self, view: View) -> None:
        dialogs.page(self._display, self._editor, view)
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
        return dialogs.menu(self._display, self._editor, question, options)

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
        line = dialogs.ask(self._display, self._editor, prompt, until)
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
        while (key := dialogs.next_key(self._display, self._editor, until)) is not None:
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
