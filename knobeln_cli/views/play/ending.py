"""What players read when a game ends, or when they leave it."""

import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from knobeln_cli.userdata.saved_games import short_name
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.text import Text, grid
from knobeln_cli.views.game.card import card, outcome, ranking
from knobeln_events import Game
from knobeln_events.verify.history import History


def result(history: History, path: Path, width: int) -> list[Text]:
    game = history.game
    lines = [*card(game, width), Text(outcome(game), "good"), ranking(game), *whereabouts(history, path)]
    if seed := game.start.seed:
        lines.append(Text(_("The same dice again: {command}", command=f"--seed {_quoted(seed)}")))
    if not game.source.has_throws:
        return [*lines, Text(_("The league table: {command}", command="knobeln stats"))]
    return [*lines, Text(_("Luck or skill? {command}", command=f"knobeln review {quoted_name(path)}"))]


def tally(games: Sequence[Game]) -> list[Text]:
    """The evening so far. Each game moved everyone one seat earlier than the one before."""
    names = games[-1].names
    wins, points = [0] * len(names), [0] * len(names)
    for games_ago, game in enumerate(reversed(games)):
        for seat in range(len(names)):
            then = (seat + games_ago) % len(names)
            wins[seat] += game.ranks[then] == 1
            points[seat] += game.totals[then]
    rows = sorted(zip(names, wins, points, strict=True), key=lambda row: row[1:], reverse=True)
    head = _("After {games} games", games=len(games)), _("wins"), _("points")
    return grid([[Text(word, "bold") for word in head], *(map(Text, row) for row in rows)], "<>>")


def whereabouts(history: History, path: Path) -> list[Text]:
    return [_receipt(history), Text(_("Saved in {file}", file=path))]


def farewell(history: History, path: Path, bot_files: Sequence[str] = ()) -> list[Text]:
    command = resume_command(path) + "".join(f" --bot {_quoted(file)}" for file in bot_files)
    return [Text(_("The game is saved. Go on with: {command}", command=command)), _receipt(history)]


def after_resigning(history: History, path: Path, *, done: bool) -> list[Text]:
    if done:
        return [Text(_("You have resigned. The others play on without you.")), *whereabouts(history, path)]
    needed = _(
        "You have resigned, but the others cannot go on until you are back: {command}",
        command=resume_command(path),
    )
    return [Text(needed), _receipt(history)]


def resume_command(path: Path) -> str:
    return f"knobeln resume {quoted_name(path)}"


def quoted_name(path: Path) -> str:
    return _quoted(short_name(path))


def _quoted(argument: str) -> str:
    """As the user's shell needs it. Windows knows no single quotes."""
    if re.fullmatch(r"[\w./-]+", argument):
        return argument
    return f'"{argument}"' if sys.platform == "win32" else shlex.quote(argument)


def _receipt(history: History) -> Text:
    return Text(_("Receipt, to note down: {receipt}", receipt=history.receipt))
