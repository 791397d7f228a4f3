"""Weigh the copies of one game, and keep what is needed to tell the ruling."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from msgspec import Struct

from knobeln_events import KnobelnError
from knobeln_events.errors import Sentence
from knobeln_events.verify.claims import ReceiptCheck, Ruling
from knobeln_events.verify.copies import Weighing, parting, unsigned_by, weigh
from knobeln_events.verify.history import History
from knobeln_events.verify.timeline import Entry

from .verdicts import Verdict, judged, report_of

_LINES_TOLD = 3  # of each version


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
    main: Verdict  # the copy to count and to show
    agreed_line: int  # the last that all versions share
    agreed_names: tuple[str, ...]
    rulings: Sequence[Ruling]  # each claim once

    @property
    def played(self) -> Verdict | None:
        return None if self.weighing.played is None else self.versions[0].verdict

    @property
    def stray_receipts(self) -> list[ReceiptCheck]:
        """Those that match no copy."""
        checks = [check for copy in self.copies for check in copy.receipts]
        best = {check.code: check for check in sorted(checks, key=lambda c: (c.line or 0, c.nearly or 0))}
        return [check for check in best.values() if not check.line]


def compare(copies: list[Verdict]) -> None:
    """Give each copy the comparison of them all, and the place where it diverges."""
    comparison = _comparison(sorted(copies, key=lambda copy: (not copy.sound, copy.file)))
    for index, copy in enumerate(comparison.copies):
        copy.comparison, copy.diverges = comparison, comparison.weighing.divergences.get(index)


def _comparison(copies: list[Verdict]) -> Comparison:
    first = copies[0]
    if first.summary and all(copy.summary == first.summary for copy in copies):  # then none is read again
        line, names = first.summary.last_line, first.summary.game.names
        return Comparison(copies, Weighing([0], 0), [Version(first)], first, line, names, first.rulings)
    logs = list(_read_again(copies))
    weighing = weigh(logs, [check.code for check in first.receipts])
    versions = [_version(copies[index], logs, weighing, index) for index in weighing.versions]
    main, standing = versions[0].verdict, [version.verdict for version in versions]
    if weighing.played is not None:
        # A finished copy comes first, so that a reopening erases no result.
        index = max(
            (at for at in range(len(copies)) if weighing.support(at) != "ruled_out"),
            key=lambda at: (copies[at].sound, logs[at].game.finished, len(logs[at].lines)),
        )
        main, left_open = copies[index], logs[index].game.finished and not logs[weighing.played].game.over
        standing = [main] if left_open and main.fits_receipts else standing[:1]
    rulings = [_one_ruling(at, standing) for at in range(len(first.rulings))]
    agreed = History.of(logs[weighing.versions[0]].lines[: weighing.agreed])
    return Comparison(copies, weighing, versions, main, agreed.lines[-1].number, agreed.game.names, rulings)


def _read_again(copies: Sequence[Verdict]) -> Iterator[History]:
    """A report is read once, however many of the copies it carries."""
    read: dict[Path, History | None] = {}
    for copy in copies:
        if not copy.kept and copy.file not in read:
            read |= {verdict.file: log.history for verdict, log in judged(report_of(copy.file) or copy.file)}
        history = copy.kept or read.get(copy.file)
        if not (history and copy.summary and history.line_with(copy.summary.receipt)):
            raise KnobelnError(
                "{file} changed while it was being read. Run the command again.", file=copy.file
            )
        yield history.until(copy.summary.last_line)


def _version(verdict: Verdict, logs: list[History], weighing: Weighing, index: int) -> Version:
    if index not in weighing.divergences:
        return Version(verdict)
    log = logs[index]
    at = parting(log, logs[weighing.divergences[index].other]) or 0
    following = islice(log.walk(), at - 1, at - 1 + _LINES_TOLD)
    entries = [Entry(line.number, line.event, before, after).detached() for line, before, after in following]
    return Version(verdict, entries, unsigned_by(log, at))


def _one_ruling(at: int, versions: Sequence[Verdict]) -> Ruling:
    """On the claim with this index, from all versions that are not ruled out."""
    first, *others = (version.rulings[at] for version in versions)
    if any(other.outcome != first.outcome for other in others):
        reason = Sentence("it holds in no version, but not every one refutes it")
        if holding := [version.file for version in versions if version.rulings[at].holds]:
            reason = Sentence("it holds in {file}, but not in every version", file=holding[0])
        return Ruling(first.claim, "undecided", reason)
    if first.outcome == "refuted" and any(other.actual != first.actual for other in others):
        return Ruling(first.claim, "refuted", Sentence("no version bears it out"))
    return first
