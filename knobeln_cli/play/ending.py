"""What players read when a game ends, or when they leave it."""

import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from knobeln_cli import terminal
from knobeln_cli.language import _
from knobeln_cli.text import Text
from knobeln_cli.userdata import short_name
from knobeln_cli.wording.card import card
from knobeln_cli.wording.story import margin, outcome, ranking
from knobeln_events import Game
from knobeln_events.game.rules import FEWEST_PLAYERS
from knobeln_events.verify.history import History


def result(history: History, path: Path, width: int, earlier: Sequence[Game] = ()) -> list[Text]:
    """The result comes first. At a terminal the rest is kept so short that the card stays in view."""
    game, name = history.game, quoted_name(path)
    lines = [*card(game, width), Text(outcome(game), "good") + f" {margin(game)}"]
    if len(game.names) > FEWEST_PLAYERS or not terminal.is_screen(sys.stdout):
        lines.append(ranking(game))
    if earlier:
        lines += tally([*earlier, game])
    elif game.source.has_throws:
        lines.append(Text(_("Luck or skill? {command}", command=f"knobeln review {name}")))
    else:
        lines.append(Text(_("The league table: {command}", command="knobeln stats")))
    notes = []
    if history.sealed:
        notes.append(_("The result is sealed. To check it: {command}", command=f"knobeln verify {name}"))
    if not (history.sealed and terminal.is_screen(sys.stdout)):
        notes.append(_("Receipt, to prove this result later: {receipt}", receipt=history.receipt))
    if game.source.correctable and not earlier:
        notes.append(_("To correct a slip: {command}", command=f"{resume_command(path)} --reopen"))
    if not terminal.is_screen(sys.stdout):
        notes.append(_("Saved in {file}", file=path))
    return [*lines, *(Text(note, "dim") for note in notes)]


def tally(games: Sequence[Game]) -> list[Text]:
    """The evening so far."""
    names = games[-1].names
    wins, points = [0] * len(names), [0] * len(names)
    for games_ago, game in enumerate(reversed(games)):
        for seat, name in enumerate(names):
            # A name that was corrected since is found by its seat: each rematch moves everyone one earlier.
            then = game.names.index(name) if name in game.names else (seat + games_ago) % len(names)
            wins[seat] += game.ranks[then] == 1
            points[seat] += game.totals[then]
    rows = sorted(zip(names, wins, points, strict=True), key=lambda row: row[1:], reverse=True)
    score = ", ".join(f"{name} {won} ({total})" for name, won, total in rows)
    return [Text(_("Wins (points) after {games} games: {score}", games=len(games), score=score), "bold")]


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
    return Text(_("Receipt, to prove the game so far: {receipt}", receipt=history.receipt))
