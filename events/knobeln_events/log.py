"""The one way to play a move: decide, append, and make what falls due. It counts once it is on disk."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from .errors import FaultyLog, KnobelnError
from .game.decide import attempt, due
from .game.events import Event, GameStarted
from .game.moves import Move
from .game.refusals import Refusal
from .game.state import Game
from .journal import Journal
from .line import Line, Unreadable, read_line
from .text import BYTE_ORDERS
from .verify.audit import audit_bytes
from .verify.history import History, examine, first_line
from .verify.referee import Fault


def new_draw(game: Game) -> str:
    return os.urandom(16).hex()


class Recorder:
    """Keeps a game in memory. A `Log` is a recorder that writes each line to a file first."""

    def __init__(self, history: History, draw: Callable[[Game], str] = new_draw) -> None:
        self.history, self._draw = history, draw

    @property
    def game(self) -> Game:
        return self.history.game

    def play(self, *moves: Move) -> list[Event] | Refusal:
        """Make all of the moves or none, each with what falls due after it."""
        if self.game.source.live:
            raise KnobelnError("A live game needs its players' signatures. Go on with: knobeln resume")
        tried = attempt(self.game, *moves, draw=self._draw)
        if tried.refusal:
            return tried.refusal
        self.append(*self.history.next_lines(tried.events))
        return tried.events

    def append(self, *lines: Line) -> None:
        """Add lines that `decide` caused or that `examine` passed."""
        for line in lines:
            self.history.add(line)


class Log(Recorder):
    """Get one from `create` or `open`. It is its file's only writer, and a move is on disk once played."""

    def __init__(self, journal: Journal) -> None:
        self.path, self._journal = journal.path, journal
        self.set_aside: Path | None = None  # where half a line from a crash was put
        with self._closed_on_error():
            found = audit_bytes(data := journal.read())
            if found.fault:
                raise FaultyLog.saying(found.fault.complaint)
            if found.undone:
                raise KnobelnError(
                    "{file} holds more than the log, so no move can be added to it. "
                    "Go on in a clean copy with: knobeln resume {file} --log NEW.jsonl",
                    file=journal.path,
                )
        assert found.history
        super().__init__(found.history)
        self._encoding = BYTE_ORDERS.get(data[:2], "utf_8")
        lf, cr = "\n".encode(self._encoding), "\r".encode(self._encoding)
        whole = data[: max(data.rfind(lf), data.rfind(cr)) + len(lf)] if found.torn else data
        whole = whole[: len(whole) - len(whole) % len(lf)]
        self._fragment, self._lacks_line_end = data[len(whole) :], not whole.endswith((lf, cr))
        self._line_count = data.count(lf) + data.count(cr) - data.count(cr + lf) + self._lacks_line_end
        self._saved_anew = not found.data.startswith(whole.rstrip())  # by an editor, in whatever encoding

    @classmethod
    def create(cls, path: str | PathLike[str], start: GameStarted) -> Self:
        """Begin a game in a new file."""
        if isinstance(line := examine(None, 1, first_line(start).encode()), Fault):
            raise TypeError(str(line.reason))
        return cls(Journal.create(Path(path), encode([line])))

    @classmethod
    def open(cls, path: str | PathLike[str]) -> Self:
        """Go on with a sound log: repair what a crash left, and add a throw or an end that was due."""
        log = cls(Journal.open(Path(path)))
        with log._closed_on_error():
            log._repair()
            log._catch_up()
        return log

    def append(self, *lines: Line) -> None:
        """Write the lines at once, and only then let them count."""
        for line in lines:
            _check_types(line)
        self._write(encode(lines).decode())
        for line in lines:
            self._line_count += 1
            super().append(replace(line, number=self._line_count))

    def close(self) -> None:
        self._journal.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @contextmanager
    def _closed_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.close()
            raise

    def _repair(self) -> None:
        if fragment := self._fragment:
            self.set_aside = save_beside(self.path, "fragment", fragment)
            self._journal.cut(len(fragment))
        if self._lacks_line_end:
            self._write("\n")

    def _catch_up(self) -> None:
        if not self.game.source.live and due(self.game):
            self.play()

    def _write(self, text: str) -> None:
        """Old lines are never rewritten. An escape is right in every encoding that extends ASCII."""
        if self._saved_anew:
            import json  # late, since start-up is most of a short command

            text = "".join(letter if letter.isascii() else json.dumps(letter)[1:-1] for letter in text)
        self._journal.append(text.encode(self._encoding))


def _check_types(line: Line) -> None:
    """Constructors check no types, and one face written as 6.0 would make the log faulty for good."""
    try:
        read_line(line.number, line.encode(), "")
    except Unreadable as error:
        raise TypeError(str(error)) from None


def encode(lines: Iterable[Line]) -> bytes:
    return b"".join(line.encode() + b"\n" for line in lines)


def save_copy(path: Path, lines: Iterable[Line]) -> None:
    Journal.create(path, encode(lines)).close()


def save_beside(path: Path, label: str, data: bytes) -> Path:
    aside = Journal.create_free(path.with_name(f"{path.name}.{label}-1"), data)
    aside.close()
    return aside.path
