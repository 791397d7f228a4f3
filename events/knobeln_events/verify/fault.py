"""What can be wrong with a line."""

from typing import Literal

from msgspec import Struct

from knobeln_events.game.events import Event
from knobeln_events.sentence import N_, Sentence

# In the order in which a line is checked.
FaultKind = Literal["unreadable", "hash", "signature", "rule", "dice", "points"]
NO_BLAME = N_("That shows nothing against anyone.")


class Fault(Struct, frozen=True):
    """The first line of a log that fails a check. `str(fault)` says it in English."""

    line: int
    kind: FaultKind
    reason: Sentence
    round: int | None = None
    event: Event | None = None  # what the line records, if it can be read

    @property
    def damaged(self) -> bool:
        """True if the line cannot be read as an event, so that it shows nothing against any player."""
        return self.kind == "unreadable"

    @property
    def sentence(self) -> Sentence:
        if self.round is None:
            return Sentence("line {line}: {reason}", line=self.line, reason=self.reason)
        return Sentence(
            "line {line}, round {round}: {reason}", line=self.line, round=self.round, reason=self.reason
        )

    @property
    def complaint(self) -> Sentence:
        """What it means for the whole file."""
        if self.damaged:
            return Sentence(
                "The file is DAMAGED at {fault} {note}", fault=self.sentence, note=Sentence(NO_BLAME)
            )
        return Sentence("The log has a fault at {fault}", fault=self.sentence)

    def __str__(self) -> str:
        return str(self.sentence)
