"""The verdict on a log. It keeps no lines, so that a large folder needs little memory."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from knobeln_events import Audit, Fault, GameStarted, KnobelnError
from knobeln_events.errors import Sentence
from knobeln_events.game.rules import Rules
from knobeln_events.game.state import SOURCES, Source
from knobeln_events.line import receipt
from knobeln_events.verify.audit import (
    NoVerdict,
    audit_bytes,
    audit_copies,
    read_error,
    read_file,
    read_limited,
)
from knobeln_events.verify.changes import Changes, changes
from knobeln_events.verify.claims import Claim, Outcome, Ruling, judge
from knobeln_events.verify.history import History
from knobeln_events.verify.referee import NO_BLAME
from knobeln_events.verify.timeline import cancellations_after

if TYPE_CHECKING:
    from knobeln_events.verify.claims import Claim, Ruling
    from knobeln_events.verify.copies import Divergence, Support, Weighing
    from knobeln_events.verify.timeline import Entry

STDIN = Path("-")


def read_log(file: Path) -> Audit:
    if (report := report_of(file)) and (copy := dict(read_logs(report)).get(file)):
        return copy
    return audit_bytes(_contents(file))


def read_logs(file: Path) -> list[tuple[Path, Audit]]:
    """A file's one log, or each copy in a report, under a name such as `ruling.html#mine.jsonl`."""
    if report_of(file):
        return [(file, read_log(file))]
    copies = audit_copies(_contents(file))
    return [(Path(f"{file}#{copy.name}") if copy.name else file, copy) for copy in copies]


def can_read_again(file: Path) -> bool:
    return file != STDIN and (file.is_file() or report_of(file) is not None)


def report_of(file: Path) -> Path | None:
    report, mark, _copy = str(file).rpartition("#")
    return Path(report) if mark and not os.path.lexists(file) and os.path.isfile(report) else None  # noqa: PTH113


def _contents(file: Path) -> bytes:
    if file != STDIN:
        return read_file(file)
    try:
        return read_limited(sys.stdin.buffer) if sys.stdin else b""
    except OSError as error:
        raise read_error(error) from None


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


class Summary(Struct, frozen=True):
    """A log's sound part in brief."""

    start: GameStarted
    opening: tuple[str, ...]
    events: int
    last_line: int
    receipt: str
    round: int
    names: tuple[str, ...]  # as last corrected
    totals: tuple[int, ...]
    extras: tuple[int, ...]
    winners: tuple[str, ...]
    resigned: tuple[str, ...]  # in the order that they left
    finished: bool
    order_known: bool
    last_signed: dict[str, int]

    @property
    def source(self) -> Source:
        return SOURCES[self.start.dice_source]

    @property
    def rules(self) -> Rules:
        return self.start.rule_set


class Verdict(Struct, eq=False):
    file: Path
    error: Sentence | None = None  # why the file gets no verdict
    unreadable: bool = False  # that is down to what the file holds, and no fault comes before it
    fault: Fault | None = None
    warnings: Sequence[Sentence] = ()  # what was set aside or undone to read the file
    summary: Summary | None = None
    changes: Changes = Changes()
    rulings: Sequence[Ruling] = ()  # by this copy alone
    receipts: Sequence[ReceiptCheck] = ()  # that were asked about, by their lines; those without one first
    comparison: Comparison | None = None  # if there are other copies of its game
    diverges: Divergence | None = None
    kept: History | None = None  # of a pipe, which cannot be read again to compare copies

    @property
    def sound(self) -> bool:
        return self.error is None and self.fault is None

    @property
    def damaged(self) -> bool:
        return self.fault is not None and self.fault.damaged

    @property
    def problem(self) -> Sentence | None:
        """Why the log is not sound, in full."""
        if self.unreadable:
            return Sentence("UNREADABLE. {reason} {note}", reason=self.error, note=Sentence(NO_BLAME))
        if self.fault and self.error:
            return Sentence("{fault} After that: {reason}", fault=self.fault.complaint, reason=self.error)
        return self.fault.complaint if self.fault else self.error

    @property
    def receipt(self) -> ReceiptCheck | None:
        """The one that matches the latest line."""
        return self.receipts[-1] if self.receipts else None

    @property
    def fails_a_receipt(self) -> bool:
        return any(check.line is None for check in self.receipts)

    @property
    def support(self) -> Support | None:
        return self.diverges.support if self.diverges else None

    @property
    def exit_code(self) -> int:
        failed = self.fault or self.diverges or self.fails_a_receipt
        return 2 if self.error else 1 if failed or not all(ruling.holds for ruling in self.rulings) else 0


