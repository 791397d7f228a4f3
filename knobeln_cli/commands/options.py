"""Arguments, options and first steps that several commands share."""

import re
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import date
from itertools import chain
from os.path import isdir, isfile
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from knobeln_cli import terminal
from knobeln_cli.language import say
from knobeln_cli.players.bot import LEVELS, validate_bot
from knobeln_cli.text import Text
from knobeln_cli.userdata import find_game, last_played, logs_in, saved_games
from knobeln_cli.wording.card import bare, named_box
from knobeln_cli.wording.rules import NAMED
from knobeln_cli.wording.story import heading
from knobeln_events import Audit, Game, KnobelnError
from knobeln_events.errors import FaultyLog
from knobeln_events.game.names import find_seat
from knobeln_events.game.rules import JOKERS, KNOBELN, Rules
from knobeln_events.line import parse_receipt
from knobeln_events.verify.history import History

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from knobeln_cli.play.console import Console
    from knobeln_events.verify.claims import Claim

Command = TypeVar("Command", bound=Callable[..., Any])


class _Parsed(click.ParamType[object]):
    """What a function makes of the text. A shell completes it to one of `names`, or else to a file."""

    def __init__(
        self, name: str, parse: Callable[[str], object], names: Callable[[], Iterable[str]] = tuple
    ) -> None:
        self.name, self._parse, self._names = name, parse, names

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> object:
        return self._parse(value) if isinstance(value, str) else value

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list["CompletionItem"]:
        from click.shell_completion import CompletionItem

        fitting = []
        with suppress(KnobelnError):
            fitting = [name for name in self._names() if name.lower().startswith(incomplete.lower())]
        return list(map(CompletionItem, fitting)) or [CompletionItem(incomplete, type="file")]


def _rules(text: str) -> Rules:
    if rules := NAMED.get(text.lower()):
        return rules
    if text.lower().endswith(".toml") or isfile(text):  # noqa: PTH113 (`Path` raises on a long name)
        from knobeln_cli.wording.house import read_rules

        return read_rules(Path(text))
    raise KnobelnError(
        "No rules are called {name}. Choose from {names}, or give a file that ends in .toml.",
        name=text[:40],
        names=", ".join(NAMED),
    )


def _date(text: str) -> date:
    with suppress(click.BadParameter):  # 11/03/2026 has two readings, so it is not among these
        return click.DateTime(["%Y-%m-%d", "%d.%m.%Y"]).convert(text.strip(), None, None).date()
    raise KnobelnError('Cannot read the date "{text}". Write it like 2026-11-03.', text=text[:40])


def _claim(text: str) -> "Claim":
    from knobeln_events.verify.claims import Claim  # late, since most verdicts are asked for without one

    found = re.fullmatch(r"([^:=]+)(?::([^:=]+))?=\s*([0-9]{1,16})\s*", text)
    if not found or not found[1].strip():
        raise KnobelnError(
            'Cannot read the claim "{text}". Write it like {examples}.',
            text=text[:60], examples="Anna=231, Anna:full_house=25, Anna:bonus=35, Anna:rank=1",
        )  # fmt: skip
    player, value = found[1].strip(), int(found[3])
    match bare(found[2] or "total"):
        case "total":
            return Claim(text, player, "total", value)
        case "bonus":
            return Claim(text, player, "bonus", value)
        case "extra" | "ekstra":
            return Claim(text, player, "extra", value)
        case "rank" | "plads" | "platz" | "rang":
            return Claim(text, player, "rank", value)
    return Claim(text, player, named_box(found[2]), value)


def _receipt(text: str) -> str:
    if code := parse_receipt(text):
        return code
    raise KnobelnError(
        'Cannot read the receipt "{text}". A receipt has 32 of the digits 0-9 and a-f.', text=text[:60]
    )


def number(name: str, least: int, most: int | None = None, **more: Any) -> Callable[[Command], Command]:
    return click.option(name, type=click.IntRange(least, most), metavar="N", **more)


