"""The rules in words."""

from knobeln_cli.views.base.language import _, say, title
from knobeln_cli.views.base.text import Text, glossary, paragraphs
from knobeln_events.game.rules import DICE, FEWEST_PLAYERS, MOST_ON_A_PAD, MOST_PLAYERS, THROWS, Rules

from .boxes import SHORT_NAMES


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
        _joker_rule(jokers),
    ]  # fmt: skip
    after = [
        _(
            "{needed} in the upper boxes earns a bonus of {bonus}. A second Yatzy earns nothing.",
            needed=rules.bonus_at, bonus=rules.bonus,
        ),
        _("The highest total wins. Equal totals share a rank. Who resigns ranks last."),
    ]  # fmt: skip
    boxes = [
        (Text(SHORT_NAMES[box], "mark") + " " + title(box), say(rules.describe(box))) for box in rules.boxes
    ]
    return [*paragraphs(before, width), Text(), *glossary(boxes, width), Text(), *paragraphs(after, width)]


def _joker_rule(jokers: int) -> str:
    if not jokers:
        return _("This game is played without jokers.")
    return _(
        "Jokers for the whole game: {jokers} each. A joker turns one die to any other face: "
        "only after a turn's last throw, and only once in a turn.",
        jokers=jokers,
    )
