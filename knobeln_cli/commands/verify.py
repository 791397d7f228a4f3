from pathlib import Path
from typing import TYPE_CHECKING

import click

from knobeln_cli.analysis.copies import verify_files
from knobeln_cli.analysis.verdicts import Verdict
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.logs.verdict import count_lines, verdict_json, verdict_lines
from knobeln_events import KnobelnError

from ._claims import claim_option, receipt_option
from ._options import GAME, files_of, json_option, language_option

if TYPE_CHECKING:
    from knobeln_events.verify.claims import Claim

_MOST_IN_FULL = 4  # a copy from each player


@click.command("verify")
@click.argument("games", nargs=-1, required=True, type=GAME, metavar="GAME...")
@claim_option
@receipt_option
@json_option
@language_option
def command(games: tuple[Path, ...], claims: list["Claim"], receipts: list[str], as_json: bool) -> int:
    """Check logs, and settle claims about them.

    A folder stands for its .jsonl files. Copies of one game get one ruling.

    \b
    Examples:
      knobeln verify anna-bo --claim Anna=231
      knobeln verify mine.jsonl theirs.jsonl
    """
    with terminal.progress(_("Verifying")) as report:
        found = verify_files(files_of(games), claims, receipts, report)
    if as_json:
        terminal.show_json([verdict_json(verdict) for verdict in found])
    if not found:
        raise KnobelnError("The folder has no .jsonl files. Check that it is the right one.")
    for verdict in found:
        if verdict.error:
            terminal.complain(_("{file}: {reason}", file=verdict.file, reason=verdict.problem))
    if not as_json:
        _show(found)
    return max(verdict.exit_code for verdict in found)


def _show(found: list[Verdict]) -> None:
    own_key, brief = None, len(found) > _MOST_IN_FULL
    if any(verdict.summary and verdict.summary.last_signed for verdict in found):
        from knobeln_cli.userdata.identity import own_public_key

        own_key = own_public_key()
    told = (verdict for verdict in found if verdict.fault or not verdict.error)
    lines = [line for verdict in told for line in verdict_lines(verdict, own_key, brief=brief)]
    if len(found) == 1:
        terminal.page(lines)
        return
    from knobeln_cli.views.logs.comparison import ruling_lines

    conclusion = count_lines(found, brief=brief)
    for comparison in dict.fromkeys(verdict.comparison for verdict in found if verdict.comparison):
        conclusion += ruling_lines(comparison)
    terminal.page(
        [*conclusion, "", *lines] if terminal.needs_pager(lines + conclusion) else lines + conclusion
    )
