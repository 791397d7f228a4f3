"""Each box with the lines that led to it, for `audit` and as JSON."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from knobeln_cli.analysis.turns import Entry, Turn
from knobeln_cli.views.base.language import _, title
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.game.boxes import rule
from knobeln_cli.views.game.card import total_text
from knobeln_cli.views.game.story import happened
from knobeln_events import Box, Fault, Game, TakenBack, points
from knobeln_events.game.rules import BONUS_AT, Dice

from .verdict import fault_json


def evidence(game: Game, player: str, turns: Sequence[Turn]) -> list[Text]:
    lines = [Text(), Text(player, "mark")]
    for turn in turns:
        lines += _turn(turn)
    seat = game.names.index(player)
    card = game.cards[seat]
    final = card.full or seat in game.resigned
    total = (
        _("Total: {total}", total=total_text(game, seat))
        if final
        else _("Total so far: {total}", total=card.total)
    )
    bonus = _(
        "Bonus: {bonus}. The upper boxes total {upper}, and it takes {needed}.",
        bonus=card.bonus, upper=card.upper, needed=BONUS_AT,
    )  # fmt: skip
    return [*lines, Text(), Text(bonus), Text(f"{player} · {total}", "bold")]


def _turn(turn: Turn) -> list[Text]:
    lines = [Text(), Text(_("Round {round}", round=turn.round), "bold")]
    for told in turn.entries:
        lines.append("  " + Text(_("line {line}", line=told.line), "dim").left(10) + " " + _told(told))
    if filled := turn.filled:
        lines[1] += Text(f" · {title(filled.box)} {filled.points}", "bold")
        if dice := _dice(turn):
            sums = _(
                "{dice} scores {points}. Running total: {total}.",
                dice=dice,
                points=filled.points,
                total=filled.total,
            )
        else:
            sums = _("The points are as written down. Running total: {total}.", total=filled.total)
        lines += [Text("  " + _("Rule: {rule}.", rule=rule(filled.box))), Text(f"  {sums}")]
    return lines


def _dice(turn: Turn) -> Dice:
    """The dice behind the turn's points. A pad may have none, or points that were corrected since."""
    dice = turn.scored.before.dice if turn.scored else ()
    return dice if dice and turn.filled and points(turn.filled.box, dice) == turn.filled.points else ()


def _told(entry: Entry) -> Text:
    if entry.takes_back:
        return Text(_("{player} takes back line {line}.", player=_owner(entry), line=entry.takes_back.line))
    told = happened(entry.after.last, entry.before, entry.after)
    return Text(told) if entry.stands else Text(f"{told} {_('(taken back)')}", "dim")


def _owner(take_back: Entry) -> str:
    return str(getattr(take_back.before.last, "player", ""))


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
        "resigned": [game.names[seat] for seat in game.resigned],
        "players": [_card_json(game, player) for player in players],
        "turns": list(map(_turn_json, turns)),
        "fault": fault_json(fault),
    }


def _turn_json(turn: Turn) -> dict[str, object]:
    """The keys about the box are null while the turn has none."""
    box: dict[str, object] = dict.fromkeys(("box", "dice", "rule", "points", "earns_bonus", "total", "line"))
    if (filled := turn.filled) and turn.scored:
        box = {
            "box": filled.box,
            "dice": _dice(turn) or None,
            "rule": str(rule(filled.box)),
            "points": filled.points,
            "earns_bonus": filled.earns_bonus,
            "total": filled.total,
            "line": turn.scored.line,
        }
    return {
        "round": turn.round,
        "player": turn.player,
        **box,
        "events": [_event_json(e) for e in turn.entries],
    }


def _event_json(entry: Entry) -> dict[str, object]:
    if entry.takes_back:
        event = msgspec.to_builtins(TakenBack(_owner(entry)))
        return {"line": entry.line, **event, "cancels": entry.takes_back.line}
    return {"line": entry.line, **msgspec.to_builtins(entry.after.last), "stands": entry.stands}


def _card_json(game: Game, player: str) -> dict[str, object]:
    card = game.cards[game.names.index(player)]
    boxes = {box: card[box] for box in Box}
    return {
        "name": player,
        "boxes": boxes,
        "upper": card.upper,
        "bonus": card.bonus,
        "total": card.total,
        "jokers": card.jokers,
    }
