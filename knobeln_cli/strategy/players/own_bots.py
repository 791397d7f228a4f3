"""Run a programmer's own bot: a Python file with `choose(view)`. This file needs no numpy."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path

from knobeln_cli.strategy.view import View
from knobeln_events import Hold, KnobelnError, Move
from knobeln_events.errors import cause

_LABEL = "py-"  # no level starts with this


def is_bot_file(text: str) -> bool:
    return text.lower().endswith(".py")


def label_of(file: str) -> str:
    """What the log calls this file's player. It is no path, so a log can never make Knobeln run code."""
    return (_LABEL + re.sub("[^a-z0-9_-]", "_", Path(file).stem.lower()))[:24]


def is_file_label(label: str) -> bool:
    return label.startswith(_LABEL)


class FileBot:
    def __init__(self, file: str) -> None:
        self._file, self._path = file, Path(file).absolute()
        try:
            source = self._path.read_bytes()
        except OSError as error:
            raise KnobelnError(
                "The bot {file} cannot be read: {cause}. Check its path.", file=file, cause=cause(error)
            ) from None
        name = f"knobeln_bot_{id(self)}"
        module = module_from_spec(ModuleSpec(name, SourceFileLoader(name, str(self._path))))
        module.__file__ = str(self._path)
        sys.modules[module.__name__] = module  # dataclasses look their module up
        if (folder := str(self._path.parent)) not in sys.path:
            sys.path.append(folder)  # so that the bot can import the files beside it
        with self._running():
            exec(compile(source, self._path, "exec"), vars(module))
        if not callable(getattr(module, "choose", None)):
            raise KnobelnError("The bot {file} has no function choose(view). Add one.", file=file)
        self._choose = module.choose

    def prepare(self, views: Sequence[View]) -> None:
        pass

    def choose(self, view: View) -> Move:
        """The file may return a move, or its text as in "hold 6 6"."""
        with self._running():
            answer = self._choose(view)
            text = str(Hold(tuple(sorted(answer.dice))) if isinstance(answer, Hold) else answer)
        for move in view.moves:
            if str(move) == text:
                return move
        raise KnobelnError(
            'The bot {file} chose "{move}", which is no legal move with {dice} after throw {throw}. '
            "Make it return one of view.moves.",
            file=self._file, move=text[:60], dice=view.dice, throw=view.throws,
        )  # fmt: skip

    @contextmanager
    def _running(self) -> Iterator[None]:
        try:
            with redirect_stdout(sys.stderr):  # a bot's print must not end up in --json
                yield
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # sys.exit too
            raise self._failure(error) from None

    def _failure(self, error: BaseException) -> KnobelnError:
        from traceback import extract_tb, format_exception_only

        lines = [at.lineno for at in extract_tb(error.__traceback__) if at.filename == str(self._path)]
        if isinstance(error, SyntaxError) and error.filename == str(self._path):
            lines.append(error.lineno)
        said = next(line for line in format_exception_only(error) if line[0] != " ").strip()[:300]
        place = f"{self._file}:{lines[-1]}" if lines and lines[-1] else self._file
        return KnobelnError("The bot failed at {place} with {error}", place=place, error=said)
