"""The console at a terminal: one screen, drawn again after every move."""

import select
import sys
import time
from collections.abc import Sequence

from knobeln_cli.play.exits import Leave
from knobeln_cli.play.typed.words import PAD_WORDS, Word, is_yes
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.letters import harmless
from knobeln_cli.views.base.terminal import View
from knobeln_cli.views.base.text import Text, as_text
from knobeln_cli.views.play.screen import screen
from knobeln_events import Box
from knobeln_events.verify.history import History

from .console import Changed
from .keyboard import LineEditor, Until

_PAUSE = 0.6  # seconds


class Prompt:
    interactive = True

    def __init__(self) -> None:
        self._notice: list[Text] = []
        self._editor = LineEditor([*Word, *PAD_WORDS, *Box]) if terminal.is_screen(sys.stdout) else None

    def show(self, history: History, tips: Sequence[str] = ()) -> None:
        game, notice = history.game, self._notice
        terminal.draw(lambda width: screen(game, width, tips, notice))

    def finish(self, history: History, result: View) -> None:
        if self._editor:
            self._editor.start_with("")
        terminal.draw(result)

    def read(self, prompt: str) -> str:
        return self._read(prompt, None) or ""

    def wait(self, changed: Changed, leave_after: float | None) -> str | None:
        return self._read("> ", lambda: changed(0))

    def tell(self, *lines: Text | str) -> None:
        self._notice = list(map(as_text, lines))

    def refuse(self, reason: str) -> None:
        self.tell(Text(reason, "bad"))

    def page(self, view: View) -> None:
        terminal.draw(lambda width: [*view(width), Text()])
        typed = self.read(_("Enter goes on.") + " ")
        if self._editor:
            self._editor.start_with(typed.strip())  # offered and not made, since the game was out of sight

    def confirm(self, question: str) -> bool:
        terminal.show([Text(question, "mark")])
        return is_yes(self.read(_("[y/N]") + " "))

    def pause(self) -> None:
        time.sleep(_PAUSE)

    def _read(self, prompt: str, until: Until) -> str | None:
        prompt = harmless(prompt)
        try:
            line = self._editor.read(prompt, until) if self._editor else _plain_line(prompt, until)
        except EOFError:
            raise Leave from None
        if line is not None:
            self._notice = []
            if self._editor:
                terminal.show([prompt + line])  # so that it comes back when the screen is drawn again
        return line


def _plain_line(prompt: str, until: Until) -> str | None:
    """For a terminal that cannot be drawn on. Windows cannot wait for both a line and a change."""
    if until is None:
        return input(prompt)
    while not until():
        if sys.platform != "win32" and select.select([sys.stdin], [], [], 0)[0]:
            return input()
        time.sleep(0.05)
    return None
