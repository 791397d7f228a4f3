"""Choose the games that count for the records, each once, and keep what the records need of them."""

import math
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import partial
from pathlib import Path

from msgspec import Struct

from knobeln_cli.coach.words import Kind, only_final_dice
from knobeln_cli.disputes.copies import Report, compare_copies, map_files
from knobeln_cli.disputes.verdicts import Comparison, Verdict, judged
from knobeln_events import Card, Game, GameStarted, Reopened, Rolled
from knobeln_events.errors import Sentence
from knobeln_events.game.names import folded
from knobeln_events.game.new_game import day_of
from knobeln_events.game.rules import FACES, Rules
from knobeln_events.verify.history import History

# A chi-square test needs about five of each face to mean anything.
FEWEST_DICE = 5 * len(FACES)
ODD_BELOW = 0.01


def thrown_faces(game: Game) -> list[list[int]]:
    """For each seat, how often each face fell. A held die fell once, and a joker's did not fall at all."""
    shown: list[list[int]] = [[] for _card in game.cards]
    held: list[list[int]] = [[] for _card in game.cards]
    for _before, after in game.steps():
        if isinstance(after.last, Rolled):
            shown[after.seat] += after.dice
            held[after.seat] += after.held
    return [[dice.count(f) - kept.count(f) for f in FACES] for dice, kept in zip(shown, held, strict=True)]


def chi_square(faces: Sequence[int]) -> float | None:
    if sum(faces) < FEWEST_DICE:
        return None
    fair = sum(faces) / len(FACES)
    return sum((count - fair) ** 2 / fair for count in faces)


def chi_square_tail(x: float) -> float:
    """How often fair dice give at least `x`: the closed form for five degrees of freedom."""
    return math.erfc(math.sqrt(x / 2)) + math.sqrt(2 * x / math.pi) * math.exp(-x / 2) * (1 + x / 3)


Mistakes = Callable[[Game], Sequence[Mapping[Kind, float] | None]]  # for each seat, points lost by kind


class Selection(Struct, frozen=True):
    since: date = date.min
    jokers: int | None = None
    rules: Rules | None = None

    def takes(self, start: GameStarted) -> bool:
        kind = self.jokers in (None, start.jokers) and self.rules in (None, start.rule_set)
        return kind and day_of(start) >= self.since


class Roster(Struct, frozen=True):
    """Whose record a seat goes to."""

    same: Mapping[str, str] = {}  # from a folded name to the name that it counts as
    members: Mapping[str, str] | None = None  # in a club, from each key to its member's name

    def credit(self, start: GameStarted, names: Sequence[str]) -> list[str] | Sentence:
        """A name for each seat, or why the game cannot count."""
        if self.members is not None:
            if strangers := [player.name for player in start.players if player.key not in self.members]:
                return Sentence(
                    "{player} did not play with a member's key. "
                    "A member links their key with: knobeln id --club CARD",
                    player=strangers[0],
                )
            names = [self.members[player.key or ""] for player in start.players]
        credited = [self.same.get(folded(name), name) for name in names]
        for at, name in enumerate(credited):
            if folded(name) in map(folded, credited[:at]):
                return Sentence("Two of its seats count as the same player, {player}.", player=name)
        return credited


class SeatResult(Struct):
    name: str
    rank: int
    card: Card
    resigned: bool
    faces: list[int] | None  # None if only each turn's final dice were typed
    mistakes: Mapping[Kind, float] | None
    rating: float | None = None  # after this game


class GameResult(Struct):
    file: Path
    start: GameStarted
    receipt: str
    finished: bool
    reopened: bool
    seats: list[SeatResult]


class Season(Struct):
    results: list[GameResult] = []  # in the order of the files, unfinished games too
    disputed: list[list[str]] = []  # the players of each game whose copies leave it undecided
    left_out: list[tuple[Path, Sentence]] = []
    warnings: list[tuple[Path, Sentence]] = []
    names: set[str] = set()  # folded, and before any were merged


