"""What the archive's messages for one game add up to. Anyone can write there, so nothing is trusted."""

from collections.abc import Iterator, Sequence

import msgspec
from msgspec import Raw, Struct

from knobeln_events import Game, GameStarted, evolve, fold
from knobeln_events.format.line import Line, Unreadable, read_line
from knobeln_events.verify.copies import Weighing, weigh
from knobeln_events.verify.history import History
from knobeln_events.verify.referee import objection

ID_DIGITS = 32
MOST_VERSIONS = 10  # a player can sign any number of them
_LINES_IN_A_BATCH = 100


class Batch(Struct, frozen=True):
    """One message in the archive."""

    after: str  # the hash of the line before these; empty at the start
    lines: list[Raw]


class _Step(Struct, frozen=True):
    line: Line
    game: Game
    before: "_Step | None"


def game_id(first: Line) -> str:
    return first.hash[:ID_DIGITS]


def batches(lines: Sequence[Line], start: int) -> Iterator[bytes]:
    """The messages that hold a log's lines from this index on."""
    for at in range(start, len(lines), _LINES_IN_A_BATCH):
        texts = [Raw(line.encode()) for line in lines[at : at + _LINES_IN_A_BATCH]]
        yield msgspec.json.encode(Batch(lines[at - 1].hash if at else "", texts))


class Versions:
    """Every sound line of one game. They form a single log, unless a player has signed a second version."""

    def __init__(self, id: str) -> None:
        self.id = id
        self._steps: dict[str, _Step] = {}
        self._ends: dict[str, _Step] = {}

    def __len__(self) -> int:
        return len(self._ends)

    @property
    def line_count(self) -> int:
        return len(self._steps)

    def has(self, line: Line) -> bool:
        return line.hash in self._steps

    def take(self, message: bytes) -> bool:
        """Keep the lines that the referee accepts, and skip the rest. True if any was new."""
        try:
            batch = msgspec.json.decode(message, type=Batch)
        except (ValueError, RecursionError):
            return False
        known, step = len(self._steps), self._steps.get(batch.after)
        for text in batch.lines if step or not batch.after else ():
            if (step := self._follow(step, bytes(text))) is None:
                break
        return len(self._steps) > known

    def weighed(self) -> tuple[list[History], Weighing]:
        """The best supported versions in that order, and the ruling on them all. There must be one."""
        histories = list(map(_history, self._ends.values()))
        ruling = weigh(histories)
        return [histories[index] for index in ruling.versions[:MOST_VERSIONS]], ruling

    def _follow(self, before: _Step | None, text: bytes) -> _Step | None:
        number, previous = (before.line.number + 1, before.line.hash) if before else (1, "")
        try:
            line, chained = read_line(number, text, previous)
        except Unreadable:
            return None
        if chained and line.hash in self._steps:
            return self._steps[line.hash]
        if objection(before.game if before else None, line, chained):
            return None
        game = evolve(before.game, line.event) if before else fold([line.event])
        if isinstance(line.event, GameStarted) and not (game.source.live and game_id(line) == self.id):
            return None
        self._ends.pop(previous, None)
        self._steps[line.hash] = self._ends[line.hash] = _Step(line, game, before)
        return self._steps[line.hash]


def _history(end: _Step) -> History:
    later = []
    while end.before:
        later.append(end.line)
        end = end.before
    history = History(end.line)
    for line in reversed(later):
        history.add(line)
    return history
