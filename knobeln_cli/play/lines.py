"""The consoles that draw no screen: plain sentences, and piped moves."""

import os
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from select import select
from threading import Thread

from knobeln_cli import terminal
from knobeln_cli.language import _, title
from knobeln_cli.terminal import Drawing
from knobeln_cli.text import harmless
from knobeln_cli.wording.card import rules_named, with_held, worth_of_boxes
from knobeln_cli.wording.story import happened, outcome, status
from knobeln_events import Game, GameEnded, evolve
from knobeln_events.errors import KnobelnError, Stopped
from knobeln_events.game.rules import THROWS
from knobeln_events.text import LONGEST_LINE, decode
from knobeln_events.verify.history import History

from .console import KEYPAD, LOOK_EVERY, Changed, Console, EndOfInput, Keyboard, Leave, Notice
from .words import is_quit

_TIME_TO_UNDO = 5  # seconds; longer than on the screen, since a half-typed word cannot be seen here
_KEYPAD_TYPES_DIGITS = "\x1b>"  # sent only to a terminal that has shown that it needs it
_LONGEST_SCRIPT = 4 * 2**20


class _Transcript(Console):
    """Tells a game line after line."""

    _history: History | None = None
    _told = 0  # of the history's lines
    _game: Game | None = None  # after those
    _described: Game | None = None

    def show(self, history: History, tips: Sequence[str] = (), offers: Sequence[str] = ()) -> None:
        if self._game is None or history is not self._history:
            earlier = history.copy()  # a live game's may grow meanwhile
            self._history, self._told, self._game = history, len(earlier.lines), (game := earlier.game)
            terminal.show([f"{rules}."] if (rules := rules_named(game)) else [])
            dice = f" · {with_held(game.dice, game.held if game.throw_due else ())}" if game.dice else ""
            terminal.show([] if game.over or terminal.plain else [status(game) + dice])
        told = []
        for line in history.lines[self._told :]:
            before, self._game, self._told = self._game, evolve(self._game, line.event), self._told + 1
            if not isinstance(line.event, GameEnded):
                told.append(happened(line.event, before, self._game))
        terminal.show(told)

    def finish(self, history: History, result: Drawing) -> None:
        self.show(history)
        self.tell(result)
        self._game = None

    def tell(self, *lines: Notice) -> None:
        for line in lines:
            terminal.show(line(terminal.width()) if callable(line) else [line])

    def _describe(self) -> None:
        """In plain sentences, say once what the mover has to go on."""
        if terminal.plain and self._game and self._game is not self._described:
            terminal.show(_situation(self._game))
            self._described = self._game


def _situation(game: Game) -> list[str]:
    if game.over:
        return [outcome(game)]
    if not game.dice:
        turn = _(
            "It is {player}'s turn, in round {round} of {rounds}.",
            player=game.player, round=game.round, rounds=game.rules.rounds,
        )  # fmt: skip
        lines = [f"{turn} {_('{player} has {total} points.', player=game.player, total=game.card.total)}"]
        boxes = _("These boxes are open: {boxes}.", boxes=", ".join(map(title, game.card.open_boxes)))
        return lines if game.throw_due else [*lines, boxes]
    if game.throw_due:
        return []
    lines = [_("The dice show {faces}.", faces=", ".join(map(str, game.dice)))]
    if game.throws:
        lines[0] += " " + _("That was throw {throw} of {throws}.", throw=game.throws, throws=THROWS)
    worth = worth_of_boxes(game)
    if gains := [f"{title(box)} {points}" for box, points in worth.items() if points]:
        lines.append(_("They would score: {boxes}.", boxes=", ".join(gains)))
    if zeros := [title(box) for box, points in worth.items() if not points]:
        lines.append(_("They would score nothing in: {boxes}.", boxes=", ".join(zeros)))
    if game.throws == THROWS and game.card.jokers and not game.joker_used:
        lines.append(_("Jokers left: {jokers}.", jokers=game.card.jokers))
    return lines


class Plain(Keyboard, _Transcript):
    """For screen readers and dumb terminals. The terminal itself edits the line."""

    _tips: Sequence[str] = ()
    _heard: Sequence[str] = ()

    def show(self, history: History, tips: Sequence[str] = (), offers: Sequence[str] = ()) -> None:
        super().show(history)
        self._tips = [*tips, *([_("Also: {words}", words=", ".join(offers))] if offers else [])]

    def read(self, prompt: str) -> str:
        self._describe()
        if self._game and self._game.round == 1:  # by the second, tips are only more to listen to
            self._give_new_tips()
        return super().read(prompt)

    def wait(self, changed: Changed, leave_after: float | None) -> str | None:
        self._start_waiting()
        self._give_new_tips()
        return self._line(lambda: changed(0))

    def pause(self, undo: bool = False) -> str | None:
        if undo:
            self.tell(_("Enter goes on, and so does waiting. Or type undo."))
        end = time.monotonic() + (_TIME_TO_UNDO if undo else 0)
        line = self._line(lambda: time.monotonic() > end)
        return line if line and self._game and not self._keep_for_later(line, self._game) else None

    def _read(self, prompt: str) -> str:
        print(end=harmless(prompt), flush=True)
        return self._line(None) or ""

    def _read_answer(self, question: str, prompt: str) -> str:
        self.tell(question)
        return self._read(prompt)

    def _read_option(self, question: str, options: dict[str, str], complaint: str, prompt: str) -> str:
        terminal.show([complaint] if complaint else [question, *map(". ".join, options.items())])
        return self._read(prompt)

    def _warn(self, text: str) -> None:
        self.tell(text)

    def _drop_input(self) -> bool:
        dropped = ""
        while _has_input() and (line := sys.stdin.readline()):
            dropped += line
        if sys.platform != "win32":
            import termios

            termios.tcflush(sys.stdin, termios.TCIFLUSH)  # a last line without its Enter
        return bool(dropped.strip())

    def _give_new_tips(self) -> None:
        self.tell(*(tip for tip in self._tips if tip not in self._heard))
        self._heard = self._tips

    def _line(self, until: Callable[[], bool] | None) -> str | None:
        while (until or self.check) and not _has_input():
            if self.check:
                self.check()
            if until and until():
                return None
        if not (line := sys.stdin.readline()):
            raise Leave
        line, keypad = re.subn("|".join(KEYPAD), lambda key: KEYPAD[key[0]], line)
        if keypad:
            print(end=_KEYPAD_TYPES_DIGITS, flush=True)
        self._latest = line.partition("\n")[0].strip()  # what follows the keypad's Enter is a second try
        return self._latest


def _has_input() -> bool:
    if sys.platform == "win32":
        import msvcrt

        time.sleep(LOOK_EVERY)
        return msvcrt.kbhit()
    return bool(select([sys.stdin], [], [], LOOK_EVERY)[0])


class Script(_Transcript):
    """Piped moves. Nothing pauses or asks, and each event is one line of output."""

    def __init__(self) -> None:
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
