"""Where moves come from and where the game is shown: a prompt, or a script on standard input."""

import sys
from collections.abc import Sequence
from typing import Protocol

from knobeln_cli.views.base.text import Text
from knobeln_events.verify.history import History


class Console(Protocol):
    interactive: bool

    def show(self, history: History, tips: Sequence[str] = ()) -> None:
        """Bring the display up to date."""

    def clear(self, history: History) -> None:
        """Make way for the end of the game."""

    def read(self, prompt: str) -> str:
        """The next line. Raises `Leave` at the end of input."""

    def tell(self, *lines: Text | str) -> None:
        """Say something beside the game."""

    def refuse(self, reason: str) -> None:
        """Turn down the line that was just read."""

    def page(self, lines: Sequence[Text]) -> None:
        """Show something that needs the whole screen."""

    def confirm(self, question: str) -> bool:
        """A script is never asked, and always means what it says."""

    def linger(self) -> None:
        """Give people a moment to see a computer's move."""

    def idle(self, stalled: bool) -> None:
        """Look in while others play. Raises `Leave` if the player wants to go."""


def open_console() -> Console:
    if sys.stdin is not None and sys.stdin.isatty():
        from .prompt import Prompt

        return Prompt()
    from .script import Script

    return Script()
