"""Read the logs that a command was given, and give each its verdict.

A verdict keeps no lines, so that a large folder needs little memory. Most logs have no changes, claims or
other copies, and start-up is most of their time, so the code for those is imported late.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from msgspec import Struct
from msgspec.structs import replace

from knobeln_events import Audit, Fault, Game, KnobelnError, TakenBack
from knobeln_events.errors import Sentence
from knobeln_events.game.events import Correction
from knobeln_events.verify.audit import (
    NoVerdict,
    audit_bytes,
    audit_copies,
    read_error,
    read_file,
    read_limited,
)
from knobeln_events.verify.history import History
from knobeln_events.verify.referee import NO_BLAME

if TYPE_CHECKING:
    from knobeln_events.verify.changes import Changes
    from knobeln_events.verify.claims import Claim, ReceiptCheck, Ruling
    from knobeln_events.verify.copies import Divergence, Support, Weighing
    from knobeln_events.verify.timeline import Entry

STDIN = Path("-")
_CHANGING = frozenset([TakenBack, *get_args(Correction)])


class Summary(Struct, frozen=True):
    """A log's sound part in brief."""

    game: Game  # without the games before it
    opening: tuple[str, ...]  # the hashes that tell this game from all others
    events: int
    last_line: int
    receipt: str
    last_signed: dict[str, int]
    sealed: bool


class Verdict(Struct, eq=False):
    file: Path
    fault: Fault | None
    warnings: Sequence[Sentence]  # what was set aside or undone to read the file
    error: Sentence | None = None  # why the file gets no verdict
    unreadable: bool = False  # that is down to what the file holds, and no fault comes before it
    summary: Summary | None = None
    changes: Changes | None = None
    rulings: Sequence[Ruling] = ()  # by this copy alone
    receipts: Sequence[ReceiptCheck] = ()  # in the order of their lines, after those that match none
    comparison: Comparison | None = None  # if there are other copies of its game
    diverges: Divergence | None = None
    goes_on: Sequence[Entry] = ()  # its first lines from there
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
    def fits_receipts(self) -> bool:
        return all(check.line for check in self.receipts)

    @property
    def support(self) -> Support | None:
        return self.diverges.support if self.diverges else None

    @property
    def exit_code(self) -> int:
        borne_out = self.fits_receipts and all(ruling.holds for ruling in self.rulings)
        return 2 if self.error else 1 if self.fault or self.diverges or not borne_out else 0


class Comparison(Struct, frozen=True, eq=False):
    """What all copies of one game show together."""

    copies: list[Verdict]  # the weighing's indexes point here
    weighing: Weighing
    versions: list[Verdict]  # the best supported first
    main: Verdict  # the copy to count and to show
    result: Verdict  # whose result the ruling gives: the longest, unless it reopened the main one
    agreed_line: int  # the last that all versions share
    agreed_names: tuple[str, ...]
    rulings: Sequence[Ruling]  # each claim once

    @property
    def played(self) -> Verdict | None:
        return None if self.weighing.played is None else self.versions[0]

    @property
    def stray_receipts(self) -> list[ReceiptCheck]:
        """Those that match no copy."""
        checks = [check for copy in self.copies for check in copy.receipts]
        best = {check.code: check for check in sorted(checks, key=lambda c: (c.line or 0, c.nearly or 0))}
        return [check for check in best.values() if not check.line]


def read_log(file: Path) -> Audit:
    """A file, standard input, or one copy in a report."""
    if (report := report_of(file)) and (copy := dict(read_logs(report)).get(file)):
        return copy
    return audit_bytes(contents(file))


def read_logs(file: Path) -> list[tuple[Path, Audit]]:
    """A file's one log, or each copy in a report, under a name such as `ruling.html#mine.jsonl`."""
    if report_of(file):
        return [(file, read_log(file))]
    copies = audit_copies(contents(file))
    return [(Path(f"{file}#{copy.name}") if copy.name else file, copy) for copy in copies]


def can_read_again(file: Path) -> bool:
    return file != STDIN and (file.is_file() or report_of(file) is not None)


def report_of(file: Path) -> Path | None:
    report, mark, _copy = str(file).rpartition("#")
    return Path(report) if mark and not os.path.lexists(file) and os.path.isfile(report) else None  # noqa: PTH113


def contents(file: Path) -> bytes:
    if file != STDIN:
        return read_file(file)
    try:
        return read_limited(sys.stdin.buffer) if sys.stdin else b""
    except OSError as error:
        raise read_error(error) from None


def judged(
    file: Path, claims: Sequence[Claim] = (), receipts: Sequence[str] = ()
) -> list[tuple[Verdict, Audit]]:
    """Each log in a file with its verdict. Only a report can hold several."""
    try:
        found = [(_verdict(name, log), log) for name, log in read_logs(file)]
    except KnobelnError as error:
        found = [no_verdict(file, error)]
    if claims or receipts:
        from knobeln_events.verify.claims import answers

        for verdict, log in found:
            verdict.receipts, verdict.rulings = answers(log.history, claims, receipts)
    return found


def no_verdict(file: Path, error: KnobelnError) -> tuple[Verdict, Audit]:
    """A fault that was proven before the cause of the error is still named."""
    verdict = _verdict(file, before := getattr(error, "before", None) or Audit(None, None, False))
    verdict.error, verdict.unreadable = error.sentence, isinstance(error, NoVerdict) and not verdict.fault
    return verdict, before


def _verdict(file: Path, log: Audit) -> Verdict:
    verdict = Verdict(file, log.fault, log.warnings)
    if history := log.history:
        game, lines = replace(history.game, before=None), history.lines
        signed = history.last_signed() if game.source.live else {}
        opening, last = _opening(history), lines[-1].number
        verdict.summary = Summary(game, opening, len(lines), last, history.receipt, signed, history.sealed)
        verdict.kept = None if can_read_again(file) else history
        if not _CHANGING.isdisjoint([type(line.event) for line in lines]):
            from knobeln_events.verify.changes import changes

            verdict.changes = changes(history)
    return verdict


def _opening(history: History) -> tuple[str, ...]:
    """Copies of a game have the same opening, or end before it does.

    It is the first hash alone, unless nothing in that line is random: two older real-dice games that the
    same players start in one second share it. There the whole first round counts.
    """
    hashes = [history.lines[0].hash]
    if history.game.source.typed and not history.game.start.id:
        for line, _before, after in history.walk():
            hashes.append(line.hash)
            if after.round > 1:
                break
    return tuple(hashes)
