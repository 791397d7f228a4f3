from collections import deque

import pytest

from knobeln_cli.commands import play
from knobeln_cli.commands import play as resume
from knobeln_cli.play.console import Leave


class Typist:
    """A person at a console, without the terminal. It keeps what they were shown."""

    interactive, plain, check = True, False, None

    def __init__(self, lines):
        self.lines = deque(lines)
        self.asked, self.refused, self.offered, self.paused, self.results = [], [], [], [], []

    def show(self, history, tips=(), offers=()):
        self.offered.append(list(offers))

    def finish(self, history, result):
        self.results.append("\n".join(map(str, result(80))))

    def read(self, prompt):
        if not self.lines:
            raise Leave
        return self.lines.popleft()

    def choose(self, question, options):
        """The next line is a word of the option to take."""
        self.asked.append(question)
        self.options, word = options, self.read("")
        return next(at for at, option in enumerate(options) if word in option)

    def confirm(self, question):
        self.asked.append(question)
        return self.read("") == "y"

    def pause(self, undo=False):
        """A line that starts with ! is typed while the computer plays."""
        self.paused.append(undo)
        return self.read("")[1:] if self.lines and self.lines[0].startswith("!") else None

    def refuse(self, reason):
        self.refused.append(reason)

    def tell(self, *lines):
        pass


@pytest.fixture
def typing(knobeln, monkeypatch):
    """Runs a command for a person who types these lines, and then leaves."""

    def call(*arguments, lines):
        typist = Typist(lines)
        for command in play, resume:
            monkeypatch.setattr(command, "open_console", lambda plain: typist)
        ran = knobeln(*arguments)
        assert (ran.code, list(typist.lines)) == (0, []), ran.err
        typist.ran = ran
        return typist

    return call
