"""Follow one of the club's games as a spectator."""

import asyncio
import time
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path

from knobeln_cli.live.club.broker import Unreachable, connect
from knobeln_cli.live.club.card import read_card
from knobeln_events import GameEnded, KnobelnError
from knobeln_events.errors import FaultyLog
from knobeln_events.format.line import Line

from .stream import Archive, ArchiveDown
from .versions import Versions

_PAUSE = 0.25  # seconds


def follow(card_file: Path, id: str) -> Generator[list[Line], None, None]:
    """Yield the game's new lines, all checked, a few times a second until its last line.

    The first list begins with the first line, and later ones may be empty. The start of an id is enough.
    Raises `FaultyLog`, after the lines that they share, if the archive has two signed versions.
    """
    card, shown = read_card(card_file), list[Line]()
    with asyncio.Runner() as loop:
        broker = loop.run(connect(card))
        try:
            archive = Archive(broker)
            versions = loop.run(_find(archive, id))
            while True:
                logs = [history.lines for history in versions.histories()]
                common = [
                    lines[0] for lines in zip(*logs, strict=False) if len({each.hash for each in lines}) == 1
                ]
                new = common[len(shown) :]
                shown += new
                yield new
                if len(logs) > 1:
                    raise FaultyLog(
                        "The archive has two signed versions of this game from line {line} on. "
                        "Get them with knobeln club fetch, and compare them with knobeln verify.",
                        line=len(common) + 1,
                    )
                if isinstance(shown[-1].event, GameEnded):
                    return
                time.sleep(_PAUSE)
                with suppress(ArchiveDown, Unreachable):
                    if broker.lost.is_set():
                        loop.run(broker.close())
                        broker = loop.run(connect(card))
                        archive = Archive(broker)
                    loop.run(archive.read(versions))
        finally:
            loop.run(broker.close())


async def _find(archive: Archive, start_of_id: str) -> Versions:
    games = [Versions(id) for id in await archive.marks() if id.startswith(start_of_id.lower())]
    found = []
    for versions in games:
        await archive.read(versions)
        found += [versions] if versions else []
        if len(found) > 1:
            raise KnobelnError(
                "Several of the club's games have an id that begins with {id}. "
                "Look up the whole id with: knobeln club games --json",
                id=start_of_id,
            )
    if not found:
        raise KnobelnError(
            "The club has no game with the id {id}. Look it up with: knobeln club games", id=start_of_id[:80]
        )
    return found[0]