def season(
    files: Sequence[Path], selection: Selection, roster: Roster, mistakes: Mistakes | None, report: Report
) -> Season:
    # Each worker would need the solver's tables.
    read = map_files(partial(_read, selection, mistakes), files, report, parallel=not mistakes)
    compare_copies([verdict for verdict, _result in read])
    names = {name for verdict, _result in read if verdict.summary for name in verdict.summary.names}
    found = Season(names=set(map(folded, roster.members.values() if roster.members else names)))
    reopened = {verdict for verdict, result in read if result and result.reopened}
    mains = {each: each.main for each in {verdict.comparison for verdict, _result in read} if each}
    for verdict, result in read:
        found.warnings += [(verdict.file, warning) for warning in verdict.warnings]
        comparison = verdict.comparison
        main = mains[comparison] if comparison else verdict
        if comparison and not comparison.played and verdict is main and verdict.summary:
            players = roster.credit(verdict.summary.start, comparison.agreed_names)
            found.disputed += [] if isinstance(players, Sentence) else [players]
        reason = verdict.problem or (comparison and _surplus(verdict, main, comparison))
        if result and not reason:
            copies = comparison.copies if comparison else [verdict]
            result.reopened = any(copy in reopened and copy.support != "ruled_out" for copy in copies)
            reason = _count(result, verdict, roster, found)
        if reason:
            found.left_out.append((verdict.file, reason))
    return found


def _surplus(copy: Verdict, main: Verdict, comparison: Comparison) -> Sentence | None:
    """Why this is not the one copy of its game that counts."""
    if copy.diverges and not comparison.played:
        return Sentence(
            "It diverges from {file}, and the evidence decides for neither. See: knobeln verify",
            file=comparison.copies[copy.diverges.other].file,
        )
    if copy.support == "ruled_out":
        return Sentence(
            "It diverges from {file}, which the signatures show to be the game played.", file=main.file
        )
    return None if copy is main else Sentence("It is a copy of {file}.", file=main.file)


def _count(result: GameResult, verdict: Verdict, roster: Roster, found: Season) -> Sentence | None:
    """Add a game to the season. Returns why it is in no record, if so."""
    names = roster.credit(result.start, [seat.name for seat in result.seats])
    if isinstance(names, Sentence):
        return names
    for seat, name in zip(result.seats, names, strict=True):
        seat.name = name
    found.results.append(result)
    if result.reopened:
        found.warnings.append((result.file, Sentence("The pad was reopened after it had been closed.")))
    if earlier := verdict.changes.earlier_winners:
        changed = Sentence("Its result was changed after {winners} had won.", winners=", ".join(earlier))
        found.warnings.append((result.file, changed))
    return None if result.finished else Sentence("The game is unfinished.")


def _read(
    selection: Selection, mistakes: Mistakes | None, file: Path
) -> list[tuple[Verdict, GameResult | None]]:
    return [
        (verdict, _result(verdict.file, log.history, mistakes) if log.history else None)
        for verdict, log in judged(file)
        if not log.history or selection.takes(log.history.game.start)
    ]


def _result(file: Path, history: History, mistakes: Mistakes | None) -> GameResult:
    game = history.game
    ranks, faces = game.ranks, thrown_faces(game)
    judgeable = game.finished and game.source.has_throws
    lost = mistakes(game) if mistakes and judgeable else [None] * len(game.cards)
    seats = []
    for seat, (name, card) in enumerate(zip(game.names, game.cards, strict=True)):
        thrown = None if only_final_dice(game, seat) else faces[seat]
        seats.append(SeatResult(name, ranks[seat], card, seat in game.resigned, thrown, lost[seat]))
    reopened = game.source.correctable and any(isinstance(line.event, Reopened) for line in history.lines)
    return GameResult(file, game.start, history.receipt, game.finished, reopened, seats)
