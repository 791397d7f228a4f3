"""One line of a log: an event, its hash, and its signatures."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from hashlib import sha256
from typing import Annotated, Any, TypeVar, assert_type, get_args

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from .errors import KnobelnError
from .game import events
from .game.dice import canonical
from .game.events import Event, GameStarted, Hex, Name, Rolled, Signature
from .game.rules import MOST_PLAYERS
from .game.state import SOURCES, Game

EVENT_TYPES: dict[str, type[Event]] = {kind.__struct_config__.tag: kind for kind in get_args(Event)}
Signatures = Annotated[dict[Name, Signature], Meta(max_length=MOST_PLAYERS)]
KEEPER = "keeper"  # the name of a seal among the signatures

_DRAW = re.compile(rb'[0-9a-f]{32}"')
_Part = TypeVar("_Part")
_SHORT = 120  # bytes; longer events hold a seed or shares, so they are not worth caching
_decode = msgspec.json.Decoder().decode
_encode = msgspec.json.Encoder().encode


def link(previous: str, content: object) -> str:
    """The hash of a line with this content that follows the line whose hash is `previous`."""
    return sha256(previous.encode() + canonical(content)).hexdigest()


def receipt(line_hash: str) -> str:
    return "-".join(line_hash[at : at + 8] for at in range(0, 32, 8))


def parse_receipt(text: str) -> str | None:
    """A receipt in its usual form, however it was typed; None if the text is not one."""
    digits = re.sub(r"[\s\-\u2010-\u2015]", "", text).lower()
    return receipt(digits) if re.fullmatch("[0-9a-f]{32}", digits) else None


class Line(Struct, frozen=True, gc=False):
    number: int  # in its file, from 1; blank lines count
    event: Event
    hash: str
    signatures: dict[str, str] | None = None

    def encode(self) -> bytes:
        """Compact JSON with `type` first, and no line end."""
        fields = msgspec.to_builtins(self.event) | {"hash": self.hash}
        if self.signatures is not None:
            fields["signatures"] = self.signatures
        return _encode(fields)


class Proof(Struct):
    """What a line has beside its event."""

    hash: Hex
    signatures: Signatures = {}


class Unreadable(KnobelnError):
    """A line is not an event of this format."""


def read_line(number: int, text: bytes, previous: str) -> tuple[Line, bool]:
    """The line, and whether its hash follows from the hash before it."""
    # The fast path: Knobeln writes the event and then its hash, and most events have been seen before.
    written, _, rest = text.partition(b',"hash":"')
    written, drawn, draw = written.partition(b',"draw":"')
    if len(written) < _SHORT and (known := _known_event(written)):
        event, content = known
        if drawn and type(event) is Rolled and not event.draw and _DRAW.fullmatch(draw):
            event = replace(event, draw=draw[:-1].decode())
            content, drawn = content.replace(b"]", b"]" + drawn + draw, 1), b""  # it sorts after the dice
        expected = sha256(previous.encode() + content).hexdigest()
        if rest == expected.encode() + b'"}' and not drawn:
            return Line(number, event, expected), True
    fields = _fields(text)
    closing = {name: fields.pop(name) for name in Proof.__struct_fields__ if name in fields}
    event, proof = _event(fields), _converted(closing, Proof)
    return Line(number, event, proof.hash, closing.get("signatures")), proof.hash == link(previous, event)


@lru_cache(maxsize=2**13)
def _known_event(written: bytes) -> tuple[Event, bytes] | None:
    try:
        event = _event(_fields(written + b"}"))
    except Unreadable:
        return None
    return event, canonical(event)


def _event(fields: dict[str, Any]) -> Event:
    try:
        kind = EVENT_TYPES[fields["type"]]
    except (KeyError, TypeError):
        raise Unreadable("The line has no known event type.") from None
    event = _converted(fields, kind)
    if any(None in part.values() for part in (fields, *fields.get("players", ()))):
        raise Unreadable("The line has a null. A field that does not apply is left out.")
    if "dice" in fields and fields["dice"] != sorted(fields["dice"]):
        raise Unreadable("The dice are not in ascending order.")
    if isinstance(event, GameStarted):
        _check_start(event)
        _check_house(event, fields.get("house"))
    return event


def _converted(fields: dict[str, Any], kind: type[_Part]) -> _Part:
    try:
        return msgspec.convert(fields, kind)
    except msgspec.ValidationError as error:
        # The message can quote the line at any length, or a regular expression.
        detail = re.sub(r"(?s)^Expected `str` matching regex .* - at ", "Invalid text - at ", str(error))
        raise Unreadable("The line does not fit the log format: {detail}.", detail=detail[:160]) from None


def _fields(text: bytes) -> dict[str, Any]:
    try:
        fields = _decode(text)
        # msgspec keeps the last of two equal keys, where a person would read the first.
        if _encode(fields) != text:
            import json

            json.loads(text, object_pairs_hook=_refuse_repeats)
    except (ValueError, RecursionError):
        raise Unreadable(
            "The line is not readable JSON. If a mail program or an editor wrapped or cut it, "
            "ask for the original file as an attachment."
        ) from None
    if not isinstance(fields, dict):
        raise Unreadable("The line is not a JSON object.")
    return fields


def _refuse_repeats(pairs: list[tuple[str, object]]) -> None:
    if len(dict(pairs)) < len(pairs):
        raise Unreadable("The line gives one field twice.")


def _check_start(start: GameStarted) -> None:
    """The checks on a first line that its field types cannot express."""
    source, players = SOURCES[start.dice_source], start.players
    live = source.live
    if (start.seed is not None) != source.seeded:
        raise Unreadable("A game has a seed exactly when its dice come from one.")
    if (start.id is not None) != start.needs_id:
        raise Unreadable("A first line has an id exactly when it has a keeper, fresh dice or a pad.")
    if (start.keeper and (source.seeded or live)) or (start.club and not live):
        raise Unreadable("A seeded or live game has no keeper, and only a live game has a club.")
    if start.copied is not None and not (start.copied and source.pad):
        raise Unreadable("Only a pad that was copied from paper has the field copied.")
    if start.format != start.needed_format:
        raise Unreadable("This first line must have format {format}.", format=start.needed_format)
    if len(players) > source.most_players:
        raise Unreadable("The game has more than {most} players.", most=source.most_players)
    if any((player.key is not None, player.anchor is not None) != (live, live) for player in players):
        raise Unreadable("Players have a key and an anchor in a live game, and in no other.")
    if source.pad and any(player.bot for player in players):
        raise Unreadable("A pad has no computer players.")
    if len(set(start.names)) < len(players):
        raise Unreadable("Two players have the same name.")
    if live and len({player.key for player in players}) < len(players):
        raise Unreadable("Two players have the same key.")
    try:
        # Not `fromisoformat`, which takes 24:00:00 in some versions of Python.
        year, month, day, hour, minute, second = map(int, re.findall("[0-9]+", start.started_at))
        datetime(year, month, day, hour, minute, second)
    except ValueError:
        raise Unreadable("The starting time is not a real date and time.") from None


def _check_house(start: GameStarted, written: object) -> None:
    try:
        house = start.rule_set.house
    except KnobelnError as error:
        raise Unreadable.saying(error.sentence) from None
    if written != house:
        raise Unreadable("House rules on a first line must change a rule, and name only what they change.")


class Key:
    """A machine's private key. `public` is the key that others see."""

    def __init__(self, secret: str) -> None:
        from nacl.bindings import crypto_sign_seed_keypair  # late, since a seeded log needs no key

        public, self._secret = crypto_sign_seed_keypair(bytes.fromhex(secret))
        self.public = public.hex()

    def sign(self, text: str) -> str:
        from nacl.bindings import crypto_sign, crypto_sign_BYTES

        return crypto_sign(text.encode(), self._secret)[:crypto_sign_BYTES].hex()


def signed(text: str, signature: str, key: str) -> bool:
    """Whether the signature is this public key's, for this text."""
    from nacl.bindings import crypto_sign_open
    from nacl.exceptions import BadSignatureError

    try:
        crypto_sign_open(bytes.fromhex(signature) + text.encode(), bytes.fromhex(key))
    except BadSignatureError:
        return False
    return True


def line_text(line_hash: str) -> str:
    """The text that a player signs for a line. Through the hash it covers all earlier lines too."""
    return f"knobeln {line_hash}"


def signers(game: Game, event: Event) -> Sequence[str]:
    """The names whose signatures an event must carry as the game's next line, and no others."""
    if not game.source.live:
        return ()
    match event:
        case GameStarted() | events.GameEnded():
            return game.playing
        case events.Held() | events.JokerUsed() | events.Scored() | events.Resigned():
            return (event.player,)
        case Rolled():
            return ()  # its shares prove it
        case _:
            # None of these is legal in a live game. The type checker holds that no other event is left.
            assert_type(event, events.TakenBack | events.PadEvent)
            return ()


def fingerprint(key: str) -> str:
    digits = sha256(bytes.fromhex(key)).hexdigest()
    return "-".join(digits[at : at + 4] for at in range(0, 16, 4))
