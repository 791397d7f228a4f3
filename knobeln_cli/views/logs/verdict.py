"""A verdict, for people and for programs."""

from collections.abc import Sequence

from knobeln_cli.analysis.copies import Divergence
from knobeln_cli.analysis.verdicts import Summary, Verdict
from knobeln_cli.views.base.language import _, say
from knobeln_cli.views.base.text import Style, Text
from knobeln_cli.views.game.card import score_line
from knobeln_events import Fault
from knobeln_events.format.signing import fingerprint
from knobeln_events.verify.claims import Outcome

from .rulings import receipt_notes, receipt_text, ruling_notes, ruling_text

_STYLES: dict[Outcome, Style] = {"holds": "good", "refuted": "bad", "undecided": "mark"}


def verdict_lines(verdict: Verdict, own_key: str | None, *, brief: bool = False) -> list[Text]:
    """A brief verdict leaves out the receipt, and what the log proves."""
    summary = verdict.summary
    lines = [Text(fault_text(verdict.fault), "bad")] if verdict.fault else []
    if summary:
        lines.append(Text(score(summary, verdict.sound)))
    lines += (Text(say(warning)) for warning in verdict.warnings)
    if summary and not brief:
        lines.append(Text(receipt_line(summary)))
        if verdict.sound:
            lines.append(Text(proof(summary), "dim"))
    if summary:
        lines += map(Text, signature_lines(summary, own_key))
    if check := verdict.receipt:
        lines.append(Text(receipt_text(check), _STYLES[check.outcome]))
        lines += (Text(f"  {note}") for note in receipt_notes(verdict))
    for ruling in verdict.rulings:
        lines.append(Text(ruling_text(ruling), _STYLES[ruling.outcome]))
        lines += (Text(f"  {note}") for note in ruling_notes(ruling, verdict))
    if verdict.diverges:
        lines += [Text(line, "bad") for line in _divergence(verdict.diverges)]
    head = Text(verdict.file, "bold") + ": " + Text(headline(verdict), "good" if verdict.sound else "bad")
    return [head, *("  " + line for line in lines)]


def headline(verdict: Verdict) -> str:
    if not verdict.sound or not verdict.summary:
        return _("FAULTY")
    return _("sound and finished") if verdict.summary.finished else _("sound so far, but UNFINISHED")


def fault_text(fault: Fault) -> str:
    return say(fault.sentence)


def score(summary: Summary, sound: bool) -> str:
    resignations = (_("{player} resigned.", player=name) for name in summary.resigned)
    return " ".join([_result(summary, sound), *resignations])


def _result(summary: Summary, sound: bool) -> str:
    totals = score_line(summary.names, summary.totals)
    if not sound:
        return _("Sound up to line {line}: {totals}.", line=summary.last_line, totals=totals)
    if not summary.winners:
        return _(
            "In round {round} of {rounds}: {totals}.",
            round=summary.round,
            rounds=summary.rules.rounds,
            totals=totals,
        )
    if summary.finished:
        return _("{totals}. Won by {winners}.", totals=totals, winners=", ".join(summary.winners))
    if summary.source.correctable:
        return _("No turn is left, but the pad is not closed and can be corrected: {totals}.", totals=totals)
    return _("No turn is left, but the closing line is missing: {totals}.", totals=totals)


def receipt_line(summary: Summary) -> str:
    return _("Receipt for line {line}: {receipt}", line=summary.last_line, receipt=summary.receipt)


def proof(summary: Summary) -> str:
    text = _(summary.source.proves)
    if summary.finished:
        return text
    return f"{text} {_('No log shows who stalled, or that the game went no further.')}"


def signature_lines(summary: Summary, own_key: str | None) -> list[str]:
    return [
        _(
            "{player}: fingerprint {fingerprint}, signed up to line {line}",
            player=player.name,
            fingerprint=fingerprint(player.key),
            line=summary.last_signed[player.name],
        )
        + (" " + _("(your key)") if player.key == own_key else "")
        for player in summary.start.players
        if player.key
    ]


def count_lines(verdicts: Sequence[Verdict], *, brief: bool) -> list[Text]:
    sound = [verdict.summary for verdict in verdicts if verdict.sound and verdict.summary]
    finished = sum(summary.finished for summary in sound)
    counts = _(
        "Files: {files}. Sound and finished: {finished}. Unfinished: {unfinished}. Faulty: {faulty}. "
        "Unreadable: {unreadable}.",
        files=len(verdicts),
        finished=finished,
        unfinished=len(sound) - finished,
        faulty=sum(verdict.fault is not None for verdict in verdicts),
        unreadable=sum(verdict.error is not None for verdict in verdicts),
    )
    proofs = dict.fromkeys(map(proof, sound)) if brief else {}
    return [Text(counts, "bold"), *(Text(text, "dim") for text in proofs)]


def _divergence(divergence: Divergence) -> list[str]:
    lines = [_("At line {line} this copy DIVERGES from {file}.", line=divergence.line, file=divergence.file)]
    if divergence.blamed:
        lines.append(_("{players} signed both versions of that line.", players=", ".join(divergence.blamed)))
    else:
        lines.append(_("The logs do not show who is to blame. A receipt can show which one was played."))
    if signers := ", ".join(divergence.signed_by):
        lines.append(_("From that line on, this copy is signed by {players}.", players=signers))
    return lines


def fault_json(fault: Fault | None) -> dict[str, object] | None:
    return None if fault is None else {"line": fault.line, "kind": fault.kind, "message": str(fault)}


def verdict_json(verdict: Verdict) -> dict[str, object]:
    fields: dict[str, object] = {"file": str(verdict.file), "sound": verdict.sound}
    fields |= _summary_json(verdict.summary)
    fields["fault"] = fault_json(verdict.fault)
    fields["claims"] = [
        {
            "claim": ruling.claim.text,
            "holds": ruling.holds,
            "actual": ruling.actual,
            "outcome": ruling.outcome,
            "reason": ruling.reason and str(ruling.reason),
            "lines": ruling.lines,
        }
        for ruling in verdict.rulings
    ]
    if verdict.error:
        fields["error"] = str(verdict.error)
    if verdict.warnings:
        fields["warning"] = " ".join(map(str, verdict.warnings))
    if check := verdict.receipt:
        fields["receipt_line"] = check.line
        fields["receipt_totals"] = dict(zip(check.names, check.totals, strict=True))
        fields["cancelled"] = [each.line.number for each in check.cancelled]
    if found := verdict.diverges:
        fields["diverges"] = {
            "line": found.line,
            "file": str(found.file),
            "blamed": found.blamed,
            "signed_by": found.signed_by,
        }
    return fields


def _summary_json(summary: Summary | None) -> dict[str, object]:
    if summary is None:
        return {"finished": False, "events": 0, "totals": {}, "winners": [], "receipt": None, "resigned": []}
    fields: dict[str, object] = {
        "finished": summary.finished,
        "events": summary.events,
        "totals": dict(zip(summary.names, summary.totals, strict=True)),
        "winners": summary.winners,
        "receipt": summary.receipt,
        "resigned": summary.resigned,
    }
    if summary.last_signed:
        fields["players"] = [
            {
                "name": player.name,
                "fingerprint": fingerprint(player.key),
                "last_signed": summary.last_signed[player.name],
            }
            for player in summary.start.players
            if player.key
        ]
    return fields
