"""What play needs from a console, and what those for a person do alike."""

import time
from collections.abc import Callable, Sequence
from typing import Protocol

from knobeln_cli.language import _
from knobeln_cli.terminal import Drawing
from knobeln_cli.text import Text
from knobeln_events import Game, Undo
from knobeln_events.verify.history import History

from .parser import Request, parse
from .words import NotUnderstood, is_quit

Changed = Callable[[float], bool]  # waits up to so many seconds for news, and says whether there is any


class Leave(Exception):
    """The players stop for now."""


class EndOfInput(Leave):
    """A script has no more lines."""


class Console(Protocol):
    interactive: bool
    plain: bool  # wants whole sentences, and no tables
    check: Callable[[], None] | None  # called now and then in every wait, which it can end by raising

    def show(self, history: History, tips: Sequence[str] = (), offers: Sequence[str] = ()) -> None:
        """Bring the display up to date. `offers` are the words that would help now, such as undo."""

    def finish(self, history: History, result: Drawing) -> None:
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

    def tell(self, *lines: Text | str | Drawing) -> None:
        """Show a notice with the game, until the next line is entered."""

    def refuse(self, reason: str) -> None:
        """Reject the line that was just read."""

    def page(self, view: Drawing) -> None:
        """Show something that needs the whole screen."""

    def confirm(self, question: str) -> bool:
        """Ask a person. A script is not asked, and counts as yes."""

    def choose(self, question: str, options: Sequence[str]) -> int:
        """The index of a person's choice. A script is not asked, and takes the first."""


LOOK_EVERY = 0.05  # seconds, while waiting for something other than a key
_LONG_WAIT = 2  # seconds

# What the numeric keypad sends in application mode, in which another program may have left the terminal.
KEYPAD = {f"\x1bO{code}": key for code, key in zip("MXjklmnopqrstuvwxy", "\n=*+,-./0123456789", strict=True)}


class Bell:
    """Due when the turn comes round to someone who has waited for others."""

    def __init__(self) -> None:
        self._since: float | None = None

    def waiting(self) -> None:
        self._since = self._since or time.monotonic()

    def due(self) -> bool:
        since, self._since = self._since, None
        return since is not None and time.monotonic() - since >= _LONG_WAIT


def is_for_later(line: str, game: Game) -> bool:
    """True for a move that was typed ahead in a computer's turn. Undo and requests cannot wait."""
    try:
        moves = parse(line, game)
    except NotUnderstood:
        return False
    return not isinstance(moves, Request) and moves != [Undo()]


def stopped_at(line: str) -> str:
    """Lines after one that was not played would land on the wrong turns, so they are dropped."""
    return _('Stopped at "{line}". What came after it was not played.', line=line.strip()[:40])


def option_meant(answer: str, count: int) -> int | None:
    """The index that a typed number means. Enter alone takes the first."""
    if is_quit(answer):
        raise Leave
    numbers, number = [str(at + 1) for at in range(count)], answer.strip(" .") or "1"
    return numbers.index(number) if number in numbers else None
