from pathlib import Path

import click

from knobeln_cli.analysis.verdicts import verdict_on
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.logs.rulings import receipt_text, ruling_text
from knobeln_events.verify.claims import Claim

from ._claims import claim_option, receipt_option
from ._one_log import print_fault, read
from ._options import GAME, NEW_FILE, language_option
from ._page_file import write_page


@click.command("report")
@click.argument("game", type=GAME)
@click.option("--out", type=NEW_FILE, required=True, help="The HTML file to write.")
@claim_option
@receipt_option
@language_option
def command(game: Path, out: Path, claims: list[Claim], receipt: str | None) -> int:
    """Write a game as one HTML page, to send to anyone.

    The page carries the log. With a claim or a receipt it opens with the ruling.

    \b
    Examples:
      knobeln report anna-bo --out christmas.html
      knobeln report anna-bo --out ruling.html --claim Anna=231
    """
    from knobeln_cli.views.report.page import page
    from knobeln_cli.views.strategy.waiting import wait_for_solver

    found = read(game)
    verdict = verdict_on(game, found, claims, receipt)
    if found.history:
        wait_for_solver(found.history.game.rules, found.history.game.start.jokers)
    if kept := write_page(out, page(found, verdict).encode()):
        terminal.complain(
            _("Knobeln did not write {file}, so that page is kept as {kept}", file=out, kept=kept)
        )
    receipts = [receipt_text(verdict.receipt)] if verdict.receipt else []
    terminal.show([*receipts, *map(ruling_text, verdict.rulings), _("The report is in {file}", file=out)])
    print_fault(found)
    return verdict.exit_code
