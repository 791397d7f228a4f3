"""The folder of saved games, where a file's name is the game's short name."""

import os
import re
import stat
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from knobeln_events import GameStarted, KnobelnError, Log
from knobeln_events.errors import LogExists, cause
from knobeln_events.format.line import Line
from knobeln_events.storage.journal import make_folder

from .folders import games_folder


def new_log(lines: Sequence[Line], path: Path | None = None) -> Log:
    """A new file with these lines. Without a path, it is a saved game named after its players."""
    if path is not None:
        return Log.from_lines(path, lines)
    start = lines[0].event
    assert isinstance(start, GameStarted)
    make_folder(games_folder())
    stem = "-".join(_plain(player.name) for player in start.players)
    for number in count(1):
        with suppress(LogExists):
            log = Log.from_lines(games_folder() / f"{stem}{f'-{number}' if number > 1 else ''}.jsonl", lines)
            break
    return log


def find_game(game: str) -> Path:
    """The file or folder with this path, or else the saved game with this name."""
    path = Path(game)
    if path.name == game and not os.path.lexists(path):
        for name in (f"{game}.jsonl", game, f"{game.lower()}.jsonl"):
            if os.path.lexists(saved := games_folder() / name):
                return saved
    return path


def short_name(path: Path) -> str:
    """What `find_game` takes to find this file again."""
    if path.parent == games_folder() and find_game(path.stem) == path:
        return path.stem
    return f"./{path}" if str(path).startswith("-") else str(path)


def logs_in(folder: Path) -> list[Path]:
    """In name order. Pipes and folders are left out, since reading one could hang or fail."""
    try:
        with os.scandir(folder) as entries:
            names = [entry.name for entry in entries if _is_log(entry)]
    except OSError as error:
        raise KnobelnError(
            "The folder {folder} cannot be read: {cause}.", folder=folder, cause=cause(error)
        ) from None
    return [folder / name for name in sorted(names)]


def saved_games() -> list[Path]:
    """The one played last comes first."""
    return (
        sorted(logs_in(games_folder()), key=_last_played, reverse=True)
        if os.path.lexists(games_folder())
        else []
    )


def _is_log(entry: os.DirEntry[str]) -> bool:
    if not entry.name.lower().endswith(".jsonl") or entry.name.startswith("."):
        return False
    try:
        return stat.S_ISREG(entry.stat().st_mode)
    except OSError:
        return True  # a broken link, which its verdict will name


def _last_played(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return 0


def _plain(name: str) -> str:
    """The letters and digits that any keyboard and file system has."""
    letters = unicodedata.normalize("NFKD", name.casefold().replace("æ", "ae").replace("ø", "o"))
    return re.sub("[^a-z0-9]", "", letters)[:10] or "player"
