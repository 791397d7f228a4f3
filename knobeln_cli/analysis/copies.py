"""Verify many files, and compare those that are copies of one game."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from knobeln_events import Audit, Box, KnobelnError

from .reading import can_read_again
from .verdicts import Verdict, judged

if TYPE_CHECKING:
    from knobeln_events.verify.claims import Claim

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
            from .comparison import compare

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
