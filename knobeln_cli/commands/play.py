"""The commands that start a game, or go on with one."""

import sys
from contextlib import suppress
from datetime import date
from itertools import islice
from pathlib import Path

import click
from click.core import ParameterSource

from knobeln_cli import terminal
from knobeln_cli.disputes.copies import verify_files
from knobeln_cli.disputes.text import listing, listing_json
from knobeln_cli.disputes.verdicts import STDIN
from knobeln_cli.keeper import KeptLog, refuse_cut, start_log
from knobeln_cli.language import _
from knobeln_cli.play import menu
from knobeln_cli.play.console import Console, Leave
from knobeln_cli.play.loop import play_evening, rematch, result, resume_command
from knobeln_cli.players.bot import computer_players, is_bot_file, seated_bots
from knobeln_cli.userdata import last_played, latest_unfinished, new_log, saved_games, saved_with, short_name
from knobeln_cli.wording.rules import rules_text
from knobeln_events import Audit, Game, GameStarted, KnobelnError, Player, Reopen, new_game
from knobeln_events.errors import N_, FaultyLog
from knobeln_events.game.rules import FEWEST_PLAYERS, Rules
from knobeln_events.game.state import SOURCES
from knobeln_events.journal import NotNow, free_name
from knobeln_events.verify.history import History

from . import options
from .options import DATE, GAME, NEW_FILE, open_console, print_fault, read, sound_part


@click.command("play")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@options.bot
@click.option("--seed", metavar="TEXT", help="Fix the dice: the same seed gives the same throws.")
@options.rules
@options.jokers
@click.option(
    "--pad", is_flag=True, help="Keep score for real dice, one short line a turn. Takes more players."
)
@click.option("--date", "day", type=DATE, help="Copy a paper sheet of this day onto a pad.")
@click.option("--real-dice", is_flag=True, help="Record every throw of real dice.")
@options.coach
@options.log
@options.plain
@click.pass_context
def play_command(
    ctx: click.Context,
    names: tuple[str, ...],
    bots: tuple[str, ...],
    seed: str | None,
    rules: Rules,
    jokers: int,
    pad: bool,
    day: date | None,
    real_dice: bool,
    coach: bool,
    log_file: Path | None,
    plain: bool,
) -> int:
    """Start a game, or a score pad for real dice.

    With no names it asks how to play, and who. One name alone gets a computer opponent. Every move is saved
    at once.

    \b
    Examples:
      knobeln play Anna Bo
      knobeln play Anna --bot expert --coach
      knobeln play Anna Bo Cleo --pad --rules yatzy
    """
    console = open_console(plain)
    if pad and coach:
        raise KnobelnError("A pad records no throws, so there is nothing to coach. Leave out --coach.")
    if any(name.lower().endswith((".csv", ".tsv", ".xlsx", ".ods")) for name in names):
        raise KnobelnError("To bring in a whole score sheet, use: knobeln import SHEET")

    def begin(start: GameStarted) -> int:
        seated = seated_bots(start.players, bots)  # first, so that a broken bot file leaves no log
        try:
            log = start_log(start, log_file, seeded=seed is not None)
        except KnobelnError as error:
            if log_file or isinstance(error, NotNow):
                raise
            log = start_log(start, free_name(Path("knobeln.jsonl")), seeded=seed is not None)
            console.tell(_("{cause} This game is saved here, in {file}", cause=error.sentence, file=log.path))
        return play_evening(log, console, seated, bots, coached=coach)

    if not names and len(bots) < FEWEST_PLAYERS:
        if not console.interactive:
            raise KnobelnError("Name the players, as in: knobeln play Anna Bo")

        def choose_rules() -> tuple[Rules, int]:
            chosen = rules if _given(ctx, "rules") else menu.ask_rules(console)
            return chosen, jokers if _given(ctx, "jokers") else chosen.jokers

        try:
            kind: menu.Way = "pad" if pad or day else "table" if real_dice else "seed"
            if kind == "seed" and not (bots or coach or seed is not None):
                as_before = not (_given(ctx, "rules") or _given(ctx, "jokers"))
                unfinished = unfinished_game() if as_before and not log_file else None
                kind = menu.ask_way(console, unfinished, menu.last_table() if as_before else None)
            if isinstance(kind, Game):
                return begin(rematch(kind, first=0))
            if isinstance(kind, Path):
                return int(ctx.invoke(resume, game=kind, plain=plain))
            if (source := SOURCES[kind]).live:
                from .seating import host_or_join

                return host_or_join(console, choose_rules, log_file)
            rules, jokers = choose_rules()
            names = menu.ask_names(console, source, len(bots))
            if len(names) == 1 and not bots:
                bots = (menu.ask_level(console),)
        except Leave:
            return 0
        pad, real_dice = source.pad, real_dice or source.typed
    if len(names) == 1 and not bots and not pad:
        bots = ("club",)
    players: list[str | Player] = [*names, *computer_players(bots, names)]
    start = new_game(players, seed=seed, jokers=jokers, real_dice=real_dice, pad=pad, rules=rules, date=day)
    return begin(start)


def _given(ctx: click.Context, option: str) -> bool:
    return ctx.get_parameter_source(option) is not ParameterSource.DEFAULT


