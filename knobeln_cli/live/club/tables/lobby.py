"""Open tables. Whoever waits at one says so several times a second, so a table ends with its host."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from knobeln_cli.live.club.broker import Broker, Delivery, with_broker
from knobeln_cli.live.club.card import read_card
from knobeln_cli.live.club.members import Members, ask_members
from knobeln_cli.live.protocol.messages import Offer
from knobeln_cli.live.protocol.peer import Peer
from knobeln_cli.views.play.club import OpenTable
from knobeln_events.game.events import Hex
from knobeln_events.game.rules import MOST_PLAYERS

from .dialling import Invite

MOST_TABLES = 4  # that one member is heard to wait at
_BEAT = 0.2  # seconds
_LISTEN = 1.0
_OPEN = "0"  # begins an open table's code, and no private one's


class Waiting(Struct, frozen=True):
    table: Annotated[bytes, Meta(min_length=32, max_length=32)]  # its public key
    offer: Offer | None = None  # from its host
    guests: Annotated[tuple[Hex, ...], Meta(max_length=MOST_PLAYERS - 1)] = ()  # their keys, from its host


def open_code(user: str) -> str:
    """It follows from the host's login, so that nobody can offer another's table as their own."""
    return _OPEN + user.replace("-", "")


async def announce(broker: Broker, invite: Invite, peer: Peer, offer: Offer | None = None) -> None:
    """Tell the lobby that one waits at this table, if it is an open one. This never returns."""
    while invite.code.startswith(_OPEN) and not peer.signed_start:
        if peer.me in peer.players:
            guests = tuple(str(player.key) for player in peer.players[1:])
            broker.send(f"lobby.{broker.user}", msgspec.json.encode(Waiting(invite.key, offer, guests)))
        await asyncio.sleep(_BEAT)
    await asyncio.Future()


def open_tables(card_file: Path) -> list[OpenTable]:
    return with_broker(read_card(card_file), _listen)


async def _listen(broker: Broker) -> list[OpenTable]:
    heard = defaultdict[str, dict[bytes, Waiting]](dict)  # by login, which the server vouches for

    def take(message: Delivery) -> None:
        with suppress(ValueError, RecursionError):
            waiting = msgspec.json.decode(message.data, type=Waiting)
            tables = heard[message.subject.removeprefix("lobby.")]
            if waiting.table in tables or len(tables) < MOST_TABLES:
                tables[waiting.table] = waiting

    async with broker.listening("lobby.*", take):
        await asyncio.sleep(_LISTEN)
    return _tables(heard, await ask_members(broker))


def _tables(heard: dict[str, dict[bytes, Waiting]], members: Members) -> list[OpenTable]:
    """A guest is named only if the host lists their key and they say themselves that they sit there."""
    by_name = {members.names[user]: tables for user, tables in heard.items() if user in members.names}
    found = []
    for user, host in sorted(members.names.items(), key=lambda member: member[1]):
        for table, waiting in by_name.get(host, {}).items():
            if offer := waiting.offer:
                owners = [members.owners.get(key, "") for key in waiting.guests]
                guests = [name if table in by_name.get(name, ()) else "?" for name in owners]
                invite = str(Invite(table, open_code(user)))
                found.append(OpenTable(host, (host, *guests), offer.seats, offer.rules, offer.jokers, invite))
    return found
