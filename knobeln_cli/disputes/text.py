"""A verdict, for people and for programs."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import assert_never

from msgspec import Struct

from knobeln_cli.language import _, say
from knobeln_cli.text import Style, Text, grid
from knobeln_cli.wording.story import happened, line_told, score_line
from knobeln_events import Fault
from knobeln_events.errors import N_
from knobeln_events.game.names import folded
from knobeln_events.game.new_game import day_of
from knobeln_events.line import fingerprint
from knobeln_events.verify.changes import Change, Changes
from knobeln_events.verify.claims import Outcome, Ruling
from knobeln_events.verify.referee import NO_BLAME

from .verdicts import ReceiptCheck, Summary, Verdict

_STYLES: dict[Outcome | None, Style] = {"holds": "good", "refuted": "bad", "undecided": "mark", None: ""}


class Finding(Struct, frozen=True):
    """One point of a verdict or a ruling."""

    text: str
    outcome: Outcome | None = None  # for its colour
    notes: list[str] = []
    lines: list[int] = []  # of the log, that it is about


def finding_lines(findings: Iterable[Finding]) -> list[Text]:
    lines = []
    for finding in findings:
        lines += [
            Text(finding.text, _STYLES[finding.outcome]),
            *(Text(f"  {note}") for note in finding.notes),
        ]
    return lines


def spans(numbers: Sequence[int]) -> str:
    """As in 3, 48-51."""
    runs = (
        [number for _at, number in run]
        for _key, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    )
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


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
        lines += finding_lines(change_findings(verdict))
    lines += (Text(say(warning)) for warning in verdict.warnings)
    if summary and not brief:
        lines.append(Text(receipt_line(summary)))
        if verdict.sound and (alone or (verdict.comparison and verdict.comparison.main is verdict)):
            lines.append(Text(proof(summary), "dim"))
    if summary:
        lines += map(Text, signature_lines(summary, own_key))
    if verdict.receipt or verdict.rulings:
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
