"""The verdict on each of many logs. It keeps no lines, so that a large folder needs little memory."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct

from knobeln_events import Audit, Fault, GameStarted, KnobelnError, audit
from knobeln_events.format.line import Line
from knobeln_events.game.rules import ROUNDS
from knobeln_events.sentence import Sentence
from knobeln_events.verify.claims import Claim, Ruling, judge
from knobeln_events.verify.copies import first_difference, signed_both
from knobeln_events.verify.history import History


class Summary(Struct, frozen=True):
    """A log's sound part in brief."""

    start: GameStarted
    first_hash: str
    events: int
    last_line: int
    receipt: str
    round: int
    totals: tuple[int, ...]
    winners: tuple[str, ...]
    finished: bool
    last_signed: dict[str, int]


class Divergence(Struct, frozen=True):
    line: int
    file: Path
    blamed: list[str]


class Verdict(Struct):
    file: Path
    error: Sentence | None = None  # why the file could not be read as a log
    fault: Fault | None = None
    torn: bool = False
    summary: Summary | None = None
    rulings: Sequence[Ruling] = ()
    receipt: str | None = None  # the one that was asked about
    receipt_line: int | None = None
    diverges: Divergence | None = None
    kept: list[Line] | None = None  # the lines of a pipe, which cannot be read again to compare copies

    @property
    def sound(self) -> bool:
        return self.error is None and self.fault is None

    @property
    def exit_code(self) -> int:
        unmatched = self.receipt is not None and self.receipt_line is None
        failed = self.fault or self.diverges or unmatched or any(ruling.objection for ruling in self.rulings)
        return 2 if self.error else 1 if failed else 0


def verdicts(
    files: Sequence[Path], claims: Sequence[Claim], receipt: str | None, report: Callable[[int, int], None]
) -> list[Verdict]:
    found = []
    for file in files:
        try:
            found.append(verdict_on(file, audit(file), claims, receipt))
        except KnobelnError as error:
            found.append(Verdict(file, error.sentence, rulings=_unfounded(claims)))
        if len(files) > 1:
            report(len(found), len(files))
    copies = defaultdict(list)
    for verdict in found:
        if verdict.summary:
            copies[verdict.summary.first_hash].append(verdict)
    for group in copies.values():
        _compare(group)
    return found


def verdict_on(file: Path, found: Audit, claims: Sequence[Claim] = (), receipt: str | None = None) -> Verdict:
    verdict = Verdict(file, fault=found.fault, torn=found.torn, receipt=receipt, rulings=_unfounded(claims))
    if history := found.history:
        verdict.summary = summary = _summary(history)
        verdict.kept = None if file.is_file() else history.lines
        if receipt is not None:
            line = history.line_with(receipt)
            if line is None:
                return verdict
            verdict.receipt_line, history = line.number, history.until(line.number)
        verdict.rulings = [judge(claim, history, summary.last_signed) for claim in claims]
    return verdict


def _unfounded(claims: Sequence[Claim]) -> list[Ruling]:
    return [Ruling(claim, None, Sentence("there is no sound line to judge it at")) for claim in claims]


def _summary(history: History) -> Summary:
    game, lines = history.game, history.lines
    return Summary(
        start=game.start,
        first_hash=lines[0].hash,
        events=len(lines),
        last_line=lines[-1].number,
        receipt=history.receipt,
        round=min(game.round, ROUNDS),
        totals=game.totals,
        winners=game.winners,
        finished=game.finished,
        last_signed=history.last_signed() if game.source.live else {},
    )


def _compare(copies: list[Verdict]) -> None:
    """Hold each copy against the longest, and then against the one that leaves the longest first.

    A copy that differs from any other differs from one of these two, so the work stays linear.
    """
    if len({copy.summary and copy.summary.receipt for copy in copies}) == 1:
        return
    longest = max(copies, key=lambda copy: copy.summary.events if copy.summary else 0)
    if parted := _hold_against(longest, copies):
        _hold_against(min(parted, key=lambda pair: pair[0])[1], copies)


def _hold_against(model: Verdict, copies: list[Verdict]) -> list[tuple[int, Verdict]]:
    theirs, parted = _lines(model), []
    for copy in copies:
        ours = _lines(copy)
        if (at := first_difference(ours, theirs)) is not None:
            blamed = signed_both(ours[at], theirs[at])
            copy.diverges = copy.diverges or Divergence(ours[at].number, model.file, blamed)
            parted.append((at, copy))
    return parted


def _lines(verdict: Verdict) -> list[Line]:
    if verdict.kept:
        return verdict.kept
    history = audit(verdict.file).history
    return history.lines if history else []
