"""What carries a game's messages. Each transport is imported only when it is used."""

import os
from pathlib import Path
from typing import Protocol

from knobeln_events import KnobelnError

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


def for_host(where: tuple[str, int] | Path) -> HostTransport:
    """`where` is an address and a port to listen on, or a club card."""
    if isinstance(where, Path):
        from .club.transport import ClubHost

        return ClubHost(where)
    from .websocket.server import DirectHost

    return DirectHost(*where)


def for_returning_host(notes: Notes) -> HostTransport:
    if card := card_of(notes):
        from .club.transport import ClubHost

        return ClubHost(card, notes.table)
    from .websocket.server import DirectHost

    assert notes.listen
    return DirectHost(*notes.listen)


def for_guest(invite: str, card: Path | None) -> GuestTransport:
    """The invite decides, so a card that is always set does not get in the way of a direct game."""
    if not invite.strip().lower().startswith("club:"):
        from .websocket.client import DirectGuest

        return DirectGuest(invite)
    if card is None:
        raise KnobelnError("This invite is to a club's game. Add --club CARD, or set KNOBELN_CLUB.")
    from .club.transport import ClubGuest

    return ClubGuest(card, invite)


def card_of(notes: Notes) -> Path | None:
    """The card that a club's game was played with or, if that has moved, the one in KNOBELN_CLUB."""
    if notes.card is None:
        return None
    return Path(notes.card if Path(notes.card).exists() else os.environ.get("KNOBELN_CLUB") or notes.card)
