"""What `verify` finds, in its own words, with links to the turns that each finding rests on."""

from collections.abc import Iterable, Mapping, Sequence
from typing import assert_never

from msgspec import Struct
from msgspec.structs import replace

from knobeln_cli.analysis.receipts import ReceiptCheck
from knobeln_cli.analysis.verdicts import Verdict
from knobeln_cli.views.base.language import _, say
from knobeln_cli.views.logs import verdict as wording
from knobeln_cli.views.logs.changes import change_findings
from knobeln_cli.views.logs.comparison import ruling_findings
from knobeln_cli.views.logs.findings import Finding
from knobeln_cli.views.logs.rulings import claim_finding, receipt_finding
from knobeln_events import Box
from knobeln_events.verify.claims import Claim, Ruling
from knobeln_events.verify.history import History

from .turns import Link


class Answer(Struct, frozen=True):
    finding: Finding
    links: list[Link]
    question: str = ""  # that a claim or a receipt asks
    links_title: str = ""
    sums: list[tuple[str, int]] = []  # that a total has beside its boxes


def answers(verdict: Verdict, history: History | None, links: Mapping[int, Link]) -> list[Answer]:
    """What a page opens with: the ruling on its copies or a change of the winner, the receipt, the claims."""
    comparison, check = verdict.comparison, verdict.receipt
    if comparison:
        findings, rulings = ruling_findings(replace(comparison, rulings=[])), comparison.rulings
    else:
        findings, rulings = [each for each in change_findings(verdict) if each.outcome], list(verdict.rulings)
    found = [Answer(finding, _turns(finding.lines, links)) for finding in findings]
    if verdict.support != "undecided":
        stray = {each.code for each in comparison.stray_receipts} if comparison else ()
        found += [_receipt(verdict, c, links) for c in dict.fromkeys(verdict.receipts) if c.code not in stray]
    if history and check and check.line:
        history = history.until(check.line)
    return found + [_claim(verdict, ruling, history, links) for ruling in rulings]


def lesser_changes(verdict: Verdict, links: Mapping[int, Link]) -> list[Answer]:
    """Those that did not change who won. A ruling on several copies tells of them itself."""
    findings = [] if verdict.comparison else change_findings(verdict)
    return [Answer(finding, _turns(finding.lines, links)) for finding in findings if not finding.outcome]


def evidence(verdict: Verdict) -> list[str]:
    """What one copy proves by itself."""
    lines = list(map(say, verdict.warnings))
    if summary := verdict.summary:
        lines.append(wording.score(summary, verdict.sound))
        if verdict.sound and (verdict.comparison is None or verdict.comparison.main is verdict):
            lines.append(wording.proof(summary))
        lines += [*wording.signature_lines(summary, None), wording.receipt_line(summary)]
    if verdict.support == "ruled_out":
        lines.append(_("The other evidence RULES OUT this copy."))
    for check in dict.fromkeys(verdict.receipts) if verdict.comparison else ():
        finding = receipt_finding(check, verdict)
        lines += [finding.text, *finding.notes]
    return lines


def _receipt(verdict: Verdict, check: ReceiptCheck, links: Mapping[int, Link]) -> Answer:
    finding = receipt_finding(check, verdict)
    code = [_("The receipt: {receipt}", receipt=check.code)] if check.line else []
    return Answer(
        replace(finding, notes=list(dict.fromkeys(code + finding.notes))),
        _turns(finding.lines, links),
        _("Does the log match the receipt?"),
        _("The turns that were changed:") if check.cancelled else _("The receipt's turn:"),
    )


def _claim(verdict: Verdict, ruling: Ruling, history: History | None, links: Mapping[int, Link]) -> Answer:
    answer, about = Answer(claim_finding(ruling, verdict), [], _question(ruling.claim)), ruling.claim.about
    # Where no version is supported, the page ends at the parting, and an answer may rest on more than that.
    if history is None or ruling.seat is None or verdict.support == "undecided":
        return answer
    used, title = _in_order(links[line] for line in ruling.lines if line in links), _("The answer rests on:")
    if about == "rank" and len(used) > 1:
        used = _in_order({link.turn.seat: link for link in used}.values())
        title = _("The answer rests on every card. The last turns:")
    card = history.game.cards[ruling.seat]
    sums = [(_("Bonus"), card.bonus), (_("Extra"), card.extra)] if about == "total" else []
    return replace(answer, links=used, links_title=title, sums=[each for each in sums if each[1]])


def _question(claim: Claim) -> str:
    player, value = claim.player, claim.value
    match claim.about:
        case Box() as box:
            return _("Did {player} score {points} in {box}?", player=player, points=value, box=box)
        case "bonus":
            return _("Is {player}'s bonus {points}?", player=player, points=value)
        case "extra":
            return _("Does {player} have {points} extra points?", player=player, points=value)
        case "total":
            return _("Is {player}'s total {points}?", player=player, points=value)
        case "rank":
            return _("Did {player} finish in place {rank}?", player=player, rank=value)
        case _:
            assert_never(claim.about)


def _turns(lines: Sequence[int], links: Mapping[int, Link]) -> list[Link]:
    """One link a turn, to the last of its lines."""
    return list({links[line].turn.id: links[line] for line in lines if line in links}.values())


def _in_order(links: Iterable[Link]) -> list[Link]:
    return sorted(links, key=lambda link: (link.turn.round, link.turn.seat))
