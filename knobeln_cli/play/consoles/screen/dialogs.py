"""What is asked apart from a game: a line on the ordinary screen, a menu, and a page of text."""

from collections.abc import Callable, Sequence

from knobeln_cli.play.consoles.manners import option_meant
from knobeln_cli.play.exits import Leave
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.terminal import View
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.screen.layout import wrapped
from knobeln_cli.views.screen.scene import Button

from .display import Display, Frame
from .editor import Editor

_SCROLL = {"up": -1, "down": 1, "wheel-up": -3, "wheel-down": 3, "pageup": -20, "pagedown": 20}


def next_key(display: Display, editor: Editor, until: Callable[[], bool] | None = None) -> object:
    key = display.next(until)
    if key == "c-d" and not editor.text:
        raise Leave
    return key


def ask(display: Display, editor: Editor, prompt: str, until: Callable[[], bool] | None = None) -> str | None:
    """On the cursor's row, with the mouse free to select what is above. None if `until` came true first."""
    display.open(lambda width, height: editor.frame([], prompt, width), full=False)
    while (key := next_key(display, editor, until)) not in (None, "enter"):
        if isinstance(key, str) and (key != "escape" or display.typed_ahead):
            editor.press(key)
    display.close()
    if key is None:
        return None
    terminal.show([prompt + editor.text])
    return editor.enter()


def menu(display: Display, editor: Editor, question: str, options: Sequence[str]) -> int:
    """The arrows write an option's number."""
    complaint = ""

    def draw(width: int, height: int) -> Frame:
        rows, chosen = [*Text(question, "bold").wrap(width), Text()], editor.text.strip(" .") or "1"
        for at, option in enumerate(options):
            number = str(at + 1)
            text = Text(f"▸{option}", "chosen") if number == chosen else Text(f" {option}")
            lines = (Text(f"{number} ", "mark") + text).wrap(width, 3)
            rows += [line.left(width).clickable(Button(option, number)) for line in lines]
        rows += [Text(), Text(complaint, "bad") if complaint else Text(_("Click one, or use ↑ ↓."), "dim")]
        return editor.frame(rows, _("Number, or Enter for 1:") + " ", width)

    display.open(draw)
    while True:
        key = next_key(display, editor)
        if isinstance(key, Button):
            editor.start_with(key.line)
        if key == "enter" or isinstance(key, Button):
            if (chosen := option_meant(editor.enter(), len(options))) is not None:
                return chosen
            complaint = _("Type one of the numbers above.")
        elif key in ("up", "down"):
            at = (option_meant(editor.text, len(options)) or 0) if editor.text.isdigit() else 0
            editor.start_with(str((at + _SCROLL[key]) % len(options) + 1))
        elif key == "escape":
            editor.start_with("")
        else:
            editor.press(str(key))


def page(display: Display, editor: Editor, view: View) -> None:
    """A move that is typed here is left at the prompt, and not played: the game was out of sight."""
    top = 0

    def draw(width: int, height: int) -> Frame:
        nonlocal top
        rows, room = wrapped([view], width), height - 2
        top = max(min(top, len(rows) - room), 0)
        more = Text(_("↓ shows more.") if top + room < len(rows) else "", "dim")
        return editor.frame([*rows[top : top + room], more], _("Enter goes on.") + " ", width)

    display.open(draw)
    while (key := next_key(display, editor)) not in ("enter", "escape", "click") and isinstance(key, str):
        if key in _SCROLL:
            top = max(top + _SCROLL[key], 0)
        elif key == " " and not editor.text:
            top += _SCROLL["pagedown"]
        else:
            editor.press(key)
