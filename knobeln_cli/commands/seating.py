"""Find the way to a live table, directly or through a club, and sit down at it.

A club's code is imported only for a club, because it needs an extra.
"""

import os
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from knobeln_cli import terminal
from knobeln_cli.language import _, say
from knobeln_cli.live.addresses import DIRECT_PORT, EVERY_ADDRESS
from knobeln_cli.live.link import Table
from knobeln_cli.live.messages import Offer
from knobeln_cli.live.runner import Transport
from knobeln_cli.live.seat_file import SeatFile
from knobeln_cli.live.session import Place, check_playable, serve_last_line
from knobeln_cli.play.console import Console, Leave
from knobeln_cli.play.words import is_quit
from knobeln_events import KnobelnError, Log
from knobeln_events.game.names import validate_name
from knobeln_events.game.rules import FEWEST_PLAYERS, MOST_PLAYERS, Rules
from knobeln_events.verify.history import History

_Answer = TypeVar("_Answer")


def for_host(
    way: Path | tuple[str, int], offer: Offer | None = None, table: Table | None = None
) -> Transport:
    """`way` is a club card, or where to listen. With an `offer`, a club's table is open to all members."""
    if isinstance(way, Path):
        from knobeln_cli.club.tables import ClubHost

        return ClubHost(way, table, offer)
    from knobeln_cli.live.direct import DirectHost

    return DirectHost(*way, table)


def for_guest(card: Path | None, invite: str) -> Transport:
    """The invite decides, so a card that is always set does not get in the way of a direct game."""
    if not invite.strip().lower().startswith("club:"):
        from knobeln_cli.live.direct import DirectGuest

        return DirectGuest(invite)
    if card is None:
        raise KnobelnError("This invite is to a club's game. Add --club CARD, or set KNOBELN_CLUB.")
    from knobeln_cli.club.tables import ClubGuest

    return ClubGuest(card, invite)


def own_name(name: str | None, card: Path | None) -> str:
    if name is not None:
        return name
    if card is None:
        raise KnobelnError("Give your name, or your club card with --club CARD.")
    from knobeln_cli.club.broker import read_card

    return read_card(card).member


def choose_table(console: Console, card: Path) -> str:
    """The invite of the only open table, or of the one that a person picks."""
    from knobeln_cli.club.tables import open_tables
    from knobeln_cli.club.text import club_tables, no_table, table_line

    tables = open_tables(card)
    if not tables:
        raise KnobelnError.saying(no_table(card))
    if len(tables) == 1:
        return tables[0].invite
    if not console.interactive:
        terminal.complain(*club_tables(tables, card)[:-1])
        raise KnobelnError("Several tables are open. Give the invite of one.")
    return tables[console.choose(_("Which table?"), list(map(table_line, tables)))].invite


def host_or_join(
    console: Console, choose_rules: Callable[[], tuple[Rules, int]], log_file: Path | None
) -> int:
    """Ask what `host` or `join` would be given. `choose_rules` gives the rules and the jokers."""
    card = Path(text) if (text := os.environ.get("KNOBELN_CLUB")) else None

    def name() -> str:
        return own_name(None, card) if card else _ask(console, _("Your name:"), validate_name)

    def join(transport: Transport) -> int:
        return Place(console, transport, name()).join(log_file)

    def host(way: Path | tuple[str, int]) -> int:
        counts = range(FEWEST_PLAYERS, MOST_PLAYERS + 1)
        choice = console.choose(_("How many will play?"), [_("{count} players", count=n) for n in counts])
        rules, jokers = choose_rules()
        offer, player = Offer.of(counts[choice], rules, jokers), name()
        return Place(console, for_host(way, offer), player).host(offer, log_file)

    ways: dict[str, Callable[[], int]] = {}
    question = _("One of you hosts, and the others join.")
    if card:
        ways[_("Join an open table at your club")] = lambda: join(
            for_guest(card, choose_table(console, card))
        )
        ways[_("Open a table at your club")] = lambda: host(card)
    else:
        question += " " + _("From different homes you need an open port, or a club: see knobeln club --help.")
    ways[_("Join with an invite")] = lambda: join(
        _ask(console, _("The host's invite:"), partial(for_guest, card))
    )
    ways[_("Host a game for others on this network")] = lambda: host((EVERY_ADDRESS, DIRECT_PORT))
    return list(ways.values())[console.choose(question, list(ways))]()


def resume_live(log: Log, console: Console, invite: str | None) -> int:
    with closing(SeatFile.open(log.game.start)) as seat:
        check_playable(seat, log.history)
        if invite and not seat.saved.invite:
            raise KnobelnError("You are this game's host. Leave out --invite.")
        return Place(console, _reopen(seat, log.history, invite), seat.saved.name).resume(seat, log)


def send_last_line(history: History) -> None:
    """After a finished game, the guests or a club's archive may still lack its end."""
    with suppress(KnobelnError), closing(SeatFile.open(history.game.start)) as seat:
        if seat.saved.card:
            from knobeln_cli.club.tables import upload_log

            upload_log(seat.saved.card, history)
        if not seat.saved.invite and not seat.saved.end:
            serve_last_line(_reopen(seat, history), seat, history)


def _reopen(seat: SeatFile, history: History, invite: str | None = None) -> Transport:
    saved, card = seat.saved, None
    if saved.card:
        from knobeln_cli.club.tables import card_for

        card = card_for(history, saved.card)
    if saved.invite:
        transport = for_guest(card, invite or saved.invite)
    else:
        way = card or (saved.listen and (saved.listen.address, saved.listen.port))
        assert way
        transport = for_host(way, table=Table(*saved.table) if saved.table else None)
        renewed = _("The invite is new. Each guest runs: knobeln resume --invite INVITE")
        transport.invitation[1:] = [] if saved.table else [renewed]
    seat.save(**transport.route)
    return transport


def _ask(console: Console, prompt: str, check: Callable[[str], _Answer]) -> _Answer:
    while not is_quit(line := console.read(prompt + " ").strip()):
        try:
            return check(line)
        except KnobelnError as error:
            terminal.complain(say(error.sentence))
    raise Leave
