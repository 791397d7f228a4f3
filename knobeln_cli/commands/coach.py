"""The commands that help to play better."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click
from click.core import ParameterSource
from msgspec.structs import replace

from knobeln_cli import language, terminal
from knobeln_cli.disputes.text import fault_json
from knobeln_cli.disputes.verdicts import STDIN, can_read_again, read_log
from knobeln_cli.language import _, say
from knobeln_cli.players.levels import LEVELS, computer_players
from knobeln_cli.solver.view import View
from knobeln_cli.text import Text
from knobeln_cli.wording.card import named_box
from knobeln_cli.wording.story import heading
from knobeln_events import Box, Game, KnobelnError, new_game
from knobeln_events.errors import Sentence
from knobeln_events.game.names import same_name, seats_called
from knobeln_events.game.rules import JOKERS, MOST_PLAYERS, THROWS, UPPER_BOXES, Dice, Rules
from knobeln_events.journal import make_folder
from knobeln_events.verify.history import History

from .options import (
    GAME,
    bot_option,
    games_argument,
    jokers_option,
    json_option,
    language_option,
    named_player,
    open_console,
    plain_option,
    player_option,
    print_fault,
    read,
    required_files,
    rules_option,
    sound_part,
)

if TYPE_CHECKING:
    from knobeln_cli.coach.habits import Form

_SHOWN = 8


@click.command("advise")
@click.argument("dice", nargs=-1, metavar="[DICE]")
@click.option(
    "--throw",
    type=click.IntRange(1, THROWS),
    default=1,
    show_default=True,
    metavar="N",
    help="Which throw this was.",
)
@rules_option
@click.option(
    "--jokers",
    type=click.IntRange(0, JOKERS),
    metavar="N",
    help="Jokers left. By default as many as a game starts with.",
)
@click.option("--filled", default="", metavar="BOX,BOX", help="The boxes that are filled.")
@click.option("--upper", type=int, metavar="POINTS", help="The total of the filled upper boxes.")
@click.option("--yatzy", type=int, metavar="POINTS", help="What the filled Yatzy box holds: 0 or 50.")
@click.option("--game", type=GAME, metavar="GAME", help="Take the position from a log, and show win chances.")
@click.option(
    "--line", type=click.IntRange(1), metavar="N", help="The position after this line. By default the last."
)
@json_option
@language_option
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
    from knobeln_cli.solver.states import described_card

    thrown, boxes = _dice(" ".join(dice)), _boxes(filled)
    card = described_card(boxes, upper or 0, rules.jokers if jokers is None else jokers, rules, yatzy or 0)
    _advise_for_points(View(0, (card,), thrown, throw), as_json)
    if upper is None and boxes.intersection(UPPER_BOXES):
        terminal.complain(
            _("This assumes --upper 0. Give the total of the filled upper boxes if it is more.")
        )
    if yatzy is None and rules.extra and Box.YATZY in boxes:
        terminal.complain(_("This assumes --yatzy 0. If that box holds 50, add: --yatzy 50"))
    return 0


def _advise_for_points(view: View, as_json: bool) -> None:
    from knobeln_cli.coach.advice import option_json, options_grid, rules_lines
    from knobeln_cli.solver.turn import advice
    from knobeln_cli.solver.waiting import wait_for_solver

    wait_for_solver(view.rules, view.card.jokers, chances=False)
    options = advice(view)
    if as_json:
        terminal.show_json(list(map(option_json, options)))
    else:
        terminal.show([*rules_lines(view.rules), *options_grid(options[:_SHOWN])])


def _advise_in_game(file: Path, line: int | None, as_json: bool) -> int:
    from knobeln_cli.coach.advice import advice_lines, chances_lines, move_json, no_choice, position_lines
    from knobeln_cli.solver.chances import ranked_moves, win_chances
    from knobeln_cli.solver.waiting import wait_for_solver

    from .options import print_fault, read, sound_part

    found = read(file)
    whole = sound_part(found)
    if line is not None and line > whole.lines[-1].number:
        if print_fault(found):
            return 1
        raise KnobelnError(
            "The log ends at line {last}, so it has no line {line}.", last=whole.lines[-1].number, line=line
        )
    history = whole if line is None else whole.until(line)
    game = history.game
    if refusal := no_choice(history):
        if game.order_known and not (as_json or game.over):
            wait_for_solver(game.rules, game.start.jokers)
            terminal.show(chances_lines(game, win_chances(game)))
        if print_fault(found):
            return 1
        raise refusal
    wait_for_solver(game.rules, game.start.jokers)
    moves = ranked_moves(game)
    if as_json:
        terminal.show_json(list(map(move_json, moves)))
    else:
        terminal.show([*position_lines(history), ""])
        terminal.show(advice_lines(moves, game.card.total, _SHOWN, terminal.width()))
    return print_fault(found)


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


_FEWEST_FOR_WORKERS = 8


class FileReview(NamedTuple):
    """One of several games, ready to print."""

    code: int
    complaints: list[Sentence]
    json: dict[str, object]
    lines: list[Text] | None = None  # None if the player is not in it
    form: "Form | None" = None


@click.command("review")
@games_argument
@player_option
@click.option("--moves", "all_moves", is_flag=True, help="List every move, with what it cost.")
@json_option
@language_option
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
    from knobeln_cli.coach.review import review_log
    from knobeln_cli.coach.text import review_json, review_lines
    from knobeln_cli.solver.waiting import wait_for_solver

    files = required_files(games)
    if len(games) > 1 or files != list(games):
        return _review_many(files, player, all_moves, as_json)
    found = read(files[0])
    history = sound_part(found, as_json)
    player = named_player(player, history.game)
    wait_for_solver(
        history.game.rules, history.game.start.jokers, bonus=not as_json and history.game.source.has_throws
    )
    review = review_log(history)
    if as_json:
        terminal.show_json(review_json(review, player, found.fault))
    else:
        lines = review_lines(review, player, terminal.width(), all_moves=all_moves)
        terminal.page([heading(history.game), *lines])
    return print_fault(found)


def _review_many(files: Sequence[Path], player: str | None, all_moves: bool, as_json: bool) -> int:
    from knobeln_cli.coach.habits import summary_lines
    from knobeln_cli.workers import in_workers

    work = partial(_file_review, player, all_moves, as_json, language.current())
    shared = len(files) >= _FEWEST_FOR_WORKERS and all(map(can_read_again, files))
    results = in_workers(work, files) if shared else (work(file) for file in files)
    reviews, complaints = [], list[str]()
    with closing(results), terminal.progress(_("Reading games")) as report:
        for at, (file, each) in enumerate(zip(files, results, strict=True)):
            if as_json:  # printed one by one, so that a large folder needs little memory
                text = terminal.json_text({"file": str(file)} | each.json)
                terminal.show_bytes(f"{', ' if at else '['}{text}".encode())
            else:
                report(at, len(files))
            reviews.append(each._replace(json={}))
            complaints += (_("{file}: {reason}", file=file, reason=why) for why in each.complaints)
    played = [each for each in reviews if each.lines is not None]
    if as_json:
        terminal.show_bytes(b"]\n")
    elif played:
        lead = [Text(_("For one player's habits and trend, add: --player NAME"), "dim")]
        if player is not None:
            lead = summary_lines([each.form for each in played if each.form], len(played), terminal.width())
        terminal.page([*lead, *(line for each in played for line in each.lines or [])])
    terminal.complain(*complaints)
    if player is not None and not played:
        raise KnobelnError("Nobody in these games is called {name}.", name=player)
    return max(each.code for each in reviews)


def _file_review(name: str | None, all_moves: bool, as_json: bool, tongue: str, file: Path) -> FileReview:
    from knobeln_cli.coach.habits import form_of
    from knobeln_cli.coach.review import review_log
    from knobeln_cli.coach.text import brief_lines, review_json
    from knobeln_cli.solver.waiting import wait_for_solver

    language.choose(tongue)
    try:
        found = read_log(file)
    except KnobelnError as error:
        return FileReview(2, [error.sentence], {"players": [], "fault": None, "error": str(error)})
    code, history = int(bool(found.fault)), found.history
    complaints = [*found.warnings, *([found.fault.complaint] if found.fault else [])]
    player = same_name(name, history.game.names) if history and name is not None else None
    if history is None or (name is not None and player is None):
        return FileReview(code, complaints, {"players": [], "fault": fault_json(found.fault)})
    wait_for_solver(history.game.rules, history.game.start.jokers)
    review = review_log(history)
    if as_json:
        return FileReview(code, complaints, review_json(review, player, found.fault), [])
    lines = brief_lines(review, player, all_moves=all_moves)
    form = (
        None if player is None else form_of(review.players[history.game.names.index(player)], history, file)
    )
    return FileReview(code, complaints, {}, [Text(), Text(file, "mark"), heading(history.game), *lines], form)


@click.command("retry")
@games_argument
@click.option(
    "--line", type=click.IntRange(1), metavar="N", help="Play on from the position after this line."
)
@click.option("--player", metavar="NAME", help="Whose seat you take.")
@plain_option
@language_option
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
    from knobeln_cli.play.retry import drill, quiz, retry

    if STDIN in games:
        raise KnobelnError("Your moves come from standard input, so give the game as a file.")
    files = required_files(games)
    if len(games) > 1 or files != list(games):
        if line is not None:
            raise KnobelnError("--line is a line of one game. Name that game alone.")
        codes = [0]
        drill(_seats_in(files, player, codes), open_console(plain))
        return max(codes)
    found = read(files[0])
    history = sound_part(found)
    played = history.game
    if not played.source.has_throws:
        raise KnobelnError("A pad records no throws, so there is no decision to retry. Try: knobeln review")
    seat = played.names.index(name) if (name := named_player(player, played)) else None
    if line is None:
        quiz(files[0], history, _people(played) if seat is None else [seat], open_console(plain))
    else:
        earlier = _position(history, line, seat)
        retry(history, earlier, earlier.game.seat if seat is None else seat, open_console(plain))
    return print_fault(found)


def _seats_in(
    files: Sequence[Path], player: str | None, codes: list[int]
) -> Iterator[tuple[Path, History, Sequence[int]]]:
    """Each game with the seats to ask about. A file with a fault or an error adds its exit code."""
    complaints, has_player = [], player is None
    with terminal.progress(_("Reading games")) as report:
        for at, file in enumerate(files):
            report(at, len(files))
            try:
                found = read(file)
            except KnobelnError as error:
                codes.append(2)
                complaints.append(say(error.sentence))
                continue
            if found.fault:
                codes.append(1)
                complaints.append(_("{file}: {reason}", file=file, reason=found.fault.complaint))
            if history := found.history:
                seats = _people(history.game) if player is None else seats_called(player, history.game.names)
                has_player = has_player or bool(seats)
                if seats and history.game.source.has_throws:
                    yield file, history, seats
    terminal.complain(*complaints)
    if not has_player:
        raise KnobelnError("Nobody in these games is called {name}.", name=player)


def _people(game: Game) -> Sequence[int]:
    """The seats of the people, or all of them where only computers played."""
    return [seat for seat, player in enumerate(game.start.players) if not player.bot] or range(
        len(game.names)
    )


def _position(history: History, line: int, seat: int | None) -> History:
    if line > (last := history.lines[-1].number):
        raise KnobelnError("The log's last sound line is {last}. Choose an earlier one.", last=last)
    earlier = history.until(line)
    game = earlier.game
    if game.over or (seat is not None and (seat in game.resigned or game.cards[seat].full)):
        raise KnobelnError("No turn is left to play after line {line}. Choose an earlier one.", line=line)
    return earlier


def _refuse_nan(ctx: click.Context, param: click.Parameter, seconds: float | None) -> float | None:
    if seconds != seconds:  # it passes every range
        raise click.BadParameter("")
    return seconds


@click.command("simulate")
@click.option(
    "--games", type=click.IntRange(1, 10**9), required=True, metavar="N", help="How many seeds to play."
)
@click.option("--seed", required=True, metavar="TEXT", help="The same seed gives the same games.")
@bot_option
@rules_option
@jokers_option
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
@json_option
@language_option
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
    start = replace(new_game(players[:2], seed=seed, jokers=jokers, rules=rules.name), players=players)
    contest = Contest(start, bots, games, duplicate, round_robin, move_seconds, out)
    analysing = [
        _try_file(bot, move_seconds, round_robin) for bot in dict.fromkeys(bots) if bot not in LEVELS
    ]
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
