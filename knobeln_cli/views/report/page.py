"""The report: one game, and every copy of its log."""

from collections.abc import Sequence
from functools import partial
from itertools import count
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from knobeln_cli.analysis.copies import compare_copies
from knobeln_cli.analysis.verdicts import Verdict
from knobeln_cli.strategy.review.decisions import review_log
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.letters import columns
from knobeln_cli.views.base.names import short_names
from knobeln_cli.views.game.dice import PIPS
from knobeln_cli.views.game.scores import outcome
from knobeln_cli.views.game.story import dice_source
from knobeln_cli.views.logs import verdict as wording
from knobeln_cli.views.strategy.words import estimate_note
from knobeln_events import Audit, Game
from knobeln_events.format.containers import log_link
from knobeln_events.game.rules import DICE, UPPER_BOXES
from knobeln_events.verify.history import History
from knobeln_events.verify.timeline import Timeline

from .chart import chart
from .moments import chart_marks, luck
from .render import render
from .replay import box_changes, fault_frame, frames, packed
from .ruling import answers, evidence, lesser_changes
from .turns import fault_mark, line_links, listed_turns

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
        "margin": "" if caveat else _margin(game),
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


def _margin(game: Game) -> str:
    """Only among those who played to the end."""
    stayed = {name: game.totals[game.names.index(name)] for name in game.playing}
    first, *others = sorted(set(stayed.values()), reverse=True)
    if not others:
        return ""
    players = ", ".join(name for name, total in stayed.items() if total == others[0])
    if first - others[0] == 1:
        return _("A single point ahead of {players}.", players=players)
    return _("{points} points ahead of {players}.", points=first - others[0], players=players)
