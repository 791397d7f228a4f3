"""Choose the games that count for the records, each once, and keep what the records need of them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct

from knobeln_cli.strategy.review.final_dice import only_final_dice
from knobeln_events import Card, Game, GameStarted, KnobelnError
from knobeln_events.game.names import folded
from knobeln_events.sentence import Sentence
from knobeln_events.verify.audit import fault_error
from knobeln_events.verify.copies import opening
from knobeln_events.verify.history import History

from .fairness import thrown_faces
from .reading import read_log
from .verdicts import Report, Verdict, map_files, mark_divergences, verdict_on

Mistakes = Callable[[Game], Sequence[float | None]]  # for each seat


class Selection(Struct, frozen=True):
    since: str = ""  # in UTC, written as a log writes it
    jokers: int | None = None

    def takes(self, start: GameStarted) -> bool:
        return start.started_at >= self.since and self.jokers in (None, start.jokers)


class SeatResult(Struct, frozen=True):
    name: str
    rank: int
    card: Card
    faces: list[int] | None  # None if only each turn's final dice were typed
    mistakes: float | None


class GameResult(Struct, frozen=True):
    start: GameStarted
    opening: tuple[str, ...]
    events: int
    finished: bool
    seats: list[SeatResult]


class Season(Struct):
    results: list[GameResult] = []  # in the order of the files, unfinished games too
    left_out: list[tuple[Path, Sentence]] = []
    warnings: list[tuple[Path, Sentence]] = []


def season(files: Sequence[Path], selection: Selection, mistakes: Mistakes | None, report: Report) -> Season:
    found = Season()
    sound: dict[int, tuple[Verdict, GameResult]] = {}  # by the file's place, since one may be named twice
    reasons: dict[int, Sentence] = {}
    read = map_files(partial(_read, selection, mistakes), files, report, parallel=not mistakes)
    for at, (verdict, result) in enumerate(filter(None, read)):
        found.warnings += [(verdict.file, warning) for warning in verdict.warnings]
        if isinstance(result, Sentence):
            reasons[at] = result
        else:
            sound[at] = verdict, result
    files = [verdict.file for verdict, _result in filter(None, read)]
    reasons |= _surplus_copies(sound)
    for at, (_verdict, result) in sound.items():
        if at not in reasons:
            found.results.append(result)
            if not result.finished:
                reasons[at] = Sentence("The game is unfinished.")
    found.left_out = [(files[at], reasons[at]) for at in sorted(reasons)]
    return found


def _read(
    selection: Selection, mistakes: Mistakes | None, file: Path
) -> tuple[Verdict, GameResult | Sentence] | None:
    """The file's result, or why it has none. None if its game is not selected."""
    try:
        log = read_log(file)
    except KnobelnError as error:
        return Verdict(file), error.sentence
    if log.history and not selection.takes(log.history.game.start):
        return None
    verdict = verdict_on(file, log)
    if log.fault or not log.history:
        return verdict, fault_error(log).sentence
    if len(set(map(folded, log.history.game.names))) < len(log.history.game.names):
        return verdict, Sentence("Two of its players have names that differ only in case or spaces.")
    return verdict, _result(log.history, mistakes)


def _surplus_copies(sound: dict[int, tuple[Verdict, GameResult]]) -> dict[int, Sentence]:
    """All but the longest copy of a game. If copies diverge, that one too: any may be the rewritten one."""
    mark_divergences([verdict for verdict, _result in sound.values()])
    # A copy that ends within its opening belongs to the game that went on from there.
    openings = sorted((result.opening for _verdict, result in sound.values()), key=len)
    game_of = {line_hash: hashes[-1] for hashes in openings for line_hash in hashes}
    games = defaultdict(list)
    for at, (_verdict, result) in sound.items():
        games[game_of[result.opening[-1]]].append(at)
    reasons = {}
    for copies in games.values():
        longest = max(copies, key=lambda at: sound[at][1].events)
        for at in copies:
            if diverges := sound[at][0].diverges:
                reasons[at] = Sentence(
                    "It diverges from {file}, another copy of the same game, so neither counts.",
                    file=diverges.file,
                )
            elif at != longest:
                reasons[at] = Sentence("It is a copy of {file}.", file=sound[longest][0].file)
    return reasons


def _result(history: History, mistakes: Mistakes | None) -> GameResult:
    game = history.game
    ranks, faces = game.ranks, thrown_faces(game)
    lost = mistakes(game) if mistakes and game.finished else [None] * len(game.cards)
    seats = [
        SeatResult(name, ranks[seat], card, None if only_final_dice(game, seat) else faces[seat], lost[seat])
        for seat, (name, card) in enumerate(zip(game.names, game.cards, strict=True))
    ]
    return GameResult(game.start, opening(history), len(history.lines), game.finished, seats)
