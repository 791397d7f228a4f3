"""Check a log that is not simply one sound event a line. It may be packaged, damaged or forged.

Two rules hold, whatever the form. Nothing that looks like an event is dropped in silence. And only a
readable event can count against a player: all else is damage.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import get_args

from msgspec.structs import replace

from knobeln_events.errors import N_, KnobelnError, Sentence
from knobeln_events.game.events import FORMAT
from knobeln_events.line import read_line
from knobeln_events.text import decode
from knobeln_events.unwrap import Joined, Part, Span, is_page, unpack

from .history import Audit, History, NoVerdict, follow
from .referee import Fault, FaultKind

# For a whole log, so that none can keep a referee waiting. A long guess counts as several.
_MOST_GUESSES, _BYTES_A_GUESS = 30_000, 512
_CHECKS = get_args(FaultKind)
_START = re.compile(r'"type":\s*"game_started"')
_FORMAT = re.compile(r'"format":\s*([0-9]{1,18})\s*[,}]')
_LOST_LETTERS = N_(
    "The line has letters that were damaged, or saved in an unknown encoding. "
    "Ask for the original file, or save it as UTF-8."
)


def recover(data: bytes, sound: int) -> list[Audit]:
    try:
        parts = [Part(data, sound=sound)] if sound else unpack(data)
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


def _audit_part(part: Part) -> tuple[Audit | None, Joined]:
    text = part.text()
    layout = Joined(text, part.lines_above)
    if part.aside or not layout.spans:
        return None, layout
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
            line = next(layout.readings(span))
        else:
            line, longer = _best_reading(layout, span, number, history, guesses)
            if isinstance(longer, History):
                history = longer
            elif _passes(longer) <= 1 and _has_lost_letters(line.decode(), history, part, text):
                fault, fault_end = Fault(number, "unreadable", Sentence(_LOST_LETTERS)), span[1]
                line = re.sub(rb"[\x80-\xff]+", "\ufffd".encode(), line)  # so that the copy is damaged too
            else:
                event = None if longer.damaged else read_line(number, line, "")[0].event
                fault, fault_end = replace(longer, event=event), span[1]
        copy += b"\n" * (number - previous) + (layout.only_event(span, line) if fault else line)
    for span in layout.events_below:
        if span != layout.spans[-1]:
            copy += b"\n" + next(layout.readings(span))
    copy += b"\n{" if layout.torn else b"\n"
    found = Audit(history, fault, layout.torn, (*part.undone, *undone), bytes(copy), part.name)
    if fault:
        _refuse_other_logs(layout, found, fault, fault_end)
    return found, layout


def _progress(found: Audit) -> tuple[int, bool]:
    """The number of sound lines, and whether the next is beyond what a wrong encoding could explain."""
    return len(found.history.lines if found.history else ()), not found.fault or _passes(found.fault) > 1


def _best_reading(
    layout: Joined, span: Span, number: int, history: History | None, guesses: Iterator[int]
) -> tuple[bytes, History | Fault]:
    """The way to join a wrapped event that passes the most checks, so that a fault has its real cause."""
    tried: list[tuple[bytes, Fault]] = []
    for text in layout.readings(span):
        found = follow(history, number, text)
        if isinstance(found, History) or _passes(found) > _CHECKS.index("signature"):
            return text, found
        tried.append((text, found))
        if next(islice(guesses, len(text) // _BYTES_A_GUESS, None), None) is None:
            raise NoVerdict(
                "Line {line} is wrapped in so many places that its spaces cannot be restored. "
                "Ask for the file as an attachment.",
                line=number,
            )
    return max(tried, key=lambda each: _passes(each[1]))


def _has_lost_letters(line: str, history: History | None, part: Part, text: str) -> bool:
    """Whether a line may fail only because its letters were read in another encoding than their own."""
    strange = {letter for letter in line if not letter.isascii()}
    strange -= set("".join(history.game.names) if history else "")
    unmarked = b"\0" not in part.data and text.encode().strip(b"\n") not in part.data
    return "\ufffd" in strange or bool(strange and unmarked)


def _passes(fault: Fault) -> int:
    return _CHECKS.index(fault.kind)


def _refuse_other_logs(layout: Joined, found: Audit, fault: Fault, fault_end: int) -> None:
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
        return Sentence(
            "The file is UTF-32, or UTF-16 that is cut or has no byte order mark. Save it as UTF-8."
        )
    if '"hash"' in text and '"type"' in text:
        return Sentence("The first line, game_started, is missing. Ask for a whole copy of the log.")
    if any(is_page(part.data) for part in parts):
        return Sentence(
            "This page carries no log, and its text proves nothing. Ask for the game's .jsonl file."
        )
    if part.undone:
        return Sentence("Nothing in this archive or mail is a Knobeln log. Check that it is the right one.")
    if text:
        return Sentence("This is not a Knobeln log: it has no game_started. Check that it is the right file.")
    return Sentence("The file is empty. Ask for another copy of the log.")
