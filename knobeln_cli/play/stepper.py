"""Step through a saved game by key."""

import re
from collections.abc import Sequence

import click

from knobeln_cli.analysis.turns import Turn
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.game.story import happened
from knobeln_cli.views.play.screen import screen
from knobeln_events import TakenBack

# Arrow keys as terminals send them in both of their modes, and as Windows does.
_FORWARD = (" ", "\r", "\n", "l", "\x1b[C", "\x1bOC", "\xe0M")
_BACK = ("b", "h", "\x7f", "\b", "\x1b[D", "\x1bOD", "\xe0K")
_NEXT_TURN = ("j", "\x1b[B", "\x1bOB", "\xe0P")
_LAST_TURN = ("k", "\x1b[A", "\x1bOA", "\xe0H")


def step_through(turns: Sequence[Turn]) -> None:
    entries = sorted((entry for turn in turns for entry in turn.entries), key=lambda entry: entry.line)
    openings = [at for at, entry in enumerate(entries) if entry.before.throws == 0]
    at, first = 0, True
    while True:
        entry = entries[at]
        event = TakenBack(entry.after.player) if entry.takes_back else entry.after.last
        told = _("line {line}: {reason}", line=entry.line, reason=happened(event, entry.before, entry.after))
        keys = _("Right, left: step. Down, up: turn. q: leave.")
        notice = [Text(told, "bold"), Text(keys, "dim")]
        terminal.redraw(screen(entry.after, terminal.width(), notice=notice), first=first)
        first = False
        try:
            pressed = click.getchar()
        except EOFError:
            return
        for key in _keys(pressed):
            if key in ("q", "Q", "\x1b"):
                return
            if key in _NEXT_TURN:
                at = min((opening for opening in openings if opening > at), default=len(entries) - 1)
            elif key in _LAST_TURN:
                at = max((opening for opening in openings if opening < at), default=0)
            else:
                at = max(0, min(at + (key in _FORWARD) - (key in _BACK), len(entries) - 1))


def _keys(pressed: str) -> list[str]:
    """A key that is held down arrives many times in one read."""
    return re.findall(r"\x1b[\[O][0-9;]*.|\xe0.|.", pressed, re.DOTALL)
