"""The commands that look back on games: replay, watch, report, stats and import."""

import math
import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from knobeln_cli import Progress, terminal
from knobeln_cli.disputes.audit import conclusion, game_json
from knobeln_cli.disputes.copies import copies_in
from knobeln_cli.disputes.ruling import doubtful_receipts, ruling_findings
from knobeln_cli.disputes.text import receipt_finding, ruling_text
from knobeln_cli.disputes.verdicts import STDIN, Verdict, can_read_again, contents
from knobeln_cli.language import _, say
from knobeln_cli.text import Text
from knobeln_cli.userdata import games_folder, saved_games
from knobeln_cli.wording.card import card
from knobeln_cli.wording.story import shown_seed, story
from knobeln_events import Audit, Box, KnobelnError
from knobeln_events.errors import Stopped
from knobeln_events.game.names import folded
from knobeln_events.game.rules import JOKERS, Rules
from knobeln_events.verify.changes import changes
from knobeln_events.verify.claims import Claim
from knobeln_events.verify.timeline import Timeline

from . import options
from .options import (
    DATE,
    GAME,
    NEW_FILE,
    RULE_SET,
    files_of,
    named_player,
    print_fault,
    read,
    required_files,
    show_game,
    sound_part,
)

if TYPE_CHECKING:
    from knobeln_cli.club.text import Club

_LOOK_EVERY = 0.1  # seconds
_PATIENCE_OF_A_PIPE = 10  # seconds, for a club's game whose versions cannot be told apart


@click.command("replay")
@options.game_argument
@click.option("--round", type=click.IntRange(1, len(Box)), metavar="N", help="Only this round.")
@options.player
@click.option("--step", is_flag=True, help="Move forward and back by key.")
@click.option("--until", type=click.IntRange(1), metavar="LINE", help="Stop at this line of the log.")
@options.json
def replay_command(
    game: Path, round: int | None, player: str | None, step: bool, until: int | None, as_json: bool
) -> int:
    """Tell a game turn by turn, and show its card.

    Without GAME, it is the one played last.

    \b
    Examples:
      knobeln replay anna-bo --step
      knobeln replay anna-bo --player Anna --until 42
    """
    found = read(game)
    history = sound_part(found, as_json)
    seed = shown_seed(history.game)
    if until:
        history = history.until(until)
    shown, player = history.game, named_player(player, history.game)
    told = [t for t in Timeline(history).turns if round in (None, t.round) and player in (None, t.player)]
    if as_json:
        facts = game_json(game, shown, shown.names, told, found.fault, changes(history))
        terminal.show_json(facts | {"seed": seed})
    elif step and told and terminal.is_screen(sys.stdin) and terminal.is_screen(sys.stdout):
        from knobeln_cli.screen.viewer import step_through

        step_through(told)
    else:
        width = terminal.width()
        moment = [_("The card at line {line}:", line=history.lines[-1].number)] if until else []
        final: list[Text | str] = ["", *moment, *card(shown, width)]
        parts = story(told, shown.names, width), final, conclusion(shown, changes(history))
        return show_game(found, shown, parts)
    return print_fault(found)


@click.command("watch")
@click.argument("game", type=GAME)
@options.club
@options.plain
def watch_command(game: Path, card: Path | None, plain: bool) -> int:
    """Follow a game as it is played.

    GAME is a log on this machine, or the id of a club's game. A terminal shows the usual screen, with
    everyone's chance to win. A pipe gets each event as it comes.

    \b
    Examples:
      knobeln watch anna-bo
      knobeln watch 3f9a1c --club Anna.card
    """
    from knobeln_cli.screen.viewer import watch

    is_local = game == STDIN or os.path.lexists(game)
    updates = _from_club(card, str(game)) if card and not is_local else _from_file(game)
    return print_fault(watch(updates, plain))


