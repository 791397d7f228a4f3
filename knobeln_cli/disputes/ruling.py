"""The one ruling on several copies of a game, in words that both sides can read."""

from collections.abc import Iterator

from msgspec.structs import replace

from knobeln_cli.language import _
from knobeln_cli.text import Text
from knobeln_cli.wording.story import line_told
from knobeln_events.verify.changes import Change, Changes
from knobeln_events.verify.claims import Outcome
from knobeln_events.verify.copies import Support

from .text import (
    Finding,
    change_findings,
    claim_finding,
    finding_lines,
    findings_on,
    score,
    spans,
    why_unmatched,
)
from .verdicts import Comparison, Summary, Verdict, Version

_MOST_TOLD = 4  # versions; a player can make any number of them
_OUTCOMES: dict[Support | None, Outcome] = {
    "played": "holds",
    "ruled_out": "refuted",
    "undecided": "undecided",
}


def ruling_lines(comparison: Comparison) -> list[Text]:
    head = _("Ruling on {count} copies of one game", count=len(comparison.copies))
    return [Text(), Text(head, "bold"), *("  " + line for line in finding_lines(ruling_findings(comparison)))]


def ruling_findings(comparison: Comparison) -> list[Finding]:
    """The conclusion comes first, then any change that decides who wins. The claims come last."""
    best = comparison.versions[0].verdict
    first, *rest = _dispute(comparison) if best.diverges else [_agreement(comparison), *change_findings(best)]
    return [
        first,
        *doubtful_receipts(comparison),
        *rest,
        *(claim_finding(ruling, best) for ruling in comparison.rulings),
    ]


def _agreement(comparison: Comparison) -> Finding:
    best, notes = comparison.versions[0].verdict, []
    summary = _summary(best)
    if _summary(comparison.main).finished and not summary.winners:
        notes.append(
            _("{file} was reopened and left open, so the closed pad counts in its place.", file=best.file)
        )
        best, summary = comparison.main, _summary(comparison.main)
    elif any(_summary(copy).events < summary.events for copy in comparison.copies):
        notes.append(_("{file} goes furthest. A shorter piece of it has no say.", file=best.file))
    if all(copy.sound for copy in comparison.copies):
        text = _("The copies agree. {result}", result=score(summary, best.sound))
    else:
        text = _("The copies agree as far as each is sound. {result}", result=score(summary, best.sound))
    return Finding(text, "holds", notes)


def doubtful_receipts(comparison: Comparison) -> Iterator[Finding]:
    if comparison.weighing.receipts_clash:
        text = _(
            "The receipts point to different versions, so one of them is false. Together they have no say."
        )
        yield Finding(text, "undecided")
    for check in comparison.stray_receipts:
        text = _("Receipt {receipt} matches NO sound line of any copy.", receipt=check.code)
        yield Finding(text, "refuted", [why_unmatched(check)])


def _dispute(comparison: Comparison) -> Iterator[Finding]:
    if played := comparison.played:
        result = score(_summary(played), played.sound)
        text = _("The evidence supports {file}. {result}", file=played.file, result=result)
        yield Finding(text, "holds", list(_grounds(comparison)))
    else:
        yield Finding(
            _("UNDECIDED: the evidence does not show which version was played."),
            "undecided",
            _wanted(comparison),
        )
    changes = list(_changes(comparison))
    yield from (finding for finding in changes if finding.outcome)
    if blamed := ", ".join(comparison.weighing.blamed):
        yield Finding(
            _("To blame, for signing two different versions: {players}.", players=blamed), "refuted"
        )
    else:
        yield Finding(_("The logs do not show who made the second version, so nobody is blamed."))
    line = comparison.agreed_line
    yield Finding(_("The copies agree up to line {line}.", line=line), lines=[line])
    for version in comparison.versions[:_MOST_TOLD]:
        yield _version(version)
    if untold := comparison.versions[_MOST_TOLD:]:
        files = ", ".join(str(version.verdict.file) for version in untold)
        yield Finding(_("Further versions, none better supported: {files}.", files=files))
    yield from (finding for finding in changes if not finding.outcome)


