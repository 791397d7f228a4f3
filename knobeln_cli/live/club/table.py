"""The host's and a guest's end of the links, for as long as one connection to the server lasts."""

import asyncio
import hmac
import os
from contextlib import suppress
from functools import partial

from nacl.exceptions import CryptoError
from nacl.public import Box, PrivateKey, PublicKey

from knobeln_cli.live.conversation import WRONG_CODE, Door, visit
from knobeln_cli.live.protocol.guest import Guest
from knobeln_cli.live.protocol.host import Host
from knobeln_cli.live.protocol.messages import Junk
from knobeln_cli.live.runner import Runner
from knobeln_events import KnobelnError

from .broker import Broker
from .invites import Invite
from .link import Frame, Link, unsealed


async def serve_guests(broker: Broker, key: PrivateKey, invite: Invite, runner: Runner, host: Host) -> None:
    door = Door(runner, host)
    links: dict[bytes, Link] = {}
    serving: set[asyncio.Task[None]] = set()

    async def serve(sender: bytes, link: Link) -> None:
        try:
            await door.serve(link)
        finally:
            link.drop()
            del links[sender]

    def take(data: bytes) -> None:
        sender, link = data[: PublicKey.SIZE], links.get(data[: PublicKey.SIZE])
        try:
            box = link.box if link else Box(key, PublicKey(sender))
        except CryptoError:
            return
        frame = unsealed(data[PublicKey.SIZE :], box, from_host=False)
        reply = partial(broker.send, invite.subject(sender.hex()))
        if frame is None:
            return
        if link and frame.link == link.id:
            link.take(frame)
        elif frame.kind in ("message", "beat"):
            reply(Frame(True, "close", frame.link).sealed(box))  # that link has ended at this end
        elif frame.kind == "open" and not hmac.compare_digest(frame.body, invite.code.encode()):
            reply(Frame(True, "wrong_code").sealed(box))
        elif frame.kind == "open" and not link:
            links[sender] = link = Link(box, reply, id=os.urandom(16))
            door.admit(link)
            serving.add(task := asyncio.create_task(serve(sender, link)))
            task.add_done_callback(serving.discard)

    try:
        async with broker.listening(invite.subject("host"), take):
            await asyncio.Future()
    finally:
        for link in links.values():
            link.drop()
        await asyncio.gather(*serving)


async def visit_host(broker: Broker, invite: Invite, runner: Runner, guest: Guest) -> None:
    """Open a new link whenever one ends. Give up only on a host that has never answered."""
    while True:
        link = await _one_visit(broker, invite, runner, guest)
        if link.wrong_code:
            raise KnobelnError(WRONG_CODE)
        if not link.id and guest.host is None:
            raise KnobelnError(
                "No host answers this invite at your club. Ask whether the host is still waiting, "
                "and whether you have cards of the same club."
            )
        await asyncio.sleep(0.05)


async def _one_visit(broker: Broker, invite: Invite, runner: Runner, guest: Guest) -> Link:
    key = PrivateKey.generate()
    public, box = bytes(key.public_key), Box(key, PublicKey(invite.key))
    link = Link(box, lambda data: broker.send(invite.subject("host"), public + data), code=invite.code)

    def take(data: bytes) -> None:
        if frame := unsealed(data, box, from_host=True):
            link.take(frame)

    try:
        async with broker.listening(invite.subject(public.hex()), take):
            with suppress(ConnectionError, TimeoutError, Junk):
                await visit(link, runner, guest)
    finally:
        link.drop()
    return link
