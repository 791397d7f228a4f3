"""What carries a game's messages. Each transport is imported only when it is used."""

from typing import Protocol

from .protocol.guest import Guest
from .protocol.host import Host
from .runner import Runner
from .seat_file import Notes


class HostTransport(Protocol):
    notes: dict[str, object]  # what the seat file needs to open it again
    invitation: list[str]

    async def run(self, runner: Runner, host: Host) -> None:
        """Serve the guests until cancelled."""

    def close(self) -> None: ...


class GuestTransport(Protocol):
    notes: dict[str, object]
    invite: str

    async def run(self, runner: Runner, guest: Guest) -> None:
        """Stay connected to the host until cancelled."""

    def close(self) -> None: ...


def for_host(address: str, port: int, code: str | None = None) -> HostTransport:
    from .websocket.server import DirectHost

    return DirectHost(address, port, code)


def for_guest(invite: str) -> GuestTransport:
    from .websocket.client import DirectGuest

    return DirectGuest(invite)


def for_returning_host(notes: Notes) -> HostTransport:
    assert notes.listen
    return for_host(*notes.listen)
