"""Step through a saved game by key or click."""

from collections.abc import Sequence
from contextlib import closing, suppress

from knobeln_cli.play.exits import Leave
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.game.story import line_told
from knobeln_cli.views.screen.scene import Button, Notice
from knobeln_events.verify.timeline import Entry, Turn

from .screen.viewer import Viewer

_FORWARD = ("right", " ", "enter", "l", "wheel-down")
_BACK = ("left", "b", "h", "c-h", "wheel-up")


def step_through(turns: Sequence[Turn]) -> None:
    entries = sorted({entry for turn in turns for entry in turn.entries}, key=lambda entry: entry.line)
    first_lines = {turn.entries[0].line for turn in turns}
    openings = [at for at, entry in enumerate(entries) if entry.line in first_lines]
    buttons = [Button(_("Next"), "right"), Button(_("Back"), "left"), Button(_("Hint"), "?")]
    keys = _("Right, left: step. Down, up: turn. ?: best moves. q: leave.")
    at, key = 0, object()
    with closing(Viewer()) as viewer, suppress(Leave):
        while True:
            entry = entries[at]
            notice = _best_moves(entry) if key == "?" else [Text(line_told(entry), "bold")]
            viewer.show(entry.after, notice, keys, buttons)
            key = viewer.key()
            if key in ("down", "j"):
                at = min((opening for opening in openings if opening > at), default=len(entries) - 1)
            elif key in ("up", "k"):
                at = max((opening for opening in openings if opening < at), default=0)
            else:
                at = max(0, min(at + (key in _FORWARD) - (key in _BACK), len(entries) - 1))


def _best_moves(entry: Entry) -> list[Notice]:
    game = entry.after
    if not game.source.has_throws:
        return [_("A pad records no throws, so there are no moves to judge.")]
    if game.throw_due or game.over:
        return [_("There is nothing to choose at line {line}. Step to a throw.", line=entry.line)]
    from knobeln_cli.views.strategy.advice import hint_view

    return [hint_view(game)]
