"""A game as a story of chances: a small chart, and the lines at which it turned."""

from collections.abc import Sequence

from knobeln_cli.strategy.review.decisions import GameReview
from knobeln_cli.strategy.review.turning_points import Step, TurningPoint
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.names import short_names
from knobeln_cli.views.base.text import Style, Text
from knobeln_events import Scored
from knobeln_events.verify.referee import move_behind

from .words import chance_text, estimate_note, move_in_words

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
