"""The command at a real pseudo-terminal, and what a person would see there."""

import codecs
import copy
import os
import re
import termios
import time

import pexpect
import pyte

from .helpers import COMMAND

# The whole row must match: a read can end anywhere in a half-drawn screen.
PROMPT = re.compile(r"([\w ]*>|Player \d:|Number.*:|Close the pad\?|.*\[y/N\]|Enter goes on\.) ")


UP, DOWN, RIGHT, LEFT, ESC = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b"
ALTERNATE, MOUSE, WRAP = 1049 << 5, 1000 << 5, pyte.modes.DECAWM  # as pyte numbers private modes


class Screen(pyte.Screen):
    """With the alternate screen, which pyte lacks."""

    def set_mode(self, *modes, **options):
        if 1049 in modes and ALTERNATE not in self.mode:
            self._ordinary = copy.deepcopy(self.buffer), copy.copy(self.cursor)
            self.erase_in_display(2)
        super().set_mode(*modes, **options)

    def reset_mode(self, *modes, **options):
        if 1049 in modes and ALTERNATE in self.mode:
            self.buffer, cursor = self._ordinary
            self.cursor.x, self.cursor.y = cursor.x, cursor.y
        super().reset_mode(*modes, **options)


class Terminal:
    def __init__(self, home, *arguments, columns=80, command=COMMAND, **environment):
        self.screen = Screen(columns, 24)
        self.raw = b""
        self._stream = pyte.Stream(self.screen)
        self._decode = codecs.getincrementaldecoder(environment.get("PYTHONIOENCODING", "utf-8"))().decode
        plain = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        plain |= {
            "KNOBELN_HOME": str(home),
            "TERM": "xterm",
            "LC_ALL": "C.UTF-8",
            "LANGUAGE": "en",
            "KNOBELN_NO_MOTION": "1",
        }
        arguments = [*command[1:], *map(str, arguments)]
        self.child = pexpect.spawn(command[0], arguments, env=plain | environment, dimensions=(24, columns))
        self.child.delaybeforesend = None
        self.child.ptyproc.delayafterclose = 0  # `close` then waits only for a command that is still there

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.child.close(force=True)

    @property
    def text(self):
        return "\n".join(row.rstrip() for row in self.rows).rstrip() + "\n"

    @property
    def rows(self):
        """pyte's own `display` measures every letter, which takes most of a test's time."""
        columns, buffer = range(self.screen.columns), self.screen.buffer
        return ["".join(buffer[y][x].data for x in columns) for y in range(self.screen.lines)]

    @property
    def line(self):
        """The cursor's row."""
        return self.rows[self.screen.cursor.y].rstrip()

    @property
    def restored(self):
        """Whether the terminal is as a shell needs it."""
        mode, flags = self.screen.mode, termios.tcgetattr(self.child.child_fd)[3]
        as_usual = WRAP in mode and not mode & {ALTERNATE, MOUSE} and not self.screen.cursor.hidden
        return as_usual and bool(flags & termios.ICANON and flags & termios.ECHO)

    def wait_for(self, wanted):
        self.wait_until(lambda: wanted in self.text)

    def wait_for_prompt(self):
        self.wait_until(self._at_prompt)

    def enter(self, line, end="\r"):
        """Type a line, and wait until the game asks for the next."""
        seen = len(self.raw)
        self.child.send(line + end)
        self.wait_until(lambda: len(self.raw) > seen and self._at_prompt())

    def point(self, keys):
        """Send keys, and wait until the screen has been painted with its cursor."""
        seen = len(self.raw)
        self.child.send(keys)
        self.wait_until(lambda: self.raw[seen:].endswith(b"\x1b[?25h") and self.line)

    def mouse(self, text, offset=0, nth=0):
        """What the terminal sends for a click on this text, or so many columns to the right of its start."""
        y, x = [(y, row.index(text)) for y, row in enumerate(self.rows) if text in row][nth]
        return "".join(f"\x1b[<0;{x + offset + 1};{y + 1}{end}" for end in "Mm")

    def click(self, *where, **which):
        self.point(self.mouse(*where, **which))

    def press(self, key):
        """Send keys once the program reads them one by one."""
        self.wait_until(lambda: not termios.tcgetattr(self.child.child_fd)[3] & termios.ICANON)
        self.child.send(key)

    def resize(self, columns):
        self.screen.resize(24, columns)
        self.child.setwinsize(24, columns)

    def exit_code(self):
        self.wait_until(self.child.eof)
        return self.child.wait()

    def _at_prompt(self):
        row = self.screen.buffer[self.screen.cursor.y]
        return not self.screen.cursor.hidden and PROMPT.fullmatch(
            "".join(row[x].data for x in range(self.screen.cursor.x))
        )

    def wait_until(self, done):
        deadline = time.monotonic() + 60
        while not done():
            assert time.monotonic() < deadline and not self.child.eof(), self.text
            try:
                data = self.child.read_nonblocking(2**16, 0.05)
            except (pexpect.TIMEOUT, pexpect.EOF):
                continue
            self.raw += data
            self._stream.feed(self._decode(data))
