"""Read a whole log: its sound part, and its first fault."""

import re
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from msgspec import Struct
from msgspec.structs import replace

from knobeln_events.errors import FaultyLog, KnobelnError, cause
from knobeln_events.format.decode import LARGEST_FILE, Decoded, decode, refuse_large_file, refuse_long_lines
from knobeln_events.format.diagnose import diagnosis, refuse_newer, starts_game
from knobeln_events.sentence import N_, Sentence

from .fault import Fault
from .history import History, examine

TORN = N_("The file ends in half a line, as a crash leaves it. That line does not count.")


class Audit(Struct, frozen=True):
    history: History | None  # the sound part; None if the very first line is at fault
    fault: Fault | None
    torn: bool  # the file ends in half a line, as a crash leaves it; this is no fault
    undone: tuple[Sentence, ...] = ()  # the packaging that was removed to reach the log
    data: bytes = b""  # the whole log without that packaging, faulty lines too

    @property
    def warnings(self) -> tuple[Sentence, ...]:
        """All that was undone or set aside in order to read the file."""
        return (*self.undone, Sentence(TORN)) if self.torn else self.undone

    def __repr__(self) -> str:
        return f"<Audit game={self.history and self.history.game!r} fault={self.fault!r} torn={self.torn}>"


def audit(path: str | PathLike[str]) -> Audit:
    """Check every line of a file. Raises `KnobelnError` if it cannot be read as a log at all."""
    try:
        with Path(path).open("rb") as file:
            data = read_limited(file)
    except OSError as error:
        raise read_error(error) from None
    return audit_bytes(data)


def read_limited(file: BinaryIO) -> bytes:
    """All of a file, or enough to show that it is over the limit."""
    # Most logs are small, and a buffer as large as the limit takes time to make.
    data = file.read(2**17)
    return data + file.read(LARGEST_FILE) if len(data) == 2**17 else data


def audit_bytes(data: bytes) -> Audit:
    """Check a file's contents, in whatever packaging. A clean, sound log takes the short way."""
    refuse_large_file(data)
    with suppress(KnobelnError):
        text = decode(data)
        found = audit_text(text)
        if not found.fault and not (found.torn and _is_sign_off(text.fragment)):
            return replace(found, data=data)
    from .packaged import audit_packaged

    return audit_packaged(data)


def audit_text(text: Decoded) -> Audit:
    """Check a text that has one event a line."""
    refuse_long_lines(text.whole)
    history, torn = None, bool(text.fragment)
    for number, written in text.lines():
        line = examine(history, number, written)
        if isinstance(line, Fault):
            if history is None and not starts_game(written):
                break
            refuse_newer(written)
            return Audit(history, line, torn)
        if history is None:
            history = History(line)
        else:
            history.add(line)
    if history is None:
        raise diagnosis(text)
    return Audit(history, None, torn)


def read_error(error: OSError) -> KnobelnError:
    if isinstance(error, FileNotFoundError):
        return KnobelnError("There is no such file. Check its name, or look it up with: knobeln list")
    return KnobelnError(
        "The file cannot be read: {cause}. Check its name and permissions.", cause=cause(error)
    )


def fault_error(found: Audit) -> FaultyLog:
    """For a caller that cannot go on with a faulty log."""
    return FaultyLog("The log has a fault at {fault}", fault=found.fault and found.fault.sentence)


def _is_sign_off(fragment: bytes) -> bool:
    """True for words such as "Sent from my phone", which no crash leaves."""
    return b" " in fragment.strip() and not re.search(rb'[{"\0]', fragment)
