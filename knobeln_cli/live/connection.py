"""The greeting and the exchange of messages between a guest and the host, over a link on any carrier."""

import asyncio
import hmac
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from secrets import token_hex
from typing import Any

import msgspec
from nacl.exceptions import CryptoError
from nacl.public import Box, PublicKey

from knobeln_events import KnobelnError
from knobeln_events.errors import N_, Sentence

from .link import Frame, GuestLink, Link, Table, unsealed
from .messages import PROTOCOL, Challenge, Hello, Junk, Offer, Reason, Refused, Seating, Welcome, read_message
from .roles import Guest, Host
from .runner import Runner

GREETING_SECONDS = 5
MOST_UNSEATED = 32  # links that have no seat yet
LONGEST_MESSAGE = 256 * 2**10  # twice the log of the longest game
# For one link. The longest game needs a third of either.
MOST_MESSAGES = 1000
MOST_BYTES = 4 * LONGEST_MESSAGE

CUT_INVITE = N_("The invite is cut or mistyped. Ask the host for the whole invite.")
OLDER_GUEST = N_("A guest has an older Knobeln, and must upgrade to play here.")
_NEWER_GUEST = N_("A guest has a newer Knobeln. You must upgrade to play with them.")
_REFUSALS = {
    "proof": N_("The host did not accept your key's signature. Upgrade Knobeln on both machines."),
    "full": N_("The table is full. Ask the host for a game with more --seats."),
    "name": N_("Someone at this table has your name. Join under another one."),
    "key": N_(
        "Your key has a seat at this table already. To go back to it, close the Knobeln that has it and join "
        "under the same name. To try two players on one machine, give each their own KNOBELN_HOME."
    ),
    "member": N_(
        "At a club, a member has one seat. Either you sit at this table from another machine, or the "
        "organiser has unlinked the key of someone who does, and they must sit down again."
    ),
}


class NoSeat(KnobelnError):
    """The host refused the guest."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(_REFUSALS[reason])
        self.reason = reason


class Door:
    """Opens a link for each guest who has the invite, and seats them. Each key has one link at a time."""

    def __init__(self, table: Table, runner: Runner[Host]) -> None:
        self._key, self._code, self._runner = table.key, table.code.encode(), runner
        self._links: dict[bytes, Link] = {}  # by the key that the guest drew for it
        self._unseated: list[Link] = []
        self._seated: dict[str | None, Link] = {}  # by the player's key
        self._serving: set[asyncio.Task[None]] = set()

    def take(self, data: bytes, post: Callable[[bytes, bytes], None]) -> Link | None:
        """Deal with what a carrier brought. `post` answers a sender. Returns the link if it is a new one."""
        sender, data = data[: PublicKey.SIZE], data[PublicKey.SIZE :]
        link, reply = self._links.get(sender), partial(post, sender)
        try:
            box = link.box if link else Box(self._key, PublicKey(sender))
        except CryptoError:
            return None
        match unsealed(data, box, from_host=False):
            case Frame() as frame if link and frame.link == link.id:
                link.take(frame)
            case Frame(kind="message" | "beat") as frame:
                reply(Frame(True, "close", frame.link).sealed(box))  # that link has ended at this end
            case Frame(kind="open") as frame if not hmac.compare_digest(frame.body, self._code):
                reply(Frame(True, "wrong_code").sealed(box))
            case Frame(kind="open") as frame if not link:
                if frame.count != PROTOCOL:
                    self._runner.notify(Sentence(OLDER_GUEST if frame.count < PROTOCOL else _NEWER_GUEST))
                return self._open(sender, Link(box, reply))
        return None

    async def aclose(self) -> None:
        for link in self._links.values():
            link.close()
        await asyncio.gather(*self._serving)

    def _open(self, sender: bytes, link: Link) -> Link:
        self._links[sender] = link
        self._unseated.append(link)
        if len(self._unseated) > MOST_UNSEATED:  # the oldest goes, so silent ones cannot keep a guest out
            self._unseated.pop(0).close()
        self._serving.add(task := asyncio.create_task(self._serve(sender, link)))
        task.add_done_callback(self._serving.discard)
        return link

    async def _serve(self, sender: bytes, link: Link) -> None:
        host = self._runner.peer
        with closing(link), suppress(ConnectionError, TimeoutError, Junk):
            challenge = Challenge(PROTOCOL, token_hex(32), msgspec.Raw(msgspec.json.encode(host.offer)))
            link.send(challenge.encode())
            hello = await _expect(link, Hello)
            if not host.signed_start:
                await self._runner.look_up([hello.player])
            # No waiting from the answer to the seating, or two guests could get the last seat.
            link.send((answer := host.answer(challenge.nonce, hello)).encode())
            if isinstance(answer, Welcome) and not link.ended.is_set():
                self._unseated.remove(link)
                if earlier := self._seated.get(hello.player.key):
                    earlier.close()
                self._seated[hello.player.key] = link
                await _exchange(link, self._runner, hello)
        del self._links[sender]


async def visit(link: GuestLink, runner: Runner[Guest]) -> None:
    """Ask the host for a seat, and play there until the link ends."""
    with closing(link), suppress(ConnectionError, TimeoutError, Junk):
        await _exchange(link, runner, await _greet(link, runner))
    if link.wrong_code:
        raise KnobelnError("The invite's code is wrong. Ask the host for the whole invite.")


async def _greet(link: Link, runner: Runner[Guest]) -> Welcome:
    guest, challenge = runner.peer, await _expect(link, Challenge)
    if challenge.protocol < PROTOCOL:
        raise KnobelnError("The host has an older Knobeln, and must upgrade to play with you.")
    if challenge.protocol > PROTOCOL:
        raise KnobelnError("The host has a newer Knobeln. You must upgrade to play there.")
    guest.offer = read_message(challenge.offer, Offer | None)
    if guest.offer and guest.history:  # its hello would take a seat in the rematch that it cannot play
        raise KnobelnError("The host has opened a new game. Ask them for this one's log, or to resume it.")
    while guest.must_agree:  # before the seat is taken, so that saying no holds nobody up
        runner.changed.set()
        await asyncio.sleep(0.02)
    link.send((hello := guest.hello(challenge, token_hex(32))).encode())
    answer: Welcome | Refused = await _expect(link, Welcome | Refused)
    if isinstance(answer, Refused):
        raise NoSeat(answer.reason)
    if not guest.trusts(hello.nonce, answer):
        raise KnobelnError("Whoever answers this invite is not the game's host. Ask for the right invite.")
    return answer


async def _exchange(link: Link, runner: Runner[Host | Guest], greeting: Any) -> None:
    """Feed the other side's messages to the protocol, until the link ends or is replaced."""
    peer, name = runner.peer, greeting.player.name
    runner.senders[name] = send = link.send
    size = 0
    try:
        runner.run(partial(peer.arrived, greeting))
        for _count in range(MOST_MESSAGES):
            size += len(data := await link.receive())
            if size > MOST_BYTES or runner.senders.get(name) is not send:
                break
            message = read_message(data, peer.hears)
            if isinstance(message, Seating) and peer.history is None:  # one comes before each proposal
                await runner.look_up(message.players)
            runner.run(partial(peer.receive, name, message))
    finally:
        if runner.senders.get(name) is send:
            del runner.senders[name]
            runner.run(partial(peer.left, name))


async def _expect(link: Link, expected: Any) -> Any:
    async with asyncio.timeout(GREETING_SECONDS):
        return read_message(await link.receive(), expected)
