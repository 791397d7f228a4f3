"""A club with a real server on loopback, and tables of players who move at once."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import aclosing, asynccontextmanager, suppress
from pathlib import Path

from knobeln_cli.club.archive import Archive, Versions, batches, game_id
from knobeln_cli.club.broker import connect, link_key, read_card, with_broker
from knobeln_cli.club.organiser import CLUSTER_PORT_OFFSET, ClubFolder
from knobeln_cli.club.tables import ClubGuest, ClubHost
from knobeln_cli.live.messages import Offer
from knobeln_cli.live.roles import Guest, Host
from knobeln_cli.live.runner import Runner
from knobeln_cli.live.seat_file import SeatFile
from knobeln_events import Roll, Score, new_game
from knobeln_events.game.new_game import amended
from knobeln_events.log import encode
from tests.cli.live.players import said
from tests.helpers import COMMAND, key_of, live_players

MEMBERS = ["Anna", "Bo", "Cleo", "Dan"]


def free_port():
    """From below the range that the system hands out, so that it is still free after a restart."""
    while True:
        port = 10000 + int.from_bytes(os.urandom(2)) % 20000
        with (
            suppress(OSError),
            socket.create_server(("127.0.0.1", port)),
            socket.create_server(("127.0.0.1", port + CLUSTER_PORT_OFFSET)),
        ):
            return port


@asynccontextmanager
async def connected(card):
    async with aclosing(await connect(card)) as broker:
        yield broker


def store(club, lines, start=0, *, id=None, junk=(), member="Dan"):
    async def append():
        async with club.connected(member) as broker:
            for message in *junk, *batches(lines, start):
                await broker.ask(f"games.{broker.user}.{id or game_id(lines[0])}", message)

    asyncio.run(append())


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


class Club:
    def __init__(self, folder, servers=1):
        self.folder = Path(folder).absolute()
        if not self.folder.exists():
            addresses = tuple(f"127.0.0.1:{free_port()}" for _ in range(servers))
            ClubFolder(self.folder).create(MEMBERS, "127.0.0.1", addresses, 1)
        self.settings = ClubFolder(self.folder).settings()
        self.serving = {}
        # As on several machines, each server has a copy of the folder.
        self.folders = [
            self.folder,
            *(shutil.copytree(self.folder, Path(f"{self.folder}-{n}")) for n in range(1, servers)),
        ]

    def __enter__(self):
        self.start(*range(1, len(self.settings.servers) + 1))
        return self

    def __exit__(self, *error):
        for number in list(self.serving):
            self.kill(number)

    def card(self, member):
        return self.folder / f"{member}.card"

    def start(self, *numbers):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        for number in numbers or [1]:
            command = [*COMMAND, "club", "serve", self.folders[number - 1], "--server", str(number)]
            self.serving[number] = subprocess.Popen(command, **pipes, start_new_session=True)
        for number in numbers or [1]:
            said(self.serving[number], "The club is open")

    def kill(self, number=1):
        with self.serving.pop(number) as serving, suppress(ProcessLookupError):
            os.killpg(serving.pid, signal.SIGKILL)

    def link(self, member, key=None):
        with_broker(self.card(member), lambda broker: link_key(broker, key_of(key or member)))

    def game(self, *names):
        """The first event of a game that is hosted here."""
        return amended(new_game(live_players(names)), club=read_card(self.card("Anna")).club)

    def connected(self, member):
        return connected(read_card(self.card(member)))

    def as_organiser(self):
        return connected(ClubFolder(self.folder).card("", self.settings.admin, self.settings.servers))

    async def archived(self, first_line):
        """Each version of a game, as a log."""
        async with self.connected("Bo") as broker:
            await Archive(broker).read(versions := Versions(game_id(first_line)))
        return [encode(history.lines) for history in versions.weighed()[0]]


class Seat(Runner):
    """The product's runner and files, with a player who throws three times and fills the next box."""

    def __init__(self, kind, name, log_file, last_round):
        file = SeatFile.create(name)
        super().__init__(kind(key_of(name), file.saved), file, log_file=log_file)
        self.last_round = last_round

    def run(self, step):
        super().run(step)
        while (
            not self.failure
            and self.peer.may_move
            and (game := self.peer.history.game).round <= self.last_round
        ):
            super().run(
                lambda: self.peer.play(Score(game.card.open_boxes[0]) if game.throws == 3 else Roll())
            )


class Table:
    def __init__(self, club, seats, folder=Path(), last_round=13):
        folder.mkdir(exist_ok=True)
        self.host = ClubHost(club.card("Anna"))
        invite = self.host.invitation[0].split()[-1]
        self.transports = [self.host, *(ClubGuest(club.card(name), invite) for name in MEMBERS[1:seats])]
        self.seats = [
            Seat(Host if name == "Anna" else Guest, name, folder / f"{name}.jsonl", last_round)
            for name in MEMBERS[:seats]
        ]
        self.seats[0].peer.open_lobby(Offer(seats, "knobeln", 3), new_game)
        self._tasks = []

    @property
    def lines(self):
        return self.seats[0].log.history.lines if self.seats[0].log else []

    @asynccontextmanager
    async def playing(self):
        pairs = zip(self.transports, self.seats, strict=True)
        self._tasks = [asyncio.create_task(transport.run(seat)) for transport, seat in pairs]
        try:
            yield
        finally:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)
            for seat in self.seats:
                seat.seat.close()
                if seat.log:
                    seat.log.close()

    async def until(self, condition, seconds=120):
        async with asyncio.timeout(seconds):
            while not condition():
                for task, seat in zip(self._tasks, self.seats, strict=True):
                    assert not seat.failure, seat.failure
                    assert not task.done(), task.result()
                await asyncio.sleep(0.05)

    async def reach(self, round):
        await self.until(lambda: all(seat.log and seat.log.game.round >= round for seat in self.seats))

    async def finish(self, seconds=120):
        for seat in self.seats:
            seat.last_round = 13
            seat.run(list)
        await self.until(lambda: all(seat.peer.settled for seat in self.seats), seconds)

    async def ended_alike(self, club):
        logs = {seat.log.path.read_bytes() for seat in self.seats}
        return self.seats[0].log.game.finished and await club.archived(self.lines[0]) == list(logs)


def wins(knobeln, *arguments):
    """By name, of those who have a game that counts."""
    players = knobeln("stats", "--json", *arguments).json["players"]
    return {player["name"]: player["wins"] for player in players if player["games"]}
