"""What a referee reads out: each box with the lines that led to it."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from knobeln_cli.analysis.turns import Entry, Turn
from knobeln_cli.views.base.language import _, title
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.game.boxes import RULES
from knobeln_cli.views.game.story import earns_bonus, happened
from knobeln_events import Fault, Game, Scored, TakenBack
from knobeln_events.game.dice import spaced

from .verdict import fault_json


def evidence(game: Game, player: str, turns: Sequence[Turn]) -> list[Text]:
    lines = [Text(), Text(player, "mark")]
    for turn in turns:
        lines += _turn(turn)
    card = game.cards[game.names.index(player)]
    total = (
        _("Total: {total}", total=card.total) if card.full else _("Total so far: {total}", total=card.total)
    )
    bonus = _(
        "Bonus: {bonus}. The upper boxes total {upper}, and it takes 63.", bonus=card.bonus, upper=card.upper
    )
    return [*lines, Text(), Text(bonus), Text(f"{player} · {total}", "bold")]


def _turn(turn: Turn) -> list[Text]:
    lines = [Text(), Text(_("Round {round}", round=turn.round), "bold")]
    for told in turn.entries:
        lines.append("  " + Text(_("line {line}", line=told.line), "dim").left(10) + " " + _told(told))
    if (entry := turn.scored) and isinstance(scored := entry.after.last, Scored):
        lines[1] += Text(f" · {title(scored.box)} {scored.points}", "bold")
        rule = _("Rule: {rule}.", rule=_(RULES[scored.box]))
        sums = _(
            "{dice} scores {points}. Running total: {total}.",
            dice=spaced(entry.before.dice), points=scored.points, total=entry.after.totals[turn.seat],
        )  # fmt: skip
        lines += [Text(f"  {rule}"), Text(f"  {sums}")]
    return lines


def _told(entry: Entry) -> Text:
    if entry.takes_back:
        return Text(
            _("{player} takes back line {line}.", player=entry.after.player, line=entry.takes_back.line)
        )
    told = happened(entry.after.last, entry.before, entry.after)
    return Text(told) if entry.stands else Text(f"{told} {_('(taken back)')}", "dim")


def game_json(
    file: Path, game: Game, players: Sequence[str], turns: Sequence[Turn], fault: Fault | None
) -> dict[str, object]:
    return {
        "file": str(file),
        "started_at": game.start.started_at,
        "dice_source": game.start.dice_source,
        "seed": game.start.seed,
        "finished": game.finished,
        "totals": dict(zip(game.names, game.totals, strict=True)),
        "winners": game.winners,
        "players": [_card_json(game, player) for player in players],
        "turns": list(map(_turn_json, turns)),
        "fault": fault_json(fault),
    }


def _turn_json(turn: Turn) -> dict[str, object]:
    """The keys about the box are null while the turn has none."""
    box: dict[str, object] = dict.fromkeys(("box", "dice", "rule", "points", "earns_bonus", "total", "line"))
    if (entry := turn.scored) and isinstance(scored := entry.after.last, Scored):
        box = {
            "box": scored.box,
            "dice": entry.before.dice,
            "rule": RULES[scored.box],
            "points": scored.points,
            "earns_bonus": earns_bonus(entry.after),
            "total": entry.after.totals[turn.seat],
            "line": entry.line,
        }
    return {
        "round": turn.round,
        "player": turn.player,
        **box,
        "events": [_event_json(e) for e in turn.entries],
    }


def _event_json(entry: Entry) -> dict[str, object]:
    if entry.takes_back:
        event = msgspec.to_builtins(TakenBack(entry.after.player))
        return {"line": entry.line, **event, "cancels": entry.takes_back.line}
    return {"line": entry.line, **msgspec.to_builtins(entry.after.last), "stands": entry.stands}


def _card_json(game: Game, player: str) -> dict[str, object]:
    card = game.cards[game.names.index(player)]
    boxes = {box: card[box] for box in RULES}
    return {
        "name": player,
        "boxes": boxes,
        "upper": card.upper,
        "bonus": card.bonus,
        "total": card.total,
        "jokers": card.jokers,
    }
