"""The saved games, one a line."""

from collections.abc import Sequence

from knobeln_cli.analysis.verdicts import Verdict
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.text import Text, grid
from knobeln_cli.views.game.card import score_line

from .verdict import verdict_json


def listing(verdicts: Sequence[Verdict]) -> list[Text]:
    head = [Text(word, "dim") for word in (_("game"), _("date"), _("state"), _("score"))]
    return grid([head, *map(_row, verdicts)], "<<<<")


def listing_json(verdict: Verdict) -> dict[str, object]:
    standing = verdict.standing
    about = {"started_at": standing and standing.start.started_at, "round": standing and standing.round}
    return {"name": verdict.file.stem, **about, **verdict_json(verdict)}


def _row(verdict: Verdict) -> list[Text]:
    name, standing = Text(verdict.file.stem, "bold"), verdict.standing
    if standing is None:
        return [name, Text(), Text(_("unreadable"), "bad"), Text()]
    if verdict.fault:
        state = Text(_("fault, line {line}", line=verdict.fault.line), "bad")
    elif standing.finished:
        state = Text(_("finished"))
    else:
        state = Text(_("round {round} of 13", round=standing.round), "mark")
    return [
        name,
        Text(standing.start.started_at[:10]),
        state,
        Text(score_line(standing.start.names, standing.totals)),
    ]
