"""Find the game that a bare `resume` means, without reading the finished ones."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from knobeln_events import KnobelnError, audit
from knobeln_events.verify.history import History

from .saved_games import saved_games

_END = 2048  # bytes: more than a first or a last line has


def latest_unfinished(has_seat: Callable[[History], bool]) -> Path:
    """The game played last that can go on here. `has_seat` is asked about live games."""
    newer: list[Path] = []
    for path in saved_games():
        if not _ends_finished(path) and _can_go_on(path, newer, has_seat):
            return path
        newer.append(path)
    raise KnobelnError("No saved game is unfinished. Start one with: knobeln play")


def _can_go_on(path: Path, newer: Sequence[Path], has_seat: Callable[[History], bool]) -> bool:
    try:
        found = audit(path)
    except KnobelnError:
        return False
    history = found.history
    if history is None or history.game.finished or (history.game.source.live and not has_seat(history)):
        return False
    # Such a file is never added to. If it was resumed, that was in a newer one with the same first line.
    read_only = found.fault or found.undone
    return not (read_only and any(history.lines[0].hash.encode() in _part(other, 0) for other in newer))


def _ends_finished(path: Path) -> bool:
    tail = _part(path, -_END)
    return tail.endswith(b"}\n") and tail.startswith(b'{"type":"game_ended"', tail.rfind(b"\n", 0, -1) + 1)


def _part(path: Path, offset: int) -> bytes:
    """A file's first bytes or, with a negative offset, its last."""
    try:
        with path.open("rb", buffering=0) as file:
            if offset:
                file.seek(max(file.seek(0, os.SEEK_END) + offset, 0))
            return file.read(_END)
    except OSError:
        return b""
