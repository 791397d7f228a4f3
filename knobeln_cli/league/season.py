"""Choose the games that count, each once, and keep what the records need of them."""

from collections.abc import Mapping, Sequence
from datetime import date
from functools import partial
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from knobeln_cli.coach.words import Kind, only_final_dice
from knobeln_cli.disputes.copies import Progress, compare_copies, map_files
from knobeln_cli.disputes.verdicts import Verdict, judged
from knobeln_events import Card, Game, GameStarted, KnobelnError, Reopened, Rolled
from knobeln_events.errors import Sentence
from knobeln_events.game.names import folded, validate_name
from knobeln_events.game.new_game import day_of, made_at
from knobeln_events.game.rules import FACES, Rules

State = Literal["counts", "unfinished", "disputed", "left_out"]


class Selection(Struct, frozen=True):
    since: date | None = None
    jokers: int | None = None
    rules: Rules | None = None

    def takes(self, start: GameStarted) -> bool:
        kind = self.jokers in (None, start.jokers) and self.rules in (None, start.rule_set)
        return kind and (self.since or date.min) <= day_of(start)


class Roster:
    """Whose record a seat goes to."""

    def __init__(self, same: Sequence[str]) -> None:
        """Each of `same` is like Ana=Anna, and they may form chains."""
        self.members: Mapping[str, str] | None = None  # in a club, from each key to its member's name
        self._same: dict[str, str] = {}  # from a folded name to the name that it counts as
        for pair in same:
            if pair.count("=") != 1:
                raise KnobelnError('Cannot read "{text}". Write it like --same Ana=Anna.', text=pair[:60])
            old, new = (self._same.get(folded(name), name) for name in map(validate_name, pair.split("=")))
            self._same = {name: new if folded(to) == folded(old) else to for name, to in self._same.items()}
            self._same[folded(old)] = new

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
        credited = [self._same.get(folded(name), name) for name in names]
        for at, name in enumerate(credited):
            if folded(name) in map(folded, credited[:at]):
                return Sentence("Two of its seats count as the same player, {player}.", player=name)
        return credited


class Seat(Struct):
    """One player's part in one game."""

    name: str  # whose record it goes to
    file: Path
    game: Game
    card: Card
    rank: int
    resigned: bool
    computer: bool
    faces: list[int] | None  # how often each fell; None if only each turn's final dice were typed
    mistakes: Mapping[Kind, float] | None  # the points lost
    rating: float = 0  # after this game


class Result(Struct):
    """One log, and what the season makes of it."""

    verdict: Verdict
    seats: list[Seat]  # none without a sound line
    state: State = "counts"
    reason: Sentence | None = None  # why it does not count
    marks: list[Sentence] = []  # what a reader of its result should know

    @property
    def game(self) -> Game:
        return self.seats[0].game


class Season(Struct):
    results: list[Result]  # in the order of the files
    names: set[str]  # folded, and before any were merged

    def games(self, *states: State) -> list[Result]:
        """In the order of play."""
        return sorted((result for result in self.results if result.state in states), key=_order_of_play)

    @property
    def left_out(self) -> list[tuple[Path, Sentence]]:
        return [(result.verdict.file, result.reason) for result in self.results if result.reason]

    @property
    def warnings(self) -> list[tuple[Path, Sentence]]:
        return [
            (r.verdict.file, warning) for r in self.results for warning in (*r.verdict.warnings, *r.marks)
        ]


def read_season(
    files: Sequence[Path], selection: Selection, roster: Roster, skill: bool, report: Progress
) -> Season:
    # With `skill`, each worker would need the solver's tables.
    results = map_files(partial(_read, selection, skill), files, report, parallel=not skill)
    compare_copies([result.verdict for result in results])
    names = roster.members.values() if roster.members else [s.name for each in results for s in each.seats]
    for result in results:
        result.state, result.reason = _judge(result, roster)
    return Season(results, set(map(folded, names)))


def _judge(result: Result, roster: Roster) -> tuple[State, Sentence | None]:
    verdict, copies = result.verdict, result.verdict.comparison
    reason = verdict.problem or _surplus(verdict)
    disputed = copies if copies and not copies.played and verdict is copies.main else None
    if reason and not disputed:
        return "left_out", reason
    names = roster.credit(result.game.start, disputed.agreed_names if disputed else result.game.names)
    if isinstance(names, Sentence):
        return "left_out", reason or names
    for seat, name in zip(result.seats, names, strict=True):
        seat.name = name
    if disputed:
        return "disputed", reason
    result.marks = _marks(verdict)
    return ("counts", None) if result.game.finished else ("unfinished", Sentence("The game is unfinished."))


def _surplus(copy: Verdict) -> Sentence | None:
    """Why this is not the one copy of its game that counts."""
    if not (comparison := copy.comparison):
        return None
    main = comparison.main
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


def _marks(verdict: Verdict) -> list[Sentence]:
    copies, marks = verdict.comparison.copies if verdict.comparison else [verdict], []
    made = (
        change
        for copy in copies
        if copy.changes and copy.support != "ruled_out"
        for change in copy.changes.made
    )
    if any(isinstance(change.entry.event, Reopened) for change in made):
        marks.append(Sentence("The pad was reopened after it had been closed."))
    if earlier := verdict.changes and verdict.changes.earlier_winners:
        marks.append(Sentence("Its result was changed after {winners} had won.", winners=", ".join(earlier)))
    return marks


def _order_of_play(result: Result) -> tuple[object, ...]:
    """Sheets of one day go as they were entered. Before release 1.3, only their files' numbers show that."""
    start, summary = result.game.start, result.verdict.summary
    name = result.verdict.file.stem if start.copied and not made_at(start) else ""
    return start.started_at, made_at(start), len(name), name, summary and summary.receipt


def _read(selection: Selection, skill: bool, file: Path) -> list[Result]:
    return [
        Result(verdict, _seats(verdict.file, log.history.game, skill) if log.history else [])
        for verdict, log in judged(file)
        if not log.history or selection.takes(log.history.game.start)
    ]


def _seats(file: Path, game: Game, skill: bool) -> list[Seat]:
    throws = [after for _before, after in game.steps() if isinstance(after.last, Rolled)]
    lost: Sequence[Mapping[Kind, float] | None] = [None] * len(game.cards)
    if skill and game.finished and game.source.has_throws:
        from knobeln_cli.coach.review import mistakes_by
        from knobeln_cli.solver.waiting import wait_for_solver

        wait_for_solver(game.rules, game.start.jokers, chances=False)
        lost = mistakes_by(game)
    last, ranks, seats = replace(game, before=None), game.ranks, []
    for at, player in enumerate(game.start.players):
        # A held die fell once, and a joker's did not fall at all.
        shown = [face for throw in throws if throw.seat == at for face in throw.dice]
        held = [face for throw in throws if throw.seat == at for face in throw.held]
        faces = None if only_final_dice(game, at) else [shown.count(f) - held.count(f) for f in FACES]
        about = game.cards[at], ranks[at], at in game.resigned, player.bot is not None
        seats.append(Seat(game.names[at], file, last, *about, faces, lost[at]))
    return seats
