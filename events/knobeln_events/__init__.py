"""Knobeln as a library: the rules, the events and the log, with no terminal.

    move --decide--> event --append--> log --fold--> game

The names in `__all__` are public and keep working. The submodules are internal to Knobeln:
its command imports them, and other programs should not.
"""

from .errors import KnobelnError
from .game.card import Card
from .game.decide import decide, due, legal_moves
from .game.events import (
    Corrected,
    DiceNoted,
    Event,
    GameEnded,
    GameStarted,
    Held,
    JokerNoted,
    JokerUsed,
    Player,
    Renamed,
    Resigned,
    Rolled,
    Scored,
    TakenBack,
)
from .game.moves import (
    Correct,
    End,
    EnterDice,
    EnterPoints,
    Hold,
    Move,
    NoteJoker,
    Rename,
    Resign,
    Roll,
    Score,
    Undo,
    UseJoker,
)
from .game.new_game import new_game
from .game.refusals import Refusal
from .game.rules import Box, points
from .game.state import Game, evolve, fold
from .storage.log import Log
from .verify.audit import Audit, audit
from .verify.fault import Fault

__all__ = [
    "Audit",
    "Box",
    "Card",
    "Correct",
    "Corrected",
    "DiceNoted",
    "End",
    "EnterDice",
    "EnterPoints",
    "Event",
    "Fault",
    "Game",
    "GameEnded",
    "GameStarted",
    "Held",
    "Hold",
    "JokerNoted",
    "JokerUsed",
    "KnobelnError",
    "Log",
    "Move",
    "NoteJoker",
    "Player",
    "Refusal",
    "Rename",
    "Renamed",
    "Resign",
    "Resigned",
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
