"""List and fetch the club's games. An index remembers how far the archive was read, and what it held."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec import Struct

from knobeln_cli.live.club.broker import Broker, with_broker
from knobeln_cli.live.club.card import read_card
from knobeln_cli.live.club.members import NoMemberList, ask_members
from knobeln_cli.userdata.folders import cache_folder
from knobeln_cli.views.play.club import ClubGame, Owners
from knobeln_events.game.events import FORMAT
from knobeln_events.storage.journal import Journal, free_name, make_folder
from knobeln_events.storage.log import encode

from .stream import Archive, Stored
from .versions import ID_DIGITS, Versions

Progress = Callable[[int, int], None]
_PAGE = 256  # messages
MOST_HELD = 32 * 2**20  # bytes of them, before they are checked and the index is saved


class _Entry(Struct):
    game: ClubGame
    seqs: list[int]  # of the messages that added a line, so that junk is read only once
    files: dict[str, str] = {}  # the checksum of each log that was written, by its name


class _Index(Struct, forbid_unknown_fields=True):
    seq: int = 0  # of the last message that was read
    time: str = ""  # when that was stored, which tells this archive from one that replaced it
    entries: dict[str, _Entry] = {}
    format: int = FORMAT  # the newest that its writer could read; the rest was skipped as junk


class Catalogue:
    """The archive's games. With `out`, each version of each game is also a log in that folder."""

    def __init__(self, folder: Path, *, out: bool) -> None:
        self.written: list[Path] = []  # the logs that are new or longer
        self.changed: list[Path] = []  # those that were changed since they were written
        self._folder, self._out, self._file = folder, out, folder / ".club-index.json"
        self._index = _Index()
        with suppress(OSError, ValueError):
            checksum, _, index = self._file.read_bytes().partition(b"\n")
            if checksum.decode() == _checksum(index):
                self._index = msgspec.json.decode(index, type=_Index)

    @property
    def games(self) -> list[ClubGame]:
        """The latest first."""
        games = [entry.game for entry in self._index.entries.values()]
        return sorted(games, key=lambda game: (game.start.started_at, game.id), reverse=True)

    @property
    def files(self) -> list[Path]:
        return [self._folder / name for entry in self._index.entries.values() for name in entry.files]

    async def update(self, archive: Archive, progress: Progress) -> None:
        times = [found.time for found in await archive.get([self._index.seq or 1])]
        if (times, self._index.format) != ([self._index.time], FORMAT):
            self._index = _Index()
        lost = [id for id, entry in self._index.entries.items() if self._out and not self._intact(entry)]
        news, held = defaultdict[str, list[Stored]](list, {id: [] for id in lost}), 0
        seqs = range(self._index.seq + 1, await archive.last_seq() + 1)
        for at in range(0, len(seqs), _PAGE):
            progress(at, len(seqs))
            for found in await archive.get(seqs[at : at + _PAGE]):
                self._index.seq, self._index.time = found.seq, found.time
                held += len(found.subject) + len(found.data)
                if re.fullmatch(f"[0-9a-f]{{{ID_DIGITS}}}", id := found.subject.rpartition(".")[2]):
                    news[id].append(found)
            if held > MOST_HELD:
                await self._take(archive, news, progress)
                held = 0
        if held or news:
            await self._take(archive, news, progress)

    async def _take(self, archive: Archive, news: dict[str, list[Stored]], progress: Progress) -> None:
        entries = self._index.entries
        for done, (id, messages) in enumerate(news.items()):
            progress(done, len(news))
            versions, earlier = Versions(id), await archive.get(entries[id].seqs) if id in entries else []
            if seqs := [message.seq for message in earlier + messages if versions.take(message.data)]:
                histories, ruling = versions.weighed()
                game = ClubGame.of(id, histories[0].game, len(versions), disputed=ruling.played is None)
                entries[id] = _Entry(game, seqs)
                for history in histories if self._out else ():
                    path = _write(self._folder, id, encode(history.lines), self.written)
                    entries[id].files[path.name] = _checksum(path.read_bytes())
        news.clear()
        with suppress(OSError):  # without it, the next run only takes longer
            self._folder.mkdir(parents=True, exist_ok=True)
            index = msgspec.json.encode(self._index)
            self._file.write_bytes(f"{_checksum(index)}\n".encode() + index)

    def _intact(self, entry: _Entry) -> bool:
        intact = 0
        for name, checksum in entry.files.items():
            with suppress(OSError):
                if _checksum((self._folder / name).read_bytes()) == checksum:
                    intact += 1
                else:
                    self.changed.append(self._folder / name)
        return 0 < intact == len(entry.files)


def list_games(card_file: Path, progress: Progress) -> tuple[list[ClubGame], Owners | None]:
    """The games, and each key's member if the server knows that."""

    async def read(broker: Broker) -> tuple[list[ClubGame], Owners | None]:
        games = (await _updated(broker, progress)).games
        try:
            return games, (await ask_members(broker)).owners
        except NoMemberList:
            return games, None

    return with_broker(read_card(card_file), read)


def fetch_games(card_file: Path, folder: Path, progress: Progress) -> Catalogue:
    return with_broker(read_card(card_file), lambda broker: _updated(broker, progress, folder))


def club_logs(card_file: Path, progress: Progress) -> tuple[list[Path], dict[str, str]]:
    """Every game's versions as logs in the cache, and each key's member."""

    async def read(broker: Broker) -> tuple[list[Path], dict[str, str]]:
        owners = (await ask_members(broker)).owners
        return (await _updated(broker, progress, _cache(broker))).files, owners

    return with_broker(read_card(card_file), read)


async def _updated(broker: Broker, progress: Progress, out: Path | None = None) -> Catalogue:
    catalogue = Catalogue(out or _cache(broker), out=out is not None)
    await catalogue.update(Archive(broker), progress)
    return catalogue


def _checksum(data: bytes) -> str:
    return sha256(data).hexdigest()


def _cache(broker: Broker) -> Path:
    return cache_folder() / f"club-{broker.card.club[:16]}"


def _write(folder: Path, id: str, log: bytes, written: list[Path]) -> Path:
    """A file is only ever added to. One that holds something else stays, and the log goes beside it."""
    make_folder(folder)

    def holds_other(path: Path) -> bool:
        return path.exists() and not log.startswith(path.read_bytes()[: len(log)])

    path = free_name(folder / f"{id}.jsonl", holds_other)
    if not path.exists() or path.stat().st_size < len(log):
        with closing(Journal.open(path) if path.exists() else Journal.create(path, b"")) as journal:
            journal.append(log[len(journal.read()) :])
        written.append(path)
    return path
