"""A review in words: luck and skill, told apart."""

from collections.abc import Sequence
from itertools import compress

from knobeln_cli.strategy.review.decisions import SMALL_LOSS, Decision, GameReview, Review
from knobeln_cli.strategy.review.luck import Moment
from knobeln_cli.views.base.language import _, decimal
from knobeln_cli.views.base.text import Text, grid
from knobeln_cli.views.game.scores import outcome
from knobeln_events import Game, Score

from .reasons import reason_texts
from .story import story_lines
from .words import chance_text, move_text, place_text

_SHOWN = 3
_LEVEL = 1  # players closer than this many points are called level
_UNKNOWN = "-"


def review_lines(review: GameReview, player: str | None, width: int, *, all_moves: bool) -> list[Text]:
    game, shown = review.game, _shown(review, player)
    verdict = conclusion(review.players) if player is None else ""
    lines = [Text(f"{outcome(game)} {verdict}", "bold"), Text(), *_figures_grid(game, shown)]
    if any(each.judged for each in shown):
        lines.append(Text(explanation(game, shown), "dim"))
    lines += map(Text, unjudged_notes(shown))
    seat = None if player is None else game.names.index(player)
    lines += [Text(), *story_lines(review, seat, width)]
    for each in shown:
        if found := _highlights(each):
            lines += [Text(), Text(each.name, "mark")]
        for heading, items in found.items():
            lines += [Text(f"  {heading}"), *("    " + item for item in items)]
    return lines + (_all_moves(game, shown) if all_moves else [])


def brief_lines(review: GameReview, player: str | None, *, all_moves: bool) -> list[Text]:
    """For one game of several."""
    shown = _shown(review, player)
    lines = [*_figures_grid(review.game, shown), *map(Text, unjudged_notes(shown))]
    return lines + (_all_moves(review.game, shown) if all_moves else [])


def figures(game: Game, reviews: Sequence[Review]) -> list[list[str]]:
    """A row for each player, under a heading. Risks have a column only if someone took one."""
    complete, with_risks = _complete(game, reviews), any(map(_risked, reviews))
    columns = {_("par"): True, _("luck"): True, _("mistakes"): True, _("risks"): with_risks}
    columns |= {_("expected"): not complete, _("total"): complete or game.over or not game.source.has_throws}
    rows = [["", *compress(columns, columns.values())]]
    for review in reviews:
        (par, luck, lost), risked = review.figures(1), _risked(review)
        cells = [decimal(luck, signed=True), *map(decimal, (risked - lost, -risked, review.expected))]
        cells = [decimal(par), *(cells if review.judged else [_UNKNOWN] * len(cells)), str(review.total)]
        rows.append([review.name, *compress(cells, columns.values())])
    return rows


def explanation(game: Game, reviews: Sequence[Review] = ()) -> str:
    parts = [_("Par is the mean total under best play.")]
    parts.append(_("Luck is what the throws added, mistakes what the moves cost."))
    if any(map(_risked, reviews)):
        parts.append(_("Risks are points given up for a better chance to win."))
    if not game.over:
        parts.append(_("The game is unfinished, so they add up to an expected total."))
    elif game.resigned:
        parts.append(_("Where a resignation left a card unfinished, they add up to an expected total."))
    return " ".join(parts)


def unjudged_notes(reviews: Sequence[Review]) -> list[str]:
    """Why some cards have no luck and no mistakes, and who resigned."""
    notes = []
    if any(review.unjudged == "pad" for review in reviews):
        notes.append(_("A score pad has no throws to judge, so luck and mistakes cannot be told apart."))
    if names := [review.name for review in reviews if review.unjudged == "final_dice"]:
        notes.append(
            _(
                "Cannot be judged: {names}. Nearly every turn shows one throw, so it seems that only the "
                "final dice were typed. A review needs every throw and hold. To keep the score alone, "
                "use: knobeln play --pad",
                names=", ".join(names),
            )
        )
    return notes + [_("{player} resigned.", player=review.name) for review in reviews if review.resigned]


def conclusion(reviews: Sequence[Review]) -> str:
    """Who played best and who was luckiest, over the rounds that all have played. Empty if that is unfair."""
    if any(review.unjudged or review.resigned for review in reviews):
        return ""
    rounds = min(sum(isinstance(each.move, Score) for each in review.moves) for review in reviews)
    if not rounds:
        return ""
    skill, luck = {}, {}
    for review in reviews:
        risks = {risk.step for risk in review.risks}
        moves = [each for each in review.moves if each.step not in risks]
        skill[review.name] = sum(each.change for each in moves if each.round <= rounds)
        luck[review.name] = sum(each.change for each in review.throws if each.round <= rounds)
    verdict = _verdict(_leader(skill), _leader(luck))
    if rounds == reviews[0].moves[0].game.rules.rounds:
        return verdict
    return _("Up to round {round}: {verdict}", round=rounds, verdict=verdict)


