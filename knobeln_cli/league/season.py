"""Choose the games that count, each once, and keep what the records need of them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from functools import partial
from pathlib import Path
from typing import Literal

from msgspec import Struct

from knobeln_cli import Progress
from knobeln_cli.coach.words import Kind, only_final_dice
from knobeln_cli.disputes.copies import compare_copies, map_files
from knobeln_cli.disputes.verdicts import Verdict, judged
from knobeln_events import Card, Game, GameStarted, KnobelnError, Reopened, Rolled
from knobeln_events.errors import Sentence
from knobeln_events.game.names import folded, validate_name
from knobeln_events.game.new_game import day_of, made_at
from knobeln_events.game.rules import FACES, Rules
from knobeln_events.verify.claims import settled_ranks

# A surplus file is a further copy of a game, or holds none.
State = Literal["counts", "unfinished", "disputed", "left_out", "surplus"]


class Selection(Struct, frozen=True):
    since: date | None = None
    until: date | None = None
    rules: Rules | None = None
    jokers: int | None = None

    def takes(self, game: Game) -> bool:
        kind = self.jokers in (None, game.start.jokers) and self.rules in (None, game.rules)
        return kind and (self.since or date.min) <= day_of(game.start) <= (self.until or date.max)


class Roster:
    """Whose record a seat goes to."""

    def __init__(self, same: Sequence[str]) -> None:
        """Each of `same` is like Ana=Anna, and they may form chains."""
        self.members: Mapping[str, str] | None = None  # in a club, from each key to its member's name
        self.hosted: Callable[[GameStarted], bool] = lambda start: True  # whether it is the club's game
        self._same: dict[str, str] = {}  # from a folded name to the name that it counts as
        for pair in same:
            if pair.count("=") != 1:
                raise KnobelnError('Cannot read "{text}". Write it like --same Ana=Anna.', text=pair[:60])
            old, new = (self._same.get(folded(name), name) for name in map(validate_name, pair.split("=")))
            self._same = {name: new if folded(to) == folded(old) else to for name, to in self._same.items()}
            self._same[folded(old)] = new

    def credit(self, start: GameStarted, names: Sequence[str]) -> list[str] | Sentence:
        """A name for each seat, or why the game cannot count."""
        if not self.hosted(start):
            return Sentence("It was not hosted at this club, or its players have yet to upgrade Knobeln.")
        if self.members is not None:
            if strangers := [player.name for player in start.players if player.key not in self.members]:
                return Sentence(
                    "{player} did not play with a key that is linked to a member.", player=strangers[0]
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

    @property
    def won(self) -> bool:
        return self.rank == 1

    @property
    def has_points(self) -> bool:
        """A computer's forfeit counts as it stands, or else a bot could crash away its bad games."""
        return self.card.full or (self.resigned and self.computer)


class Result(Struct):
    """One log, and what the season makes of it."""

    verdict: Verdict
    seats: list[Seat] = []  # none without a sound line
    settled: bool = False  # no way of playing on could change the ranks
    state: State = "counts"
    reason: Sentence | None = None  # why it does not count
    marks: list[Sentence] = []  # what a reader of its result should know

    @property
    def game(self) -> Game:
        return self.seats[0].game

    @property
    def day(self) -> date:
        return day_of(self.game.start)

    @property
    def warnings(self) -> list[Sentence]:
        return [*self.verdict.warnings, *self.marks]

    @property
    def shared(self) -> bool:
        return self.state == "counts" and sum(seat.won for seat in self.seats) > 1


class Season(Struct):
    selection: Selection
    results: list[Result]  # in the order of the files
    games: list[Result]  # each once and in the order of play, whether it counts or not
    names: set[str]  # folded, and before any were merged


def read_season(
    files: Sequence[Path], selection: Selection, roster: Roster, skill: bool, report: Progress
) -> Season:
    # With `skill`, each worker would need the solver's tables.
    results = map_files(partial(_read, selection if skill else None), files, report, parallel=not skill)
    compare_copies(result.verdict for result in results)
    names = roster.members.values() if roster.members else [s.name for each in results for s in each.seats]
    for result in results:
        result.state, result.reason = _judge(result, roster)
    games = sorted((result for result in results if result.state != "surplus"), key=_order_of_play)
    _find_repeats(games)  # first, since the earliest game with a seed may lie outside the selection
    return Season(
        selection,
        [result for result in results if not result.seats or selection.takes(result.game)],
        [result for result in games if selection.takes(result.game)],
        set(map(folded, names)),
    )


