"""What travels between a guest and the host: one JSON object a message."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Raw, Struct

from knobeln_events import KnobelnError, Player
from knobeln_events.errors import N_, Sentence
from knobeln_events.game.events import Hex, House, Name, Signature
from knobeln_events.game.rules import FEWEST_PLAYERS, JOKERS, MOST_PLAYERS, RULES, Rules
from knobeln_events.line import signed

PROTOCOL = 2  # raised with every change to the messages or to a live log

Seats = Annotated[int, Meta(ge=FEWEST_PLAYERS, le=MOST_PLAYERS)]
Reason = Literal["proof", "full", "name", "key", "member"]
OffenceKind = Literal[
    "unreadable", "hash", "signature", "rule", "dice", "points",  # a line with a fault of that kind
    "two_lines", "wrong_share", "early_share", "other_game", "members",
]  # fmt: skip

_TEXTS: dict[OffenceKind, str] = {
    "unreadable": N_("{player} sent a line that is not an event."),
    "hash": N_("{player} sent something from a different history of this game."),
    "signature": N_("{player} sent a line without the right signatures."),
    "rule": N_("{player} sent a move that breaks the rules."),
    "dice": N_("{player} sent a throw that does not follow from everyone's shares."),
    "points": N_("{player} sent a wrong score."),
    "two_lines": N_("{player} signed two different moves at one point of the game."),
    "wrong_share": N_("{player} sent a wrong share, which would have chosen the dice."),
    "early_share": N_("{player} sent a share before a throw was due."),
    "other_game": N_("{player} offered the start of a different game."),
    "members": N_("{player} offered a club game whose seats are not all different members."),
}


class Offence(Exception):
    """What an honest client never does. It ends the game, unless the culprit has resigned."""

    def __init__(
        self, kind: OffenceKind, culprit: str, detail: Sentence | None = None, evidence: Sequence[bytes] = ()
    ) -> None:
        self.kind = kind
        self.culprit = culprit
        self.evidence = evidence  # the culprit's version of the log
        self.sentence = Sentence(_TEXTS[kind], player=culprit)
        if detail:
            self.sentence = Sentence("{offence} At {fault}", offence=self.sentence, fault=detail)


class Offer(Struct, frozen=True):
    """The game that a host proposes."""

    seats: Seats
    rules: str
    jokers: Annotated[int, Meta(ge=0, le=JOKERS)]
    house: House | None = None

    def __post_init__(self) -> None:
        try:
            self.rule_set  # noqa: B018
        except (KeyError, KnobelnError):
            raise ValueError("no such rules") from None

    @classmethod
    def of(cls, seats: int, rules: Rules, jokers: int) -> "Offer":
        return cls(seats, rules.name, jokers, msgspec.convert(rules.house, House | None))

    @property
    def rule_set(self) -> Rules:
        return RULES[self.rules].changed(self.house)


class Message(Struct, frozen=True, tag=str.lower, omit_defaults=True):
    def encode(self) -> str:
        return msgspec.json.encode(self).decode()


class Challenge(Message, frozen=True):
    protocol: int
    nonce: Hex
    offer: Raw = Raw(b"null")  # read only once the protocol is known to be the same


class Hello(Message, frozen=True):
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
    seats: Seats
    absent: Annotated[tuple[Name, ...], Meta(max_length=MOST_PLAYERS)]
    quit: Annotated[tuple[Name, ...], Meta(max_length=MOST_PLAYERS)]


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
    """The sender leaves on purpose."""


class Stop(Message, frozen=True):
    by: Name
    culprit: Name
    offence: OffenceKind
    proof: Signature  # of `text`, so that a host cannot make up a guest's complaint

    def text(self, anchor: str | None) -> str:
        """With the complainer's anchor, it fits no other game."""
        return f"knobeln-stop {anchor} {self.offence} {self.culprit}"

    def sentence(self, players: Sequence[Player]) -> Sentence | None:
        """The complaint in words, or None if `by` has not signed it."""
        by = next((player for player in players if player.name == self.by), None)
        if not (by and by.key and signed(self.text(by.anchor), self.proof, by.key)):
            return None
        said = Offence(self.offence, self.culprit).sentence
        return Sentence("{player} says: {offence}", player=self.by, offence=said)


FromGuest = Lines | Share | Vouch | Done | Bye | Stop
FromHost = Lines | Seating | Propose | Bye | Stop


class Junk(Exception):
    """Not a valid message at this point. The link is dropped, and the game goes on."""


def read_message(data: str | bytes | Raw, expected: Any) -> Any:
    try:
        return msgspec.json.decode(data, type=expected)
    except (ValueError, RecursionError):
        raise Junk from None


def proof_text(role: Literal["host", "guest"], nonce: str, player: Player) -> str:
    """What is signed to claim a seat. It is valid neither for a line nor for another game."""
    return f"knobeln-{role} {nonce} {player.anchor}"
