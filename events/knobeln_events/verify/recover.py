"""Check a log that is not simply one sound event a line. It may be packaged, damaged or forged.

Two rules hold, whatever the form. Nothing that looks like an event is dropped in silence. And only a
readable event can count against a player: all else is damage.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import get_args

from msgspec.structs import replace

from knobeln_events.errors import KnobelnError
from knobeln_events.format.containers import Part, is_page, unpack
from knobeln_events.format.layout import Layout, Span
from knobeln_events.format.line import Line, read_line
from knobeln_events.format.text import decode, decode_as, encoding_of
from knobeln_events.game.events import FORMAT
from knobeln_events.sentence import N_, Sentence

from .fault import Fault, FaultKind
from .findings import Audit, NoVerdict
from .history import History, examine

# For a whole log, so that none can keep a referee waiting. A long guess counts as several.
_MOST_GUESSES, _BYTES_A_GUESS = 30_000, 512
_CHECKS = get_args(FaultKind)
_START = re.compile(r'"type":\s*"game_started"')
_FORMAT = re.compile(r'"format":\s*([0-9]{1,18})\s*[,}]')
_LOST_LETTERS = N_(
    "The line has letters that were damaged, or saved in an unknown encoding. "
    "Ask for the original file, or save it as UTF-8."
)


def recover(data: bytes) -> list[Audit]:
    try:
        parts = unpack(data)
        read = [_audit_part(part) for part in parts]
    except KnobelnError as error:
        raise error if isinstance(error, NoVerdict) else _no_verdict(error.sentence) from None
    logs = [(found, layout) for found, layout in read if found]
    if not logs:
        raise _no_verdict(_why_no_log(parts))
    judged = [log for log in logs if log[0].name] or [max(logs, key=lambda log: _progress(log[0]))]
    audits = [found for found, _layout in judged]
    hashes = set().union(*(layout.hashes for _found, layout in judged))
    faulty = [None, *(found.fault and found.fault.event for found in audits)]
    for found, layout in read:
        if layout.has_stray_hash(hashes) or (found and found.fault and found.fault.event not in faulty):
            reason = Sentence(
                "The file holds more than one log, or has lines out of place. "
                "Save each log by itself, or ask for the original file as an attachment."
            )
            raise _no_verdict(reason, audits[0] if audits[0].fault and not audits[0].fault.damaged else None)
    return audits


def _audit_part(part: Part) -> tuple[Audit | None, Layout]:
    """The hashes decide between encodings. The first two bytes are asked too, as a crash can cut UTF-16."""
    guess = encoding_of(part.data)
    marked = encoding_of(part.data[:2]) if b"\0" in part.data else guess
    read = []
    for encoding in dict.fromkeys(["utf_8", guess, marked]):
        layout = Layout(decode_as(encoding, part.data), part.lines_above)
        read.append(
            (_audit_layout(layout, part, encoding) if layout.spans and not part.aside else None, layout)
        )
    return max(read, key=lambda each: (_progress(each[0]), -each[1].text.count("\0")))


def _progress(found: Audit | None) -> tuple[int, bool]:
    """The number of sound lines, and whether the next is beyond what a wrong encoding could explain."""
    if found is None:
        return -1, False
    return len(found.history.lines if found.history else ()), not found.fault or _passes(found.fault) > 1


def _audit_layout(layout: Layout, part: Part, encoding: str) -> Audit:
    undone, numbers = layout.undone, [layout.number(start) for start, _end in layout.spans]
    if len(set(numbers)) < len(numbers):
        # Receipts, claims and signatures are compared by line number, so no two events may share one.
        numbers = list(range(1, len(numbers) + 1))
        undone = [*undone, Sentence("Several events share a line, so line numbers count events here.")]
    history, fault, fault_end, guesses = None, None, 0, iter(range(_MOST_GUESSES))
    # Blank lines take the place of the packaging, so that a verdict on the copy names the same lines.
    copy = bytearray()
    for span, number, previous in zip(layout.spans, numbers, [1, *numbers], strict=False):
        if fault:
            text = next(layout.readings(span))
        else:
            text, line = _best_reading(layout, span, number, history, guesses)
            if isinstance(line, Fault):
                event = None if line.damaged else read_line(number, text, "")[0].event
                fault, fault_end = replace(line, event=event), span[1]
            elif history is None:
                history = History(line)
            else:
                history.add(line)
        copy += b"\n" * (number - previous) + text
    copy += f"\n{layout.rest}".encode(errors="surrogateescape")
    data = bytes(copy) if undone or part.lines_above else part.data
    found = Audit(history, fault, layout.torn, (*part.undone, *undone), data, encoding, part.name)
    if fault:
        _refuse_other_logs(layout, found, fault, fault_end)
    return found


def _best_reading(
    layout: Layout, span: Span, number: int, history: History | None, guesses: Iterator[int]
) -> tuple[bytes, Line | Fault]:
    """The way to join a wrapped event that passes the most checks, so that a fault has its real cause."""
    best: tuple[bytes, Fault] | None = None
    for text in layout.readings(span):
        line = examine(history, number, text)
        if isinstance(line, Line) or _passes(line) > _CHECKS.index("signature"):
            return text, line
        if best is None or _passes(line) > _passes(best[1]):
            best = text, line
        if next(islice(guesses, len(text) // _BYTES_A_GUESS, None), None) is None:
            raise NoVerdict(
                "Line {line} is wrapped in so many places that its spaces cannot be restored. "
                "Ask for the file as an attachment.",
                line=number,
            )
    assert best, "there is always one reading"
    if "\ufffd" in best[0].decode(errors="replace") and _passes(best[1]) <= 1:
        return best[0], Fault(number, "unreadable", Sentence(_LOST_LETTERS))
    return best


def _passes(fault: Fault) -> int:
    return _CHECKS.index(fault.kind)


def _refuse_other_logs(layout: Layout, found: Audit, fault: Fault, fault_end: int) -> None:
    """Raise if the fault may be where a newer format or a second game begins, or if one of them follows."""
    for field in _FORMAT.finditer(layout.text, layout.spans[0][0]):
        if int(field[1]) > FORMAT:
            reason = Sentence(
                "The log has format {format}, so it needs a newer version of Knobeln. Upgrade to open it.",
                format=int(field[1]),
            )
            raise _no_verdict(reason, found if fault_end <= field.start() else None)
    second = _START.search(layout.text, layout.spans[0][1])
    # A game_started that is chained to the line before it was forged into this game.
    if (
        second
        and not (second.start() < fault_end and _passes(fault) > 1)
        and '"started_at"' in layout.text[layout.spans[0][1] :]
    ):
        reason = Sentence(
            "The file holds two games: the second starts at line {line}. Save each in a file of its own.",
            line=layout.number(second.start()),
        )
        raise _no_verdict(reason, found if fault_end <= second.start() and not fault.damaged else None)


def _no_verdict(reason: Sentence, before: Audit | None = None) -> NoVerdict:
    error = NoVerdict.saying(reason)
    error.before = before
    return error


def _why_no_log(parts: list[Part]) -> Sentence:
    part = next((part for part in parts if b"game_started" in part.data), parts[0])
    text = decode(part.data).lstrip()
    if "game_started" in text:
        if text.startswith("{") and "\n" not in text:
            return Sentence("The file ends inside its first line. Ask for a whole copy of the log.")
        return Sentence(
            "The first line, game_started, is damaged or out of place. Ask for the file as an attachment."
        )
    if "game_started" in text.replace("\0", ""):
        return Sentence("The file is UTF-32, or UTF-16 without a byte order mark. Save it as UTF-8.")
    if '"hash"' in text and '"type"' in text:
        return Sentence("The first line, game_started, is missing. Ask for a whole copy of the log.")
    if any(is_page(part.data) and b'<section id="verdict"' in part.data for part in parts):
        return Sentence(
            "This is a Knobeln report that carries no log, as version 1.0 wrote them. "
            "Its text proves nothing. Ask for the game's .jsonl file."
        )
    if part.undone:
        return Sentence("Nothing in this archive or mail is a Knobeln log. Check that it is the right one.")
    if text:
        return Sentence("This is not a Knobeln log: it has no game_started. Check that it is the right file.")
    return Sentence("The file is empty. Ask for another copy of the log.")
