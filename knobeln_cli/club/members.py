"""Who the members are, which keys are theirs, and which games count. `club serve` answers for all that."""

from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from knobeln_events import GameStarted, KnobelnError
from knobeln_events.game.events import Hex, Signature
from knobeln_events.game.names import same_name
from knobeln_events.line import Key
from knobeln_events.verify.history import first_line

from .archive import game_id
from .broker import Broker, NoReply, with_broker

MOST_KEYS = 20  # of one member, so that nobody can make the list too long to send
IDS_IN_A_REPLY = 4000


class Request(Struct, frozen=True):
    """Asks for the list of members. With a key, it first links that to the sender."""

    key: Hex | None = None
    proof: Signature | None = None
    earlier_from: Annotated[int, Meta(ge=0)] | None = None  # asks for `earlier` instead, from this index on


class Members(Struct, frozen=True):
    names: dict[str, str] = {}  # by login, of today's members
    owners: dict[Hex, str] = {}  # each key's member, also after they have left
    earlier: list[str] | None = None  # ids of the games from before a game named its club

    def keys_of(self, member: str) -> int:
        return sum(bool(same_name(owner, [member])) for owner in self.owners.values())


class Club(Struct, frozen=True):
    """What decides whether a game counts at a club, and for whom."""

    id: str
    owners: dict[str, str]
    earlier: frozenset[str] | None  # None until the organiser has upgraded

    def hosted(self, start: GameStarted) -> bool:
        if start.club:
            return start.club == self.id
        return self.earlier is None or game_id(first_line(start)) in self.earlier


class NoMemberList(KnobelnError):
    """A game that has started goes on without it."""


def link_text(club: str, user: str) -> str:
    """What a member signs to show that they hold a key. It is valid for no other login or club."""
    return f"knobeln-member {club} {user}"


async def ask_members(broker: Broker, key: Key | None = None) -> Members:
    proof = key.sign(link_text(broker.card.club, broker.user)) if key else None
    return await _ask(broker, Request(key.public if key else None, proof))


async def link_key(broker: Broker, key: Key) -> str:
    """Link a key to the card's member, or say why that cannot be done. Returns the member's name."""
    members = await ask_members(broker, key)
    member, owner = members.names.get(broker.user, broker.card.member), members.owners.get(key.public)
    if owner and same_name(owner, [member]):
        return owner
    if owner:
        raise KnobelnError(
            "This machine's key is linked to {owner}, so {member} cannot play with it. "
            "Members who share a computer each need their own KNOBELN_HOME.",
            owner=owner,
            member=member,
        )
    if members.keys_of(member) >= MOST_KEYS:
        raise KnobelnError(
            "A member can have {most} keys. Ask the organiser to free one with: knobeln club unlink",
            most=MOST_KEYS,
        )
    raise KnobelnError("The club could not store your key. Ask the organiser what knobeln club serve says.")


async def ask_earlier(broker: Broker) -> list[str] | None:
    ids: list[str] = []
    while (more := (await _ask(broker, Request(earlier_from=len(ids)))).earlier) is not None:
        ids += more
        if len(more) < IDS_IN_A_REPLY:
            return ids
    return None


def read_club(card_file: Path) -> Club:
    return with_broker(card_file, ask_club)


async def ask_club(broker: Broker) -> Club:
    owners, earlier = (await ask_members(broker)).owners, await ask_earlier(broker)
    return Club(broker.card.club, owners, None if earlier is None else frozenset(earlier))


async def _ask(broker: Broker, request: Request) -> Members:
    try:
        # The server lets nobody else send to this subject.
        reply = await broker.ask(f"members.{broker.user}", msgspec.json.encode(request))
        return msgspec.json.decode(reply, type=Members)
    except (NoReply, ValueError, RecursionError):
        raise NoMemberList(
            "The club's list of members does not answer. Try again, or tell the organiser."
        ) from None
