"""The verdict on each of many logs. It keeps no lines, so that a large folder needs little memory."""

from collections import defaultdict
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from knobeln_events import Audit, Fault, GameStarted, KnobelnError
from knobeln_events.format.line import Line
from knobeln_events.game.rules import Rules
from knobeln_events.game.sources import SOURCES, Source
from knobeln_events.sentence import Sentence
from knobeln_events.verify.claims import Claim, Ruling, judge
from knobeln_events.verify.copies import opening
from knobeln_events.verify.history import History

from .copies import Divergence, divergences
from .reading import can_read_again, read_log
from .receipts import ReceiptCheck, check_receipt

Report = Callable[[int, int], None]  # how many files are done, and of how many
Result = TypeVar("Result")

_BATCH = 50  # files that a worker takes at a time


class Summary(Struct, frozen=True):
    """A log's sound part in brief."""

    start: GameStarted
    rules: Rules
    game_id: str  # the same in all copies that could diverge
    events: int
    last_line: int
    receipt: str
    round: int
    names: tuple[str, ...]  # as last corrected
    totals: tuple[int, ...]
    winners: tuple[str, ...]
    resigned: tuple[str, ...]  # in the order that they left
    finished: bool
    last_signed: dict[str, int]

    @property
    def source(self) -> Source:
        return SOURCES[self.start.dice_source]


class Verdict(Struct):
    file: Path
    error: Sentence | None = None  # why the file could not be read as a log
    fault: Fault | None = None
    torn: bool = False
    warnings: Sequence[Sentence] = ()  # what was set aside or undone to read the file
    summary: Summary | None = None
    rulings: Sequence[Ruling] = ()
    receipt: ReceiptCheck | None = None  # if one was asked about
    diverges: Divergence | None = None
    kept: list[Line] | None = None  # the lines of a pipe, which cannot be read again to compare copies

    @property
    def sound(self) -> bool:
        return self.error is None and self.fault is None

    @property
    def exit_code(self) -> int:
        unmatched = self.receipt is not None and self.receipt.line is None
        failed = self.fault or self.diverges or unmatched or not all(ruling.holds for ruling in self.rulings)
        return 2 if self.error else 1 if failed else 0


def verdicts(
    files: Sequence[Path], claims: Sequence[Claim], receipt: str | None, report: Report
) -> list[Verdict]:
    found = map_files(partial(_verdict_on_file, claims, receipt), files, report)
    mark_divergences(found)
    return found


def map_files(
    work: Callable[[Path], Result], files: Sequence[Path], report: Report, *, parallel: bool = True
) -> list[Result]:
    """Each file's result, in order. Many files are shared among the cores, unless one is a pipe."""
    results: Generator[Result, None, None] = (work(file) for file in files)
    if parallel and len(files) >= 4 * _BATCH and all(map(can_read_again, files)):
        from knobeln_cli.workers import cores, in_workers

        if cores() > 1:
            results = in_workers(work, files, batch=_BATCH)
    found = []
    with closing(results):
        for result in results:
            found.append(result)
            if len(files) > 1:
                report(len(found), len(files))
    return found


def _verdict_on_file(claims: Sequence[Claim], receipt: str | None, file: Path) -> Verdict:
    try:
        return verdict_on(file, read_log(file), claims, receipt)
    except KnobelnError as error:
        unread = _undecided(claims, Sentence("the file cannot be read as a log"))
        return Verdict(file, error.sentence, rulings=unread)


def verdict_on(file: Path, found: Audit, claims: Sequence[Claim] = (), receipt: str | None = None) -> Verdict:
    history, check = found.history, None if receipt is None else check_receipt(receipt, found.history)
    verdict = Verdict(file, fault=found.fault, torn=found.torn, warnings=found.warnings, receipt=check)
    if history is None:
        verdict.rulings = _undecided(claims, Sentence("the log has no sound line"))
        return verdict
    verdict.summary = _summary(history)
    verdict.kept = None if can_read_again(file) else history.lines
    if check and check.line is None:
        verdict.rulings = _undecided(claims, Sentence("the receipt matches no sound line"))
    else:
        verdict.rulings = [judge(claim, history, check.line if check else None) for claim in claims]
    return verdict


def mark_divergences(found: Sequence[Verdict]) -> None:
    games: defaultdict[str, list[tuple[Verdict, Summary]]] = defaultdict(list)
    for verdict in found:
        if verdict.summary:
            games[verdict.summary.game_id].append((verdict, verdict.summary))
    kept = {verdict.file: verdict.kept for verdict in found if verdict.kept}
    for copies in games.values():
        if len({summary.receipt for _verdict, summary in copies}) > 1:
            longest = max(copies, key=lambda copy: copy[1].events)[0]
            files = [verdict.file for verdict, _summary in copies]
            parted = divergences(files, longest.file, lambda file: kept.get(file) or _read_again(file))
            for verdict, _summary in copies:
                verdict.diverges = parted.get(verdict.file)


def _read_again(file: Path) -> list[Line]:
    history = read_log(file).history
    return history.lines if history else []


def _undecided(claims: Sequence[Claim], reason: Sentence) -> list[Ruling]:
    return [Ruling(claim, "undecided", reason) for claim in claims]


def _summary(history: History) -> Summary:
    game, lines = history.game, history.lines
    return Summary(
        start=game.start,
        rules=game.rules,
        game_id=opening(history)[-1],
        events=len(lines),
        last_line=lines[-1].number,
        receipt=history.receipt,
        round=min(game.round, game.rules.rounds),
        names=game.names,
        totals=game.totals,
        winners=game.winners,
        resigned=tuple(game.names[seat] for seat in game.resigned),
        finished=game.finished,
        last_signed=history.last_signed() if game.source.live else {},
    )
