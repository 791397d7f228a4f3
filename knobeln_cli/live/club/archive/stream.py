"""The club's JetStream stream. A member appends under `games.USER.ID`, and reads one message at a time."""

import asyncio
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct

from knobeln_cli.live.club.broker import Broker, NoReply
from knobeln_events import KnobelnError

from .versions import Versions

STREAM = "GAMES"
GET_MESSAGE = f"$JS.API.STREAM.MSG.GET.{STREAM}"
GET_INFO = f"$JS.API.STREAM.INFO.{STREAM}"
LARGEST_ARCHIVE = 2**30
_AT_ONCE = 64  # requests; the largest replies to them still fit the server's buffer for a connection

# JetStream's error codes.
_NO_MESSAGE = 10037
_OTHER_SETTINGS = 10058
_NOT_STORED = 10077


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
        """The message is stored when this returns."""
        await self._ask(f"games.{self._broker.user}.{id}", msgspec.Raw(message))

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

    async def _message(self, **wanted: object) -> Stored | None:
        return (await self._ask(GET_MESSAGE, wanted, harmless=_NO_MESSAGE)).message

    async def _ask(self, subject: str, body: Any, harmless: int | None = None) -> _Reply:
        try:
            reply = msgspec.json.decode(
                await self._broker.ask(subject, msgspec.json.encode(body)), type=_Reply
            )
        except (NoReply, ValueError, RecursionError):
            raise ArchiveDown(
                "The club's archive does not answer. Try again, or tell the organiser."
            ) from None
        if reply.error is None or reply.error.err_code == harmless:
            return reply
        raise (ArchiveFull if reply.error.err_code == _NOT_STORED else ArchiveDown)(
            "The club's archive reports an error: {cause}. Notify the organiser.",
            cause=reply.error.description[:120],
        )
