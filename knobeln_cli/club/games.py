"""List, fetch and follow the club's games."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from knobeln_cli import Progress
from knobeln_cli.userdata import cache_folder
from knobeln_events import Audit, GameEnded, GameStarted, KnobelnError
from knobeln_events.errors import N_, FaultyLog
from knobeln_events.game.events import FORMAT
from knobeln_events.journal import Journal, free_name, make_folder
from knobeln_events.line import Line
from knobeln_events.log import encode
from knobeln_events.verify.history import History

from .archive import Archive, ArchiveDown, Stored, Versions
from .broker import Broker, Unreachable, ask_earlier, ask_members, connect, read_card, with_broker
from .text import Club, ClubGame, about_seats, about_versions, command, member_names

_PAUSE = 0.25  # seconds, between two looks at a game that is followed
MOST_HELD = 32 * 2**20  # bytes of messages, before they are checked and the index is saved


class _Indexed(Struct):
    game: ClubGame
    seqs: list[int]  # of the messages that added a line, so that junk is read only once
    files: dict[str, str] = {}  # the checksum of each log that was written, by its name


class _Index(Struct, forbid_unknown_fields=True):
    seq: int = 0  # of the last message that was read
    time: str = ""  # when that was stored, which tells this archive from one that replaced it
    entries: dict[str, _Indexed] = {}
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
        async for found in archive.after(self._index.seq, progress):
            self._index.seq, self._index.time = found.seq, found.time
            held += len(found.subject) + len(found.data)
            if found.game:
                news[found.game].append(found)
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
                entries[id] = _Indexed(game, seqs)
                for history in histories if self._out else ():
                    path = _write(self._folder, id, encode(history.lines), self.written)
                    entries[id].files[path.name] = _checksum(path.read_bytes())
        news.clear()
        with suppress(OSError):  # without it, the next run only takes longer
            self._folder.mkdir(parents=True, exist_ok=True)
            index = msgspec.json.encode(self._index)
            self._file.write_bytes(f"{_checksum(index)}\n".encode() + index)

    def _intact(self, entry: _Indexed) -> bool:
        intact = 0
        for name, checksum in entry.files.items():
            with suppress(OSError):
                if _checksum((self._folder / name).read_bytes()) == checksum:
                    intact += 1
                else:
                    self.changed.append(self._folder / name)
        return 0 < intact == len(entry.files)


def read_games(
    card_file: Path, progress: Progress, out: Path | None = None, *, logs: bool = False
) -> Catalogue:
    """The games are written to `out` or, with `logs`, to the cache."""
    cache = cache_folder() / f"club-{read_card(card_file).club[:16]}"
    catalogue = Catalogue(out or cache, out=logs or out is not None)
    with_broker(card_file, lambda broker: catalogue.update(Archive(broker), progress))
    return catalogue


def read_club(card_file: Path) -> Club:
    async def ask(broker: Broker) -> Club:
        owners, earlier = (await ask_members(broker)).owners, await ask_earlier(broker)
        return Club(broker.card.club, owners, None if earlier is None else frozenset(earlier))

    return with_broker(card_file, ask)


def _checksum(data: bytes) -> str:
    return sha256(data).hexdigest()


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


def follow(card_file: Path, game: ClubGame, patience: float) -> Generator[Audit, None, None]:
    """Yield the checked game whenever it changes, under its members' names.

    Of several versions it is the one that was played or, until that is known, the lines that they share.
    Raises `FaultyLog` if that stays unknown for `patience` seconds without a new line.
    """
    card, versions, seen, since = read_card(card_file), Versions(game.id), 0, 0.0
    owners = with_broker(card_file, ask_members).owners
    names, about = member_names(game.start, owners), about_seats(game.start.players, owners)
    with asyncio.Runner() as loop:
        archive = Archive(broker := loop.run(connect(card)))
        try:
            while True:
                with suppress(ArchiveDown, Unreachable):
                    if broker.lost.is_set():
                        loop.run(broker.aclose())
                        archive = Archive(broker := loop.run(connect(card)))
                    loop.run(archive.read(versions))
                if versions.line_count > seen:
                    seen, since = versions.line_count, time.monotonic()
                    (best, *_others), ruling = versions.weighed()
                    lines = best.lines[: ruling.agreed] if ruling.played is None else best.lines
                    notices = (*about, *about_versions(ruling))
                    yield Audit(_renamed(lines, names), fault=None, torn=False, undone=notices)
                    if isinstance(lines[-1].event, GameEnded):
                        return
                elif seen and ruling.played is None and time.monotonic() > since + patience:
                    raise FaultyLog(
                        "The archive has two signed versions of this game from line {line} on. "
                        "Get them with knobeln club fetch, and compare them with knobeln verify.",
                        line=ruling.agreed + 1,
                    )
                time.sleep(_PAUSE)
        finally:
            loop.run(broker.aclose())


def find_game(games: Sequence[ClubGame], start_of_id: str, card: Path) -> ClubGame:
    found = [game for game in games if game.id.startswith(start_of_id.lower())]
    if len(found) == 1:
        return found[0]
    several = N_("Several of the club's games have an id that begins with {id}. Look it up with: {command}")
    none = N_("The club has no game with the id {id}. Look it up with: {command}")
    listing = command("club games --json" if found else "club games", card)
    raise KnobelnError(several if found else none, id=start_of_id[:80], command=listing)


def _renamed(lines: Sequence[Line], names: dict[str, str]) -> History:
    """Only to be shown: the hashes and signatures are those of the typed names."""

    def renamed(line: Line) -> Line:
        match event := line.event:
            case GameStarted():
                event = replace(event, players=tuple(replace(p, name=names[p.name]) for p in event.players))
            case GameEnded():
                event = replace(event, winners=tuple(names[name] for name in event.winners))
            case _:  # every other event of a live game is one player's
                event = replace(event, player=names[getattr(event, "player", "")])
        return replace(line, event=event)

    return History.of(map(renamed, lines))
