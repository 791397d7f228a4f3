"""One player over many games: what their moves cost, their habits, and whether they improve."""

from collections import Counter
from collections.abc import Sequence
from math import sqrt
from pathlib import Path
from statistics import correlation, fmean

from msgspec import Struct

from knobeln_cli.strategy.solver.move_values import move_values
from knobeln_cli.strategy.view import View, card_at_start
from knobeln_events import Move
from knobeln_events.game.rules import Rules
from knobeln_events.verify.history import History

from .decisions import Review, line_hash
from .habits import CLEAR_LOSS, Habit, Slips, habit_of, slips, stands_out
from .kinds import KINDS, Kind

FEWEST_FOR_HABIT = 3  # games in which it shows
FEWEST_FOR_TREND = 8
_CLEAR_TREND = 2.33  # standard errors; a steady player's games pass that about once in 50 orders


Setting = tuple[Rules, int]  # and the jokers that each player began with


class Mistake(Struct, frozen=True):
    file: Path
    setting: Setting
    line: int
    round: int
    view: View
    move: Move
    best: Move  # for points
    loss: float
    habit: Habit | None


class Form(Struct, frozen=True):
    """How a player filled one card. It is small, so that a worker can send it and thousands can be kept."""

    name: str
    started_at: str
    setting: Setting
    ends_with: str  # the hash of the player's last move, which copies of a game share
    lost: dict[Kind, float]
    risked: float  # the part of that which was right for winning
    mistakes: list[Mistake]  # the clear ones
    slips: tuple[Slips, Slips]

    @property
    def total(self) -> float:
        return sum(self.lost.values())


class Recurring(Struct, frozen=True):
    habit: Habit
    times: int
    games: int
    loss: float  # in a game, over all games
    worst: Mistake


def form_of(player: Review, history: History, file: Path) -> Form | None:
    """None unless the player filled the card, and its throws can be judged."""
    game = history.game
    if not (player.judged and game.cards[game.names.index(player.name)].full):
        return None
    cards = list(dict.fromkeys(card_at_start(each.game) for each in player.decisions))
    turns = dict(zip(cards, move_values(cards), strict=True))
    choices = [(each.game, turns[card_at_start(each.game)].options(each.game)) for each in player.decisions]
    setting = game.rules, game.start.jokers
    mistakes = [
        Mistake(
            file, setting, each.line, each.round, View.of(each.game), each.move, each.best_for_points,
            each.loss, habit_of(each.game, each.move, each.best_for_points),
        )
        for each in player.decisions
        if each.loss >= CLEAR_LOSS and not each.right_risk
    ]  # fmt: skip
    ends_with = line_hash(history, player.decisions[-1])
    return Form(
        player.name, game.start.started_at, setting, ends_with,
        player.lost_by_kind, player.risked, mistakes, slips(choices),
    )  # fmt: skip


def in_order(forms: Sequence[Form]) -> list[Form]:
    """The oldest first, and each game once."""
    different = {form.ends_with: form for form in forms}
    return sorted(different.values(), key=lambda form: form.started_at)


def lost_by_kind(forms: Sequence[Form]) -> dict[Kind, float]:
    """The mean points lost in a game, the worst kind first."""
    means = {kind: fmean(form.lost[kind] for form in forms) for kind in KINDS}
    return dict(sorted(means.items(), key=lambda item: -item[1]))


def recurring(forms: Sequence[Form]) -> list[Recurring]:
    """The habits that the games support, the costliest first."""
    mistakes = [mistake for form in forms for mistake in form.mistakes]
    losses, found = [mistake.loss for mistake in mistakes], []
    for habit in dict.fromkeys(mistake.habit for mistake in mistakes if mistake.habit):
        own = [mistake for mistake in mistakes if mistake.habit == habit]
        games = sum(any(mistake.habit == habit for mistake in form.mistakes) for form in forms)
        if games >= FEWEST_FOR_HABIT and stands_out(habit, len(own), losses, (form.slips for form in forms)):
            loss, worst = sum(each.loss for each in own), max(own, key=lambda each: each.loss)
            found.append(Recurring(habit, len(own), games, loss / len(forms), worst))
    return sorted(found, key=lambda each: -each.loss)


def comparable(forms: Sequence[Form]) -> list[Form]:
    """The games with the commonest rules and jokers. A change of game would pass for a change of form."""
    ((setting, _count),) = Counter(form.setting for form in forms).most_common(1)
    return [form for form in forms if form.setting == setting]


def trend(losses: Sequence[float]) -> int:
    """1 if the losses clearly rise from game to game, -1 if they clearly fall, and else 0."""
    if len(losses) < FEWEST_FOR_TREND or len(set(losses)) == 1:
        return 0
    # Roots keep one disaster from deciding. Over all orders, a correlation's variance is 1 / (n - 1).
    errors = correlation(range(len(losses)), list(map(sqrt, losses))) * sqrt(len(losses) - 1)
    return (errors > _CLEAR_TREND) - (errors < -_CLEAR_TREND)
