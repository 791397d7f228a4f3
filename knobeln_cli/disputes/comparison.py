"""Weigh the copies of one game, and keep what is needed to tell the ruling."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import inf
from pathlib import Path

from knobeln_events import KnobelnError
from knobeln_events.errors import Sentence
from knobeln_events.verify.claims import Ruling
from knobeln_events.verify.copies import Weighing, weigh
from knobeln_events.verify.history import History
from knobeln_events.verify.timeline import Entry

from .verdicts import Comparison, Verdict, Version, judged, report_of

_LINES_TOLD = 3  # of each version


def compare(copies: list[Verdict]) -> None:
    """Give each copy the comparison of them all, and the place where it diverges."""
    comparison = _comparison(sorted(copies, key=lambda copy: (not copy.sound, copy.file)))
    for copy in copies:
        copy.comparison = comparison


def _comparison(copies: list[Verdict]) -> Comparison:
    first = copies[0]
    if first.summary and all(copy.summary == first.summary for copy in copies):  # then none is read again
        line, names = first.summary.last_line, first.summary.game.names
        return Comparison(
            copies, Weighing([0], 0), [Version(first)], first, first, line, names, first.rulings
        )
    logs = dict(zip(copies, _read_again(copies), strict=True))
    weighing = weigh(list(logs.values()), [check.code for check in first.receipts])
    for index, copy in enumerate(copies):
        copy.diverges = weighing.divergences.get(index)
    standing = [copies[index] for index in weighing.versions]
    versions, main, best = [_version(each, logs[each]) for each in standing], standing[0], logs[standing[0]]
    if weighing.played is not None:
        # A sealed or finished copy comes before a longer one, so that a reopening erases no result.
        main = max(
            (copy for copy in copies if copy.support != "ruled_out"),
            key=lambda c: (
                c.sound,
                c.fits_receipts,
                logs[c].sealed,
                logs[c].game.finished,
                len(logs[c].lines),
            ),
        )
        prevails = logs[main].sealed > best.sealed or logs[main].game.finished > best.game.over
        standing = [main] if prevails else standing[:1]
    rulings = [_one_ruling(at, standing) for at in range(len(first.rulings))]
    agreed = History.of(best.lines[: weighing.agreed])
    line, names = agreed.lines[-1].number, agreed.game.names
    return Comparison(copies, weighing, versions, main, standing[0], line, names, rulings)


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


def _version(verdict: Verdict, log: History) -> Version:
    start = verdict.diverges.line if verdict.diverges else inf
    entries = (
        Entry(line.number, line.event, old, new) for line, old, new in log.walk() if line.number >= start
    )
    return Version(verdict, [entry.detached() for entry in islice(entries, _LINES_TOLD)])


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
