"""Where moves come from and where the game is shown: a prompt, or a script on standard input."""

from collections.abc import Callable, Sequence
from typing import Protocol

from knobeln_cli.views.base.terminal import View
from knobeln_cli.views.base.text import Text
from knobeln_events.verify.history import History

Changed = Callable[[float], bool]  # waits up to so many seconds for news, and says whether there is any


class Console(Protocol):
    interactive: bool

    def show(self, history: History, tips: Sequence[str] = ()) -> None:
        """Bring the display up to date."""

    def finish(self, history: History, result: View) -> None:
        """Show how the game ended."""

    def read(self, prompt: str) -> str:
        """The next line. Raises `Leave` at the end of input."""

    def wait(self, changed: Changed, leave_after: float | None) -> str | None:
        """Wait while others play. Gives a line that a person typed meanwhile, or None at a change.

        A script that has ended raises `Leave` after `leave_after` seconds without a change.
        """

    def tell(self, *lines: Text | str) -> None:
        """Show a notice with the game."""

    def refuse(self, reason: str) -> None:
        """Reject the line that was just read."""

    def page(self, view: View) -> None:
        """Show something that needs the whole screen."""

    def confirm(self, question: str) -> bool:
        """Ask a person. A script is not asked, and counts as yes."""

    def pause(self) -> None:
        """Give people a moment to see a computer's move."""
