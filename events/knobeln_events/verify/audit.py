"""Read a whole log: its sound part, and its first fault."""

from os import PathLike
from pathlib import Path

from msgspec import Struct

from knobeln_events.errors import FaultyLog, KnobelnError, cause
from knobeln_events.format.decode import LARGEST_FILE, Decoded, decode
from knobeln_events.format.diagnose import refuse_newer, require_log
from knobeln_events.sentence import N_, Sentence

from .fault import Fault
from .history import History, examine

TORN = N_("The file ends in half a line, as a crash leaves it. That line does not count.")


class Audit(Struct, frozen=True):
    history: History | None  # the sound part; None if the very first line is at fault
    fault: Fault | None
    torn: bool  # the file ends in half a line, as a crash leaves it; this is no fault
    undone: tuple[Sentence, ...] = ()  # the packaging that was removed to reach the log

    @property
    def warnings(self) -> tuple[Sentence, ...]:
        """All that was undone or set aside in order to read the file."""
        return (*self.undone, Sentence(TORN)) if self.torn else self.undone


def audit(path: str | PathLike[str]) -> Audit:
    """Check every line of a file. Raises `KnobelnError` if it cannot be read as a log at all."""
    try:
        with Path(path).open("rb") as file:
            # Most logs are small, and a buffer as large as the limit is not free.
            data = file.read(2**17)
            if len(data) == 2**17:
                data += file.read(LARGEST_FILE)
    except FileNotFoundError:
        raise KnobelnError(
            "There is no such file. Check its name, or look it up with: knobeln list"
        ) from None
    except OSError as error:
        raise KnobelnError(
            "The file cannot be read: {cause}. Check its name and permissions.", cause=cause(error)
        ) from None
    return audit_text(decode(data))


def fault_error(found: Audit) -> FaultyLog:
    """For a caller that cannot go on with a faulty log."""
    return FaultyLog("The log has a fault at {fault}", fault=found.fault and found.fault.sentence)


def audit_text(text: Decoded) -> Audit:
    require_log(text)
    history, torn = None, bool(text.fragment)
    for number, written in text.lines():
        line = examine(history, number, written)
        if isinstance(line, Fault):
            refuse_newer(written)
            return Audit(history, line, torn)
        if history is None:
            history = History(line)
        else:
            history.add(line)
    return Audit(history, None, torn)
