import re

import click

from knobeln_cli.views.base import terminal
from knobeln_cli.views.game.boxes import named_box
from knobeln_events import Box, KnobelnError
from knobeln_events.game.rules import JOKERS, THROWS, Dice

from ._options import json_option, language_option


@click.command("advise")
@click.argument("dice", nargs=-1, required=True, metavar="DICE")
@click.option(
    "--throw",
    type=click.IntRange(1, THROWS),
    default=1,
    show_default=True,
    metavar="N",
    help="Which throw this was.",
)
@click.option(
    "--jokers",
    type=click.IntRange(0, JOKERS),
    default=JOKERS,
    show_default=True,
    metavar="N",
    help="Jokers left.",
)
@click.option("--filled", default="", metavar="BOX,BOX", help="The boxes that are filled.")
@click.option("--upper", type=int, default=0, metavar="POINTS", help="The total of the filled upper boxes.")
@json_option
@language_option
def command(dice: tuple[str, ...], throw: int, jokers: int, filled: str, upper: int, as_json: bool) -> None:
    """Show the best moves in any position.

    \b
    Examples:
      knobeln advise 13356
      knobeln advise 22256 --throw 3 --jokers 1 --filled sixes,chance --upper 18
    """
    from knobeln_cli.strategy.outlook import advice
    from knobeln_cli.strategy.position import Position, described_card
    from knobeln_cli.views.strategy.advice import options_grid, solved

    position = Position(described_card(_boxes(filled), upper, jokers), _dice(" ".join(dice)), throw)
    options = advice(solved(), position)
    if as_json:
        terminal.show_json(
            [
                {"move": str(o.move), "expected": round(o.expected, 3), "loss": round(o.loss, 3)}
                for o in options
            ]
        )
    else:
        terminal.show(options_grid(options[:8]))


def _dice(text: str) -> Dice:
    digits = re.sub(r"[\s,]", "", text)
    if not re.fullmatch("[1-6]{5}", digits):
        raise KnobelnError('"{text}" is no throw. Give five faces from 1 to 6, as in 13356.', text=text[:30])
    return tuple(sorted(map(int, digits)))


def _boxes(text: str) -> set[Box]:
    boxes = [named_box(name) for name in text.split(",") if name.strip()]
    for box in boxes:
        if boxes.count(box) > 1:
            raise KnobelnError("--filled names {box} twice. A box is filled only once.", box=box)
    return set(boxes)
