"""Read a log's file: its sound part, and its first fault. The log may be packaged, damaged or forged.

Two rules hold, whatever the form. Nothing that looks like an event is dropped in silence. And only a
readable event can count against a player: all else is damage.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from os import PathLike
from typing import TYPE_CHECKING, BinaryIO, get_args

from msgspec import Struct
from msgspec.structs import replace

from knobeln_events.errors import KnobelnError, Sentence, cause
from knobeln_events.game.events import FORMAT
from knobeln_events.line import read_line
from knobeln_events.text import LARGEST_FILE, LONGEST_LINE

from .history import History, follow
from .referee import Fault, FaultKind

if TYPE_CHECKING:
    from knobeln_events.unwrap import Joined, Span

# For a whole log, so that none can keep a referee waiting. A long guess counts as several.
_MOST_GUESSES, _BYTES_A_GUESS = 30_000, 512
_CHECKS = get_args(FaultKind)


class Audit(Struct, frozen=True):
    """The result of reading a log."""

    history: History | None  # the sound part; None if the very first line is at fault
    fault: Fault | None
    torn: bool  # the file ends in half a line, as a crash leaves it; this is no fault
    undone: tuple[Sentence, ...] = ()  # the packaging that was removed to reach the log
    data: bytes = b""  # the log's lines in UTF-8, faulty ones too, and no other text
    name: str = ""  # of this copy, in a report that carries several

    @property
    def warnings(self) -> tuple[Sentence, ...]:
        """All that was undone or set aside in order to read the file."""
        torn = Sentence("The file ends in half a line, as a crash leaves it. That line does not count.")
        return (*self.undone, torn) if self.torn else self.undone

    def __repr__(self) -> str:
        return f"<Audit game={self.history and self.history.game!r} fault={self.fault!r} torn={self.torn}>"


class NoVerdict(KnobelnError):
    """A file cannot be judged as a whole. That must not hide a fault, or anyone could by adding a line."""

    before: Audit | None = None  # the log's audit, if it has a fault whatever the rest of the file means

    def after(self, before: Audit | None) -> NoVerdict:
        self.before = before
        return self


def audit(path: str | PathLike[str]) -> Audit:
    """Check every line of a file. Raises `KnobelnError` if it cannot be read as a log at all."""
    return audit_bytes(read_file(path))


def audit_bytes(data: bytes) -> Audit:
    first, *others = audit_copies(data)
    if any(other.data != first.data for other in others):
        raise NoVerdict("The report carries several copies. Use knobeln verify, or download one from it.")
    return first


def audit_copies(data: bytes) -> list[Audit]:
    """The one log in a file, however it is packaged, or each copy that a report carries."""
    if len(data) > LARGEST_FILE:
        raise NoVerdict(
            "The file is over {limit} MiB, the limit for a log. Check that it is the right file.",
            limit=LARGEST_FILE >> 20,
        )
    if len(data) > LONGEST_LINE and max(map(len, BytesIO(data))) > LONGEST_LINE:
        return _recover(data, 0)
    history, fault = follow(None, map(bytes.strip, BytesIO(data)))
    if history and not fault:
        return [Audit(history, None, False, data=data)]
    return _recover(data, sum(map(len, islice(BytesIO(data), len(history.lines) if history else 0))))


def read_file(path: str | PathLike[str]) -> bytes:
    try:
        with open(path, "rb") as file:  # noqa: PTH123 (a new Path for each of many files is slow)
            return read_limited(file)
    except OSError as error:
        raise read_error(error) from None


def read_error(error: OSError) -> KnobelnError:
    if isinstance(error, FileNotFoundError):
        return KnobelnError("There is no such file. Check its name, or look it up with: knobeln list")
    return KnobelnError(
        "The file cannot be read: {cause}. Check its name and permissions.", cause=cause(error)
    )


def read_limited(file: BinaryIO) -> bytes:
    """All of a file, or enough to show that it is over the limit."""
    # Most logs are small, and a buffer as large as the limit takes time to make.
    data = file.read(2**17)
    return data + file.read(LARGEST_FILE) if len(data) == 2**17 else data


def _recover(data: bytes, sound: int) -> list[Audit]:
    """Check a file that is not simply one sound event a line, beyond its first `sound` bytes."""
    from knobeln_events.unwrap import Joined, Part, unpack  # mail and archives are slow to import

    try:
        parts = [Part(data, sound=sound)] if sound else unpack(data)
        texts = [Joined(part) for part in parts]
    except KnobelnError as error:
        raise NoVerdict.saying(error.sentence) from None
    logs = [(_audit_text(text), text) for text in texts if text.spans and not text.part.aside]
    if not logs:
        raise NoVerdict.saying(_why_no_log(texts))
    judged = [log for log in logs if log[0].name] or [max(logs, key=lambda log: _progress(log[0]))]
    audits = [found for found, _text in judged]
    hashes = set().union(*(text.hashes for _found, text in judged))
    faulty = [None, *(found.fault and found.fault.event for found in audits)]
    if any(text.has_stray_hash(hashes) for text in texts) or any(
        found.fault and found.fault.event not in faulty for found, _text in logs
    ):
        raise NoVerdict(
            "The file holds more than one log, or has lines out of place. "
            "Save each log by itself, or ask for the original file as an attachment."
        ).after(audits[0] if audits[0].fault and not audits[0].fault.damaged else None)
    return audits


def _audit_text(text: Joined) -> Audit:
    undone, numbers = (*text.part.undone, *text.undone), [text.number(start) for start, _end in text.spans]
    if len(set(numbers)) < len(numbers):
        # Receipts, claims and signatures are compared by line number, so no two events may share one.
        numbers = list(range(1, len(numbers) + 1))
        undone = (*undone, Sentence("Several events share a line, so line numbers count events here."))
    history, fault, fault_end, guesses = None, None, 0, iter(range(_MOST_GUESSES))
    # Blank lines take the place of the packaging, so that a verdict on the copy names the same lines.
    copy = bytearray()
    for span, number, previous in zip(text.spans, numbers, [1, *numbers], strict=False):
        if fault:
            line = next(text.readings(span))
        else:
            names = history.game.names if history else ()
            line, history, fault = _best_reading(text, span, number, history, guesses)
            fault_end = span[1]
            if fault and not _is_chained(fault) and text.has_lost_letters(line, names):
                reason = Sentence(
                    "The line has letters that were damaged, or saved in an unknown encoding. "
                    "Ask for the original file, or save it as UTF-8."
                )
                fault = Fault(number, "unreadable", reason)
                line = re.sub(rb"[\x80-\xff]+", "\ufffd".encode(), line)  # so that the copy is damaged too
            elif fault and not fault.damaged:
                fault = replace(fault, event=read_line(number, line, "")[0].event)
        copy += b"\n" * (number - previous) + (text.only_event(span, line) if fault else line)
    below = (next(text.readings(span)) for span in text.events_below if span != text.spans[-1])
    copy += b"\n".join([b"", *below, b"{" if text.torn else b""])
    found = Audit(history, fault, text.torn, undone, bytes(copy), text.part.name)
    if fault:
        _refuse_other_logs(text, found, fault, fault_end)
    return found


def _best_reading(
    text: Joined, span: Span, number: int, history: History | None, guesses: Iterator[int]
) -> tuple[bytes, History | None, Fault | None]:
    """The way to join a wrapped event that passes the most checks, so that a fault has its real cause."""
    tried: list[tuple[bytes, History | None, Fault]] = []
    for line in text.readings(span):
        history, fault = follow(history, [line], number)
        if not fault or _CHECKS.index(fault.kind) > _CHECKS.index("signature"):
            return line, history, fault
        tried.append((line, history, fault))
        if next(islice(guesses, len(line) // _BYTES_A_GUESS, None), None) is None:
            raise NoVerdict(
                "Line {line} is wrapped in so many places that its spaces cannot be restored. "
                "Ask for the file as an attachment.",
                line=number,
            )
    return max(tried, key=lambda each: _CHECKS.index(each[2].kind))


def _is_chained(fault: Fault) -> bool:
    """True if the line's hash fits, so that no damage on the way can explain the fault."""
    return fault.kind not in ("unreadable", "hash")


