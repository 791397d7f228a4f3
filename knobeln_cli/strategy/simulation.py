"""Many seeded games between computer players, each through `decide` and `evolve`."""

import signal
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from hashlib import sha256
from multiprocessing import Pool
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from knobeln_events import Game, GameStarted, Move, Refusal, Roll, decide, due, evolve
from knobeln_events.game.rules import ROUNDS
from knobeln_events.game.state import begin
from knobeln_events.storage.log import save_copy
from knobeln_events.verify.history import History, first_line

from .backwards import Report
from .cores import cores
from .handfuls import Values
from .levels import LEVELS
from .outlook import Outlook, outlooks
from .position import Position

# Games played side by side, so that one numpy call serves the same turn of them all.
_BATCH = 50

Result = tuple[tuple[int, ...], tuple[str, ...]]  # a game's totals and winners


class Tally(Struct):
    """One seat's results. It counts each total, so its size does not grow with the games."""

    name: str
    totals: Counter[int]
    wins: int = 0  # a shared win counts for each winner

    @property
    def mean(self) -> float:
        return sum(total * count for total, count in self.totals.items()) / self.totals.total()

    @property
    def stdev(self) -> float:
        squares = sum((total - self.mean) ** 2 * count for total, count in sorted(self.totals.items()))
        return float((squares / max(self.totals.total() - 1, 1)) ** 0.5)


class Simulation(Struct, frozen=True):
    start: GameStarted  # each game's own seed is derived from this one's
    games: int
    out: Path | None = None

    def log_path(self, number: int) -> Path | None:
        return self.out and self.out / f"game-{number:0{len(str(self.games))}}.jsonl"


def simulate(
    solution: Values, simulation: Simulation, report: Report, workers: int | None = None
) -> list[Tally]:
    tallies = [Tally(player.name, Counter()) for player in simulation.start.players]
    for done, (totals, winners) in enumerate(_results(solution, simulation, workers or cores()), 1):
        for tally, total in zip(tallies, totals, strict=True):
            tally.totals[total] += 1
            tally.wins += tally.name in winners
        report(done, simulation.games)
    return tallies


def _results(solution: Values, simulation: Simulation, workers: int) -> Iterator[Result]:
    firsts = range(1, simulation.games + 1, _BATCH)
    # Leaving the block, by Ctrl-C too, ends every worker.
    with Pool(min(workers, len(firsts)), _start_worker, (solution,)) as pool:
        for results in pool.imap_unordered(partial(_play_batch, simulation), firsts):
            yield from results


_solution: Values  # a worker's own


def _start_worker(solution: Values) -> None:
    global _solution
    _solution = solution
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _play_batch(simulation: Simulation, first: int) -> list[Result]:
    start, numbers = simulation.start, range(first, min(first + _BATCH, simulation.games + 1))
    seeds = [sha256(f"{start.seed} {number}".encode()).hexdigest()[:32] for number in numbers]
    games = play_games(_solution, [replace(start, seed=seed) for seed in seeds])
    for number, game in zip(numbers, games, strict=True):
        if path := simulation.log_path(number):
            _save(path, game)
    return [(game.totals, game.winners) for game in games]


def play_games(solution: Values, starts: Sequence[GameStarted]) -> list[Game]:
    """Play games with the same computer players to their ends."""
    games = [begin(start) for start in starts]
    for player in starts[0].players * ROUNDS:
        turns = outlooks(solution, [game.card for game in games], LEVELS[str(player.bot)])
        games = [_play_turn(game, outlook) for game, outlook in zip(games, turns, strict=True)]
    return games


def _play_turn(game: Game, outlook: Outlook) -> Game:
    move: Move | None = Roll()
    while True:
        event = decide(game, move or outlook.best(Position.of(game)))
        assert not isinstance(event, Refusal), "an outlook's best move is legal"
        game = evolve(game, event)
        move = due(game)
        if not move and not game.throws:
            return game


def _save(path: Path, game: Game) -> None:
    history = History(first_line(game.start))
    for _, after in game.steps():
        history.add(history.next_line(after.last))
    save_copy(path, history.lines)
