"""Knobeln as a library: the rules, the events and the log, with no terminal.

    move --decide--> event --append--> log --fold--> game

The names in `__all__` are public and keep working. The modules behind them may change.
"""

from .audit import Audit, audit
from .card import Card
from .decide import decide, due, legal_moves
from .errors import KnobelnError
from .events import Event, GameEnded, GameStarted, Held, JokerUsed, Player, Rolled, Scored, TakenBack
from .fault import Fault
from .game import Game, evolve, fold
from .log import Log
from .moves import EnterDice, Hold, Move, Roll, Score, Undo, UseJoker
from .refusals import Refusal
from .rules import Box, points
from .start import new_game

__all__ = [
    "Audit",
    "Box",
    "Card",
    "EnterDice",
    "Event",
    "Fault",
    "Game",
    "GameEnded",
    "GameStarted",
    "Held",
    "Hold",
    "JokerUsed",
    "KnobelnError",
    "Log",
    "Move",
    "Player",
    "Refusal",
    "Roll",
    "Rolled",
    "Score",
    "Scored",
    "TakenBack",
    "Undo",
    "UseJoker",
    "audit",
    "decide",
    "due",
    "evolve",
    "fold",
    "legal_moves",
    "new_game",
    "points",
]
