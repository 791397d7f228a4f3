"""Check a log that is not simply one sound event a line. It may be packaged, faulty or both."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import islice
from typing import get_args

from knobeln_events.errors import KnobelnError
from knobeln_events.format.decode import decode
from knobeln_events.format.diagnose import refuse_format, refuse_newer
from knobeln_events.format.line import Line, is_json
from knobeln_events.format.packaging.containers import unpack
from knobeln_events.format.packaging.layout import FORMAT_FIELD, Layout, find_events
from knobeln_events.format.packaging.wrapping import names_in, readings, unwrapped

from .audit import Audit
from .fault import Fault, FaultKind
from .history import History, examine

# For a whole file, so that none can keep a referee waiting. A long guess counts as several.
_MOST_GUESSES, _BYTES_A_GUESS = 30_000, 512
_CHECKS = get_args(FaultKind)


def audit_packaged(data: bytes) -> Audit:
    contents = unpack(data)
    text = decode(contents.data)
    layout = find_events(text, contents.lines_above)
    for _number, passage in layout.passages:
        refuse_newer(unwrapped(passage))
    last = layout.passages[-1][1]
    for field in FORMAT_FIELD.finditer(layout.rest if is_json(unwrapped(last)) else last + layout.rest):
        refuse_format(int(field[1]))

    history, fault, lines = _examine_all(layout)
    # A game_started that is chained to the line before it was forged into this game.
    if layout.second_game and not (fault and (fault.line, fault.kind) == (layout.second_game, "rule")):
        raise KnobelnError(
            "The file holds two games: the second starts at line {line}. Save each in a file of its own.",
            line=layout.second_game,
        )
    undone = (*contents.undone, *layout.undone)
    if layout.undone or contents.lines_above:
        return Audit(history, fault, layout.torn, undone, _at_their_numbers(lines) + layout.rest)
    return Audit(history, fault, bool(text.fragment), undone, contents.data)


def _examine_all(layout: Layout) -> tuple[History | None, Fault | None, list[tuple[int, bytes]]]:
    """The sound part, the first fault, and each passage as one line."""
    history, guesses, lines = None, iter(range(_MOST_GUESSES)), []
    for at, (number, passage) in enumerate(layout.passages):
        if number == layout.second_game:
            passage = unwrapped(passage)  # no reading of it can follow the first game
        text, line = _best_reading(history, number, passage, history.game.names if history else (), guesses)
        if history is None and isinstance(line, Fault) and line.kind == "signature":
            text, line = _best_reading(None, number, passage, names_in(text), guesses)
        lines.append((number, text))
        if isinstance(line, Fault):
            return history, line, lines + [(n, unwrapped(later)) for n, later in layout.passages[at + 1 :]]
        if history is None:
            history = History(line)
        else:
            history.add(line)
    return history, None, lines


def _best_reading(
    history: History | None, number: int, passage: bytes, names: Sequence[str], guesses: Iterator[int]
) -> tuple[bytes, Line | Fault]:
    """The way to join a wrapped event that passes the most checks, so that a fault has its real cause."""
    if b"\n" not in passage:
        return passage, examine(history, number, passage)
    best: tuple[bytes, Fault] | None = None
    for text in readings(passage, names):
        line = examine(history, number, text)
        if isinstance(line, Line) or _CHECKS.index(line.kind) > _CHECKS.index("signature"):
            return text, line
        if line.kind == "signature" and not names:
            return text, line  # the names are right now, and the caller tries again with them
        if best is None or _CHECKS.index(line.kind) > _CHECKS.index(best[1].kind):
            best = text, line
        if next(islice(guesses, len(text) // _BYTES_A_GUESS, None), None) is None:
            raise KnobelnError(
                "Line {line} is wrapped in so many places that its spaces cannot be restored. "
                "Ask for the file as an attachment.",
                line=number,
            )
    assert best, "there is always one reading"
    return best


def _at_their_numbers(lines: list[tuple[int, bytes]]) -> bytes:
    """Blank lines take the place of the packaging, so that a verdict on the copy names the same lines."""
    copy, previous = BytesIO(), 1
    for number, text in lines:
        copy.write(b"\n" * (number - previous) + text)
        previous = number
    return copy.getvalue() + b"\n"
