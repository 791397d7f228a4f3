"""Follow one of the club's games as a spectator."""

import asyncio
import time
from collections.abc import Generator, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from knobeln_cli.live.club.broker import Unreachable, connect
from knobeln_cli.live.club.card import read_card
from knobeln_cli.views.play.club import ClubGame, Owners, about_seats, about_versions, member_names
from knobeln_events import (
    Audit,
    GameEnded,
    GameStarted,
    Held,
    JokerUsed,
    KnobelnError,
    Resigned,
    Rolled,
    Scored,
)
from knobeln_events.errors import FaultyLog
from knobeln_events.format.line import Line
from knobeln_events.verify.history import History

from .stream import Archive, ArchiveDown
from .versions import Versions

_PAUSE = 0.25  # seconds


def follow(
    card_file: Path, game: ClubGame, owners: Owners | None, patience: float
) -> Generator[Audit, None, None]:
    """Yield the checked game whenever it changes, under its members' names.

    Of several versions it is the one that was played or, until that is known, the lines that they share.
    Raises `FaultyLog` if that stays unknown for `patience` seconds without a new line.
    """
    card, versions, seen, since = read_card(card_file), Versions(game.id), 0, 0.0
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


def find_game(games: Sequence[ClubGame], start_of_id: str) -> ClubGame:
    found = [game for game in games if game.id.startswith(start_of_id.lower())]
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


def _renamed(lines: Sequence[Line], names: dict[str, str]) -> History:
    """Only to be shown: the hashes and signatures are those of the typed names."""

    def renamed(line: Line) -> Line:
        match event := line.event:
            case GameStarted():
                event = replace(event, players=tuple(replace(p, name=names[p.name]) for p in event.players))
            case GameEnded():
                event = replace(event, winners=tuple(names[name] for name in event.winners))
            case Rolled() | Held() | JokerUsed() | Scored() | Resigned():
                event = replace(event, player=names[event.player])
        return replace(line, event=event)

    history = History(renamed(lines[0]))
    for line in lines[1:]:
        history.add(renamed(line))
    return history
