"""A review, for people and for programs."""

from collections.abc import Sequence
from itertools import compress, takewhile

from msgspec.structs import replace

from knobeln_cli.disputes.text import fault_json
from knobeln_cli.language import _, decimal
from knobeln_cli.text import Style, Text, grid, short_names
from knobeln_cli.wording.story import outcome
from knobeln_events import Fault, Game, Score, Scored
from knobeln_events.verify.referee import move_behind

from .advice import reason_texts
from .review import SMALL_LOSS, Decision, GameReview, Moment, Review, Step, TurningPoint
from .words import chance_text, estimate_note, move_in_words, move_text, place_text

_BLOCKS = " ▁▂▃▄▅▆▇█"
_LABEL = 8


def story_lines(review: GameReview, seat: int | None, width: int) -> list[Text]:
    """The chart is of one seat's chance if one is given or two play, and otherwise of everyone's."""
    steps, names = review.steps, review.game.names
    if not review.game.order_known:
        return [Text(_("The order of play is not known, so there are no win chances or turning points."))]
    count = max(min(width - _LABEL - 1, 3 * len(steps)), 2)
    # Each column shows the last step that falls in it.
    columns = [((column + 1) * len(steps) - 1) // count for column in range(count)]
    if seat is not None or len(names) == 2:
        title = _("{player}'s chance to win", player=names[seat or 0])
        charts = [(["100%", "", "", "0%"], seat or 0)]
    else:
        title = _("Chances to win, from 0% to 100%")
        charts = [(["", name], at) for at, name in enumerate(short_names(names, _LABEL - 1))]
    lines = [Text(title, "bold")]
    for labels, at in charts:
        rows = bars([steps[step].chances.win[at] for step in columns], len(labels))
        style: Style = "" if at % 2 and len(charts) > 1 else "mark"
        lines += [_row(label, "│", Text(bar, style)) for label, bar in zip(labels, rows, strict=True)]
    starts = {
        steps[step].game.round: step for step in reversed(range(len(steps))) if not steps[step].game.over
    }
    lines.append(
        _row(_("round"), " ", Text(_axis({step: round for round, step in starts.items()}, columns), "dim"))
    )
    marks = {point.step: letter for point, letter in zip(review.turning_points, "ABCDEFGH", strict=False)}
    if marks:
        lines += [_row("", " ", Text(_axis(marks, columns, gap=""), "bold")), Text()]
        lines += [Text(_("Where it turned"), "bold")]
        lines += [
            Text(f"  {marks[each.step]}  {turning_text(each, steps)}") for each in review.turning_points
        ]
    else:
        lines += [Text(), Text(_("No single line changed a chance by much."))]
    return [*lines, Text(estimate_note(), "dim")]


def turning_text(point: TurningPoint, steps: Sequence[Step]) -> str:
    before, after = steps[point.step - 1], steps[point.step]
    exact_after = point.exact if point.by == "choice" else after.chance(point.seat)[1]
    return _(
        "{where} {cause} {player}'s chance went from {before} to {after}.",
        where=_("Round {round}, line {line}.", round=point.round, line=point.line)
        if point.round
        else _("After the last turn, line {line}.", line=point.line),
        cause=_cause(point, before, after),
        player=steps[-1].game.names[point.seat],
        before=chance_text(point.before, point.exact, 0),
        after=chance_text(point.after, exact_after, 0),
    )


def _cause(point: TurningPoint, before: Step, after: Step) -> str:
    event = after.game.last
    if point.by == "choice" and (move := move_behind(before.game, event)):
        return _("A choice: {move}.", move=move_in_words(move))
    if isinstance(event, Scored):
        return _("A turn: {points} in {box}.", points=event.points, box=event.box)
    if point.by == "throw":
        return _("A throw: {dice}.", dice=after.game.dice)
    return _("A resignation.") if point.by == "resignation" else _("A correction.")


def bars(shares: Sequence[float], height: int) -> list[str]:
    """Columns of blocks, as rows from the top."""
    full = len(_BLOCKS) - 1
    levels = [round(share * height * full) for share in shares]
    return [
        "".join(_BLOCKS[min(max(level - row * full, 0), full)] for level in levels)
        for row in reversed(range(height))
    ]


def _axis(labels: dict[int, int] | dict[int, str], columns: Sequence[int], gap: str = " ") -> str:
    """Each step's label under its column. With a `gap`, one that has no room is left out."""
    axis = ""
    for step, label in sorted(labels.items()):
        column = next(column for column, shown in enumerate(columns) if shown >= step)
        if column >= len(axis) or not gap:
            axis = f"{axis.ljust(column)}{label}{gap}"
    return axis


def _row(label: str, edge: str, chart: Text) -> Text:
    return Text(label, "dim").cut(_LABEL - 1).right(_LABEL - 1) + Text(edge, "dim") + chart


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


_LISTED = 3


def review_json(review: GameReview, player: str | None, fault: Fault | None) -> dict[str, object]:
    exact = list(takewhile(lambda step: step.chances.exact, reversed(review.steps)))
    return {
        "finished": review.game.finished,
        "rules": review.game.rules.name,
        "players": [_player(each) for each in review.players if player in (None, each.name)],
        "fault": fault_json(fault),
        "chances": [
            {"line": step.line, "win": step.chances.win} for step in review.steps if step.chances.win
        ],
        "exact_from": exact[-1].line if exact else None,
        "turning_points": [
            {
                "line": point.line,
                "player": review.game.names[point.seat],
                "by": point.by,
                "before": point.before,
                "after": point.after,
            }
            for point in review.turning_points
        ],
    }


def _player(review: Review) -> dict[str, object]:
    if review.unjudged:
        review = replace(review, throws=[], moves=[])
    par, luck, mistakes = review.figures(3)
    judged = {"luck": luck, "mistakes": mistakes, "expected": round(review.expected, 3)}
    slips = sorted((each for each in review.moves if each.loss), key=lambda each: -each.loss)
    return {
        "name": review.name,
        "total": review.total,
        "par": par,
        **(dict.fromkeys(judged) if review.unjudged else judged),
        "costliest": [
            _where(slip)
            | {"move": str(slip.move), "best": str(slip.best_for_points), "loss": round(slip.loss, 3)}
            for slip in slips[:_LISTED]
        ],
        "luckiest": list(map(_throw, review.throws[:_LISTED])),
        "unluckiest": list(map(_throw, review.throws[::-1][:_LISTED])),
        "jokers": [
            _where(joker) | {"move": str(joker.move), "gain": round(joker.gain, 3)} for joker in review.jokers
        ],
        "unjudged": review.unjudged,
        "resigned": review.resigned,
        "moves": list(map(_decision, review.decisions)),
    }


def _decision(decision: Decision) -> dict[str, object]:
    return _where(decision) | {
        "move": str(decision.move),
        "best": str(decision.best),
        "best_for_points": str(decision.best_for_points),
        "loss": round(decision.loss, 3),
        "win_loss": decision.win_loss,
        "kind": decision.kind,
    }


def _throw(throw: Moment) -> dict[str, object]:
    return _where(throw) | {"luck": round(throw.change, 3)}


def _where(moment: Moment) -> dict[str, object]:
    return {"round": moment.round, "throw": moment.throws, "dice": moment.dice, "line": moment.line}
