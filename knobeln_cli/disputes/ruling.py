"""The one ruling on several copies of a game: what they show together, and that in words."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from knobeln_cli.language import _
from knobeln_cli.text import Text
from knobeln_cli.wording.story import line_told
from knobeln_events import KnobelnError
from knobeln_events.errors import N_, Sentence
from knobeln_events.verify.changes import Change, Changes
from knobeln_events.verify.claims import Outcome, Ruling
from knobeln_events.verify.copies import Support, Weighing, weigh
from knobeln_events.verify.history import History
from knobeln_events.verify.timeline import Timeline

from .text import (
    Finding,
    change_findings,
    changes_told,
    claim_finding,
    finding_lines,
    score,
    spans,
    why_unmatched,
)
from .verdicts import Comparison, Summary, Verdict, judged, report_of

_LINES_TOLD = 3  # of each version
_MOST_TOLD = 4  # versions; a player can make any number of them
_HEADINGS: dict[Support, tuple[str, Outcome]] = {
    "played": (N_("{file} was PLAYED. It goes on:"), "holds"),
    "ruled_out": (N_("{file} is RULED OUT. It says:"), "refuted"),
    "undecided": (N_("{file} says:"), "undecided"),
}


def compare(copies: list[Verdict]) -> Comparison:
    """Weigh the copies, and note in each where it diverges."""
    copies = sorted(copies, key=lambda copy: (not copy.sound, copy.file))
    first = copies[0]
    if first.summary and all(copy.summary == first.summary for copy in copies):  # then none is read again
        line, names, alone = first.summary.last_line, first.summary.game.names, Weighing([0], 0)
        return Comparison(copies, alone, [first], first, first, line, names, first.rulings)
    logs = dict(zip(copies, _read_again(copies), strict=True))
    weighing = weigh(list(logs.values()), [check.code for check in first.receipts])
    for index, copy in enumerate(copies):
        copy.diverges = weighing.divergences.get(index)
    standing = versions = [copies[index] for index in weighing.versions]
    for version in versions[:_MOST_TOLD]:
        if found := version.diverges:
            later = [entry for entry in Timeline(logs[version]).entries if entry.line >= found.line]
            version.goes_on = [entry.detached() for entry in later[:_LINES_TOLD]]
    main, best = versions[0], logs[versions[0]]
    if weighing.played is not None:
        main = max((c for c in copies if c.support != "ruled_out"), key=lambda c: _worth(c, logs[c]))
        prevails = logs[main].sealed > best.sealed or logs[main].game.finished > best.game.over
        standing = [main] if prevails else standing[:1]
    rulings = [_one_ruling(at, standing) for at in range(len(first.rulings))]
    agreed = History.of(best.lines[: weighing.agreed])
    line, names = agreed.lines[-1].number, agreed.game.names
    return Comparison(copies, weighing, versions, main, standing[0], line, names, rulings)


def _read_again(copies: Sequence[Verdict]) -> Iterator[History]:
    """A report is read once, however many of the copies it carries."""
    read: dict[Path, History | None] = {}
    for copy in copies:
        if not copy.kept and copy.file not in read:
            read |= {verdict.file: log.history for verdict, log in judged(report_of(copy.file) or copy.file)}
        history = copy.kept or read.get(copy.file)
        if not (history and copy.summary and history.line_with(copy.summary.receipt)):
            raise KnobelnError(
                "{file} changed while it was being read. Run the command again.", file=copy.file
            )
        yield history.until(copy.summary.last_line)


def _worth(copy: Verdict, log: History) -> tuple[int, ...]:
    """A sealed or finished copy comes before a longer one, so that a reopening erases no result."""
    return copy.sound, copy.fits_receipts, log.sealed, log.game.finished, len(log.lines)


def _one_ruling(at: int, versions: Sequence[Verdict]) -> Ruling:
    """On the claim with this index, from all versions that are not ruled out."""
    first, *others = (version.rulings[at] for version in versions)
    if any(other.outcome != first.outcome for other in others):
        reason = Sentence("it holds in no version, but not every one refutes it")
        if holding := [version.file for version in versions if version.rulings[at].holds]:
            reason = Sentence("it holds in {file}, but not in every version", file=holding[0])
        return Ruling(first.claim, "undecided", reason)
    if first.outcome == "refuted" and any(other.actual != first.actual for other in others):
        return Ruling(first.claim, "refuted", Sentence("no version bears it out"))
    return first


def ruling_lines(comparison: Comparison) -> list[Text]:
    head = _("Ruling on {count} copies of one game", count=len(comparison.copies))
    return [Text(), Text(head, "bold"), *("  " + line for line in finding_lines(ruling_findings(comparison)))]


def ruling_findings(comparison: Comparison) -> list[Finding]:
    """The conclusion comes first, then any change that decides who wins. The claims come last."""
    best = comparison.versions[0]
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
    best, longest, notes = comparison.result, comparison.versions[0], []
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
    if files := ", ".join(str(version.file) for version in comparison.versions[_MOST_TOLD:]):
        yield Finding(_("Further versions, none better supported: {files}.", files=files))
    yield from (finding for finding in changes if not finding.outcome)


def _grounds(comparison: Comparison) -> Iterator[str]:
    grounds, check = comparison.weighing.grounds, comparison.versions[0].receipt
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
    game, sealed = _summary(best).game, [c for c in comparison.copies if _summary(c).sealed]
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
    elif not (best.goes_on and rival.goes_on):
        yield _("A closed pad was reopened. Only the players can say whether they all agreed to that.")
    else:
        if sealed:
            yield _("The keeper's key sealed more than one version, so the seals decide nothing.")
        elif game.start.keeper:
            yield _("The sealed log would settle it. Ask for the copy on the machine that kept the game.")
        if any(check.line for copy in comparison.copies for check in copy.receipts):
            yield _("The receipt does not single out one version.")
        line = rival.goes_on[0].line
        yield _("A receipt noted at the table, at line {line} or later, would settle it.", line=line)
        if _unsigned_by(rival):
            yield _("So would a longer copy that all its remaining players signed from there on.")


def _version(verdict: Verdict) -> Finding:
    heading, outcome = _HEADINGS[verdict.support or "undecided"]
    notes = list(map(line_told, verdict.goes_on)) or [_("The pad stays closed.")]
    notes.append(_("Its result: {result}", result=_score(verdict)))
    if players := ", ".join(_unsigned_by(verdict)):
        line = verdict.goes_on[0].line
        notes.append(_("From line {line} on, it has no signature of {players}.", line=line, players=players))
    return Finding(_(heading, file=verdict.file), outcome, notes)


def _changes(comparison: Comparison) -> Iterator[Finding]:
    """The changes before the parting are told once, and the others under each version's name."""
    agreed, versions = comparison.agreed_line, comparison.versions[:_MOST_TOLD]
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


def _unsigned_by(version: Verdict) -> list[str]:
    """In a live game: who is still in it, and signed none of its lines since it diverged."""
    game, signed = _summary(version).game, version.diverges.signed_by if version.diverges else ()
    return [name for name in game.playing if game.source.live and name not in signed]


def _score(copy: Verdict) -> str:
    return score(_summary(copy), copy.sound)


def _summary(copy: Verdict) -> Summary:
    assert copy.summary, "a file without a sound line is a copy of nothing"
    return copy.summary
