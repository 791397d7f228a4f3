"""The report: one game, the ruling on it, and every copy of its log."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from knobeln_cli.coach import text as coach
from knobeln_cli.coach.words import estimate_note
from knobeln_cli.disputes import text as wording
from knobeln_cli.disputes.copies import compare_copies
from knobeln_cli.disputes.ruling import ruling_findings
from knobeln_cli.disputes.text import Finding, change_findings, claim_finding, receipt_finding
from knobeln_cli.disputes.verdicts import Verdict
from knobeln_cli.language import _, say
from knobeln_cli.text import columns, short_names
from knobeln_cli.wording.card import PIPS
from knobeln_cli.wording.rules import house_changes
from knobeln_cli.wording.story import dice_source, margin, outcome
from knobeln_events import Audit, Box, Game, KnobelnError
from knobeln_events.errors import N_
from knobeln_events.game.rules import DICE, UPPER_BOXES
from knobeln_events.journal import free_name
from knobeln_events.unwrap import log_link
from knobeln_events.verify.claims import ReceiptCheck, Ruling
from knobeln_events.verify.history import History
from knobeln_events.verify.timeline import Timeline

from . import turns
from .render import render
from .turns import Spot

_SHORT_NAME = 12  # letters that fit beside a total on a phone
_LARGE_PAGE = 300_000  # bytes
_QUESTIONS = {
    "box": N_("Did {player} score {points} in {box}?"),
    "bonus": N_("Is {player}'s bonus {points}?"),
    "extra": N_("Does {player} have {points} extra points?"),
    "total": N_("Is {player}'s total {points}?"),
    "rank": N_("Did {player} finish in place {rank}?"),
}


class Answer(Struct, frozen=True):
    finding: Finding
    links: list[Spot]
    question: str = ""  # that a claim or a receipt asks
    links_title: str = ""
    sums: list[tuple[str, int]] = []  # that a total has beside its boxes


def page(found: Sequence[tuple[Verdict, Audit]]) -> str:
    """From the verdicts on one log, or on copies of one game."""
    copies = _carried(found)
    verdict = main_copy(list(copies))
    history, comparison = copies[verdict].history, verdict.comparison
    if history and comparison and not comparison.played:
        history = history.until(comparison.agreed_line)
    values = {"copies": copies, "verdict": verdict, "wording": wording, "evidence": _evidence}
    values |= _game(history, verdict) if history else {"game": None, "answers": _answers(verdict, None, {})}
    filled = partial(render, "game/page.html", log_link=log_link, **values)
    # Anyone can read a plain log, so only a page that would be too large carries it packed.
    plain = filled(gzipped=False)
    return plain if len(plain.encode()) < _LARGE_PAGE else filled(gzipped=True)


def main_copy(verdicts: list[Verdict]) -> Verdict:
    """The one that the page shows. A file without a sound line may be a copy of any game."""
    first, *others = [verdict for verdict in verdicts if verdict.summary] or verdicts[:1]
    for other in others:
        if other.comparison is None or other.comparison is not first.comparison:
            raise KnobelnError(
                "{file} and {other} are different games, and a report shows one. "
                "For a page of many games, use: knobeln stats --out FILE",
                file=first.file, other=other.file,
            )  # fmt: skip
    return first.comparison.main if first.comparison else first


def _carried(found: Sequence[tuple[Verdict, Audit]]) -> dict[Verdict, Audit]:
    """Compared again under the names that the page gives them, so that it shows nobody's folders."""
    copies, taken = {}, set[Path]()
    # A copy that comes from another report is called ruling.html#mine.jsonl.
    files = (Path(verdict.file.name.rpartition("#")[2].removesuffix(".gz")) for verdict, _log in found)
    stems = [file.stem.strip("-") or "game" for file in files]
    for (verdict, log), stem in zip(found, stems, strict=True):
        # Two players' copies often have the same name, each in its owner's folder.
        name = f"{verdict.file.parent.name}-{stem}".strip("-") if stems.count(stem) > 1 else stem
        taken.add(file := free_name(Path(f"{name}.jsonl"), taken.__contains__))
        copies[replace(verdict, file=file, kept=log.history)] = log
    compare_copies(list(copies))
    return copies


