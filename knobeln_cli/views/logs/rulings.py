"""The answers to --claim and --receipt, in words. They are plain strings, for a terminal or a page."""

from typing import assert_never

from knobeln_cli.analysis.receipts import ReceiptCheck
from knobeln_cli.analysis.verdicts import Verdict
from knobeln_cli.views.base.language import _, say
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.game.scores import score_line
from knobeln_events.game.names import folded
from knobeln_events.verify.claims import Ruling

from .findings import Finding, finding_lines, spans


def answer_lines(verdict: Verdict, *, claims: bool) -> list[Text]:
    """The receipts come first, since claims are judged at their line."""
    receipts = [receipt_finding(check, verdict) for check in dict.fromkeys(verdict.receipts)]
    return finding_lines([*receipts, *(claim_finding(each, verdict) for each in verdict.rulings if claims)])


def claim_finding(ruling: Ruling, verdict: Verdict) -> Finding:
    return Finding(ruling_text(ruling), ruling.outcome, ruling_notes(ruling, verdict), list(ruling.lines))


def ruling_text(ruling: Ruling) -> str:
    claim, reason = ruling.claim.text, say(ruling.reason) if ruling.reason else ""
    reason += "" if reason.endswith((".", "?")) else "."
    match ruling.outcome:
        case "holds":
            return _("The claim {claim} holds.", claim=claim)
        case "refuted":
            return _("The claim {claim} does NOT hold: {reason}", claim=claim, reason=reason)
        case "undecided":
            return _("The claim {claim} is UNDECIDED: {reason}", claim=claim, reason=reason)
        case _:
            assert_never(ruling.outcome)


def ruling_notes(ruling: Ruling, verdict: Verdict) -> list[str]:
    """What a reader must know so as not to take a ruling for more than it is."""
    summary, check, notes = verdict.summary, verdict.receipt, []
    if summary is None or ruling.seat is None:
        return []
    if folded(name := summary.names[ruling.seat]) != folded(ruling.claim.player):
        notes.append(_("The name {old} was later corrected to {new}.", old=ruling.claim.player, new=name))
    if ruling.outcome == "undecided":
        return notes
    if check and set(check.cancelled) & set(ruling.lines):
        notes.append(
            _("That is how it stood at line {line}. It rests on a line cancelled since.", line=check.line)
        )
    elif summary.source.correctable and not summary.finished:
        notes.append(_("The pad is not closed, so this can still be corrected."))
    return notes


def receipt_finding(check: ReceiptCheck, verdict: Verdict) -> Finding:
    if check.line is None:
        text = _("Receipt {receipt} matches NO sound line of this log.", receipt=check.code)
        # A ruling on several copies says itself whether the receipt fits another version, or none.
        return Finding(text, "refuted", [] if verdict.diverges else [why_unmatched(check)])
    if check.cancelled:
        text = _("The receipt matches line {line}, but the game was CHANGED afterwards.", line=check.line)
    else:
        text = _(
            "The receipt matches line {line}. Up to there, this is the log that it was noted from.",
            line=check.line,
        )
    notes = [_("The receipt: {receipt}", receipt=check.code)] if len(verdict.receipts) > 1 else []
    if (summary := verdict.summary) and check.line != summary.last_line:
        notes.append(_("The totals at that line: {totals}.", totals=score_line(check.names, check.totals)))
        if lines := spans(check.cancelled):
            notes.append(
                _("Lines that stood then, and were taken back or corrected later: {lines}.", lines=lines)
            )
        notes += (
            _("The name {old} was later corrected to {new}.", old=old, new=new)
            for old, new in zip(check.names, summary.names, strict=True)
            if old != new
        )
    return Finding(text, check.outcome, notes, list(check.cancelled or [check.line]))


def why_unmatched(check: ReceiptCheck) -> str:
    if check.nearly:
        return _("It is nearly the receipt of line {line}. Check it for a typo.", line=check.nearly)
    return _(
        "It may be mistyped, from another game, or from a line that this copy lacks, or the log may "
        "have been rewritten. The log cannot tell which."
    )
