"""The network runs on a thread of its own, so that the game goes on while a player thinks."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from functools import partial
from threading import Event, Thread
from typing import Self

from knobeln_cli.live.protocol.peer import Peer
from knobeln_events import Move

from .runner import Runner

_CLOSING_SECONDS = 10  # a transport that needs longer is left behind


class Network:
    def __init__(self, work: Coroutine[None, None, None], runner: Runner, peer: Peer) -> None:
        self.runner = runner
        self.peer = peer
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(lambda loop, context: None)  # it would print strangers' errors
        self._task = self._loop.create_task(work)
        self._thread = Thread(target=self._run, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._loop.call_soon_threadsafe(self.runner.run, self.peer.say_goodbye)
        self._loop.call_soon_threadsafe(self._task.cancel)
        self._thread.join(_CLOSING_SECONDS)
        self.runner.fail(asyncio.CancelledError())  # whatever still runs must not touch the files
        if not self._thread.is_alive():
            self._loop.close()

    def play(self, move: Move) -> None:
        """The move is on disk when this returns, unless the runner has failed."""
        done = Event()
        self._loop.call_soon_threadsafe(self.runner.run, partial(self.peer.play, move))
        self._loop.call_soon_threadsafe(done.set)
        while not done.wait(0.1) and self._thread.is_alive():
            pass

    def _run(self) -> None:
        try:
            with suppress(asyncio.CancelledError):
                self._loop.run_until_complete(self._task)
        except Exception as error:
            self.runner.fail(error)
