"""One player over many games: what their moves cost, their habits, and whether they improve."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log2, sqrt
from pathlib import Path
from statistics import correlation, fmean, mode
from typing import Literal, get_args

from msgspec import Struct

from knobeln_cli.language import _, decimal, local_time
from knobeln_cli.solver.turn import move_values
from knobeln_cli.solver.waiting import wait_for_solver
from knobeln_cli.text import Text, grid
from knobeln_cli.wording.story import heading
from knobeln_events import Box, Game, Hold, Move, Score, UseJoker
from knobeln_events.game.decide import View, card_at_start
from knobeln_events.game.rules import FACES, KNOBELN, UPPER_BOXES, Dice, Rules
from knobeln_events.verify.history import History

from .advice import bonus_open, reason_texts
from .review import SMALL_LOSS, Review, line_hash
from .text import figures_lines, moves_lines, reviewed
from .words import KINDS, Kind, bars, better_text, chance_of_at_least, kind_of, kind_title, place_text

Habit = Literal[
    "spends_jokers", "saves_jokers",
    "stops_early", "throws_on",
    "spends_chance", "gives_up_bonus", "strikes",
    "chases_straights", "breaks_straights", "holds_two_pairs", "holds_spare_dice", "holds_high",
]  # fmt: skip

Setting = tuple[Rules, int]  # and the jokers that each player began with
# How often a player without habits would make a wrong move of each size and habit. None is no habit.
WrongMoves = defaultdict[tuple[int, Habit | None], float]

_CLEAR_LOSS = 1  # a closer call than this is no sign of a habit
_MARGIN = 1.25  # nobody errs exactly as a model does, and over many games any difference would show
_FALSE_ALARM = 0.01 / len(get_args(Habit))
_CLEAR_TREND = 2.33  # standard errors; a steady player's games pass that about once in 50 orders
_FEWEST_FOR_HABIT, _FEWEST_FOR_TREND = 3, 8  # games
_MOST_HABITS = 4
_BAR = 20  # columns


class Mistake(Struct, frozen=True):
    file: Path
    place: str
    view: View
    move: Move
    best: Move  # for points
    loss: float
    habit: Habit | None


class PlayedCard(Struct, frozen=True):
    """How a player filled one card. It is small, so that a worker can send it and thousands can be kept."""

    name: str
    started_at: str
    setting: Setting
    ends_with: str  # the hash of the player's last move, which copies of a game share
    lost: dict[Kind, float]
    risked: float  # the part of that which was right for winning
    mistakes: list[Mistake]  # the clear ones
    by_chance: tuple[WrongMoves, WrongMoves]  # of one who takes any move alike, and one who prefers good ones

    @property
    def total(self) -> float:
        return sum(self.lost.values())


def in_brief(
    all_moves: bool, file: Path, history: History, seats: Sequence[int]
) -> tuple[list[Text], PlayedCard | None]:
    """One of several games: its figures, and the card of the player if one is named."""
    game, (_review, shown) = history.game, reviewed(history, seats)
    lines = [Text(), Text(file, "mark"), heading(game), *figures_lines(game, shown)]
    lines += moves_lines(game, shown) if all_moves else []
    return lines, played_card(shown[0], history, file) if seats else None


def played_card(player: Review, history: History, file: Path) -> PlayedCard | None:
    """None unless the player filled the card, and its throws can be judged."""
    game = history.game
    if player.unjudged or not game.card_of(player.name).full:
        return None
    turns = move_values([card_at_start(each.game) for each in player.decisions])
    mistakes, blind, careful = [], WrongMoves(float), WrongMoves(float)
    for each, turn in zip(player.decisions, turns, strict=True):
        best, options = each.best_for_points, turn.options(each.game)
        if each.loss >= _CLEAR_LOSS and not each.right_risk:
            place, habit = place_text(each.line, each.round, each.dice), habit_of(each.game, each.move, best)
            mistakes.append(Mistake(file, place, View.of(each.game), each.move, best, each.loss, habit))
        for rank, option in enumerate(options):
            if option.loss >= _CLEAR_LOSS:
                sort = _size(option.loss), habit_of(each.game, option.move, best)
                blind[sort] += 1 / len(options)
                careful[sort] += 1 / rank
    about = game.start.started_at, (game.rules, game.start.jokers), line_hash(history, player.decisions[-1])
    return PlayedCard(player.name, *about, player.lost_by_kind, player.risked, mistakes, (blind, careful))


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
    return _hold_habit(game, *(each.dice if isinstance(each, Hold) else () for each in (move, best)))


def _box_habit(game: Game, box: Box, better: Box) -> Habit | None:
    card, dice = game.card, game.dice

    def pace(box: Box) -> float:
        """The points that a box puts the upper section ahead of its share of the bonus."""
        if box not in UPPER_BOXES:
            return 0
        return card.points_for(box, dice) - game.rules.bonus_at * (UPPER_BOXES.index(box) + 1) / sum(FACES)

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


def _run(held: Dice) -> bool:
    """True for three or four different faces that one straight could contain."""
    return len(set(held)) == len(held) >= 3 and not {1, 6} <= set(held)


def _two_pairs(held: Dice) -> bool:
    return list(Counter(held).values()) == [2, 2]


def _size(loss: float) -> int:
    """Losses from 1, 2, 4, 8 and 16 points on are alike."""
    return min(int(log2(loss)), 4)


def recurring(cards: Sequence[PlayedCard]) -> dict[Habit, list[Mistake]]:
    """The habits that the games support, each with its mistakes. The costliest habit comes first."""
    mistakes, found = [mistake for card in cards for mistake in card.mistakes], {}
    for habit in dict.fromkeys(mistake.habit for mistake in mistakes if mistake.habit):
        own = [each for each in mistakes if each.habit == habit]
        share = _MARGIN * _share_by_chance(habit, mistakes, cards)
        unlikely = chance_of_at_least(len(own), len(mistakes), share) < _FALSE_ALARM
        if unlikely and _games_with(habit, cards) >= _FEWEST_FOR_HABIT:
            found[habit] = own
    return dict(sorted(found.items(), key=lambda item: -sum(each.loss for each in item[1])))


def _share_by_chance(habit: Habit, mistakes: Sequence[Mistake], cards: Sequence[PlayedCard]) -> float:
    """The share of mistakes of these sizes that would fit the habit, for a player who does not have it."""
    shares = []
    for player in zip(*(card.by_chance for card in cards), strict=True):
        fitting, possible = defaultdict[int, float](float), defaultdict[int, float](float)
        for game in player:
            for (size, of), weight in game.items():
                fitting[size] += weight * (of == habit)
                possible[size] += weight
        shares.append(fmean(fitting[_size(each.loss)] / possible[_size(each.loss)] for each in mistakes))
    return max(shares)


def _games_with(habit: Habit, cards: Sequence[PlayedCard]) -> int:
    return sum(any(mistake.habit == habit for mistake in card.mistakes) for card in cards)


def in_order(cards: Sequence[PlayedCard]) -> list[PlayedCard]:
    """The oldest first, and each game once."""
    return sorted({card.ends_with: card for card in cards}.values(), key=lambda card: card.started_at)


def comparable(cards: Sequence[PlayedCard]) -> list[PlayedCard]:
    """The games with the commonest rules and jokers. A change of game would pass for a change in skill."""
    setting = mode(card.setting for card in cards)
    return [card for card in cards if card.setting == setting]


def trend(losses: Sequence[float]) -> int:
    """1 if the losses clearly rise from game to game, -1 if they clearly fall, and else 0."""
    if len(losses) < _FEWEST_FOR_TREND or len(set(losses)) == 1:
        return 0
    # Roots keep one disaster from deciding. Over all orders, a correlation's variance is 1 / (n - 1).
    errors = correlation(range(len(losses)), list(map(sqrt, losses))) * sqrt(len(losses) - 1)
    return (errors > _CLEAR_TREND) - (errors < -_CLEAR_TREND)


def summary_lines(cards: Sequence[PlayedCard], games: int, width: int) -> list[Text]:
    """`cards` has those of the player's `games` that can be judged."""
    cards = in_order(cards)
    if not cards:
        return [Text(_("There is no summary, because no game has a full card with throws to judge."))]
    first, last = (local_time(card.started_at, "%Y-%m-%d") for card in (cards[0], cards[-1]))
    days = first if first == last else _("{first} to {last}", first=first, last=last)
    title = Text(cards[-1].name, "mark") + f" · {days} · " + _("games: {games}", games=len(cards))
    lines = [title, *(Text(note, "dim") for note in _notes(cards, games)), Text(), *_kinds(cards)]
    lines += [Text(), Text(_("Habits"), "bold"), *("  " + line for line in _habits(cards))]
    lines += [Text(), Text(_("Trend"), "bold"), *("  " + line for line in _trend(cards, width - 2))]
    if any(card.mistakes for card in cards):
        lines += [Text(), Text(_("To practise these decisions, give the same games to: knobeln retry"))]
    return lines


