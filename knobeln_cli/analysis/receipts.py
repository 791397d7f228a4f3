"""What a log says about a receipt that someone noted."""

from msgspec import Struct

from knobeln_events.format.hashes import receipt
from knobeln_events.verify.claims import Outcome
from knobeln_events.verify.history import History
from knobeln_events.verify.standing import Cancelled, cancelled_after

# Of 32 digits. Receipts of different lines do not come this close by chance.
_MOST_TYPOS = 4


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
        then = history.until(line.number).game
        return ReceiptCheck(
            code, line.number, then.names, then.totals, tuple(cancelled_after(history, line.number))
        )
    for line in history.lines:
        if sum(a != b for a, b in zip(code, receipt(line.hash), strict=True)) <= _MOST_TYPOS:
            return ReceiptCheck(code, nearly=line.number)
    return ReceiptCheck(code)
