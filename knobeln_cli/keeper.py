"""The machine that keeps a game seals its end, but only of the one version that it wrote itself.

It keeps its own record of that version. Each move goes there first, then into the log, and then an empty
line in the record marks it as done. So a log that lacks an unmarked move met a crash, and gets the move
back. One that lacks a marked move was cut.
"""

import os
from contextlib import ExitStack, suppress
from pathlib import Path

from msgspec.structs import replace

from knobeln_events import GameEnded, GameStarted, KnobelnError, Log
from knobeln_events.errors import N_, Sentence
from knobeln_events.game.new_game import amended
from knobeln_events.journal import Journal, NotNow, make_folder
from knobeln_events.line import KEEPER, Key, Line, line_text
from knobeln_events.log import encode
from knobeln_events.verify.history import History, first_line, follow

from .userdata import data_folder, new_log, own_key, own_public_key, saved_copies, short_name

_NO_SEAL = N_("The end will have NO SEAL, so only a receipt can prove the result. {reason}")


class StaleCopy(KnobelnError):
    """A log lacks lines that this machine wrote."""


class KeptLog(Log):
    """A log that is open for play at this machine. Get one from `start_log` or `open_log`."""

    def __init__(self, path: Path, *, fork: bool) -> None:
        self._keeping: tuple[Key, Journal] | None = None
        self.no_seal: Sentence | None = None  # why this game's end cannot be sealed, if it could have been
        super().__init__(Journal.open(path))
        with self._closed_on_error():
            try:
                missing = self._recall(fork) if self.game.start.keeper else []
            except (NotNow, StaleCopy):
                raise
            except KnobelnError as error:
                self._stop_keeping()
                missing, self.no_seal = [], Sentence(_NO_SEAL, reason=error)
            self._repair()
            if missing:
                super().append(*missing)
            self._mark_done()
            self._catch_up()

    def append(self, *lines: Line) -> None:
        if self._keeping:
            key, record = self._keeping
            lines = tuple(_sealed(line, key) if isinstance(line.event, GameEnded) else line for line in lines)
            record.append(encode(lines))
        super().append(*lines)
        self._mark_done()

    def close(self) -> None:
        self._stop_keeping()
        super().close()

    def _recall(self, fork: bool) -> list[Line]:
        """Take up the keeping, or raise the reason not to. Returns the lines that a crash kept out."""
        if self.game.start.keeper != own_public_key():
            raise KnobelnError("Another machine started this game, or this one has lost its key.")
        if not os.path.lexists(file := _record_file(self.history.lines[0])):
            raise KnobelnError("This machine no longer has its record of the game.")
        self._keeping = own_key(), (record := Journal.open(file))
        data = record.read()
        if torn := len(data) - data.rfind(b"\n") - 1:
            record.cut(torn)
        written, fault = follow(None, filter(None, data.split(b"\n")[:-1]))
        if fault or not written:
            raise KnobelnError("This machine's record of the game is damaged.")
        if not written.line_with(self.history.receipt):
            raise KnobelnError("The log has lines that this machine does not remember writing.")
        missing = written.lines[len(self.history.lines) :]
        if len(missing) > data.rpartition(b"\n\n")[2].count(b"\n"):
            if fork:
                raise KnobelnError("This copy lacks lines that this machine wrote.")
            raise _stale(self.path, written)
        return missing

    def _mark_done(self) -> None:
        # Without the mark, a move that is cut off only comes back. So it may fail, and needs no sync.
        if self._keeping:
            with suppress(KnobelnError):
                self._keeping[1].append(b"\n", sync=False)

    def _stop_keeping(self) -> None:
        if self._keeping:
            self._keeping[1].close()
        self._keeping = None


def start_log(start: GameStarted, path: Path | None = None, *, seeded: bool = False) -> KeptLog:
    """A new game's log, among the saved games without a path.

    Unless the players chose a seed, fresh dice take its place, and this machine keeps the game.
    """
    if start.seed and not seeded:
        start = amended(start, dice_source="fresh", seed=None)
    line, no_seal = first_line(start), None
    with ExitStack() as on_failure:
        try:
            if not seeded:
                kept = first_line(amended(start, keeper=own_key().public))
                make_folder((file := _record_file(kept)).parent, private=True)
                Journal.create(file, encode([kept]), private=True).close()
                on_failure.callback(file.unlink)
                line = kept
        except NotNow:
            raise
        except KnobelnError as error:
            no_seal = Sentence(_NO_SEAL, reason=error)
        new = new_log([line], path)
        on_failure.pop_all()
    new.close()
    log = open_log(new.path)
    log.no_seal = log.no_seal or no_seal
    return log


def open_log(path: Path, *, fork: bool = False) -> KeptLog:
    """Go on with a log. One that lacks lines which this machine wrote is refused, unless it is a `fork`."""
    return KeptLog(path, fork=fork)


def _record_file(first: Line) -> Path:
    return data_folder() / "kept" / f"{first.hash}.jsonl"


def _sealed(end: Line, key: Key) -> Line:
    return replace(end, signatures={KEEPER: key.sign(line_text(end.hash))})


def _stale(path: Path, written: History) -> StaleCopy:
    cure = Sentence(
        'If the whole log is lost, get it back with: knobeln resume "{record}" --log WHOLE.jsonl',
        record=_record_file(written.lines[0]),
    )
    for other, copy in saved_copies(written.lines[0].hash):
        if copy.history and copy.history.receipt == written.receipt:
            cure = Sentence("The whole log is the saved game {name}.", name=short_name(other))
    return StaleCopy(
        "{file} lacks later lines that this machine wrote. To play on from there with no seal, add "
        "--log NEW.jsonl. {cure}",
        file=path, cure=cure,
    )  # fmt: skip
