"""Copies one seat's log to the club's archive, in the background. Every seat does this."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress

from knobeln_events.format.line import Line

from .stream import Archive, ArchiveDown, ArchiveFull
from .versions import Versions, batches, game_id

# In seconds. A guest gives the host time to write first, so that most lines are stored once.
_HOST_PAUSE = 0.2
_GUEST_PAUSE = 1.0
_LAST_TRIES = 5.0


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
        with suppress(TimeoutError, ArchiveFull):
            async with asyncio.timeout(_LAST_TRIES):
                while self.stored < len(self._lines()):
                    try:
                        await self.upload(list(self._lines()))
                    except ArchiveFull:
                        raise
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
