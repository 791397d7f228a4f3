"""What carries a game's messages. Each transport is imported only when it is used."""

import os
from pathlib import Path
from typing import Any, Protocol

from knobeln_events import KnobelnError

from .runner import Runner
from .seat_file import SavedSeat


class Transport(Protocol):
    route: dict[str, object]  # what the seat file needs to open it again
    invitation: list[str]  # what a host passes on

    async def run(self, runner: Runner[Any]) -> None:
        """Serve the guests, or stay connected to the host, until cancelled."""

    def close(self) -> None: ...


def for_host(
    card: Path | None, listen: tuple[str, int, str] | None, table: tuple[str, str] | None = None
) -> Transport:
    if card:
        from .club.tables.transport import ClubHost

        return ClubHost(card, table)
    from .websocket import DirectHost

    assert listen
    return DirectHost(*listen)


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
    if saved.invite:
        return for_guest(card_of(saved), invite or saved.invite)
    return for_host(card_of(saved), saved.listen, saved.table)


def card_of(saved: SavedSeat) -> Path | None:
    """The card that a club's game was played with or, if that has moved, the one in KNOBELN_CLUB."""
    if saved.card is None:
        return None
    return Path(saved.card if Path(saved.card).exists() else os.environ.get("KNOBELN_CLUB") or saved.card)
