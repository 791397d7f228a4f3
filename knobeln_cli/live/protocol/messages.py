"""What travels between a guest and the host: one JSON object a message."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Raw, Struct

from knobeln_events import Player
from knobeln_events.game.events import Hex, Name, Signature
from knobeln_events.game.rules import FEWEST_PLAYERS, MOST_PLAYERS

from .offences import OffenceKind

PROTOCOL = 1
LONGEST_MESSAGE = 256 * 2**10  # twice the log of the longest game

Reason = Literal["protocol", "proof", "full", "name", "key"]


class Message(Struct, frozen=True, tag=str.lower, omit_defaults=True):
    def encode(self) -> str:
        return msgspec.json.encode(self).decode()


class Challenge(Message, frozen=True):
    protocol: int
    nonce: Hex


class Hello(Message, frozen=True):
    protocol: int
    player: Player
    proof: Signature
    nonce: Hex


class Welcome(Message, frozen=True):
    player: Player
    proof: Signature


class Refused(Message, frozen=True):
    reason: Reason


class Seating(Message, frozen=True):
    players: Annotated[tuple[Player, ...], Meta(max_length=MOST_PLAYERS)]
    seats: Annotated[int, Meta(ge=FEWEST_PLAYERS, le=MOST_PLAYERS)]
    absent: Annotated[tuple[Name, ...], Meta(max_length=MOST_PLAYERS)]


class Propose(Message, frozen=True):
    """The first line, still without signatures."""

    line: Raw


class Vouch(Message, frozen=True):
    """A signature for the first or the last line."""

    hash: Hex
    signature: Signature


class Share(Message, frozen=True):
    after: Hex  # the hash of the line that made the throw due
    share: Hex


class Lines(Message, frozen=True):
    at: Annotated[int, Meta(ge=0)]  # how many lines come before these
    lines: list[Raw]


class Done(Message, frozen=True):
    """The guest has the last line."""


class Stop(Message, frozen=True):
    by: Name
    culprit: Name
    offence: OffenceKind


FromGuest = Lines | Share | Vouch | Done | Stop
FromHost = Lines | Seating | Propose | Stop


class Junk(Exception):
    """Not a message that fits here. It costs the sender the connection, and nothing else."""


class OtherProtocol(Exception):
    """The other side's greeting names another version."""


class _Greeting(Struct):
    protocol: int = PROTOCOL


def decode(data: str | bytes, expected: Any) -> Any:
    try:
        # Only a greeting's version field is promised to look the same in every version.
        if expected in (Challenge, Hello) and msgspec.json.decode(data, type=_Greeting).protocol != PROTOCOL:
            raise OtherProtocol
        return msgspec.json.decode(data, type=expected)
    except (ValueError, RecursionError):
        raise Junk from None


def proof_text(role: Literal["host", "guest"], nonce: str, player: Player) -> str:
    """What is signed to claim a seat. It can never pass for a line, or for a seat in another game."""
    return f"knobeln-{role} {nonce} {player.anchor}"
