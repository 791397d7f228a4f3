"""Weigh the copies of one game, and keep what is needed to tell the ruling."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from knobeln_events import KnobelnError
from knobeln_events.sentence import Sentence
from knobeln_events.verify.claims import Ruling
from knobeln_events.verify.copies import Weighing, parting, unsigned_by, weigh
from knobeln_events.verify.history import History
from knobeln_events.verify.timeline import Entry

from .reading import report_of
from .verdicts import Comparison, Verdict, Version, judged

_LINES_TOLD = 3  # of each version


def compare(copies: list[Verdict]) -> Comparison:
    copies = sorted(copies, key=lambda copy: (not copy.sound, copy.file))
    first, matched = copies[0], {check.code for copy in copies for check in copy.receipts if check.line}
    checks = (check for copy in copies for check in copy.receipts if check.code not in matched)
    stray = list(
        {check.code: check for check in sorted(checks, key=lambda check: bool(check.nearly))}.values()
    )
    if (summary := first.summary) and all(c.summary and c.summary.receipt == summary.receipt for c in copies):
        weighing, rulings = Weighing([0], 0, summary.events), list(first.rulings)
        return Comparison(
            copies, weighing, [Version(first)], summary.last_line, summary.names, rulings, first, stray
        )
    logs = list(_read_again(copies))
    weighing = weigh(logs, matched)
    versions = [_version(copies[index], logs, weighing, index) for index in weighing.versions]
    main, standing = versions[0].verdict, [version.verdict for version in versions]
    if weighing.played is not None:
        ruled_out = {index for index, each in weighing.divergences.items() if each.support == "ruled_out"}
        # A finished copy comes first, so that a reopening erases no result.
        index = max(
            (index for index in range(len(copies)) if index not in ruled_out),
            key=lambda at: (copies[at].sound, logs[at].game.finished, len(logs[at].lines)),
        )
        main = copies[index]
        left_open = logs[index].game.finished and not logs[weighing.played].game.over
        standing = [main] if left_open and not main.fails_a_receipt else standing[:1]
    rulings = [_one_ruling(at, standing) for at in range(len(first.rulings))]
    best = logs[weighing.versions[0]]
    line = best.lines[weighing.agreed - 1].number
    return Comparison(copies, weighing, versions, line, best.until(line).game.names, rulings, main, stray)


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
        holding = next((version.file for version in versions if version.rulings[at].holds), None)
        if holding:
            return Ruling(
                first.claim,
                "undecided",
                Sentence("it holds in {file}, but not in every version", file=holding),
            )
        return Ruling(
            first.claim, "undecided", Sentence("it holds in no version, but not every one refutes it")
        )
    if first.outcome == "refuted" and any(other.actual != first.actual for other in others):
        return Ruling(first.claim, "refuted", Sentence("no version bears it out"))
    return first
