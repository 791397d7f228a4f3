"""Fill the page's template."""

from functools import partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from knobeln_cli.analysis.verdicts import Verdict
from knobeln_cli.strategy.review.decisions import review_log
from knobeln_cli.views.base import language
from knobeln_cli.views.base.language import _, say
from knobeln_cli.views.base.letters import columns, escaped
from knobeln_cli.views.base.names import short_names
from knobeln_cli.views.game.dice import PIPS
from knobeln_cli.views.game.story import dice_source
from knobeln_cli.views.logs import verdict as wording
from knobeln_cli.views.strategy.words import estimate_note
from knobeln_events import Audit
from knobeln_events.format.packaging.page import log_link
from knobeln_events.game.rules import DICE, UPPER_BOXES
from knobeln_events.verify.history import History

from .card import card_rows
from .chart import chart
from .fault import FaultMark, fault_mark
from .luck import luck
from .moments import chart_marks, unbroken
from .replay import frames, packed
from .ruling import answers
from .scoreboard import scoreboard
from .turns import ListedTurn, listed_turns, turns_by_line

_SHORT_NAME = 12  # letters that fit beside a total on a phone
_LARGE_PAGE = 300_000  # bytes


def page(found: Audit, verdict: Verdict) -> str:
    history, fault = found.history, fault_mark(found)
    turns = listed_turns(history, fault) if history else []
    render = partial(
        _template("page.html").render,
        lang=language.current(),
        file=verdict.file.name,
        state=wording.headline(verdict),
        evidence=_evidence(verdict),
        score=verdict.summary and wording.score(verdict.summary, verdict.sound),
        fault_text=verdict.fault and unbroken(wording.fault_text(verdict.fault)),
        fault=fault,
        answers=answers(verdict, history, turns),
        game=history and history.game,
        **(_game(history, turns, fault) if history else {}),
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


def _game(history: History, turns: list[ListedTurn], fault: FaultMark | None) -> dict[str, object]:
    game, review = history.game, review_log(history)
    # A faulty log is not told as a story: nobody knows how that game went on.
    marks = [] if fault else chart_marks(review)
    judged = None if fault or not turns else luck(review)
    return {
        "names": game.names,
        "short_names": short_names(game.names, _SHORT_NAME),
        "names_width": max(map(columns, game.names)) * len(game.names),
        "source": dice_source(game.start),
        "result": scoreboard(game, fault),
        "marks": marks,
        "chart": chart(review.steps, marks) if len(review.steps) > 1 else None,
        "estimate_note": estimate_note(),
        "frames": frames(review, turns, [*(judged.mistakes if judged else ()), *marks], fault),
        "rows": card_rows(game, turns, fault),
        "luck": judged,
        "turns": turns,
        "turn_of": turns_by_line(turns),
    }


def _template(name: str) -> Template:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        finalize=_printable,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"_": _, "DICE": DICE, "PIPS": PIPS, "UPPER_BOXES": UPPER_BOXES}
    environment.filters["packed"] = packed
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.get_template(name)


def _printable(value: object) -> object:
    """A file's name or a claim can hold anything, even bytes that are no letters."""
    return escaped(value) if isinstance(value, str) and not isinstance(value, Markup) else value
