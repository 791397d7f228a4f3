"""Read the logs that a command was given: a file, standard input, or one copy in a report."""

import os
import sys
from pathlib import Path

from knobeln_events import Audit
from knobeln_events.verify.audit import audit_bytes, audit_copies, read_error, read_file, read_limited

STDIN = Path("-")


def read_log(file: Path) -> Audit:
    if (report := report_of(file)) and (copy := dict(read_logs(report)).get(file)):
        return copy
    return audit_bytes(_contents(file))


def read_logs(file: Path) -> list[tuple[Path, Audit]]:
    """A file's one log, or each copy in a report, under a name such as `ruling.html#mine.jsonl`."""
    if report_of(file):
        return [(file, read_log(file))]
    copies = audit_copies(_contents(file))
    return [(Path(f"{file}#{copy.name}") if copy.name else file, copy) for copy in copies]


def can_read_again(file: Path) -> bool:
    return file != STDIN and (file.is_file() or report_of(file) is not None)


def report_of(file: Path) -> Path | None:
    report, mark, _copy = str(file).rpartition("#")
    return Path(report) if mark and not os.path.lexists(file) and os.path.isfile(report) else None  # noqa: PTH113


def _contents(file: Path) -> bytes:
    if file != STDIN:
        return read_file(file)
    try:
        return read_limited(sys.stdin.buffer) if sys.stdin else b""
    except OSError as error:
        raise read_error(error) from None
