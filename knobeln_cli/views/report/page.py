"""Fill the page's template."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from msgspec import Struct

from knobeln_cli.analysis.turns import turns
from knobeln_cli.analysis.verdicts import Verdict
from knobeln_cli.strategy.review import review
from knobeln_cli.views.base import language
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.letters import escaped
from knobeln_cli.views.game.card import bonus_so_far, outcome
from knobeln_cli.views.game.dice import PIPS, dice_shown
from knobeln_cli.views.game.story import dice_source, happened, turn_parts
from knobeln_cli.views.logs import verdict
from knobeln_cli.views.strategy import review as told
from knobeln_cli.views.strategy.advice import solved
from knobeln_events import Box, Game, Scored
from knobeln_events.game.rules import BOXES, UPPER_BOXES
from knobeln_events.game.state import begin
from knobeln_events.verify.history import History

from .chart import chart


class ToldTurn(Struct):
    id: str
    round: int
    player: str
    story: str
    take_backs: int
    step: int  # its last


def page(found: Verdict, history: History | None) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.get_template("page.html").render(
        _=_,
        lang=language.current(),
        file=escaped(found.file.name),
        sound=found.sound,
        headline=verdict.headline(found),
        fault=found.fault and escaped(verdict.fault_text(found.fault)),
        verdict=_verdict(found),
        game=history and history.game,
        **(_game(history) if history else {}),
    )


def _verdict(found: Verdict) -> list[str]:
    lines = [_(verdict.TORN)] if found.torn else []
    if summary := found.summary:
        lines += [verdict.score(summary, found.sound), *([verdict.proof(summary)] if found.sound else [])]
        lines += [*verdict.signature_lines(summary, None), verdict.receipt_line(summary)]
    return lines


def _game(history: History) -> dict[str, object]:
    game = history.game
    steps, reviews = game.steps(), review(solved(), game)
    told_turns, boxes, step = [], {}, 0
    for turn in turns(history):
        if not turn.games:
            continue
        step += len(turn.games)
        story = " → ".join(text for text, _style in turn_parts(turn.games))
        told_turns.append(
            ToldTurn(_turn_id(turn.round, turn.seat), turn.round, turn.player, story, turn.take_backs, step)
        )
        if isinstance(scored := turn.games[-1].last, Scored):
            boxes[turn.seat, scored.box] = told_turns[-1]
    opening = begin(game.start)
    return {
        "outcome": outcome(game),
        "source": dice_source(game.start),
        "upper": _rows(UPPER_BOXES),
        "lower": _rows(BOXES[len(UPPER_BOXES) :]),
        "bonuses": [bonus_so_far(card) for card in game.cards],
        "boxes": boxes,
        "turns": told_turns,
        "pips": PIPS,
        "frames": [_frame(opening, opening), *(_frame(before, after) for before, after in steps)],
        "chart": chart(game, reviews),
        "figures": told.figures(game, reviews),
        "explanation": told.explanation(game),
        "conclusion": told.conclusion(reviews),
        "highlights": [(each.name, told.highlights(each)) for each in reviews],
    }


def _rows(boxes: tuple[Box, ...]) -> list[tuple[Box, str]]:
    return [(box, language.title(box)) for box in boxes]


def _turn_id(round: int, seat: int) -> str:
    return f"round-{round}-seat-{seat + 1}"


def _frame(before: Game, after: Game) -> dict[str, object]:
    """All that the page shows at one step."""
    in_turn = after is not before and not after.finished
    # A box clears the table, but the page lingers on the dice that filled it.
    dice = dice_shown(before if isinstance(after.last, Scored) else after)
    return {
        "turn": _turn_id(before.round, before.seat) if in_turn else "",
        "title": _("Round {round}", round=before.round) if in_turn else "",
        "text": happened(after.last, before, after),
        "dice": [(die.face, die.mark) for die in dice],
        "bonus": [bonus_so_far(card) for card in after.cards],
        "total": after.totals,
    }
