"""What Knobeln keeps between games: its folders, the player's key and the saved games."""

import os
import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Literal

import msgspec

from knobeln_events import Audit, Game, GameStarted, KnobelnError, Log, audit
from knobeln_events.errors import cause
from knobeln_events.game.events import Hex
from knobeln_events.game.rules import JOKERS, Rules
from knobeln_events.journal import Journal, make_folder, write_whole
from knobeln_events.line import Key, Line
from knobeln_events.log import encode
from knobeln_events.verify.history import History

# Letters that are more than a base with an accent.
_LATIN = {"æ": "ae", "ø": "o", "œ": "oe", "þ": "th", "ð": "d", "đ": "d", "ħ": "h", "\u0131": "i", "ł": "l"}
_LONGEST_STEM = 160  # bytes: a file's name may have 255, and needs room for a number and endings
_HASH = re.compile(rb'"hash": ?"([0-9a-f]{64})')
_END = 2048  # bytes: more than a first or a last line has


def data_folder() -> Path:
    if chosen := os.environ.get("KNOBELN_HOME"):
        return Path(os.path.expanduser(chosen))  # noqa: PTH111 (Path raises on ~nobody)
    xdg = Path(os.environ.get("XDG_DATA_HOME", "").strip(), "knobeln")
    if sys.platform == "linux":  # importing platformdirs would add a tenth to the time of a verdict
        return xdg if xdg.is_absolute() else Path.home() / ".local" / "share" / "knobeln"
    if sys.platform == "darwin":
        # Only some versions of platformdirs follow XDG_DATA_HOME there, so take the folder that is in use.
        usual = Path.home() / "Library" / "Application Support" / "knobeln"
        return xdg if xdg.is_absolute() and xdg.exists() and not usual.exists() else usual
    import platformdirs

    return platformdirs.user_data_path("knobeln", appauthor=False)


def cache_folder() -> Path:
    if os.environ.get("KNOBELN_HOME"):
        return data_folder() / "cache"
    import platformdirs

    return platformdirs.user_cache_path("knobeln", appauthor=False)


def table_files(table: str, rules: Rules, jokers: int) -> dict[int, Path]:
    """Where a table of the solver may lie, by its number of jokers. One for more jokers serves fewer."""
    folder = Path(os.path.expanduser(os.environ.get("KNOBELN_CACHE") or cache_folder()))  # noqa: PTH111
    name = f"house-{sha256(rules.identity).hexdigest()[:16]}" if rules.house else rules.name
    return {most: folder / f"{name}-{most}-{table}.bin" for most in range(jokers, JOKERS + 1)}


def games_folder() -> Path:
    return data_folder() / "games"


class _KeyFile(msgspec.Struct):
    format: Literal[1]
    secret: Hex


def key_path() -> Path:
    return data_folder() / "key.json"


def own_key() -> Key:
    """The key is made on first use."""
    if not os.path.lexists(key_path()):
        make_folder(data_folder())
        key = msgspec.json.encode(_KeyFile(1, os.urandom(32).hex())) + b"\n"
        write_whole(key_path(), key, private=True, replace=False)  # of two first uses at once, one wins
    return _read_key(key_path())


def own_public_key() -> str | None:
    """None if there is no usable key. Reading a log must not make one."""
    try:
        return _read_key(key_path()).public
    except KnobelnError:
        return None


def _read_key(path: Path) -> Key:
    try:
        return Key(msgspec.json.decode(path.read_bytes(), type=_KeyFile).secret)
    except OSError as error:
        raise KnobelnError(
            "Your key {file} cannot be read: {cause}.", file=path, cause=cause(error)
        ) from None
    except (ValueError, RecursionError):
        raise KnobelnError(
            "Your key {file} is damaged. Restore it from a backup, or move it away to get a new one.",
            file=path,
        ) from None


def new_log(lines: Sequence[Line], path: Path | None = None) -> Log:
    """A new file with these lines. Without a path, it is a saved game named after its players."""
    if path is not None:
        return Log(Journal.create(path, encode(lines)))
    start = lines[0].event
    assert isinstance(start, GameStarted)
    make_folder(games_folder())
    return Log(Journal.create_free(games_folder() / f"{file_stem(start.names)}.jsonl", encode(lines)))


def find_game(game: str) -> Path:
    """The file or folder with this path, or else the saved game with this name."""
    path = Path(game)
    if path == Path("-"):
        return path if game == "-" else path.absolute()  # only a bare dash is standard input
    if path.name == game and not os.path.lexists(path):
        for name in (f"{game}.jsonl", game, f"{game.lower()}.jsonl"):
            if os.path.lexists(saved := games_folder() / name):
                return saved
    return path


def short_name(path: Path) -> str:
    """What `find_game` takes to find this file again."""
    if path.parent == games_folder() and find_game(path.stem) == path:
        return path.stem
    return f"./{path}" if str(path).startswith("-") and str(path) != "-" else str(path)


