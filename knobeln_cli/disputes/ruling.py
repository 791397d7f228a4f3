"""The one ruling on several copies of a game, in words that both sides can read."""

from collections.abc import Iterator

from msgspec.structs import replace

from knobeln_cli.language import _
from knobeln_cli.text import Text
from knobeln_cli.wording.story import line_told
from knobeln_events.errors import N_
from knobeln_events.verify.changes import Change, Changes
from knobeln_events.verify.claims import Outcome
from knobeln_events.verify.copies import Support

from .findings import (
    Finding,
    change_findings,
    changes_told,
    claim_finding,
    finding_lines,
    spans,
    why_unmatched,
)
from .text import score
from .verdicts import Comparison, Summary, Verdict, Version

_MOST_TOLD = 4  # versions; a player can make any number of them
_HEADINGS: dict[Support, tuple[str, Outcome]] = {
    "played": (N_("{file} was PLAYED. It goes on:"), "holds"),
    "ruled_out": (N_("{file} is RULED OUT. It says:"), "refuted"),
    "undecided": (N_("{file} says:"), "undecided"),
}


def ruling_lines(comparison: Comparison) -> list[Text]:
    head = _("Ruling on {count} copies of one game", count=len(comparison.copies))
    return [Text(), Text(head, "bold"), *("  " + line for line in finding_lines(ruling_findings(comparison)))]


def ruling_findings(comparison: Comparison) -> list[Finding]:
    """The conclusion comes first, then any change that decides who wins. The claims come last."""
    best = comparison.versions[0].verdict
    first, *rest = _dispute(comparison) if best.diverges else [_agreement(comparison), *change_findings(best)]
    claims = (claim_finding(ruling, comparison.result) for ruling in comparison.rulings)
    return [first, *doubtful_receipts(comparison), *rest, *claims]


def doubtful_receipts(comparison: Comparison) -> Iterator[Finding]:
    if comparison.weighing.receipts_clash:
        text = _(
            "The receipts point to different versions, so one of them is false. Together they have no say."
        )
        yield Finding(text, "undecided")
    for check in comparison.stray_receipts:
        text = _("Receipt {receipt} matches NO sound line of any copy.", receipt=check.code)
        yield Finding(text, "refuted", [why_unmatched(check)])


def _agreement(comparison: Comparison) -> Finding:
    best, longest, notes = comparison.result, comparison.versions[0].verdict, []
    if best is not longest:
        text = N_("{file} was reopened, and not closed or not sealed again, so {other} counts in its place.")
        notes = [_(text, file=longest.file, other=best.file)]
    elif any(_summary(copy).events < _summary(best).events for copy in comparison.copies):
        notes = [_("{file} goes furthest. A shorter piece of it has no say.", file=best.file)]
    if all(copy.sound for copy in comparison.copies):
        return Finding(_("The copies agree. {result}", result=_score(best)), "holds", notes)
    return Finding(
        _("The copies agree as far as each is sound. {result}", result=_score(best)), "holds", notes
    )


def _dispute(comparison: Comparison) -> Iterator[Finding]:
    if comparison.played:
        best = comparison.result
        text = _("The evidence supports {file}. {result}", file=best.file, result=_score(best))
        yield Finding(text, "holds", list(_grounds(comparison)))
    else:
        text = _("UNDECIDED: the evidence does not show which version was played.")
        yield Finding(text, "undecided", list(_wanted(comparison)))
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
    yield from map(_version, comparison.versions[:_MOST_TOLD])
    if files := ", ".join(str(version.verdict.file) for version in comparison.versions[_MOST_TOLD:]):
        yield Finding(_("Further versions, none better supported: {files}.", files=files))
    yield from (finding for finding in changes if not finding.outcome)


def _grounds(comparison: Comparison) -> Iterator[str]:
    grounds, check = comparison.weighing.grounds, comparison.versions[0].verdict.receipt
    if "receipt" in grounds and check:
        yield _(
            "The receipt matches its line {line}, after the copies part. "
            "That holds as far as the receipt was really noted at the table.",
            line=check.line,
        )
    if "signatures" in grounds:
        yield _("Everyone who is still in it signed it after the copies part, which nobody can fake alone.")
    if "seal" in grounds:
        yield _("It has the seal of the machine that kept the game, and no other version here does.")


