"""Scripts for players' processes, and checks on how they end."""

import asyncio
import re
from contextlib import closing, suppress
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

from knobeln_events import Held, audit
from knobeln_events.game.rules import KNOBELN

MOVES = [move for box in KNOBELN.boxes for move in ("roll", "roll", f"score {box}")]


def ended(player):
    out, err = player.communicate(timeout=90)
    assert "Traceback" not in err
    return SimpleNamespace(code=player.returncode, out=out, err=err)


def invite_of(terminal):
    """It is longer than a row."""
    return re.search(r"ws://[\w.:/#-]+", terminal.raw.decode())[0]


def relayed(invite, join, spoil=lambda data, to_host: data, **listening):
    """Bo plays through a relay, which sees the bytes of each socket and may spoil them."""
    url = urlsplit(invite)

    async def pass_on(reader, writer, to_host):
        with suppress(OSError), closing(writer):
            while data := await reader.read(2**16):
                writer.write(spoil(data, to_host))

    async def relay(from_guest, to_guest):
        from_host, to_host = await asyncio.open_connection(url.hostname, url.port)
        await asyncio.gather(pass_on(from_guest, to_host, True), pass_on(from_host, to_guest, False))

    async def play():
        async with await asyncio.start_server(relay, "127.0.0.1", 0, **listening) as server:
            address = f"{'wss' if listening else 'ws'}://127.0.0.1:{server.sockets[0].getsockname()[1]}/dice"
            return await asyncio.to_thread(
                ended, join(address + invite[invite.rindex("/") :], "Bo", moves=MOVES)
            )

    return asyncio.run(play())


def said(player, words):
    """Read a player's output up to the line that has these words."""
    while words not in (line := player.stdout.readline()):
        assert line


def assert_same_finished_game(*names):
    assert len({Path(f"{name}.jsonl").read_bytes() for name in names}) == 1
    found = audit(f"{names[0]}.jsonl")
    assert (found.fault, found.history.game.finished) == (None, True)


def moves_left(name):
    game = audit(f"{name}.jsonl").history.game
    made = 3 * (13 - len(game.cards[game.names.index(name)].open_boxes))
    if game.player == name:
        made += game.throws + isinstance(game.last, Held)
    return MOVES[made:]
