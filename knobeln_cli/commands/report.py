from pathlib import Path

import click

from knobeln_cli.analysis.verdicts import verdict_on
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_events import KnobelnError
from knobeln_events.storage.journal import writing

from ._one_log import print_fault, read
from ._options import GAME, NEW_FILE, language_option


@click.command("report")
@click.argument("game", type=GAME)
@click.option("--out", type=NEW_FILE, required=True, help="The HTML file to write.")
@language_option
def command(game: Path, out: Path) -> int:
    """Write a game as one HTML page, to send to anyone.

    \b
    Example:
      knobeln report anna-bo --out christmas.html
    """
    from knobeln_cli.views.report.page import page

    found = read(game)
    with writing(out):
        _spare_other_files(out)
        out.write_bytes(page(verdict_on(game, found), found.history).encode())
    terminal.show([_("The report is in {file}", file=out)])
    return print_fault(found)


def _spare_other_files(out: Path) -> None:
    """An older page may be replaced. A log, or anything else, may not."""
    if out.is_file():
        with out.open("rb") as file:
            if not b"<!doctype html>".startswith(file.read(15).lower()):
                raise KnobelnError("{file} exists already. Choose another file name.", file=out)
