"""The terminal as a device: its modes, its rows, and its keys and clicks.

prompt_toolkit reads the keys, but does not paint: it moves the cursor relative to where it believes the
cursor is, and terminals disagree about the width of many names. Here every row starts at a fixed place.
"""

import os
import re
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from select import select
from typing import Any, NamedTuple

from prompt_toolkit.input import create_input
from prompt_toolkit.input.ansi_escape_sequences import ANSI_SEQUENCES
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from knobeln_cli import terminal
from knobeln_cli.play.console import KEYPAD, LOOK_EVERY, Leave
from knobeln_cli.text import Text

from .draw import FRAME, Animation

# Rows never wrap, and a paste is marked as one.
_LINE = "\x1b[?7l\x1b[?2004h", "\r\x1b[K\x1b[?2004l\x1b[?7h\x1b[?25h"
# The alternate screen. It is left empty, for a terminal that has only one.
_SCREEN = "\x1b[?1049h\x1b[H\x1b[J", "\x1b[H\x1b[J\x1b[?1049l"
_MOUSE = "\x1b[?1000h\x1b[?1006h", "\x1b[?1006l\x1b[?1000l"

_ESCAPE_ALONE = 0.05  # seconds, after which Esc is not the start of another key
_NAMES = {"c-m": "enter", "c-j": "enter", "\n": "enter", "c-i": "tab"}
_WHEEL = {64: "wheel-up", 65: "wheel-down"}

ANSI_SEQUENCES.update(KEYPAD)  # type: ignore[arg-type]  # it takes characters as keys too


class _Click(NamedTuple):
    column: int
    row: int


class Frame(NamedTuple):
    rows: Sequence[Text]
    cursor: Text | None = None  # the last row up to the cursor, if that is shown
    mouse: bool = True  # False lets people select text


