"""Many seeded games between computer players, each through `attempt`."""

from collections.abc import Callable, Iterator, Sequence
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
from knobeln_events import Game, GameStarted, KnobelnError
from knobeln_events.game.decide import attempt
from knobeln_events.game.rules import Rules
from knobeln_events.game.state import begin
from knobeln_events.sentence import Sentence
from knobeln_events.storage.log import save_copy
from knobeln_events.verify.history import History, first_line

from .bot import Bot, bot_move, load_bot
from .results import Finish, Tally, count_seed

Seating = tuple[int, ...]  # the players of one game, by their places in `Contest.bots`
Failed = Callable[[int, Game, KnobelnError], None]  # given the game's place in the list

_BATCH = 50  # seeds played side by side, so that one numpy call serves the same turn of them all
_MOST_LOADED = 8  # bots in one worker, since each file has a process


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
            return [seating for pair in combinations(players, 2) for seating in (pair, pair[::-1])]
        return [players[first:] + players[:first] for first in (players if self.duplicate else [0])]

    @property
    def rules(self) -> Rules:
        return begin(self.start).rules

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


def play_games(
    bots: Sequence[Bot], starts: Sequence[GameStarted], failed: Failed | None = None
) -> list[Game]:
    """Play games with these bots in seat order. A game stops where a bot fails, and `failed` is told."""
    games, playing = list(map(begin, starts)), list(range(len(starts)))
    for bot in [*bots] * games[0].rules.rounds:
        if playing:
            bot.prepare([View.of(games[at]) for at in playing])
        for at in playing.copy():
            games[at], error = _play_turn(games[at], bot)
            if error:
                if failed is None:
                    raise error
                failed(at, games[at], error)
                playing.remove(at)
    return games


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


def _play_seating(contest: Contest, numbers: range, seating: Seating) -> list[list[Finish]]:
    forfeits: dict[int, Sentence] = {}

    def failed(at: int, game: Game, error: KnobelnError) -> None:
        path = contest.log_path(numbers[at], seating)
        told = _with_game(error, game, path)
        if not contest.round_robin:
            _keep(game, path)
            raise told
        forfeits[at] = told.sentence

    bots = [_loaded(player, contest.bots[player], contest.move_seconds) for player in seating]
    games = play_games(bots, [contest.start_of(number, seating) for number in numbers], failed)
    for number, game in zip(numbers, games, strict=True):
        _keep(game, contest.log_path(number, seating))
    return [list(_finishes(game, seating, forfeits.get(at))) for at, game in enumerate(games)]


@lru_cache(_MOST_LOADED)
def _loaded(player: int, bot: str, move_seconds: float | None) -> Bot:
    """`player` keeps two seats of one file apart."""
    return load_bot(bot, move_seconds)


def _finishes(game: Game, seating: Seating, forfeit: Sentence | None) -> Iterator[Finish]:
    ranks = game.ranks
    for seat, player in enumerate(seating):
        rival = seating[(seat + 1) % len(seating)]
        if forfeit:
            yield Finish(player, rival, seat != game.seat, None, forfeit if seat == game.seat else None)
        else:
            yield Finish(player, rival, (ranks[seat] == 1) / ranks.count(1), game.cards[seat].total)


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
