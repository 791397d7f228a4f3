"""The saved games, one a line."""

from collections.abc import Sequence

from knobeln_cli.analysis.verdicts import Verdict
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.text import Text, grid
from knobeln_cli.views.game.scores import score_line
from knobeln_events.game.new_game import day_of
from knobeln_events.sentence import N_

from .verdict import verdict_json


def listing(verdicts: Sequence[Verdict]) -> list[Text]:
    head = [Text(word, "dim") for word in (_("game"), _("date"), _("state"), _("score"))]
    return grid([head, *map(_row, verdicts)], "<<<<")


def listing_json(verdict: Verdict) -> dict[str, object]:
    summary = verdict.summary
    about = {"started_at": summary and summary.start.started_at, "round": summary and summary.round}
    return {"name": verdict.file.stem, **about, **verdict_json(verdict)}


def _row(verdict: Verdict) -> list[Text]:
    name, summary = Text(verdict.file.stem, "bold"), verdict.summary
    if summary is None:
        return [name, Text(), Text(_("unreadable"), "bad"), Text()]
    if verdict.fault:
        words = N_("damaged, line {line}") if verdict.damaged else N_("fault, line {line}")
        state = Text(_(words, line=verdict.fault.line), "bad")
    elif summary.finished:
        state = Text(_("finished"))
    elif summary.winners:
        state = Text(_("not closed"), "mark")
    else:
        state = Text(_("round {round} of {rounds}", round=summary.round, rounds=summary.rules.rounds), "mark")
    return [
        name,
        Text(day_of(summary.start)),
        state,
        Text(score_line(summary.names, summary.totals, summary.resigned))
        + Text(f" · {_(summary.rules.title)}" if summary.start.rules else "", "dim"),
    ]
