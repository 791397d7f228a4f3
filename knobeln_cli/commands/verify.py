import re
from pathlib import Path

import click

from knobeln_cli.analysis.verdicts import verdicts
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.game.boxes import bare, named_box
from knobeln_cli.views.logs.verdict import count_lines, verdict_json, verdict_lines
from knobeln_events import KnobelnError
from knobeln_events.format.hashes import parse_receipt
from knobeln_events.verify.claims import Claim

from ._options import GAME, files_of, json_option, language_option

_MOST_IN_FULL = 4  # a copy from each player


@click.command("verify")
@click.argument("games", nargs=-1, required=True, type=GAME, metavar="GAME...")
@click.option(
    "--claim", "claims", multiple=True, metavar="CLAIM", help="Anna=231, Anna:full_house=25 or Anna:bonus=35."
)
@click.option("--receipt", metavar="CODE", help="A receipt noted earlier. Claims are judged at its line.")
@json_option
@language_option
def command(games: tuple[Path, ...], claims: tuple[str, ...], receipt: str | None, as_json: bool) -> int:
    """Check logs, and settle claims about them.

    A folder stands for its .jsonl files. Copies of one game are compared with each other.

    \b
    Examples:
      knobeln verify anna-bo --claim Anna=231
      knobeln verify mine.jsonl theirs.jsonl
    """
    claimed, code = [_claim(text) for text in claims], None if receipt is None else _receipt(receipt)
    with terminal.progress(_("Verifying")) as report:
        found = verdicts(files_of(games), claimed, code, report)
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


def _claim(text: str) -> Claim:
    found = re.fullmatch(r"([^:=]+)(?::([^:=]+))?=\s*([0-9]{1,16})\s*", text)
    if not found or not found[1].strip():
        raise KnobelnError(
            '"{text}" is no claim. Write Anna=231, Anna:full_house=25 or Anna:bonus=35.', text=text[:60]
        )
    player, about, points = found[1], bare(found[2] or "total"), int(found[3])
    if about in ("total", "bonus"):
        return Claim(text, player, "total" if about == "total" else "bonus", points)
    return Claim(text, player, named_box(found[2]), points)


def _receipt(text: str) -> str:
    if code := parse_receipt(text):
        return code
    raise KnobelnError('"{text}" is no receipt. A receipt has 32 of the digits 0-9 and a-f.', text=text[:60])
