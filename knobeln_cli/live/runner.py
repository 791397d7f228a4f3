"""Carries out the protocol's effects, in order, on the network's thread."""

from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Lock
from typing import assert_never

from knobeln_cli.live.protocol.effects import (
    Append,
    BreakOff,
    Effect,
    NoteFormats,
    NoteLine,
    NoteStart,
    Send,
    Tell,
)
from knobeln_cli.play.exits import BrokenOff
from knobeln_cli.userdata.saved_games import new_log
from knobeln_events import KnobelnError, Log
from knobeln_events.sentence import Sentence
from knobeln_events.storage.log import save_beside

from .seat_file import SeatFile


class Runner:
    def __init__(self, seat: SeatFile, log: Log | None, log_file: Path | None = None) -> None:
        self.log = log  # None until the first line is signed by everyone
        self.outlets: dict[str, Callable[[str], None]] = {}
        self.remarks: SimpleQueue[Sentence] = SimpleQueue()
        self.failure: BaseException | None = None
        self.changed = Event()
        self.busy = Lock()  # held while the protocol is ahead of the disk
        self._seat = seat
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
            case NoteStart():
                self._seat.note(start=effect.hash)
            case NoteLine():
                self._seat.note(line=effect.hash)
            case NoteFormats():
                self._seat.note(formats=effect.formats)
            case Send():
                if outlet := self.outlets.get(effect.to):
                    outlet(effect.message.encode())
            case Tell():
                self.remarks.put(effect.sentence)
            case BreakOff():
                self._seat.note(end="broken_off")
                self.fail(self._broken_off(effect))
            case _:
                assert_never(effect)

    def _broken_off(self, effect: BreakOff) -> KnobelnError:
        reason = effect.sentence
        if self.log and effect.evidence:
            file = save_beside(self.log.path, "evidence", b"\n".join([*effect.evidence, b""]))
            reason = Sentence("{offence} That version is kept in {file}", offence=reason, file=file)
        return BrokenOff("The game broke off. {reason}", reason=reason)
