from pathlib import Path

import click

from knobeln_cli.analysis.copies import copies_in
from knobeln_cli.analysis.verdicts import Verdict
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _, say
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.logs.comparison import doubtful_receipts, ruling_findings
from knobeln_cli.views.logs.rulings import receipt_finding, ruling_text
from knobeln_events import KnobelnError
from knobeln_events.verify.claims import Claim

from ._claims import claim_option, receipt_option
from ._options import NEW_FILE, files_of, games_argument, language_option
from ._page_file import save_page


@click.command("report")
@games_argument
@click.option("--out", type=NEW_FILE, required=True, help="The HTML file to write.")
@claim_option
@receipt_option
@language_option
def command(games: tuple[Path, ...], out: Path, claims: list[Claim], receipts: list[str]) -> int:
    """Write a game as one HTML page, to send to anyone.

    By default it is the game played last. The page carries the log. With several copies of it, a claim or a
    receipt, the page opens with the ruling.

    \b
    Examples:
      knobeln report --out christmas.html
      knobeln report mine.jsonl theirs.jsonl --out ruling.html --claim Anna=231
    """
    from knobeln_cli.views.report.page import page
    from knobeln_cli.views.strategy.waiting import wait_for_solver

    copies = copies_in(files_of(games), claims, receipts)
    verdicts = [verdict for verdict, _log in copies]
    verdict = _main_copy(verdicts)
    if summary := verdict.summary:
        wait_for_solver(summary.rules, summary.start.jokers, chances=summary.order_known)
    save_page(out, page(copies))
    terminal.show([*_conclusions(verdict), _("The report is in {file}", file=out)])
    for each in verdicts:
        for sentence in filter(None, [*each.warnings, each.problem]):
            text = (
                _("{file}: {reason}", file=each.file, reason=sentence) if len(verdicts) > 1 else say(sentence)
            )
            terminal.complain(Text(text, "" if sentence in each.warnings else "bad"))
    return max(each.exit_code for each in verdicts)


def _main_copy(verdicts: list[Verdict]) -> Verdict:
    """The one that the page shows. A file without a sound line may be a copy of any game."""
    if not verdicts:
        raise KnobelnError("The folder has no .jsonl files. Check that it is the right one.")
    first, *others = [verdict for verdict in verdicts if verdict.summary] or verdicts[:1]
    for other in others:
        if other.comparison is None or other.comparison is not first.comparison:
            raise KnobelnError(
                "{file} and {other} are different games, and a report shows one. "
                "For a page of many games, use: knobeln stats --out FILE",
                file=first.file, other=other.file,
            )  # fmt: skip
    return first.comparison.main if first.comparison else first


def _conclusions(verdict: Verdict) -> list[str]:
    if comparison := verdict.comparison:
        return [
            *(each.text for each in [ruling_findings(comparison)[0], *doubtful_receipts(comparison)]),
            *map(ruling_text, comparison.rulings),
        ]
    return [
        *(receipt_finding(check, verdict).text for check in verdict.receipts),
        *map(ruling_text, verdict.rulings),
    ]
