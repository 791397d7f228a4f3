"""Many seeded games between computer players, each through `attempt`."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from knobeln_cli.strategy.solver.files import Report
from knobeln_cli.strategy.view import View
from knobeln_cli.workers import in_workers
from knobeln_events import Game, GameStarted, KnobelnError
from knobeln_events.game.decide import attempt
from knobeln_events.game.state import begin
from knobeln_events.storage.log import save_copy
from knobeln_events.verify.history import History, first_line

from .bot import Bot, bot_move, load_bot

# Seeds played side by side, so that one numpy call serves the same turn of them all.
_BATCH = 50


class Simulation(Struct, frozen=True):
    start: GameStarted  # each game's own seed is derived from this one's
    bots: tuple[str, ...]  # each player's level or file
    seeds: int
    duplicate: bool = False  # play each seed once for each rotation of the seats
    out: Path | None = None

    @property
    def rotations(self) -> int:
        return len(self.bots) if self.duplicate else 1

    @property
    def games(self) -> int:
        return self.seeds * self.rotations

    def log_path(self, number: int, rotation: int) -> Path | None:
        suffix = f"-{rotation + 1}" if self.duplicate else ""
        return self.out and self.out / f"game-{number:0{len(str(self.seeds))}}{suffix}.jsonl"

    def starts(self, numbers: range, rotation: int) -> list[GameStarted]:
        players = self.start.players[rotation:] + self.start.players[:rotation]
        seeds = [sha256(f"{self.start.seed} {number}".encode()).hexdigest()[:32] for number in numbers]
        return [replace(self.start, seed=seed, players=players) for seed in seeds]


class Finish(NamedTuple):
    total: int
    share: float  # of first place: 1/k for each of k winners

    @classmethod
    def of(cls, game: Game, seat: int) -> Self:
        ranks = game.ranks
        return cls(game.cards[seat].total, (ranks[seat] == 1) / ranks.count(1))


class Tally(Struct):
    """It counts each value, so its size does not grow with the games."""

    name: str
    totals: Counter[int]
    shares: Counter[float]  # the mean share in each seed's games
    wins: int = 0  # a shared win counts for each winner

    def add(self, results: Sequence[Finish]) -> None:
        """Count the games of one seed."""
        self.totals.update(result.total for result in results)
        self.shares[sum(result.share for result in results) / len(results)] += 1
        self.wins += sum(result.share > 0 for result in results)

    @property
    def mean(self) -> float:
        return _mean(self.totals)

    @property
    def stdev(self) -> float:
        return _stdev(self.totals)

    @property
    def share(self) -> float:
        return _mean(self.shares)

    @property
    def share_error(self) -> float:
        """The standard error. It is taken over seeds, since the games of one seed have the same dice."""
        return float(_stdev(self.shares) / self.shares.total() ** 0.5)


def _mean(counts: Counter[int] | Counter[float]) -> float:
    return sum(value * count for value, count in counts.items()) / counts.total()


def _stdev(counts: Counter[int] | Counter[float]) -> float:
    mean = _mean(counts)
    squares = sum((value - mean) ** 2 * count for value, count in sorted(counts.items()))
    return float((squares / max(counts.total() - 1, 1)) ** 0.5)


def simulate(simulation: Simulation, report: Report, workers: int | None = None) -> list[Tally]:
    """Each player's results, in the order of `bots`."""
    tallies = [Tally(player.name, Counter(), Counter()) for player in simulation.start.players]
    firsts = range(1, simulation.seeds + 1, _BATCH)
    batches = in_workers(partial(_play_batch, simulation), firsts, workers)
    with closing(batches):
        for batch in batches:
            for results in batch:
                for player, tally in enumerate(tallies):
                    tally.add([result[player] for result in results])
            report(tallies[0].totals.total(), simulation.games)
    return tallies


def play_games(bots: Sequence[Bot], starts: Sequence[GameStarted]) -> list[Game]:
    """Play games to their ends, with these bots in seat order. Raises `BotFailed` if one cannot move."""
    games = [begin(start) for start in starts]
    for bot in [*bots] * games[0].rules.rounds:
        bot.prepare(list(map(View.of, games)))
        games = [_play_turn(game, bot) for game in games]
    return games


class BotFailed(Exception):
    def __init__(self, game: Game, error: KnobelnError) -> None:
        self.game, self.error = game, error


def _play_batch(simulation: Simulation, first: int) -> list[list[list[Finish]]]:
    """For each seed, for each rotation, each player's result."""
    numbers = range(first, min(first + _BATCH, simulation.seeds + 1))
    rotations = [_play_rotation(simulation, numbers, rotation) for rotation in range(simulation.rotations)]
    return list(map(list, zip(*rotations, strict=True)))


def _play_rotation(simulation: Simulation, numbers: range, rotation: int) -> list[list[Finish]]:
    bots, starts = _loaded(simulation.bots), simulation.starts(numbers, rotation)
    try:
        games = play_games(bots[rotation:] + bots[:rotation], starts)
    except BotFailed as failure:
        raise _kept(
            failure, simulation.log_path(numbers[starts.index(failure.game.start)], rotation)
        ) from None
    for number, game in zip(numbers, games, strict=True):
        if path := simulation.log_path(number, rotation):
            save_copy(path, _history(game).lines)
    seats = [(player - rotation) % len(bots) for player in range(len(bots))]
    return [[Finish.of(game, seat) for seat in seats] for game in games]


@cache
def _loaded(bots: tuple[str, ...]) -> list[Bot]:
    return list(map(load_bot, bots))


def _play_turn(game: Game, bot: Bot) -> Game:
    while True:
        try:
            game = attempt(game, bot_move(bot, game)).game
        except KnobelnError as error:
            raise BotFailed(game, error) from None
        if not game.throws:
            return game


def _kept(failure: BotFailed, path: Path | None) -> KnobelnError:
    """The error, with the way to see that game again."""
    if path is None:
        return KnobelnError(
            "{error} (That game's seed is {seed}. With --out DIR, its log is kept.)",
            error=failure.error.sentence,
            seed=failure.game.start.seed,
        )
    save_copy(path, _history(failure.game).lines)
    return KnobelnError("{error} (That game is saved in {file})", error=failure.error.sentence, file=path)


def _history(game: Game) -> History:
    history = History(first_line(game.start))
    for _, after in game.steps():
        history.add(history.next_line(after.last))
    return history
