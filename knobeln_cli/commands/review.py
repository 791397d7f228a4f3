import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

from knobeln_cli.analysis.reading import STDIN, read_log
from knobeln_cli.views.base import language, terminal
from knobeln_cli.views.base.language import _, say
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.game.story import heading
from knobeln_events import Audit, KnobelnError
from knobeln_events.game.names import same_name
from knobeln_events.verify.audit import fault_error

from ._one_log import named_player, print_fault, read, sound_part
from ._options import GAME, files_of, json_option, language_option, player_option

_FEWEST_FOR_WORKERS = 8


class Options(NamedTuple):
    player: str | None
    all_moves: bool
    as_json: bool
    width: int
    language: str


class FileReview(NamedTuple):
    """One of several games, ready to print."""

    code: int
    has_player: bool
    json: str
    lines: list[Text]
    complaints: list[str]


@click.command("review")
@click.argument("games", type=GAME, nargs=-1, required=True, metavar="GAME...")
@player_option
@click.option("--moves", "all_moves", is_flag=True, help="List every move, with what it cost.")
@json_option
@language_option
def command(games: tuple[Path, ...], player: str | None, all_moves: bool, as_json: bool) -> int:
    """Show where a game turned, and split each total into luck and skill.

    \b
    Examples:
      knobeln review anna-bo
      knobeln review anna-bo --player Bo --moves
      knobeln review games/ --json
    """
    options = Options(player, all_moves, as_json, terminal.width(), language.current())
    files = files_of(games)
    if len(games) == 1 and files == list(games):
        return _review_one(files[0], options)
    if not files:
        raise KnobelnError("There is no .jsonl file in {folder}.", folder=games[0])
    return _review_many(files, options)


def _review_one(file: Path, options: Options) -> int:
    from knobeln_cli.strategy.review.decisions import review_log
    from knobeln_cli.views.strategy.review import review_lines
    from knobeln_cli.views.strategy.review_json import review_json
    from knobeln_cli.views.strategy.waiting import wait_for_solver

    found = read(file)
    history = sound_part(found, options.as_json)
    player = named_player(options.player, history.game)
    wait_for_solver(history.game.rules, history.game.start.jokers)
    review = review_log(history)
    if options.as_json:
        terminal.show_json(review_json(review, player, found.fault))
    else:
        lines = review_lines(review, player, options.width, all_moves=options.all_moves)
        terminal.show([heading(history.game.start), "", *lines])
    return print_fault(found)


def _review_many(files: Sequence[Path], options: Options) -> int:
    from knobeln_cli.views.strategy.waiting import wait_for_solver

    wait_for_solver()
    code, has_player = 0, False
    for number, each in enumerate(_file_reviews(files, options)):
        # Printed one by one, so that a large folder needs no more memory than a small one.
        if options.as_json:
            terminal.show_bytes(f"{', ' if number else '['}{each.json}".encode())
        terminal.show(each.lines)
        terminal.complain(*each.complaints)
        code, has_player = max(code, each.code), has_player or each.has_player
    if options.as_json:
        terminal.show_bytes(b"]\n")
    if options.player is not None and not has_player:
        raise KnobelnError("Nobody in these games is called {name}.", name=options.player)
    return code


def _file_reviews(files: Sequence[Path], options: Options) -> Iterator[FileReview]:
    from knobeln_cli.workers import in_workers

    # A worker cannot read this process's standard input, or a pipe that the shell opened for it.
    piped = any(file == STDIN or (os.path.exists(file) and not os.path.isfile(file)) for file in files)  # noqa: PTH110, PTH113
    if piped or len(files) < _FEWEST_FOR_WORKERS:
        yield from map(partial(_file_review, options), files)
    else:
        with closing(in_workers(partial(_file_review, options), files)) as results:
            yield from results


def _file_review(options: Options, file: Path) -> FileReview:
    language.choose(options.language)
    try:
        found = read_log(file)
    except KnobelnError as error:
        failed: dict[str, object] = {"file": str(file), "players": [], "fault": None, "error": str(error)}
        return FileReview(2, False, terminal.json_text(failed), [], [_about(file, say(error.sentence))])
    sentences = [*found.warnings, *([fault_error(found).sentence] if found.fault else [])]
    has_player, value, lines = _reviewed(found, file, options)
    complaints = [_about(file, say(sentence)) for sentence in sentences]
    text = terminal.json_text({"file": str(file)} | value)
    return FileReview(int(bool(found.fault)), has_player, text, lines, complaints)


def _reviewed(found: Audit, file: Path, options: Options) -> tuple[bool, dict[str, object], list[Text]]:
    from knobeln_cli.strategy.review.decisions import review_log
    from knobeln_cli.views.logs.verdict import fault_json
    from knobeln_cli.views.strategy.review import brief_lines
    from knobeln_cli.views.strategy.review_json import review_json

    history = found.history
    player = same_name(options.player, history.game.names) if history and options.player is not None else None
    if history is None or (options.player is not None and player is None):
        return False, {"players": [], "fault": fault_json(found.fault)}, []
    review = review_log(history)
    if options.as_json:
        return True, review_json(review, player, found.fault), []
    lines = brief_lines(review, player, all_moves=options.all_moves)
    return True, {}, [Text(file, "mark"), heading(history.game.start), *lines, Text()]


def _about(file: Path, reason: str) -> str:
    return _("{file}: {reason}", file=file, reason=reason)