def _from_file(path: Path) -> Iterator[Audit]:
    state, seen = _state(path), list[str]()
    while True:
        found = read(path)
        hashes = [line.hash for line in found.history.lines] if found.history else []
        if not found.fault and hashes[: len(seen)] != seen:
            raise Stopped("Lines that were shown have changed or gone, so {file} was rewritten.", file=path)
        yield found
        if state is None:
            return  # a pipe, which has been read to its end
        while (new := _state(path)) == state:
            time.sleep(_LOOK_EVERY)
        state, seen = new, hashes


def _state(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):  # reading it will name the cause
        if can_read_again(path):
            stat = path.stat()
            return stat.st_size, stat.st_mtime_ns
    return None


def _from_club(card: Path, id: str) -> Iterator[Audit]:
    from knobeln_cli.club.games import find_game, follow, read_games

    with terminal.progress(_("Reading games")) as report:
        games = read_games(card, report).games
    patience = math.inf if terminal.is_screen(sys.stdout) else _PATIENCE_OF_A_PIPE
    return follow(card, find_game(games, id, card), patience)


@click.command("report")
@options.games_argument
@click.option("--out", type=NEW_FILE, required=True, help="The HTML file to write.")
@options.claim
@options.receipt
def report_command(games: tuple[Path, ...], out: Path, claims: list[Claim], receipts: list[str]) -> int:
    """Write a game as one HTML page, to send to anyone.

    By default it is the game played last. The page carries the log. With several copies of it, a claim or a
    receipt, the page opens with the ruling.

    \b
    Examples:
      knobeln report --out christmas.html
      knobeln report mine.jsonl theirs.jsonl --out ruling.html --claim Anna=231
    """
    from knobeln_cli.pages.game import main_copy, page
    from knobeln_cli.pages.render import save_page

    copies = copies_in(required_files(games), claims, receipts)
    verdicts = [verdict for verdict, _log in copies]
    verdict = main_copy(verdicts)
    save_page(out, page(copies))
    terminal.show([*_conclusions(verdict), _("The report is in {file}", file=out)])
    for each in verdicts:
        named = f"{each.file}: " if verdicts[1:] else ""
        problem = [Text(named + say(each.problem), "bad")] if each.problem else []
        terminal.complain(*(named + say(warning) for warning in each.warnings), *problem)
    return max(each.exit_code for each in verdicts)


def _conclusions(verdict: Verdict) -> list[str]:
    if comparison := verdict.comparison:
        findings = [ruling_findings(comparison)[0], *doubtful_receipts(comparison)]
    else:
        findings = [receipt_finding(check, verdict) for check in verdict.receipts]
    return [*(each.text for each in findings), *map(ruling_text, (comparison or verdict).rulings)]


