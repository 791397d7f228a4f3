"""Ask a bot file for its moves. It runs in a process of its own, so its accidents stay its own."""

import os
import pickle
import signal
import subprocess
import sys
import time
import weakref
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Timer
from typing import Any

import knobeln_cli
import knobeln_events
from knobeln_cli.solver.view import View
from knobeln_events import KnobelnError, Move
from knobeln_events.errors import cause

LOAD_SECONDS = 10  # on top of a move's time limit

# The process must find this very Knobeln, and the bot must not find the folders that it lies in.
_ROOTS = [str(Path(package.__path__[0]).parent) for package in (knobeln_cli, knobeln_events)]
_START = (
    f"import sys; sys.path[:0] = {_ROOTS!a}; from knobeln_cli.players.bot_process import serve;"
    "del sys.path[:2]; serve()"
)


class FileBot:
    """After a crash or a move that took too long, the next move starts a new process."""

    def __init__(self, file: str, move_seconds: float | None = None) -> None:
        try:
            self._source = Path(file).read_bytes()  # once, so that editing the file spoils no contest
        except OSError as error:
            raise KnobelnError(
                "The bot {file} cannot be read: {cause}. Check its path.", file=file, cause=cause(error)
            ) from None
        self._file, self._seconds = file, move_seconds
        self._process: subprocess.Popen[bytes] | None = None
        self._broken: KnobelnError | None = None  # why it cannot be loaded
        self._cold = False
        self.uses_solver = False

    def load(self) -> None:
        if self._broken:
            raise self._broken.with_traceback(None)
        if self._process is None:
            command, pipe = [sys.executable, "-P", "-c", _START], subprocess.PIPE
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True)
            self.close = weakref.finalize(self, _close, self._process)
            try:
                seconds = self._seconds and self._seconds + LOAD_SECONDS
                self._cold = self.uses_solver = self._ask(seconds, "load", self._file, self._source)
            except KnobelnError as error:
                self._broken = error
                self.close()
                raise

    def prepare(self, views: Sequence[View]) -> None:
        pass

    def choose(self, view: View) -> Move:
        self.load()
        if self._cold and self._seconds:
            self._cold = self._ask(None, "warm_up", view)
        move: Move = self._ask(self._seconds, "choose", view)
        return move

    def _ask(self, seconds: float | None, *request: object) -> Any:
        process, began = self._process, time.monotonic()
        assert process and process.stdin and process.stdout
        answer, timer = None, Timer(seconds, _kill, [process]) if seconds else None
        try:
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                if timer:
                    timer.start()
                process.stdin.write(pickle.dumps(request))
                process.stdin.flush()
                answer = pickle.load(process.stdout)
        finally:
            if timer:
                timer.cancel()
            late = seconds and time.monotonic() - began >= seconds
            if late or answer is None:
                _kill(process)
                self.close()
                self._process = None
        if late:
            raise KnobelnError(
                "The bot {file} took more than {seconds} s. Make it faster, or raise --move-seconds.",
                file=self._file, seconds=f"{seconds:g}",
            )  # fmt: skip
        if answer is None:
            raise KnobelnError(
                "The bot {file} crashed with exit code {code}.", file=self._file, code=process.returncode
            )
        if isinstance(answer, KnobelnError):
            raise answer
        return answer


def _close(process: "subprocess.Popen[bytes]") -> None:
    """The end of its input lets a bot close its files."""
    with process, suppress(OSError):
        try:
            process.communicate(timeout=2)
        except subprocess.TimeoutExpired:
            _kill(process)


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """With all that the bot has started."""
    with suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
