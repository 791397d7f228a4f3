"""Step through a saved game by key."""

from collections.abc import Sequence
from functools import partial

from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.game.story import line_told
from knobeln_cli.views.play.screen import screen
from knobeln_events.verify.timeline import Entry, Turn

from .keyboard import LEAVE_KEYS, read_key

_FORWARD = ("right", " ", "c-m", "c-j", "l")
_BACK = ("left", "b", "h", "c-h")


def step_through(turns: Sequence[Turn]) -> None:
    entries = sorted((entry for turn in turns for entry in turn.entries), key=lambda entry: entry.line)
    first_lines = {turn.entries[0].line for turn in turns}
    openings = [at for at, entry in enumerate(entries) if entry.line in first_lines]
    at, key = 0, None
    while key not in LEAVE_KEYS:
        terminal.draw(partial(_view, entries[at], advised=key == "?"))
        key = read_key()
        if key in ("down", "j"):
            at = min((opening for opening in openings if opening > at), default=len(entries) - 1)
        elif key in ("up", "k"):
            at = max((opening for opening in openings if opening < at), default=0)
        else:
            at = max(0, min(at + (key in _FORWARD) - (key in _BACK), len(entries) - 1))


def _view(entry: Entry, width: int, *, advised: bool) -> list[Text]:
    keys = _("Right, left: step. Down, up: turn. ?: best moves. q: leave.")
    notice = _best_moves(entry) if advised else [Text(line_told(entry), "bold"), Text(keys, "dim")]
    return screen(entry.after, width, notice=notice)


def _best_moves(entry: Entry) -> list[Text]:
    game = entry.after
    if not game.source.has_throws:
        return [Text(_("A pad records no throws, so there are no moves to judge."))]
    if game.throw_due or game.over:
        return [Text(_("There is nothing to choose at line {line}. Step to a throw.", line=entry.line))]
    from knobeln_cli.views.strategy.advice import hint

    return hint(game)
