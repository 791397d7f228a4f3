"""Carries out the protocol's effects, on a thread of its own so that a game goes on while one thinks."""

import asyncio
import os
from collections.abc import Callable, Coroutine, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Lock, Thread
from typing import Any, Generic, Literal, Self, TypeVar, assert_never

import msgspec
from msgspec.structs import replace

from knobeln_cli.userdata import data_folder, logs_in, new_log, own_public_key
from knobeln_events import GameStarted, KnobelnError, Log, Move
from knobeln_events.errors import BrokenOff, Sentence
from knobeln_events.game.dice import chain_from
from knobeln_events.game.events import Hex
from knobeln_events.journal import Journal, make_folder
from knobeln_events.log import save_beside

from .messages import Append, BreakOff, Effect, Notify, Save, Send
from .peer import Peer, SeatState


class SavedSeat(SeatState):
    """The fold of a seat file: each line sets some of these."""

    format: Literal[1] = 1
    invite: str | None = None  # a guest's
    listen: tuple[str, int, str] | None = None  # the host's address, port and code
    card: str | None = None  # at a club: the path of the member's card
    table: tuple[Hex, str] | None = None  # at a club: the host's secret key for the table, and its code


class SeatFile:
    """Locked while it is open, so that one seat is never played from two places."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        data = journal.read()
        # Half a line was never synced, so no message depends on it.
        if torn := len(data) - data.rfind(b"\n") - 1:
            journal.cut(torn)
        self.saved = _fold(journal.path, data)

    @classmethod
    def create(cls, name: str, **route: object) -> Self:
        reserve = os.urandom(32).hex()
        secret = chain_from(reserve)[0]
        make_folder(_folder(), private=True)
        first = msgspec.json.encode(
            {"format": 1, "name": name, "secret": secret, "reserve": reserve, **route}
        )
        return cls(Journal.create(_path(chain_from(secret)[0]), first + b"\n", private=True))

    @classmethod
    def open(cls, start: GameStarted) -> Self:
        """One's own seat in a game that has started."""
        if path := _own_path(start):
            return cls(Journal.open(path))
        raise KnobelnError(
            "You have no seat in this live game. Resume it where you played it, with the same KNOBELN_HOME."
        )

    @classmethod
    def invited(cls, invite: str, name: str) -> Self | None:
        """A seat that was taken earlier with this invite, and is not in use."""
        for path, saved in _all():
            if (saved.invite, saved.name, saved.end) == (invite, name, None):
                with suppress(KnobelnError):
                    return cls(Journal.open(path))
        return None

    def save(self, **fields: object) -> None:
        self._journal.append(msgspec.json.encode(fields) + b"\n")
        self.saved = replace(self.saved, **fields)

    def close(self, *, discard: bool = False) -> None:
        """Discard only a secret whose anchor is in nobody's game."""
        self._journal.close()
        if discard:
            with suppress(OSError):
                self._journal.path.unlink()


def has_seat(start: GameStarted) -> bool:
    """True if one has a seat in this live game and is still needed there. It locks and changes nothing."""
    try:
        path = _own_path(start)
        return path is not None and _fold(path, path.read_bytes()).end is None
    except (KnobelnError, OSError):
        return False


def _own_path(start: GameStarted) -> Path | None:
    for player in start.players:
        if player.anchor and _path(player.anchor).exists() and player.key == own_public_key():
            return _path(player.anchor)
    return None


def _path(anchor: str) -> Path:
    return _folder() / f"{anchor}.jsonl"


def _folder() -> Path:
    return data_folder() / "seats"


def _all() -> Iterator[tuple[Path, SavedSeat]]:
    for path in logs_in(_folder()) if _folder().exists() else ():
        with suppress(KnobelnError, OSError):
            yield path, _fold(path, path.read_bytes())


def _fold(path: Path, data: bytes) -> SavedSeat:
    fields: dict[str, Any] = {}
    try:
        for line in data.split(b"\n")[:-1]:
            fields |= msgspec.json.decode(line, type=dict)
        saved = msgspec.convert(fields, SavedSeat)
        if chain_from(saved.secret)[0] == path.stem and (
            not saved.reserve or chain_from(saved.reserve)[0] == saved.secret
        ):
            return saved
    except (ValueError, RecursionError):
        pass
    raise KnobelnError("The game's secret in {file} is damaged, so this seat cannot be played on.", file=path)


Role = TypeVar("Role", bound=Peer, covariant=True)

_CLOSING_SECONDS = 10  # a transport that needs longer is left behind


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
        self._log_file = log_file

    def run(self, step: Callable[[], list[Effect]]) -> None:
        """Run one step of the protocol. A failure stops all later effects, so nothing unsaved is sent."""
        with self.busy:
            try:
                for effect in step() if self.failure is None else ():
                    self._carry_out(effect)
            except Exception as error:
                self.fail(error)
        self.changed.set()

    def notify(self, *notices: Sentence) -> None:
        for notice in notices:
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
                self.fail(self._broken_off(effect))
            case _:
                assert_never(effect)

    def _broken_off(self, effect: BreakOff) -> KnobelnError:
        reason = effect.sentence
        if self.log and effect.evidence:
            file = save_beside(self.log.path, "evidence", b"\n".join([*effect.evidence, b""]))
            reason = Sentence("{offence} That version is kept in {file}", offence=reason, file=file)
        return BrokenOff("The game broke off. {reason}", reason=reason)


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

    def play(self, move: Move) -> None:
        """The move is on disk when this returns, unless the runner has failed."""
        done = Event()
        self._loop.call_soon_threadsafe(self._runner.run, partial(self._runner.peer.play, move))
        self._loop.call_soon_threadsafe(done.set)
        while not done.wait(0.1) and self._thread.is_alive():
            pass

    def _run(self) -> None:
        try:
            with suppress(asyncio.CancelledError):
                self._loop.run_until_complete(self._task)
        except Exception as error:
            self._runner.fail(error)
