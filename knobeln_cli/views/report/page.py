"""Fill the page's template."""

from functools import partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from knobeln_cli.analysis.verdicts import Verdict
from knobeln_cli.strategy.review.decisions import review_log
from knobeln_cli.views.base import language
from knobeln_cli.views.base.language import _, say, title
from knobeln_cli.views.base.letters import columns, escaped
from knobeln_cli.views.base.names import short_names
from knobeln_cli.views.game.card import outcome
from knobeln_cli.views.game.dice import PIPS
from knobeln_cli.views.game.story import dice_source
from knobeln_cli.views.logs import verdict as wording
from knobeln_cli.views.strategy.words import estimate_note
from knobeln_events import Audit, Game
from knobeln_events.format.containers import log_link
from knobeln_events.game.rules import DICE, UPPER_BOXES
from knobeln_events.verify.history import History
from knobeln_events.verify.timeline import Timeline

from .chart import chart
from .moments import chart_marks, luck, unbroken
from .replay import box_changes, fault_frame, frames, packed
from .ruling import answers
from .turns import FaultMark, fault_mark, listed_turns

_SHORT_NAME = 12  # letters that fit beside a total on a phone
_LARGE_PAGE = 300_000  # bytes


def page(found: Audit, verdict: Verdict) -> str:
    history = found.history
    render = partial(
        _template("page.html").render,
        lang=language.current(),
        file=verdict.file.name,
        state=wording.headline(verdict),
        evidence=_evidence(verdict),
        score=verdict.summary and wording.score(verdict.summary, verdict.sound),
        fault_text=verdict.fault and unbroken(wording.fault_text(verdict.fault)),
        **_game(history, verdict)
        if history
        else {"game": None, "fault": None, "answers": answers(verdict, None, {})},
    )
    name = verdict.file.name.partition(".")[0].strip("-") or "game"
    # Anyone can read a plain log, so only a page that would be too large carries it packed.
    plain = render(log_name=f"{name}.jsonl", log_link=log_link(found.data))
    if len(plain.encode()) < _LARGE_PAGE:
        return plain
    return render(log_name=f"{name}.jsonl.gz", log_link=log_link(found.data, gzipped=True))


def _evidence(verdict: Verdict) -> list[str]:
    lines = list(map(say, verdict.warnings))
    if summary := verdict.summary:
        lines += [wording.score(summary, verdict.sound), *([wording.proof(summary)] if verdict.sound else [])]
        lines += [*wording.signature_lines(summary, None), wording.receipt_line(summary)]
    return lines


def _game(history: History, verdict: Verdict) -> dict[str, object]:
    game, timeline, review = history.game, Timeline(history), review_log(history)
    fault = fault_mark(verdict.fault, game) if verdict.fault else None
    turns = listed_turns(timeline, fault)
    turn_of = {line: turn for turn in turns for line in turn.lines}
    # A faulty log is not told as a story: nobody knows how that game went on.
    marks = [] if fault else chart_marks(review)
    judged = None if fault or not turns else luck(review)
    mistakes = [mark for player in (judged.players if judged else ()) for mark in player.mistakes]
    steps = frames(review, turn_of, [*mistakes, *marks])
    headline, caveat = _result(game, fault)
    return {
        "game": game,
        "names": game.names,
        "short_names": short_names(game.names, _SHORT_NAME),
        "names_width": max(map(columns, game.names)) * len(game.names),
        "source": dice_source(game.start),
        "headline": headline,
        "caveat": caveat,
        "margin": "" if caveat else _margin(game),
        "seats": sorted(range(len(game.cards)), key=lambda seat: 0 if caveat else game.ranks[seat]),
        "fault": fault,
        "answers": answers(verdict, history, turn_of),
        "marks": marks,
        "chart": chart(review.steps, marks) if len(review.steps) > 1 else None,
        "estimate_note": estimate_note(),
        "frames": [*steps, fault_frame(steps[-1], game, turns, fault)] if fault else steps,
        "boxes": timeline.boxes,
        "box_changes": box_changes(game),
        "luck": judged,
        "turns": turns,
        "turn_of": turn_of,
    }


def _result(game: Game, fault: FaultMark | None) -> tuple[str, str]:
    """The headline, and what stands beside the totals unless they are a sound log's final ones."""
    if fault and game.over:
        return _("The totals before the fault"), _("before the fault")
    if fault:
        return _("Partial totals, up to the fault"), _("partial")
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


def _template(name: str) -> Template:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        finalize=_printable,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"_": _, "title": title, "DICE": DICE, "PIPS": PIPS, "UPPER_BOXES": UPPER_BOXES}
    environment.filters["packed"] = packed
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.get_template(name)


def _printable(value: object) -> object:
    """A file's name or a claim can hold anything, even bytes that are no letters."""
    return escaped(value) if isinstance(value, str) and not isinstance(value, Markup) else value