def _judge(result: Result, roster: Roster) -> tuple[State, Sentence | None]:
    verdict, copies = result.verdict, result.verdict.comparison
    reason = verdict.problem or _surplus(verdict)
    if not result.seats or (copies and verdict is not copies.main):
        return "surplus", reason
    game, disputed = result.game, copies if copies and not copies.played else None
    if reason and not disputed:
        return "left_out", reason
    names = roster.credit(game.start, disputed.agreed_names if disputed else game.names)
    if isinstance(names, Sentence):
        return "left_out", reason or names
    for seat, name in zip(result.seats, names, strict=True):
        seat.name = name
    if disputed:
        return "disputed", reason
    result.marks = list(_marks(result))
    if result.settled:
        return "counts", None
    if game.over:
        return "unfinished", Sentence("The game is unfinished: its pad was not closed.")
    return "unfinished", Sentence(
        "The game is unfinished, in round {round} of {rounds}.", round=game.round, rounds=game.rules.rounds
    )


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
        return Sentence("It diverges from {file}, which the evidence supports.", file=main.file)
    return None if copy is main else Sentence("It is a copy of {file}.", file=main.file)


def _marks(result: Result) -> Iterator[Sentence]:
    verdict, changes = result.verdict, result.verdict.changes
    copies = verdict.comparison.copies if verdict.comparison else [verdict]
    standing = [copy for copy in copies if copy.support != "ruled_out"]
    if len(standing) < len(copies):
        yield Sentence("It was contested, and the evidence supports this version.")
    made = (change for copy in standing if copy.changes for change in copy.changes.made)
    if any(isinstance(change.entry.event, Reopened) for change in made):
        yield Sentence("The pad was reopened after it had been closed.")
    if changes and (earlier := changes.earlier_winners):
        yield Sentence("Its result was changed after {winners} had won.", winners=", ".join(earlier))
    elif changes and changes.otherwise:
        yield Sentence("A change during play decided who won.")
    if result.settled and not result.game.over:
        yield Sentence("It was not played to the end, but its ranks could no longer change.")
    elif result.settled and result.game.start.keeper and verdict.summary and not verdict.summary.sealed:
        yield Sentence("Its end has no seal.")


def _find_repeats(games: Sequence[Result]) -> None:
    """Whoever plays a seed again knows the dice, even if they left the first game unfinished."""
    earliest: dict[tuple[str, ...], Path] = {}
    for result in games:
        if (seed := result.game.start.seed) and result.state in ("counts", "unfinished", "disputed"):
            if first := earliest.get(table := (seed, *(folded(seat.name) for seat in result.seats))):
                again = Sentence("The same players had the same seed before, in {file}.", file=first)
                result.state, result.reason = "left_out", again
            earliest.setdefault(table, result.verdict.file)


def _order_of_play(result: Result) -> tuple[object, ...]:
    """Sheets of one day go as they were entered. Before release 1.3, only their files' numbers show that."""
    start, summary = result.game.start, result.verdict.summary
    name = result.verdict.file.stem if start.copied and not made_at(start) else ""
    return start.started_at, made_at(start), len(name), name, summary and summary.receipt


def _read(reviewed: Selection | None, file: Path) -> list[Result]:
    """The mistakes are counted in the games that `reviewed` takes."""
    return [
        _result(verdict, log.history.game, reviewed) if log.history else Result(verdict)
        for verdict, log in judged(file)
    ]


def _result(verdict: Verdict, game: Game, reviewed: Selection | None) -> Result:
    assert verdict.summary
    settled, seats = settled_ranks(game), []
    ranks = settled or game.ranks
    lost: Sequence[Mapping[Kind, float] | None] = [None] * len(ranks)
    if reviewed and reviewed.takes(game) and settled and game.thrown:
        from knobeln_cli.coach.review import mistakes_by
        from knobeln_cli.solver.waiting import wait_for_solver

        wait_for_solver(game.rules, game.start.jokers, chances=False)
        lost = mistakes_by(game)
    throws = [after for _before, after in game.steps() if isinstance(after.last, Rolled)]
    for at, player in enumerate(game.start.players):
        # A held die fell once, and a joker's did not fall at all.
        shown = [face for throw in throws if throw.seat == at for face in throw.dice]
        held = [face for throw in throws if throw.seat == at for face in throw.held]
        faces = None if only_final_dice(game, at) else [shown.count(f) - held.count(f) for f in FACES]
        about = game.cards[at], ranks[at], at in game.resigned, player.bot is not None
        seats.append(Seat(game.names[at], verdict.file, verdict.summary.game, *about, faces, lost[at]))
    return Result(verdict, seats, bool(settled))
