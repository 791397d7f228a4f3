"""The club's archive: a stream to which every seat copies its log. Nothing in it is trusted."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Raw, Struct

from knobeln_cli import Progress
from knobeln_events import KnobelnError
from knobeln_events.errors import N_
from knobeln_events.line import Line
from knobeln_events.verify.copies import Weighing, weigh
from knobeln_events.verify.history import History, follow

from .broker import TIMEOUT, Broker, NoReply, until_one_ends
from .text import ID_DIGITS

MOST_VERSIONS = 10  # a player can sign any number of them
STREAM = "GAMES"
GET_MESSAGE = f"$JS.API.STREAM.MSG.GET.{STREAM}"
GET_INFO = f"$JS.API.STREAM.INFO.{STREAM}"
LARGEST_ARCHIVE = 2**30
_LINES_IN_A_BATCH = 100
_AT_ONCE = 64  # requests; the largest replies to them still fit the server's buffer for a connection
_NO_MESSAGE, _OTHER_SETTINGS, _NOT_STORED = 10037, 10058, 10077  # JetStream's error codes
_NO_ANSWER = N_("The club's archive does not answer. Try again, or tell the organiser.")
# In seconds. A guest gives the host time to write first, so that most lines are stored once.
_HOST_PAUSE, _GUEST_PAUSE, _LAST_TRIES = 0.2, 1.0, 5.0
_STALLED, _LONGEST_QUEUE = 2.0, 30.0


class Batch(Struct, frozen=True):
    """One message in the archive."""

    after: str  # the hash of the line before these; empty at the start
    lines: list[Raw]


def game_id(first: Line) -> str:
    return first.hash[:ID_DIGITS]


def batches(lines: Sequence[Line], start: int) -> Iterator[bytes]:
    """The messages that hold a log's lines from this index on."""
    for at in range(start, len(lines), _LINES_IN_A_BATCH):
        texts = [Raw(line.encode()) for line in lines[at : at + _LINES_IN_A_BATCH]]
        yield msgspec.json.encode(Batch(lines[at - 1].hash if at else "", texts))


class Versions:
    """Every sound line of one game. They form a single log, unless a player has signed a second version."""

    def __init__(self, id: str) -> None:
        self.id = id
        self._histories: dict[str, History] = {}  # by each line's hash: a version that has it
        self._hashes: dict[bytes, str] = {}  # by each line's text, so that it is checked once
        self._versions: list[History] = []

    def __len__(self) -> int:
        return len(self._versions)

    @property
    def line_count(self) -> int:
        return len(self._histories)

    def has(self, line: Line) -> bool:
        return line.hash in self._histories

    def take(self, message: bytes) -> bool:
        """Keep the lines that the referee accepts, and skip the rest. True if any was new."""
        known = self.line_count
        with suppress(ValueError, RecursionError):
            batch = msgspec.json.decode(message, type=Batch)
            after: str | None = batch.after
            for text in map(bytes, batch.lines):
                if after is not None:
                    after = self._hashes.get(text) or self._add(after, text)
        return self.line_count > known

    def weighed(self) -> tuple[list[History], Weighing]:
        """The best supported versions in that order, and the ruling on them all. There must be one."""
        ruling = weigh(self._versions)
        return [self._versions[index].copy() for index in ruling.versions[:MOST_VERSIONS]], ruling

    def _add(self, after: str, text: bytes) -> str | None:
        """The line's hash, if it is sound after the line with that hash."""
        history = version = self._histories.get(after)
        if version and version.lines[-1].hash != after:
            history = version.until(next(line.number for line in version.lines if line.hash == after))
        found, fault = follow(history, [text], len(history.lines) + 1 if history else 1)
        if fault or not (found and found.game.source.live and game_id(found.lines[0]) == self.id):
            return None
        self._hashes[text] = new = found.lines[-1].hash
        if new not in self._histories and found is not version:
            self._versions.append(found)
        self._histories.setdefault(new, found)
        return new


class ArchiveDown(KnobelnError):
    """The archive did not do what it was asked."""


class ArchiveFull(ArchiveDown):
    """Trying again will not help."""


class _Error(Struct):
    err_code: int = 0
    description: str = ""


class Stored(Struct):
    subject: str
    seq: int
    time: str
    data: bytes = b""

    @property
    def game(self) -> str | None:
        """The id that the subject ends in, unless that is junk."""
        id = self.subject.rpartition(".")[2]
        return id if re.fullmatch(f"[0-9a-f]{{{ID_DIGITS}}}", id) else None


class _State(Struct):
    last_seq: int = 0


class _Reply(Struct):
    """Each kind of request fills some of these."""

    error: _Error | None = None
    message: Stored | None = None
    state: _State = msgspec.field(default_factory=_State)


