"""What the protocol asks its runner to do. Each effect is done, and on disk, before the next begins."""

from collections.abc import Sequence

from msgspec import Struct

from knobeln_events.format.line import Line
from knobeln_events.sentence import Sentence

from .messages import Message


class Append(Struct, frozen=True):
    line: Line


class Save(Struct, frozen=True):
    """Store these fields of the seat's state."""

    fields: dict[str, object]


class Send(Struct, frozen=True):
    to: str
    message: Message


class Notify(Struct, frozen=True):
    sentence: Sentence


class BreakOff(Struct, frozen=True):
    sentence: Sentence
    evidence: Sequence[bytes] = ()


Effect = Append | Save | Send | Notify | BreakOff