def _notes(cards: Sequence[PlayedCard], games: int) -> list[str]:
    settings, left_out = list(dict.fromkeys(card.setting for card in cards)), games - len(cards)
    told = "; ".join(map(_setting, settings))
    if len(settings) > 1:
        told = _("The means mix different games: {settings}.", settings=told)
    notes = [] if settings == [(KNOBELN, KNOBELN.jokers)] else [told]
    note = _("Left out as copies, unfinished or without throws to judge: {count}.", count=left_out)
    return [*notes, note] if left_out else notes


def _setting(setting: Setting) -> str:
    return _("{rules}, jokers: {jokers}", rules=setting[0].sentence, jokers=setting[1])


def _kinds(cards: Sequence[PlayedCard]) -> list[Text]:
    means = {kind: fmean(card.lost[kind] for card in cards) for kind in KINDS}
    lost = dict(sorted(means.items(), key=lambda item: -item[1]))
    total, risked = sum(lost.values()), fmean(card.risked for card in cards)
    rows = [
        (kind_title(kind), decimal(loss), Text("█" * round(_BAR * loss / max(*lost.values(), 1)), "mark"))
        for kind, loss in lost.items()
    ]
    lines = [Text(_("Points lost a game: {points}", points=decimal(total)), "bold")]
    lines += ["  " + row for row in grid(rows, "<><")]
    note = _("Of these, {points} were risks that were right for winning.", points=decimal(risked))
    return [*lines, Text(f"  {note}", "dim")] if risked >= SMALL_LOSS else lines


