"""Turn a file's bytes into numbered lines of UTF-8, whichever encoding and line ends it was saved with."""

import codecs
import re
from collections.abc import Iterator
from io import BytesIO

from msgspec import Struct

from knobeln_events.errors import KnobelnError

from .line import is_json

LARGEST_FILE = 16 * 2**20
LONGEST_LINE = 64 * 2**10

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_CUT_LETTER = re.compile(rb"[\r\n][\r\n> ]*[\x80-\xbf]")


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
    def whole(self) -> bytes:
        """The body with the fragment, for a text that may not have one event a line."""
        if self.encoding == "utf-8":
            return self.body + self.fragment
        return self.body + self.fragment.decode(self.encoding, "replace").encode()

    @property
    def line_count(self) -> int:
        return self.body.count(b"\n") + self.lacks_line_end

    @property
    def lacks_line_end(self) -> bool:
        return not self.body.endswith(b"\n")


def decode(data: bytes) -> Decoded:
    refuse_large_file(data)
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
    return Decoded(body, encoding, fragment)


def refuse_large_file(data: bytes) -> None:
    if len(data) > LARGEST_FILE:
        raise KnobelnError(
            "The file is over {limit} MiB, the limit for a log. Check that it is the right file.",
            limit=LARGEST_FILE >> 20,
        )


def refuse_long_lines(text: bytes) -> None:
    at = 0
    while len(text) - at > LONGEST_LINE:
        at = text.rfind(b"\n", at, at + LONGEST_LINE + 1) + 1
        if not at:
            raise line_too_long()


def line_too_long() -> KnobelnError:
    return KnobelnError(
        "The file has a line over {limit} KiB, the limit for a log. Check that it is the right file.",
        limit=LONGEST_LINE >> 10,
    )


def _split_fragment(data: bytes) -> tuple[bytes, bytes]:
    end = max(data.rfind(b"\n"), data.rfind(b"\r")) + 1
    last = data[end:]
    return (data[:end], last) if last.strip() and not is_json(last) else (data, b"")


def _is_windows_1252(body: bytes) -> bool:
    """True if the first line that is not ASCII is not UTF-8 either. A bad byte in a later line is damage."""
    try:
        body.decode()
    except UnicodeDecodeError as error:
        # A program that wraps by bytes can break a line in the middle of a letter.
        if body[error.start] >= 0xC2 and _CUT_LETTER.match(body, error.end):
            return False
        return body[: max(body.rfind(b"\n", 0, error.start), 0)].isascii()
    return False
