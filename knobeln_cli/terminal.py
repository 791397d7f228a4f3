"""The only place that writes to standard output and standard error."""

import codecs
import errno
import io
import locale
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Protocol, TextIO

import click

from knobeln_cli import Progress
from knobeln_events import KnobelnError
from knobeln_events.errors import cause

from .text import Text, as_text

Drawing = Callable[[int], Iterable[Text | str]]  # a screen's lines, for a width


class FullScreen(Protocol):
    def close(self) -> None: ...

    def progress(self, title: str, done: int, total: int) -> None: ...


full_screen: FullScreen | None = None  # while one has the terminal
plain = False  # whole sentences only: no colour, bar or pager


def is_screen(stream: TextIO | None) -> bool:
    """Whether a stream is a terminal that understands escape sequences."""
    return not plain and stream is not None and stream.isatty() and os.environ.get("TERM") != "dumb"


def release() -> None:
    """Get the ordinary screen back, so that what is printed next stays."""
    if full_screen:
        full_screen.close()


def size() -> os.terminal_size:
    """A file or a pipe counts as 80 by 24, so that its contents do not depend on the window."""
    if is_screen(sys.stdout):
        with suppress(OSError):
            if all(found := os.get_terminal_size(sys.stdout.fileno())):
                return found
    return os.terminal_size((80, 24))


def width() -> int:
    """Plain sentences are never broken across lines."""
    return 10_000 if plain else min(max(size().columns, 20), 100)


def show(lines: Iterable[Text | str]) -> None:
    _write(sys.stdout, _rendered(lines, sys.stdout))


def needs_pager(lines: Sequence[Text | str]) -> bool:
    """True if someone at a terminal could not see the first of these lines after the last."""
    at_terminal = is_screen(sys.stdout) and is_screen(sys.stdin)
    return at_terminal and _rendered(lines, sys.stdout).count("\n") >= size().lines


def page(lines: Iterable[Text | str]) -> None:
    """Like `show`, but output that is longer than the terminal goes to the user's pager."""
    lines = list(lines)
    if needs_pager(lines):
        release()
        os.environ.setdefault("LESS", "FRX")  # as git does: keep colours, and leave the text on the screen
        click.echo_via_pager(_rendered(lines, sys.stdout).removesuffix("\n"))
    else:
        show(lines)


def complain(*lines: Text | str) -> None:
    _write(sys.stderr, _rendered(lines, sys.stderr))


def match_locale() -> None:
    """Read and write in the locale's encoding. From Python 3.15 the streams claim UTF-8 on any console."""
    encoding = codecs.lookup(locale.getencoding()).name
    chosen = sys.platform == "win32" or os.environ.get("PYTHONUTF8") or os.environ.get("PYTHONIOENCODING")
    # ASCII is what the C locale reports, and that says nothing about the console.
    new = None if chosen or encoding == "ascii" else encoding
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=new, errors="backslashreplace")
    if isinstance(sys.stdin, io.TextIOWrapper) and sys.stdin.isatty():
        sys.stdin.reconfigure(encoding=new, errors="replace")


def show_json(value: object) -> None:
    _write(sys.stdout, json_text(value) + "\n")


def json_text(value: object) -> str:
    import json  # late, since start-up is most of a short command

    # ASCII reads the same in every encoding, and cannot control a terminal.
    return json.dumps(value).replace("\x7f", "\\u007f")


def show_bytes(data: bytes) -> None:
    """For data whose format fixes its own encoding and line ends."""
    if sys.stdout is not None:
        with _guarded(sys.stdout):
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()


@contextmanager
def progress(title: str) -> Iterator[Progress]:
    """Gives a function to report progress to. A bar appears at the first report, on a terminal only."""
    shown = None

    def report(done: int, total: int) -> None:
        nonlocal shown
        percent = 100 * done // max(total, 1)
        if full_screen:
            full_screen.progress(title, done, total)
        elif plain and shown is None:
            shown = percent
            complain(f"{title}.")
        elif is_screen(sys.stderr) and percent != shown:
            shown, bar = percent, ("█" * (percent // 5)).ljust(20, "·")
            _write(sys.stderr, f"\r{Text(f'{title} {percent:3}% {bar}').cut(width() - 1)}\x1b[K")

    try:
        yield report
    finally:
        if shown is not None and is_screen(sys.stderr):
            _write(sys.stderr, "\r\x1b[K")


def _rendered(lines: Iterable[Text | str], stream: TextIO) -> str:
    texts = map(as_text, lines)
    if not is_screen(stream):
        return "".join(text.render(colour=False) + "\n" for text in texts)
    colour, columns = not os.environ.get("NO_COLOR"), width()
    return "".join(part.render(colour) + "\n" for text in texts for part in _fitted(text, columns))


def _fitted(text: Text, columns: int) -> list[Text]:
    if text.width <= columns:
        return [text]
    return text.wrap(columns, len(str(text)) - len(str(text).lstrip(" ")))


def _write(stream: TextIO | None, text: str) -> None:
    if stream is not None:
        with _guarded(stream):
            stream.write(text)
            stream.flush()


@contextmanager
def _guarded(stream: TextIO) -> Iterator[None]:
    release()
    try:
        yield
    except OSError as error:
        # From here on the output goes nowhere, and the command still ends with its true exit code.
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        closed = error.errno == errno.EPIPE or (sys.platform == "win32" and error.errno == errno.EINVAL)
        if not closed and stream is sys.stdout:
            raise KnobelnError(
                "Cannot write the output: {cause}. Send it somewhere else.", cause=cause(error)
            ) from None
