"""The option that names a member's club card."""

from pathlib import Path

import click

from knobeln_events import KnobelnError

_CARD = click.Path(readable=False, path_type=Path)

club_option = click.option(
    "--club",
    "card",
    type=_CARD,
    envvar="KNOBELN_CLUB",
    metavar="CARD",
    help="Your club card. KNOBELN_CLUB stands for it.",
)
# For commands that do their usual work without a club, so that a card that is always set changes nothing.
typed_club_option = click.option("--club", "card", type=_CARD, metavar="CARD", help="Your club card.")


def required(card: Path | None) -> Path:
    if card is None:
        raise KnobelnError("This needs your club card. Add --club CARD, or set KNOBELN_CLUB.")
    return card


def own_name(name: str | None, card: Path | None) -> str:
    if name is not None:
        return name
    if card is None:
        raise KnobelnError("Give your name, or your club card with --club CARD.")
    from knobeln_cli.live.menu import member_name

    return member_name(card)
