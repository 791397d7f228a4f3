"""Paint rows on the terminal, and wait for the next key or click.

prompt_toolkit reads the keys, but does not paint: it moves the cursor relative to where it believes the
cursor is, and terminals disagree about the width of many names. Here every row starts at a fixed place.
"""

import os
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from knobeln_cli.play.consoles.manners import LOOK_EVERY
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.text import Text

from .animation import FRAME, Animation
from .device import MOUSE, Click, Device


class Frame(NamedTuple):
    rows: Sequence[Text]
    cursor: Text | None = None  # the last row up to the cursor, if that is shown
    mouse: bool = True  # False lets people select text


Draw = Callable[[int, int], Frame]  # for a width and a height


class Display:
    """While it is open, anything that is printed closes it first."""

    def __init__(self) -> None:
        self.animation = Animation()
        self.check: Callable[[], None] | None = None
        self.full: bool | None = None  # the whole screen, or else only the cursor's row; None while closed
        self._device = Device()
        self._colour = not os.environ.get("NO_COLOR")
        self._draw: Draw = lambda width, height: Frame([Text()])
        self._painted: dict[int, str] = {}
        self._mouse = True

    @property
    def typed_ahead(self) -> bool:
        return bool(self._device.keys)

    def open(self, draw: Draw, *, full: bool = True) -> None:
        self._draw, self._painted = draw, {}  # all is painted anew, since a bot may have printed
        if self.full != full:
            self.close()
            self.full, terminal.full_screen = full, self
            self._device.take(full=full)

    def close(self) -> None:
        self.full = terminal.full_screen = None
        self._device.give_back()

    def next(self, until: Callable[[], bool] | None = None) -> object:
        """The next key, or what was clicked. None if `until` came true first."""
        device, stale = self._device, True
        while not device.keys:
            if stale or device.spoilt:
                stale = self.animation.running  # asked first, so that its end is painted too
                self._paint(self._frame())
            if self.check:
                self.check()
            if until and until():
                return None
            waits = [FRAME if stale else None, LOOK_EVERY if until or self.check else None]
            device.listen(min(filter(None, waits), default=None))
        self.animation.stop()
        key = device.keys.popleft()
        if isinstance(key, Click):
            rows = self._frame().rows
            return (rows[key.row].target_at(key.column) if key.row < len(rows) else None) or "click"
        if key == "c-c":  # Windows has no signal for it here
            raise KeyboardInterrupt
        device.spoilt |= key == "c-l"
        return self.next(until) if key == "c-l" else key

    def play_out(self) -> None:
        """Wait for the animation to end. A key skips it, and stays to be read."""
        while self.animation.running and not self.typed_ahead:
            self._paint(self._frame())
            self._device.listen(FRAME)
        self.animation.stop()

    def hold_keys(self, until: Callable[[], bool], seconds: float) -> bool:
        """Wait a short time for `until`, and leave all keys to be read later. True if it came."""
        end = time.monotonic() + seconds
        while not until():
            if time.monotonic() > end:
                return False
            self._device.listen(LOOK_EVERY / 5)
        return True

    def progress(self, title: str, done: int, total: int) -> None:
        bar = Text(f"{title} {100 * done // max(total, 1)}%", "mark").cut(terminal.width())
        self._paint(Frame([*self._frame().rows[:-1], bar]))

    def drop_keys(self) -> bool:
        return self._device.drop_keys()

    def ring(self) -> None:
        self._device.write("\a")

    def _frame(self) -> Frame:
        width, height = terminal.width(), terminal.size().lines
        frame = self._draw(width, height)
        return frame._replace(rows=[row.cut(width) for row in frame.rows[-height:]])

    def _paint(self, frame: Frame) -> None:
        """Only rows that have changed are written."""
        device, out = self._device, "\x1b[?25l"
        spoilt, device.spoilt = device.spoilt, False
        if self.full:
            if spoilt:
                self._painted = {}
            if spoilt or frame.mouse != self._mouse:
                out, self._mouse = out + MOUSE[not frame.mouse], frame.mouse
            rows = {at: row.render(self._colour, pinned=True) for at, row in enumerate(frame.rows[:-1], 1)}
            for at, row in rows.items():
                out += f"\x1b[{at}H\x1b[K{row}" if self._painted.get(at) != row else ""
            out, self._painted = out + f"\x1b[{len(frame.rows)}H\x1b[J", rows
        out += "\r\x1b[K" + frame.rows[-1].render(self._colour)
        if frame.cursor is not None:
            # Written again up to the cursor, which so lands where this terminal thinks it belongs.
            out += f"\r{frame.cursor}\x1b[?25h"
        device.write(out)
