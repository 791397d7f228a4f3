"""A game that goes on from a line of a log, in memory only."""

import os

from msgspec.structs import replace

from knobeln_events import Event, Game, Move, Refusal, decide, due
from knobeln_events.game.sources import SOURCES
from knobeln_events.verify.history import History


class Practice:
    """It is played like a `Log`. A game without a seed gets a random one for the throws to come."""

    def __init__(self, history: History) -> None:
        self.history = history.copy()
        self.fresh_dice = not history.game.source.seeded
        self.history.game = _seeded(history.game) if self.fresh_dice else history.game
        self._play_due()

    @property
    def game(self) -> Game:
        return self.history.game

    def play(self, move: Move) -> list[Event] | Refusal:
        event = decide(self.game, move)
        if isinstance(event, Refusal):
            return event
        self.history.add(self.history.next_line(event))
        return [event, *self._play_due()]

    def _play_due(self) -> list[Event]:
        events = self.play(move) if (move := due(self.game)) else []
        assert not isinstance(events, Refusal), "a move that is due is allowed"
        return events


def _seeded(game: Game) -> Game:
    """The same game with dice from a new seed. Its earlier steps change too, as an undo returns to them."""
    start = replace(game.start, dice_source="seed", seed=os.urandom(16).hex())
    steps, earlier = [*(before for before, _after in game.steps()), game], None
    for step in steps:
        earlier = replace(step, start=start, source=SOURCES["seed"], before=earlier)
    assert earlier
    return earlier
