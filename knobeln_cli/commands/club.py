"""The commands that run a club."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from knobeln_cli import terminal
from knobeln_cli.club import text
from knobeln_cli.language import _
from knobeln_events import KnobelnError

from . import options
from .help import Group, show_help

if TYPE_CHECKING:
    from knobeln_cli.club.organiser import ClubFolder, Settings

_FOLDER = click.Path(file_okay=False, readable=False, path_type=Path)
_PORT = click.IntRange(0, 65535)

_folder_argument = click.argument("folder", metavar="DIR", type=_FOLDER)
_members_argument = click.argument("members", metavar="MEMBER...", nargs=-1, required=True)
_address_option = click.option(
    "--address", "addresses", multiple=True, metavar="HOST", help="What the cards dial. Three make a cluster."
)


@click.group("club", cls=Group, invoke_without_command=True)
@click.pass_context
def club_command(ctx: click.Context) -> None:
    """Run a club's server, or read its games.

    Members play from behind any router, since they all dial the server.

    \b
    Examples:
      knobeln club init ourclub Anna Bo
      knobeln club serve ourclub
      knobeln club games --club ourclub/Anna.card
    """
    if ctx.invoked_subcommand is None:
        show_help(ctx)


@club_command.command(context_settings={"show_default": True})
@_folder_argument
@_members_argument
@click.option("--listen", default="127.0.0.1", metavar="ADDRESS", help="0.0.0.0 opens it to the network.")
@_address_option
@click.option("--port", type=_PORT, default=4222, metavar="N", help="0 picks a free one.")
def init(folder: Path, members: Sequence[str], listen: str, addresses: tuple[str, ...], port: int) -> None:
    """Make a club, with a card for each member.

    \b
    Example:
      knobeln club init ourclub Anna Bo --listen 0.0.0.0 --address dice.example.org
    """
    club = _club(folder)
    _show_set_up(club, club.create(members, listen, addresses, port))


@club_command.command()
@_folder_argument
@click.option(
    "--server", "number", type=click.IntRange(1), metavar="N", help="Which of a cluster's servers this is."
)
def serve(folder: Path, number: int | None) -> None:
    """Run the club's server until it is stopped.

    \b
    Example:
      knobeln club serve ourclub
    """
    from knobeln_cli.club import server

    server.serve(_club(folder), number)


@club_command.command()
@_folder_argument
@_members_argument
def add(folder: Path, members: Sequence[str]) -> None:
    """Add members, also while the server runs.

    \b
    Example:
      knobeln club add ourclub Cleo
    """
    terminal.show(text.cards_written(_club(folder).add(members)))


@club_command.command()
@_folder_argument
@_members_argument
def remove(folder: Path, members: Sequence[str]) -> None:
    """Remove members, also while the server runs.

    \b
    Example:
      knobeln club remove ourclub Cleo
    """
    _club(folder).remove(members)
    terminal.show([_("The cards of {members} no longer work. Their games stay.", members=", ".join(members))])


@club_command.command()
@_folder_argument
@click.argument("fingerprint")
def unlink(folder: Path, fingerprint: str) -> None:
    """Undo the link from a key to its member, also while the server runs.

    \b
    Example:
      knobeln club unlink ourclub FINGERPRINT
    """
    member = _club(folder).unlink(fingerprint)
    terminal.show([_("That key is no longer linked to {member}, and its games do not count.", member=member)])


@club_command.command()
@_folder_argument
@click.option("--listen", metavar="ADDRESS", help="0.0.0.0 opens it to the network.")
@_address_option
@click.option("--port", type=_PORT, metavar="N", help="0 picks a free one.")
def move(folder: Path, listen: str | None, addresses: tuple[str, ...], port: int | None) -> None:
    """Change the club's address, and rewrite the cards.

    Members and games stay. Restart the server afterwards.

    \b
    Example:
      knobeln club move ourclub --listen 0.0.0.0 --address dice.example.org
    """
    club = _club(folder)
    _show_set_up(club, club.move(listen, addresses, port))


@club_command.command()
@options.club
@options.json
def tables(card: Path | None, as_json: bool) -> None:
    """List the open tables, and who waits at them.

    \b
    Example:
      knobeln club tables --club Anna.card
    """
    from knobeln_cli.club.tables import open_tables

    found = open_tables(card := _required(card))
    if as_json:
        terminal.show_json(list(map(text.table_json, found)))
    else:
        terminal.show(text.club_tables(found, card))


@club_command.command()
@options.club
@options.json
def games(card: Path | None, as_json: bool) -> None:
    """List the club's games, the latest first.

    \b
    Example:
      knobeln club games --club Anna.card
    """
    from knobeln_cli.club.games import read_club, read_games

    with terminal.progress(_("Reading games")) as report:
        found, club = read_games(card := _required(card), report).games, read_club(card)
    if as_json:
        terminal.show_json([text.club_game_json(game, club) for game in found])
    else:
        terminal.page(text.club_games(found, club, card))


@club_command.command()
@click.option("--out", "folder", type=_FOLDER, required=True, metavar="DIR", help="Where the logs go.")
@options.club
def fetch(folder: Path, card: Path | None) -> None:
    """Write the club's games as ordinary logs.

    Only what is new is written, and every line is checked.

    \b
    Example:
      knobeln club fetch --out season --club Anna.card
    """
    from knobeln_cli.club.games import read_games

    with terminal.progress(_("Reading games")) as report:
        found = read_games(_required(card), report, folder)
    terminal.show(text.fetched(found.games, set(found.written)))
    terminal.complain(*text.fetch_remarks(found.games, set(found.changed) - set(found.files), folder))


def _required(card: Path | None) -> Path:
    if card is None:
        raise KnobelnError("This needs your club card. Add --club CARD, or set KNOBELN_CLUB.")
    return card


def _club(folder: Path) -> "ClubFolder":
    from knobeln_cli.club.organiser import ClubFolder

    return ClubFolder(folder)


def _show_set_up(club: "ClubFolder", settings: "Settings") -> None:
    terminal.show(text.cards_written([club.card_file(name) for name in settings.members]))
    terminal.show(list(text.where_to_serve(club.path, settings.listen, settings.servers)))
