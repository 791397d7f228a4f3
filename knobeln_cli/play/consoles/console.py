"""What play needs from a console: the screen, plain sentences, or a script on standard input."""

from collections.abc import Callable, Sequence
from typing import Protocol

from knobeln_cli.views.base.terminal import View
from knobeln_cli.views.base.text import Text
from knobeln_events.verify.history import History

Changed = Callable[[float], bool]  # waits up to so many seconds for news, and says whether there is any


class Console(Protocol):
    interactive: bool
    plain: bool  # wants whole sentences, and no tables
    check: Callable[[], None] | None  # called now and then in every wait, which it can end by raising

    def show(self, history: History, tips: Sequence[str] = (), offers: Sequence[str] = ()) -> None:
        """Bring the display up to date. `offers` are the words that would help now, such as undo."""

    def finish(self, history: History, result: View) -> None:
        """Show how the game ended, so that it stays in the terminal."""

    def read(self, prompt: str) -> str:
        """The next line. Raises `Leave` at the end of input."""

    def wait(self, changed: Changed, leave_after: float | None) -> str | None:
        """Wait while others play. Gives a line that a person typed meanwhile, or None at a change.

        A script that has ended raises `Leave` after `leave_after` seconds without a change.
        """

    def pause(self, undo: bool = False) -> str | None:
        """Give people a moment before a computer's move, and longer if it ends their chance to `undo`.

        Gives a line that must be answered first. Moves that were typed ahead wait for the next `read`.
        """

    def tell(self, *lines: Text | str | View) -> None:
        """Show a notice with the game, until the next line is entered."""

    def refuse(self, reason: str) -> None:
        """Reject the line that was just read."""

    def page(self, view: View) -> None:
        """Show something that needs the whole screen."""

    def confirm(self, question: str) -> bool:
        """Ask a person. A script is not asked, and counts as yes."""

    def choose(self, question: str, options: Sequence[str]) -> int:
        """The index of a person's choice. A script is not asked, and takes the first."""