class Version(Struct, frozen=True):
    """One way in which the game is said to have gone."""

    verdict: Verdict
    next: list[Entry] = []  # its first lines from where it diverges
    unsigned_by: list[str] = []  # who is still in it, and signed none of the lines from there on


class Comparison(Struct, frozen=True, eq=False):
    """What all copies of one game show together."""

    copies: list[Verdict]  # the weighing's indexes point here
    weighing: Weighing
    versions: list[Version]  # the best supported first
    agreed_line: int  # the last that all versions share
    agreed_names: tuple[str, ...]
    rulings: list[Ruling]  # each claim once
    main: Verdict  # the copy to count and to show
    stray_receipts: list[ReceiptCheck]  # that match no copy

    @property
    def played(self) -> Verdict | None:
        return None if self.weighing.played is None else self.versions[0].verdict


def judged(
    file: Path, claims: Sequence[Claim] = (), receipts: Sequence[str] = ()
) -> list[tuple[Verdict, Audit]]:
    """Each log in a file with its verdict. Only a report can hold several."""
    try:
        return [(verdict_on(name, log, claims, receipts), log) for name, log in read_logs(file)]
    except KnobelnError as error:
        return [(no_verdict(file, error, claims, receipts), _before(error) or Audit(None, None, False))]


def no_verdict(
    file: Path, error: KnobelnError, claims: Sequence[Claim] = (), receipts: Sequence[str] = ()
) -> Verdict:
    """A fault that was proven before the cause of the error is still named."""
    if before := _before(error):
        return replace(verdict_on(file, before, claims, receipts), error=error.sentence)
    verdict = Verdict(file, error.sentence, unreadable=isinstance(error, NoVerdict))
    return _answered(verdict, None, claims, ())


def verdict_on(
    file: Path, found: Audit, claims: Sequence[Claim] = (), receipts: Sequence[str] = ()
) -> Verdict:
    verdict = Verdict(file, fault=found.fault, warnings=found.warnings)
    if history := found.history:
        verdict.summary, verdict.changes = _summary(history), changes(history)
        verdict.kept = None if can_read_again(file) else history
    return _answered(verdict, history, claims, receipts)


def _before(error: KnobelnError) -> Audit | None:
    return error.before if isinstance(error, NoVerdict) else None


def _answered(
    verdict: Verdict, history: History | None, claims: Sequence[Claim], codes: Sequence[str]
) -> Verdict:
    if claims or codes:
        verdict.receipts, verdict.rulings = answers(history, claims, codes)
    return verdict


def _opening(history: History) -> tuple[str, ...]:
    """The hashes that tell a game from all others. Copies have the same, or end before it does.

    It is the first line alone, except with real dice: nothing in that line is random, so two games that
    the same players start in one second share it. There the whole first round counts.
    """
    hashes = [history.lines[0].hash]
    if history.game.source.typed:
        for line, _before, after in history.walk():
            hashes.append(line.hash)
            if after.round > 1:
                break
    return tuple(hashes)


def _summary(history: History) -> Summary:
    game, lines = history.game, history.lines
    return Summary(
        start=game.start,
        opening=_opening(history),
        events=len(lines),
        last_line=lines[-1].number,
        receipt=history.receipt,
        round=min(game.round, game.rules.rounds),
        names=game.names,
        totals=game.totals,
        extras=tuple(card.extra for card in game.cards),
        winners=game.winners,
        resigned=tuple(game.names[seat] for seat in game.resigned),
        finished=game.finished,
        order_known=game.order_known,
        last_signed=history.last_signed() if game.source.live else {},
    )
