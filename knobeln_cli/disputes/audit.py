"""Each box with the lines that led to it, for `audit` and as JSON."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from knobeln_cli.language import _
from knobeln_cli.text import Text
from knobeln_cli.wording.story import box_told, happened, outcome, shown_seed, total_text
from knobeln_events import Fault, Game, TakenBack
from knobeln_events.game.rules import Dice, Rules
from knobeln_events.verify.changes import Changes
from knobeln_events.verify.timeline import Entry, Turn

from .text import fault_json, finding_lines, findings_on


def evidence(game: Game, player: str, turns: Sequence[Turn]) -> list[Text]:
    lines = [Text(), Text(player, "mark")]
    for turn in turns:
        lines += _turn(turn, game)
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
        bonus=card.bonus, upper=card.upper, needed=game.rules.bonus_at,
    )  # fmt: skip
    extra = (
        [Text(_("Extra points for further Yatzys: {extra}.", extra=card.extra))] if game.rules.extra else []
    )
    return [*lines, Text(), Text(bonus), *extra, Text(f"{player} · {total}", "bold")]


def conclusion(game: Game, changed: Changes) -> list[Text]:
    return [Text(), Text(outcome(game)), *finding_lines(findings_on(changed, game.names, game.order_known))]


def _turn(turn: Turn, game: Game) -> list[Text]:
    rules = game.rules
    lines = [Text(), Text(_("Round {round}", round=turn.round), "bold")]
    for told in turn.entries:
        lines.append(
            "  " + Text(_("line {line}", line=told.line), "dim").left(10) + " " + _told(told, game.names)
        )
    if filled := turn.filled:
        lines[1] += Text(f" · {box_told(filled.box, filled.points, filled.extra, False)}", "bold")
        if dice := _dice(turn):
            sums = _(
                "{dice} scores {points}. Running total: {total}.",
                dice=dice,
                points=filled.points,
                total=filled.total,
            )
        else:
            sums = _("The points are as written down. Running total: {total}.", total=filled.total)
        lines.append(Text("  " + _("Rule: {rule}.", rule=rules.describe(filled.box))))
        if dice and filled.points != rules.points(filled.box, dice):
            lines.append(
                Text("  " + _("Five alike are wild here: the Yatzy box and their upper box are filled."))
            )
        lines.append(Text(f"  {sums}"))
    return lines


def _dice(turn: Turn) -> Dice:
    """The dice behind the turn's points. A pad may have none, or points that were corrected since."""
    if not (turn.scored and turn.filled and (game := turn.scored.before).dice and game.seat == turn.seat):
        return ()
    return game.dice if game.card.points_for(turn.filled.box, game.dice) == turn.filled.points else ()


def _told(entry: Entry, names: tuple[str, ...]) -> Text:
    if isinstance(entry.event, TakenBack) and entry.takes_back:
        player = names[entry.place[1]] if entry.place else entry.event.player
        return Text(_("{player} takes back line {line}.", player=player, line=entry.takes_back.line))
    told = happened(entry.event, entry.before, entry.after, names)
    return Text(told) if entry.stands else Text(f"{told} {_('(taken back)')}", "dim")


def game_json(
    file: Path,
    game: Game,
    players: Sequence[str],
    turns: Sequence[Turn],
    fault: Fault | None,
    changed: Changes,
) -> dict[str, object]:
    return {
        "file": str(file),
        "started_at": game.start.started_at,
        "dice_source": game.start.dice_source,
        "seed": shown_seed(game),
        "finished": game.finished,
        "totals": dict(zip(game.names, game.totals, strict=True)),
        "winners": game.winners,
        "resigned": [game.names[seat] for seat in game.resigned],
        "players": [_card_json(game, player) for player in players],
        "turns": [_turn_json(turn, game.rules) for turn in turns],
        "fault": fault_json(fault),
        "damaged": fault is not None and fault.damaged,
        "rules": game.rules.name,
        "order_known": game.order_known,
        "changes": changed.lines,
        "earlier_winners": changed.earlier_winners,
    }


def _turn_json(turn: Turn, rules: Rules) -> dict[str, object]:
    """The keys about the box are null while the turn has none."""
    box: dict[str, object] = dict.fromkeys(
        ("box", "dice", "rule", "points", "earns_bonus", "total", "line", "extra")
    )
    if filled := turn.filled:
        box = {
            "box": filled.box,
            "dice": _dice(turn) or None,
            "rule": str(rules.describe(filled.box)),
            "points": filled.points,
            "earns_bonus": filled.earns_bonus,
            "total": filled.total,
            "line": (turn.scored or filled).line,
            "extra": filled.extra,
        }
    return {
        "round": turn.round,
        "player": turn.player,
        **box,
        "events": [_event_json(e) for e in turn.entries],
    }


def _event_json(entry: Entry) -> dict[str, object]:
    state = {"cancels": entry.takes_back.line} if entry.takes_back else {"stands": entry.stands}
    return {"line": entry.line, **msgspec.to_builtins(entry.event), **state}


def _card_json(game: Game, player: str) -> dict[str, object]:
    card = game.cards[game.names.index(player)]
    boxes = {box: card[box] for box in game.rules.boxes}
    return {
        "name": player,
        "boxes": boxes,
        "upper": card.upper,
        "bonus": card.bonus,
        "total": card.total,
        "jokers": card.jokers,
        "extra": card.extra,
    }
