"""What both ends of a WebSocket do, and the limits that they set."""

import asyncio
import logging
import os
from functools import partial
from typing import Any

from websockets.asyncio.connection import Connection
from websockets.asyncio.server import broadcast

from knobeln_cli.live.protocol.guest import Guest
from knobeln_cli.live.protocol.host import Host
from knobeln_cli.live.protocol.messages import LONGEST_MESSAGE, FromGuest, FromHost, Junk, decode
from knobeln_cli.live.runner import Runner
from knobeln_events import Player

GREETING_SECONDS = 5
# For one connection. The longest game needs a third of either.
MOST_MESSAGES = 1000
MOST_BYTES = 4 * LONGEST_MESSAGE

# The library would log a traceback for every stranger's junk.
_SILENT = logging.Logger("websockets", logging.CRITICAL + 1)

OPTIONS: dict[str, Any] = {
    "open_timeout": GREETING_SECONDS,
    "close_timeout": 1,
    "ping_interval": 10,
    "ping_timeout": 20,
    "max_size": LONGEST_MESSAGE,
    "max_queue": 4,
    "compression": None,
    "logger": _SILENT,
}


def nonce() -> str:
    return os.urandom(32).hex()


def send_now(connection: Connection, text: str) -> None:
    """It never waits, so a peer that does not read cannot hold up the others."""
    broadcast([connection], text)


async def hear(connection: Connection, expected: Any) -> Any:
    async with asyncio.timeout(GREETING_SECONDS):
        return decode(await connection.recv(), expected)


async def converse(connection: Connection, runner: Runner, peer: Host | Guest, other: Player) -> None:
    """Feed a proven neighbour's messages to the protocol, until the connection ends or is replaced."""
    runner.outlets[other.name] = outlet = partial(send_now, connection)
    expected, size = FromGuest if isinstance(peer, Host) else FromHost, 0
    try:
        runner.run(partial(peer.arrived, other))
        for _count in range(MOST_MESSAGES):
            data = await connection.recv(decode=False)
            size += len(data)
            if size > MOST_BYTES or runner.outlets.get(other.name) is not outlet:
                break
            runner.run(partial(peer.receive, other.name, decode(data, expected)))
        raise Junk
    finally:
        if runner.outlets.get(other.name) is outlet:
            del runner.outlets[other.name]
            runner.run(partial(peer.left, other.name))
