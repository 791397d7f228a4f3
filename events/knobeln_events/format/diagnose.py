"""Say why a file gets no verdict: it is no log, or one of a newer format."""

from contextlib import suppress
from typing import Any

import msgspec

from knobeln_events.errors import KnobelnError
from knobeln_events.game.events import FORMAT

from .decode import LONGEST_LINE, Decoded


def starts_game(line: bytes) -> bool:
    return _fields(line).get("type") == "game_started"


def refuse_newer(line: bytes) -> None:
    """Raise if a line names a later format. This version cannot tell whether such a log is sound."""
    format = _fields(line).get("format")
    if isinstance(format, int):
        refuse_format(format)


def refuse_format(format: int) -> None:
    if format > FORMAT:
        raise KnobelnError(
            "The log has format {format}, so it needs a newer version of Knobeln. Upgrade to open it.",
            format=format,
        )


def diagnosis(text: Decoded) -> KnobelnError:
    """What is wrong with a text in which no game starts."""
    head = text.whole.strip()[:LONGEST_LINE]
    if not head:
        return KnobelnError("The file is empty. Ask for another copy of the log.")
    if b"game_started" not in head:
        if b"game_started" in head.replace(b"\0", b""):
            return KnobelnError("The file is UTF-16 without a byte order mark. Save it as UTF-8.")
        if b'"hash"' in head and b'"type"' in head:
            return KnobelnError("The first line, game_started, is missing. Ask for a whole copy of the log.")
        return KnobelnError(
            "This is not a Knobeln log: it has no game_started. Check that it is the right file."
        )
    if not text.body.strip() and head.startswith(b"{"):
        return KnobelnError("The file ends inside its first line. Ask for a whole copy of the log.")
    return KnobelnError(
        "The first line, game_started, is damaged or out of place. Ask for the file as an attachment."
    )


def _fields(line: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(fields := msgspec.json.decode(line.decode(errors="replace")), dict):
            return fields
    return {}
