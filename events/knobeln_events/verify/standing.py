"""Which lines of a log still stand, and which were taken back or corrected after a given line."""

from msgspec import Struct

from knobeln_events.format.line import Line
from knobeln_events.game.events import Corrected, Scored, TakenBack
from knobeln_events.game.rules import Box

from .history import History


class Cancelled(Struct, frozen=True):
    line: Line
    by: Line  # a take-back, or a correction on a pad


def standing_lines(history: History) -> list[Line]:
    """The lines after the first that were not taken back: one for each of `game.steps()`."""
    return _apply_take_backs(history)[0]


def box_lines(history: History) -> dict[tuple[int, Box], Line]:
    """For each seat and filled box, the line that gave the box its present points."""
    return _apply_corrections(history)[0]


def cancelled_after(history: History, number: int) -> list[Cancelled]:
    """The lines that stood at line `number` and no longer do. A correction that was undone cancels none."""
    earlier = history.until(number)
    stood = {line.number for line in standing_lines(earlier)}
    stood -= {each.line.number for each in _apply_corrections(earlier)[1]}
    cancelled = _apply_take_backs(history)[1] + _apply_corrections(history)[1]
    return sorted((each for each in cancelled if each.line.number in stood), key=lambda c: c.line.number)


def _apply_take_backs(history: History) -> tuple[list[Line], list[Cancelled]]:
    standing: list[Line] = []
    cancelled = []
    for line in history.lines[1:]:
        if isinstance(line.event, TakenBack):
            cancelled.append(Cancelled(standing.pop(), line))
        else:
            standing.append(line)
    return standing, cancelled


def _apply_corrections(history: History) -> tuple[dict[tuple[int, Box], Line], list[Cancelled]]:
    boxes: dict[tuple[int, Box], Line] = {}
    cancelled = []
    for line, (before, _after) in zip(standing_lines(history), history.game.steps(), strict=True):
        event = line.event
        if isinstance(event, Scored):
            boxes[before.seat, event.box] = line
        elif isinstance(event, Corrected):
            seat = before.names.index(event.player)
            cancelled.append(Cancelled(boxes.pop((seat, event.box)), line))
            boxes[seat, event.to or event.box] = line
    return boxes, cancelled
