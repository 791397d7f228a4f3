"""Where a line comes from, and where the game is shown."""

import sys

from .console import Console


def open_console() -> Console:
    if sys.stdin is not None and sys.stdin.isatty():
        from .screen import Prompt

        return Prompt()
    from .script import Script

    return Script()