def _grounds(comparison: Comparison) -> Iterator[str]:
    best = comparison.versions[0].verdict
    if "receipt" in comparison.weighing.grounds and best.receipt:
        yield _(
            "The receipt matches its line {line}, after the copies part. "
            "That holds as far as the receipt was really noted at the table.",
            line=best.receipt.line,
        )
    if "signatures" in comparison.weighing.grounds:
        yield _("Everyone who is still in it signed it after the copies part, which nobody can fake alone.")


def _wanted(comparison: Comparison) -> list[str]:
    """Why it is undecided, and what would settle it."""
    best, rival = comparison.versions[0].verdict, comparison.versions[1]
    if comparison.weighing.conflict:
        return [
            _(
                "The receipt points to one version, and the signatures to another. "
                "Ask where the receipt comes from: without it, only the signatures count."
            )
        ]
    line = rival.verdict.diverges.line if rival.verdict.diverges else 0
    wanted = [_("A receipt noted at the table, at line {line} or later, would settle it.", line=line)]
    if comparison.weighing.receipts_clash:
        wanted = [_("Find out which receipt was really noted at the table, and give that one alone.")]
    elif any(check.line for copy in comparison.copies for check in copy.receipts):
        wanted.insert(0, _("The receipt does not single out one version."))
    if _summary(best).source.live and rival.unsigned_by:
        wanted.append(_("So would a longer copy that all its remaining players signed from there on."))
    if not all(version.next for version in comparison.versions[:2]):
        wanted = [_("A closed pad was reopened. Only the players can say whether they all agreed to that.")]
    return wanted


def _version(version: Version) -> Finding:
    verdict, summary = version.verdict, _summary(version.verdict)
    text = {
        "played": _("{file} was PLAYED. It goes on:", file=verdict.file),
        "ruled_out": _("{file} is RULED OUT. It says:", file=verdict.file),
    }.get(verdict.support or "", _("{file} says:", file=verdict.file))
    notes = list(map(line_told, version.next)) or [_("The pad stays closed.")]
    notes.append(_("Its result: {result}", result=score(summary, verdict.sound)))
    if summary.source.live and version.unsigned_by and verdict.diverges:
        missing = ", ".join(version.unsigned_by)
        notes.append(
            _(
                "From line {line} on, it has no signature of {players}.",
                line=verdict.diverges.line,
                players=missing,
            )
        )
    return Finding(text, _OUTCOMES[verdict.support], notes)


def _changes(comparison: Comparison) -> Iterator[Finding]:
    """The changes before the parting are told once, and the others under each version's name."""
    agreed, versions = comparison.agreed_line, [each.verdict for each in comparison.versions[:_MOST_TOLD]]
    names = _summary(comparison.main).names if comparison.played else comparison.agreed_names
    weighty = [[each for each in findings_on(verdict.changes, names) if each.outcome] for verdict in versions]
    common = [finding for finding in weighty[0] if all(finding in others for others in weighty)]
    told = {line for finding in common for line in finding.lines}
    made = versions[0].changes.made
    shared = tuple(Change(c.entry, contradicts=c.contradicts) for c in made if c.entry.line <= agreed)
    lesser = Changes(tuple(c for c in shared if c.entry.line not in told))
    for finding in common + findings_on(lesser, names):
        yield replace(finding, text=_("In every copy: {finding}", finding=finding.text))
    for verdict in versions:
        own = tuple(c for c in verdict.changes.made if c.entry.line > agreed or c.decisive)
        for finding in findings_on(replace(verdict.changes, made=own), _summary(verdict).names):
            if not (common and finding.outcome and {*finding.lines} <= told):
                early = spans([line for line in finding.lines if line <= agreed])
                notes = [_("Every copy has these lines: {lines}.", lines=early)] if early else []
                text = _("{file}: {reason}", file=verdict.file, reason=finding.text)
                lines = finding.lines if verdict is versions[0] else []
                yield Finding(text, finding.outcome, finding.notes + notes, lines)


def _summary(copy: Verdict) -> Summary:
    assert copy.summary, "a file without a sound line is a copy of nothing"
    return copy.summary
