"""The four kinds of decision. This file needs no numpy."""

from typing import Literal

from knobeln_events import Move, Score, UseJoker

Kind = Literal["joker", "hold", "box", "stop"]
KINDS: tuple[Kind, ...] = "joker", "hold", "box", "stop"


def kind_of(move: Move, best: Move) -> Kind:
    """What was at stake between two moves: a joker, which dice, which box, or whether to throw again."""
    if isinstance(move, UseJoker) or isinstance(best, UseJoker):
        return "joker"
    if isinstance(move, Score) != isinstance(best, Score):
        return "stop"
    return "box" if isinstance(move, Score) else "hold"
