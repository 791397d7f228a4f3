"""The report: one game, and every copy of its log."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import assert_never

from msgspec import Struct
from msgspec.structs import replace

from knobeln_cli.coach.review import review_log
from knobeln_cli.coach.words import estimate_note
from knobeln_cli.disputes import text as wording
from knobeln_cli.disputes.copies import compare_copies
from knobeln_cli.disputes.ruling import ruling_findings
from knobeln_cli.disputes.text import (
    Finding,
    change_findings,
    claim_finding,
    proof,
    receipt_finding,
    receipt_line,
    score,
    signature_lines,
)
from knobeln_cli.disputes.verdicts import ReceiptCheck, Verdict
from knobeln_cli.language import _, say
from knobeln_cli.text import columns, short_names
from knobeln_cli.wording.card import PIPS
from knobeln_cli.wording.story import dice_source, margin, outcome
from knobeln_events import Audit, Box, Game
from knobeln_events.game.rules import DICE, UPPER_BOXES
from knobeln_events.unwrap import log_link
from knobeln_events.verify.claims import Claim, Ruling
from knobeln_events.verify.history import History
from knobeln_events.verify.timeline import Timeline

from .render import chart, render
from .turns import (
    Link,
    box_changes,
    chart_marks,
    fault_frame,
    fault_mark,
    frames,
    line_links,
    listed_turns,
    luck,
    packed,
)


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
        lines.append(score(summary, verdict.sound))
        if verdict.sound and (verdict.comparison is None or verdict.comparison.main is verdict):
            lines.append(proof(summary))
        lines += [*signature_lines(summary, None), receipt_line(summary)]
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


_SHORT_NAME = 12  # letters that fit beside a total on a phone
_LARGE_PAGE = 300_000  # bytes


class Copy(Struct, frozen=True):
    """A log that the page carries."""

    verdict: Verdict
    log: Audit


def page(found: Sequence[tuple[Verdict, Audit]]) -> str:
    """From the verdicts on one log, or on copies of one game."""
    copies = _carried(found)
    best = next((copy.verdict for copy in copies if copy.verdict.summary), copies[0].verdict)
    comparison = best.comparison
    verdict = comparison.main if comparison else best
    history = next(copy.log.history for copy in copies if copy.verdict is verdict)
    if history and comparison and not comparison.played:
        history = history.until(comparison.agreed_line)
    filled = partial(
        render,
        "game/page.html",
        copies=copies,
        verdict=verdict,
        wording=wording,
        evidence=evidence,
        log_link=log_link,
        **_game(history, verdict) if history else {"game": None, "answers": answers(verdict, None, {})},
    )
    # Anyone can read a plain log, so only a page that would be too large carries it packed.
    plain = filled(gzipped=False)
    return plain if len(plain.encode()) < _LARGE_PAGE else filled(gzipped=True)


def _carried(found: Sequence[tuple[Verdict, Audit]]) -> list[Copy]:
    """Compared again under the names that the page gives them, so that it shows nobody's folders."""
    copies: list[Copy] = []
    stems = [_stem(verdict.file) for verdict, _log in found]
    for (verdict, log), stem in zip(found, stems, strict=True):
        # Two players' copies often have the same name, each in its owner's folder.
        name = f"{verdict.file.parent.name}-{stem}".strip("-") if stems.count(stem) > 1 else stem
        files = (Path(f"{name}-{n}.jsonl" if n > 1 else f"{name}.jsonl") for n in count(1))
        file = next(file for file in files if all(file != copy.verdict.file for copy in copies))
        copies.append(Copy(replace(verdict, file=file, kept=log.history), log))
    compare_copies([copy.verdict for copy in copies])
    return copies


def _stem(file: Path) -> str:
    """A copy that comes from another report is called ruling.html#mine.jsonl."""
    return Path(file.name.rpartition("#")[2].removesuffix(".gz")).stem.strip("-") or "game"


def _game(history: History, verdict: Verdict) -> dict[str, object]:
    game, timeline, review = history.game, Timeline(history), review_log(history)
    undecided = verdict.support == "undecided"
    fault = fault_mark(verdict.fault, game, timeline) if verdict.fault and not undecided else None
    turns = listed_turns(timeline, game, fault)
    links = line_links(timeline, turns, game)
    # A game that is cut short is not told as a story: nobody knows how it went on.
    cut_at = history.lines[-1].number if fault or undecided else None
    with_chances = game.order_known and not cut_at
    marks = chart_marks(review) if with_chances else []
    judged = luck(review) if turns and not cut_at else None
    mistakes = [mark for player in (judged.players if judged else ()) for mark in player.mistakes]
    steps = frames(review, links, [*mistakes, *marks], cut=bool(cut_at))
    if fault:
        steps.append(fault_frame(steps[-1], game, turns.get(fault.turn or (0, 0)), fault))
    headline, caveat = _result(game, cut_at)
    return {
        "DICE": DICE,
        "PIPS": PIPS,
        "UPPER_BOXES": UPPER_BOXES,
        "game": game,
        "names": game.names,
        "short_names": short_names(game.names, _SHORT_NAME),
        "names_width": max(map(columns, game.names)) * len(game.names),
        "source": dice_source(game),
        "headline": headline,
        "caveat": caveat,
        "margin": "" if caveat else margin(game),
        "seats": sorted(range(len(game.cards)), key=lambda seat: 0 if caveat else game.ranks[seat]),
        "cut_at": cut_at,
        "fault": fault,
        "answers": answers(verdict, history, links),
        "changes": lesser_changes(verdict, links),
        "marks": marks,
        "chart": chart(review.steps, [mark.step for mark in marks])
        if with_chances and timeline.standing
        else None,
        "estimate_note": estimate_note(),
        "frames": steps,
        "packed_frames": packed(steps),
        "boxes": timeline.boxes,
        "box_changes": box_changes(game),
        "luck": judged,
        "turns": list(turns.values()),
        "links": links,
    }


def _result(game: Game, cut_at: int | None) -> tuple[str, str]:
    """The headline, and what stands beside the totals unless they are the final ones."""
    if cut_at and game.over:
        return _("The totals up to line {line}", line=cut_at), _("not final")
    if cut_at:
        return _("Partial totals, up to line {line}", line=cut_at), _("partial")
    return outcome(game), "" if game.over else _("so far")
