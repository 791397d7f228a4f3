"""A guest's end of the network."""

import asyncio
import os
from http import HTTPStatus

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidStatus, WebSocketException

from knobeln_cli.live.protocol.guest import Guest
from knobeln_cli.live.protocol.messages import Challenge, Junk, OtherProtocol, Reason, Refused, Welcome
from knobeln_cli.live.runner import Runner
from knobeln_events import KnobelnError
from knobeln_events.sentence import N_

from .connection import OPTIONS, converse, hear, nonce

_REFUSALS: dict[Reason, str] = {
    "protocol": N_("The host speaks another version of the protocol. Upgrade Knobeln on both machines."),
    "proof": N_("The host did not accept your key's signature. Upgrade Knobeln on both machines."),
    "full": N_("The table is full. Ask the host for a game with more --seats."),
    "name": N_("Someone at this table has your name. Join under another one."),
    "key": N_(
        "Your key has a seat at this table already. To try two players on one machine, "
        "give each a folder of their own in KNOBELN_HOME."
    ),
}


class _Direct(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        return exc  # only ever the address in the invite


async def dial(invite: str, runner: Runner, guest: Guest) -> None:
    """Stay connected until cancelled. Only a host that has never answered is given up at once."""
    pause = 0.1
    while True:
        try:
            async with _Direct(invite, proxy=None, **OPTIONS) as connection:
                await _visit(connection, runner, guest)
        except OtherProtocol:
            raise KnobelnError(_REFUSALS["protocol"]) from None
        except (OSError, WebSocketException, Junk) as error:
            if isinstance(error, InvalidStatus) and error.response.status_code == HTTPStatus.FORBIDDEN:
                raise KnobelnError("The invite's code is wrong. Ask the host for the whole invite.") from None
            if guest.host is None:
                raise KnobelnError(
                    "No Knobeln host answers at {invite} ({cause}). Check the invite with the host.",
                    invite=invite,
                    cause=_cause(error),
                ) from None
        await asyncio.sleep(pause)
        pause = min(pause * 2, 1)


def _cause(error: Exception) -> str:
    if isinstance(error, ConnectionError) and error.errno:
        return os.strerror(error.errno)  # asyncio's own words are a Python tuple
    return (str(error) or type(error).__name__)[:120]


async def _visit(connection: ClientConnection, runner: Runner, guest: Guest) -> None:
    hello = guest.hello(await hear(connection, Challenge), nonce())
    await connection.send(hello.encode())
    answer = await hear(connection, Welcome | Refused)
    if isinstance(answer, Refused):
        raise KnobelnError(_REFUSALS[answer.reason])
    if not guest.trusts(hello.nonce, answer):
        raise KnobelnError(
            "Whoever answers at this address is not the game's host. Ask for the right invite."
        )
    await converse(connection, runner, guest, answer.player)