def _verdict(better: str | None, luckier: str | None) -> str:
    if better and luckier:
        if better == luckier:
            return _("{player} played best, and had the most luck too.", player=better)
        return _("{better} played best, and {luckier} had the most luck.", better=better, luckier=luckier)
    if better:
        return _("{player} played best, and nobody was clearly the luckiest.", player=better)
    if luckier:
        return _("Nobody clearly played best, and {player} had the most luck.", player=luckier)
    return _("Nobody clearly played best, or was clearly the luckiest.")


def _highlights(review: Review) -> dict[str, list[Text]]:
    throws, jokers = (review.throws, review.jokers) if review.judged else ([], [])
    risks = [risk for risk in review.risks if risk.loss >= SMALL_LOSS]
    found = {
        _("Costliest mistakes, in chance to win and in points"): [
            line for each in review.costliest[:_SHOWN] for line in _explained(each)
        ],
        _("Risks that were right for winning"): [Text(_decision_text(each)) for each in risks[:_SHOWN]],
        _("Luckiest throws"): [_throw_text(throw) for throw in throws[:2] if throw.change > 0],
        _("Unluckiest throws"): [_throw_text(throw) for throw in throws[::-1][:2] if throw.change < 0],
        _("Jokers, against the best box without one"): [
            Text(f"{_change(joker.gain)}  {_place(joker)}: {move_text(joker.move)}") for joker in jokers
        ],
    }
    return {heading: items for heading, items in found.items() if items}


def _explained(mistake: Decision) -> list[Text]:
    reasons = reason_texts(mistake.game, mistake.best, mistake.move)
    return [Text(_decision_text(mistake)), *(Text(f"        {reason}", "dim") for reason in reasons)]


def _decision_text(decision: Decision) -> str:
    """What a move cost, where it was, and the move to compare it with."""
    move, cost = move_text(decision.move), f"{_change(-decision.loss)}  {_place(decision)}"
    if not decision.mistake:
        return f"{cost}: " + _(
            "{move} (for points: {best})", move=move, best=move_text(decision.best_for_points)
        )
    chance = chance_text(decision.win_loss, decision.exact).rjust(6)
    return f"{chance}  {cost}: " + _("{move} (better: {best})", move=move, best=move_text(decision.best))


def _throw_text(throw: Moment) -> Text:
    return Text(f"{_change(throw.change)}  {_place(throw)}")


def _all_moves(game: Game, reviews: Sequence[Review]) -> list[Text]:
    decisions = sorted((each for review in reviews for each in review.decisions), key=lambda each: each.step)
    head = _("line"), "", _("dice"), _("move"), _("loss"), _("chance lost"), _("better")
    rows = [
        (
            str(each.line),
            Text(game.names[each.seat]).cut(8),
            "".join(map(str, each.dice)),
            move_text(each.move),
            decimal(each.loss) if each.loss else "",
            chance_text(each.win_loss, each.exact) if each.win_loss else "",
            move_text(each.best) if each.mistake else _("right risk") if each.right_risk else "",
        )
        for each in decisions
    ]
    return [Text(), *grid([[Text(word, "dim") for word in head], *rows], "><<<>><")] if rows else []


def _shown(review: GameReview, player: str | None) -> list[Review]:
    return [each for each in review.players if player in (None, each.name)]


def _figures_grid(game: Game, reviews: Sequence[Review]) -> list[Text]:
    head, *rows = figures(game, reviews)
    return grid([[Text(cell, "dim") for cell in head], *rows], "<" + ">" * (len(head) - 1))


def _complete(game: Game, reviews: Sequence[Review]) -> bool:
    """True if no card that is judged has points still to come."""
    return all(review.unjudged or game.cards[game.names.index(review.name)].full for review in reviews)


def _risked(review: Review) -> float:
    return round(review.risked, 1)


def _place(moment: Moment) -> str:
    return place_text(moment.line, moment.round, moment.dice)


def _change(points: float) -> str:
    return decimal(points, signed=True).rjust(5)


def _leader(scores: dict[str, float]) -> str | None:
    first, second, *_others = sorted(scores, key=lambda name: -scores[name])
    return first if scores[first] - scores[second] >= _LEVEL else None