class Display:
    """While it is open, keys arrive one by one, and Ctrl-C and Ctrl-Z are still signals.

    Anything that is printed closes it first.
    """

    def __init__(self) -> None:
        self.keys: deque[str | _Click] = deque()  # not yet read: a character, or a name such as `left`
        self.animation = Animation()
        self.full: bool | None = None  # the whole screen, or else only the cursor's row; None while closed
        self._draw: Callable[[int, int], Frame] = lambda width, height: Frame([Text()])
        self._painted: dict[int, str] = {}
        self._spoilt = True  # what was painted may be gone
        self._mouse = True
        self._input = create_input()
        self._output = open(sys.stdout.fileno(), "wb", buffering=0, closefd=False)  # noqa: SIM115
        self._woken, self._wake = os.pipe()
        self._process = os.getpid()
        self._modes = ExitStack()
        self._handlers: dict[int, Any] = {}  # as they were before

    def open(self, draw: Callable[[int, int], Frame], *, full: bool = True) -> None:
        """`draw` is given the width and the height."""
        self._draw, self._painted = draw, {}  # all is painted anew, since a bot may have printed
        if self.full != full:
            self.close()
            self.full, terminal.full_screen = full, self
            for name in "SIGTSTP", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGCONT", "SIGWINCH":
                if number := getattr(signal, name, None):
                    self._handlers[number] = signal.signal(number, self._signalled)
            self._set_modes()

    def close(self) -> None:
        self.full = terminal.full_screen = None
        self._modes.close()
        while self._handlers:
            signal.signal(*self._handlers.popitem())

    def next(self, until: Callable[[], bool] | None = None) -> object:
        """The next key, or what was clicked. None if `until` came true first."""
        stale = True
        while not self.keys:
            if stale or self._spoilt:
                stale = self.animation.running  # asked first, so that its end is painted too
                self._paint(self._frame())
            if until and until():
                return None
            self._listen(LOOK_EVERY if until and not stale else FRAME if stale else None)
        self.animation.stop()
        key = self.keys.popleft()
        if isinstance(key, _Click):
            rows = self._frame().rows
            return (rows[key.row].target_at(key.column) if key.row < len(rows) else None) or "click"
        if key == "c-c":  # Windows has no signal for it here
            raise KeyboardInterrupt
        self._spoilt |= key == "c-l"
        return self.next(until) if key == "c-l" else key

    def play_out(self) -> None:
        """Wait for the animation to end. A key skips it, and stays to be read."""
        while self.animation.running and not self.keys:
            self._paint(self._frame())
            self._listen(FRAME)
        self.animation.stop()

    def hold_keys(self, until: Callable[[], bool], seconds: float) -> bool:
        """Wait a short time for `until`, and leave all keys to be read later. True if it came."""
        end = time.monotonic() + seconds
        while not (came := until()) and time.monotonic() < end:
            self._listen(LOOK_EVERY / 5)
        return came

    def drop_keys(self) -> bool:
        """Forget the keys that are waiting, and those still coming. True if any was more than an Enter."""
        while self._readable(LOOK_EVERY) and not self._input.closed:
            self._listen(0)
        dropped, self.keys = self.keys, deque()
        return any(key not in ("enter", " ") for key in dropped)

    def progress(self, title: str, done: int, total: int) -> None:
        bar = Text(f"{title} {100 * done // max(total, 1)}%", "mark").cut(terminal.width())
        self._paint(Frame([*self._frame().rows[:-1], bar]))

    def _frame(self) -> Frame:
        width, height = terminal.width(), terminal.size().lines
        frame = self._draw(width, height)
        return frame._replace(rows=[row.cut(width) for row in frame.rows[-height:]])

    def _paint(self, frame: Frame) -> None:
        """Only rows that have changed are written."""
        out, colour = "\x1b[?25l", not os.environ.get("NO_COLOR")
        spoilt, self._spoilt = self._spoilt, False
        if self.full:
            if spoilt or frame.mouse != self._mouse:
                out, self._mouse = out + _MOUSE[not frame.mouse], frame.mouse
            rows = {at: row.render(colour, pinned=True) for at, row in enumerate(frame.rows[:-1], 1)}
            for at, row in rows.items():
                out += f"\x1b[{at}H\x1b[K{row}" if spoilt or self._painted.get(at) != row else ""
            out, self._painted = out + f"\x1b[{len(frame.rows)}H\x1b[J", rows
        out += "\r\x1b[K" + frame.rows[-1].render(colour)
        if frame.cursor is not None:
            # Written again up to the cursor, which so lands where this terminal thinks it belongs.
            out += f"\r{frame.cursor}\x1b[?25h"
        self._write(out)

    def _write(self, text: str) -> None:
        """Unbuffered, so that a signal's handler can write too."""
        with suppress(OSError):  # the terminal is gone, and the next read says so
            self._output.write(text.encode(sys.stdout.encoding, "replace"))

    def _listen(self, seconds: float | None) -> None:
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

            # Written as a signal comes, so that one just before a wait begins still ends it.
            os.set_blocking(self._wake, False)
            self._modes.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(self._wake))
            with suppress(termios.error):
                settings = termios.tcgetattr(self._input.fileno())
                settings[3] |= termios.ISIG  # so that Ctrl-C also stops the solver or a bot
                termios.tcsetattr(self._input.fileno(), termios.TCSANOW, settings)
        for on, off in [_SCREEN, _MOUSE, _LINE] if self.full else [_LINE]:
            self._modes.callback(self._write, off)
            self._write(on)
        self._spoilt = True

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
            self._spoilt = True


def _meanings(press: KeyPress) -> list[str | _Click]:
    if press.key == Keys.BracketedPaste:
        # Each pasted line is a move of its own. One of spaces alone would point, so it counts as empty.
        text = re.sub(r" *(\r\n?|\n) *", "\n", press.data.expandtabs(1))
        return ["enter" if each == "\n" else each for each in text if each == "\n" or each >= " "]
    if press.key == Keys.Vt100MouseEvent:
        return _mouse(press.data)
    name = press.key.value if isinstance(press.key, Keys) else press.key
    return [] if len(name) > 1 and name.startswith("<") else [_NAMES.get(name, name)]


def _mouse(report: str) -> list[str | _Click]:
    """A press of the left button, or the wheel. Older terminals report in three characters."""
    if found := re.fullmatch(r"\x1b\[<(\d+);(\d+);(\d+)M", report):
        button, column, row = map(int, found.groups())
    elif report.startswith("\x1b[M"):
        button, column, row = (ord(each) - 32 for each in report[3:])
    else:
        return []
    return [_Click(column - 1, row - 1)] if button == 0 else [_WHEEL[button]] if button in _WHEEL else []
