"""The rules in words."""

from knobeln_cli.language import _, say, title
from knobeln_cli.text import Text, glossary, paragraphs
from knobeln_events.errors import N_
from knobeln_events.game.rules import (
    DICE,
    FEWEST_PLAYERS,
    KNOBELN,
    MOST_ON_A_PAD,
    MOST_PLAYERS,
    THROWS,
    Rules,
)

from .card import SHORT_NAMES

KNOWN_AS = {"american": "Yahtzee", "german": "Kniffel", "scandinavian": "Yatzy"}


def summary(rules: Rules) -> str:
    """One line by which a family knows its game."""
    parts = [_("{boxes} boxes", boxes=rules.rounds), _("bonus {bonus}", bonus=rules.bonus)]
    if rules.jokers:
        parts.append(_("{jokers} jokers each", jokers=rules.jokers))
    if rules.extra:
        parts.append(_("{extra} extra for a further Yatzy", extra=rules.extra))
    return f"{KNOWN_AS.get(rules.name, rules.name.title())}: {', '.join(parts)}"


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
    after = [
        _("{needed} in the upper boxes earns a bonus of {bonus}.", needed=rules.bonus_at, bonus=rules.bonus)
        + f" {_further_yatzy(rules)}",
        _("The highest total wins. Equal totals share a rank. Who resigns ranks last."),
    ]  # fmt: skip
    boxes = [
        (Text(SHORT_NAMES[box], "mark") + " " + title(box), say(rules.describe(box))) for box in rules.boxes
    ]
    heading = [] if rules is KNOBELN else [Text(say(rules.sentence), "bold") + f" ({KNOWN_AS[rules.name]})"]
    return [
        *heading,
        *paragraphs(before, width),
        Text(),
        *glossary(boxes, width),
        Text(),
        *paragraphs(after, width),
    ]


def _further_yatzy(rules: Rules) -> str:
    if not rules.extra:
        return _("A second Yatzy earns nothing.")
    extra = (
        N_("With 50 in the Yatzy box, each further Yatzy earns {extra} extra, in any box.")
        if rules.extra_in_any_box
        else N_("With 50 in the Yatzy box, a further Yatzy earns {extra} extra in the upper box of its face.")
    )
    wild = _(
        "If the Yatzy box and that face's upper box are both filled, it scores in full as any of: {boxes}.",
        boxes=", ".join(map(title, rules.wild_boxes)),
    )
    return f"{_(extra, extra=rules.extra)} {wild}"


def _joker_rule(jokers: int) -> str:
    if not jokers:
        return _("This game is played without jokers.")
    return _(
        "Jokers for the whole game: {jokers} each. A joker turns one die to any other face: "
        "only after a turn's last throw, and only once in a turn.",
        jokers=jokers,
    )
