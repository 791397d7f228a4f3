"""The machine that keeps a game seals its end, but only of the one version that it wrote itself.

It keeps its own record of that version. Each move goes there first, then into the log, and then an empty
line in the record marks it as done. So a log that lacks an unmarked move met a crash, and gets the move
back. One that lacks a marked move was cut.
"""

import os
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from msgspec.structs import replace

from knobeln_events import GameEnded, GameStarted, KnobelnError, Log, Move, Refusal
from knobeln_events.errors import N_, Sentence
from knobeln_events.game.new_game import amended
from knobeln_events.journal import Journal, NotNow, make_folder
from knobeln_events.line import KEEPER, Key, Line, line_text
from knobeln_events.log import Recorder, encode
from knobeln_events.verify.audit import read_file
from knobeln_events.verify.history import History, first_line, follow

from .userdata import data_folder, new_log, own_key, own_public_key, saved_with, short_name

_NO_SEAL = N_("The end will have NO SEAL, so only a receipt can prove the result. {reason}")
_OTHER_COPY = N_("{file}: {cause} To play on from it with no seal, add --log NEW.jsonl. {cure}")


class OtherCopy(KnobelnError):
    """This machine went on with the game in another copy than this one."""


class KeptLog(Log):
    """A log that is open for play at this machine. `start_log` makes a new one."""

    def __init__(self, path: Path, *, fork: bool = False) -> None:
        """If this machine went on in another copy, only a `fork` may go on, and it gets no seal."""
        self._keeping: tuple[Key, Journal] | None = None
        self.no_seal: Sentence | None = None  # why this game's end cannot be sealed, if it could have been
        super().__init__(Journal.open(path))
        with self._closed_on_error():
            try:
                missing = self._take_up() if self.game.start.keeper else []
            except KnobelnError as error:
                if isinstance(error, NotNow) or (isinstance(error, OtherCopy) and not fork):
                    raise
                self._stop_keeping()
                reason = error.sentence.values["cause"] if isinstance(error, OtherCopy) else error
                missing, self.no_seal = [], Sentence(_NO_SEAL, reason=reason)
            self._repair()
            if missing:
                super().append(*missing)
            self._mark_done()
            self._catch_up()

    def append(self, *lines: Line) -> None:
        if self._keeping:
            key, record = self._keeping
            lines = tuple(_sealed(line, key) for line in lines)
            record.append(encode(lines))
        super().append(*lines)
        self._mark_done()

    def close(self) -> None:
        self._stop_keeping()
        super().close()

    def _take_up(self) -> list[Line]:
        """Go on as the keeper, or raise the reason not to. Returns the lines that a crash kept out."""
        data, missing = _recall(self.history, self.path)
        with suppress(NotNow):
            self._keeping = own_key(), (record := Journal.open(_record_file(self.history.lines[0])))
        if not self._keeping or record.read() != data:
            cause, cure = Sentence("The game is in use elsewhere."), Sentence("Or leave that game first.")
            raise OtherCopy(_OTHER_COPY, file=self.path, cause=cause, cure=cure)
        if torn := len(data) - data.rfind(b"\n") - 1:
            record.cut(torn)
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


def start_log(start: GameStarted, path: Path | None = None, *moves: Move, seeded: bool = False) -> KeptLog:
    """A new game's log, among the saved games without a path. It has the moves from the start.

    Unless the players chose a seed, fresh dice take its place, and this machine keeps the game.
    """
    if start.seed and not seeded:
        start = amended(start, dice_source="fresh", seed=None)
    lines, no_seal = [], None
    with ExitStack() as on_failure:
        try:
            if not seeded:
                key = own_key()
                kept = [_sealed(line, key) for line in _opening(amended(start, keeper=key.public), moves)]
                make_folder((file := _record_file(kept[0])).parent, private=True)
                Journal.create(file, encode(kept), private=True).close()
                on_failure.callback(file.unlink)
                lines = kept
        except NotNow:
            raise
        except KnobelnError as error:
            no_seal = Sentence(_NO_SEAL, reason=error)
        with new_log(lines or _opening(start, moves), path) as new:
            on_failure.pop_all()
    log = KeptLog(new.path)
    log.no_seal = log.no_seal or no_seal
    return log


def refuse_cut(history: History, path: Path) -> None:
    """Raise if a log lacks lines that this machine wrote. Nothing is locked or written."""
    try:
        _recall(history, path)
    except OtherCopy:
        raise
    except KnobelnError:
        return  # it is not the keeper's log at all


def _opening(start: GameStarted, moves: Sequence[Move]) -> list[Line]:
    recorder = Recorder(History(first_line(start)))
    refusal = recorder.play(*moves)
    assert not isinstance(refusal, Refusal), refusal
    return recorder.history.lines


def _record_file(first: Line) -> Path:
    return data_folder() / "kept" / first.hash  # without .jsonl, so that no program takes it for a game


def _recall(history: History, path: Path) -> tuple[bytes, list[Line]]:
    """A log's record, and the lines that a crash kept out of the log. Any other difference raises."""
    if history.game.start.keeper != own_public_key():
        raise KnobelnError("Another machine started this game, or this one has lost its key.")
    if not os.path.lexists(file := _record_file(history.lines[0])):
        raise KnobelnError("This machine no longer has its record of the game.")
    written, fault = follow(None, filter(None, (data := read_file(file)).split(b"\n")[:-1]))
    if fault or not written:
        raise KnobelnError("This machine's record of the game is damaged.")
    if not written.line_with(history.receipt):
        raise KnobelnError("The log has lines that this machine does not remember writing.")
    if len(missing := written.lines[len(history.lines) :]) <= data.rpartition(b"\n\n")[2].count(b"\n"):
        return data, missing
    cure = Sentence(
        'If the whole log is lost, get it back with: knobeln resume "{record}" --log WHOLE.jsonl', record=file
    )
    if whole := next(saved_with(written), None):
        cure = Sentence("The whole log is the saved game {name}.", name=short_name(whole[0]))
    cause = Sentence("This copy lacks later lines that this machine wrote.")
    raise OtherCopy(_OTHER_COPY, file=path, cause=cause, cure=cure)


def _sealed(line: Line, key: Key) -> Line:
    is_end = isinstance(line.event, GameEnded)
    return replace(line, signatures={KEEPER: key.sign(line_text(line.hash))}) if is_end else line
