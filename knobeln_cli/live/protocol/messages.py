"""What travels between a guest and the host: one JSON object a message."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Raw, Struct

from knobeln_events import Player
from knobeln_events.game.events import Hex, Name, Signature
from knobeln_events.game.rules import FEWEST_PLAYERS, MOST_PLAYERS
from knobeln_events.sentence import Sentence

from .offences import Offence, OffenceKind

PROTOCOL = 1
LONGEST_MESSAGE = 256 * 2**10  # twice the log of the longest game

Reason = Literal["protocol", "proof", "full", "name", "key"]
Format = Annotated[int, Meta(ge=1)]  # the newest log format that a player can read


class Message(Struct, frozen=True, tag=str.lower, omit_defaults=True):
    """The first release ignores fields that it does not know, and never sends those with a default."""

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
    format: Format = 1


class Welcome(Message, frozen=True):
    player: Player
    proof: Signature
    format: Format = 1


class Refused(Message, frozen=True):
    reason: Reason


class Seating(Message, frozen=True):
    players: Annotated[tuple[Player, ...], Meta(max_length=MOST_PLAYERS)]
    seats: Annotated[int, Meta(ge=FEWEST_PLAYERS, le=MOST_PLAYERS)]
    absent: Annotated[tuple[Name, ...], Meta(max_length=MOST_PLAYERS)]
    quit: Annotated[tuple[Name, ...], Meta(max_length=MOST_PLAYERS)] = ()
    formats: Annotated[dict[Name, Format], Meta(max_length=MOST_PLAYERS)] = {}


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


class Bye(Message, frozen=True):
    """The sender leaves on purpose. The first release takes it for junk and hangs up, which does no harm."""


class Stop(Message, frozen=True):
    by: Name
    culprit: Name
    offence: OffenceKind

    @property
    def sentence(self) -> Sentence:
        said = Offence(self.offence, self.culprit).sentence
        return Sentence("{player} says: {offence}", player=self.by, offence=said)


FromGuest = Lines | Share | Vouch | Done | Bye | Stop
FromHost = Lines | Seating | Propose | Bye | Stop


class Junk(Exception):
    """Not a valid message at this point. The connection is dropped, and the game goes on."""


class OtherProtocol(Exception):
    """The other side's greeting names another version."""


class _Greeting(Struct):
    protocol: int = PROTOCOL


def read_message(data: str | bytes, expected: Any) -> Any:
    try:
        # Only a greeting's version field is promised to look the same in every version.
        if expected in (Challenge, Hello) and msgspec.json.decode(data, type=_Greeting).protocol != PROTOCOL:
            raise OtherProtocol
        return msgspec.json.decode(data, type=expected)
    except (ValueError, RecursionError):
        raise Junk from None


def proof_text(role: Literal["host", "guest"], nonce: str, player: Player) -> str:
    """What is signed to claim a seat. It is valid neither for a line nor for another game."""
    return f"knobeln-{role} {nonce} {player.anchor}"
