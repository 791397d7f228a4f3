"""One player's games in words: what costs most, their habits, and the trend."""

from collections.abc import Sequence
from statistics import fmean

from knobeln_cli.strategy.review import summary
from knobeln_cli.strategy.review.decisions import SMALL_LOSS
from knobeln_cli.strategy.review.habits import Habit
from knobeln_cli.strategy.review.summary import Form, Recurring, Setting
from knobeln_cli.views.base.language import _, decimal, local_time
from knobeln_cli.views.base.text import Text, grid
from knobeln_events.game.rules import KNOBELN

from .reasons import reason_texts
from .story import bars
from .waiting import wait_for_solver
from .words import kind_title, move_text, place_text

_BAR = 20
_MOST_HABITS = 4


def summary_lines(forms: Sequence[Form], games: int, width: int) -> list[Text]:
    """`forms` has those of the player's `games` that can be judged."""
    forms = summary.in_order(forms)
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
    lost = summary.lost_by_kind(forms)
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
    if len(forms) < summary.FEWEST_FOR_HABIT:
        return [Text(_("It takes at least {count} games to tell.", count=summary.FEWEST_FOR_HABIT))]
    lines = [line for each in summary.recurring(forms)[:_MOST_HABITS] for line in _habit(each, len(forms))]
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
    alike = summary.comparable(forms)
    losses, half = [form.total for form in alike], len(alike) // 2
    note = _("Only these games are compared: {settings}.", settings=_setting(alike[0].setting))
    lines = [Text(note, "dim")] if len(alike) < len(forms) else []
    if len(alike) < summary.FEWEST_FOR_TREND:
        return [*lines, Text(_("It takes at least {count} games to tell.", count=summary.FEWEST_FOR_TREND))]
    verdicts = {-1: _("Getting better."), 0: _("No clear change."), 1: _("Getting worse.")}
    verdict = verdicts[summary.trend(losses)]
    halves = _(
        "Points lost a game: {early} in the first {half}, and {late} in the last {half}.",
        early=decimal(fmean(losses[:half])), late=decimal(fmean(losses[-half:])), half=half,
    )  # fmt: skip
    each = -(-len(losses) // width)  # games to a column
    columns = [fmean(losses[at : at + each]) for at in range(0, len(losses), each)]
    chart = bars([loss / max(*columns, 1) for loss in columns], 2)
    return [*lines, Text(f"{verdict} {halves}"), *(Text(row, "mark") for row in chart if row.strip())]
