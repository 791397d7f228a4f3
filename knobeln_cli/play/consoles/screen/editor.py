"""The typed line, with prompt_toolkit's editing keys, earlier lines and completion."""

from collections.abc import Iterable

from prompt_toolkit import Application
from prompt_toolkit.application.current import set_app
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.input import DummyInput
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import ALL_KEYS, Keys
from prompt_toolkit.layout import BufferControl, Layout, Window
from prompt_toolkit.output import DummyOutput

from knobeln_cli.play.typed.words import common_prefix
from knobeln_cli.views.base.letters import whole_letters
from knobeln_cli.views.base.text import Text

from .display import Frame

_RECALL = {"up": -1, "c-p": -1, "down": 1, "c-n": 1}


class Editor:
    def __init__(self) -> None:
        self._buffer = Buffer(multiline=False)
        # Never run: it only holds the key bindings.
        self._app: Application[None] = Application(
            Layout(Window(BufferControl(self._buffer))), input=DummyInput(), output=DummyOutput()
        )
        self._app.timeoutlen = None  # type: ignore[assignment]  # no timer, so no event loop
        self._earlier: list[str] = []
        self._recalled = 0  # how far back, as a negative index

    @property
    def text(self) -> str:
        return self._buffer.text

    def start_with(self, text: str) -> None:
        self._buffer.reset(Document(text))
        self._app.key_processor.reset()

    def enter(self) -> str:
        line, self._recalled = self.text, 0
        if line.strip() and [line] != self._earlier[-1:]:
            self._earlier.append(line)
        self.start_with("")
        return line

    def press(self, key: str) -> None:
        if key in _RECALL:
            if -len(self._earlier) <= (back := self._recalled + _RECALL[key]) <= 0:
                self._recalled = back
                self.start_with(self._earlier[back] if back else "")
        elif len(key) == 1 or key in ALL_KEYS:
            with set_app(self._app):
                self._app.key_processor.feed(KeyPress(key if len(key) == 1 else Keys(key)))
                self._app.key_processor.process_keys()

    def complete(self, words: Iterable[str]) -> list[str]:
        """Complete the word at the cursor as far as it is certain. Gives all the words that fit."""
        start = self._buffer.document.get_word_before_cursor(WORD=True)
        fitting = [word for word in words if word.lower().startswith(start.lower())]
        if len(common := common_prefix(*fitting)) > len(start):
            self._buffer.delete_before_cursor(len(start))
            self._buffer.insert_text(common)
        return fitting

    def frame(self, above: list[Text], prompt: str, width: int, pointed: str = "") -> Frame:
        """With the prompt's row last. A line that is too long for it loses its start."""
        document = Document(pointed) if pointed else self._buffer.document
        letters = whole_letters((prompt + document.text_before_cursor)[-4 * width :])
        while (before := Text("".join(letters))).width >= width:
            del letters[0]
        return Frame([*above, before + document.text_after_cursor[:width]], before)
