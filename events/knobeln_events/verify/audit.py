"""Read a log's file: its sound part, and its first fault."""

from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from knobeln_events.errors import KnobelnError, cause
from knobeln_events.text import LARGEST_FILE, LONGEST_LINE

from .history import Audit as Audit
from .history import NoVerdict as NoVerdict
from .history import follow
from .referee import Fault


def audit(path: str | PathLike[str]) -> Audit:
    """Check every line of a file. Raises `KnobelnError` if it cannot be read as a log at all."""
    return audit_bytes(read_file(path))


def audit_bytes(data: bytes) -> Audit:
    first, *others = audit_copies(data)
    if any(other.data != first.data for other in others):
        raise NoVerdict("The report carries several copies. Use knobeln verify, or download one from it.")
    return first


def audit_copies(data: bytes) -> list[Audit]:
    """The one log in a file, however it is packaged, or each copy that a report carries."""
    if len(data) > LARGEST_FILE:
        raise NoVerdict(
            "The file is over {limit} MiB, the limit for a log. Check that it is the right file.",
            limit=LARGEST_FILE >> 20,
        )
    history, sound = None, 0
    for number, text in enumerate(BytesIO(data), 1):
        if len(text) > LONGEST_LINE or isinstance(longer := follow(history, number, text.strip()), Fault):
            break
        history, sound = longer, sound + len(text)
    if history and sound == len(data):
        return [Audit(history, None, False, data=data)]
    from .recover import recover  # late, since mail and archives are slow to import

    return recover(data, sound)


def read_file(path: str | PathLike[str]) -> bytes:
    try:
        with Path(path).open("rb") as file:
            return read_limited(file)
    except OSError as error:
        raise read_error(error) from None


def read_error(error: OSError) -> KnobelnError:
    if isinstance(error, FileNotFoundError):
        return KnobelnError("There is no such file. Check its name, or look it up with: knobeln list")
    return KnobelnError(
        "The file cannot be read: {cause}. Check its name and permissions.", cause=cause(error)
    )


def read_limited(file: BinaryIO) -> bytes:
    """All of a file, or enough to show that it is over the limit."""
    # Most logs are small, and a buffer as large as the limit takes time to make.
    data = file.read(2**17)
    return data + file.read(LARGEST_FILE) if len(data) == 2**17 else data
