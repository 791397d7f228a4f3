"""A player's secret for one live game, and what they must remember after a crash."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, Self

import msgspec
from msgspec.structs import replace

from knobeln_cli.userdata import data_folder, logs_in, own_public_key
from knobeln_events import GameStarted, KnobelnError
from knobeln_events.game.dice import chain_from
from knobeln_events.game.events import Hex
from knobeln_events.journal import Journal, make_folder

from .peer import SeatState


class Listen(msgspec.Struct, array_like=True):
    """Before protocol 2 a third item followed, which is skipped."""

    address: str
    port: int


class SavedSeat(SeatState):
    """The fold of a seat file: each line sets some of these."""

    format: Literal[1] = 1
    invite: str | None = None  # a guest's
    listen: Listen | None = None  # a direct host's
    card: str | None = None  # at a club: the path of the member's card
    table: tuple[Hex, str] | None = None  # the host's secret key for the table, and its code


class SeatFile:
    """Locked while it is open, so that one seat is never played from two places."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        data = journal.read()
        # Half a line was never synced, so no message depends on it.
        if torn := len(data) - data.rfind(b"\n") - 1:
            journal.cut(torn)
        self.saved = _fold(journal.path, data)

    @classmethod
    def create(cls, name: str, **route: object) -> Self:
        reserve = os.urandom(32).hex()
        secret = chain_from(reserve)[0]
        make_folder(_folder(), private=True)
        first = msgspec.json.encode(
            {"format": 1, "name": name, "secret": secret, "reserve": reserve, **route}
        )
        return cls(Journal.create(_path(chain_from(secret)[0]), first + b"\n", private=True))

    @classmethod
    def open(cls, start: GameStarted) -> Self:
        """One's own seat in a game that has started."""
        if path := _own_path(start):
            return cls(Journal.open(path))
        raise KnobelnError(
            "You have no seat in this live game. Resume it where you played it, with the same KNOBELN_HOME."
        )

    @classmethod
    def invited(cls, invite: str, name: str) -> Self | None:
        """A seat that was taken earlier with this invite, and is not in use."""
        for path in logs_in(_folder()) if _folder().exists() else ():
            with suppress(KnobelnError, OSError):
                saved = _fold(path, path.read_bytes())
                if (saved.invite, saved.name, saved.end) == (invite, name, None):
                    return cls(Journal.open(path))
        return None

    def save(self, **fields: object) -> None:
        self._journal.append(msgspec.json.encode(fields) + b"\n")
        self.saved = replace(self.saved, **fields)

    def close(self, *, discard: bool = False) -> None:
        """Discard only a secret whose anchor is in nobody's game."""
        self._journal.close()
        if discard:
            with suppress(OSError):
                self._journal.path.unlink()


def has_seat(start: GameStarted) -> bool:
    """True if one has a seat in this live game and is still needed there. It locks and changes nothing."""
    try:
        path = _own_path(start)
        return path is not None and _fold(path, path.read_bytes()).end is None
    except (KnobelnError, OSError):
        return False


def _own_path(start: GameStarted) -> Path | None:
    for player in start.players:
        if player.anchor and _path(player.anchor).exists() and player.key == own_public_key():
            return _path(player.anchor)
    return None


def _path(anchor: str) -> Path:
    return _folder() / f"{anchor}.jsonl"


def _folder() -> Path:
    return data_folder() / "seats"


def _fold(path: Path, data: bytes) -> SavedSeat:
    fields: dict[str, Any] = {}
    try:
        for line in data.split(b"\n")[:-1]:
            fields |= msgspec.json.decode(line, type=dict)
        saved = msgspec.convert(fields, SavedSeat)
        if chain_from(saved.secret)[0] == path.stem and (
            not saved.reserve or chain_from(saved.reserve)[0] == saved.secret
        ):
            return saved
    except (ValueError, RecursionError):
        pass
    raise KnobelnError("The game's secret in {file} is damaged, so this seat cannot be played on.", file=path)
