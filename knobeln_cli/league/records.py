"""Add a season's games up into each player's records, and rate the players."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from heapq import nlargest
from itertools import permutations

from msgspec import Struct, field
from openskill.models import BradleyTerryFull, BradleyTerryFullRating

from knobeln_cli.coach.words import KINDS, Kind
from knobeln_cli.language import _, say
from knobeln_events import Box, Card
from knobeln_events.game.names import folded
from knobeln_events.game.rules import FACES, RULES, Rules

from .season import Result, Season, Seat

FIRST_RATING = 1000
# Beta is the spread of one game's luck. In a dice game it is large beside the spread of skill, sigma,
# so one game moves a rating little: by 16 between two newcomers. Tau is how far skill may drift from one
# game to the next. It keeps that step from shrinking below 10, however long people play.
_MODEL = BradleyTerryFull(mu=FIRST_RATING, sigma=100, beta=200, tau=5)
FEWEST_GAMES = 5  # a player with fewer is provisional
_FEWEST_DICE = 5 * len(FACES)  # a chi-square test needs about five of each face
_BEST_GAMES = 10

Points = dict[str, float | None]  # one player's figures in one kind of game; None without a card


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


class KindOfGame:
    """The games with the same rules and jokers. Points are compared only among those."""

    def __init__(self, rules: Rules, jokers: int, games: list[Result]) -> None:
        self.rules, self.jokers, self.games = rules, jokers, games
        self.seats = [seat for result in games for seat in result.seats]
        scored = [seat for seat in self.seats if seat.has_points]
        self.best_games = nlargest(_BEST_GAMES, scored, key=lambda seat: seat.card.total)
        self.cards: dict[str, list[Card]] = {seat.name: [] for seat in self.seats}
        for seat in scored:
            self.cards[seat.name].append(seat.card)

    @property
    def title(self) -> str:
        mentioned = self.jokers or RULES[self.rules.name].jokers
        return say(self.rules.sentence) + (f", {jokers_named(self.jokers)}" if mentioned else "")

    def points(self, name: str) -> Points:
        cards = self.cards.get(name, [])
        return {
            "mean": _mean([card.total for card in cards]),
            "best": max((card.total for card in cards), default=None),
            "bonus_rate": _mean([card.bonus > 0 for card in cards]),
            "yatzy_rate": _mean([bool(card[Box.YATZY]) for card in cards]),
        }


def jokers_named(count: int) -> str:
    return {0: _("no jokers"), 1: _("one joker")}.get(count) or _("{count} jokers", count=count)


class PlayerStats(Struct):
    name: str  # as it was first spelled
    seats: list[Seat] = []  # in the games that count
    unfinished: int = 0
    disputed: int = 0
    computer: bool = False
    # For each opponent: how often this player ranked higher (1), equal (0) and lower (-1).
    meetings: defaultdict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))

    @property
    def games(self) -> int:
        return len(self.seats)

    @property
    def wins(self) -> int:
        return sum(seat.won for seat in self.seats)

    @property
    def win_rate(self) -> float | None:
        return _mean([seat.won for seat in self.seats])

    @property
    def rating(self) -> float | None:
        return self.seats[-1].rating if self.seats else None

    @property
    def provisional(self) -> bool:
        return self.games < FEWEST_GAMES

    @property
    def mistakes_by(self) -> dict[Kind, float] | None:
        """The mean points lost on a full card, by kind of decision."""
        cards = [seat.mistakes for seat in self.seats if seat.mistakes and seat.card.full]
        return {kind: sum(lost[kind] for lost in cards) / len(cards) for kind in KINDS} if cards else None

    @property
    def final_dice_only(self) -> int:
        return sum(seat.faces is None for seat in self.seats)

    @property
    def faces(self) -> list[int]:
        return [sum(seat.faces[at] for seat in self.seats if seat.faces) for at in range(len(FACES))]

    @property
    def chi_square(self) -> float | None:
        fair = sum(faces := self.faces) / len(FACES)
        return sum((count - fair) ** 2 / fair for count in faces) if sum(faces) >= _FEWEST_DICE else None

    @property
    def p_value(self) -> float | None:
        return None if (statistic := self.chi_square) is None else chi_square_tail(statistic)


def chi_square_tail(x: float) -> float:
    """How often fair dice give at least `x`: the closed form for five degrees of freedom."""
    return math.erfc(math.sqrt(x / 2)) + math.sqrt(2 * x / math.pi) * math.exp(-x / 2) * (1 + x / 3)


class Stats:
    def __init__(self, season: Season) -> None:
        self.season = season
        self.games = [result for result in season.games if result.state == "counts"]
        self._players: dict[str, PlayerStats] = {}
        ratings, kinds = Ratings(), defaultdict(list)
        for result in self.games:
            kinds[result.game.rules, result.game.start.jokers].append(result)
            seated, ranks = self._seated(result), [seat.rank for seat in result.seats]
            rated = ratings.rate([player.name for player in seated], ranks)
            for player, seat, rating in zip(seated, result.seats, rated, strict=True):
                seat.rating = rating
                player.seats.append(seat)
            for (player, ours), (other, theirs) in permutations(zip(seated, ranks, strict=True), 2):
                player.meetings[other.name][(ours < theirs) - (ours > theirs)] += 1
        for result in (each for each in season.games if each.state in ("unfinished", "disputed")):
            for player in self._seated(result):
                player.unfinished += result.state == "unfinished"
                player.disputed += result.state == "disputed"
        by_wins = sorted(self._players.values(), key=lambda player: (-player.wins, player.name))
        self.players = [player for player in by_wins if player.games]
        self.unfinished_only = [player for player in by_wins if not player.games]
        self.league = sorted(self.players, key=lambda player: (player.provisional, -(player.rating or 0)))
        self.kinds = [KindOfGame(*kind, games) for kind, games in kinds.items()]
        self.kinds.sort(key=lambda kind: -len(kind.games))

    def _seated(self, result: Result) -> list[PlayerStats]:
        """A game's players. Its seats get their names as first spelled."""
        seated = [
            self._players.setdefault(folded(seat.name), PlayerStats(seat.name)) for seat in result.seats
        ]
        for player, seat in zip(seated, result.seats, strict=True):
            seat.name = player.name
            player.computer |= seat.computer
        return seated


def _mean(values: Sequence[float]) -> float | None:
    return sum(values) / len(values) if values else None
