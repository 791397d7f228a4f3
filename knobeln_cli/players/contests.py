"""Many seeded games between computer players, and their results."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cached_property, lru_cache, partial
from hashlib import sha256
from itertools import chain, combinations
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from knobeln_cli import Progress
from knobeln_cli.language import _, decimal, percent, say
from knobeln_cli.text import Text, grid
from knobeln_cli.workers import cores, in_workers
from knobeln_events import Game, GameStarted, Held, KnobelnError, Move, Resign, Roll, decide, evolve
from knobeln_events.errors import Sentence
from knobeln_events.game.decide import View, attempt
from knobeln_events.game.rules import KNOBELN
from knobeln_events.game.state import begin
from knobeln_events.log import save_copy
from knobeln_events.verify.history import History, first_line

from .bot import Bot, Chooser, bot_move, is_bot_file, load_bot

Seating = tuple[int, ...]  # the players of one game, by their places in `Contest.bots`
Played = tuple[Game, KnobelnError | None]  # a game stops where a bot fails, and comes with the error

_ROLL = Roll()
_BATCH = 100  # seeds played side by side, so that one numpy call serves the same turn of them all
_MOST_LOADED = 16  # bots in one worker, since each file has a process
_STAYING = _MOST_LOADED - 2  # in a round robin, these stay loaded while the others come and go
_BIN = 20  # points in a row of the histogram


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
    def games(self) -> int:
        return self.seeds * len(self.seatings)

    def log_path(self, number: int, seating: Seating) -> Path | None:
        named = seating if self.round_robin else seating[: self.duplicate]
        suffix = "".join(f"-{player + 1}" for player in named)
        return self.out and self.out / f"game-{number:0{len(str(self.seeds))}}{suffix}.jsonl"

    def start_of(self, number: int, seating: Seating) -> GameStarted:
        seed = sha256(f"{self.start.seed} {number}".encode()).hexdigest()[:32]
        return replace(self.start, seed=seed, players=tuple(self.start.players[at] for at in seating))


class Finish(NamedTuple):
    """How one game ended for one player."""

    player: int  # in the order of --bot
    rival: int  # in the next seat
    share: float  # of first place: 1/k for each of k winners
    total: int | None  # a forfeited card counts as it stands; None if the rival's forfeit cut it short
    forfeit: Sentence | None = None  # why this player did


class Sample(Counter[float]):
    @property
    def mean(self) -> float:
        return fmean(self, self.values())

    @property
    def stdev(self) -> float:
        return float((self._squares(self.mean) / max(self.total() - 1, 1)) ** 0.5)

    @property
    def error(self) -> float:
        """The mean's standard error."""
        return float(self.stdev / self.total() ** 0.5)

    def differs_from(self, value: float) -> bool:
        """At the 5% level. The spread is taken around `value`, so a few equal results prove nothing."""
        gap = abs(self.mean - value)
        return bool(gap > 1e-9 and gap * self.total() > 1.96 * self._squares(value) ** 0.5)

    def _squares(self, centre: float) -> float:
        return sum((value - centre) ** 2 * count for value, count in sorted(self.items()))


