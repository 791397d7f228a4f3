"""Weigh the copies of one game, and keep what is needed to tell the ruling."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from knobeln_events import KnobelnError
from knobeln_events.errors import Sentence
from knobeln_events.verify.claims import Ruling
from knobeln_events.verify.copies import Weighing, weigh
from knobeln_events.verify.history import History
from knobeln_events.verify.timeline import Timeline

from .verdicts import Comparison, Verdict, Version, judged, report_of

_LINES_TOLD = 3  # of each version


def compare(copies: list[Verdict]) -> Comparison:
    """It also tells each copy where it diverges."""
    copies = sorted(copies, key=lambda copy: (not copy.sound, copy.file))
    first = copies[0]
    if first.summary and all(copy.summary == first.summary for copy in copies):  # then none is read again
        line, names, alone = first.summary.last_line, first.summary.game.names, Weighing([0], 0)
        return Comparison(copies, alone, [Version(first)], first, first, line, names, first.rulings)
    logs = dict(zip(copies, _read_again(copies), strict=True))
    weighing = weigh(list(logs.values()), [check.code for check in first.receipts])
    for index, copy in enumerate(copies):
        copy.diverges = weighing.divergences.get(index)
    standing = [copies[index] for index in weighing.versions]
    versions, main, best = [_version(each, logs[each]) for each in standing], standing[0], logs[standing[0]]
    if weighing.played is not None:
        main = max((c for c in copies if c.support != "ruled_out"), key=lambda c: _worth(c, logs[c]))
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
    following = [e for e in Timeline(log).entries if verdict.diverges and e.line >= verdict.diverges.line]
    return Version(verdict, [entry.detached() for entry in following[:_LINES_TOLD]])


def _worth(copy: Verdict, log: History) -> tuple[int, ...]:
    """A sealed or finished copy comes before a longer one, so that a reopening erases no result."""
    return copy.sound, copy.fits_receipts, log.sealed, log.game.finished, len(log.lines)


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