class Archive:
    def __init__(self, broker: Broker) -> None:
        self._broker = broker
        self._read_to: dict[Versions, int] = {}

    async def create(self, copies: int) -> None:
        """For the organiser's login alone. A stream that exists is left as it is."""
        settings = {
            "name": STREAM,
            "subjects": ["games.*.*"],
            "storage": "file",
            "num_replicas": copies,
            "max_bytes": LARGEST_ARCHIVE,
            "max_msg_size": 2**16,
            # Each of these closes a way for a member to remove games. A limit for each subject would open
            # one, since the server can be made to send its replies to another member's subject.
            "discard": "new",
            "deny_delete": True,
            "deny_purge": True,
            "allow_rollup_hdrs": False,
            "allow_direct": False,
        }
        await self._ask(f"$JS.API.STREAM.CREATE.{STREAM}", settings, harmless=_OTHER_SETTINGS)

    async def append(self, id: str, message: bytes) -> None:
        """The message is stored when this returns. It may wait behind a burst, since each write is synced."""

        async def give_up_if_stalled() -> None:
            before = None
            while True:
                await asyncio.sleep(_STALLED)
                if (now := await self.last_seq()) == before:
                    raise ArchiveDown(_NO_ANSWER)
                before = now

        storing = self._ask(f"games.{self._broker.user}.{id}", Raw(message), seconds=_LONGEST_QUEUE)
        await until_one_ends(storing, give_up_if_stalled())

    async def read(self, versions: Versions) -> None:
        """Give a game the messages that it has not had from this archive yet."""
        subject = f"games.*.{versions.id}"
        while found := await self._message(seq=self._read_to.get(versions, 0) + 1, next_by_subj=subject):
            versions.take(found.data)
            self._read_to[versions] = found.seq

    async def last_seq(self) -> int:
        # Never ask for the subjects: a member can make their list too long for the server to send.
        return (await self._ask(GET_INFO, {})).state.last_seq

    async def get(self, seqs: Sequence[int]) -> list[Stored]:
        """The messages that have these numbers."""
        found: list[Stored] = []
        for at in range(0, len(seqs), _AT_ONCE):
            some = await asyncio.gather(*(self._message(seq=seq) for seq in seqs[at : at + _AT_ONCE]))
            found += filter(None, some)
        return found

    async def after(self, seq: int, progress: Progress) -> AsyncIterator[Stored]:
        """The messages that come after this number."""
        seqs = range(seq + 1, await self.last_seq() + 1)
        for at in range(0, len(seqs), _AT_ONCE):
            progress(at, len(seqs))
            for found in await self.get(seqs[at : at + _AT_ONCE]):
                yield found

    async def _message(self, **wanted: object) -> Stored | None:
        return (await self._ask(GET_MESSAGE, wanted, harmless=_NO_MESSAGE)).message

    async def _ask(
        self, subject: str, body: Any, harmless: int | None = None, seconds: float = TIMEOUT
    ) -> _Reply:
        try:
            data = await self._broker.ask(subject, msgspec.json.encode(body), seconds)
            reply = msgspec.json.decode(data, type=_Reply)
        except (NoReply, ValueError, RecursionError):
            raise ArchiveDown(_NO_ANSWER) from None
        if reply.error is None or reply.error.err_code == harmless:
            return reply
        raise (ArchiveFull if reply.error.err_code == _NOT_STORED else ArchiveDown)(
            "The club's archive reports an error: {cause}. Notify the organiser.",
            cause=reply.error.description[:120],
        )


class Uploader:
    """It lasts for one connection, since a server that has restarted may have lost lines."""

    def __init__(
        self, archive: Archive, lines: Callable[[], Sequence[Line]], *, first_writer: bool = False
    ) -> None:
        self.stored = 0  # how many of the log's lines the archive is known to have
        self._archive = archive
        self._lines = lines
        self._first_writer = first_writer  # the host, who need not keep looking for the others' lines
        self._versions: Versions | None = None

    async def keep_up(self) -> None:
        while True:
            older = list(self._lines())
            await asyncio.sleep(_HOST_PAUSE if self._first_writer else _GUEST_PAUSE)
            try:
                await self.upload(list(self._lines()) if self._first_writer else older)
            except ArchiveDown:
                await asyncio.sleep(_GUEST_PAUSE)

    async def finish(self) -> None:
        """Before leaving, keep trying for a few seconds."""
        deadline = time.monotonic() + _LAST_TRIES
        while self.stored < len(self._lines()) and time.monotonic() < deadline:
            try:
                await self.upload(list(self._lines()))
            except ArchiveFull:
                return
            except ArchiveDown:
                await asyncio.sleep(_HOST_PAUSE)

    async def upload(self, lines: Sequence[Line]) -> None:
        if self.stored >= len(lines):
            return
        if self._versions is None:
            self._versions = Versions(game_id(lines[0]))
        if not (self._first_writer and self.stored):
            # A line counts as stored only if a reader would find it, so no junk can stand in for it.
            await self._archive.read(self._versions)
            self.stored = sum(map(self._versions.has, lines))
        for message in batches(lines, self.stored):
            await self._archive.append(self._versions.id, message)
        self.stored = len(lines)
