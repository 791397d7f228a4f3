"""The terminal as a device: its modes, its keys and clicks, and the signals that must give it back."""

import os
import re
import signal
import sys
from collections import deque
from contextlib import ExitStack, suppress
from select import select
from typing import Any, NamedTuple

from prompt_toolkit.input import create_input
from prompt_toolkit.input.ansi_escape_sequences import ANSI_SEQUENCES
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from knobeln_cli.play.consoles.manners import KEYPAD, LOOK_EVERY
from knobeln_cli.play.exits import Leave

# Rows never wrap, and a paste is marked as one.
_LINE = "\x1b[?7l\x1b[?2004h", "\r\x1b[K\x1b[?2004l\x1b[?7h\x1b[?25h"
# The alternate screen. It is left empty, for a terminal that has only one.
_SCREEN = "\x1b[?1049h\x1b[H\x1b[J", "\x1b[H\x1b[J\x1b[?1049l"
MOUSE = "\x1b[?1000h\x1b[?1006h", "\x1b[?1006l\x1b[?1000l"

_ESCAPE_ALONE = 0.05  # seconds, after which Esc is not the start of another key
_NAMES = {"c-m": "enter", "c-j": "enter", "\n": "enter", "c-i": "tab"}
_WHEEL = {64: "wheel-up", 65: "wheel-down"}

ANSI_SEQUENCES.update(KEYPAD)  # type: ignore[arg-type]  # it takes characters as keys too


class Click(NamedTuple):
    column: int
    row: int


class Device:
    """Between `take` and `give_back`, keys arrive one by one, and Ctrl-C and Ctrl-Z are still signals."""

    def __init__(self) -> None:
        self.keys: deque[str | Click] = deque()  # a character, or a name such as `left`
        self.spoilt = True  # what was painted may be gone
        self._input = create_input()
        self._output = open(sys.stdout.fileno(), "wb", buffering=0, closefd=False)  # noqa: SIM115
        self._woken, self._wake = os.pipe()
        self._process = os.getpid()
        self._full = False
        self._modes = ExitStack()
        self._handlers: dict[int, Any] = {}  # as they were before

    def take(self, *, full: bool) -> None:
        self._full = full
        for name in "SIGTSTP", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGCONT", "SIGWINCH":
            if number := getattr(signal, name, None):
                self._handlers[number] = signal.signal(number, self._signalled)
        self._set_modes()

    def give_back(self) -> None:
        self._modes.close()
        while self._handlers:
            signal.signal(*self._handlers.popitem())

    def write(self, text: str) -> None:
        """Unbuffered, so that a signal's handler can write too."""
        with suppress(OSError):  # the terminal is gone, and the next read says so
            self._output.write(text.encode(sys.stdout.encoding, "replace"))

    def listen(self, seconds: float | None) -> None:
        """Add to `keys` what arrives in this time. A signal ends the wait too."""
        presses = []
        if self._readable(seconds):
            presses = self._input.read_keys()
            if not self._readable(0 if presses else _ESCAPE_ALONE):
                presses += self._input.flush_keys()
        for press in presses:
            self.keys += _meanings(press)
        if self._input.closed and not self.keys:
            raise Leave

    def drop_keys(self) -> bool:
        """Forget the keys that are waiting, and those still coming. True if any was more than an Enter."""
        while self._readable(LOOK_EVERY) and not self._input.closed:
            self.listen(0)
        dropped, self.keys = self.keys, deque()
        return any(key not in ("enter", " ") for key in dropped)

    def _readable(self, seconds: float | None) -> bool:
        if sys.platform == "win32":
            from prompt_toolkit.eventloop.win32 import wait_for_handles

            milliseconds = 500 if seconds is None else int(seconds * 1000)  # no signal tells of a resize
            return bool(wait_for_handles([self._input.handle], milliseconds))  # type: ignore[attr-defined]
        ready = select([self._input.fileno(), self._woken], [], [], seconds)[0]
        if self._woken in ready:
            os.read(self._woken, 1024)
        return self._input.fileno() in ready

    def _set_modes(self) -> None:
        self._modes.close()
        self._modes.enter_context(self._input.raw_mode())
        if sys.platform != "win32":
            import termios

            with suppress(termios.error):
                settings = termios.tcgetattr(self._input.fileno())
                settings[3] |= termios.ISIG  # so that Ctrl-C also stops the solver or a bot
                termios.tcsetattr(self._input.fileno(), termios.TCSANOW, settings)
        for on, off in [_SCREEN, MOUSE, _LINE] if self._full else [_LINE]:
            self._modes.callback(self.write, off)
            self.write(on)
        self.spoilt = True

    def _signalled(self, number: int, frame: object) -> None:
        ours = os.getpid() == self._process  # a forked worker inherits this handler, and not the terminal
        name = signal.Signals(number).name
        if name not in ("SIGCONT", "SIGWINCH"):
            if ours:
                self._modes.close()
            signal.signal(number, self._handlers[number])
            signal.raise_signal(number)
            signal.signal(number, self._signalled)  # only a stop gets here, once it is over
        if ours:
            if name != "SIGWINCH":
                self._set_modes()
            self.spoilt = True
            os.write(self._wake, b".")


def _meanings(press: KeyPress) -> list[str | Click]:
    if press.key == Keys.BracketedPaste:
        # Each pasted line is a move of its own. One of spaces alone would point, so it counts as empty.
        text = re.sub(r" *(\r\n?|\n) *", "\n", press.data.expandtabs(1))
        return ["enter" if each == "\n" else each for each in text if each == "\n" or each >= " "]
    if press.key == Keys.Vt100MouseEvent:
        return _mouse(press.data)
    name = press.key.value if isinstance(press.key, Keys) else press.key
    return [] if len(name) > 1 and name.startswith("<") else [_NAMES.get(name, name)]


def _mouse(report: str) -> list[str | Click]:
    """A press of the left button, or the wheel. Older terminals report in three characters."""
    if found := re.fullmatch(r"\x1b\[<(\d+);(\d+);(\d+)M", report):
        button, column, row = map(int, found.groups())
    elif report.startswith("\x1b[M"):
        button, column, row = (ord(each) - 32 for each in report[3:])
    else:
        return []
    return [Click(column - 1, row - 1)] if button == 0 else [_WHEEL[button]] if button in _WHEEL else []
