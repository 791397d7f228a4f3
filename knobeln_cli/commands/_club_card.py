"""The option that names a member's club card."""

from pathlib import Path

import click

from knobeln_events import KnobelnError

club_option = click.option(
    "--club",
    "card",
    type=click.Path(readable=False, path_type=Path),
    envvar="KNOBELN_CLUB",
    metavar="CARD",
    help="Your club card. KNOBELN_CLUB stands for it.",
)


def required(card: Path | None) -> Path:
    if card is None:
        raise KnobelnError("This needs your club card. Add --club CARD, or set KNOBELN_CLUB.")
    return card
