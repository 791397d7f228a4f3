"""Where lines come from and where the game is shown: the screen, plain sentences, or a script."""

import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress

from knobeln_cli.language import _
from knobeln_cli.terminal import Drawing
from knobeln_cli.text import Text
from knobeln_events import Game, Undo
from knobeln_events.verify.history import History

from .parser import Request, parse
from .words import NotUnderstood, is_quit, is_yes

Changed = Callable[[float], bool]  # waits up to so many seconds for news, and says whether there is any
Notice = Text | str | Drawing

LOOK_EVERY = 0.05  # seconds, while waiting for something other than a key
_LONG_WAIT = 2  # seconds, after which the bell rings for one's turn

# What the numeric keypad sends in application mode, in which another program may have left the terminal.
KEYPAD = {f"\x1bO{code}": key for code, key in zip("MXjklmnopqrstuvwxy", "\n=*+,-./0123456789", strict=True)}


class Leave(Exception):
    """The players stop for now."""


class EndOfInput(Leave):
    """A script has no more lines."""


class Console(ABC):
    interactive = False
    check: Callable[[], None] | None = None  # called now and then in every wait, which it can end by raising

    @abstractmethod
    def show(self, history: History, tips: Sequence[str] = (), offers: Sequence[str] = ()) -> None:
        """Bring the display up to date. `offers` are the words that would help now, such as undo."""

    @abstractmethod
    def finish(self, history: History, result: Drawing) -> None:
        """Show how the game ended, so that it stays in the terminal."""

    @abstractmethod
    def read(self, prompt: str) -> str:
        """The next line. Raises `Leave` at the end of input."""

    @abstractmethod
    def wait(self, changed: Changed, leave_after: float | None) -> str | None:
        """Wait while others play. Gives a line that a person typed meanwhile, or None at a change.

        A script that has ended raises `Leave` after `leave_after` seconds without a change.
        """

    @abstractmethod
    def tell(self, *lines: Notice) -> None:
        """Show a notice with the game, until the next line is entered."""

    @abstractmethod
    def refuse(self, reason: str) -> None:
        """Reject the line that was just read."""

    def page(self, drawing: Drawing) -> None:
        """Show something that needs the whole screen."""
        self.tell(drawing)

    def pause(self, undo: bool = False) -> str | None:
        """Give people a moment before a computer's move, and longer if it ends their chance to `undo`.

        Gives a line that must be answered first. Moves that were typed ahead wait for the next `read`.
        """
        return None

    def confirm(self, question: str) -> bool:
        """A script is not asked, and counts as yes."""
        return True

    def choose(self, question: str, options: Sequence[str]) -> int:
        """The index of a person's choice. A script is not asked, and takes the first."""
        return 0


class Keyboard(Console):
    """What the screen and plain sentences do alike for a person."""

    interactive = True

    def __init__(self) -> None:
        self._typed_ahead: deque[str] = deque()  # moves, in a computer's turn
        self._latest = ""  # the line that was entered last
        self._waiting_since: float | None = None  # for other players

    def read(self, prompt: str) -> str:
        since, self._waiting_since = self._waiting_since, None
        if since and time.monotonic() - since >= _LONG_WAIT:
            print(end="\a", flush=True)
        self._latest = self._typed_ahead.popleft() if self._typed_ahead else self._read(prompt)
        return self._latest

    def refuse(self, reason: str) -> None:
        self._warn(reason)
        self._stop_at(self._latest)

    def confirm(self, question: str) -> bool:
        line = self._latest
        if not (yes := is_yes(self._read_answer(question, _("[y/N]") + " "))):
            self._stop_at(line)
        return yes

    def choose(self, question: str, options: Sequence[str]) -> int:
        numbered, complaint = {str(at + 1): option for at, option in enumerate(options)}, ""
        prompt = _("Number, or Enter for 1:") + " "
        while not is_quit(line := self._read_option(question, numbered, complaint, prompt)):
            if (number := line.strip(" .") or "1") in numbered:
                return int(number) - 1
            complaint = _("Type one of the numbers above.")
        raise Leave

    def _start_waiting(self) -> None:
        self._waiting_since = self._waiting_since or time.monotonic()

    def _keep_for_later(self, line: str, game: Game) -> bool:
        """Keep a move that was typed in a computer's turn. Undo and requests wait only behind such a move."""
        waits = bool(self._typed_ahead)
        with suppress(NotUnderstood):
            waits = waits or (not isinstance(moves := parse(line, game), Request) and moves != [Undo()])
        self._typed_ahead += [line] if waits else []
        return waits

    def _stop_at(self, line: str) -> None:
        """Lines that were pasted after one that is not played would land on the wrong turns."""
        if self._drop_input() or self._typed_ahead:
            self._typed_ahead.clear()
            self._warn(_('Stopped at "{line}". What came after it was not played.', line=line.strip()[:40]))

    @abstractmethod
    def _read(self, prompt: str) -> str: ...

    @abstractmethod
    def _read_answer(self, question: str, prompt: str) -> str: ...

    @abstractmethod
    def _read_option(self, question: str, options: dict[str, str], complaint: str, prompt: str) -> str: ...

    @abstractmethod
    def _warn(self, text: str) -> None: ...

    @abstractmethod
    def _drop_input(self) -> bool:
        """Forget what has been typed and not read. True if that was more than empty lines."""
