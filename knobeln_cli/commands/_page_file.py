"""Write a page's file without losing what was there."""

import re
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_events import KnobelnError
from knobeln_events.format.containers import is_page
from knobeln_events.storage.journal import writing
from knobeln_events.verify.audit import audit_bytes, read_limited

# Every release begins a report or a season page like this. A page that only quotes one is someone's own.
_OWN_PAGE = re.compile(
    rb'<!doctype html>\s<html lang="\w+">.{,600}?<title>Knobeln: .*<section id="(?:verdict|season)"',
    re.DOTALL,
)


def save_page(out: Path, html: str) -> None:
    """Knobeln's own page is replaced, and someone else's is kept beside the new one."""
    with writing(out):
        if not out.is_file():
            out.write_bytes(html.encode())
            return
        keep, file = _must_keep(out), out.resolve()
        # Written aside first, since the old report may hold the only copy of its log.
        with TemporaryDirectory(dir=file.parent, prefix=".") as folder:
            new = Path(folder, file.name)
            new.write_bytes(html.encode())
            shutil.copymode(file, new)
            kept = _copy_beside(out) if keep else None
            new.replace(file)
    if kept:
        terminal.complain(
            _("Knobeln did not write {file}, so that page is kept as {kept}", file=out, kept=kept)
        )


def _must_keep(out: Path) -> bool:
    """True for someone else's page. What is no page is refused: a log or a key must keep its name."""
    with out.open("rb") as file:
        data = read_limited(file)
    if not data or _OWN_PAGE.match(data):
        return False
    if _holds_log(data) or not (is_page(data) or out.suffix.lower() in (".html", ".htm")):
        raise KnobelnError("{file} exists already. Choose another file name.", file=out)
    return True


def _holds_log(data: bytes) -> bool:
    with suppress(KnobelnError):
        audit_bytes(data)
        return True
    return b'"game_started"' in data  # one that this version cannot read


def _copy_beside(out: Path) -> Path:
    for number in count(1):
        copy = out.with_name(f"{out.stem}.old{number if number > 1 else ''}{out.suffix}")
        with suppress(FileExistsError):
            copy.touch(exist_ok=False)
            break
    shutil.copy2(out, copy)
    return copy
