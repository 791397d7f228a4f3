"""The command at a real pseudo-terminal, and what a person would see there."""

import codecs
import os
import re
import termios
import time

import pexpect
import pyte

from .helpers import COMMAND

# The whole row must match: a read can end anywhere in a half-drawn screen.
PROMPT = re.compile(r"([\w ]*>|Player \d:|Number.*:|Close the pad\?|\[y/N\]|Enter goes on\.) ")


class Terminal:
    def __init__(self, home, *arguments, columns=80, command=COMMAND, **environment):
        self.screen = pyte.Screen(columns, 24)
        self.raw = b""
        self._stream = pyte.Stream(self.screen)
        self._decode = codecs.getincrementaldecoder(environment.get("PYTHONIOENCODING", "utf-8"))().decode
        plain = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        plain |= {
            "KNOBELN_HOME": str(home),
            "TERM": "xterm",
            "LC_ALL": "C.UTF-8",
            "LANGUAGE": "en",
        }
        arguments = [*command[1:], *map(str, arguments)]
        self.child = pexpect.spawn(command[0], arguments, env=plain | environment, dimensions=(24, columns))
        self.child.delaybeforesend = None

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.child.close(force=True)

    @property
    def text(self):
        return "\n".join(row.rstrip() for row in self.screen.display).rstrip() + "\n"

    def wait_for(self, wanted):
        self.wait_until(lambda: wanted in self.text)

    def wait_for_prompt(self):
        self.wait_until(self._at_prompt)

    def enter(self, line):
        """Type a line, and wait until the game asks for the next."""
        seen = len(self.raw)
        self.child.send(line + "\r")
        self.wait_until(lambda: b"\n" in self.raw[seen:] and self._at_prompt())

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
