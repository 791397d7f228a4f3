"""Add a season's games up into each player's records."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from heapq import nlargest

from msgspec import Struct, field
from openskill.models import BradleyTerryFull, BradleyTerryFullRating

from knobeln_cli.coach.words import Kind
from knobeln_events import Box, Card
from knobeln_events.game.names import folded
from knobeln_events.game.new_game import made_at
from knobeln_events.game.rules import FACES, RULES

from .season import GameResult, Season, chi_square, chi_square_tail

FIRST_RATING = 1000
# Beta is the spread of one game's luck. In a dice game it is large beside the spread of skill, sigma,
# so one game moves a rating little: by 16 between two newcomers.
_MODEL = BradleyTerryFull(mu=FIRST_RATING, sigma=100, beta=200)


class Ratings:
    def __init__(self) -> None:
        self._rated: defaultdict[str, BradleyTerryFullRating] = defaultdict(_MODEL.rating)

    def rate(self, names: Sequence[str], ranks: Sequence[int]) -> list[float]:
        """Take in the next game, and give its players' new ratings."""
        teams = _MODEL.rate([[self._rated[name]] for name in names], ranks=list(ranks))
        # The model takes a player's results against each other one as independent, but all hang on one
        # total. Among n equals, that makes their sum vary (n + 1) / 3 times as much.
        weight = 3 / (len(names) + 1)
        for name, (new,) in zip(names, teams, strict=True):
            rating = self._rated[name]
            rating.mu += weight * (new.mu - rating.mu)
            rating.sigma += weight * (new.sigma - rating.sigma)
        return [self._rated[name].mu for name in names]


_BEST_GAMES = 10


class PlayerStats(Struct):
    name: str  # as it was first spelled
    games: int = 0  # finished ones
    wins: int = 0  # shared ones too
    unfinished: int = 0
    disputed: int = 0
    computer: bool = False
    rating: float | None = None
    cards: list[Card] = []  # the full ones: a resignation leaves a card part-filled
    mistakes: list[Mapping[Kind, float]] = []  # of each full card that could be reviewed
    # For each opponent: how often this player ranked higher (1), equal (0) and lower (-1).
    meetings: defaultdict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    faces: list[int] = field(default_factory=lambda: [0] * len(FACES))
    final_dice_only: int = 0  # cards that are left out of `faces` for that reason

    @property
    def win_rate(self) -> float | None:
        return self.wins / self.games if self.games else None

    @property
    def mean(self) -> float | None:
        return _mean([card.total for card in self.cards])

    @property
    def best(self) -> int | None:
        return max((card.total for card in self.cards), default=None)

    @property
    def bonus_rate(self) -> float | None:
        return _mean([card.bonus > 0 for card in self.cards])

    @property
    def yatzy_rate(self) -> float | None:
        return _mean([bool(card[Box.YATZY]) for card in self.cards])

    @property
    def mean_mistakes(self) -> float | None:
        return _mean([sum(lost.values()) for lost in self.mistakes])

    @property
    def mistakes_by(self) -> dict[Kind, float] | None:
        """The mean points lost in a game, by kind of decision."""
        cards = self.mistakes
        return {kind: sum(lost[kind] for lost in cards) / len(cards) for kind in cards[0]} if cards else None

    @property
    def p_value(self) -> float | None:
        """How often fair dice fall at least this unevenly."""
        statistic = chi_square(self.faces)
        return None if statistic is None else chi_square_tail(statistic)


class BestGame(Struct, frozen=True):
    name: str
    total: int
    game: GameResult


class Stats(Struct):
    season: Season
    finished: list[GameResult]  # in the order that they started
    players: list[PlayerStats]  # who finished a game, the most wins first
    unfinished_only: list[PlayerStats]  # who finished none, by name

    @property
    def jokers(self) -> list[int]:
        """The numbers of jokers that the finished games were played with."""
        return sorted({result.start.jokers for result in self.finished})

    @property
    def rules(self) -> list[str]:
        played = {result.start.rule_set for result in self.finished}
        return [name for name, rules in RULES.items() if rules in played]

    @property
    def best_games(self) -> list[BestGame]:
        """The highest totals on full cards. Of equal ones, the earlier comes first."""
        cards = ((seat, result) for result in self.finished for seat in result.seats if seat.card.full)
        best = nlargest(_BEST_GAMES, cards, key=lambda each: each[0].card.total)
        return [BestGame(seat.name, seat.card.total, result) for seat, result in best]

    @property
    def league(self) -> list[PlayerStats]:
        return sorted(self.players, key=lambda player: -(player.rating or 0))


def stats(season: Season) -> Stats:
    players: dict[str, PlayerStats] = {}

    def known(name: str) -> PlayerStats:
        return players.get(key := folded(name)) or players.setdefault(key, PlayerStats(name))

    for result in sorted(season.results, key=lambda result: not result.finished):
        seated = [known(seat.name) for seat in result.seats]
        for player, seat, at_start in zip(seated, result.seats, result.start.players, strict=True):
            seat.name = player.name
            player.computer |= at_start.bot is not None
            player.unfinished += not result.finished
        if result.finished:
            _add(result, seated)
    for names in season.disputed:
        for name in names:
            known(name).disputed += 1
    finished = [result for result in season.results if result.finished]
    finished.sort(key=_order_of_play)
    ratings = Ratings()
    for result in finished:
        rated = ratings.rate([seat.name for seat in result.seats], [seat.rank for seat in result.seats])
        for seat, rating in zip(result.seats, rated, strict=True):
            seat.rating = known(seat.name).rating = rating
    ordered = sorted(players.values(), key=lambda player: (-player.wins, player.name))
    return Stats(season, finished, [p for p in ordered if p.games], [p for p in ordered if not p.games])


def _order_of_play(result: GameResult) -> tuple[object, ...]:
    """Sheets of one day go as they were entered. Before release 1.3, only their files' numbers show that."""
    start = result.start
    name = result.file.stem if start.copied and not made_at(start) else ""
    return start.started_at, made_at(start), len(name), name, result.receipt


def _add(result: GameResult, seated: list[PlayerStats]) -> None:
    for player, seat in zip(seated, result.seats, strict=True):
        player.games += 1
        player.wins += seat.rank == 1
        if seat.card.full:
            player.cards.append(seat.card)
            if seat.mistakes is not None:
                player.mistakes.append(seat.mistakes)
        if seat.faces is None:
            player.final_dice_only += 1
        else:
            player.faces = [a + b for a, b in zip(player.faces, seat.faces, strict=True)]
        for other, theirs in zip(seated, result.seats, strict=True):
            if other is not player:
                player.meetings[other.name][(seat.rank < theirs.rank) - (seat.rank > theirs.rank)] += 1


def _mean(values: Sequence[float]) -> float | None:
    return sum(values) / len(values) if values else None
