"""What carries a game's messages. Each transport is imported only when it is used."""

import os
from pathlib import Path
from typing import Any, Protocol

from knobeln_events import KnobelnError

from .protocol.messages import Offer
from .runner import Runner
from .seat_file import SavedSeat


class Transport(Protocol):
    route: dict[str, object]  # what the seat file needs to open it again
    invitation: list[str]  # what a host passes on

    async def run(self, runner: Runner[Any]) -> None:
        """Serve the guests, or stay connected to the host, until cancelled."""

    def close(self) -> None: ...


def for_direct_host(address: str, port: int, code: str = "") -> Transport:
    from .websocket import DirectHost

    return DirectHost(address, port, code)


def for_club_host(card: Path, offer: Offer | None = None, table: tuple[str, str] | None = None) -> Transport:
    """With an `offer`, the table is open to all members."""
    from .club.tables.transport import ClubHost

    return ClubHost(card, table, offer)


def for_guest(card: Path | None, invite: str) -> Transport:
    """The invite decides, so a card that is always set does not get in the way of a direct game."""
    if not invite.strip().lower().startswith("club:"):
        from .websocket import DirectGuest

        return DirectGuest(invite)
    if card is None:
        raise KnobelnError("This invite is to a club's game. Add --club CARD, or set KNOBELN_CLUB.")
    from .club.tables.transport import ClubGuest

    return ClubGuest(card, invite)


def reopen(saved: SavedSeat, invite: str | None = None) -> Transport:
    card = card_of(saved)
    if saved.invite:
        return for_guest(card, invite or saved.invite)
    if card:
        return for_club_host(card, table=saved.table)
    assert saved.listen
    return for_direct_host(*saved.listen)


def card_of(saved: SavedSeat) -> Path | None:
    """The card that a club's game was played with or, if that has moved, the one in KNOBELN_CLUB."""
    if saved.card is None:
        return None
    return Path(saved.card if Path(saved.card).exists() else os.environ.get("KNOBELN_CLUB") or saved.card)
