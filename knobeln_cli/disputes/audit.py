"""Each box with the lines that led to it, for `audit` and as JSON."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from knobeln_cli.language import _
from knobeln_cli.text import Text
from knobeln_cli.wording.rules import house_changes
from knobeln_cli.wording.story import box_told, happened, outcome, shown_seed, total_text
from knobeln_events import Fault, Game
from knobeln_events.game.rules import Dice, Rules
from knobeln_events.verify.changes import Changes
from knobeln_events.verify.timeline import Entry, Turn

from .text import finding_lines, findings_on, outcome_json


def evidence(game: Game, player: str, turns: Sequence[Turn]) -> Iterator[Text]:
    seat = game.names.index(player)
    card, rules = game.cards[seat], game.rules
    yield from (Text(), Text(player, "mark"))
    yield from (line for turn in turns if turn.seat == seat for line in _turn(turn, game))
    bonus = _(
        "Bonus: {bonus}. The upper boxes total {upper}, and it takes {needed}.",
        bonus=card.bonus, upper=card.upper, needed=rules.bonus_at,
    )  # fmt: skip
    yield from (Text(), Text(bonus))
    if rules.extra:
        yield Text(_("Extra points for further Yatzys: {extra}.", extra=card.extra))
    total = _("Total so far: {total}", total=card.total)
    if card.full or seat in game.resigned:
        total = _("Total: {total}", total=total_text(game, seat))
    yield Text(f"{player} · {total}", "bold")


def conclusion(game: Game, changed: Changes | None) -> list[Text]:
    rules = [Text(" ".join(house_changes(game.rules)))] if game.rules.house else []
    return [Text(), *rules, Text(outcome(game)), *finding_lines(findings_on(changed, game))]


def _turn(turn: Turn, game: Game) -> Iterator[Text]:
    filled = turn.filled
    box = f" · {box_told(filled.box, filled.points, filled.extra, False)}" if filled else ""
    yield from (Text(), Text(_("Round {round}", round=turn.round) + box, "bold"))
    for entry in turn.entries:
        yield "  " + Text(_("line {line}", line=entry.line), "dim").left(10) + " " + _told(entry, turn, game)
    if filled:
        yield Text("  " + _("Rule: {rule}.", rule=game.rules.describe(filled.box)))
        sums = _("The points are as written down. Running total: {total}.", total=filled.total)
        if dice := _dice(turn):
            points, total = filled.points, filled.total
            sums = _("{dice} scores {points}. Running total: {total}.", dice=dice, points=points, total=total)
            if points != game.rules.points(filled.box, dice):
                yield Text(
                    "  " + _("Five alike are wild here: the Yatzy box and their upper box are filled.")
                )
        yield Text(f"  {sums}")


def _dice(turn: Turn) -> Dice:
    """The dice behind the turn's points. A pad may have none, or points that were corrected since."""
    if not (turn.scored and turn.filled and (game := turn.scored.before).dice and game.seat == turn.seat):
        return ()
    return game.dice if game.card.points_for(turn.filled.box, game.dice) == turn.filled.points else ()


def _told(entry: Entry, turn: Turn, game: Game) -> Text:
    if entry.takes_back:
        return Text(_("{player} takes back line {line}.", player=turn.player, line=entry.takes_back.line))
    told = happened(entry.event, entry.before, entry.after, game.names)
    return Text(told) if entry.stands else Text(f"{told} {_('(taken back)')}", "dim")


def game_json(
    file: Path,
    game: Game,
    players: Sequence[str],
    turns: Sequence[Turn],
    fault: Fault | None,
    changed: Changes | None,
) -> dict[str, object]:
    return {
        "file": str(file),
        "started_at": game.start.started_at,
        "dice_source": game.start.dice_source,
        "seed": shown_seed(game),
        **outcome_json(game, fault, changed),
        "order_known": game.order_known,
        "players": [_card_json(game, player) for player in players],
        "turns": [_turn_json(turn, game.rules) for turn in turns],
    }


def _turn_json(turn: Turn, rules: Rules) -> dict[str, object]:
    """The keys about the box are null while the turn has none."""
    filled = turn.filled
    return {
        "round": turn.round,
        "player": turn.player,
        **{key: getattr(filled, key, None) for key in ("box", "points", "extra", "earns_bonus", "total")},
        "dice": _dice(turn) or None,
        "rule": filled and str(rules.describe(filled.box)),
        "line": filled and (turn.scored or filled).line,
        "events": list(map(_event_json, turn.entries)),
    }


def _event_json(entry: Entry) -> dict[str, object]:
    state = {"cancels": entry.takes_back.line} if entry.takes_back else {"stands": entry.stands}
    return {"line": entry.line, **msgspec.to_builtins(entry.event), **state}


def _card_json(game: Game, player: str) -> dict[str, object]:
    card = game.card_of(player)
    sums = {key: getattr(card, key) for key in ("upper", "bonus", "extra", "total", "jokers")}
    return {"name": player, "boxes": {box: card[box] for box in game.rules.boxes}, **sums}
