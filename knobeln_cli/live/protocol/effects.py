"""What the protocol asks its runner to do. Each effect is done, and on disk, before the next begins."""

from collections.abc import Sequence

from msgspec import Struct

from knobeln_events.format.line import Line
from knobeln_events.sentence import Sentence

from .messages import Message


class Append(Struct, frozen=True):
    line: Line


class NoteStart(Struct, frozen=True):
    """Remember the one first line that this anchor is signed into."""

    hash: str


class NoteLine(Struct, frozen=True):
    """Remember the last line that was signed or revealed for."""

    hash: str


class NoteFormats(Struct, frozen=True):
    """Remember the newest log format that each player can read."""

    formats: dict[str, int]


class Send(Struct, frozen=True):
    to: str
    message: Message


class Tell(Struct, frozen=True):
    sentence: Sentence


class BreakOff(Struct, frozen=True):
    sentence: Sentence
    evidence: Sequence[bytes] = ()


Effect = Append | NoteStart | NoteLine | NoteFormats | Send | Tell | BreakOff
