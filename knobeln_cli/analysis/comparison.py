"""Weigh the copies of one game, and keep what is needed to tell the ruling."""

from collections.abc import Sequence
from itertools import islice

from knobeln_events import KnobelnError
from knobeln_events.sentence import Sentence
from knobeln_events.verify.changes import detached
from knobeln_events.verify.claims import Ruling
from knobeln_events.verify.copies import Weighing, parting, unsigned_by, weigh
from knobeln_events.verify.history import History
from knobeln_events.verify.timeline import Entry

from .verdicts import Comparison, Verdict, Version, judged

_LINES_TOLD = 3  # of each version


def compare(copies: list[Verdict], receipt: str | None) -> Comparison:
    copies = sorted(copies, key=lambda copy: (not copy.sound, copy.file))
    first = copies[0].summary
    if first and all(copy.summary and copy.summary.receipt == first.receipt for copy in copies):
        weighing, versions = Weighing([0], 0, first.events), [Version(copies[0])]
        return Comparison(copies, weighing, versions, first.last_line, first.names, list(copies[0].rulings))
    logs = list(map(_read_again, copies))
    weighing = weigh(logs, receipt)
    versions = [_version(copies[index], logs, weighing, index) for index in weighing.versions]
    standing = versions if weighing.played is None else versions[:1]
    rulings = [_one_ruling(at, [each.verdict for each in standing]) for at in range(len(copies[0].rulings))]
    best = logs[weighing.versions[0]]
    line = best.lines[weighing.agreed - 1].number
    return Comparison(copies, weighing, versions, line, best.until(line).game.names, rulings)


def _read_again(copy: Verdict) -> History:
    history = copy.kept or judged(copy.file)[0][1].history
    if not (history and copy.summary and history.line_with(copy.summary.receipt)):
        raise KnobelnError("{file} changed while it was being read. Run the command again.", file=copy.file)
    return history.until(copy.summary.last_line)


def _version(verdict: Verdict, logs: list[History], weighing: Weighing, index: int) -> Version:
    if index not in weighing.divergences:
        return Version(verdict)
    log = logs[index]
    at = parting(log, logs[weighing.divergences[index].other]) or 0
    following = islice(log.walk(), at - 1, at - 1 + _LINES_TOLD)
    entries = [detached(Entry(line.number, line.event, before, after)) for line, before, after in following]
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
