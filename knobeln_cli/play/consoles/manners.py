"""What the screen and plain sentences do alike for a person at a terminal."""

import time

from knobeln_cli.play.exits import Leave
from knobeln_cli.play.typed.parser import Request, parse
from knobeln_cli.play.typed.words import NotUnderstood, is_quit
from knobeln_cli.views.base.language import _
from knobeln_events import Game, Undo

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
