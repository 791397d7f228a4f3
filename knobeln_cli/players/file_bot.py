"""Ask a bot file for its moves. It runs in a process of its own, so its accidents stay its own."""

import os
import pickle
import select
import signal
import subprocess
import sys
import time
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from threading import Thread, Timer
from typing import Any

import knobeln_cli
import knobeln_events
from knobeln_events import Hold, KnobelnError, Move, Refusal
from knobeln_events.errors import cause
from knobeln_events.game.decide import View, candidates, choose
from knobeln_events.game.moves import Choice
from knobeln_events.game.rules import Card, Dice, Rules

LOAD_SECONDS = 10  # on top of a move's time limit

# The process must find this very Knobeln, and the bot must not find the folders that it lies in.
_ROOTS = [str(Path(package.__path__[0]).parent) for package in (knobeln_cli, knobeln_events)]
_START = f"import sys; sys.path[:0] = {_ROOTS!a}; from {__name__} import serve; del sys.path[:2]; serve()"
_NAME, _ANALYSIS = "knobeln_bot", "knobeln_cli.bots"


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

    def for_turns(self, views: Sequence[View]) -> list[Callable[[View], Move]]:
        return [self._choose] * len(views)

    def _choose(self, view: View) -> Move:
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


def serve() -> None:
    """The bot's own process. `FileBot` calls the methods of `_Module` through a pipe."""
    # The bot and the programs that it starts read nothing, and all that they print goes to standard error.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=answers.close)  # or a crash would go unnoticed
        Thread(target=_end_with_knobeln, args=[requests.fileno()], daemon=True).start()
    module = _Module()
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            method, *arguments = pickle.load(requests)
            answers.write(pickle.dumps(module.call(method, *arguments)))
    if sys.platform != "win32":
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        os.killpg(0, signal.SIGTERM)


def _end_with_knobeln(requests: int) -> None:
    """A busy or sleeping bot would not notice that Knobeln is gone."""
    hang_up = select.poll()
    hang_up.register(requests, select.POLLHUP)
    hang_up.poll()
    time.sleep(1)
    os.killpg(0, signal.SIGKILL)


class _Module:
    def call(self, method: str, *arguments: object) -> object:
        try:
            return getattr(self, method)(*arguments)
        except BaseException as error:  # sys.exit too
            return self._failure(error)

    def load(self, file: str, source: bytes) -> bool | KnobelnError:
        """True if the bot uses the solver."""
        self._file, self._path = file, str(Path(file).absolute())
        self._module = module_from_spec(ModuleSpec(_NAME, SourceFileLoader(_NAME, self._path)))
        self._module.__file__ = self._path
        sys.modules[_NAME] = self._module  # dataclasses look their module up
        sys.path.append(str(Path(self._path).parent))  # last, so that a bot may be called random.py
        exec(compile(source, self._path, "exec"), vars(self._module))
        if not callable(getattr(self._module, "choose", None)):
            return KnobelnError("The bot {file} has no function choose(view). Add one.", file=file)
        return _ANALYSIS in sys.modules

    def warm_up(self, view: View) -> bool:
        """Loading the solver's tables is Knobeln's work, so it must not count as the bot's time."""
        sys.modules[_ANALYSIS].ranked_moves(view)
        return False

    def choose(self, view: View) -> Move | KnobelnError:
        """The file may return a move, or its text as in "hold 6 6"."""
        answer = self._module.choose(view)
        text = str(Hold(tuple(sorted(answer.dice))) if isinstance(answer, Hold) else answer)
        move = _by_text(view.rules, view.dice).get(text)
        if move and not isinstance(choose(view, "", move), Refusal):
            return move
        return KnobelnError(
            'The bot {file} chose "{move}", which is no legal move with {dice} after throw {throw}. '
            "Make it return one of view.moves.",
            file=self._file, move=text[:60], dice=view.dice, throw=view.throws,
        )  # fmt: skip

    def _failure(self, error: BaseException) -> KnobelnError:
        from traceback import extract_tb, format_exception_only

        lines = [at.lineno for at in extract_tb(error.__traceback__) if at.filename == self._path]
        if isinstance(error, SyntaxError) and error.filename == self._path:
            lines.append(error.lineno)
        said = next(line for line in format_exception_only(error) if line[0] != " ").strip()[:300]
        place = f"{self._file}:{lines[-1]}" if lines and lines[-1] else self._file
        return KnobelnError("The bot failed at {place} with {error}", place=place, error=said)


@cache
def _by_text(rules: Rules, dice: Dice) -> dict[str, Choice]:
    """Every move that these dice could allow. Judging one is far quicker than listing the legal ones."""
    return {str(move): move for move in candidates(View(0, (Card.blank(rules, 0),), dice, 1))}
