"""What a verdict finds about changes, receipts and claims, in words for a terminal or a page."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from knobeln_cli.language import _, say
from knobeln_cli.text import Style, Text
from knobeln_cli.wording.story import happened, line_told, score_line
from knobeln_events import Game
from knobeln_events.errors import N_
from knobeln_events.game.names import folded
from knobeln_events.verify.changes import Change, Changes
from knobeln_events.verify.claims import Outcome, ReceiptCheck, Ruling

from .verdicts import Verdict

_MOST_TOLD = 8  # changes under one heading; the others are given by their lines
_STYLES: dict[Outcome | None, Style] = {"holds": "good", "refuted": "bad", "undecided": "mark", None: ""}
_RULINGS: dict[Outcome, str] = {
    "holds": N_("The claim {claim} holds."),
    "refuted": N_("The claim {claim} does NOT hold: {reason}"),
    "undecided": N_("The claim {claim} is UNDECIDED: {reason}"),
}
_RENAMED = N_("The name {old} was later corrected to {new}.")


class Finding(Struct, frozen=True):
    """One point of a verdict or a ruling."""

    text: str
    outcome: Outcome | None = None  # for its colour
    notes: list[str] = []
    lines: list[int] = []  # of the log, that it is about


def finding_lines(findings: Iterable[Finding]) -> Iterator[Text]:
    for finding in findings:
        yield Text(finding.text, _STYLES[finding.outcome])
        yield from (Text(f"  {note}") for note in finding.notes)


def spans(numbers: Sequence[int]) -> str:
    """As in 3, 48-51."""
    runs = [[n for _at, n in run] for _gap, run in groupby(enumerate(numbers), lambda at: at[1] - at[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def change_findings(verdict: Verdict) -> list[Finding]:
    return list(findings_on(verdict.changes, verdict.summary.game)) if verdict.summary else []


def findings_on(changes: Changes | None, game: Game) -> Iterator[Finding]:
    yield from changes_told(changes or Changes(), game.names)
    if not game.order_known:
        yield Finding(_("The pad was not filled in turn by turn, so the order of play is unknown."))


def changes_told(changes: Changes, names: tuple[str, ...]) -> Iterator[Finding]:
    """Those that changed who won come first."""

    def finding(text: str, outcome: Outcome | None, made: list[Change]) -> Finding:
        # A flood of small changes cannot push out one that matters.
        by_weight = sorted(made, key=lambda change: (not change.decisive, not change.contradicts))
        notes = [_told(c, names) for c in sorted(by_weight[:_MOST_TOLD], key=lambda c: c.entry.line)]
        if untold := sorted(change.entry.line for change in by_weight[_MOST_TOLD:]):
            notes.append(_("Also these lines, which knobeln audit shows: {lines}.", lines=spans(untold)))
        return Finding(text, outcome, notes, [change.entry.line for change in made])

    rest = changes.made
    if end := changes.overturned:
        text = _(
            "The result was CHANGED after play had ended. At line {line} it was: {totals}. Won by {winners}.",
            line=end.line,
            totals=score_line(end.after.names, end.after.totals),
            winners=", ".join(end.after.winners),
        )
        yield finding(text, "undecided", [change for change in rest if change.entry.line > end.line])
        rest = tuple(change for change in rest if change.entry.line < end.line)
    if decisive := [change for change in rest if change.decisive]:
        text = N_("What was changed during play DECIDES who wins. As first written, it is won by {winners}.")
        yield finding(_(text, winners=", ".join(changes.otherwise)), "undecided", decisive)
    if others := [change for change in rest if not change.decisive]:
        yield finding(_("Changed after it was written:"), None, others)


def _told(change: Change, names: tuple[str, ...]) -> str:
    told = [line_told(change.entry, names)]
    if again := change.rewritten:
        event = happened(again.event, again.before, again.after, names)
        told.append(_("Then, at line {line}: {event}", line=again.line, event=event))
    if change.contradicts:
        dice, box, points = change.contradicts
        text = N_("That CONTRADICTS the noted dice: {dice} scores {points} in {box}.")
        told.append(_(text, dice=dice, points=points, box=box))
    return " ".join(told)


def receipt_finding(check: ReceiptCheck, verdict: Verdict) -> Finding:
    if check.line is None:
        text = _("Receipt {receipt} matches NO sound line of this log.", receipt=check.code)
        # A ruling on several copies says itself whether the receipt fits another version, or none.
        return Finding(text, "refuted", [] if verdict.comparison else [why_unmatched(check)])
    notes = [_("The receipt: {receipt}", receipt=check.code)] if len(verdict.receipts) > 1 else []
    if (summary := verdict.summary) and check.line != summary.last_line:
        notes.append(_("The totals at that line: {totals}.", totals=score_line(check.names, check.totals)))
        names = zip(check.names, summary.game.names, strict=True)
        notes += (_(_RENAMED, old=old, new=new) for old, new in names if old != new)
    if lines := spans(check.cancelled):
        notes.append(
            _("Lines that stood then, and were taken back or corrected later: {lines}.", lines=lines)
        )
        text = _("The receipt matches line {line}, but the game was CHANGED afterwards.", line=check.line)
        return Finding(text, "undecided", notes, list(check.cancelled))
    text = N_("The receipt matches line {line}. Up to there, this is the log that it was noted from.")
    return Finding(_(text, line=check.line), "holds", notes, [check.line])


def why_unmatched(check: ReceiptCheck) -> str:
    if check.nearly:
        return _("It is nearly the receipt of line {line}. Check it for a typo.", line=check.nearly)
    return _(
        "It may be mistyped, from another game, or from a line that this copy lacks, or the log may "
        "have been rewritten. The log cannot tell which."
    )


def ruling_text(ruling: Ruling) -> str:
    reason = say(ruling.reason) if ruling.reason else ""
    reason += "" if reason.endswith((".", "?")) else "."
    return _(_RULINGS[ruling.outcome], claim=ruling.claim.text, reason=reason)


def claim_finding(ruling: Ruling, verdict: Verdict) -> Finding:
    return Finding(ruling_text(ruling), ruling.outcome, list(_caveats(ruling, verdict)), list(ruling.lines))


def _caveats(ruling: Ruling, verdict: Verdict) -> Iterator[str]:
    """What a reader must know so as not to take a ruling for more than it is."""
    if verdict.summary is None or ruling.seat is None:
        return
    game, check = verdict.summary.game, verdict.receipt
    if folded(name := game.names[ruling.seat]) != folded(ruling.claim.player):
        yield _(_RENAMED, old=ruling.claim.player, new=name)
    if ruling.outcome == "undecided":
        return
    if check and set(check.cancelled) & set(ruling.lines):
        yield _("That is how it stood at line {line}. It rests on a line cancelled since.", line=check.line)
    elif game.source.correctable and not game.finished:
        yield _("The pad is not closed, so this can still be corrected.")
