"""The consoles that draw no screen: plain sentences, and piped moves."""

import os
import re
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from select import select
from threading import Thread

from knobeln_cli import terminal
from knobeln_cli.language import _, title
from knobeln_cli.screen.draw import status
from knobeln_cli.terminal import Drawing
from knobeln_cli.text import Text, harmless
from knobeln_cli.wording.card import rules_named, with_held, would_score
from knobeln_cli.wording.story import happened, outcome
from knobeln_events import Event, Game, GameEnded, Held, KnobelnError, Scored, evolve
from knobeln_events.errors import Stopped
from knobeln_events.game.rules import THROWS
from knobeln_events.text import LONGEST_LINE, decode
from knobeln_events.verify.history import History

from .console import (
    KEYPAD,
    LOOK_EVERY,
    Bell,
    Changed,
    EndOfInput,
    Leave,
    is_for_later,
    option_meant,
    stopped_at,
)
from .words import is_quit, is_yes


def turn_line(game: Game) -> Text:
    """The turn on one line, for a script."""
    dice = f" · {with_held(game.dice, game.held if game.throw_due else ())}" if game.dice else ""
    return status(game) + dice


def situation(game: Game) -> list[str]:
    """What the mover needs to know, for someone who cannot see a screen."""
    if game.over:
        return [outcome(game)]
    if not game.dice:
        turn = _(
            "It is {player}'s turn, in round {round} of {rounds}.",
            player=game.player, round=game.round, rounds=game.rules.rounds,
        )  # fmt: skip
        lines = [f"{turn} {_('{player} has {total} points.', player=game.player, total=game.card.total)}"]
        boxes = _("These boxes are open: {boxes}.", boxes=", ".join(map(title, game.card.open_boxes)))
        return lines if game.source.has_throws else [*lines, boxes]
    if game.throw_due:
        return []
    lines = [_("The dice show {faces}.", faces=", ".join(map(str, game.dice)))]
    if game.throws:
        lines[0] += " " + _("That was throw {throw} of {throws}.", throw=game.throws, throws=THROWS)
    scores = _scores(game)
    if gains := [f"{title(scored.box)} {_worth(scored)}" for scored in scores if _worth(scored)]:
        lines.append(_("They would score: {boxes}.", boxes=", ".join(gains)))
    if zeros := [title(scored.box) for scored in scores if not _worth(scored)]:
        lines.append(_("They would score nothing in: {boxes}.", boxes=", ".join(zeros)))
    if game.throws == THROWS and game.card.jokers and not game.joker_used:
        lines.append(_("Jokers left: {jokers}.", jokers=game.card.jokers))
    return lines


def foreseen(event: Event, game: Game) -> Text:
    """An event that has not happened yet."""
    if isinstance(event, Held):
        if not event.dice:
            return Text(_("Enter throws all five dice again."))
        return Text(_("Enter keeps {dice}, throws the rest.", dice=event.dice))
    if isinstance(event, GameEnded):
        return Text(_("Enter closes the pad."))
    if isinstance(event, Scored) and not event.points:
        best = max(_scores(game), key=_worth, default=event)
        if _worth(best) <= _worth(event):
            return Text(_("Enter strikes {box}.", box=event.box), "bad") + _extra(event)
        warning = _(
            "Enter strikes {box}, though {other} would score {points}.",
            box=event.box, other=best.box, points=_worth(best),
        )  # fmt: skip
        return Text(warning, "bad") + _extra(event)
    return Text(_("Enter: {event}", event=happened(event, game, evolve(game, event))))


def _extra(scored: Scored) -> str:
    return f" {_('Extra points')}: {scored.extra}." if scored.extra else ""


def _scores(game: Game) -> list[Scored]:
    return [scored for box in game.card.open_boxes if (scored := would_score(game, box))]


def _worth(scored: Scored) -> int:
    return scored.points + (scored.extra or 0)


class Transcript:
    def __init__(self) -> None:
        self.plain = terminal.plain
        self.check: Callable[[], None] | None = None
        self._history: History | None = None
        self._told = 0  # of the history's lines
        self._game: Game | None = None  # after those
        self._described: Game | None = None

    def show(self, history: History, tips: Sequence[str] = (), offers: Sequence[str] = ()) -> None:
        if self._game is None or history is not self._history:
            earlier = history.copy()  # a live game's may grow meanwhile
            self._history, self._told, self._game = history, len(earlier.lines), earlier.game
            terminal.show([f"{rules}."] if (rules := rules_named(self._game)) else [])
            terminal.show([] if self._game.over or self.plain else [turn_line(self._game)])
        told = []
        for line in history.lines[self._told :]:
            before, self._game, self._told = self._game, evolve(self._game, line.event), self._told + 1
            if not isinstance(line.event, GameEnded):
                told.append(happened(line.event, before, self._game))
        terminal.show(told)

    def finish(self, history: History, result: Drawing) -> None:
        self.show(history)
        self.page(result)
        self._game = None

    def tell(self, *lines: Text | str | Drawing) -> None:
        for line in lines:
            terminal.show(line(terminal.width()) if callable(line) else [line])

    def page(self, view: Drawing) -> None:
        self.tell(view)

    def _describe(self) -> None:
        """In plain sentences, say once what the mover has to go on."""
        if self.plain and self._game and self._game is not self._described:
            terminal.show(situation(self._game))
            self._described = self._game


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
