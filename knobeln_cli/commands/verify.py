from pathlib import Path

import click

from knobeln_cli.analysis.verdicts import verdicts
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.logs.verdict import count_lines, verdict_json, verdict_lines
from knobeln_events import KnobelnError
from knobeln_events.verify.claims import Claim

from ._claims import claim_option, receipt_option
from ._options import GAME, files_of, json_option, language_option

_MOST_IN_FULL = 4  # a copy from each player


@click.command("verify")
@click.argument("games", nargs=-1, required=True, type=GAME, metavar="GAME...")
@claim_option
@receipt_option
@json_option
@language_option
def command(games: tuple[Path, ...], claims: list[Claim], receipt: str | None, as_json: bool) -> int:
    """Check logs, and settle claims about them.

    A folder stands for its .jsonl files. Copies of one game are compared with each other.

    \b
    Examples:
      knobeln verify anna-bo --claim Anna=231
      knobeln verify mine.jsonl theirs.jsonl
    """
    with terminal.progress(_("Verifying")) as report:
        found = verdicts(files_of(games), claims, receipt, report)
    if as_json:
        terminal.show_json([verdict_json(verdict) for verdict in found])
    if not found:
        raise KnobelnError("The folder has no .jsonl files. Check that it is the right one.")
    own_key, brief = None, len(found) > _MOST_IN_FULL
    if not as_json and any(verdict.summary and verdict.summary.last_signed for verdict in found):
        from knobeln_cli.userdata.identity import own_public_key

        own_key = own_public_key()
    for verdict in found:
        if verdict.error:
            terminal.complain(_("{file}: {reason}", file=verdict.file, reason=verdict.error))
        elif not as_json:
            terminal.show(verdict_lines(verdict, own_key, brief=brief))
    if len(found) > 1 and not as_json:
        terminal.show(count_lines(found, brief=brief))
    return max(verdict.exit_code for verdict in found)
