"""The rules in words, and which other rules would allow a move that was refused."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import ValidationError, convert, json
from msgspec.structs import replace

from knobeln_cli.language import _, say, title
from knobeln_cli.text import Text, glossary, paragraphs
from knobeln_events import Box, Game, KnobelnError, Move, Refusal
from knobeln_events.errors import N_
from knobeln_events.game import refusals
from knobeln_events.game.decide import allowed
from knobeln_events.game.events import House
from knobeln_events.game.rules import (
    DICE,
    FEWEST_PLAYERS,
    KNOBELN,
    MOST_ON_A_PAD,
    MOST_PLAYERS,
    RULES,
    SWITCHES,
    THROWS,
    Rules,
)

from .card import SHORT_NAMES

KNOWN_AS = {"knobeln": "Knobeln", "american": "Yahtzee", "german": "Kniffel", "scandinavian": "Yatzy"}
NAMED = RULES | {alias.lower(): RULES[name] for name, alias in KNOWN_AS.items()}


def summary(rules: Rules) -> str:
    """One line by which a family knows its game."""
    parts = [_("{boxes} boxes", boxes=rules.rounds), _("bonus {bonus}", bonus=rules.bonus)]
    if rules.jokers:
        parts.append(
            _("{jokers} jokers each", jokers=rules.jokers) if rules.jokers > 1 else _("1 joker each")
        )
    if rules.extra:
        parts.append(_("{extra} extra for a further Yatzy", extra=rules.extra))
    name = rules.house.get("name") or say(rules.sentence) if rules.house else KNOWN_AS[rules.name]
    return f"{name}: {', '.join(parts)}"


def house_changes(rules: Rules) -> list[str]:
    """A sentence that names the base, then one for each change. Empty without house rules."""
    if not rules.house:
        return []
    base = RULES[rules.name]
    changes = [_("Based on {rules}, with these changes:", rules=base)]
    changes += [_bonus_rule(rules)] * ((rules.bonus, rules.bonus_at) != (base.bonus, base.bonus_at))
    changes += [_extra_rule(rules)] * (rules.extra != base.extra)
    switched = [box for key, (box, _wording) in SWITCHES.items() if key in rules.house]
    for box in Box:
        if box in switched or rules.scorings.get(box) != base.scorings.get(box):
            rule = say(rules.describe(box)) if box in rules.boxes else _("not on the card")
            changes.append(f"{title(box)} ({rule}).")
    return changes


def rules_text(rules: Rules, jokers: int, width: int) -> list[Text]:
    before = [
        _(
            "{fewest} to {most} players ({on_pad} on a score pad) take turns for {rounds} rounds. "
            "Each turn fills one open box.",
            fewest=FEWEST_PLAYERS, most=MOST_PLAYERS, on_pad=MOST_ON_A_PAD, rounds=rules.rounds,
        ),
        _(
            "Throw {dice} dice, up to {throws} times. Between throws, hold any of them and throw the rest. "
            "You may fill a box after any throw. Dice that do not fit it score 0.",
            dice=DICE, throws=THROWS,
        ),
        *([_joker_rule(jokers)] if jokers or rules.jokers else []),
    ]  # fmt: skip
    further = [_extra_rule(rules), _wild_rule(rules)] if Box.YATZY in rules.boxes else []
    after = [
        " ".join([_bonus_rule(rules), *further]).strip(),
        _("The highest total wins. Equal totals share a rank. Who resigns ranks last."),
    ]
    boxes = [
        (Text(SHORT_NAMES[box], "mark") + " " + title(box), say(rules.describe(box))) for box in rules.boxes
    ]
    heading = [] if rules == KNOBELN else [Text(say(rules.sentence), "bold") + f" ({KNOWN_AS[rules.name]})"]
    if changes := house_changes(rules):
        listed = (Text("  ") + line for change in changes[1:] for line in Text(change).wrap(width - 2))
        heading = [Text(say(rules.sentence), "bold"), Text(changes[0]), *listed, Text()]
    return [
        *heading,
        *paragraphs(before, width),
        Text(),
        *glossary(boxes, width),
        Text(),
        *paragraphs(after, width),
    ]


def _bonus_rule(rules: Rules) -> str:
    if not rules.bonus:
        return _("The upper boxes earn no bonus.")
    return _(
        "{needed} in the upper boxes earns a bonus of {bonus}.", needed=rules.bonus_at, bonus=rules.bonus
    )


def _extra_rule(rules: Rules) -> str:
    if not rules.extra:
        return _("A further Yatzy earns no extra points.")
    where = N_("in any box") if rules.extra_in_any_box else N_("in the upper box of its face")
    return _(
        "With points in the Yatzy box, a further Yatzy earns {extra} extra {where}.",
        extra=rules.extra,
        where=_(where),
    )


def _wild_rule(rules: Rules) -> str:
    boxes = ", ".join(map(title, rules.wild_boxes))
    wild = _(
        "If the Yatzy box and that face's upper box are both filled, it scores in full as any of: {boxes}.",
        boxes=boxes,
    )
    return wild if boxes else ""


def _joker_rule(jokers: int) -> str:
    if not jokers:
        return _("This game is played without jokers.")
    return _(
        "Jokers for the whole game: {jokers} each. A joker turns one die to any other face: "
        "only after a turn's last throw, and only once in a turn.",
        jokers=jokers,
    )


def other_rules(refusal: Refusal, game: Game, move: Move) -> str:
    """Empty unless the rulebook allows the very same move on these cards under other rules."""
    if not isinstance(refusal, refusals.WrongPoints | refusals.NoSuchBox):
        return ""
    if named := next((name for name, rules in RULES.items() if _allows(rules, game, move)), None):
        return _("See --rules {name}, or knobeln rules --toml", name=named)
    house = game.rules.house or {}
    for key, value in _settings(refusal, game.rules):
        boxes = {"boxes": house.get("boxes", {}) | {str(key): value}}
        with suppress(ValidationError, KnobelnError):
            changed = convert(house | (boxes if isinstance(key, Box) else {key: value}), House)
            if _allows(game.rules.changed(changed), game, move):
                return house_rule(key if value is True else f"{key} = {json.encode(value).decode()}")
    return ""


def house_rule(setting: str) -> str:
    return _("Set {setting}? See knobeln rules --toml", setting=setting)


def _settings(refusal: Refusal, rules: Rules) -> Iterator[tuple[str, object]]:
    """The likeliest first. Nobody plays with a Chance of 31, so only a fixed box gets another number."""
    if isinstance(refusal, refusals.ImpossibleExtra):
        yield "extra", refusal.extra
    if isinstance(refusal, refusals.ImpossiblePoints | refusals.OtherPoints):
        yield from ((switch, True) for switch in SWITCHES)
        if fixed := rules.scorings[refusal.box].fixed:
            yield from [(refusal.box, f"{fixed}+all")] * (refusal.box is Box.YATZY)
            yield refusal.box, refusal.points
    if isinstance(refusal, refusals.ImpossiblePoints | refusals.OtherPoints | refusals.NoSuchBox):
        yield from ((refusal.box, points) for points in ("matching", "all"))


def _allows(rules: Rules, game: Game, move: Move) -> bool:
    cards = (replace(card, rules=rules, boxes=tuple(card[box] for box in rules.boxes)) for card in game.cards)
    return allowed(replace(game, rules=rules, cards=tuple(cards)), move)
