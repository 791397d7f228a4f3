"""The review on the page: the moments that it marks, and each player's luck and skill."""

from msgspec import Struct

from knobeln_cli.strategy.review.decisions import (
    BIG_LOSS,
    BIG_WIN_LOSS,
    SMALL_LOSS,
    SMALL_WIN_LOSS,
    Decision,
    GameReview,
)
from knobeln_cli.strategy.review.turning_points import TurningPoint
from knobeln_cli.views.base.language import _, decimal
from knobeln_cli.views.game.story import happened
from knobeln_cli.views.strategy.review import conclusion, explanation, figures, unjudged_notes
from knobeln_cli.views.strategy.words import chance_text, move_in_words

from .chart import MOST_MARKS
from .render import unbroken

_MISTAKES_SHOWN = 2
_WORTH_A_NOTE = 1  # point
_TENTHS_BELOW = 0.02  # a smaller change would be lost in whole per cent


class Mark(Struct, frozen=True):
    step: int
    line: int
    event: str
    note: str  # what it cost or gained, and what was better
    decisive: bool


class PlayerLuck(Struct, frozen=True):
    seat: int
    figures: list[tuple[str, str]]  # each with its heading
    mistakes: list[Mark]  # the costliest first


class Luck(Struct, frozen=True):
    conclusion: str
    notes: list[str]
    players: list[PlayerLuck]  # only those with throws to judge


def luck(review: GameReview) -> Luck:
    game, players = review.game, review.players
    headings, *rows = figures(game, players)
    judged = [
        PlayerLuck(
            seat,
            list(zip(headings, rows[seat], strict=True))[1:],
            [_mark(review, each.step, seat) for each in player.costliest[:_MISTAKES_SHOWN]],
        )
        for seat, player in enumerate(players)
        if player.judged
    ]
    notes = [*([explanation(game, players)] if judged else []), *unjudged_notes(players)]
    return Luck(conclusion(players), notes, judged)


def chart_marks(review: GameReview) -> list[Mark]:
    """The deciding moment, the turning points and, where room is left, big mistakes. In the order of play."""
    decisive = _deciding_step(review)
    mistakes = [each for player in review.players for each in player.costliest if _is_big(each)]
    mistakes.sort(key=lambda each: (-each.win_loss, -each.loss))
    seats = {} if decisive is None else {decisive: review.game.ranks.index(1)}
    others: list[TurningPoint | Decision] = [*review.turning_points, *mistakes]
    for each in others:
        if len(seats) < MOST_MARKS:
            seats.setdefault(each.step, each.seat)
    return [_mark(review, step, seat, decisive=step == decisive) for step, seat in sorted(seats.items())]


def _mark(review: GameReview, step: int, seat: int, *, decisive: bool = False) -> Mark:
    """What happened at a step, and what that did to one seat's chance."""
    before, after = review.steps[step - 1 : step + 1]
    decision = _decisions(review).get(step)
    win, exact = after.chance(seat)
    if decision and decision.seat == seat:
        win, exact = max(before.chances.win[seat] - decision.win_loss, 0), decision.exact
    changed = decision is None or decision.win_loss >= SMALL_WIN_LOSS
    sentences = [_chance_change(review, step, seat, win, exact)] if changed else []
    sentences += _advice(decision) if decision else []
    event = happened(after.game.last, before.game, after.game, review.game.names)
    return Mark(step, after.line, unbroken(event), unbroken(" ".join(sentences)), decisive)


def move_notes(review: GameReview) -> dict[int, str]:
    """By step, a comment on each move that cost enough to deserve one."""
    return {
        step: unbroken(" ".join(_advice(decision)))
        for step, decision in _decisions(review).items()
        if decision.loss >= _WORTH_A_NOTE or decision.win_loss >= SMALL_WIN_LOSS
    }


def _advice(decision: Decision) -> list[str]:
    points, lost_points = decimal(decision.loss), decision.loss >= SMALL_LOSS
    if not decision.mistake:
        risk = _(
            "A good risk: it gave up {points} points on average for a better chance to win.", points=points
        )
        return [risk] if lost_points else []
    best = decision.best if decision.win_loss >= SMALL_WIN_LOSS else decision.best_for_points
    cost = [_("The move cost {points} points on average.", points=points)] if lost_points else []
    return [*cost, _("With {dice}, it was better to {move}.", dice=decision.dice, move=move_in_words(best))]


def _chance_change(review: GameReview, step: int, seat: int, new: float, exact: bool) -> str:
    old, old_exact = review.steps[step - 1].chance(seat)
    digits = int(abs(new - old) < _TENTHS_BELOW)
    return _(
        "{player}'s chance to win went from {old} to {new}.",
        player=review.game.names[seat],
        old=chance_text(old, old_exact, digits),
        new=chance_text(new, exact, digits),
    )


def _deciding_step(review: GameReview) -> int | None:
    """The sole winner's largest gain since becoming the favourite for good. Earlier gains were lost again."""
    game, decisions = review.game, _decisions(review)
    if len(game.winners) != 1:
        return None
    seat, wins = game.ranks.index(1), [step.chances.win for step in review.steps]
    last_behind = max((at for at, win in enumerate(wins) if win[seat] < max(win)), default=0)
    gains = {at: wins[at][seat] - wins[at - 1][seat] for at in range(last_behind + 1, len(wins))}
    for at in gains.keys() & decisions.keys():
        # A move gives the winner what it costs a rival, at most. Any other gain is only a fresh estimate.
        gains[at] = min(gains[at], 0 if decisions[at].seat == seat else decisions[at].win_loss)
    step = max(gains, key=gains.__getitem__)
    return step if gains[step] >= SMALL_WIN_LOSS else None


def _decisions(review: GameReview) -> dict[int, Decision]:
    return {decision.step: decision for player in review.players for decision in player.decisions}


def _is_big(mistake: Decision) -> bool:
    return mistake.win_loss >= BIG_WIN_LOSS or mistake.loss >= BIG_LOSS
