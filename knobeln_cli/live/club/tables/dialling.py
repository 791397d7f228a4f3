"""How a guest reaches a host at a club: the invite, and both ends of opening a link."""

import asyncio
import base64
import hmac
import os
import re
from contextlib import suppress
from functools import partial
from hashlib import sha256

from msgspec import Struct
from nacl.exceptions import CryptoError
from nacl.public import Box, PrivateKey, PublicKey

from knobeln_cli.live.club.broker import Broker, Delivery
from knobeln_cli.live.connection import WRONG_CODE, Acceptor, take_seat
from knobeln_cli.live.protocol.guest import Guest
from knobeln_cli.live.protocol.host import Host
from knobeln_cli.live.protocol.messages import Junk
from knobeln_cli.live.runner import Runner
from knobeln_events import KnobelnError

from .link import Frame, Link, unsealed


class Invite(Struct, frozen=True):
    key: bytes
    code: str

    def subject(self, listener: str) -> str:
        """Every member can see subjects, so they hold only a hash of the key."""
        return f"table.{sha256(self.key).hexdigest()[:32]}.{listener}"

    def __str__(self) -> str:
        return f"club://{base64.b32encode(self.key).decode().rstrip('=').lower()}/{self.code}"


def parse_club_invite(text: str) -> Invite:
    if found := re.fullmatch(r"club://([a-z2-7]{52})/([a-z0-9]{0,99})/?([?#].*)?", text.strip().lower()):
        key = base64.b32decode(found[1].upper() + "====")
        try:
            Box(PrivateKey.generate(), PublicKey(key))
        except CryptoError:
            pass
        else:
            return Invite(key, found[2])
    raise KnobelnError("The invite is cut or mistyped. Ask the host for the whole invite.")


async def serve_guests(broker: Broker, key: PrivateKey, invite: Invite, runner: Runner[Host]) -> None:
    acceptor = Acceptor(runner)
    links: dict[bytes, Link] = {}
    serving: set[asyncio.Task[None]] = set()

    async def serve(sender: bytes, link: Link) -> None:
        try:
            await acceptor.serve(link)
        finally:
            link.drop()
            del links[sender]

    def take(message: Delivery) -> None:
        sender, data = message.data[: PublicKey.SIZE], message.data[PublicKey.SIZE :]
        link = links.get(sender)
        try:
            box = link.box if link else Box(key, PublicKey(sender))
        except CryptoError:
            return
        frame = unsealed(data, box, from_host=False)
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
            acceptor.admit(link)
            serving.add(task := asyncio.create_task(serve(sender, link)))
            task.add_done_callback(serving.discard)

    try:
        async with broker.listening(invite.subject("host"), take):
            await asyncio.Future()
    finally:
        for link in links.values():
            link.drop()
        await asyncio.gather(*serving)


async def dial_host(broker: Broker, invite: Invite, runner: Runner[Guest]) -> None:
    """Open a new link whenever one ends. Give up only on a host that has never answered."""
    while True:
        link = await _one_link(broker, invite, runner)
        if link.wrong_code:
            raise KnobelnError(WRONG_CODE)
        if not link.id and runner.peer.host is None:
            raise KnobelnError(
                "No host answers this invite at your club. Ask whether the host is still waiting, "
                "and whether you have cards of the same club."
            )
        await asyncio.sleep(0.05)


async def _one_link(broker: Broker, invite: Invite, runner: Runner[Guest]) -> Link:
    key = PrivateKey.generate()
    public, box = bytes(key.public_key), Box(key, PublicKey(invite.key))
    link = Link(box, lambda data: broker.send(invite.subject("host"), public + data), code=invite.code)

    def take(message: Delivery) -> None:
        if frame := unsealed(message.data, box, from_host=True):
            link.take(frame)

    try:
        async with broker.listening(invite.subject(public.hex()), take):
            with suppress(ConnectionError, TimeoutError, Junk):
                await take_seat(link, runner)
    finally:
        link.drop()
    return link
