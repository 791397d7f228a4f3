"""What a log says about a receipt that someone noted, and about claims at its line."""

from collections.abc import Sequence

from msgspec import Struct

from knobeln_events.format.hashes import receipt
from knobeln_events.sentence import Sentence
from knobeln_events.verify.claims import Claim, Outcome, Ruling, judge
from knobeln_events.verify.history import History
from knobeln_events.verify.timeline import cancellations_after

# Of 32 digits. Receipts of different lines do not come this close by chance.
_MOST_TYPOS = 4


class ReceiptCheck(Struct, frozen=True):
    code: str
    line: int | None = None  # the sound line that it matches
    names: tuple[str, ...] = ()  # at that line
    totals: tuple[int, ...] = ()  # at that line
    cancelled: tuple[int, ...] = ()  # the lines that stood then, and no longer do
    nearly: int | None = None  # without a match: the line whose receipt differs in a few digits only

    @property
    def outcome(self) -> Outcome:
        return "refuted" if self.line is None else "undecided" if self.cancelled else "holds"


def answers(
    history: History | None, claims: Sequence[Claim], codes: Sequence[str]
) -> tuple[list[ReceiptCheck], list[Ruling]]:
    """Claims are judged at the latest line that a receipt matches, which comes last among the checks."""
    checks = sorted((_check_receipt(code, history) for code in codes), key=lambda c: (c.line or 0, c.code))
    if history is None:
        reason = Sentence("the log has no sound line")
    elif checks and checks[0].line is None:
        several = len(set(codes)) > 1
        reason = (
            Sentence("a receipt matches no sound line")
            if several
            else Sentence("the receipt matches no sound line")
        )
    else:
        return checks, [judge(claim, history, checks[-1].line if checks else None) for claim in claims]
    return checks, [Ruling(claim, "undecided", reason) for claim in claims]


def _check_receipt(code: str, history: History | None) -> ReceiptCheck:
    if history is None:
        return ReceiptCheck(code)
    if line := history.line_with(code):
        then = history.until(line.number).game
        cancelled = tuple(by.cancels.line for by in cancellations_after(history, line.number) if by.cancels)
        return ReceiptCheck(code, line.number, then.names, then.totals, cancelled)
    for line in history.lines:
        if sum(a != b for a, b in zip(code, receipt(line.hash), strict=True)) <= _MOST_TYPOS:
            return ReceiptCheck(code, nearly=line.number)
    return ReceiptCheck(code)
