"""The console for screen readers and dumb terminals: sentences, and lines that the terminal itself edits."""

import re
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from select import select

from knobeln_cli.play.exits import Leave
from knobeln_cli.play.typed.words import is_yes
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.letters import harmless
from knobeln_events.verify.history import History

from .console import Changed
from .manners import KEYPAD, LOOK_EVERY, Bell, is_for_later, option_meant, stopped_at
from .transcript import Transcript

_TIME_TO_UNDO = 5  # seconds; longer than on the screen, since a half-typed word cannot be seen here


class Plain(Transcript):
    interactive = True

    def __init__(self) -> None:
        super().__init__()
        self._bell = Bell()
        self._tips: list[str] = []
        self._heard: set[str] = set()
        self._typed_ahead: deque[str] = deque()
        self._latest = ""  # the line that was read last

    def show(self, history: History, tips: Sequence[str] = (), offers: Sequence[str] = ()) -> None:
        super().show(history)
        self._tips = [*tips, *([_("Also: {words}", words=", ".join(offers))] if offers else [])]

    def read(self, prompt: str) -> str:
        if self._bell.due():
            _write("\a")
        self._describe()
        if self._game and self._game.round == 1:  # by the second, tips are only more to listen to
            self._give_tips()
        self._latest = self._typed_ahead.popleft() if self._typed_ahead else self._ask(prompt)
        return self._latest

    def wait(self, changed: Changed, leave_after: float | None) -> str | None:
        self._bell.waiting()
        self._give_tips()
        return self._line(lambda: changed(0))

    def pause(self, undo: bool = False) -> str | None:
        if undo:
            self.tell(_("Enter goes on, and so does waiting. Or type undo."))
        end = time.monotonic() + (_TIME_TO_UNDO if undo else 0)
        line = self._line(lambda: time.monotonic() > end)
        if line and self._game and is_for_later(line, self._game):
            self._typed_ahead.append(line)
            return None
        return line or None

    def refuse(self, reason: str) -> None:
        self.tell(reason)
        self._drop_the_rest(self._latest)

    def confirm(self, question: str) -> bool:
        self.tell(question)
        line = self._latest
        if not (yes := is_yes(self._ask(_("[y/N]") + " "))):
            self._drop_the_rest(line)
        return yes

    def choose(self, question: str, options: Sequence[str]) -> int:
        self.tell(question, *(f"{number}. {option}" for number, option in enumerate(options, 1)))
        while (chosen := option_meant(self._ask(_("Number, or Enter for 1:") + " "), len(options))) is None:
            self.tell(_("Type one of the numbers above."))
        return chosen

    def _drop_the_rest(self, line: str) -> None:
        while _has_input() and (more := sys.stdin.readline()):
            self._typed_ahead.append(more)
        if sys.platform != "win32":
            import termios

            termios.tcflush(sys.stdin, termios.TCIFLUSH)  # a last line without its Enter
        if any(map(str.strip, self._typed_ahead)):
            self.tell(stopped_at(line))
        self._typed_ahead.clear()

    def _give_tips(self) -> None:
        """Only those that differ from the last ones."""
        self.tell(*(tip for tip in self._tips if tip not in self._heard))
        self._heard = set(self._tips)

    def _ask(self, prompt: str) -> str:
        _write(harmless(prompt))
        return self._line(None) or ""

    def _line(self, until: Callable[[], bool] | None) -> str | None:
        while (until or self.check) and not _has_input():
            if self.check:
                self.check()
            if until and until():
                return None
        if not (line := sys.stdin.readline()):
            raise Leave
        self._latest = re.sub("|".join(KEYPAD), lambda key: KEYPAD[key[0]], line).strip()
        return self._latest


def _has_input() -> bool:
    if sys.platform == "win32":
        import msvcrt

        time.sleep(LOOK_EVERY)
        return msvcrt.kbhit()
    return bool(select([sys.stdin], [], [], LOOK_EVERY)[0])


def _write(text: str) -> None:
    print(text, end="", flush=True)
