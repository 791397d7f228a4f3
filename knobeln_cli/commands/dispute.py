"""The commands that settle a dispute."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from knobeln_cli import terminal
from knobeln_cli.disputes.copies import verify_files
from knobeln_cli.disputes.text import count_lines, verdict_json, verdict_lines
from knobeln_cli.disputes.verdicts import Verdict
from knobeln_cli.language import _
from knobeln_cli.userdata import own_public_key
from knobeln_events import KnobelnError

from . import options
from .options import GAME, files_of, named_player, print_fault, read, show_game, sound_part

if TYPE_CHECKING:
    from knobeln_events.verify.claims import Claim

_MOST_IN_FULL = 4  # a copy from each player


@click.command("verify")
@click.argument("games", nargs=-1, required=True, type=GAME, metavar="GAME...")
@options.claim
@options.receipt
@options.json
def verify_command(games: tuple[Path, ...], claims: list["Claim"], receipts: list[str], as_json: bool) -> int:
    """Check logs, and settle claims about them.

    A folder stands for its .jsonl files. Copies of one game get one ruling.

    \b
    Examples:
      knobeln verify anna-bo --claim Anna=231
      knobeln verify mine.jsonl theirs.jsonl
    """
    with terminal.progress(_("Verifying")) as progress:
        found = verify_files(files_of(games), claims, receipts, progress)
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
    signed = any(each and (each.last_signed or each.game.start.keeper) for each in (v.summary for v in found))
    own_key, brief = (signed and own_public_key()) or "", len(found) > _MOST_IN_FULL
    told = (verdict for verdict in found if verdict.fault or not verdict.error)
    lines = [line for verdict in told for line in verdict_lines(verdict, own_key, brief=brief)]
    if len(found) == 1:
        terminal.page(lines)
        return
    conclusion = count_lines(found, brief=brief)
    for comparison in dict.fromkeys(verdict.comparison for verdict in found if verdict.comparison):
        from knobeln_cli.disputes.ruling import ruling_lines

        conclusion += ruling_lines(comparison)
    terminal.page(
        [*conclusion, "", *lines] if terminal.needs_pager(lines + conclusion) else lines + conclusion
    )


@click.command("audit")
@click.argument("game", type=GAME)
@options.player
@options.json
def audit_command(game: Path, player: str | None, as_json: bool) -> int:
    """Show the evidence for every box, line by line.

    \b
    Example:
      knobeln audit anna-bo --player Anna
    """
    from knobeln_cli.disputes.audit import conclusion, evidence, game_json
    from knobeln_events.verify.changes import changes
    from knobeln_events.verify.timeline import Timeline

    found = read(game)
    history = sound_part(found, as_json)
    player = named_player(player, history.game)
    names = (player,) if player else history.game.names
    told = [turn for turn in Timeline(history).turns if turn.player in names]
    changed = changes(history)
    if as_json:
        terminal.show_json(game_json(game, history.game, names, told, found.fault, changed))
        return print_fault(found)
    lines = [line for name in names for line in evidence(history.game, name, told)]
    return show_game(found, history.game, [lines, conclusion(history.game, changed)])
