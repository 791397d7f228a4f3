"""Open gzip and zip files, without ever unpacking more than a log may hold."""

import gzip
import zipfile
import zlib
from io import BytesIO
from pathlib import PurePosixPath

from knobeln_events.errors import KnobelnError

GZIP, ZIP = b"\x1f\x8b", (b"PK\x03\x04", b"PK\x05\x06")

_MOST_MEMBERS = 1000
# `zipfile` unpacks the other methods without a bound on their size.
_METHODS = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED
_DAMAGE = OSError, EOFError, ValueError, OverflowError, NotImplementedError, zlib.error, zipfile.BadZipFile


def gunzip(data: bytes, most: int) -> bytes:
    """Stops one byte past `most`."""
    try:
        return gzip.GzipFile(fileobj=BytesIO(data)).read(most + 1)
    except _DAMAGE:
        raise KnobelnError("The gzip file is damaged or cut short. Ask for another copy.") from None


def unzip(data: bytes, most: int) -> list[tuple[str, bytes]]:
    """The name and contents of each visible file. Stops one byte past `most`, counted over all of them."""
    if data.count(b"PK\x01\x02") > _MOST_MEMBERS:
        raise KnobelnError("The zip file holds too many files. Unpack it, and name the log.")
    members = []
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            for member in archive.infolist():
                if most < 0 or PurePosixPath(member.filename).name.startswith("."):
                    continue
                if member.flag_bits & 1 or member.compress_type not in _METHODS:
                    raise KnobelnError(
                        "The zip file needs a password or an unusual method. Unpack it, and name the log."
                    )
                with archive.open(member) as file:
                    members.append((member.filename, file.read(most + 1)))
                most -= len(members[-1][1])
    except _DAMAGE:
        raise KnobelnError("The zip file is damaged or cut short. Ask for another copy.") from None
    return members