class Tally:
    """Shares are taken a seed at a time, since the games of one seed have the same dice."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.totals, self.shares = Sample(), Sample()
        self.against: defaultdict[int, Sample] = defaultdict(Sample)  # the shares, by rival
        self.leads: defaultdict[int, Sample] = defaultdict(Sample)  # its share less another player's
        self.wins = 0  # a shared win counts for each winner
        self.forfeits = 0
        self.first_forfeit: Sentence | None = None

    @property
    def filled_a_card(self) -> bool:
        return self.totals.total() > self.forfeits


def _count_seed(tallies: Sequence[Tally], finishes: Sequence[Finish]) -> None:
    """Add all the games of one seed."""
    shares: list[list[float]] = [[] for _tally in tallies]
    against: defaultdict[tuple[int, int], list[float]] = defaultdict(list)
    for finish in finishes:
        tally = tallies[finish.player]
        if finish.total is not None:
            tally.totals[finish.total] += 1
        tally.wins += finish.share > 0
        tally.forfeits += finish.forfeit is not None
        tally.first_forfeit = tally.first_forfeit or finish.forfeit
        shares[finish.player].append(finish.share)
        against[finish.player, finish.rival].append(finish.share)
    for (player, rival), pair in against.items():
        tallies[player].against[rival][fmean(pair)] += 1
    means = list(map(fmean, shares))
    for tally, mean in zip(tallies, means, strict=True):
        tally.shares[mean] += 1
        for other, theirs in enumerate(means):
            tally.leads[other][mean - theirs] += 1


def play_contest(contest: Contest, report: Progress, workers: int | None = None) -> list[Tally]:
    """Each player's results, in the order of `bots`."""
    tallies = [Tally(player.name) for player in contest.start.players]
    size = min(_BATCH, -(-contest.seeds // (workers or cores())))
    firsts = range(1, contest.seeds + 1, size)
    with closing(in_workers(partial(_play_batch, contest, size), firsts, workers)) as batches:
        for batch in batches:
            for finishes in batch:
                _count_seed(tallies, finishes)
            report(tallies[0].shares.total(), contest.seeds)
    return tallies


def play_games(bots: Sequence[Bot], starts: Sequence[GameStarted], *, steps: bool = True) -> list[Played]:
    """Play games with these bots in seat order. Without their `steps`, they stay in the processor's cache."""
    played: list[Played] = [(begin(start), None) for start in starts]
    for bot in [*bots] * starts[0].rule_set.rounds:
        playing = {at: game for at, (game, error) in enumerate(played) if not error}
        choosers = bot.for_turns(list(map(View.of, playing.values())))
        for (at, before), choose in zip(playing.items(), choosers, strict=True):
            game, error = _play_turn(before, choose)
            played[at] = game if steps else replace(game, before=None), error
    return played


def _play_turn(game: Game, choose: Chooser) -> Played:
    """Not through `attempt`, whose bookkeeping would be a sixth of a contest's time."""
    move: Move = _ROLL
    try:
        while (game := evolve(game, decide(game, move))).throws:  # type: ignore[arg-type]  # a refusal raises
            move = _ROLL if type(game.last) is Held else choose(View.of(game))
    except KnobelnError as error:
        return game, error
    return attempt(game).game if game.over else game, None


def _play_batch(contest: Contest, size: int, first: int) -> list[list[Finish]]:
    """For each seed, how all its games ended."""
    numbers = range(first, min(first + size, contest.seeds + 1))
    played = [_play_seating(contest, numbers, seating) for seating in contest.seatings]
    return [list(chain(*games)) for games in zip(*played, strict=True)]


def _play_seating(contest: Contest, numbers: range, seating: Seating) -> Iterator[list[Finish]]:
    bots = [_loaded(player, contest.bots[player], contest.move_seconds) for player in seating]
    played = play_games(
        bots, [contest.start_of(number, seating) for number in numbers], steps=bool(contest.out)
    )
    for number, (game, error) in zip(numbers, played, strict=True):
        path, failures = contest.log_path(number, seating), {game.seat: error} if error else {}
        if error and contest.round_robin:
            game, failures = _forfeit(game, error, bots)
        if path:
            history = History(first_line(game.start))
            save_copy(path, [*history.lines, *history.next_lines([after.last for _, after in game.steps()])])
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
            bot_move(bots[1], replace(attempt(begin(game.start), _ROLL).game, seat=1))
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
        return KnobelnError("{error} (That game is saved in {file})", error=error, file=path)
    return KnobelnError(
        "{error} (That game's seed is {seed}. With --out DIR, its log is kept.)",
        error=error,
        seed=game.start.seed,
    )


def contest_lines(contest: Contest, tallies: Sequence[Tally], width: int) -> list[Text]:
    rules, games = contest.start.rule_set, contest.games
    title = [] if rules == KNOBELN else [Text(say(rules.sentence))]
    if contest.round_robin:
        return [*title, *_round_robin(contest, tallies, width)]
    head = ["", _("mean"), _("spread"), _("worst"), _("best"), _("wins")]
    rows = []
    for tally in tallies:
        totals, wins = tally.totals, percent(tally.wins / games)
        spread = decimal(totals.mean), decimal(totals.stdev), str(min(totals)), str(max(totals))
        rows.append([tally.name, *spread, wins])
    notes = [
        _(
            "Games: {games}. Spread is the standard deviation. A shared win counts for each winner.",
            games=games,
        )
    ]
    if contest.duplicate:
        head.append(_("share"))
        for row, tally in zip(rows, tallies, strict=True):
            row.append(_share(tally.shares, digits=2))
        notes.append(
            _("Each seed was played from every seat. Share splits ties, and ± is its standard error.")
        )
    lines = grid([[Text(word, "dim") for word in head], *rows], "<" + ">" * (len(head) - 1))
    return [*title, *lines, *(Text(note, "dim") for note in notes), Text(), *_histogram(tallies, width)]


def contest_json(contest: Contest, tallies: Sequence[Tally]) -> dict[str, object]:
    players = []
    for player, tally in enumerate(tallies):
        totals = tally.totals
        found: dict[str, object] = {
            "name": tally.name,
            "mean": round(totals.mean, 3) if tally.filled_a_card else None,
            "stdev": round(totals.stdev, 3) if tally.filled_a_card else None,
            "wins": tally.wins,
        }
        if is_bot_file(contest.bots[player]):
            found["file"] = contest.bots[player]
        if contest.duplicate or contest.round_robin:
            found |= {"share": round(tally.shares.mean, 6), "share_error": round(tally.shares.error, 6)}
        if contest.round_robin:
            found |= {
                "forfeits": tally.forfeits,
                "first_forfeit": tally.first_forfeit and str(tally.first_forfeit),
                "against": {tallies[at].name: round(each.mean, 6) for at, each in tally.against.items()},
                "too_close": _too_close(tallies, player, range(len(tallies))),
            }
        players.append(found)
    return {"games": contest.games, **contest.start.rule_set.as_json, "players": players}


def _round_robin(contest: Contest, tallies: Sequence[Tally], width: int) -> Iterator[Text]:
    ranked = sorted(range(len(tallies)), key=lambda player: -tallies[player].shares.mean)
    head, rows = [Text(word, "dim") for word in ("", "", _("share"), _("mean"), _("forfeits"))], []
    for place, tally in enumerate((tallies[player] for player in ranked), 1):
        mean = decimal(tally.totals.mean) if tally.filled_a_card else "-"
        rows.append([str(place), tally.name, _share(tally.shares), mean, str(tally.forfeits)])
    yield from grid([head, *rows], "><>>>")
    yield Text()
    close = [
        Text(_("Too close to call: {player} against {others}.", player=tallies[player].name, others=others))
        for place, player in enumerate(ranked, 1)
        if (others := ", ".join(_too_close(tallies, player, ranked[place:])))
    ]
    yield from close or [Text(_("Every gap in the ranking is larger than luck would explain."))]
    for tally in tallies:
        if tally.first_forfeit:
            told = _("{player}'s first forfeit: {reason}", player=tally.name, reason=say(tally.first_forfeit))
            yield Text(told, "bad")
    yield from _cross_table(tallies, ranked, width)
    yield Text()
    note = _(
        "Games: {games}. Each pair played each seed from both seats. Share splits ties, and ± is its "
        "standard error. A row's shares are against the bots with those numbers; ? is too close to call. "
        "A forfeit is a loss, and that card counts as it stood.",
        games=contest.games,
    )
    yield from Text(note, "dim").wrap(width)


def _cross_table(tallies: Sequence[Tally], ranked: Sequence[int], width: int) -> Iterator[Text]:
    """In several blocks, if one would be too wide."""
    columns = max((width - max(Text(tally.name).width for tally in tallies) - 4) // 7, 1)
    for first in range(0, len(ranked), columns):
        rivals = ranked[first : first + columns]
        rows: list[list[Text | str]] = [["", "", *(Text(f"{ranked.index(at) + 1} ", "dim") for at in rivals)]]
        for place, player in enumerate(ranked, 1):
            shares = map(tallies[player].against.get, rivals)
            cells = [percent(each.mean) + "? "[each.differs_from(0.5)] if each else "- " for each in shares]
            rows.append([str(place), tallies[player].name, *cells])
        yield from (Text(), *grid(rows, "><" + ">" * len(rivals)))


def _too_close(tallies: Sequence[Tally], player: int, others: Sequence[int]) -> list[str]:
    leads = tallies[player].leads
    return [tallies[other].name for other in others if other != player and not leads[other].differs_from(0)]


def _share(shares: Sample, digits: int = 1) -> str:
    error = f" ± {decimal(100 * shares.error, digits=digits)}" if shares.total() > 1 else ""
    return f"{decimal(100 * shares.mean, digits=digits)}%{error}"


def _histogram(tallies: Sequence[Tally], width: int) -> list[Text]:
    bins: list[Counter[int]] = [Counter() for _tally in tallies]
    for counts, tally in zip(bins, tallies, strict=True):
        for total, count in tally.totals.items():
            counts[int(total) // _BIN] += count
    longest = max((width - 7) // len(tallies) - 2, 1)
    scale = longest / max(max(counts.values()) for counts in bins)
    rows = [[Text(), *(Text(tally.name, "bold").cut(longest) for tally in tallies)]]
    for at in range(min(map(min, bins)), max(map(max, bins)) + 1):
        bars = ("█" * round(counts[at] * scale) or "·" * bool(counts[at]) for counts in bins)
        rows.append([Text(f"{at * _BIN}-{at * _BIN + _BIN - 1}", "dim"), *map(Text, bars)])
    return grid(rows, ">" + "<" * len(tallies))
