"""One player over many games: what their moves cost, their habits, and whether they improve."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import exp, lgamma, log, log2, sqrt
from pathlib import Path
from statistics import correlation, fmean
from typing import Literal, get_args

from msgspec import Struct

from knobeln_cli.language import _, decimal, local_time
from knobeln_cli.solver.turn import Option, move_values
from knobeln_cli.solver.view import View, card_at_start
from knobeln_cli.solver.waiting import wait_for_solver
from knobeln_cli.text import Text, grid
from knobeln_events import Box, Game, Hold, Move, Score, UseJoker
from knobeln_events.game.rules import KNOBELN, UPPER_BOXES, Dice, Rules
from knobeln_events.verify.history import History

from .advice import bonus_open, reason_texts
from .review import SMALL_LOSS, Review, line_hash
from .text import bars
from .words import KINDS, Kind, kind_of, kind_title, move_text, place_text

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


_BAR = 20
_MOST_HABITS = 4


def summary_lines(forms: Sequence[Form], games: int, width: int) -> list[Text]:
    """`forms` has those of the player's `games` that can be judged."""
    forms = in_order(forms)
    if not forms:
        return [Text(_("There is no summary, because no game has a full card with throws to judge."))]
    first, last = (local_time(form.started_at, "%Y-%m-%d") for form in (forms[0], forms[-1]))
    days = first if first == last else _("{first} to {last}", first=first, last=last)
    title = Text(forms[-1].name, "mark") + f" · {days} · " + _("games: {games}", games=len(forms))
    lines = [title, *(Text(note, "dim") for note in _notes(forms, games)), Text(), *_kinds(forms)]
    lines += [Text(), Text(_("Habits"), "bold"), *("  " + line for line in _habits(forms))]
    lines += [Text(), Text(_("Trend"), "bold"), *("  " + line for line in _trend(forms, width - 2))]
    if any(form.mistakes for form in forms):
        lines += [Text(), Text(_("To practise these decisions, give the same games to: knobeln retry"))]
    return lines


def _notes(forms: Sequence[Form], games: int) -> list[str]:
    notes, settings = [], list(dict.fromkeys(form.setting for form in forms))
    if len(settings) > 1:
        notes.append(
            _("The means mix different games: {settings}.", settings="; ".join(map(_setting, settings)))
        )
    elif settings != [(KNOBELN, KNOBELN.jokers)]:
        notes.append(_setting(settings[0]))
    if games > len(forms):
        notes.append(
            _("Left out as copies, unfinished or without throws to judge: {count}.", count=games - len(forms))
        )
    return notes


def _setting(setting: Setting) -> str:
    return _("{rules}, jokers: {jokers}", rules=setting[0].sentence, jokers=setting[1])


def _kinds(forms: Sequence[Form]) -> list[Text]:
    lost = lost_by_kind(forms)
    total, risked = sum(lost.values()), fmean(form.risked for form in forms)
    rows = [
        (kind_title(kind), decimal(loss), Text("█" * round(_BAR * loss / max(*lost.values(), 1)), "mark"))
        for kind, loss in lost.items()
    ]
    lines = [Text(_("Points lost a game: {points}", points=decimal(total)), "bold")]
    lines += ["  " + row for row in grid(rows, "<><")]
    note = _("Of these, {points} were risks that were right for winning.", points=decimal(risked))
    return [*lines, Text(f"  {note}", "dim")] if risked >= SMALL_LOSS else lines


def _habits(forms: Sequence[Form]) -> list[Text]:
    if len(forms) < FEWEST_FOR_HABIT:
        return [Text(_("It takes at least {count} games to tell.", count=FEWEST_FOR_HABIT))]
    lines = [line for each in recurring(forms)[:_MOST_HABITS] for line in _habit(each, len(forms))]
    return lines or [Text(_("No mistake recurs more than chance would explain."))]


def _habit(found: Recurring, games: int) -> list[Text]:
    worst = found.worst
    wait_for_solver(*worst.setting, bonus=True)
    how_often = _(
        "{times} times, in {games} of {all} games: {points} points a game.",
        times=found.times, games=found.games, all=games, points=decimal(found.loss),
    )  # fmt: skip
    moves = _("{move} (better: {best})", move=move_text(worst.move), best=move_text(worst.best))
    return [
        Text(_habit_title(found.habit), "bad"),
        Text(f"  {how_often}"),
        Text("  " + _("The worst cost {points}, in {file}", points=decimal(worst.loss), file=worst.file)),
        Text(f"    {place_text(worst.line, worst.round, worst.view.dice)}: {moves}"),
        *(Text(f"    {reason}", "dim") for reason in reason_texts(worst.view, worst.best, worst.move)),
    ]


def _habit_title(habit: Habit) -> str:
    return {
        "spends_jokers": _("Spending a joker too early"),
        "saves_jokers": _("Saving a joker when it would pay"),
        "stops_early": _("Filling a box when another throw is better"),
        "throws_on": _("Throwing again when a box is better"),
        "spends_chance": _("Using up Chance too early"),
        "gives_up_bonus": _("Neglecting the bonus"),
        "strikes": _("Striking a box when it is better to score"),
        "chases_straights": _("Chasing a straight"),
        "breaks_straights": _("Breaking up the start of a straight"),
        "holds_two_pairs": _("Holding two pairs"),
        "holds_spare_dice": _("Holding more dice than help"),
        "holds_high": _("Holding a high face when a lower one is better"),
    }[habit]


def _trend(forms: Sequence[Form], width: int) -> list[Text]:
    alike = comparable(forms)
    losses, half = [form.total for form in alike], len(alike) // 2
    note = _("Only these games are compared: {settings}.", settings=_setting(alike[0].setting))
    lines = [Text(note, "dim")] if len(alike) < len(forms) else []
    if len(alike) < FEWEST_FOR_TREND:
        return [*lines, Text(_("It takes at least {count} games to tell.", count=FEWEST_FOR_TREND))]
    verdicts = {-1: _("Getting better."), 0: _("No clear change."), 1: _("Getting worse.")}
    verdict = verdicts[trend(losses)]
    halves = _(
        "Points lost a game: {early} in the first {half}, and {late} in the last {half}.",
        early=decimal(fmean(losses[:half])), late=decimal(fmean(losses[-half:])), half=half,
    )  # fmt: skip
    each = -(-len(losses) // width)  # games to a column
    columns = [fmean(losses[at : at + each]) for at in range(0, len(losses), each)]
    chart = bars([loss / max(*columns, 1) for loss in columns], 2)
    return [*lines, Text(f"{verdict} {halves}"), *(Text(row, "mark") for row in chart if row.strip())]
