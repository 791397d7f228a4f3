"""What the screen and plain sentences do alike for a person at a terminal."""

import time

from knobeln_cli.play.exits import Leave
from knobeln_cli.play.typed.parser import Request, parse
from knobeln_cli.play.typed.words import NotUnderstood, is_quit
from knobeln_events import Game, Undo

LOOK_EVERY = 0.05  # seconds, while waiting for something other than a key
_LONG_WAIT = 2  # seconds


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


def option_meant(answer: str, count: int) -> int | None:
    """The index that a typed number means. Enter alone takes the first."""
    if is_quit(answer):
        raise Leave
    numbers, number = [str(at + 1) for at in range(count)], answer.strip(" .") or "1"
    return numbers.index(number) if number in numbers else None
