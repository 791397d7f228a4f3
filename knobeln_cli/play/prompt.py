"""The console at a terminal: one screen, drawn again after every move."""

import io
import select
import sys
import time
from collections.abc import Sequence
from contextlib import suppress

from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.text import Text, as_text, harmless
from knobeln_cli.views.play.screen import screen
from knobeln_events.verify.history import History

from .exits import Leave
from .parser import completions, is_quit

_MOMENT = 0.6  # seconds


class Prompt:
    interactive = True

    def __init__(self) -> None:
        self._notice: list[Text] = []
        self._drawn = False
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        _edit_lines()

    def show(self, history: History, tips: Sequence[str] = ()) -> None:
        columns = terminal.width()
        notice = [part for line in self._notice for part in line.wrap(columns)]
        self._redraw(screen(history.game, columns, tips, notice))

    def clear(self, history: History) -> None:
        if self._drawn:
            self._redraw([])

    def read(self, prompt: str) -> str:
        self._notice = []
        try:
            return input(harmless(prompt))
        except EOFError:
            terminal.show([""])
            raise Leave from None

    def tell(self, *lines: Text | str) -> None:
        self._notice = list(map(as_text, lines))

    def refuse(self, reason: str) -> None:
        self.tell(Text(reason, "bad"))

    def page(self, lines: Sequence[Text]) -> None:
        self._redraw([*lines, Text()])
        self.read(_("Enter goes back to the game.") + " ")

    def confirm(self, question: str) -> bool:
        terminal.show([Text(question, "mark")])
        return self.read(_("[y/N]") + " ").strip().lower() in ("y", "yes", "j", "ja")

    def linger(self) -> None:
        time.sleep(_MOMENT)

    def idle(self, stalled: bool) -> None:
        if _typed_something():
            line = sys.stdin.readline()
            if not line or is_quit(line):
                raise Leave
            terminal.show([Text(_("Wait for your turn, or type quit."), "dim")])

    def _redraw(self, lines: Sequence[Text]) -> None:
        terminal.redraw(lines, first=not self._drawn)
        self._drawn = True


def _edit_lines() -> None:
    with suppress(ImportError):  # Windows has no readline, and edits lines by itself
        import readline

        readline.set_completer(lambda start, nth: next(iter(completions(start)[nth:]), None))
        readline.parse_and_bind(
            "bind ^I rl_complete" if "libedit" in (readline.__doc__ or "") else "tab: complete"
        )


def _typed_something() -> bool:
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.kbhit()
    return bool(select.select([sys.stdin], [], [], 0)[0])