def _progress(found: Audit) -> tuple[int, bool]:
    return len(found.history.lines if found.history else ()), not found.fault or _is_chained(found.fault)


def _refuse_other_logs(text: Joined, found: Audit, fault: Fault, fault_end: int) -> None:
    """Raise if the fault may be where a newer format or a second game begins, or if one of them follows."""
    first, rest = text.spans[0]
    for field in re.compile(r'"format":\s*([0-9]{1,18})\s*[,}]').finditer(text.text, first):
        if int(field[1]) > FORMAT:
            raise NoVerdict(
                "The log has format {format}, so it needs a newer version of Knobeln. Upgrade to open it.",
                format=int(field[1]),
            ).after(found if fault_end <= field.start() else None)
    second = re.compile(r'"type":\s*"game_started"').search(text.text, rest)
    # A game_started that is chained to the line before it was forged into this game.
    forged = second and second.start() < fault_end and _is_chained(fault)
    if second and not forged and '"started_at"' in text.text[rest:]:
        raise NoVerdict(
            "The file holds two games: the second starts at line {line}. Save each in a file of its own.",
            line=text.number(second.start()),
        ).after(found if fault_end <= second.start() and not fault.damaged else None)


def _why_no_log(texts: list[Joined]) -> Sentence:
    best = next((each for each in texts if "game_started" in each.text), texts[0])
    text, part = best.text, best.part
    if "game_started" in text:
        if text.startswith("{") and b"\n" not in part.data.lstrip():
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
    if "<!doctype html" in text[:100].lower():
        return Sentence(
            "This page carries no log, and its text proves nothing. Ask for the game's .jsonl file."
        )
    if part.undone:
        return Sentence("This archive or mail has no Knobeln log. Give a workbook to knobeln import.")
    if text:
        return Sentence("This is not a Knobeln log: it has no game_started. Give a sheet to knobeln import.")
    return Sentence("The file is empty. Ask for another copy of the log.")
