"""The greeting and the exchange of messages between a guest and the host, over any transport."""

import asyncio
import base64
import os
from contextlib import suppress
from functools import partial
from typing import Any, Protocol

from knobeln_events import KnobelnError
from knobeln_events.errors import N_

from .messages import (
    LONGEST_MESSAGE,
    PROTOCOL,
    Challenge,
    FromGuest,
    FromHost,
    Hello,
    Junk,
    Reason,
    Refused,
    Welcome,
    read_message,
)
from .roles import Guest, Host
from .runner import Runner

GREETING_SECONDS = 5
MOST_UNSEATED = 32  # connections that have no seat yet
# For one connection. The longest game needs a third of either.
MOST_MESSAGES = 1000
MOST_BYTES = 4 * LONGEST_MESSAGE

WRONG_CODE = N_("The invite's code is wrong. Ask the host for the whole invite.")
_REFUSALS: dict[Reason, str] = {
    "proof": N_("The host did not accept your key's signature. Upgrade Knobeln on both machines."),
    "full": N_("The table is full. Ask the host for a game with more --seats."),
    "name": N_("Someone at this table has your name. Join under another one."),
    "key": N_(
        "Your key has a seat at this table already. To go back to it, close the Knobeln that has it and join "
        "under the same name. To try two players on one machine, give each their own KNOBELN_HOME."
    ),
}


class Connection(Protocol):
    """Carries whole messages in order. It loses none without ending."""

    def send(self, text: str) -> None:
        """Never waits, so a peer that does not read cannot hold up the others."""

    async def receive(self) -> bytes:
        """Raises `ConnectionError` once the connection has ended."""

    def drop(self) -> None:
        """End the connection at once."""


class NoSeat(KnobelnError):
    """The host refused the guest."""


class Acceptor:
    """Greets the host's guests. Each key has one connection at a time."""

    def __init__(self, runner: Runner[Host]) -> None:
        self._runner = runner
        self._host = runner.peer
        self._unseated: list[Connection] = []
        self._seated: dict[str | None, Connection] = {}

    def admit(self, connection: Connection) -> None:
        """Count a new connection. The oldest unseated is dropped, so silent ones cannot keep a guest out."""
        self._unseated.append(connection)
        if len(self._unseated) > MOST_UNSEATED:
            self._unseated.pop(0).drop()

    def drop_unseated(self) -> None:
        for connection in self._unseated:
            connection.drop()

    async def serve(self, connection: Connection) -> None:
        """Greet an admitted connection that gave the right code, and serve it until it ends."""
        with suppress(ConnectionError, TimeoutError, Junk):
            challenge = Challenge(PROTOCOL, _nonce())
            connection.send(challenge.encode())
            hello = await _expect(connection, Hello)
            answer = self._host.answer(challenge.nonce, hello)
            # No waiting from the answer to the seating, or two guests could get the last seat.
            connection.send(answer.encode())
            if isinstance(answer, Welcome) and connection in self._unseated:
                self._unseated.remove(connection)
                if earlier := self._seated.get(hello.player.key):
                    earlier.drop()
                self._seated[hello.player.key] = connection
                await _exchange(connection, self._runner, hello)


async def take_seat(connection: Connection, runner: Runner[Guest]) -> None:
    """Ask the host for a seat, and play there until the connection ends, which raises."""
    guest = runner.peer
    challenge = await _expect(connection, Challenge)
    if challenge.protocol != PROTOCOL:
        raise KnobelnError("The host runs another version of Knobeln. Upgrade it on both machines.")
    hello = guest.hello(challenge, _nonce())
    connection.send(hello.encode())
    answer = await _expect(connection, Welcome | Refused)
    if isinstance(answer, Refused):
        raise NoSeat(_REFUSALS[answer.reason])
    if not guest.trusts(hello.nonce, answer):
        raise KnobelnError("Whoever answers this invite is not the game's host. Ask for the right invite.")
    await _exchange(connection, runner, answer)


def new_code() -> str:
    """The secret part of an invite."""
    return base64.b32encode(os.urandom(15)).decode().lower()


async def _exchange(connection: Connection, runner: Runner[Host | Guest], greeting: Any) -> None:
    """Feed the other side's messages to the protocol, until the connection ends or is replaced."""
    peer, name = runner.peer, greeting.player.name
    runner.senders[name] = send = connection.send
    expected, size = FromGuest if isinstance(peer, Host) else FromHost, 0
    try:
        runner.run(partial(peer.arrived, greeting))
        for _count in range(MOST_MESSAGES):
            data = await connection.receive()
            size += len(data)
            if size > MOST_BYTES or runner.senders.get(name) is not send:
                break
            runner.run(partial(peer.receive, name, read_message(data, expected)))
        raise Junk
    finally:
        if runner.senders.get(name) is send:
            del runner.senders[name]
            runner.run(partial(peer.left, name))


async def _expect(connection: Connection, expected: Any) -> Any:
    async with asyncio.timeout(GREETING_SECONDS):
        return read_message(await connection.receive(), expected)


def _nonce() -> str:
    return os.urandom(32).hex()
