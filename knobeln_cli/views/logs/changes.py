"""Corrections, renames and boxes that were taken back, in words. Those that changed who won come first."""

from collections.abc import Sequence

from knobeln_cli.analysis.verdicts import Verdict
from knobeln_cli.views.base.language import _
from knobeln_cli.views.game.scores import score_line
from knobeln_cli.views.game.story import happened, line_told
from knobeln_events.verify.changes import Change, Changes
from knobeln_events.verify.claims import Outcome

from .findings import Finding, spans

_MOST_TOLD = 8  # under one heading; the others are given by their lines


def change_findings(verdict: Verdict) -> list[Finding]:
    summary = verdict.summary
    return findings_on(verdict.changes, summary.names, summary.order_known) if summary else []


def findings_on(changes: Changes, names: tuple[str, ...], order_known: bool = True) -> list[Finding]:
    findings, rest, end = [], changes.made, changes.overturned
    if end:
        text = _(
            "The result was CHANGED after play had ended. At line {line} it was: {totals}. Won by {winners}.",
            line=end.line,
            totals=score_line(end.after.names, end.after.totals),
            winners=", ".join(end.after.winners),
        )
        findings.append(
            _finding(text, "undecided", names, [each for each in rest if each.entry.line > end.line])
        )
        rest = tuple(each for each in rest if each.entry.line < end.line)
    if decisive := [change for change in rest if change.decisive]:
        text = _(
            "What was changed during play DECIDES who wins. As first written, it is won by {winners}.",
            winners=", ".join(changes.otherwise),
        )
        findings.append(_finding(text, "undecided", names, decisive))
    if others := [change for change in rest if not change.decisive]:
        findings.append(_finding(_("Changed after it was written:"), None, names, others))
    if not order_known:
        findings.append(
            Finding(_("The pad was not filled in turn by turn, so the order of play is unknown."))
        )
    return findings


def _finding(
    text: str, outcome: Outcome | None, names: tuple[str, ...], changes: Sequence[Change]
) -> Finding:
    """A flood of small changes cannot push out one that matters."""
    by_weight = sorted(changes, key=lambda change: (not change.decisive, not change.contradicts))
    notes = [_told(each, names) for each in sorted(by_weight[:_MOST_TOLD], key=lambda each: each.entry.line)]
    if untold := sorted(change.entry.line for change in by_weight[_MOST_TOLD:]):
        notes.append(_("Also these lines, which knobeln audit shows: {lines}.", lines=spans(untold)))
    return Finding(text, outcome, notes, [change.entry.line for change in changes])


def _told(change: Change, names: tuple[str, ...]) -> str:
    told = [line_told(change.entry, names)]
    if again := change.rewritten:
        event = happened(again.event, again.before, again.after, names)
        told.append(_("Then, at line {line}: {event}", line=again.line, event=event))
    if change.contradicts:
        dice, box, points = change.contradicts
        told.append(
            _(
                "That CONTRADICTS the noted dice: {dice} scores {points} in {box}.",
                dice=dice,
                points=points,
                box=box,
            )
        )
    return " ".join(told)
