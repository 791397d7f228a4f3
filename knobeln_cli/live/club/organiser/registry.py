"""Answers the members' requests for the list of members, and links their keys to them."""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

import msgspec

from knobeln_cli.live.club.broker import Broker, Delivery, until_one_ends
from knobeln_cli.live.club.members import MOST_KEYS, Members, NoMemberList, Request, ask_members, link_text
from knobeln_events import KnobelnError
from knobeln_events.format.signing import signed
from knobeln_events.game.names import same_name

from .folder import ClubFolder

MOST_A_SECOND = 50  # requests from one member, so that a flood cannot crowd out the others'


async def keep_registry(folder: ClubFolder, broker: Broker, ready: Callable[[], None]) -> None:
    """Until the connection ends. The broker has the organiser's login."""
    asked = Counter[str]()

    def answer(message: Delivery) -> None:
        user = message.subject.removeprefix("members.")
        # The organiser may send anywhere, so a reply to another subject would lend a member that right.
        if message.reply.startswith(f"inbox.{user}."):
            asked[user] += 1
            if asked[user] <= MOST_A_SECOND:
                with suppress(KnobelnError, ValueError, RecursionError):
                    request = msgspec.json.decode(message.data, type=Request)
                    broker.send(message.reply, msgspec.json.encode(_linked(folder, broker, user, request)))

    async def count_anew() -> None:
        while True:
            await asyncio.sleep(1)
            asked.clear()

    with suppress(NoMemberList):  # in a cluster, the others may have linked keys while this one was down
        folder.link((await ask_members(broker)).owners)
    async with broker.listening("members.*", answer):
        await broker.flush()
        ready()
        await until_one_ends(count_anew(), broker.lost.wait())


def _linked(folder: ClubFolder, broker: Broker, user: str, request: Request) -> Members:
    """A key stays with the first member who has shown that they hold it."""
    names = {login.user: name for name, login in folder.settings().members.items()}
    owners, key = folder.keys(), request.key
    if key and request.proof and user in names and key not in owners:
        held = sum(bool(same_name(owner, [names[user]])) for owner in owners.values())
        if held < MOST_KEYS and signed(link_text(broker.card.club, user), request.proof, key):
            owners = folder.link({key: names[user]})
    return Members(names, owners)
