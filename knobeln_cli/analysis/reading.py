"""Read the log that a command was given: a file, or standard input."""

import sys
from pathlib import Path

from knobeln_events import Audit, audit
from knobeln_events.verify.audit import audit_bytes, read_error, read_limited

STDIN = Path("-")


def read_log(file: Path) -> Audit:
    if file != STDIN:
        return audit(file)
    try:
        return audit_bytes(read_limited(sys.stdin.buffer) if sys.stdin else b"")
    except OSError as error:
        raise read_error(error) from None


def can_read_again(file: Path) -> bool:
    return file != STDIN and file.is_file()
