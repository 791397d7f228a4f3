"""One line of a log: an event, with the hash and signatures that seal it."""

import json
from datetime import datetime
from typing import Annotated, Any, get_args

import msgspec
from msgspec import Meta, Struct

from .chain import link
from .errors import KnobelnError
from .events import Event, GameStarted, Hex, Name, Signature
from .rules import MOST_PLAYERS

EVENT_TYPES: dict[str, type[Event]] = {kind.__struct_config__.tag: kind for kind in get_args(Event)}
Signatures = Annotated[dict[Name, Signature], Meta(max_length=MOST_PLAYERS)]

_decode = msgspec.json.Decoder().decode
_encode = msgspec.json.Encoder().encode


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


class Seal(Struct):
    hash: Hex
    signatures: Signatures = {}


class Unreadable(KnobelnError):
    """A line is not an event of this format."""


def read_line(number: int, text: bytes, previous: str) -> tuple[Line, bool]:
    """The line, and whether its hash follows from the hash before it."""
    fields = _fields(text)
    try:
        kind = EVENT_TYPES[fields["type"]]
    except (KeyError, TypeError):
        raise Unreadable("The line has no known event type.") from None
    seal = {"hash": fields.pop("hash")} if "hash" in fields else {}
    if "signatures" in fields:
        seal["signatures"] = fields.pop("signatures")
    try:
        event = msgspec.convert(fields, kind)
        chained = seal.get("hash") == link(previous, fields)
        # A hash that matches is well formed, which spares most lines this check.
        if not chained or len(seal) > 1:
            msgspec.convert(seal, Seal)
    except msgspec.ValidationError as error:
        detail = str(error).split(" matching regex ")
        raise Unreadable("The line does not fit the log format: {detail}.", detail=_short(detail)) from None
    if b"null" in text and _has_null(fields):
        raise Unreadable("The line has a null. A field that does not apply is left out.")
    if "dice" in fields and fields["dice"] != sorted(fields["dice"]):
        raise Unreadable("The dice are not in ascending order.")
    if isinstance(event, GameStarted):
        _check_start(event)
    return Line(number, event, seal["hash"], seal.get("signatures")), chained


def is_json(text: bytes) -> bool:
    try:
        msgspec.json.decode(text, type=msgspec.Raw)
    except (ValueError, RecursionError):
        return False
    return True


def _fields(text: bytes) -> dict[str, Any]:
    try:
        fields = _decode(text)
        # msgspec keeps the last of two equal keys, where a person would read the first.
        if _encode(fields) != text:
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


def _short(detail: list[str]) -> str:
    """msgspec's complaint, without a regular expression and without pages of someone's junk."""
    if len(detail) == 1:
        return detail[0][:160]
    return "Invalid text - at " + detail[-1].rpartition(" - at ")[2][:80]


def _has_null(fields: dict[str, Any]) -> bool:
    return None in fields.values() or any(None in player.values() for player in fields.get("players", ()))


def _check_start(start: GameStarted) -> None:
    """What the field types alone cannot say about a first line."""
    live, players = start.dice_source == "shared", start.players
    if (start.seed is not None) != (start.dice_source == "seed"):
        raise Unreadable("A game has a seed exactly when its dice come from one.")
    if any((player.key is not None, player.anchor is not None) != (live, live) for player in players):
        raise Unreadable("Players have a key and an anchor in a live game, and in no other.")
    if len({player.name for player in players}) < len(players):
        raise Unreadable("Two players have the same name.")
    if live and len({player.key for player in players}) < len(players):
        raise Unreadable("Two players have the same key.")
    try:
        datetime.fromisoformat(start.started_at)
    except ValueError:
        raise Unreadable("The starting time is not a real date and time.") from None
