"""Say what a file is instead, when it does not begin as a log of this format does."""

from contextlib import suppress
from typing import Any

import msgspec

from knobeln_events.errors import KnobelnError
from knobeln_events.game.events import FORMAT

from .decode import LONGEST_LINE, Decoded
from .line import is_json


def require_log(text: Decoded) -> None:
    """Raise unless the first line is a `game_started` that this version may judge."""
    first = next(text.lines(), (0, b""))[1]
    if not _start(first):
        raise _diagnosis(first, text)
    refuse_newer(first)


def refuse_newer(line: bytes) -> None:
    """Raise if a line names a later format. This version cannot tell whether such a line is sound."""
    format = _fields(line).get("format")
    if isinstance(format, int) and format > FORMAT:
        raise KnobelnError(
            "The log has format {format}, so it needs a newer version of Knobeln. Upgrade to open it.",
            format=format,
        )


def _start(line: bytes) -> bool:
    return _fields(line).get("type") == "game_started"


def _fields(line: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(fields := msgspec.json.decode(line.decode(errors="replace")), dict):
            return fields
    return {}


def _diagnosis(first: bytes, text: Decoded) -> KnobelnError:
    head = (text.body + text.fragment)[:LONGEST_LINE].strip()
    if not head:
        return KnobelnError("The file is empty. Ask for another copy of the log.")
    if b"game_started" in head.replace(b"\0", b"") and b"game_started" not in head:
        return KnobelnError("The file is UTF-16 without a byte order mark. Save it as UTF-8.")
    if b"game_started" not in head:
        if b'"hash"' in first and is_json(first):
            return KnobelnError("The first line, game_started, is missing. Ask for a whole copy of the log.")
        return KnobelnError(
            "This is not a Knobeln log: it has no game_started. Check that it is the right file."
        )
    if not first:
        return KnobelnError("The file ends inside its first line. Ask for a whole copy of the log.")
    if first.startswith(b"[") and head[1:].lstrip().startswith(b"{"):
        return KnobelnError(
            "The events are in a JSON array, and a log has one event a line. Convert it with: jq -c '.[]'"
        )
    if first == b"{":
        return KnobelnError("The JSON is indented, and a log has one event a line. Convert it with: jq -c .")
    if any(_start(line) for line in head.split(b"\n")):
        return KnobelnError("There is text above the game_started line. Remove it from a copy, and try that.")
    if first.startswith(b'{"'):
        return KnobelnError(
            "The first line is broken, as when a mail program wraps or joins lines. "
            "Ask for the original file as an attachment."
        )
    return KnobelnError(
        "The log is quoted, or wrapped in another kind of file. Ask for the original file as an attachment."
    )
