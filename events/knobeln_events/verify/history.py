"""The sound lines of one game, and the game that they fold to."""

from collections.abc import Iterable, Iterator
from typing import cast

from knobeln_events.game.events import Event, GameStarted
from knobeln_events.game.state import Game, begin, evolve
from knobeln_events.line import Line, Unreadable, link, read_line, receipt

from .referee import Fault, objection


class History:
    """Kept in memory. A `Log` is what writes one to a file."""

    def __init__(self, first: Line) -> None:
        assert isinstance(first.event, GameStarted)
        self.lines = [first]
        self.game = begin(first.event)

    @classmethod
    def of(cls, lines: Iterable[Line]) -> "History":
        """Fold lines that are known to be sound."""
        first, *later = lines
        history = cls(first)
        for line in later:
            history.add(line)
        return history

    @property
    def receipt(self) -> str:
        return receipt(self.lines[-1].hash)

    @property
    def sealed(self) -> bool:
        """True if the last line is an end that the game's keeper signed."""
        return bool(self.game.start.keeper and self.lines[-1].signatures)

    def add(self, line: Line) -> None:
        """Append a line that `decide` caused or that `examine` passed."""
        self.game = evolve(self.game, line.event)
        self.lines.append(line)

    def next_line(self, event: Event) -> Line:
        """The unsigned line that would record an event next."""
        return self.next_lines([event])[0]

    def next_lines(self, events: Iterable[Event]) -> list[Line]:
        lines = self.lines[-1:]
        for event in events:
            lines.append(Line(lines[-1].number + 1, event, link(lines[-1].hash, event)))
        return lines[1:]

    def walk(self) -> Iterator[tuple[Line, Game, Game]]:
        """Each line after the first, with the game before and after it."""
        before = begin(self.game.start)
        for line in self.lines[1:]:
            after = evolve(before, line.event)
            yield line, before, after
            before = after

    def until(self, number: int) -> "History":
        """The history up to and including the line with this number."""
        return History.of([self.lines[0], *(line for line in self.lines[1:] if line.number <= number)])

    def copy(self) -> "History":
        copy = History(self.lines[0])
        copy.lines, copy.game = self.lines[:], self.game
        return copy

    def line_with(self, code: str) -> Line | None:
        """The line that has this receipt."""
        return next((line for line in self.lines if receipt(line.hash) == code), None)

    def last_signed(self) -> dict[str, int]:
        """The number of the last line that each player of a live game signed."""
        return {name: line.number for line in self.lines for name in line.signatures or ()}


def first_line(start: GameStarted) -> Line:
    return Line(1, start, link("", start))


def follow(
    history: History | None, texts: Iterable[bytes], number: int = 1
) -> tuple[History | None, Fault | None]:
    """Check lines of UTF-8 from this number on, and add them to the history up to the first fault."""
    game, previous = (history.game, history.lines[-1].hash) if history else (None, "")
    read, damage = [], None
    try:  # reading all lines before judging any is quicker than doing both by turns
        for at, text in enumerate(texts, number):
            read.append(last := read_line(at, text, previous))
            previous = last[0].hash
    except Unreadable as error:
        damage = Fault(at, "unreadable", error.sentence)
    for line, chained in read:
        if found := objection(game, line, chained):
            return history, Fault(line.number, *found, game.round if game and not game.over else None)
        if history:
            history.add(line)
        else:
            history = History(line)
        game = history.game
    return history, damage


def examine(history: History | None, number: int, text: bytes) -> Line | Fault:
    """Check a history's next line without adding it."""
    longer, fault = follow(history and history.copy(), [text], number)
    return fault or cast(History, longer).lines[-1]
