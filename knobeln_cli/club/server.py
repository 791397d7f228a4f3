"""Run nats-server for a club, and answer for its list of members beside it."""

import asyncio
import ctypes
import ipaddress
import re
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import aclosing, closing, suppress
from functools import cache, partial
from itertools import count
from threading import Event

import msgspec
from msgspec.structs import replace

from knobeln_cli import terminal
from knobeln_cli.language import _, say
from knobeln_cli.live.addresses import is_loopback, open_port
from knobeln_events import KnobelnError
from knobeln_events.errors import N_
from knobeln_events.journal import writing
from knobeln_events.line import signed

from .archive import Archive, ArchiveDown, Versions
from .broker import (
    IDS_IN_A_REPLY,
    MOST_KEYS,
    Address,
    Broker,
    Delivery,
    MemberCard,
    Members,
    NoMemberList,
    Request,
    Unreachable,
    ask_earlier,
    connect,
    link_text,
    reconnect,
    until_one_ends,
)
from .organiser import ClubFolder, Keys, Settings

MOST_A_SECOND = 50  # requests from one member, so that a flood cannot crowd out the others'
_LOOK_EVERY = 0.25  # seconds, at the folder's list of keys
_OLDEST = (2, 9)
_FIRST_TO_SYNC = (2, 10)
_ADVISORY = [((2, 11), (2, 11, 15)), ((2, 12), (2, 12, 6))]  # tracing gets past the permissions to publish
_STARTING_SECONDS = 60
_PAUSE = 0.05  # seconds
_CANNOT_LISTEN = N_("Cannot listen on {address}, port {port}: {cause}. Free it, or use: knobeln club move")


class Registry:
    """Answers the members' requests, and links their keys. A cluster's servers tell each other theirs."""

    def __init__(self, folder: ClubFolder) -> None:
        self._folder, self._settings, self._keys = folder, folder.settings(), folder.last_good_keys()
        self._earlier = folder.earlier_games()
        self._asked, self._complaint = Counter[str](), ""
        if not self._keys.owners:
            folder.keys()  # with no good list to fall back on, a damaged one stops the start

    async def keep(self, broker: Broker, ready: Callable[[], None]) -> None:
        """Until the connection ends. The broker has the organiser's login."""

        def hear(message: Delivery) -> None:
            with suppress(ValueError, RecursionError):
                self._update(partial(Keys.merged, other=msgspec.json.decode(message.data, type=Keys)))

        async def look() -> None:
            for turn in count():
                self._update()
                if in_cluster:
                    broker.send("keys", msgspec.json.encode(self._keys))
                if turn % round(1 / _LOOK_EVERY) == 0:
                    self._asked.clear()
                await asyncio.sleep(_LOOK_EVERY)

        async def answer() -> None:
            if self._earlier is None:
                await self._note_earlier_games(broker)
            # The others may have linked or unlinked keys while this one was down.
            await asyncio.sleep(4 * _LOOK_EVERY if in_cluster else 0)
            async with broker.listening("members.*", partial(self._answer, broker)):
                await broker.flush()
                ready()
                await asyncio.Future()

        in_cluster = len(self._settings.servers) > 1
        async with broker.listening("keys", hear):
            await until_one_ends(look(), answer(), broker.lost.wait())

    async def _note_earlier_games(self, broker: Broker) -> None:
        with suppress(NoMemberList):  # in a cluster, another server may have done this
            self._earlier = await ask_earlier(broker)
        if self._earlier is None:
            ids = set[str]()
            async for found in Archive(broker).after(0, lambda done, total: None):
                if found.game and found.game not in ids and Versions(found.game).take(found.data):
                    ids.add(found.game)
            self._earlier = sorted(ids)
        self._folder.save_earlier_games(self._earlier)

    def _answer(self, broker: Broker, message: Delivery) -> None:
        user = message.subject.removeprefix("members.")
        # The organiser may send anywhere, so a reply to another subject would lend a member that right.
        if message.reply.startswith(f"inbox.{user}.") and self._asked[user] < MOST_A_SECOND:
            self._asked[user] += 1
            with suppress(ValueError, RecursionError):
                request = msgspec.json.decode(message.data, type=Request)
                broker.send(message.reply, msgspec.json.encode(self._reply(broker.card.club, user, request)))

    def _reply(self, club: str, user: str, request: Request) -> Members:
        if request.earlier_from is not None:
            return Members(earlier=(self._earlier or [])[request.earlier_from :][:IDS_IN_A_REPLY])
        self._update()
        names = {login.user: name for name, login in self._settings.members.items()}
        key, proof, member = request.key, request.proof, names.get(user)
        has_room = Members(names, self._keys.owners).keys_of(member or "") < MOST_KEYS
        if key and proof and member and has_room and signed(link_text(club, user), proof, key):
            self._update(partial(Keys.linking, key=key, member=member))
        return Members(names, self._keys.owners)

    def _update(self, change: Callable[[Keys], Keys] = lambda keys: keys) -> None:
        """If a file is damaged, that is said once, and what was read last stays in use."""
        try:
            self._settings = self._folder.settings()
            self._keys, self._complaint = self._folder.change_keys(change), ""
        except KnobelnError as error:
            if self._complaint != (complaint := say(error.sentence)):
                terminal.complain(complaint)
            self._complaint = complaint


