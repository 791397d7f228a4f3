"""From the bytes of a file, however an editor re-saved them, to numbered lines of UTF-8."""

import codecs
from collections.abc import Iterator
from io import BytesIO

from msgspec import Struct

from knobeln_events.errors import KnobelnError

from .line import is_json

LARGEST_FILE = 16 * 2**20
LONGEST_LINE = 64 * 2**10

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Decoded(Struct, frozen=True):
    body: bytes  # UTF-8 with \n line ends, and without the fragment
    encoding: str  # of the file
    fragment: bytes  # what a crash left after the last whole line, as the file has it

    def lines(self) -> Iterator[tuple[int, bytes]]:
        """Each line that is not blank, with its number."""
        for number, line in enumerate(BytesIO(self.body), 1):
            if line := line.strip():
                yield number, line

    @property
    def line_count(self) -> int:
        return self.body.count(b"\n") + self.lacks_line_end

    @property
    def lacks_line_end(self) -> bool:
        return not self.body.endswith(b"\n")


def decode(data: bytes) -> Decoded:
    if len(data) > LARGEST_FILE:
        raise KnobelnError("The file is over 16 MiB, the limit for a log. Check that it is the right file.")
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        raise KnobelnError("The file is saved as UTF-32. Save it as UTF-8.")
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    encoding, data = _MARKS.get(mark, "utf-8"), data[len(mark) :]
    if encoding == "utf-8":
        body, fragment = _split_fragment(data)
        if not mark and _is_windows_1252(body):
            encoding, body = (
                "cp1252",
                body.decode("cp1252", "surrogateescape").encode("utf-8", "surrogatepass"),
            )
    else:
        # Lone surrogates pass through here, to be reported at their own line.
        even = len(data) - len(data) % 2
        body, torn = _split_fragment(
            data[:even].decode(encoding, "surrogatepass").encode("utf-8", "surrogatepass")
        )
        fragment = torn.decode("utf-8", "surrogatepass").encode(encoding, "surrogatepass") + data[even:]
    if b"\r" in body:
        body = body.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if len(fragment) > LONGEST_LINE or _has_long_line(body):
        raise KnobelnError(
            "The file has a line over 64 KiB, the limit for a log. Check that it is the right file."
        )
    return Decoded(body, encoding, fragment)


def _split_fragment(data: bytes) -> tuple[bytes, bytes]:
    end = max(data.rfind(b"\n"), data.rfind(b"\r")) + 1
    last = data[end:]
    return (data[:end], last) if last.strip() and not is_json(last) else (data, b"")


def _has_long_line(body: bytes) -> bool:
    at = 0
    while len(body) - at > LONGEST_LINE:
        at = body.rfind(b"\n", at, at + LONGEST_LINE + 1) + 1
        if not at:
            return True
    return False


def _is_windows_1252(body: bytes) -> bool:
    """Whether the first letter beyond ASCII is bad UTF-8. A bad byte in a later line is damage instead."""
    try:
        body.decode()
    except UnicodeDecodeError as error:
        return body[: max(body.rfind(b"\n", 0, error.start), 0)].isascii()
    return False
