"""Verify many files, and compare those that are copies of one game."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from knobeln_events import Audit, Box, KnobelnError
from knobeln_events.errors import Sentence
from knobeln_events.verify.claims import Ruling
from knobeln_events.verify.copies import Weighing, parting, unsigned_by, weigh
from knobeln_events.verify.history import History
from knobeln_events.verify.timeline import Entry

from .verdicts import Comparison, Verdict, Version, can_read_again, judged, report_of

if TYPE_CHECKING:
    from knobeln_events.verify.claims import Claim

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


Report = Callable[[int, int], None]  # how many files are done, and of how many
Result = TypeVar("Result")

_BATCH = 50  # files that a worker takes at a time


def verify_files(
    files: Sequence[Path], claims: Sequence[Claim], receipts: Sequence[str], report: Report
) -> list[Verdict]:
    found = map_files(partial(_verdicts_on, claims, receipts), files, report)
    _refuse_unknown_boxes(claims, found)
    compare_copies(found)
    return found


def copies_in(
    files: Sequence[Path], claims: Sequence[Claim], receipts: Sequence[str]
) -> list[tuple[Verdict, Audit]]:
    """The verdicts on a few files, each with its log. Raises for a file that gets none."""
    found = [each for file in files for each in judged(file, claims, receipts)]
    for verdict, _log in found:
        if verdict.error:
            raise KnobelnError("{file}: {reason}", file=verdict.file, reason=verdict.problem)
    _refuse_unknown_boxes(claims, [verdict for verdict, _log in found])
    compare_copies([verdict for verdict, _log in found])
    return found


def map_files(
    work: Callable[[Path], list[Result]], files: Sequence[Path], report: Report, *, parallel: bool = True
) -> list[Result]:
    """Each file's results, in order. Many files are shared among the cores, unless one is a pipe."""
    results: Generator[list[Result], None, None] = (work(file) for file in files)
    if parallel and len(files) >= 4 * _BATCH and all(map(can_read_again, files)):
        from knobeln_cli.workers import cores, in_workers

        if cores() > 1:
            results = in_workers(work, files, batch=_BATCH)
    found = []
    with closing(results):
        for done, some in enumerate(results, 1):
            found += some
            if len(files) > 1:
                report(done, len(files))
    return found


def compare_copies(found: Sequence[Verdict]) -> None:
    """Give the copies of each game their comparison. A faulty copy takes part with its sound part."""
    openings = [(verdict, verdict.summary.opening) for verdict in found if verdict.summary]
    # A copy that ends within its opening belongs to a game that went on from there.
    by_length = sorted((hashes for _verdict, hashes in openings), key=lambda hashes: (len(hashes), hashes))
    game_of = {line_hash: hashes[-1] for hashes in by_length for line_hash in hashes}
    games = defaultdict(list)
    for verdict, hashes in openings:
        games[game_of[hashes[-1]]].append(verdict)
    for copies in games.values():
        if len(copies) > 1:
            comparison = compare(copies)
            for index, copy in enumerate(comparison.copies):
                copy.comparison, copy.diverges = comparison, comparison.weighing.divergences.get(index)


def _verdicts_on(claims: Sequence[Claim], receipts: Sequence[str], file: Path) -> list[Verdict]:
    return [verdict for verdict, _log in judged(file, claims, receipts)]


def _refuse_unknown_boxes(claims: Sequence[Claim], found: Sequence[Verdict]) -> None:
    """A box that none of the games has is wrong usage, as any other unknown box is."""
    rules = {verdict.summary.rules for verdict in found if verdict.summary}
    for box in (claim.about for claim in claims if isinstance(claim.about, Box)):
        if rules and not any(box in each.boxes for each in rules):
            raise KnobelnError("The rules of this game have no {box}. Claim another box.", box=box)
