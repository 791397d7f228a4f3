"""The answers to --claim and --receipt, each with the turns that it rests on."""

from collections.abc import Iterable, Mapping, Sequence
from typing import assert_never

from msgspec import Struct

from knobeln_cli.analysis.receipts import ReceiptCheck
from knobeln_cli.analysis.verdicts import Verdict
from knobeln_cli.views.base.language import _
from knobeln_cli.views.logs.rulings import receipt_notes, receipt_text, ruling_notes, ruling_text
from knobeln_events import Box, Corrected, Event, Resigned, Scored
from knobeln_events.verify.claims import Claim, Outcome, Ruling
from knobeln_events.verify.history import History

from .turns import ListedTurn, box_text


class TurnLink(Struct, frozen=True):
    turn: ListedTurn
    text: str  # what the line says, which its turn may no longer


class Answer(Struct, frozen=True):
    outcome: Outcome
    question: str
    text: str
    notes: list[str]
    links_title: str
    links: list[TurnLink]
    bonus: int = 0  # that a total has beside its boxes


def answers(verdict: Verdict, history: History | None, turn_of: Mapping[int, ListedTurn]) -> list[Answer]:
    """The receipt comes first, since claims are judged at its line."""
    links = {
        line.number: TurnLink(turn_of[line.number], _line_text(line.number, line.event))
        for line in (history.lines if history else ())
        if line.number in turn_of
    }
    found = [_receipt(verdict, verdict.receipt, links)] if verdict.receipt else []
    if history and verdict.receipt and verdict.receipt.line:
        history = history.until(verdict.receipt.line)
    return found + [_claim(verdict, ruling, history, links) for ruling in verdict.rulings]


def _receipt(verdict: Verdict, check: ReceiptCheck, links: dict[int, TurnLink]) -> Answer:
    lines = [each.line.number for each in check.cancelled] or [check.line or 0]
    return Answer(
        check.outcome,
        _("Does the log match the receipt?"),
        receipt_text(check),
        [*([_("The receipt: {receipt}", receipt=check.code)] if check.line else []), *receipt_notes(verdict)],
        _("The turns that were changed:") if check.cancelled else _("The receipt's turn:"),
        list({links[line].turn.id: links[line] for line in lines if line in links}.values()),
    )


def _claim(verdict: Verdict, ruling: Ruling, history: History | None, links: dict[int, TurnLink]) -> Answer:
    used, about = [links[line] for line in ruling.lines], ruling.claim.about
    cards = history.game.cards if history else ()
    return Answer(
        ruling.outcome,
        _question(ruling.claim),
        ruling_text(ruling),
        ruling_notes(ruling, verdict),
        _("The answer rests on every card. The last turns:")
        if about == "rank" and len(used) > 1
        else _("The answer rests on:"),
        _last_turns(used) if about == "rank" else _in_order(used),
        cards[ruling.seat].bonus if about == "total" and ruling.seat is not None else 0,
    )


def _question(claim: Claim) -> str:
    player, value = claim.player, claim.value
    match claim.about:
        case Box() as box:
            return _("Did {player} score {points} in {box}?", player=player, points=value, box=box)
        case "bonus":
            return _("Is {player}'s bonus {points}?", player=player, points=value)
        case "total":
            return _("Is {player}'s total {points}?", player=player, points=value)
        case "rank":
            return _("Did {player} finish in place {rank}?", player=player, rank=value)
        case _:
            assert_never(claim.about)


def _line_text(number: int, event: Event) -> str:
    if isinstance(event, Scored):
        return box_text(event.box, event.points)
    if isinstance(event, Corrected):
        return box_text(event.to or event.box, event.points)
    return _("resigns") if isinstance(event, Resigned) else _("line {line}", line=number)


def _in_order(links: Iterable[TurnLink]) -> list[TurnLink]:
    return sorted(links, key=lambda link: (link.turn.round, link.turn.seat))


def _last_turns(links: Sequence[TurnLink]) -> list[TurnLink]:
    return _in_order({link.turn.seat: link for link in _in_order(links)}.values())
