"""A verdict, for people and for programs."""

from collections.abc import Sequence

from knobeln_cli.analysis.verdicts import Summary, Verdict
from knobeln_cli.views.base.language import _, say
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.game.scores import score_line
from knobeln_events import Fault
from knobeln_events.format.signing import fingerprint
from knobeln_events.verify.fault import NO_BLAME


def verdict_lines(verdict: Verdict, own_key: str | None, *, brief: bool = False) -> list[Text]:
    """A brief verdict leaves out the receipt, and what the log proves.

    Where there are several copies, changes and claims are left to the ruling on them all.
    """
    summary, alone = verdict.summary, verdict.comparison is None
    lines = [Text(fault_text(verdict.fault), "bad")] if verdict.fault else []
    lines += [Text(note)] if (note := damage_note(verdict)) else []
    if summary:
        lines += map(Text, [score(summary, verdict.sound), *rules_line(summary)])
    if alone and summary and (verdict.changes.made or not summary.order_known):
        from .changes import change_findings
        from .findings import finding_lines

        lines += finding_lines(change_findings(verdict))
    lines += (Text(say(warning)) for warning in verdict.warnings)
    if summary and not brief:
        lines.append(Text(receipt_line(summary)))
        if verdict.sound and (alone or (verdict.comparison and verdict.comparison.main is verdict)):
            lines.append(Text(proof(summary), "dim"))
    if summary:
        lines += map(Text, signature_lines(summary, own_key))
    if verdict.receipt or verdict.rulings:
        from .rulings import answer_lines

        lines += answer_lines(verdict, claims=alone)
    if (found := verdict.diverges) and verdict.comparison:
        other = verdict.comparison.copies[found.other].file
        text = _("At line {line} this copy DIVERGES from {file}.", line=found.line, file=other)
        lines.append(Text(text, "bad"))
    head = Text(verdict.file, "bold") + ": " + Text(headline(verdict), "good" if verdict.sound else "bad")
    return [head, *("  " + line for line in lines)]


def headline(verdict: Verdict) -> str:
    if not verdict.sound or not verdict.summary:
        return _("DAMAGED") if verdict.damaged else _("FAULTY")
    return _("sound and finished") if verdict.summary.finished else _("sound so far, but UNFINISHED")


def damage_note(verdict: Verdict) -> str | None:
    return _(NO_BLAME) if verdict.damaged else None


def rules_line(summary: Summary) -> list[str]:
    """Nothing for Knobeln's own rules."""
    return [_(summary.rules.title)] if summary.start.rules else []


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
    faulty = sum(verdict.fault is not None and not verdict.damaged for verdict in verdicts)
    counts = _(
        "Files: {files}. Sound and finished: {finished}. Unfinished: {unfinished}. Faulty: {faulty}. "
        "Damaged or unreadable: {unreadable}.",
        files=len(verdicts),
        finished=finished,
        unfinished=len(sound) - finished,
        faulty=faulty,
        unreadable=len(verdicts) - len(sound) - faulty,
    )
    kinds = {(summary.start.dice_source, summary.finished): summary for summary in sound if brief}
    return [Text(counts, "bold"), *(Text(proof(summary), "dim") for summary in kinds.values())]


def fault_json(fault: Fault | None) -> dict[str, object] | None:
    return None if fault is None else {"line": fault.line, "kind": fault.kind, "message": str(fault)}


def verdict_json(verdict: Verdict) -> dict[str, object]:
    fields: dict[str, object] = {"file": str(verdict.file), "sound": verdict.sound}
    fields |= _summary_json(verdict.summary)
    fields["fault"] = fault_json(verdict.fault)
    overall = (verdict.comparison or verdict).rulings
    fields["claims"] = [
        {
            "claim": ruling.claim.text,
            "holds": ruling.holds,
            "actual": ruling.actual,
            "outcome": ruling.outcome,
            "reason": ruling.reason and str(ruling.reason),
            "lines": ruling.lines,
            "ruling": over_all_copies.outcome,
        }
        for ruling, over_all_copies in zip(verdict.rulings, overall, strict=True)
    ]
    fields["changes"], fields["earlier_winners"] = verdict.changes.lines, verdict.changes.earlier_winners
    fields["damaged"] = verdict.damaged
    if verdict.error:
        fields["error"] = str(verdict.error)
    if verdict.warnings:
        fields["warning"] = " ".join(map(str, verdict.warnings))
    if check := verdict.receipt:
        fields["receipts"] = [{"receipt": each.code, "line": each.line} for each in verdict.receipts]
        fields["receipt_line"] = check.line
        fields["receipt_totals"] = dict(zip(check.names, check.totals, strict=True))
        fields["cancelled"] = check.cancelled
    if (found := verdict.diverges) and verdict.comparison:
        fields["support"] = found.support
        fields["diverges"] = {
            "line": found.line,
            "file": str(verdict.comparison.copies[found.other].file),
            "blamed": found.blamed,
            "signed_by": found.signed_by,
        }
    return fields


def _summary_json(summary: Summary | None) -> dict[str, object]:
    if summary is None:
        return {
            "finished": False,
            "events": 0,
            "totals": {},
            "winners": [],
            "receipt": None,
            "resigned": [],
            "rules": None,
            "extra": {},
        }
    fields: dict[str, object] = {
        "finished": summary.finished,
        "events": summary.events,
        "totals": dict(zip(summary.names, summary.totals, strict=True)),
        "winners": summary.winners,
        "receipt": summary.receipt,
        "resigned": summary.resigned,
        "rules": summary.rules.name,
        "extra": dict(zip(summary.names, summary.extras, strict=True)),
    }
    if summary.last_signed:
        fields["players"] = [
            {
                "name": player.name,
                "fingerprint": fingerprint(player.key),
                "last_signed": summary.last_signed[player.name],
                "extra": extra,
            }
            for player, extra in zip(summary.start.players, summary.extras, strict=True)
            if player.key
        ]
    return fields
