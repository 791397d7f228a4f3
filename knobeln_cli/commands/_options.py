"""Arguments and options that several commands share. Every command loads this file, so it imports late."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from os.path import isdir
from pathlib import Path
from typing import TYPE_CHECKING

import click

from knobeln_cli.userdata.saved_games import find_game, last_played, logs_in, saved_games
from knobeln_cli.views.base import language
from knobeln_events import KnobelnError
from knobeln_events.game.rules import JOKERS, KNOBELN, RULES, Rules

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem


class _Completed(click.ParamType):  # type: ignore[type-arg]  # it is not generic in click 8.3
    """A shell completes it to one of `names`, or else to a file."""

    def names(self) -> Iterable[str]:
        raise NotImplementedError

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list["CompletionItem"]:
        from click.shell_completion import CompletionItem

        fitting = []
        with suppress(KnobelnError):
            fitting = [name for name in self.names() if name.lower().startswith(incomplete.lower())]
        return list(map(CompletionItem, fitting)) or [CompletionItem(incomplete, type="file")]


class GameType(_Completed):
    """A path, or a saved game's name."""

    name = "path"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        return find_game(str(value))

    def names(self) -> list[str]:
        return sorted(path.stem for path in saved_games() if path.stem.isprintable())


class BotType(_Completed):
    name = "bot"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> str:
        from knobeln_cli.strategy.players.levels import validate_bot

        return validate_bot(str(value))

    def names(self) -> Iterable[str]:
        from knobeln_cli.strategy.players.levels import LEVELS

        return LEVELS


class RulesType(_Completed):
    name = "rules"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> Rules:
        if rules := value if isinstance(value, Rules) else self.names().get(str(value).lower()):
            return rules
        raise KnobelnError(
            "No rules are called {name}. Choose from: {names}.",
            name=str(value)[:40],
            names=", ".join(self.names()),
        )

    def names(self) -> dict[str, Rules]:
        from knobeln_cli.views.game.rules import KNOWN_AS

        return RULES | {alias.lower(): RULES[name] for name, alias in KNOWN_AS.items()}


class DateType(click.ParamType):  # type: ignore[type-arg]
    name = "date"
    _spellings = click.DateTime(["%Y-%m-%d", "%d.%m.%Y"])  # not 11/03/2026, which has two readings

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> date:
        try:
            return self._spellings.convert(str(value).strip(), param, ctx).date()
        except click.BadParameter:
            raise KnobelnError(
                'Cannot read the date "{text}". Write it like 2026-11-03.', text=str(value)[:40]
            ) from None


def files_of(games: Sequence[Path]) -> list[Path]:
    """A folder stands for its logs."""
    # Not `Path.is_dir`, which raises where reading the file would name the cause.
    return [file for game in games for file in (logs_in(game) if isdir(game) else [game])]  # noqa: PTH112


def required_files(games: Sequence[Path]) -> list[Path]:
    """For a command that has nothing to do without a log."""
    if not (files := files_of(games)):
        raise KnobelnError("There is no .jsonl file in {folder}.", folder=games[0])
    return files


DATE = DateType()
GAME = GameType()
RULE_SET = RulesType()
NEW_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)

game_argument = click.argument(
    "game", type=GAME, required=False, callback=lambda ctx, param, game: game or last_played()
)
games_argument = click.argument(
    "games",
    type=GAME,
    nargs=-1,
    metavar="[GAME]...",
    callback=lambda ctx, param, games: games or (last_played(),),
)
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
plain_option = click.option(
    "--plain", is_flag=True, help="Say everything in sentences, for screen readers and simple terminals."
)
rules_option = click.option(
    "--rules",
    type=RULE_SET,
    default=KNOBELN.name,
    is_eager=True,  # --jokers needs it
    metavar="RULES",
    help="knobeln (the default), american (yahtzee), german (kniffel) or scandinavian (yatzy).",
)
jokers_option = click.option(
    "--jokers",
    type=click.IntRange(0, JOKERS),
    callback=lambda ctx, param, given: (
        (ctx.params.get("rules") or KNOBELN).jokers if given is None else given
    ),
    metavar="N",
    help="Jokers for each player. By default 3 under Knobeln's rules, and none under the others.",
)
bot_option = click.option(
    "--bot",
    "bots",
    type=BotType(),
    multiple=True,
    metavar="LEVEL|FILE.py",
    help="Seat a computer player: beginner, club, expert, champion, or your own file. Repeat it for more.",
)
