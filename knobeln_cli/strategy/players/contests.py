"""Many seeded games between computer players, each through `attempt`."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cached_property, lru_cache, partial
from hashlib import sha256
from itertools import chain, combinations
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from knobeln_cli.strategy.solver.files import Report
from knobeln_cli.strategy.view import View
from knobeln_cli.workers import cores, in_workers
from knobeln_events import Game, GameStarted, KnobelnError, Resign, Roll
from knobeln_events.game.decide import attempt
from knobeln_events.game.rules import Rules
from knobeln_events.game.state import begin
from knobeln_events.storage.log import save_copy
from knobeln_events.verify.history import History, first_line

from .bot import Bot, bot_move, load_bot
from .results import Finish, Tally, count_seed

Seating = tuple[int, ...]  # the players of one game, by their places in `Contest.bots`

_BATCH = 50  # seeds played side by side, so that one numpy call serves the same turn of them all
_MOST_LOADED = 16  # bots in one worker, since each file has a process
_STAYING = _MOST_LOADED - 2  # in a round robin, these stay loaded while the others come and go


class Contest(Struct, frozen=True, dict=True):
    start: GameStarted  # with all the players; each game's own seed is derived from this one's
    bots: tuple[str, ...]  # each player's level or file
    seeds: int
    duplicate: bool = False  # play each seed once for each rotation of the seats
    round_robin: bool = False  # each pair plays each seed from both seats, and a bot that fails forfeits
    move_seconds: float | None = None
    out: Path | None = None

    @cached_property
    def seatings(self) -> list[Seating]:
        players = tuple(range(len(self.bots)))
        if self.round_robin:
            pairs = sorted(combinations(players, 2), key=lambda pair: (pair[0] // _STAYING, pair[1]))
            return [seating for pair in pairs for seating in (pair, pair[::-1])]
        return [players[first:] + players[:first] for first in (players if self.duplicate else [0])]

    @property
    def rules(self) -> Rules:
        return self.start.rule_set

    @property
    def games(self) -> int:
        return self.seeds * len(self.seatings)

    def log_path(self, number: int, seating: Seating) -> Path | None:
        named = seating if self.round_robin else seating[: self.duplicate]
        suffix = "".join(f"-{player + 1}" for player in named)
        return self.out and self.out / f"game-{number:0{len(str(self.seeds))}}{suffix}.jsonl"

    def start_of(self, number: int, seating: Seating) -> GameStarted:
        seed = sha256(f"{self.start.seed} {number}".encode()).hexdigest()[:32]
        return replace(self.start, seed=seed, players=tuple(self.start.players[at] for at in seating))


def play_contest(contest: Contest, report: Report, workers: int | None = None) -> list[Tally]:
    """Each player's results, in the order of `bots`."""
    tallies = [Tally(player.name) for player in contest.start.players]
    size = min(_BATCH, -(-contest.seeds // (workers or cores())))
    firsts = range(1, contest.seeds + 1, size)
    with closing(in_workers(partial(_play_batch, contest, size), firsts, workers)) as batches:
        for batch in batches:
            for finishes in batch:
                count_seed(tallies, finishes)
            report(tallies[0].shares.total(), contest.seeds)
    return tallies


def play_games(bots: Sequence[Bot], starts: Sequence[GameStarted]) -> list[tuple[Game, KnobelnError | None]]:
    """Play games with these bots in seat order. A game stops where a bot fails, and comes with the error."""
    played: list[tuple[Game, KnobelnError | None]] = [(begin(start), None) for start in starts]
    for bot in [*bots] * starts[0].rule_set.rounds:
        if views := [View.of(game) for game, error in played if not error]:
            bot.prepare(views)
        played = [(game, error) if error else _play_turn(game, bot) for game, error in played]
    return played


def _play_turn(game: Game, bot: Bot) -> tuple[Game, KnobelnError | None]:
    while True:
        try:
            tried = attempt(game, bot_move(bot, game))
        except KnobelnError as error:
            return game, error
        assert not tried.refusal, "a bot's move is legal"
        if not (game := tried.game).throws:
            return game, None


def _play_batch(contest: Contest, size: int, first: int) -> list[list[Finish]]:
    """For each seed, how all its games ended."""
    numbers = range(first, min(first + size, contest.seeds + 1))
    played = [_play_seating(contest, numbers, seating) for seating in contest.seatings]
    return [list(chain(*games)) for games in zip(*played, strict=True)]


def _play_seating(contest: Contest, numbers: range, seating: Seating) -> Iterator[list[Finish]]:
    bots = [_loaded(player, contest.bots[player], contest.move_seconds) for player in seating]
    played = play_games(bots, [contest.start_of(number, seating) for number in numbers])
    for number, (game, error) in zip(numbers, played, strict=True):
        path, failures = contest.log_path(number, seating), {game.seat: error} if error else {}
        if error and contest.round_robin:
            game, failures = _forfeit(game, error, bots)
        _keep(game, path)
        failures = {seat: _with_game(each, game, path) for seat, each in failures.items()}
        if error and not contest.round_robin:
            raise failures[game.seat]
        yield list(_finishes(game, seating, failures))


def _forfeit(game: Game, error: KnobelnError, bots: Sequence[Bot]) -> tuple[Game, dict[int, KnobelnError]]:
    """The game once the failed bot has resigned, and each seat's failure.

    A rival that has not moved yet must show that it can. If it fails too, nobody has won.
    """
    if (game.round, game.seat) == (1, 0):
        try:
            bots[1].choose(replace(View.of(attempt(begin(game.start), Roll()).game), seat=1))
        except KnobelnError as second:
            return game, {0: error, 1: second}
    return attempt(game, Resign()).game, {game.seat: error}


@lru_cache(_MOST_LOADED)
def _loaded(player: int, bot: str, move_seconds: float | None) -> Bot:
    """`player` keeps two seats of one file apart."""
    return load_bot(bot, move_seconds)


def _finishes(game: Game, seating: Seating, failures: dict[int, KnobelnError]) -> Iterator[Finish]:
    winners = game.winners
    for seat, player in enumerate(seating):
        rival, error = seating[(seat + 1) % len(seating)], failures.get(seat)
        share = 1 / len(winners) if game.names[seat] in winners else 0
        total = game.totals[seat] if game.cards[seat].full or error else None
        yield Finish(player, rival, share, total, error.sentence if error else None)


def _with_game(error: KnobelnError, game: Game, path: Path | None) -> KnobelnError:
    """The error, with the way to see that game again."""
    if path:
        return KnobelnError("{error} (That game is saved in {file})", error=error.sentence, file=path)
    return KnobelnError(
        "{error} (That game's seed is {seed}. With --out DIR, its log is kept.)",
        error=error.sentence,
        seed=game.start.seed,
    )


def _keep(game: Game, path: Path | None) -> None:
    if path:
        history = History(first_line(game.start))
        save_copy(path, [*history.lines, *history.next_lines([after.last for _, after in game.steps()])])
