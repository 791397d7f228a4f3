"""A log cut into turns."""

from msgspec import Struct

from knobeln_events import Game, GameEnded, Scored, TakenBack
from knobeln_events.verify.history import History


class Entry(Struct):
    """A line of the log, with the game before and after it."""

    line: int
    before: Game
    after: Game
    takes_back: "Entry | None" = None
    stands: bool = True


class Turn(Struct):
    round: int
    seat: int
    player: str
    entries: list[Entry]  # in the log's order, take-backs and what they cancelled included

    @property
    def games(self) -> list[Game]:
        """The game after each event that stands."""
        return [entry.after for entry in self.entries if entry.stands]

    @property
    def take_backs(self) -> int:
        return sum(entry.takes_back is not None for entry in self.entries)

    @property
    def scored(self) -> Entry | None:
        return next((e for e in self.entries if e.stands and isinstance(e.after.last, Scored)), None)


def turns(history: History, round: int | None = None, player: str | None = None) -> list[Turn]:
    """A take-back goes to the turn of the event that it cancels, however much later it came."""
    found: dict[tuple[int, int], Turn] = {}
    standing: list[Entry] = []
    for line, before, after in history.walk():
        if isinstance(line.event, GameEnded):
            break
        if isinstance(line.event, TakenBack):
            cancelled = standing.pop()
            cancelled.stands = False
            entry, at = Entry(line.number, before, after, cancelled, stands=False), after
        else:
            entry, at = Entry(line.number, before, after), before
            standing.append(entry)
        found.setdefault((at.round, at.seat), Turn(at.round, at.seat, at.player, [])).entries.append(entry)
    return [turn for turn in found.values() if round in (None, turn.round) and player in (None, turn.player)]


def turns_that_stand(game: Game) -> list[list[Game]]:
    """For each turn, the game after each of its events that stand."""
    found: list[list[Game]] = []
    for before, after in game.steps():
        if not after.finished:
            if before.throws == 0:
                found.append([])
            found[-1].append(after)
    return found
