"""Arguments and options that several commands share."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from os.path import isdir
from pathlib import Path
from typing import Any

import click
from click.shell_completion import CompletionItem

from knobeln_cli.strategy.players.levels import LEVELS, validate_bot
from knobeln_cli.userdata.saved_games import find_game, logs_in, saved_games
from knobeln_cli.views.base import language
from knobeln_events import KnobelnError
from knobeln_events.game.rules import JOKERS


class GameType(click.Path):
    """A path, or a saved game's name."""

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return find_game(str(value))

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        names = []
        with suppress(KnobelnError):
            names = sorted(path.stem for path in saved_games() if path.stem.isprintable())
        return _or_file(names, incomplete)


class BotType(click.types.StringParamType):
    name = "bot"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return validate_bot(str(value))

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        return _or_file(LEVELS, incomplete)


def _or_file(names: Iterable[str], incomplete: str) -> list[CompletionItem]:
    fitting = [CompletionItem(name) for name in names if name.lower().startswith(incomplete.lower())]
    return fitting or [CompletionItem(incomplete, type="file")]


def files_of(games: Sequence[Path]) -> list[Path]:
    """A folder stands for its logs."""
    # Not `Path.is_dir`, which raises where reading the file would name the cause.
    return [file for game in games for file in (logs_in(game) if isdir(game) else [game])]  # noqa: PTH112


GAME = GameType()
NEW_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)

# `main` has chosen the language already, so this only checks and documents it.
language_option = click.option(
    "--lang",
    type=click.Choice(language.LANGUAGES, case_sensitive=False),
    expose_value=False,
    help="The language. By default the locale's, or else English.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
log_option = click.option("--log", "log_file", type=NEW_FILE, help="Keep the game in this new file.")
player_option = click.option("--player", metavar="NAME", help="Only this player.")
coach_option = click.option("--coach", is_flag=True, help="Ask before a move that costs much.")
jokers_option = click.option(
    "--jokers",
    type=click.IntRange(0, JOKERS),
    default=JOKERS,
    show_default=True,
    metavar="N",
    help="Jokers for each player.",
)
bot_option = click.option(
    "--bot",
    "bots",
    type=BotType(),
    multiple=True,
    metavar="LEVEL|FILE.py",
    help="Seat a computer player: beginner, club, expert, champion, or your own file. Repeat it for more.",
)
