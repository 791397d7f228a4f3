"""One game after another at a terminal, with a tally."""

from collections.abc import Sequence
from functools import partial
from itertools import count
from os.path import lexists
from pathlib import Path

from msgspec.structs import replace

from knobeln_cli.strategy.players.bot import Bot
from knobeln_cli.strategy.players.own_bots import is_bot_file
from knobeln_cli.userdata.folders import games_folder
from knobeln_cli.userdata.saved_games import new_log
from knobeln_cli.views.base.language import _
from knobeln_cli.views.play.ending import farewell
from knobeln_events import Game, GameStarted, Log, Reopened, new_game
from knobeln_events.verify.history import first_line

from .consoles.console import Console
from .exits import Leave
from .loop import play_game
from .seats.local import local_seats


def play_evening(
    log: Log, console: Console, bots: list[Bot | None], bot_options: Sequence[str], *, coached: bool
) -> int:
    """Play this game, and as many rematches as the players want. Returns the exit code."""
    first_file = log.path
    games: list[Game] = []
    leave = partial(farewell, bot_files=list(filter(is_bot_file, bot_options)))
    # Whoever copies a sheet or corrects a closed pad is not at the table.
    fresh = not log.game.start.copied and not isinstance(log.game.last, Reopened)
    while True:
        levels = [player.bot for player in log.game.start.players]
        with log:
            act = local_seats(log, console, bots, levels, coached=coached)
            code = play_game(log, console, act, leave, earlier=games)
        if not (log.game.finished and console.interactive and None in bots and fresh):
            return code
        games.append(log.game)
        try:
            if not console.confirm(_("Another game, with {player} starting?", player=log.game.names[1])):
                return code
        except Leave:
            return code
        log = new_log([first_line(_rematch(log.game))], next_file(first_file))
        bots = [*bots[1:], bots[0]]


def _rematch(game: Game) -> GameStarted:
    """The same kind of game with new dice, and everyone one seat earlier."""
    first, *others = (
        replace(player, name=name) for player, name in zip(game.start.players, game.names, strict=True)
    )
    return new_game(
        [*others, first],
        rules=game.rules.name,
        jokers=game.start.jokers,
        real_dice=game.source.typed,
        pad=game.source.pad,
    )


def next_file(first: Path) -> Path | None:
    """Beside a file that the players chose: game-2.jsonl after game.jsonl."""
    if first.parent == games_folder():
        return None
    return next(path for number in count(2) if not lexists(path := first.with_stem(f"{first.stem}-{number}")))
