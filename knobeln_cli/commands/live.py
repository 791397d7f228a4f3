"""The commands for a game between machines."""

from pathlib import Path

import click
from click.core import ParameterSource

from knobeln_cli import terminal
from knobeln_cli.language import _
from knobeln_cli.live.addresses import DIRECT_PORT
from knobeln_cli.play.console import Leave
from knobeln_cli.userdata import key_path, own_key
from knobeln_events import KnobelnError
from knobeln_events.game.rules import FEWEST_PLAYERS, MOST_PLAYERS, Rules
from knobeln_events.line import fingerprint

from . import options
from .options import open_console

_SEATS = click.IntRange(FEWEST_PLAYERS, MOST_PLAYERS)
_PORT = click.IntRange(0, 65535)


@click.command("host", context_settings={"show_default": True})
@click.argument("name", required=False)
@click.option("--seats", type=_SEATS, default=2, metavar="N", help="Players, with you.")
@click.option("--listen", default="127.0.0.1", metavar="ADDRESS", help="0.0.0.0 opens it to the network.")
@click.option("--port", type=_PORT, default=DIRECT_PORT, metavar="N", help="0 picks a free one.")
@options.club
@click.option("--open", "open_to_all", is_flag=True, help="Offer the table to all of the club's members.")
@options.rules
@options.jokers
@options.log
@options.plain
def host_command(
    name: str | None,
    seats: int,
    listen: str,
    port: int,
    card: Path | None,
    open_to_all: bool,
    rules: Rules,
    jokers: int,
    log_file: Path | None,
    plain: bool,
) -> int:
    """Host a live game for players at other machines.

    It prints an invite to pass on, and starts when every seat is taken. With a club card, NAME is by
    default the member's.

    \b
    Examples:
      knobeln host Anna --seats 3 --listen 0.0.0.0
      knobeln host --open --club Anna.card
    """
    from knobeln_cli.live.messages import Offer
    from knobeln_cli.live.session import Place

    from .seating import for_host, own_name

    direct = _typed("listen") or _typed("port")
    if direct and _typed("card"):
        raise KnobelnError("At a club the host listens on no port. Leave out --listen and --port, or --club.")
    if open_to_all and (direct or card is None):
        raise KnobelnError(
            "Only a club has open tables. Use --open with --club CARD, and without --listen or --port."
        )
    name, offer = own_name(name, card), Offer.of(seats, rules, jokers)
    transport = for_host(card if card and not direct else (listen, port), offer if open_to_all else None)
    return Place(open_console(plain), transport, name).host(offer, log_file)


def _typed(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) is ParameterSource.COMMANDLINE


@click.command("join")
@click.argument("invite", required=False)
@click.argument("name", required=False)
@options.club
@options.log
@options.plain
def join_command(
    invite: str | None, name: str | None, card: Path | None, log_file: Path | None, plain: bool
) -> int:
    """Join a live game.

    With a club card, NAME is by default the member's, and without INVITE you join an open table.

    \b
    Examples:
      knobeln join INVITE Bo
      knobeln join --club Bo.card
    """
    from knobeln_cli.live.session import Place

    from .seating import choose_table, for_guest, own_name

    console = open_console(plain)
    if invite and name is None and ":" not in invite:  # every invite has a colon, and no name does
        invite, name = None, invite
    if invite is None:
        if card is None:
            raise KnobelnError("Give the host's invite and your name, or your club card with --club CARD.")
        try:
            invite = choose_table(console, card)
        except Leave:
            return 0
    return Place(console, for_guest(card, invite), own_name(name, card)).join(log_file)


@click.command("id")
@options.typed_club
@options.json
def id_command(card: Path | None, as_json: bool) -> None:
    """Show the fingerprint that you sign live games with.

    Your key is made on first use. Playing at a club links it to your membership, and so does --club.

    \b
    Examples:
      knobeln id
      knobeln id --club Anna.card
    """
    key, member = own_key(), None
    if card:
        from knobeln_cli.club.broker import link_key, with_broker

        member = with_broker(card, lambda broker: link_key(broker, key))
    if as_json:
        found = {"fingerprint": fingerprint(key.public), "key": key.public}
        terminal.show_json(found | ({"member": member} if member else {}))
        return
    where = _("Others know you by this fingerprint. Keep its key to yourself: {file}", file=key_path())
    linked = [_("At the club, this key's games count for {member}.", member=member)] if member else []
    terminal.show([fingerprint(key.public), where, *linked])
