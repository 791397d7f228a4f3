"""Name the habit that a mistake belongs to, and tell a habit from slips that fall as they may."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import exp, lgamma, log, log2
from typing import Literal, get_args

from knobeln_cli.strategy.solver.move_values import Option
from knobeln_events import Box, Game, Hold, Move, Score, UseJoker
from knobeln_events.game.rules import UPPER_BOXES, Dice

from .kinds import kind_of
from .reasons import bonus_open

Habit = Literal[
    "spends_jokers", "saves_jokers",
    "stops_early", "throws_on",
    "spends_chance", "gives_up_bonus", "strikes",
    "chases_straights", "breaks_straights", "holds_two_pairs", "holds_spare_dice", "holds_high",
]  # fmt: skip

# How tempting the wrong moves were, by their size and habit. None stands for no habit.
Slips = defaultdict[tuple[int, Habit | None], float]

CLEAR_LOSS = 1  # a closer call than this is no sign of a habit

_MARGIN = 1.25  # nobody slips exactly as a model does, and over many games any difference would show
_FALSE_ALARM = 0.01 / len(get_args(Habit))
_PACE = 3  # dice in each upper box reach the bonus


def habit_of(game: Game, move: Move, best: Move) -> Habit | None:
    """The first habit that would explain choosing `move` over `best`."""
    match kind_of(move, best), move, best:
        case "joker", UseJoker(), UseJoker():
            return None
        case "joker", _, _:
            return "spends_jokers" if isinstance(move, UseJoker) else "saves_jokers"
        case "stop", _, _:
            return "stops_early" if isinstance(move, Score) else "throws_on"
        case "box", Score(box), Score(better):
            return _box_habit(game, box, better)
    return _hold_habit(game, _held(move), _held(best))


def slips(choices: Iterable[tuple[Game, Sequence[Option]]]) -> tuple[Slips, Slips]:
    """The wrong moves in these positions, as two players without habits would be drawn to them.

    One takes any move alike, and the other mostly the next best.
    """
    blind: Slips = defaultdict(float)
    narrow: Slips = defaultdict(float)
    for game, options in choices:
        for rank, option in enumerate(options):
            if option.loss >= CLEAR_LOSS:
                slip = _size(option.loss), habit_of(game, option.move, options[0].move)
                blind[slip] += 1 / len(options)
                narrow[slip] += 1 / rank
    return blind, narrow


def stands_out(habit: Habit, times: int, losses: Sequence[float], games: Iterable[Sequence[Slips]]) -> bool:
    """True if more mistakes fit a habit than chance gives to mistakes with these `losses`.

    `games` holds each game's `slips`.
    """
    sizes, by_chance = Counter(map(_size, losses)), []
    for player in zip(*games, strict=True):
        fitting, possible = defaultdict[int, float](float), defaultdict[int, float](float)
        for game in player:
            for (size, of), weight in game.items():
                fitting[size] += weight * (of == habit)
                possible[size] += weight
        by_chance.append(sum(count * fitting[size] / possible[size] for size, count in sizes.items()))
    return chance_of_at_least(times, len(losses), _MARGIN * max(by_chance) / len(losses)) < _FALSE_ALARM


def _size(loss: float) -> int:
    """Losses from 1, 2, 4, 8 and 16 points on are alike."""
    return min(int(log2(loss)), 4)


def _box_habit(game: Game, box: Box, better: Box) -> Habit | None:
    card, dice = game.card, game.dice

    def pace(box: Box) -> int:
        """The points that a box puts the upper section ahead."""
        return card.points_for(box, dice) - _PACE * (UPPER_BOXES.index(box) + 1) if box in UPPER_BOXES else 0

    if box == Box.CHANCE:
        return "spends_chance"
    if bonus_open(card) and pace(box) < pace(better):
        return "gives_up_bonus"
    return "strikes" if card.points_for(better, dice) and not card.points_for(box, dice) else None


def _hold_habit(game: Game, held: Dice, better: Dice) -> Habit | None:
    if {Box.SMALL_STRAIGHT, Box.LARGE_STRAIGHT} & set(game.card.open_boxes) and _run(held) != _run(better):
        return "chases_straights" if _run(held) else "breaks_straights"
    if _two_pairs(held) and not _two_pairs(better):
        return "holds_two_pairs"
    if len(set(held)) == len(set(better)) == 1 and held[0] > better[0]:
        return "holds_high"
    return "holds_spare_dice" if Counter(held) > Counter(better) else None


def _held(move: Move) -> Dice:
    return move.dice if isinstance(move, Hold) else ()


def _run(held: Dice) -> bool:
    """True for three or four different faces that one straight could contain."""
    return len(set(held)) == len(held) >= 3 and not {1, 6} <= set(held)


def _two_pairs(held: Dice) -> bool:
    return list(Counter(held).values()) == [2, 2]


def chance_of_at_least(hits: int, tries: int, each: float) -> float:
    """The binomial distribution's upper tail."""
    if not 0 < each < 1:
        return float(each >= 1 or not hits)
    ways = {n: lgamma(tries + 1) - lgamma(n + 1) - lgamma(tries - n + 1) for n in range(hits, tries + 1)}
    return sum(exp(ways[n] + n * log(each) + (tries - n) * log(1 - each)) for n in ways)
