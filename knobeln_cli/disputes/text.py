"""A verdict in words and as JSON, and a list of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from knobeln_cli.language import _, say
from knobeln_cli.text import Text, grid
from knobeln_cli.wording.rules import house_changes
from knobeln_cli.wording.story import score_line
from knobeln_events import Fault, Game
from knobeln_events.errors import N_
from knobeln_events.game.new_game import day_of
from knobeln_events.line import fingerprint
from knobeln_events.verify.referee import NO_BLAME

from .verdicts import Summary, Verdict

if TYPE_CHECKING:
    from knobeln_events.verify.changes import Changes


def verdict_lines(verdict: Verdict, own_key: str | None, *, brief: bool = False) -> list[Text]:
    """A brief verdict leaves out the receipt, and what the log proves."""
    head = Text(verdict.file, "bold") + ": " + Text(headline(verdict), "good" if verdict.sound else "bad")
    return [head, *("  " + line for line in _details(verdict, own_key, brief))]


def _details(verdict: Verdict, own_key: str | None, brief: bool) -> Iterator[Text]:
    """Where there are several copies, changes and claims are left to the ruling on them all."""
    summary, comparison = verdict.summary, verdict.comparison
    if verdict.fault:
        yield Text(fault_text(verdict.fault), "bad")
    if note := damage_note(verdict):
        yield Text(note)
    if summary:
        yield from map(Text, [score(summary, verdict.sound), *rules_line(summary)])
        yield from (Text(f"  {change}") for change in house_changes(summary.game.rules) if not brief)
    if summary and not comparison and (verdict.changes or not summary.game.order_known):
        from .findings import change_findings, finding_lines

        yield from finding_lines(change_findings(verdict))
    yield from (Text(say(warning)) for warning in verdict.warnings)
    if summary:
        yield from map(Text, signature_lines(summary, own_key))
    if summary and not brief:
        yield Text(receipt_line(summary))
        if verdict.sound and (not comparison or comparison.main is verdict):
            yield Text(proof(summary), "dim")
    if verdict.receipts or verdict.rulings:
        from .findings import claim_finding, finding_lines, receipt_finding

        yield from finding_lines(receipt_finding(each, verdict) for each in dict.fromkeys(verdict.receipts))
        yield from finding_lines(claim_finding(each, verdict) for each in verdict.rulings if not comparison)
    if (found := verdict.diverges) and comparison:
        other = comparison.copies[found.other].file
        yield Text(_("At line {line} this copy DIVERGES from {file}.", line=found.line, file=other), "bad")


def headline(verdict: Verdict) -> str:
    if not verdict.sound or not verdict.summary:
        return _("DAMAGED") if verdict.damaged else _("FAULTY")
    return _("sound and finished") if verdict.summary.game.finished else _("sound so far, but UNFINISHED")


def damage_note(verdict: Verdict) -> str | None:
    return _(NO_BLAME) if verdict.damaged else None


def rules_line(summary: Summary) -> list[str]:
    """Nothing for Knobeln's own rules."""
    start = summary.game.start
    return [say(start.rule_set.sentence)] if start.rules or start.house else []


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
    if summary.sealed:
        text = _(
            "This proves that moves and sums follow the rules, and that the keeper wrote every line. "
            "Only a receipt would catch someone who misused the keeper's key."
        )
        return text if summary.game.source.fresh else f"{text} {_('It proves nothing about real dice.')}"
    text = _(summary.game.source.proves)
    if summary.game.finished:
        return text
    return f"{text} {_('No log shows who stalled, or that the game went no further.')}"


def signature_lines(summary: Summary, own_key: str | None) -> Iterator[str]:
    """`own_key` is empty on a machine without one, and None for a page, which is read on any."""
    if keeper := summary.game.start.keeper:
        machine = (
            _("one machine")
            if own_key is None
            else _("this machine")
            if keeper == own_key
            else _("another machine")
        )
        text = (
            N_("Kept and sealed by {machine} ({key}).")
            if summary.sealed
            else N_("Kept by {machine} ({key}), its first line says, but not sealed.")
        )
        yield _(text, machine=machine, key=fingerprint(keeper))
    for player in summary.game.start.players:
        if player.key:
            line = _(
                "{player}: fingerprint {fingerprint}, signed up to line {line}",
                player=player.name,
                fingerprint=fingerprint(player.key),
                line=summary.last_signed[player.name],
            )
            yield f"{line} {_('(your key)')}" if player.key == own_key else line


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
    rules = Text("".join(f" · {title}" for title in rules_line(summary)), "dim")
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
