"""What a log says about a receipt that someone noted."""

from msgspec import Struct

from knobeln_events.format.hashes import receipt
from knobeln_events.format.line import Line
from knobeln_events.verify.claims import Outcome
from knobeln_events.verify.history import History
from knobeln_events.verify.timeline import cancellations_after

# Of 32 digits. Receipts of different lines do not come this close by chance.
_MOST_TYPOS = 4


class Cancelled(Struct, frozen=True):
    line: Line
    by: Line  # a take-back or a correction


class ReceiptCheck(Struct, frozen=True):
    code: str
    line: int | None = None  # the sound line that it matches
    names: tuple[str, ...] = ()  # at that line
    totals: tuple[int, ...] = ()  # at that line
    cancelled: tuple[Cancelled, ...] = ()  # since that line
    nearly: int | None = None  # without a match: the line whose receipt differs in a few digits only

    @property
    def outcome(self) -> Outcome:
        return "refuted" if self.line is None else "undecided" if self.cancelled else "holds"


def check_receipt(code: str, history: History | None) -> ReceiptCheck:
    if history is None:
        return ReceiptCheck(code)
    if line := history.line_with(code):
        then, lines = history.until(line.number).game, {each.number: each for each in history.lines}
        later = cancellations_after(history, line.number)
        cancelled = (Cancelled(lines[by.cancels.line], lines[by.line]) for by in later if by.cancels)
        return ReceiptCheck(code, line.number, then.names, then.totals, tuple(cancelled))
    for line in history.lines:
        if sum(a != b for a, b in zip(code, receipt(line.hash), strict=True)) <= _MOST_TYPOS:
            return ReceiptCheck(code, nearly=line.number)
    return ReceiptCheck(code)
