"""Who the members are, and which keys are theirs. The organiser's `club serve` keeps that list."""

from pathlib import Path

import msgspec
from msgspec import Struct

from knobeln_events import KnobelnError
from knobeln_events.game.events import Hex, Signature
from knobeln_events.line import Key

from .broker import Broker, NoReply, with_broker

MOST_KEYS = 20  # of one member, so that nobody can make the list too long to send


class Members(Struct, frozen=True):
    names: dict[str, str] = {}  # by login, of today's members
    owners: dict[Hex, str] = {}  # each key's member, also after they have left


class Request(Struct, frozen=True):
    """Asks for the list. With a key, it first links that to the sender."""

    key: Hex | None = None
    proof: Signature | None = None


class NoMemberList(KnobelnError):
    """A game that has started goes on without it."""


def link_text(club: str, user: str) -> str:
    """What a member signs to show that they hold a key. It is valid for no other login or club."""
    return f"knobeln-member {club} {user}"


async def ask_members(broker: Broker, key: Key | None = None) -> Members:
    subject = f"members.{broker.user}"  # the server lets nobody else send there
    request = Request(key.public, key.sign(link_text(broker.card.club, broker.user))) if key else Request()
    try:
        return msgspec.json.decode(await broker.ask(subject, msgspec.json.encode(request)), type=Members)
    except (NoReply, ValueError, RecursionError):
        raise NoMemberList(
            "The club's list of members does not answer. Try again, or tell the organiser."
        ) from None


def club_members(card_file: Path, key: Key | None = None) -> dict[str, str]:
    """Each key's member. A `key` is first linked to the card's."""
    return with_broker(card_file, lambda broker: ask_members(broker, key)).owners