@click.command("stats")
@click.argument("games", nargs=-1, type=GAME, metavar="[GAME]...")
@click.option("--since", type=DATE, help="Only games started on or after this day, such as 2026-12-24.")
@click.option("--until", type=DATE, help="Only games started on or before this day.")
@click.option("--rules", type=RULE_SET, metavar="RULES", help="Only games under these rules.")
@click.option("--jokers", type=click.IntRange(0, JOKERS), metavar="N", help="Only games with N jokers.")
@click.option("--same", multiple=True, metavar="NAME=NAME", help="Count the first name as the second.")
@click.option("--skill", is_flag=True, help="Add the mean points that mistakes cost in a game.")
@click.option("--all", "everything", is_flag=True, help="Show every game and pair, and the dice table.")
@options.typed_club
@click.option("--out", type=NEW_FILE, help="Also write the season as one HTML page.")
@options.json
@click.option("--csv", "as_csv", is_flag=True, help="Print a table for a spreadsheet.")
@click.option("--cards", is_flag=True, help="Print every card as a row for a spreadsheet.")
@click.option("--semicolons", is_flag=True, help="Print it as a Danish or German spreadsheet expects.")
def stats_command(
    games: tuple[Path, ...],
    same: tuple[str, ...],
    skill: bool,
    everything: bool,
    card: Path | None,
    out: Path | None,
    as_json: bool,
    as_csv: bool,
    cards: bool,
    semicolons: bool,
    **selection: Any,
) -> None:
    """Show the league table, and test the dice.

    By default it covers all saved games, or with --club the club's. A sound game counts once, as soon
    as its ranks cannot change.

    \b
    Examples:
      knobeln stats --since 2026-12-01 --same Ana=Anna
      knobeln stats --club Anna.card --out season.html
      knobeln stats christmas/ --csv > records.csv
    """
    from knobeln_cli.league import text
    from knobeln_cli.league.records import Stats
    from knobeln_cli.league.season import Roster, Selection, read_season

    if as_json + as_csv + cards > 1 or (as_json and semicolons):
        raise KnobelnError("Choose one of --json, --csv and --cards.")
    roster = Roster(same)
    with terminal.progress(_("Reading games")) as report:
        files, club = _season_files(games, card, report)
        if club:
            roster.members, roster.hosted = club.owners, club.hosted
        season = read_season(files, Selection(**selection), roster, skill, report)
    stats, remarks = Stats(season), text.remarks(season)
    if out:
        from knobeln_cli.pages.render import save_page
        from knobeln_cli.pages.season import season_page

        save_page(out, season_page(stats))
    if as_json:
        terminal.show_json(text.stats_json(stats, skill))
        remarks = []
    elif cards:
        terminal.show_bytes(text.cards_csv(stats, semicolons))
    elif as_csv or semicolons:
        terminal.show_bytes(text.stats_csv(stats, skill, semicolons))
        if stats.kinds[1:]:
            kind = stats.kinds[0].title
            remarks.append(_("The points cover only the kind of game played most: {kind}.", kind=kind))
    else:
        terminal.page(text.stats_lines(stats, everything=everything))
    for name in (pair.partition("=")[0] for pair in same):
        if folded(name) not in season.names:
            remarks.append(_("Nobody in these games is called {name}. Check --same.", name=name))
    terminal.complain(*remarks, *([_("The season's page is in {file}", file=out)] if out else []))


def _season_files(
    games: Sequence[Path], card: Path | None, report: Progress
) -> tuple[list[Path], "Club | None"]:
    """The logs to read and the club that they are to count at."""
    for game in games:
        if game != STDIN and not game.exists():
            read(game)  # raises, and names the cure
    if card is None:
        return files_of(games) if games else sorted(saved_games()), None
    from knobeln_cli.club.games import read_club, read_games

    return files_of(games) if games else read_games(card, report, logs=True).files, read_club(card)


@click.command("import")
@click.argument("sheets", nargs=-1, required=True, type=click.Path(readable=False), metavar="SHEET...")
@click.option("--rules", type=RULE_SET, metavar="RULES|FILE.toml", help="By default, the sheet's boxes tell.")
@click.option("--date", "day", type=DATE, help="The day of games that the sheet does not date.")
@click.option("--out", type=click.Path(file_okay=False), metavar="DIR", help="Save them there.")
@options.json
def import_command(
    sheets: tuple[str, ...], rules: Rules | None, day: date | None, out: str | None, as_json: bool
) -> int:
    """Check the sums of score sheets, and save their games.

    A SHEET is a CSV, TSV, xlsx or ods file, or - for cells that you paste. It has the boxes down the side
    and the players across, or a card in each row.

    \b
    Examples:
      knobeln import christmas.xlsx
      knobeln import - --rules kniffel --date 2026-11-03
    """
    from knobeln_cli.sheets.games import Shelf, import_json, import_lines, read_games

    if "-" in sheets and terminal.is_screen(sys.stdin):
        terminal.complain(_("Paste the cells, then press Enter and Ctrl-D (on Windows, Ctrl-Z and Enter)."))
    files = []
    for sheet in sheets:  # all of them, before anything is saved
        try:
            files.append(read_games(sheet, contents(Path(sheet)), rules, day))
        except KnobelnError as error:
            raise KnobelnError("{file}: {reason}", file=sheet, reason=error) from None
    shelf = Shelf(Path(out or games_folder()))
    with terminal.progress(_("Saving games")) as report:
        for games in files:
            shelf.save(games, report)
    games = [game for games in files for game in games]
    if as_json:
        terminal.show_json(import_json(games))
    else:
        terminal.show(import_lines(games))
    return 0 if all(game.all_right for game in games) else 1