def _habits(cards: Sequence[PlayedCard]) -> list[Text]:
    if len(cards) < _FEWEST_FOR_HABIT:
        return [Text(_("It takes at least {count} games to tell.", count=_FEWEST_FOR_HABIT))]
    lines = []
    for habit, mistakes in list(recurring(cards).items())[:_MOST_HABITS]:
        worst = max(mistakes, key=lambda each: each.loss)
        lost = sum(each.loss for each in mistakes) / len(cards)
        wait_for_solver(*next(card.setting for card in cards if worst in card.mistakes), bonus=True)
        how_often = _(
            "{times} times, in {games} of {all} games: {points} points a game.",
            times=len(mistakes), games=_games_with(habit, cards), all=len(cards), points=decimal(lost),
        )  # fmt: skip
        lines += [
            Text(_habit_title(habit), "bad"),
            Text(f"  {how_often}"),
            Text("  " + _("The worst cost {points}, in {file}", points=decimal(worst.loss), file=worst.file)),
            Text(f"    {worst.place}: {better_text(worst.move, worst.best)}"),
            *(Text(f"    {reason}", "dim") for reason in reason_texts(worst.view, worst.best, worst.move)),
        ]
    return lines or [Text(_("No mistake recurs more than chance would explain."))]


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


def _trend(cards: Sequence[PlayedCard], width: int) -> list[Text]:
    alike = comparable(cards)
    losses, half = [card.total for card in alike], len(alike) // 2
    note = _("Only these games are compared: {settings}.", settings=_setting(alike[0].setting))
    lines = [Text(note, "dim")] if len(alike) < len(cards) else []
    if len(alike) < _FEWEST_FOR_TREND:
        return [*lines, Text(_("It takes at least {count} games to tell.", count=_FEWEST_FOR_TREND))]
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