@click.command("resume")
@click.argument("game", type=GAME, required=False)
@click.option("--invite", metavar="INVITE", help="In a live game, dial this invite instead of the old one.")
@click.option("--log", "log_file", type=NEW_FILE, help="Go on from the log's sound part in this new file.")
@click.option(
    "--bot", "bots", multiple=True, metavar="FILE.py", help="The file of a bot that plays in this game."
)
@click.option("--reopen", is_flag=True, help="Let a closed pad take corrections, until it is closed again.")
@options.coach
@options.plain
def resume(
    game: Path | None,
    invite: str | None,
    log_file: Path | None,
    bots: tuple[str, ...],
    reopen: bool,
    coach: bool,
    plain: bool,
) -> int:
    """Go on with a saved game.

    By default it is the unfinished one that was played last. A log that is faulty, or wrapped in a mail
    or an archive, is never added to.

    \b
    Examples:
      knobeln resume
      knobeln resume anna-bo
      knobeln resume anna-bo --reopen
    """
    named = game is not None
    if game is None and reopen:
        game = last_played()
    elif game is None:
        if (unfinished := unfinished_game()) is None:
            raise KnobelnError("No saved game is unfinished. Start one with: knobeln play")
        game, _game = unfinished
    found, console = read(game), open_console(plain)
    history = sound_part(found)
    if reopen and not history.game.source.correctable:
        raise KnobelnError("Only a score pad can be reopened, and {file} is not one.", file=game)
    finished = history.game.finished and not reopen
    if invite and not history.game.source.live:
        raise KnobelnError("This is not a live game. Leave out --invite.")
    if stray := next((bot for bot in bots if not is_bot_file(bot)), None):
        raise KnobelnError("The log knows its levels. Leave out --bot {level}.", level=stray)
    seated = [] if finished else seated_bots(history.game.start.players, bots)
    if found.fault or found.undone:
        print_fault(found)
    needs_copy = found.fault or ((found.undone or game == STDIN) and not finished)
    if needs_copy and log_file is None:
        _offer_new_file(game, found, console)
    if needs_copy or log_file:
        with new_log(history.lines, log_file) as copy:
            game = copy.path
    elif finished and history.game.start.keeper:
        refuse_cut(history, game)  # a pad may have been reopened since
    if finished:
        terminal.show(result(history, game, terminal.width()))
        if history.game.source.live:
            from .seating import send_last_line

            send_last_line(history)
        return 0
    with KeptLog(game, fork=bool(needs_copy or log_file)) as log:
        if log.set_aside:
            console.tell(_("A crash left half a line. It is kept in {file}", file=log.set_aside))
        for other, saved in saved_with(log.history) if named and not log_file else ():
            if len(saved.lines) > len(log.history.lines):
                console.tell(_("This is an old copy of the saved game {name}.", name=short_name(other)))
        if reopen and log.game.finished:
            log.play(Reopen())
        if not log.game.source.live:
            for player, bot in zip(log.game.start.players, seated, strict=True):
                if player.bot and not bot:
                    note = N_("There is no level {level}, so you play for {player}.")
                    console.tell(_(note, level=player.bot, player=player.name))
            return play_evening(log, console, seated, bots, coached=coach)
        from .seating import resume_live

        return resume_live(log, console, invite)


def unfinished_game() -> tuple[Path, Game] | None:
    return latest_unfinished(_has_seat)


def _has_seat(history: History) -> bool:
    from knobeln_cli.live.seat_file import has_seat

    return has_seat(history.game.start)


def _offer_new_file(game: Path, found: Audit, console: Console) -> None:
    line = sound_part(found).lines[-1].number
    with suppress(Leave):
        if console.interactive and console.confirm(_("Go on from line {line} in a new file?", line=line)):
            return
    complaint = N_("Nothing was changed. To go on from line {line} in a new file: {command}")
    kind = FaultyLog if found.fault else KnobelnError
    raise kind(complaint, line=line, command=f"{resume_command(game)} --log NEW.jsonl")


_LATEST = 20


@click.command("list")
@click.option("--all", "everything", is_flag=True, help="At a terminal too, show every game.")
@options.json
def list_command(everything: bool, as_json: bool) -> None:
    """List the saved games, the latest first.

    Their names work wherever a GAME is asked for. A terminal shows only the latest ones.

    \b
    Example:
      knobeln list
    """
    games = saved_games()
    if everything or as_json or not terminal.is_screen(sys.stdout):
        with terminal.progress(_("Reading games")) as report:
            found = verify_files(list(games), (), (), report)
    else:
        found = verify_files(list(islice(games, _LATEST)), (), (), lambda done, total: None)
    if as_json:
        terminal.show_json([listing_json(verdict) for verdict in found])
    else:
        terminal.show(listing(found) if found else [_("No game is saved yet. Start one with: knobeln play")])
    if older := sum(1 for _game in games):
        terminal.show([_("Older games: {count}. To see them: knobeln list --all", count=older)])


@click.command("rules")
@options.rules
@click.option(
    "--toml", is_flag=True, help="Print them as a file of house rules, to change and give to --rules."
)
def rules_command(rules: Rules, toml: bool) -> None:
    """Show the rules.

    \b
    Examples:
      knobeln rules --rules kniffel
      knobeln rules --rules kniffel --toml > ours.toml
      knobeln rules --rules ours.toml --lang da
    """
    if toml:
        from knobeln_cli.wording.house import rules_toml

        terminal.show(list(rules_toml(rules)))
    else:
        terminal.page(rules_text(rules, rules.jokers, terminal.width()))