DATE = _Parsed("date", _date)
GAME = _Parsed(
    "path", find_game, lambda: sorted(path.stem for path in saved_games() if path.stem.isprintable())
)
RULE_SET = _Parsed("rules", _rules, NAMED.keys)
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
json = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
log = click.option("--log", "log_file", type=NEW_FILE, help="Keep the game in this new file.")
player = click.option("--player", metavar="NAME", help="Only this player.")
coach = click.option("--coach", is_flag=True, help="Ask before a move that costs much.")
plain = click.option(
    "--plain", is_flag=True, help="Say everything in sentences, for screen readers and simple terminals."
)
rules = click.option(
    "--rules",
    type=RULE_SET,
    default=KNOBELN.name,
    is_eager=True,  # --jokers needs it
    metavar="RULES|FILE.toml",
    help="knobeln (the default), american (yahtzee), german (kniffel), scandinavian (yatzy), or house rules.",
)
jokers = click.option(
    "--jokers",
    type=click.IntRange(0, JOKERS),
    callback=lambda ctx, param, given: (
        (ctx.params.get("rules") or KNOBELN).jokers if given is None else given
    ),
    metavar="N",
    help="Jokers for each player. By default 3 under Knobeln's rules, and none under the others.",
)
bot = click.option(
    "--bot",
    "bots",
    type=_Parsed("bot", validate_bot, LEVELS.keys),
    multiple=True,
    metavar="LEVEL|FILE.py",
    help="Seat a computer player: beginner, club, expert, champion, or your own file. Repeat it for more.",
)


claim = click.option(
    "--claim",
    "claims",
    multiple=True,
    type=_Parsed("claim", _claim),
    help="Anna=231, Anna:full_house=25, Anna:bonus=35 or Anna:rank=1.",
)
receipt = click.option(
    "--receipt",
    "receipts",
    multiple=True,
    type=_Parsed("code", _receipt),
    help="A receipt noted earlier. Claims are judged at its line.",
)


_CARD = click.Path(readable=False, path_type=Path)

club = click.option(
    "--club",
    "card",
    type=_CARD,
    envvar="KNOBELN_CLUB",
    metavar="CARD",
    help="Your club card. KNOBELN_CLUB stands for it.",
)
# For commands that do their usual work without a club, so that a card that is always set changes nothing.
typed_club = click.option("--club", "card", type=_CARD, metavar="CARD", help="Your club card.")


def files_of(games: Sequence[Path]) -> list[Path]:
    """A folder stands for its logs."""
    # Not `Path.is_dir`, which raises where reading the file would name the cause.
    return [file for game in games for file in (logs_in(game) if isdir(game) else [game])]  # noqa: PTH112


def required_files(games: Sequence[Path]) -> list[Path]:
    """For a command that has nothing to do without a log."""
    if not (files := files_of(games)):
        raise KnobelnError("There is no .jsonl file in {folder}.", folder=games[0])
    return files


def read(file: Path) -> Audit:
    from knobeln_cli.disputes.verdicts import no_verdict, read_log

    try:
        return read_log(file)
    except KnobelnError as error:
        raise KnobelnError("{file}: {reason}", file=file, reason=no_verdict(file, error)[0].problem) from None


def sound_part(found: Audit, as_json: bool = False) -> History:
    if found.history is None:
        if as_json:
            from knobeln_cli.disputes.text import fault_json

            terminal.show_json({"players": [], "fault": fault_json(found.fault)})
        assert found.fault
        raise FaultyLog.saying(found.fault.complaint)
    return found.history


def named_player(name: str | None, game: Game) -> str | None:
    if name is None:
        return None
    if isinstance(seat := find_seat(name, game.names), int):
        return game.names[seat]
    raise KnobelnError.saying(seat)


def show_game(found: Audit, game: Game, parts: Sequence[Sequence[Text | str]]) -> int:
    """The parts lead up to a conclusion. A pager opens at the top, so there they come the other way round."""
    lines = [heading(game), *chain(*parts)]
    if terminal.needs_pager(lines):
        lines = [heading(game), *_fault_lines(found), *chain(*reversed(parts))]
    terminal.page(lines)
    return print_fault(found)


def print_fault(found: Audit) -> int:
    """Say what was undone to read the file, and what ended its sound part. Returns the exit code."""
    terminal.complain(*map(say, found.warnings), *_fault_lines(found))
    return 1 if found.fault else 0


def _fault_lines(found: Audit) -> list[Text]:
    return [Text(say(found.fault.complaint), "bad")] if found.fault else []


def open_console(plain: bool = False) -> "Console":
    """Each kind is imported late, so that a script never loads the screen."""
    at_keyboard = sys.stdin is not None and sys.stdin.isatty()
    terminal.plain = plain or (at_keyboard and not terminal.is_screen(sys.stdout))
    if not at_keyboard:
        from knobeln_cli.play.lines import Script

        return Script()
    if terminal.plain:
        from knobeln_cli.play.lines import Plain

        return Plain()
    from knobeln_cli.screen.console import Screen

    return Screen()
