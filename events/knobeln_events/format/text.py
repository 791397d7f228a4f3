"""Bytes as text, whichever encoding an editor or a shell saved them in, and the limits on a log's size."""

from codecs import getincrementaldecoder
from contextlib import suppress

LARGEST_FILE = 16 * 2**20
LONGEST_LINE = 64 * 2**10


def encoding_of(data: bytes) -> str:
    """UTF-8, UTF-16 with a byte order mark, or Windows-1252. Anything else counts as damaged UTF-8."""
    with suppress(UnicodeDecodeError):
        data.decode()
        return "utf_8"
    from charset_normalizer import from_bytes  # slow to import

    found = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    return found.encoding if found else "utf_8"


def decode(data: bytes) -> str:
    return data.decode(encoding_of(data), "replace").removeprefix("\ufeff")


def decode_as(encoding: str, data: bytes) -> str:
    """Leaves out half a letter at the end. UTF-8 keeps its bad bytes, as a wrap can cut a letter in two."""
    errors = "surrogateescape" if encoding == "utf_8" else "replace"
    return getincrementaldecoder(encoding)(errors).decode(data)
