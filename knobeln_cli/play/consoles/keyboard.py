"""Read a line or a key at a terminal, and bring the screen back after Ctrl-L, Ctrl-Z or a resize."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable, Iterable
from enum import Enum, auto
from functools import cache

from prompt_toolkit import Application, PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.key_binding import KeyBindings, KeyPress, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import Layout, Window
from prompt_toolkit.output import Output, create_output
from prompt_toolkit.output.vt100 import Vt100_Output
from prompt_toolkit.shortcuts import CompleteStyle

from knobeln_cli.views.base import terminal

Until = Callable[[], bool] | None  # asked now and then; True ends the wait

LEAVE_KEYS = ("q", "Q", "escape", "c-d")
_LOOK_EVERY = 0.05  # seconds


class _Break(Enum):
    """Why the wait for input ended without any."""

    REPAINT = auto()
    SUSPEND = auto()
    CONTINUED = auto()
    UNTIL = auto()


class LineEditor:
    def __init__(self, words: Iterable[str]) -> None:
        self._typed = Document()  # kept while the screen is drawn again
        self._session: PromptSession[str | _Break] = PromptSession(
            key_bindings=_line_keys(),
            completer=WordCompleter(list(words), ignore_case=True),
            complete_style=CompleteStyle.READLINE_LIKE,
            complete_while_typing=False,
            erase_when_done=True,
            output=_output(),
        )

    def read(self, prompt: str, until: Until = None) -> str | None:
        """None if `until` came true first. Raises `EOFError` at Ctrl-D."""

        def edit(watch: Callable[[], None]) -> str | _Break:
            try:
                found = self._session.prompt(prompt, default=self._typed, pre_run=watch)
            finally:
                terminal.clear_row()  # prompt_toolkit counts some scripts too narrow, and leaves a rest
            self._typed = self._session.default_buffer.document if isinstance(found, _Break) else Document()
            return found

        return _wait(self._session.app, edit, until)

    def start_with(self, text: str) -> None:
        """Let the next line begin with this text, in place of any that was half typed."""
        self._typed = Document(text)


def read_key(until: Until = None) -> str | None:
    """A letter, or a key's name such as `left`. None if `until` came true first."""
    app = _key_reader()
    return _wait(app, lambda watch: app.run(pre_run=watch), until)


def _wait(
    app: Application[str | _Break], run: Callable[[Callable[[], None]], str | _Break], until: Until
) -> str | None:
    def watch() -> None:
        app.create_background_task(_watch(app, until))

    while isinstance(found := run(watch), _Break):
        if found is _Break.UNTIL:
            return None
        if found is _Break.SUSPEND:
            os.kill(0, signal.SIGTSTP)
        terminal.repaint(keep_old=found is not _Break.REPAINT or not terminal.has_view())
    return found


async def _watch(app: Application[str | _Break], until: Until) -> None:
    if sys.platform != "win32":
        asyncio.get_running_loop().add_signal_handler(signal.SIGCONT, _leave, app, _Break.CONTINUED)
    while True:
        await asyncio.sleep(_LOOK_EVERY)
        if terminal.resized():
            _leave(app, _Break.REPAINT)
        elif until and until():
            _leave(app, _Break.UNTIL)


def _leave(app: Application[str | _Break], why: _Break) -> None:
    if app.is_running and not app.is_done:
        app.exit(result=why)


def _screen_keys() -> KeyBindings:
    keys = KeyBindings()
    keys.add("c-l")(lambda event: event.app.exit(result=_Break.REPAINT))
    if sys.platform != "win32":
        keys.add("c-z")(lambda event: event.app.exit(result=_Break.SUSPEND))
    return keys


def _line_keys() -> KeyBindings:
    keys = _screen_keys()

    @keys.add(Keys.BracketedPaste)
    def type_pasted(event: KeyPressEvent) -> None:
        """Each pasted line is a move of its own."""
        text = event.data.replace("\r\n", "\r").replace("\n", "\r").replace("\t", " ")
        presses = [KeyPress(Keys.Enter if letter == "\r" else letter, letter) for letter in text]
        event.app.key_processor.feed_multiple(presses, first=True)

    return keys


@cache
def _key_reader() -> Application[str | _Break]:
    keys = _screen_keys()
    keys.add("c-c")(lambda event: event.app.exit(exception=KeyboardInterrupt))
    keys.add(Keys.SIGINT)(lambda event: event.app.exit(exception=KeyboardInterrupt))

    @keys.add(Keys.Any)
    def name_key(event: KeyPressEvent) -> None:
        key = event.key_sequence[0].key
        event.app.exit(result=key.value if isinstance(key, Keys) else key)

    return Application(Layout(Window(height=1)), key_bindings=keys, erase_when_done=True, output=_output())


def _output() -> Output:
    output = create_output()
    if isinstance(output, Vt100_Output):
        output.enable_cpr = False  # one line needs no cursor position, and some terminals never report it
    return output
