"""List and fetch the club's games. An index remembers what was read, so that only news is read again."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

import msgspec
from msgspec import Struct

from knobeln_cli.live.club.broker import connected
from knobeln_cli.live.club.card import MemberCard, read_card
from knobeln_cli.userdata.folders import cache_folder
from knobeln_cli.views.play.club import ClubGame
from knobeln_events.storage.journal import Journal, make_folder
from knobeln_events.storage.log import encode
from knobeln_events.verify.history import History

from .stream import Archive
from .versions import Versions

Progress = Callable[[int, int], None]
_AT_ONCE = 32  # games, since each message of a game costs a round trip


class _Entry(Struct):
    mark: str
    game: ClubGame | None  # None if the id has only junk
    sizes: dict[str, int] = {}  # of the files that were fetched


def list_games(card_file: Path, progress: Progress) -> list[ClubGame]:
    """The latest first."""
    card = read_card(card_file)
    file = cache_folder() / f"club-{sha256(card.certificate.encode()).hexdigest()[:16]}.json"
    index = _load(file)
    asyncio.run(_update(index, card, progress, lambda id, histories: {}))
    _save(file, index)
    return _games(index)


def fetch_games(card_file: Path, folder: Path, progress: Progress) -> tuple[list[ClubGame], list[Path]]:
    """Write each version of each game as a log. Returns the games, and the files that changed."""
    file, written = folder / ".club-index.json", list[Path]()

    def keep(id: str, histories: Sequence[History]) -> dict[str, int]:
        make_folder(folder)
        paths = [_write(folder, id, encode(history.lines), written) for history in histories]
        return {path.name: path.stat().st_size for path in paths}

    index = {id: entry for id, entry in _load(file).items() if _still_there(folder, entry)}
    asyncio.run(_update(index, read_card(card_file), progress, keep))
    _save(file, index)
    return _games(index), sorted(written)


async def _update(
    index: dict[str, _Entry],
    card: MemberCard,
    progress: Progress,
    keep: Callable[[str, Sequence[History]], dict[str, int]],
) -> None:
    async with connected(card) as broker:
        marks = await Archive(broker).marks()
        for id in index.keys() - marks.keys():
            del index[id]
        changed = [id for id, mark in marks.items() if id not in index or index[id].mark != mark]
        for at in range(0, len(changed), _AT_ONCE):
            progress(at, len(changed))
            some = [Versions(id) for id in changed[at : at + _AT_ONCE]]
            await asyncio.gather(*map(Archive(broker).read, some))
            for versions in some:
                histories = versions.histories()
                game = _summary(versions, histories[0]) if histories else None
                index[versions.id] = _Entry(marks[versions.id], game, keep(versions.id, histories))


def _summary(versions: Versions, history: History) -> ClubGame:
    game = history.game
    resigned = tuple(game.names[seat] for seat in game.resigned)
    return ClubGame(
        versions.id,
        game.start,
        game.round,
        game.rules.rounds,
        game.finished,
        game.totals,
        resigned,
        len(versions),
    )


def _games(index: dict[str, _Entry]) -> list[ClubGame]:
    games = [entry.game for entry in index.values() if entry.game]
    return sorted(games, key=lambda game: (game.start.started_at, game.id), reverse=True)


def _write(folder: Path, id: str, log: bytes, written: list[Path]) -> Path:
    """A file is only ever added to. One that holds something else stays, and the log goes beside it."""
    for number in count(1):
        path = folder / (f"{id}.jsonl" if number == 1 else f"{id}-{number}.jsonl")
        if not path.exists():
            Journal.create(path, log).close()
            written.append(path)
        elif not (there := path.read_bytes()).startswith(log):
            if not log.startswith(there):
                continue
            with closing(Journal.open(path)) as journal:
                journal.append(log[len(journal.read()) :])
            written.append(path)
        break
    return path


def _still_there(folder: Path, entry: _Entry) -> bool:
    try:
        return all((folder / name).stat().st_size == size for name, size in entry.sizes.items())
    except OSError:
        return False


def _load(file: Path) -> dict[str, _Entry]:
    try:
        return msgspec.json.decode(file.read_bytes(), type=dict[str, _Entry])
    except (OSError, ValueError, RecursionError):
        return {}


def _save(file: Path, index: dict[str, _Entry]) -> None:
    with suppress(OSError):  # without it, the next run only takes longer
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(msgspec.json.encode(index))
