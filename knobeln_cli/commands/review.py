from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from knobeln_cli.analysis.reading import can_read_again, read_log
from knobeln_cli.views.base import language, terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.game.story import heading
from knobeln_cli.views.logs.verdict import fault_json
from knobeln_events import KnobelnError
from knobeln_events.game.names import same_name
from knobeln_events.sentence import Sentence

from ._one_log import named_player, print_fault, read, sound_part
from ._options import games_argument, json_option, language_option, player_option, required_files

if TYPE_CHECKING:
    from knobeln_cli.strategy.review.summary import Form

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
def command(games: tuple[Path, ...], player: str | None, all_moves: bool, as_json: bool) -> int:
    """Show where a game turned, and split each total into luck and skill.

    Without GAME it takes the game played last. Over several games, --player sums up what costs that
    player most, their habits and their trend.

    \b
    Examples:
      knobeln review anna-bo
      knobeln review anna-bo --player Bo --moves
      knobeln review games/ --player Anna
    """
    from knobeln_cli.strategy.review.decisions import review_log
    from knobeln_cli.views.strategy.review import review_lines
    from knobeln_cli.views.strategy.review_json import review_json
    from knobeln_cli.views.strategy.waiting import wait_for_solver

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
    from knobeln_cli.views.strategy.summary import summary_lines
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
    from knobeln_cli.strategy.review.decisions import review_log
    from knobeln_cli.strategy.review.summary import form_of
    from knobeln_cli.views.strategy.review import brief_lines
    from knobeln_cli.views.strategy.review_json import review_json
    from knobeln_cli.views.strategy.waiting import wait_for_solver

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
