"""Which other rules would allow a refused move. A family that writes by its own rules has made no slip."""

import json
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from knobeln_cli.language import _
from knobeln_events import Box, Game, KnobelnError, Move, Refusal
from knobeln_events.game import refusals
from knobeln_events.game.decide import allowed
from knobeln_events.game.rules import RULES, SWITCHES, UPPER_BOXES, Rules

from .house import rules_in


def other_rules(refusal: Refusal, game: Game, move: Move) -> str:
    """Empty unless the rulebook allows the very same move on these cards under other rules."""
    if not isinstance(refusal, refusals.WrongPoints | refusals.NoSuchBox):
        return ""
    if named := next((name for name, rules in RULES.items() if _allows(rules, game, move)), None):
        return _("See --rules {name}, or knobeln rules --toml", name=named)
    house = game.rules.house or {}
    for key, value in _settings(refusal, game.rules):
        change = (
            {"boxes": house.get("boxes", {}) | {str(key): value}} if isinstance(key, Box) else {key: value}
        )
        with suppress(KnobelnError):
            if _allows(rules_in({"based_on": game.rules.name, **house, **change}), game, move):
                return house_rule(key if value is True else f"{key} = {json.dumps(value)}")
    return ""


def house_rule(setting: str) -> str:
    return _("Set {setting}? See knobeln rules --toml", setting=setting)


def _settings(refusal: Refusal, rules: Rules) -> Iterator[tuple[str, object]]:
    """The likeliest first. Nobody plays with a Chance of 31, so only a fixed box gets another number."""
    match refusal:
        case refusals.ImpossibleExtra(extra=extra):
            yield "extra", extra
        case refusals.NoSuchBox(box=box):
            yield from ((box, points) for points in ("matching", "all"))
        case refusals.ImpossiblePoints(box=box) | refusals.OtherPoints(box=box) if box not in UPPER_BOXES:
            yield from ((switch, True) for switch in SWITCHES)
            if fixed := rules.scorings[box].fixed:
                plain, with_dice = (box, refusal.points), (box, f"{fixed}+all")
                yield from (with_dice, plain) if box is Box.YATZY else (plain,)
            yield from ((box, points) for points in ("matching", "all"))


def _allows(rules: Rules, game: Game, move: Move) -> bool:
    cards = (replace(card, rules=rules, boxes=tuple(card[box] for box in rules.boxes)) for card in game.cards)
    return allowed(replace(game, rules=rules, cards=tuple(cards)), move)
