"""Scripts for players' processes, and checks on how they end."""

from pathlib import Path
from types import SimpleNamespace

from knobeln_events import Held, audit
from knobeln_events.game.rules import KNOBELN

MOVES = [move for box in KNOBELN.boxes for move in ("roll", "roll", f"score {box}")]


def ended(player):
    out, err = player.communicate(timeout=90)
    assert "Traceback" not in err
    return SimpleNamespace(code=player.returncode, out=out, err=err)


def said(player, words):
    """Read a player's output up to the line that has these words."""
    while words not in (line := player.stdout.readline()):
        assert line


def assert_same_finished_game(*names):
    assert len({Path(f"{name}.jsonl").read_bytes() for name in names}) == 1
    found = audit(f"{names[0]}.jsonl")
    assert (found.fault, found.history.game.finished) == (None, True)


def moves_left(name):
    game = audit(f"{name}.jsonl").history.game
    made = 3 * (13 - len(game.cards[game.names.index(name)].open_boxes))
    if game.player == name:
        made += game.throws + isinstance(game.last, Held)
    return MOVES[made:]
