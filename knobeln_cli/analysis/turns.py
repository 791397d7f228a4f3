"""A log cut into turns."""

from itertools import groupby

from msgspec import Struct

from knobeln_events import Box, Card, Corrected, Game, GameEnded, Renamed, Resigned, Scored, TakenBack
from knobeln_events.verify.history import History

Place = tuple[int, int]  # a turn's round and seat


class Entry(Struct):
    """A line of the log, with the game before and after it."""

    line: int
    before: Game
    after: Game
    takes_back: "Entry | None" = None
    stands: bool = True

    @property
    def corrects(self) -> bool:
        """True for a pad's corrected box or name, and for the take-back of one."""
        return isinstance((self.takes_back or self).after.last, Corrected | Renamed)


class Filled(Struct, frozen=True):
    """A turn's box after all corrections, and the card up to there."""

    box: Box
    points: int
    total: int
    earns_bonus: bool


class Turn(Struct):
    round: int
    seat: int
    player: str  # by their latest name
    entries: list[Entry]  # in the log's order, with take-backs, what they cancelled, and later corrections
    filled: Filled | None = None

    @property
    def games(self) -> list[Game]:
        """The game after each of the turn's own events that stands."""
        return [entry.after for entry in self.entries if entry.stands and not entry.corrects]

    @property
    def corrections(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.stands and entry.corrects]

    @property
    def take_backs(self) -> int:
        return sum(entry.takes_back is not None for entry in self.entries)

    @property
    def scored(self) -> Entry | None:
        return next((e for e in self.entries if e.stands and isinstance(e.after.last, Scored)), None)


def turns(history: History, round: int | None = None, player: str | None = None) -> list[Turn]:
    """A take-back or a correction goes to the turn that it changes, however much later it came."""
    found: dict[Place, Turn] = {}
    standing: list[tuple[Entry, Turn, Box | None]] = []  # each with the box that its turn had before it
    boxes: dict[Place, Box | None] = {}
    for line, before, after in history.walk():
        if isinstance(line.event, GameEnded):
            break
        if isinstance(line.event, TakenBack):
            cancelled, turn, box = standing.pop()
            cancelled.stands, boxes[turn.round, turn.seat] = False, box
            turn.entries.append(Entry(line.number, before, after, cancelled, stands=False))
            continue
        place = _place(before, after, boxes)
        turn = found.setdefault(place, Turn(*place, history.game.names[place[1]], []))
        turn.entries.append(Entry(line.number, before, after))
        standing.append((turn.entries[-1], turn, boxes.get(place)))
        if isinstance(line.event, Scored | Corrected):
            boxes[place] = getattr(line.event, "to", None) or line.event.box
    _add_up(history.game, found, boxes)
    ordered = (turn for _at, turn in sorted(found.items()))
    return [turn for turn in ordered if round in (None, turn.round) and player in (None, turn.player)]


def turns_that_stand(game: Game) -> list[list[Game]]:
    """For each whole turn, the game after each of its events that stand."""
    steps = [
        (before, after) for before, after in game.steps() if not isinstance(after.last, Corrected | Renamed)
    ]
    grouped = groupby(steps, lambda step: (step[0].round, step[0].seat))
    found = ([after for _before, after in turn] for _at, turn in grouped)
    return [turn for turn in found if isinstance(turn[-1].last, Scored | Resigned)]


def _place(before: Game, after: Game, boxes: dict[Place, Box | None]) -> Place:
    """The turn that the latest event belongs to."""
    event = after.last
    if not isinstance(event, Corrected | Renamed):
        return before.round, before.seat
    seat = before.names.index(event.player)
    own = {box: place for place, box in boxes.items() if box and place[1] == seat}
    return own[event.box] if isinstance(event, Corrected) else max(own.values(), default=(1, seat))


def _add_up(game: Game, found: dict[Place, Turn], boxes: dict[Place, Box | None]) -> None:
    cards = [Card(0)] * len(game.cards)
    for place, turn in sorted(found.items()):
        if box := boxes.get(place):
            points, earlier = game.cards[turn.seat][box] or 0, cards[turn.seat]
            cards[turn.seat] = card = earlier.filled(box, points)
            turn.filled = Filled(box, points, card.total, card.bonus > earlier.bonus)
