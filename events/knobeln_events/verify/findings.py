"""What reading a log can come to."""

from msgspec import Struct

from knobeln_events.errors import KnobelnError
from knobeln_events.sentence import N_, Sentence

from .fault import Fault
from .history import History

_TORN = N_("The file ends in half a line, as a crash leaves it. That line does not count.")


class Audit(Struct, frozen=True):
    history: History | None  # the sound part; None if the very first line is at fault
    fault: Fault | None
    torn: bool  # the file ends in half a line, as a crash leaves it; this is no fault
    undone: tuple[Sentence, ...] = ()  # the packaging that was removed to reach the log
    data: bytes = b""  # the log's lines in UTF-8, faulty ones too, and no other text
    name: str = ""  # of this copy, in a report that carries several

    @property
    def warnings(self) -> tuple[Sentence, ...]:
        """All that was undone or set aside in order to read the file."""
        return (*self.undone, Sentence(_TORN)) if self.torn else self.undone

    def __repr__(self) -> str:
        return f"<Audit game={self.history and self.history.game!r} fault={self.fault!r} torn={self.torn}>"


class NoVerdict(KnobelnError):
    """A file cannot be judged as a whole. That must not hide a fault, or anyone could by adding a line."""

    before: Audit | None = None  # the log's audit, if it has a fault whatever the rest of the file means
