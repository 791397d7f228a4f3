"""Carries out the protocol's effects, on a thread of its own so that a game goes on while one thinks."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Lock, Thread
from typing import Any, Generic, Protocol, Self, TypeVar, assert_never

from knobeln_cli.userdata import new_log
from knobeln_events import Log, Player
from knobeln_events.errors import BrokenOff, Sentence
from knobeln_events.log import save_beside

from .peer import Append, BreakOff, Effect, Notify, Peer, Save, Send
from .seat_file import SeatFile

Role = TypeVar("Role", bound=Peer, covariant=True)

_CLOSING_SECONDS = 45  # a transport that needs longer is left behind


class Runner(Generic[Role]):
    def __init__(
        self, peer: Role, seat: SeatFile, log: Log | None = None, log_file: Path | None = None
    ) -> None:
        self.peer = peer
        self.seat = seat
        self.log = log  # None until the first line is signed by everyone
        self.senders: dict[str, Callable[[str], None]] = {}
        self.notices: SimpleQueue[Sentence] = SimpleQueue()
        self.failure: BaseException | None = None
        self.changed = Event()
        self.busy = Lock()  # held while the protocol is ahead of the disk
        # A club's transport sets this to fetch the peer's `owners` anew, before these players are judged.
        self.look_up: Callable[[Sequence[Player]], Awaitable[None]] = lambda players: asyncio.sleep(0)
        self._log_file = log_file

    def run(self, step: Callable[[], list[Effect]]) -> None:
        """Run one step of the protocol. A failure stops all later effects, so nothing unsaved is sent."""
        with self.busy:
            try:
                for effect in step() if self.failure is None else ():
                    self._carry_out(effect)
            except Exception as error:
                self.fail(error)
        # A script sees others' moves at its next look. Waking it for each would cost a tenth more work.
        if self.log is None or self.peer.may_move or self.peer.settled:
            self.changed.set()

    def notify(self, notice: Sentence) -> None:
        self.notices.put(notice)
        self.changed.set()

    def fail(self, error: BaseException) -> None:
        self.failure = self.failure or error
        self.changed.set()

    def _carry_out(self, effect: Effect) -> None:
        match effect:
            case Append() if self.log is None:
                self.log = new_log([effect.line], self._log_file)
            case Append():
                assert self.log
                self.log.append(effect.line)
            case Save():
                self.seat.save(**effect.fields)
            case Send():
                if send := self.senders.get(effect.to):
                    send(effect.message.encode())
            case Notify():
                self.notices.put(effect.sentence)
            case BreakOff():
                self.seat.save(end="broken_off")
                reason = effect.sentence
                if self.log and effect.evidence:
                    file = save_beside(self.log.path, "evidence", b"\n".join([*effect.evidence, b""]))
                    reason = Sentence("{offence} That version is kept in {file}", offence=reason, file=file)
                raise BrokenOff("The game broke off. {reason}", reason=reason)
            case _:
                assert_never(effect)


class Transport(Protocol):
    """What carries a table's messages: WebSockets, or a club's server. It serves one game after another."""

    route: dict[str, object]  # what the seat's file needs to open it again
    invitation: list[str]  # what a host passes on

    async def run(self, runner: Runner[Any]) -> None:
        """Serve the guests, or stay connected to the host, until cancelled."""

    def close(self) -> None: ...


class Network:
    """The thread on which a transport feeds the runner."""

    def __init__(self, work: Coroutine[None, None, None], runner: Runner[Peer]) -> None:
        self._runner = runner
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(lambda loop, context: None)  # it would print strangers' errors
        self._task = self._loop.create_task(work)
        self._thread = Thread(target=self._run, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._loop.call_soon_threadsafe(self._runner.run, self._runner.peer.say_goodbye)
        self._loop.call_soon_threadsafe(self._task.cancel)
        self._thread.join(_CLOSING_SECONDS)
        self._runner.fail(asyncio.CancelledError())  # whatever still runs must not touch the files
        if not self._thread.is_alive():
            self._loop.close()

    def run(self, step: Callable[[], list[Effect]]) -> None:
        """The step's effects are on disk when this returns, unless the runner has failed."""
        done = Event()
        self._loop.call_soon_threadsafe(self._runner.run, step)
        self._loop.call_soon_threadsafe(done.set)
        while not done.wait(0.1) and self._thread.is_alive():
            pass

    def _run(self) -> None:
        try:
            with suppress(asyncio.CancelledError):
                self._loop.run_until_complete(self._task)
        except Exception as error:
            self._runner.fail(error)
