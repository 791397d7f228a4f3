"""The process in which a bot file runs. `FileBot` calls the methods of `_Module` through a pipe."""

import os
import pickle
import select
import signal
import sys
import time
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from itertools import combinations_with_replacement
from pathlib import Path
from threading import Thread

from knobeln_cli.solver.view import View
from knobeln_events import Hold, KnobelnError, Move, Refusal, Roll, Score, UseJoker
from knobeln_events.game.decide import choose
from knobeln_events.game.moves import Choice
from knobeln_events.game.rules import DICE, FACES, Rules

_NAME, _ANALYSIS = "knobeln_bot", "knobeln_cli.bots"


def serve() -> None:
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
        move = _all_moves(view.rules).get(text)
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
def _all_moves(rules: Rules) -> dict[str, Choice]:
    """By their text. Judging one is far quicker than listing the legal ones."""
    holds = (Hold(held) for size in range(1, DICE) for held in combinations_with_replacement(FACES, size))
    jokers = (UseJoker(face, to) for face in FACES for to in FACES)
    moves: list[Choice] = [Roll(), *holds, *jokers, *map(Score, rules.boxes)]
    return {str(move): move for move in moves}
