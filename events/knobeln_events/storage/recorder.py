"""The one way to play a move: decide, append, and make what falls due."""

from knobeln_events.format.line import Line
from knobeln_events.game.decide import Attempt, attempt
from knobeln_events.game.events import Event
from knobeln_events.game.moves import Move
from knobeln_events.game.refusals import Refusal
from knobeln_events.game.state import Game
from knobeln_events.verify.history import History


class Recorder:
    """Keeps a game in memory. A `Log` is a recorder that writes each line to a file first."""

    def __init__(self, history: History) -> None:
        self.history = history

    @property
    def game(self) -> Game:
        return self.history.game

    def play(self, *moves: Move) -> list[Event] | Refusal:
        """Make all of the moves or none, each with what falls due after it."""
        return self.record(attempt(self.game, *moves))

    def record(self, tried: Attempt) -> list[Event] | Refusal:
        """Let an attempt at the present game count, unless it was refused."""
        if tried.refusal:
            return tried.refusal
        self.append(*self.history.next_lines(tried.events))
        return tried.events

    def append(self, *lines: Line) -> None:
        """Add lines that `decide` caused or that `examine` passed."""
        for line in lines:
            self.history.add(line)
