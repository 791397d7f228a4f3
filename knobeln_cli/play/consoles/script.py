"""The console for piped moves: nothing pauses or asks, and each event is one line of output."""

import os
import re
import sys
import time
from collections.abc import Iterator, Sequence
from threading import Thread

from knobeln_cli.play.exits import EndOfInput, Leave, Stopped
from knobeln_cli.play.typed.words import is_quit
from knobeln_events import KnobelnError
from knobeln_events.format.text import LONGEST_LINE, decode

from .console import Changed
from .manners import LOOK_EVERY
from .transcript import Transcript

_LONGEST_SCRIPT = 4 * 2**20


class Script(Transcript):
    interactive = False

    def __init__(self) -> None:
        super().__init__()
        self._lines = _moves()
        self._next: tuple[int, str] | Exception | None = None
        self._reader: Thread | None = None
        self._latest = (0, "")

    def read(self, prompt: str) -> str:
        self._describe()
        if self._reader or self.check:
            reader = self._read_ahead()
            while reader.is_alive():
                reader.join(LOOK_EVERY)
                if self.check:
                    self.check()
        else:
            self._fetch()
        line, self._next, self._reader = self._next, None, None
        if not isinstance(line, tuple):
            raise line or EndOfInput()
        self._latest = line
        return line[1]

    def refuse(self, reason: str) -> None:
        number, text = self._latest
        raise Stopped("Input line {number} ({text}): {reason}", number=number, text=text[:40], reason=reason)

    def confirm(self, question: str) -> bool:
        return True

    def choose(self, question: str, options: Sequence[str]) -> int:
        return 0

    def pause(self, undo: bool = False) -> None:
        pass

    def wait(self, changed: Changed, leave_after: float | None) -> None:
        """A move waits for its turn, so this only looks one line ahead for the end of the script."""
        began = time.monotonic()
        self._read_ahead()
        while not changed(0.1):
            if leave_after is None:
                continue
            ahead, stalled = self._next, time.monotonic() - began > leave_after
            if (isinstance(ahead, Leave) and stalled) or (isinstance(ahead, tuple) and is_quit(ahead[1])):
                raise Leave

    def _read_ahead(self) -> Thread:
        if self._reader is None:
            self._reader = Thread(target=self._fetch, daemon=True)
            self._reader.start()
        return self._reader

    def _fetch(self) -> None:
        try:
            self._next = next(self._lines, EndOfInput())
        except (KnobelnError, OSError) as error:
            self._next = error


def _moves() -> Iterator[tuple[int, str]]:
    """The lines of standard input that are not blank or comments, with their numbers."""
    if sys.stdin is None:
        return
    # Not `sys.stdin` itself: Python aborts at exit if a thread is still reading from that.
    source = os.fdopen(sys.stdin.fileno(), "rb", closefd=False)
    data, done, more = b"", 0, True
    while more:
        # Each line is answered as it comes, but only the start of the input tells its encoding.
        data += (piece := source.read1(LONGEST_LINE))
        if (more := bool(piece)) and not piece.endswith((b"\n", b"\r", b"\0")):
            data += source.readline(LONGEST_LINE)
        lines = re.split("\r\n?|\n", decode(data))
        for number, line in enumerate(lines[done:], done + 1):
            if len(line) > LONGEST_LINE or len(data) > _LONGEST_SCRIPT:
                raise KnobelnError(
                    "Input line {number} is over 64 KiB, or the input is over 4 MiB. Send one move a line.",
                    number=number,
                )
            move = re.split(r"(?:^|\s)#", line.lstrip("\ufeff"), maxsplit=1)[0].strip()
            if move and (number < len(lines) or not more):
                yield number, move
        done = len(lines) - 1
