"""Where a line comes from, and where the game is shown."""

import sys

from knobeln_cli.views.base import terminal

from .console import Console


def open_console(plain: bool = False) -> Console:
    """Each kind is imported late, so that a script never loads the screen."""
    at_keyboard = sys.stdin is not None and sys.stdin.isatty()
    terminal.plain = plain or (at_keyboard and not terminal.is_screen(sys.stdout))
    if not at_keyboard:
        from .script import Script

        return Script()
    if terminal.plain:
        from .plain import Plain

        return Plain()
    from .screen.console import Screen

    return Screen()
