"""Run nats-server for a club, and keep its list of members current."""

import asyncio
import ctypes
import ipaddress
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from knobeln_cli.live.addresses import open_port
from knobeln_cli.live.club.archive.stream import Archive, ArchiveDown
from knobeln_cli.live.club.archive.versions import ID_DIGITS, Versions
from knobeln_cli.live.club.broker import Unreachable, connected
from knobeln_cli.live.club.card import Address, MemberCard
from knobeln_events import KnobelnError
from knobeln_events.sentence import N_
from knobeln_events.storage.journal import writing

from .folder import ClubFolder
from .settings import Settings

_OLDEST = (2, 9)
_FIRST_TO_SYNC = (2, 10)
_STARTING_SECONDS = 60
_PAUSE = 0.05  # seconds
_CANNOT_LISTEN = N_("Cannot listen on {address}, port {port}: {cause}. Free it, or use: knobeln club move")


def serve(folder: ClubFolder, number: int | None, ready: Callable[[Settings], None]) -> None:
    """Run until interrupted or terminated. `number` says which of a cluster's servers this is, from 1."""
    settings = folder.settings()
    if not 1 <= (number or 1) <= len(settings.servers) or (number is None and len(settings.servers) > 1):
        raise KnobelnError(
            "Say which server this is, with --server and a number from 1 to {count}.",
            count=len(settings.servers),
        )
    server = _Server(folder, settings, (number or 1) - 1)
    earlier = signal.signal(signal.SIGTERM, _raise_terminated)
    try:
        with suppress(_Terminated):
            server.wait_for_archive()
            ready(settings)
            server.follow_members()
    finally:
        signal.signal(signal.SIGTERM, earlier)
        server.stop()


class _Terminated(BaseException):
    """A service manager has asked for the server to stop."""


def _raise_terminated(*signal_and_frame: object) -> None:
    raise _Terminated


class _Server:
    def __init__(self, folder: ClubFolder, settings: Settings, index: int) -> None:
        program, version = _find_program()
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

    def wait_for_archive(self) -> None:
        """A cluster's server waits for the others as long as it takes."""
        settings, deadline = self._settings, time.monotonic() + _STARTING_SECONDS
        listen = ipaddress.ip_address(settings.listen)
        host = ("::1" if listen.version == 6 else "127.0.0.1") if listen.is_unspecified else settings.listen
        card = self._folder.card("", settings.admin, (Address(host, settings.servers[self._index].port),))
        while True:
            self._pause()
            try:
                return asyncio.run(_open_archive(card, len(settings.servers)))
            except (Unreachable, ArchiveDown):
                if len(settings.servers) == 1 and time.monotonic() > deadline:
                    raise

    def follow_members(self) -> None:
        while True:
            self._pause()
            with suppress(KnobelnError):  # a folder that cannot be read now is no reason to stop the games
                if (members := self._folder.settings().members) != self._settings.members:
                    changed = replace(self._settings, members=members)
                    self._folder.write_configuration(changed, self._index, syncs=self._syncs)
                    self._settings = changed
                    if sys.platform != "win32":
                        self._process.send_signal(signal.SIGHUP)

    def stop(self) -> None:
        self._process.terminate()
        try:
            self._process.wait(10)
        except subprocess.TimeoutExpired:
            self._process.kill()

    def _pause(self) -> None:
        time.sleep(_PAUSE)
        if self._process.poll() is not None:
            raise KnobelnError("nats-server has stopped. Its last words are in {file}", file=self._log)


async def _open_archive(card: MemberCard, copies: int) -> None:
    async with connected(card) as broker:
        archive = Archive(broker)
        await archive.create(copies)
        await archive.read(Versions("0" * ID_DIGITS))  # fails until a cluster has chosen its leader


def _find_program() -> tuple[str, tuple[int, ...]]:
    program = shutil.which("nats-server")
    if program is None:
        raise KnobelnError(
            "nats-server is not on the PATH. Install it with apt install nats-server or brew install "
            "nats-server, or from nats.io. Debian puts it in /usr/sbin."
        )
    said = subprocess.run([program, "--version"], capture_output=True, text=True, errors="replace").stdout
    found = re.search(r"(\d+)\.(\d+)", said)
    version = tuple(map(int, found.groups())) if found else ()
    if version < _OLDEST:
        raise KnobelnError("A club needs nats-server 2.9 or later. Upgrade {program}.", program=program)
    return program, version


def _end_with_parent() -> None:
    """If Knobeln is killed, no server is left behind to hold the port."""
    set_parent_death_signal = 1
    ctypes.CDLL(None).prctl(set_parent_death_signal, signal.SIGTERM)