def _game(history: History, verdict: Verdict) -> dict[str, object]:
    game, timeline, (review, players) = history.game, Timeline(history), coach.reviewed(history, ())
    undecided = verdict.support == "undecided"
    fault = turns.fault_mark(verdict.fault, game, timeline) if verdict.fault and not undecided else None
    listed = turns.listed_turns(timeline, game, fault)
    links = turns.line_links(timeline, listed, game)
    # A game that is cut short is not told as a story: nobody knows how it went on.
    cut_at = history.lines[-1].number if fault or undecided else None
    with_chances = game.order_known and timeline.standing and not cut_at
    marks = turns.chart_marks(review) if with_chances else []
    mistakes = {} if cut_at else turns.mistake_marks(review)
    frames = turns.frames(review, links, [*chain(*mistakes.values()), *marks], cut=bool(cut_at))
    if fault:
        frames.append(turns.fault_frame(frames[-1], game, listed.get(fault.turn or (0, 0)), fault))
    headline, caveat = _result(game, cut_at)
    # A ruling on several copies tells of the changes itself.
    lesser = [] if verdict.comparison else [each for each in change_findings(verdict) if not each.outcome]
    return {
        "DICE": DICE,
        "PIPS": PIPS,
        "UPPER_BOXES": UPPER_BOXES,
        "game": game,
        "names": game.names,
        "short_names": short_names(game.names, _SHORT_NAME),
        "names_width": max(map(columns, game.names)) * len(game.names),
        "house_rules": house_changes(game.rules),
        "source": dice_source(game),
        "headline": headline,
        "caveat": caveat,
        "margin": "" if caveat else margin(game),
        "seats": sorted(range(len(game.cards)), key=lambda seat: 0 if caveat else game.ranks[seat]),
        "cut_at": cut_at,
        "fault": fault,
        "answers": _answers(verdict, history, links),
        "changes": [Answer(finding, _turns(finding.lines, links)) for finding in lesser],
        "marks": marks,
        "chart": turns.chart(review, marks) if with_chances else None,
        "estimate_note": estimate_note(),
        "frames": frames,
        "packed_frames": turns.packed(frames),
        "boxes": timeline.boxes,
        "box_changes": turns.box_changes(game),
        "conclusion": coach.conclusion(players),
        "why_won": coach.why_won(review),
        "luck_notes": [coach.explanation(game, players)] * bool(mistakes) + coach.unjudged_notes(players),
        "figures": coach.figures(game, players),
        "mistakes": mistakes,
        "turns": list(listed.values()),
        "links": links,
    }


def _result(game: Game, cut_at: int | None) -> tuple[str, str]:
    """The headline, and what stands beside the totals unless they are the final ones."""
    if cut_at and game.over:
        return _("The totals up to line {line}", line=cut_at), _("not final")
    if cut_at:
        return _("Partial totals, up to line {line}", line=cut_at), _("partial")
    return outcome(game), "" if game.over else _("so far")


def _answers(verdict: Verdict, history: History | None, links: Mapping[int, Spot]) -> list[Answer]:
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


def _evidence(verdict: Verdict) -> list[str]:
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


def _receipt(verdict: Verdict, check: ReceiptCheck, links: Mapping[int, Spot]) -> Answer:
    finding = receipt_finding(check, verdict)
    code = [_("The receipt: {receipt}", receipt=check.code)] if check.line else []
    return Answer(
        replace(finding, notes=list(dict.fromkeys(code + finding.notes))),
        _turns(finding.lines, links),
        _("Does the log match the receipt?"),
        _("The turns that were changed:") if check.cancelled else _("The receipt's turn:"),
    )


def _claim(verdict: Verdict, ruling: Ruling, history: History | None, links: Mapping[int, Spot]) -> Answer:
    claim, about = ruling.claim, ruling.claim.about
    question = _QUESTIONS["box" if isinstance(about, Box) else about]
    asked = _(question, player=claim.player, points=claim.value, rank=claim.value, box=about)
    answer = Answer(claim_finding(ruling, verdict), [], asked)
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


def _turns(lines: Sequence[int], links: Mapping[int, Spot]) -> list[Spot]:
    """One link a turn, to the last of its lines."""
    return list({links[line].turn.id: links[line] for line in lines if line in links}.values())


def _in_order(links: Iterable[Spot]) -> list[Spot]:
    return sorted(links, key=lambda link: (link.turn.round, link.turn.seat))
