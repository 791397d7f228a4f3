"""Knobeln as a library: the rules, the events and the log, with no terminal.

    move --decide--> event --append--> log --fold--> game

The names in `__all__` are public and keep working. The submodules are internal to Knobeln:
its command imports them, and other programs should not.
"""

from .errors import KnobelnError
from .game.decide import decide, due, legal_moves
from .game.events import (
    Cleared,
    Corrected,
    DiceNoted,
    Event,
    ExtraCorrected,
    GameEnded,
    GameStarted,
    Held,
    JokerNoted,
    JokerUsed,
    Moved,
    Player,
    Renamed,
    Reopened,
    Resigned,
    Rolled,
    Scored,
    Swapped,
    TakenBack,
    Written,
)
from .game.moves import (
    Clear,
    Correct,
    CorrectExtra,
    End,
    EnterDice,
    EnterPoints,
    Hold,
    Move,
    NoteJoker,
    Rename,
    Reopen,
    Resign,
    Roll,
    Score,
    Swap,
    Undo,
    UseJoker,
    Write,
)
from .game.new_game import new_game
from .game.refusals import Refusal
from .game.rules import Box, Card, points
from .game.state import Game, evolve, fold
from .log import Log
from .verify.audit import Audit, audit
from .verify.referee import Fault

__all__ = [
    "Audit",
    "Box",
    "Card",
    "Clear",
    "Cleared",
    "Correct",
    "CorrectExtra",
    "Corrected",
    "DiceNoted",
    "End",
    "EnterDice",
    "EnterPoints",
    "Event",
    "ExtraCorrected",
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
    "Moved",
    "NoteJoker",
    "Player",
    "Refusal",
    "Rename",
    "Renamed",
    "Reopen",
    "Reopened",
    "Resign",
    "Resigned",
    "Roll",
    "Rolled",
    "Score",
    "Scored",
    "Swap",
    "Swapped",
    "TakenBack",
    "Undo",
    "UseJoker",
    "Write",
    "Written",
    "audit",
    "decide",
    "due",
    "evolve",
    "fold",
    "legal_moves",
    "new_game",
    "points",
]
