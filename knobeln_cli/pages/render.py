"""What every page needs: its template filled, a chart's lines and labels, and its file."""

import re
import shutil
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from knobeln_cli import language, terminal
from knobeln_cli.language import _
from knobeln_cli.text import escaped
from knobeln_cli.userdata import saved_with
from knobeln_events import KnobelnError
from knobeln_events.errors import N_
from knobeln_events.journal import free_name, write_whole, writing
from knobeln_events.unwrap import is_page, unpack
from knobeln_events.verify.audit import audit_bytes, audit_copies, read_limited


def render(template: str, /, **values: object) -> str:
    return _environment().get_template(template).render(values)


def unbroken(text: str) -> str:
    """With no-break spaces between dice, so that no line ends in the middle of a throw."""
    return re.sub(r"(?<=\b\d) (?=\d\b)", "\xa0", text)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        finalize=_printable,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"_": language._, "title": language.title, "language": language.current}
    environment.filters["unbroken"] = unbroken
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment


def _printable(value: object) -> object:
    """A file's name or a claim can hold anything, even bytes that are no letters."""
    return escaped(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def spread(places: Sequence[float], room: float) -> list[float]:
    """Move ascending places apart until each has `room` to itself between 0 and 100."""
    moved = list(places)
    for at, place in enumerate(moved):
        moved[at] = max(place, moved[at - 1] + room if at else room / 2)
    limit = 100 - room / 2
    for at in reversed(range(len(moved))):
        moved[at] = min(moved[at], limit)
        limit = moved[at] - room
    return [round(place, 2) for place in moved]


def polyline(places: Sequence[float], heights: Sequence[float]) -> str:
    return " ".join(
        f"{x:g},{y:g}"
        for at, (x, y) in enumerate(zip(places, heights, strict=True))
        if at in (0, len(places) - 1) or not heights[at - 1] == y == heights[at + 1]
    )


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
    logs = (copy.history for copy in audit_copies(page) if copy.history)
    return {line.encode() for log in logs for _path, saved in saved_with(log) for line in saved.lines}


def _holds_log(data: bytes) -> bool:
    with suppress(KnobelnError):
        audit_bytes(data)
        return True
    return b'"game_started"' in data  # one that this version cannot read
