"""What becomes of a file that is in a report's way."""

import re
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

from knobeln_events import KnobelnError
from knobeln_events.format.packaging.page import is_page
from knobeln_events.verify.audit import audit_bytes, read_limited

# As every release has begun a report. A page that only quotes one is someone's own.
_REPORT = re.compile(
    rb'<!doctype html>\s<html lang="\w+">.{,600}?<title>Knobeln: .*<section id="verdict"', re.DOTALL
)


def keep_other_page(out: Path) -> Path | None:
    """Copy someone's own web page to a free name beside it, and return that name.

    A report needs no copy. Any other file is refused: a program may look for a log or a key by its name.
    """
    if not out.is_file():
        return None
    with out.open("rb") as file:
        data = read_limited(file)
    if not data or _REPORT.match(data):
        return None
    if not is_page(data) and (out.suffix.lower() not in (".html", ".htm") or _holds_log(data)):
        raise KnobelnError("{file} exists already. Choose another file name.", file=out)
    kept = _new_file_beside(out)
    shutil.copy2(out, kept)
    return kept


def _holds_log(data: bytes) -> bool:
    with suppress(KnobelnError):
        audit_bytes(data)
        return True
    return b'"game_started"' in data


def _new_file_beside(out: Path) -> Path:
    for number in count(1):
        kept = out.with_name(f"{out.stem}.old{number if number > 1 else ''}{out.suffix}")
        with suppress(FileExistsError):
            kept.touch(exist_ok=False)
            break
    return kept