def serve(folder: ClubFolder, number: int | None) -> None:
    """Run until interrupted or terminated. `number` says which of a cluster's servers this is, from 1."""
    settings = folder.settings()
    if not 1 <= (number or 1) <= len(settings.servers) or (number is None and len(settings.servers) > 1):
        raise KnobelnError(
            "Say which server this is, with --server and a number from 1 to {count}.",
            count=len(settings.servers),
        )
    registry, terminated = Registry(folder), Event()
    earlier = signal.signal(signal.SIGTERM, lambda *signal_and_frame: terminated.set())
    try:
        with closing(_Server(folder, settings, (number or 1) - 1)) as server:
            asyncio.run(until_one_ends(server.supervise(terminated), server.answer_members(registry)))
    finally:
        signal.signal(signal.SIGTERM, earlier)


class _Server:
    def __init__(self, folder: ClubFolder, settings: Settings, index: int) -> None:
        program, version = _find_program()
        if any(first <= version < fixed for first, fixed in _ADVISORY) and not is_loopback(settings.listen):
            raise KnobelnError(
                "nats-server {version} is under the security advisory GHSA-8m2x-3m6q-6w8j, so it is not "
                "opened to the network. Upgrade it: the fix is in 2.11.15 and 2.12.6.",
                version=".".join(map(str, version)),
            )
        # Otherwise a second `serve` would reach the first one's server, and report that it is ready.
        open_port(settings.listen, settings.servers[index].port, _CANNOT_LISTEN).close()
        self._folder, self._settings, self._index = folder, settings, index
        self._syncs = version >= _FIRST_TO_SYNC
        self._log = folder.path / f"server{settings.label(index)}.log"
        config = folder.write_configuration(settings, index, syncs=self._syncs)
        with writing(self._log), self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [program, "--config", config.name],
                cwd=folder.path,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                preexec_fn=_end_with_parent if sys.platform == "linux" else None,
            )

    async def answer_members(self, registry: Registry) -> None:
        settings, address = self._settings, self._settings.servers[self._index]
        listen = ipaddress.ip_address(settings.listen)
        host = ("::1" if listen.version == 6 else "127.0.0.1") if listen.is_unspecified else settings.listen
        card = self._folder.card("", settings.admin, (Address(host, address.port),))
        await _open_archive(card, len(settings.servers))
        ready = cache(lambda: terminal.show([_("The club is open at {server}", server=address)]))  # once
        while True:
            async with aclosing(await reconnect(card)) as broker:
                await registry.keep(broker, ready)

    async def supervise(self, terminated: Event) -> None:
        """Give the server each change of members, until it stops or a service manager asks for that."""
        while not terminated.is_set():
            if self._process.poll() is not None:
                raise KnobelnError("nats-server has stopped. Its last words are in {file}", file=self._log)
            with suppress(KnobelnError):  # a folder that cannot be read now is no reason to stop the games
                if (members := self._folder.settings().members) != self._settings.members:
                    changed = replace(self._settings, members=members)
                    self._folder.write_configuration(changed, self._index, syncs=self._syncs)
                    self._settings = changed
                    if sys.platform != "win32":
                        self._process.send_signal(signal.SIGHUP)
            await asyncio.sleep(_PAUSE)

    def close(self) -> None:
        self._process.terminate()
        try:
            self._process.wait(10)
        except subprocess.TimeoutExpired:
            self._process.kill()


async def _open_archive(card: MemberCard, copies: int) -> None:
    """A cluster's server waits for the others as long as it takes."""
    deadline = time.monotonic() + _STARTING_SECONDS
    while True:
        await asyncio.sleep(_PAUSE)
        try:
            async with aclosing(await connect(card)) as broker:
                await Archive(broker).create(copies)
                await Archive(broker).get([1])  # fails until a cluster has chosen its leader
                return
        except (Unreachable, ArchiveDown):
            if copies == 1 and time.monotonic() > deadline:
                raise


def _find_program() -> tuple[str, tuple[int, ...]]:
    program = shutil.which("nats-server")
    if program is None:
        raise KnobelnError(
            "nats-server is not on the PATH. Install it with apt install nats-server or brew install "
            "nats-server, or from nats.io. Debian puts it in /usr/sbin."
        )
    said = subprocess.run([program, "--version"], capture_output=True, text=True, errors="replace").stdout
    found = re.search(r"(\d+)\.(\d+)\.(\d+)", said)
    version = tuple(map(int, found.groups())) if found else ()
    if version < _OLDEST:
        raise KnobelnError("A club needs nats-server 2.9 or later. Upgrade {program}.", program=program)
    return program, version


def _end_with_parent() -> None:
    """If Knobeln is killed, no server is left behind to hold the port."""
    set_parent_death_signal = 1
    ctypes.CDLL(None).prctl(set_parent_death_signal, signal.SIGTERM)
