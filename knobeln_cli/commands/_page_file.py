"""Write a page's file without losing what was there."""

import re
import shutil
from contextlib import ExitStack, suppress
from pathlib import Path

from knobeln_cli.userdata.saved_games import saved_copies
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_events import KnobelnError
from knobeln_events.format.containers import is_page, unpack
from knobeln_events.sentence import N_
from knobeln_events.storage.journal import free_name, write_whole, writing
from knobeln_events.verify.audit import audit_bytes, audit_copies, read_limited

# Every release begins a report or a season page like this. A page that only quotes one is someone's own.
_OWN_PAGE = re.compile(
    rb'<!doctype html>\s<html lang="\w+">.{,600}?<title>Knobeln: .*<section id="(?:verdict|season)"',
    re.DOTALL,
)


def save_page(out: Path, html: str) -> None:
    """An old page that holds anything of its own is kept beside the new one."""
    page = html.encode()
    with writing(out), ExitStack() as on_failure:
        if out.exists() and not out.is_file():  # such as /dev/stdout
            out.write_bytes(page)
            return
        if why := out.exists() and _why_keep(out, page):
            kept = free_name(out.with_stem(f"{out.stem}.old"))
            on_failure.callback(kept.unlink, missing_ok=True)
            write_whole(kept, out.read_bytes(), private=True)
            shutil.copystat(out, kept)
        write_whole(out, page)
        on_failure.pop_all()
    if why:
        terminal.complain(_(why, file=out, kept=kept))


def _why_keep(out: Path, page: bytes) -> str | None:
    """What is no page is refused: a log or a key must keep its name."""
    with out.open("rb") as file:
        old = read_limited(file)
    if _OWN_PAGE.match(old):
        with suppress(KnobelnError):
            if not (lost := _carried(old) - _carried(page)) or lost <= _saved_lines(old):
                return None
        return N_("{file} may hold the last copy of a log, so that page is kept as {kept}")
    if old and (_holds_log(old) or not (is_page(old) or out.suffix.lower() in (".html", ".htm"))):
        raise KnobelnError("{file} exists already. Choose another file name.", file=out)
    return N_("Knobeln did not write {file}, so that page is kept as {kept}") if old else None


def _carried(page: bytes) -> set[bytes]:
    """The lines of the logs in a page's links, and any that someone pasted into it."""
    lines = ((line, part) for part in unpack(page) for line in part.data.splitlines())
    return {line for line, part in lines if (part.undone and line) or b'"hash":' in line}


def _saved_lines(page: bytes) -> set[bytes]:
    """The lines that the saved games hold of a page's game."""
    starts = {copy.history.lines[0].hash for copy in audit_copies(page) if copy.history}
    return {
        line for start in starts for _path, copy in saved_copies(start) for line in copy.data.splitlines()
    }


def _holds_log(data: bytes) -> bool:
    with suppress(KnobelnError):
        audit_bytes(data)
        return True
    return b'"game_started"' in data  # one that this version cannot read
