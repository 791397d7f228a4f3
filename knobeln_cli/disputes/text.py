"""A verdict in words for a terminal or a page, and as JSON."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from msgspec import Struct

from knobeln_cli.language import _, say
from knobeln_cli.text import Style, Text, grid
from knobeln_cli.wording.card import rules_named
from knobeln_cli.wording.rules import house_changes
from knobeln_cli.wording.story import happened, line_told, score_line
from knobeln_events import Fault, Game
from knobeln_events.errors import N_
from knobeln_events.game.names import folded
from knobeln_events.game.new_game import day_of
from knobeln_events.line import fingerprint
from knobeln_events.verify.referee import NO_BLAME

from .verdicts import Summary, Verdict

if TYPE_CHECKING:
    from knobeln_events.verify.changes import Change, Changes
    from knobeln_events.verify.claims import Outcome, ReceiptCheck, Ruling

_MOST_TOLD = 8  # changes under one heading; the others are given by their lines
_STYLES: dict[Outcome | None, Style] = {"holds": "good", "refuted": "bad", "undecided": "mark", None: ""}
_RULINGS: dict[Outcome, str] = {
    "holds": N_("The claim {claim} holds."),
    "refuted": N_("The claim {claim} does NOT hold: {reason}"),
    "undecided": N_("The claim {claim} is UNDECIDED: {reason}"),
}
_RENAMED = N_("The name {old} was later corrected to {new}.")
_SEALED = N_("This proves that moves and sums follow the rules, and that the keeper wrote every line.")
_UNSEALED = N_("This proves that moves and sums follow the rules. With no seal, anyone may have written it.")
_TYPED = N_("It proves nothing about real dice.")
_MISUSE = N_("Check the keeper with knobeln id. Only a receipt would catch a misuse of its key.")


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


def verdict_lines(verdict: Verdict, own_key: str | None, *, brief: bool = False) -> list[Text]:
    """A brief verdict leaves out the receipt, and what the log proves."""
    head = Text(verdict.file, "bold") + ": " + Text(headline(verdict), "good" if verdict.sound else "bad")
    return [head, *("  " + line for line in _details(verdict, own_key, brief))]


def _details(verdict: Verdict, own_key: str | None, brief: bool) -> Iterator[Text]:
    """Where there are several copies, changes and claims are left to the ruling on them all."""
    summary, comparison = verdict.summary, verdict.comparison
    if verdict.fault:
        yield Text(fault_text(verdict.fault), "bad")
    if verdict.damaged:
        yield Text(_(NO_BLAME))
    if summary:
        yield from map(Text, [score(summary, verdict.sound), *filter(None, [rules_named(summary.game)])])
        yield from (Text(f"  {change}") for change in house_changes(summary.game.rules) if not brief)
        yield from finding_lines([] if comparison else change_findings(verdict))
    yield from (Text(say(warning)) for warning in verdict.warnings)
    if summary:
        yield from map(Text, signature_lines(summary, own_key))
    if summary and not brief:
        yield Text(receipt_line(summary))
        if verdict.sound and (not comparison or comparison.main is verdict):
            yield Text(proof(summary), "dim")
    yield from finding_lines(receipt_finding(each, verdict) for each in dict.fromkeys(verdict.receipts))
    yield from finding_lines(claim_finding(each, verdict) for each in verdict.rulings if not comparison)
    if (found := verdict.diverges) and comparison:
        other = comparison.copies[found.other].file
        yield Text(_("At line {line} this copy DIVERGES from {file}.", line=found.line, file=other), "bad")


def headline(verdict: Verdict) -> str:
    if not verdict.sound or not verdict.summary:
        return _("DAMAGED") if verdict.damaged else _("FAULTY")
    return _("sound and finished") if verdict.summary.game.finished else _("sound so far, but UNFINISHED")


def fault_text(fault: Fault) -> str:
    return say(fault.sentence)


def score(summary: Summary, sound: bool) -> str:
    resignations = (_("{player} resigned.", player=name) for name in _resigned(summary.game))
    return " ".join([_result(summary, sound), *resignations, *(_settled(summary.game) if sound else ())])


def _settled(game: Game) -> Iterator[str]:
    if not game.finished:
        from knobeln_events.verify.claims import settled_ranks

        if ranks := settled_ranks(game):
            winners = ", ".join(name for name, rank in zip(game.names, ranks, strict=True) if rank == 1)
            yield _("The ranks can no longer change, so it is won by {winners}.", winners=winners)


def _resigned(game: Game) -> list[str]:
    return [game.names[seat] for seat in game.resigned]


def _result(summary: Summary, sound: bool) -> str:
    game = summary.game
    totals = score_line(game.names, game.totals)
    if not sound:
        return _("Sound up to line {line}: {totals}.", line=summary.last_line, totals=totals)
    if game.finished:
        return _("{totals}. Won by {winners}.", totals=totals, winners=", ".join(game.winners))
    if not game.over:
        rounds = game.rules.rounds
        return _("In round {round} of {rounds}: {totals}.", round=game.round, rounds=rounds, totals=totals)
    if game.source.correctable:
        return _("No turn is left, but the pad is not closed and can be corrected: {totals}.", totals=totals)
    return _("No turn is left, but the closing line is missing: {totals}.", totals=totals)


def receipt_line(summary: Summary) -> str:
    return _("Receipt for line {line}: {receipt}", line=summary.last_line, receipt=summary.receipt)


def proof(summary: Summary) -> str:
    source, texts = summary.game.source, [summary.game.source.proves]
    if summary.sealed:
        texts = [_SEALED, N_("It also drew each throw as it was made.") if source.fresh else _TYPED, _MISUSE]
    elif summary.game.start.keeper and not source.fresh:
        texts = [_UNSEALED, _TYPED]
    if not summary.game.finished:
        texts.append(N_("No log shows who stalled, or that the game went no further."))
    return " ".join(map(_, texts))


def signature_lines(summary: Summary, own_key: str | None) -> Iterator[str]:
    """`own_key` is empty on a machine without one, and None for a page, which is read on any."""
    if keeper := summary.game.start.keeper:
        machine = {None: N_("one machine"), keeper: N_("this machine")}.get(own_key, N_("another machine"))
        unsealed = N_("Kept by {machine} ({key}), its first line says, but not sealed.")
        text = N_("Kept and sealed by {machine} ({key}).") if summary.sealed else unsealed
        yield _(text, machine=_(machine), key=fingerprint(keeper))
    for player in summary.game.start.players:
        if player.key:
            line = _(
                "{player}: fingerprint {fingerprint}, signed up to line {line}",
                player=player.name,
                fingerprint=fingerprint(player.key),
                line=summary.last_signed[player.name],
            )
            yield f"{line} {_('(your key)')}" if player.key == own_key else line


def change_findings(verdict: Verdict) -> list[Finding]:
    return list(findings_on(verdict.changes, verdict.summary.game)) if verdict.summary else []


def findings_on(changes: Changes | None, game: Game) -> Iterator[Finding]:
    yield from changes_told(changes, game.names) if changes else ()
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


def count_lines(verdicts: Sequence[Verdict], *, brief: bool) -> list[Text]:
    sound = [verdict.summary for verdict in verdicts if verdict.sound and verdict.summary]
    finished = sum(summary.game.finished for summary in sound)
    faulty = sum(verdict.fault is not None and not verdict.damaged for verdict in verdicts)
    counts = _(
        "Files: {files}. Sound and finished: {finished}. Unfinished: {unfinished}. Faulty: {faulty}. "
        "Damaged or unreadable: {unreadable}.",
        files=len(verdicts), finished=finished, unfinished=len(sound) - finished, faulty=faulty,
        unreadable=len(verdicts) - len(sound) - faulty,
    )  # fmt: skip
    proofs = dict.fromkeys(map(proof, sound)) if brief else ()
    return [Text(counts, "bold"), *(Text(text, "dim") for text in proofs)]


def listing(verdicts: Sequence[Verdict]) -> list[Text]:
    head = [Text(word, "dim") for word in (_("game"), _("date"), _("state"), _("score"))]
    return grid([head, *map(_row, verdicts)], "<<<<")


def _row(verdict: Verdict) -> list[Text]:
    name, summary = Text(verdict.file.stem, "bold"), verdict.summary
    if summary is None:
        return [name, Text(), Text(_("unreadable"), "bad"), Text()]
    game = summary.game
    if verdict.fault:
        words = N_("damaged, line {line}") if verdict.damaged else N_("fault, line {line}")
        state = Text(_(words, line=verdict.fault.line), "bad")
    elif game.over:
        state = Text(_("finished")) if game.finished else Text(_("not closed"), "mark")
    else:
        state = Text(_("round {round} of {rounds}", round=game.round, rounds=game.rules.rounds), "mark")
    rules = Text(f" · {title}" if (title := rules_named(game)) else "", "dim")
    return [
        name,
        Text(day_of(game.start)),
        state,
        score_line(game.names, game.totals, _resigned(game)) + rules,
    ]


def fault_json(fault: Fault | None) -> dict[str, object] | None:
    return None if fault is None else {"line": fault.line, "kind": fault.kind, "message": str(fault)}


def outcome_json(game: Game | None, fault: Fault | None, changes: Changes | None) -> dict[str, object]:
    """The keys that `verify`, `replay` and `audit` share."""
    return {
        "finished": bool(game and game.finished),
        "totals": dict(zip(game.names, game.totals, strict=True)) if game else {},
        "winners": game.winners if game else [],
        "resigned": _resigned(game) if game else [],
        **(game.rules.as_json if game else {"rules": None, "house": None}),
        "fault": fault_json(fault),
        "damaged": bool(fault and fault.damaged),
        "changes": changes.lines if changes else [],
        "earlier_winners": changes and changes.earlier_winners,
    }


def verdict_json(verdict: Verdict) -> dict[str, object]:
    summary, comparison = verdict.summary, verdict.comparison
    game = summary.game if summary else None
    extra = {name: game.card_of(name).extra for name in game.names} if game else {}
    fields = {
        "file": str(verdict.file),
        "sound": verdict.sound,
        "events": summary.events if summary else 0,
        "receipt": summary and summary.receipt,
        **outcome_json(game, verdict.fault, verdict.changes),
        "extra": extra,
        "keeper": fingerprint(game.start.keeper) if game and game.start.keeper else None,
        "sealed": bool(summary and summary.sealed),
        "claims": [
            {
                "claim": ruling.claim.text,
                "holds": ruling.holds,
                "actual": ruling.actual,
                "outcome": ruling.outcome,
                "reason": ruling.reason and str(ruling.reason),
                "lines": ruling.lines,
                "ruling": over_all_copies.outcome,
            }
            for ruling, over_all_copies in zip(verdict.rulings, (comparison or verdict).rulings, strict=True)
        ],
    }
    if summary and (signed := summary.last_signed):
        fields["players"] = [
            {
                "name": p.name,
                "fingerprint": fingerprint(p.key),
                "last_signed": signed[p.name],
                "extra": extra[p.name],
            }
            for p in summary.game.start.players
            if p.key
        ]
    if verdict.error:
        fields["error"] = str(verdict.error)
    if verdict.warnings:
        fields["warning"] = " ".join(map(str, verdict.warnings))
    if check := verdict.receipt:
        fields["receipts"] = [{"receipt": each.code, "line": each.line} for each in verdict.receipts]
        fields["receipt_line"], fields["cancelled"] = check.line, check.cancelled
        fields["receipt_totals"] = dict(zip(check.names, check.totals, strict=True))
    if (found := verdict.diverges) and comparison:
        other = str(comparison.copies[found.other].file)
        fields["support"] = found.support
        fields["diverges"] = {
            "line": found.line,
            "file": other,
            "blamed": found.blamed,
            "signed_by": found.signed_by,
        }
    return fields


def listing_json(verdict: Verdict) -> dict[str, object]:
    game = verdict.summary.game if verdict.summary else None
    started, round = (game.start.started_at, min(game.round, game.rules.rounds)) if game else (None, None)
    return {"name": verdict.file.stem, "started_at": started, "round": round, **verdict_json(verdict)}
