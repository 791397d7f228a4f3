"""The only place that writes to standard output and standard error."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TextIO

from knobeln_events import KnobelnError
from knobeln_events.errors import cause

from .text import Text, as_text


def is_screen(stream: TextIO | None) -> bool:
    """Whether a stream is a terminal that understands escape sequences."""
    return stream is not None and stream.isatty() and os.environ.get("TERM") != "dumb"


def size() -> os.terminal_size:
    """A file or a pipe counts as 80 by 24, so that its contents do not depend on the window."""
    if is_screen(sys.stdout):
        with suppress(OSError):
            if all(found := os.get_terminal_size(sys.stdout.fileno())):
                return found
    return os.terminal_size((80, 24))


def width() -> int:
    return min(max(size().columns, 20), 100)


def show(lines: Iterable[Text | str]) -> None:
    _write(sys.stdout, _rendered(lines, sys.stdout))


def complain(*lines: Text | str) -> None:
    _write(sys.stderr, _rendered(lines, sys.stderr))


def redraw(lines: Iterable[Text | str], *, first: bool = False) -> None:
    """Show lines on an empty screen. The first time, what was there goes to the scroll-back."""
    if is_screen(sys.stdout):
        scroll = "\n" * size().lines if first else ""
        _write(sys.stdout, scroll + "\x1b[H\x1b[J" + _rendered(lines, sys.stdout))
    else:
        show(["", *lines])


def show_json(value: object) -> None:
    # ASCII alone is the same text in every encoding, and holds nothing that steers a terminal.
    _write(sys.stdout, json.dumps(value).replace("\x7f", "\\u007f") + "\n")


def show_bytes(data: bytes) -> None:
    """For data whose format fixes its own encoding and line ends."""
    if sys.stdout is not None:
        with _guarded(sys.stdout):
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()


@contextmanager
def progress(title: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to report to. The bar appears on a terminal alone, and only once work is reported."""
    if not is_screen(sys.stderr):
        yield lambda done, total: None
        return
    with ExitStack() as stack:
        bar = None

        def report(done: int, total: int) -> None:
            nonlocal bar
            if bar is None:
                from rich.console import Console
                from rich.progress import Progress

                bar = stack.enter_context(
                    Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
                )
                bar.add_task(title, total=total)
            bar.update(bar.task_ids[0], completed=done)

        yield report


def _rendered(lines: Iterable[Text | str], stream: TextIO) -> str:
    texts = map(as_text, lines)
    if not is_screen(stream):
        return "".join(text.render(colour=False) + "\n" for text in texts)
    colour, columns = not os.environ.get("NO_COLOR"), width()
    return "".join(part.render(colour) + "\n" for text in texts for part in _fitted(text, columns))


def _fitted(text: Text, columns: int) -> list[Text]:
    if text.width <= columns:
        return [text]
    plain = str(text)
    return text.wrap(columns, len(plain) - len(plain.lstrip(" ")))


def _write(stream: TextIO | None, text: str) -> None:
    if stream is not None:
        with _guarded(stream):
            stream.write(text)
            stream.flush()


@contextmanager
def _guarded(stream: TextIO) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        # From here on the output goes nowhere, and the command still ends with its true exit code.
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not isinstance(error, BrokenPipeError) and stream is sys.stdout:
            raise KnobelnError(
                "Cannot write the output: {cause}. Send it somewhere else.", cause=cause(error)
            ) from None