def _wanted(comparison: Comparison) -> Iterator[str]:
    """Why it is undecided, and what would settle it."""
    best, rival = comparison.versions[:2]
    game, sealed = _summary(best.verdict).game, [c for c in comparison.copies if _summary(c).sealed]
    if comparison.weighing.conflict and sealed:
        yield _(
            "The receipt points to one version, and the seal to another. "
            "Either the receipt is false, or the keeper's key was misused."
        )
    elif comparison.weighing.conflict:
        yield _(
            "The receipt points to one version, and the signatures to another. "
            "Ask where the receipt comes from: without it, only the signatures count."
        )
    elif comparison.weighing.receipts_clash:
        yield _("Find out which receipt was really noted at the table, and give that one alone.")
    elif not (best.next and rival.next):
        yield _("A closed pad was reopened. Only the players can say whether they all agreed to that.")
    else:
        if sealed:
            yield _("The keeper's key sealed more than one version, so the seals decide nothing.")
        elif game.start.keeper:
            yield _("The sealed log would settle it. Ask for the copy on the machine that kept the game.")
        if any(check.line for copy in comparison.copies for check in copy.receipts):
            yield _("The receipt does not single out one version.")
        line = rival.next[0].line
        yield _("A receipt noted at the table, at line {line} or later, would settle it.", line=line)
        if rival.unsigned_by:
            yield _("So would a longer copy that all its remaining players signed from there on.")


def _version(version: Version) -> Finding:
    verdict = version.verdict
    heading, outcome = _HEADINGS[verdict.support or "undecided"]
    notes = list(map(line_told, version.next)) or [_("The pad stays closed.")]
    notes.append(_("Its result: {result}", result=_score(verdict)))
    if players := ", ".join(version.unsigned_by):
        line = version.next[0].line
        notes.append(_("From line {line} on, it has no signature of {players}.", line=line, players=players))
    return Finding(_(heading, file=verdict.file), outcome, notes)


def _changes(comparison: Comparison) -> Iterator[Finding]:
    """The changes before the parting are told once, and the others under each version's name."""
    agreed, versions = comparison.agreed_line, [each.verdict for each in comparison.versions[:_MOST_TOLD]]
    names = _summary(comparison.main).game.names if comparison.played else comparison.agreed_names
    accounts = [verdict.changes or Changes() for verdict in versions]
    first, *others = (list(changes_told(account, names)) for account in accounts)
    common = [finding for finding in first if finding.outcome and all(finding in each for each in others)]
    told = {line for finding in common for line in finding.lines}
    shared = (c for c in accounts[0].made if c.entry.line <= agreed and c.entry.line not in told)
    lesser = Changes(tuple(Change(change.entry, contradicts=change.contradicts) for change in shared))
    for finding in [*common, *changes_told(lesser, names)]:
        yield replace(finding, text=_("In every copy: {finding}", finding=finding.text))
    for verdict, account in zip(versions, accounts, strict=True):
        own = tuple(change for change in account.made if change.entry.line > agreed or change.decisive)
        for finding in changes_told(replace(account, made=own), _summary(verdict).game.names):
            if not (common and {*finding.lines} <= told):
                early = spans([line for line in finding.lines if line <= agreed])
                notes = [_("Every copy has these lines: {lines}.", lines=early)] if early else []
                text = _("{file}: {reason}", file=verdict.file, reason=finding.text)
                lines = finding.lines if verdict is versions[0] else []  # a page shows only that version
                yield Finding(text, finding.outcome, finding.notes + notes, lines)


def _score(copy: Verdict) -> str:
    return score(_summary(copy), copy.sound)


def _summary(copy: Verdict) -> Summary:
    assert copy.summary, "a file without a sound line is a copy of nothing"
    return copy.summary