def logs_in(folder: Path) -> list[Path]:
    """In name order."""
    return [folder / name for name in sorted(_changed_at(folder))]


def saved_games() -> Iterator[Path]:
    """The one played last comes first."""
    return map(games_folder().joinpath, _saved_names())


def _saved_names() -> list[str]:
    folder = games_folder()
    if os.path.lexists(folder.parent) and not folder.parent.is_dir():
        raise KnobelnError(
            "{folder} is not a folder, so no game can be kept there. Move it away, or set KNOBELN_HOME.",
            folder=folder.parent,
        )
    times = _changed_at(folder) if os.path.lexists(folder) else {}
    return sorted(times, key=lambda name: (-times[name], name))


def last_played() -> Path:
    """The best copy of the game that was played last."""
    for copies in _saved_by_game().values():
        return _best(copies)[0]
    raise KnobelnError("No game is saved yet. Name a log's file, or start a game with: knobeln play")


def latest_unfinished(has_seat: Callable[[History], bool]) -> tuple[Path, Game] | None:
    """The game played last that can go on here. `has_seat` is asked about live games."""
    for path, history in (_best(copies) for copies in _saved_by_game().values() if not all(copies.values())):
        if history and not history.game.finished and (not history.game.source.live or has_seat(history)):
            return path, history.game
    return None


def saved_with(history: History) -> Iterator[tuple[Path, History]]:
    """The saved games that have all of these lines."""
    with suppress(KnobelnError):  # a folder that cannot be read has none
        for path, copy in _audited(_saved_by_game()[history.lines[0].hash]):
            if copy.history and copy.history.line_with(history.receipt):
                yield path, copy.history


def _saved_by_game() -> dict[str, dict[str, bool]]:
    """Under each first hash, its files' names and whether each ends the game. Only their ends are read."""
    games, folder = defaultdict[str, dict[str, bool]](dict), str(games_folder())
    for name in _saved_names():
        head = tail = b""
        with suppress(OSError), open(f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123 (quicker)
            head = file.read(2 * _END).replace(b"\0", b"")  # an editor may have saved it as UTF-16
            file.seek(max(file.seek(0, os.SEEK_END) - _END, 0))
            tail = file.read(_END)
        first, last = _HASH.search(head), tail[tail.rfind(b"\n", 0, -1) + 1 :]
        ended = last.startswith(b'{"type":"game_ended"') and last.endswith(b"}\n")
        games[first[1].decode() if first else name][name] = ended
    return games


def _audited(names: Iterable[str]) -> Iterator[tuple[Path, Audit]]:
    for path in map(games_folder().joinpath, names):
        with suppress(KnobelnError):
            yield path, audit(path)


def _best(copies: Collection[str]) -> tuple[Path, History | None]:
    """A sync tool or a backup can leave a stale copy with a newer date than the real one."""
    from knobeln_events.verify.copies import weigh  # late, since `verify` of one game needs none of it

    clean_first = sorted(_audited(copies), key=lambda each: bool(each[1].fault or each[1].undone))
    if not (logs := [(path, found.history) for path, found in clean_first if found.history]):
        return games_folder() / next(iter(copies)), None
    versions = weigh([history for _path, history in logs]).versions
    return max((logs[index] for index in versions), key=lambda log: log[1].game.finished)


def _changed_at(folder: Path) -> dict[str, int]:
    """When each log in a folder was last written. Pipes are left out, since reading one could hang."""
    try:
        with os.scandir(folder) as entries:
            logs = [each for each in entries if each.name.lower().endswith(".jsonl") and each.name[0] != "."]
    except OSError as error:
        raise KnobelnError(
            "The folder {folder} cannot be read: {cause}.", folder=folder, cause=cause(error)
        ) from None
    times = {entry.name: 0 for entry in logs}  # a broken link stays, and its verdict will name it
    for entry in logs:
        with suppress(OSError):
            times[entry.name] = entry.stat().st_mtime_ns
            if not entry.is_file():
                del times[entry.name]
    return times


def file_stem(names: Sequence[str]) -> str:
    stem = "-".join("".join(map(_file_letter, name.casefold()))[:10] or "player" for name in names)
    return stem.encode()[:_LONGEST_STEM].decode(errors="ignore")


def _file_letter(letter: str) -> str:
    """A Latin letter as any keyboard has it, another script's as it is, and nothing for the rest."""
    if latin := _LATIN.get(letter) or re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", letter)):
        return latin
    accent = "\u0300" <= letter <= "\u036f" or "\ufe00" <= letter <= "\ufe0f"
    storable = letter.encode(sys.getfilesystemencoding(), "ignore")
    return letter if unicodedata.category(letter)[0] in "LMN" and storable and not accent else ""
