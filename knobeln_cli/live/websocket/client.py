"""A guest's end of a direct game."""

import asyncio
import ssl
from http import HTTPStatus

from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus, WebSocketException

from knobeln_cli.live.addresses import dial_cause
from knobeln_cli.live.conversation import WRONG_CODE, visit
from knobeln_cli.live.protocol.guest import Guest
from knobeln_cli.live.protocol.messages import Junk
from knobeln_cli.live.runner import Runner
from knobeln_events import KnobelnError

from .connection import OPTIONS, WebSocket
from .invites import parse_invite


class _WithoutRedirects(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        return exc


class DirectGuest:
    def __init__(self, invite: str) -> None:
        self.invite = parse_invite(invite)
        self.notes: dict[str, object] = {"invite": self.invite}

    async def run(self, runner: Runner, guest: Guest) -> None:
        """Dial again whenever the connection ends. Give up only on a host that has never answered."""
        pause, reached = 0.1, False
        while True:
            try:
                async with _WithoutRedirects(self.invite, proxy=None, **OPTIONS) as socket:
                    reached = True
                    await visit(WebSocket(socket), runner, guest)
            except (OSError, WebSocketException, Junk) as error:
                if isinstance(error, InvalidStatus) and error.response.status_code == HTTPStatus.FORBIDDEN:
                    raise KnobelnError(WRONG_CODE) from None
                if isinstance(error, ssl.SSLCertVerificationError) and not reached:
                    raise KnobelnError(
                        "The certificate at {invite} is not trusted ({cause}). If the host made it, "
                        "ask for a copy and name that file in SSL_CERT_FILE.",
                        invite=self.invite,
                        cause=error.verify_message,
                    ) from None
                if guest.host is None:
                    raise KnobelnError(
                        "No Knobeln host answers at {invite} ({cause}). Check the invite with the host.",
                        invite=self.invite,
                        cause=dial_cause(error),
                    ) from None
            await asyncio.sleep(pause)
            pause = min(pause * 2, 1)

    def close(self) -> None:
        """Nothing stays open between runs."""
