"""Ask what is needed to host or join, for those who have not typed it."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from knobeln_cli import terminal
from knobeln_cli.club.text import club_tables, table_line
from knobeln_cli.language import _, say
from knobeln_cli.play.console import Console, Leave
from knobeln_cli.play.words import is_quit
from knobeln_events import KnobelnError
from knobeln_events.game.names import validate_name
from knobeln_events.game.rules import FEWEST_PLAYERS, MOST_PLAYERS, Rules

from .addresses import DIRECT_PORT, EVERY_ADDRESS
from .game import for_club_host, for_direct_host, for_guest, host_game, join_game
from .messages import Offer

_Answer = TypeVar("_Answer")


def host_or_join(
    console: Console, choose_rules: Callable[[], tuple[Rules, int]], log_file: Path | None
) -> int:
    """`choose_rules` gives the rules and the jokers, and only a host is asked. Returns the exit code."""
    card = Path(text) if (text := os.environ.get("KNOBELN_CLUB")) else None

    def name() -> str:
        return member_name(card) if card else _ask(console, _("Your name:"), validate_name)

    def join_by_invite() -> int:
        transport = _ask(console, _("The host's invite:"), lambda invite: for_guest(card, invite))
        return join_game(console, transport, name(), log_file)

    def join_at(club: Path) -> int:
        return join_game(console, for_guest(club, choose_table(console, club)), name(), log_file)

    def host(club: Path | None) -> int:
        counts = range(FEWEST_PLAYERS, MOST_PLAYERS + 1)
        seats = counts[
            console.choose(_("How many will play?"), [_("{count} players", count=n) for n in counts])
        ]
        rules, jokers = choose_rules()
        offer, player = Offer(seats, rules.name, jokers), name()
        transport = for_club_host(club, offer) if club else for_direct_host(EVERY_ADDRESS, DIRECT_PORT)
        return host_game(console, transport, player, offer, log_file)

    ways: dict[str, Callable[[], int]] = {}
    if card:
        ways[_("Join an open table at your club")] = lambda: join_at(card)
        ways[_("Open a table at your club")] = lambda: host(card)
    ways[_("Join with an invite")] = join_by_invite
    ways[_("Host a game for others on this network")] = lambda: host(None)
    question = _("One of you hosts, and the others join.")
    if not card:
        question += " " + _("From different homes you need a club: see knobeln club --help.")
    return list(ways.values())[console.choose(question, list(ways))]()


def member_name(card: Path) -> str:
    from knobeln_cli.club.broker import read_card

    return read_card(card).member


def choose_table(console: Console, card: Path) -> str:
    """The invite of the only open table, or of the one that a person picks."""
    from knobeln_cli.club.tables import open_tables

    tables = open_tables(card)
    if not tables:
        raise KnobelnError("No table is open. Open one with: knobeln host --open")
    if len(tables) == 1:
        return tables[0].invite
    if not console.interactive:
        terminal.complain(*club_tables(tables)[:-1])
        raise KnobelnError("Several tables are open. Give the invite of one.")
    return tables[console.choose(_("Which table?"), list(map(table_line, tables)))].invite


def _ask(console: Console, prompt: str, check: Callable[[str], _Answer]) -> _Answer:
    while not is_quit(line := console.read(prompt + " ").strip()):
        try:
            return check(line)
        except KnobelnError as error:
            terminal.complain(say(error.sentence))
    raise Leave
