"""Verify many files, and find those that are copies of one game."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from knobeln_cli import Progress
from knobeln_events import Audit, Box, KnobelnError

from .verdicts import Verdict, can_read_again, judged

if TYPE_CHECKING:
    from knobeln_events.verify.claims import Claim

Result = TypeVar("Result")

_BATCH = 50  # files that a worker takes at a time


def verify_files(
    files: Sequence[Path], claims: Sequence[Claim], receipts: Sequence[str], progress: Progress
) -> list[Verdict]:
    found = map_files(partial(_verdicts_on, claims, receipts), files, progress)
    _refuse_unknown_boxes(claims, found)
    compare_copies(found)
    return found


def copies_in(
    files: Sequence[Path], claims: Sequence[Claim], receipts: Sequence[str]
) -> list[tuple[Verdict, Audit]]:
    """The verdicts on a few files, each with its log. Raises for a file that gets none."""
    found = dict(each for file in files for each in judged(file, claims, receipts))
    for verdict in found:
        if verdict.error:
            raise KnobelnError("{file}: {reason}", file=verdict.file, reason=verdict.problem)
    _refuse_unknown_boxes(claims, found)
    compare_copies(found)
    return list(found.items())


def _refuse_unknown_boxes(claims: Sequence[Claim], found: Iterable[Verdict]) -> None:
    """A box that none of the games has is wrong usage, as any other unknown box is."""
    cards = {verdict.summary.game.rules.boxes for verdict in found if verdict.summary}
    for box in (claim.about for claim in claims if isinstance(claim.about, Box)):
        if cards and not any(box in boxes for boxes in cards):
            raise KnobelnError("The rules of this game have no {box}. Claim another box.", box=box)


def _verdicts_on(claims: Sequence[Claim], receipts: Sequence[str], file: Path) -> list[Verdict]:
    return [verdict for verdict, _log in judged(file, claims, receipts)]


def map_files(
    work: Callable[[Path], list[Result]], files: Sequence[Path], progress: Progress, *, parallel: bool = True
) -> list[Result]:
    """Each file's results, in order. Many files are shared among the cores, unless one is a pipe."""
    results = (work(file) for file in files)
    if parallel and len(files) >= 4 * _BATCH:
        from knobeln_cli.workers import cores, in_workers

        if cores() > 1 and all(map(can_read_again, files)):
            results = in_workers(work, files, batch=_BATCH)
    found = []
    with closing(results):
        for done, some in enumerate(results, 1):
            found += some
            if len(files) > 1:
                progress(done, len(files))
    return found


def compare_copies(found: Iterable[Verdict]) -> None:
    """Give the copies of each game their comparison. A faulty copy takes part with its sound part."""
    summaries = {verdict: verdict.summary for verdict in found if verdict.summary}
    # A copy that ends within its opening belongs to a game that went on from there.
    by_length = sorted((len(summary.opening), summary.opening) for summary in summaries.values())
    game_of = {line_hash: hashes[-1] for _length, hashes in by_length for line_hash in hashes}
    games = defaultdict(list)
    for verdict, summary in summaries.items():
        games[game_of[summary.opening[-1]]].append(verdict)
    for copies in games.values():
        if len(copies) > 1:
            from .ruling import compare

            comparison = compare(copies)
            for copy in copies:
                copy.comparison = comparison
