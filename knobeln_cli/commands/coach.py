"""The commands that help to play better."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

import click
from click.core import ParameterSource
from msgspec.structs import replace

from knobeln_cli import language, terminal
from knobeln_cli.disputes.text import fault_json
from knobeln_cli.disputes.verdicts import STDIN, Verdict, can_read_again, read_log
from knobeln_cli.language import _
from knobeln_cli.players.bot import LEVELS, computer_players
from knobeln_cli.text import Text
from knobeln_cli.wording.card import named_box
from knobeln_events import Audit, Box, KnobelnError, new_game
from knobeln_events.game.decide import View
from knobeln_events.game.names import seats_called
from knobeln_events.game.rules import JOKERS, MOST_PLAYERS, THROWS, UPPER_BOXES, Dice, Rules
from knobeln_events.journal import make_folder
from knobeln_events.verify.history import History

from . import options
from .options import GAME, named_player, open_console, print_fault, read, required_files, sound_part

Result = TypeVar("Result")
Work = Callable[[Path, History, Sequence[int]], Result]  # on a game, for a named player's seats or none
Done = tuple[Verdict, Result | None]  # None if the file has no game with that player

_FEWEST_FOR_WORKERS = 8


@click.command("advise")
@click.argument("dice", nargs=-1, metavar="[DICE]")
@options.number("--throw", 1, THROWS, default=1, show_default=True, help="Which throw this was.")
@options.rules
@options.number("--jokers", 0, JOKERS, help="Jokers left. By default as many as a game starts with.")
@click.option("--filled", default="", metavar="BOX,BOX", help="The boxes that are filled.")
@click.option("--upper", type=int, metavar="POINTS", help="The total of the filled upper boxes.")
@click.option("--yatzy", type=int, metavar="POINTS", help="The points in the filled Yatzy box.")
@click.option("--game", type=GAME, metavar="GAME", help="Take the position from a log, and show win chances.")
@options.number("--line", 1, help="The position after this line. By default the last.")
@options.json
@click.pass_context
def advise_command(
    ctx: click.Context,
    dice: tuple[str, ...],
    throw: int,
    rules: Rules,
    jokers: int | None,
    filled: str,
    upper: int | None,
    yatzy: int | None,
    game: Path | None,
    line: int | None,
    as_json: bool,
) -> int:
    """Show the best moves in any position.

    \b
    Examples:
      knobeln advise 13356
      knobeln advise 22256 --throw 3 --jokers 1 --filled sixes,chance --upper 18
      knobeln advise 44446 --rules american --filled yatzy --yatzy 50
      knobeln advise --game anna-bo --line 42
    """
    if game is not None:
        sources = map(ctx.get_parameter_source, ("throw", "rules", "jokers", "filled", "upper", "yatzy"))
        if dice or ParameterSource.COMMANDLINE in sources:
            raise KnobelnError(
                "--game takes the position from the log. Leave out the dice, --throw, --rules, --jokers, "
                "--filled, --upper and --yatzy."
            )
        return _advise_in_game(game, line, as_json)
    if line is not None:
        raise KnobelnError("--line is a line of a log. Name the log with --game.")
    if not dice:
        raise KnobelnError("Give five dice, as in 13356, or a log with --game.")
    from knobeln_cli.coach.advice import show_for_points
    from knobeln_cli.solver.states import described_card

    thrown, boxes = _dice(" ".join(dice)), _boxes(filled)
    card = described_card(boxes, upper or 0, rules.jokers if jokers is None else jokers, rules, yatzy or 0)
    show_for_points(View(0, (card,), thrown, throw), as_json)
    if upper is None and boxes.intersection(UPPER_BOXES):
        assumed = _("This assumes --upper 0. Give the total of the filled upper boxes if it is more.")
        terminal.complain(assumed)
    if yatzy is None and rules.extra and Box.YATZY in boxes:
        most = rules.possible_points(Box.YATZY)[-1]
        assumed = _("This assumes --yatzy 0. If that box holds points, say so: --yatzy {points}", points=most)
        terminal.complain(assumed)
    return 0


def _advise_in_game(file: Path, line: int | None, as_json: bool) -> int:
    from knobeln_cli.coach.advice import show_in_game

    found = read(file)
    history = sound_part(found)
    try:
        show_in_game(_until(history, line) if line else history, as_json)
    except KnobelnError:
        if not found.fault:
            raise
    return print_fault(found)


def _until(history: History, line: int) -> History:
    if line > (last := history.lines[-1].number):
        raise KnobelnError("The log's last sound line is {last}. Choose an earlier one.", last=last)
    return history.until(line)


def _dice(text: str) -> Dice:
    digits = re.sub(r"[\s,]", "", text)
    if not re.fullmatch("[1-6]{5}", digits):
        raise KnobelnError('"{text}" is no throw. Give five faces from 1 to 6, as in 13356.', text=text[:30])
    return tuple(sorted(map(int, digits)))


def _boxes(text: str) -> set[Box]:
    boxes = [named_box(name) for name in text.split(",") if name.strip()]
    for box in boxes:
        if boxes.count(box) > 1:
            raise KnobelnError("--filled names {box} twice. A box is filled only once.", box=box)
    return set(boxes)


class _Games:
    """What `review` or `retry` is given. Among several, a bad file is named, and the rest go on."""

    def __init__(self, games: Sequence[Path], player: str | None) -> None:
        self.files, self.player, self.exit_code = required_files(games), player, 0
        self.several = len(games) > 1 or self.files != list(games)

    def only(self, as_json: bool = False) -> tuple[Audit, History, list[int]]:
        """The one game, and the seat of the player if one is named."""
        found = read(self.files[0])
        history = sound_part(found, as_json)
        name = named_player(self.player, history.game)
        return found, history, [history.game.names.index(name)] if name else []

    def each(self, work: Work[Result], *, shared: bool, bar: bool = True) -> Iterator[Done[Result]]:
        """With `shared`, many files go to all cores."""
        from knobeln_cli.workers import in_workers

        task, files = partial(_in_file, work, self.player, language.current()), self.files
        shared = shared and len(files) >= _FEWEST_FOR_WORKERS and all(map(can_read_again, files))
        results = in_workers(task, files) if shared else (task(file) for file in files)
        complaints, missing = list[str](), self.player is not None
        with closing(results), terminal.progress(_("Reading games")) as report:
            for at, (verdict, result) in enumerate(results):
                if bar:
                    report(at, len(files))
                reasons = filter(None, [*verdict.warnings, verdict.problem])
                complaints += (_("{file}: {reason}", file=verdict.file, reason=why) for why in reasons)
                self.exit_code, missing = max(self.exit_code, verdict.exit_code), missing and result is None
                yield verdict, result
        terminal.complain(*complaints)
        if missing:
            raise KnobelnError("Nobody in these games is called {name}.", name=self.player)


def _in_file(work: Work[Result], player: str | None, tongue: str, file: Path) -> Done[Result]:
    language.choose(tongue)
    try:
        found = read_log(file)
    except KnobelnError as error:
        return Verdict(file, None, (), error=error.sentence), None
    verdict, history = Verdict(file, fault=found.fault, warnings=found.warnings), found.history
    seats = seats_called(player, history.game.names) if history and player is not None else []
    return verdict, work(file, history, seats) if history and (seats or player is None) else None


@click.command("review")
@options.games_argument
@options.player
@click.option("--moves", "all_moves", is_flag=True, help="List every move, with what it cost.")
@options.json
def review_command(games: tuple[Path, ...], player: str | None, all_moves: bool, as_json: bool) -> int:
    """Show where a game turned, and split each total into luck and skill.

    Without GAME it takes the game played last. Over several games, --player sums up what costs that
    player most, their habits and their trend.

    \b
    Examples:
      knobeln review anna-bo
      knobeln review anna-bo --player Bo --moves
      knobeln review games/ --player Anna
    """
    from knobeln_cli.coach import habits, text

    given = _Games(games, player)
    if not given.several:
        found, history, seats = given.only(as_json)
        if as_json:
            terminal.show_json(text.review_json(history, seats) | {"fault": fault_json(found.fault)})
        else:
            terminal.page(text.review_lines(history, seats, terminal.width(), all_moves=all_moves))
        return print_fault(found)
    if as_json:
        _list_reviews(given)
        return given.exit_code
    results = given.each(partial(habits.in_brief, all_moves), shared=True)
    if briefs := [brief for _verdict, brief in results if brief]:
        lead = [Text(_("For one player's habits and trend, add: --player NAME"), "dim")]
        if player is not None:
            cards = [card for _lines, card in briefs if card]
            lead = habits.summary_lines(cards, len(briefs), terminal.width())
        terminal.page([*lead, *(line for lines, _card in briefs for line in lines)])
    return given.exit_code


def _list_reviews(given: _Games) -> None:
    """Printed one by one, so that a large folder needs little memory."""
    terminal.show_bytes(b"[")
    try:
        for at, (verdict, review) in enumerate(given.each(_review_json, shared=True, bar=False)):
            fields = {"file": str(verdict.file), "players": [], **(review or {})}
            fields["fault"] = fault_json(verdict.fault)
            fields |= {"error": str(verdict.error)} if verdict.error else {}
            terminal.show_bytes(f"{', ' if at else ''}{terminal.json_text(fields)}".encode())
    finally:
        terminal.show_bytes(b"]\n")


def _review_json(file: Path, history: History, seats: Sequence[int]) -> dict[str, object]:
    from knobeln_cli.coach.text import review_json

    return review_json(history, seats)


@click.command("retry")
@options.games_argument
@options.number("--line", 1, help="Play on from the position after this line.")
@click.option("--player", metavar="NAME", help="Whose seat you take.")
@options.plain
def retry_command(games: tuple[Path, ...], line: int | None, player: str | None, plain: bool) -> int:
    """Try a game's decisions again, and see what if.

    You are asked the costliest decisions one by one, and get a score. They come from a folder, several
    games, or else the game played last. With --line you play on from there, against computer players.
    No log is changed.

    \b
    Examples:
      knobeln retry games/ --player Anna
      knobeln retry anna-bo --line 42
    """
    from knobeln_cli.play.retry import drill, mistakes_in, play_on, quiz

    if STDIN in games:
        raise KnobelnError("Your moves come from standard input, so give the game as a file.")
    given = _Games(games, player)
    if given.several:
        if line is not None:
            raise KnobelnError("--line is a line of one game. Name that game alone.")
        results = given.each(mistakes_in, shared=False)
        drill((each for _verdict, mistakes in results for each in mistakes or ()), open_console(plain))
        return given.exit_code
    found, history, seats = given.only()
    if not history.game.source.has_throws:
        raise KnobelnError("A pad records no throws, so there is no decision to retry. Try: knobeln review")
    if line is None:
        quiz(given.files[0], history, seats, open_console(plain))
        return print_fault(found)
    earlier = _until(history, line)
    (seat, *_others), game = seats or [earlier.game.seat], earlier.game
    if game.over or seat in game.resigned or game.cards[seat].full:
        raise KnobelnError("No turn is left to play after line {line}. Choose an earlier one.", line=line)
    play_on(history, earlier, seat, open_console(plain))
    return print_fault(found)


def _refuse_nan(ctx: click.Context, param: click.Parameter, seconds: float | None) -> float | None:
    if seconds != seconds:  # it passes every range
        raise click.BadParameter("")
    return seconds


@click.command("simulate")
@options.number("--games", 1, 10**9, required=True, help="How many seeds to play.")
@click.option("--seed", required=True, metavar="TEXT", help="The same seed gives the same games.")
@options.bot
@options.rules
@options.jokers
@click.option(
    "--duplicate", is_flag=True, help="Play each seed once for each rotation of the seats, to even out luck."
)
@click.option("--round-robin", is_flag=True, help="Rank any number of bots. Each pair plays each seed twice.")
@click.option(
    "--move-seconds",
    type=click.FloatRange(0.001, 86400),
    callback=_refuse_nan,
    metavar="N",
    help="The time that a bot file has for a move. By default there is no limit.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Keep each game as a log in this folder.",
)
@options.json
def simulate_command(
    games: int,
    seed: str,
    bots: tuple[str, ...],
    rules: Rules,
    jokers: int,
    duplicate: bool,
    round_robin: bool,
    move_seconds: float | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Let computer players play many games.

    By default two experts play. One --bot alone plays against itself.

    \b
    Examples:
      knobeln simulate --games 1000 --seed test --bot club --bot expert
      knobeln simulate --games 1000 --seed test --bot mine.py --bot champion --duplicate
      knobeln simulate --games 200 --seed test --round-robin --bot a.py --bot b.py --bot club
    """
    from knobeln_cli.players.contests import Contest, contest_json, contest_lines, play_contest
    from knobeln_cli.solver.waiting import wait_for_solver

    bots = bots if len(bots) > 1 else (bots or ("expert",)) * 2
    if len(bots) > MOST_PLAYERS and not round_robin:
        raise KnobelnError(
            "A game seats at most {most} players. To rank more, add --round-robin.", most=MOST_PLAYERS
        )
    players = tuple(computer_players(bots))
    start = replace(new_game(players[:2], seed=seed, jokers=jokers, rules=rules), players=players)
    contest = Contest(start, bots, games, duplicate, round_robin, move_seconds, out)
    files = dict.fromkeys(bot for bot in bots if bot not in LEVELS)
    analysing = [_try_file(file, move_seconds, round_robin) for file in files]
    if out:
        make_folder(out)
        for number in range(1, games + 1):
            for seating in contest.seatings:
                if (path := contest.log_path(number, seating)) and os.path.lexists(path):
                    raise KnobelnError("{file} exists already. Choose another folder.", file=path)
    # Here and once, or each bot would solve the game by itself, and on its own time.
    if needs := [LEVELS[bot].plays_to_win for bot in bots if bot in LEVELS] + [True] * any(analysing):
        wait_for_solver(rules, jokers, chances=any(needs))
    with terminal.progress(_("Playing")) as report:
        tallies = play_contest(contest, report)
    if as_json:
        terminal.show_json(contest_json(contest, tallies))
    else:
        terminal.page(contest_lines(contest, tallies, terminal.width()))


def _try_file(file: str, move_seconds: float | None, may_fail: bool) -> bool:
    """Names a broken file before any wait. True if the bot uses the solver."""
    from knobeln_cli.players.file_bot import FileBot

    bot = FileBot(file, move_seconds)
    with suppress(*[KnobelnError] * may_fail):
        bot.load()
        bot.close()
    return bot.uses_solver
