"""A log as people tell it: turn by turn, with each take-back and correction at the turn that it changes."""

from msgspec import Struct

from knobeln_events.game.card import Card
from knobeln_events.game.events import Corrected, Event, GameEnded, Renamed, Resigned, Scored, TakenBack
from knobeln_events.game.rules import Box
from knobeln_events.game.state import Game

from .history import History

Place = tuple[int, int]  # a turn's round and seat
Boxes = dict[tuple[int, Box], "Entry"]  # for each seat and filled box, the entry that gave it its points


class Entry(Struct, eq=False):
    """A line after the first, with the game before and after it."""

    line: int
    event: Event
    before: Game
    after: Game
    place: Place | None = None  # of its turn; the game's end has none
    takes_back: "Entry | None" = None
    replaces: "Entry | None" = None  # of a correction: what had given the box its points
    step: int | None = None  # its place among the entries that stand, from 1

    @property
    def stands(self) -> bool:
        """False for a take-back, and for what was taken back."""
        return self.step is not None

    @property
    def corrects(self) -> bool:
        """True for a pad's corrected box or name, and for the take-back of one."""
        return isinstance((self.takes_back or self).event, Corrected | Renamed)

    @property
    def cancels(self) -> "Entry | None":
        """The entry that no longer counts because of this one."""
        return self.replaces if self.stands else self.takes_back


class Filled(Struct, frozen=True):
    """A turn's box after all corrections, and the card up to there."""

    box: Box
    points: int
    total: int
    earns_bonus: bool


class Turn(Struct, eq=False):
    round: int
    seat: int
    player: str  # by their latest name
    entries: list[Entry]  # in the log's order, with take-backs, what they cancelled, and later corrections
    filled: Filled | None = None

    @property
    def played(self) -> list[Entry]:
        """The turn's own entries that stand."""
        return [entry for entry in self.entries if entry.stands and not entry.corrects]

    @property
    def games(self) -> list[Game]:
        return [entry.after for entry in self.played]

    @property
    def corrections(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.stands and entry.corrects]

    @property
    def take_backs(self) -> int:
        return sum(entry.takes_back is not None for entry in self.entries)

    @property
    def scored(self) -> Entry | None:
        """The entry that filled the turn's box, before any correction of it."""
        return next((entry for entry in self.played if isinstance(entry.event, Scored)), None)

    @property
    def ended(self) -> bool:
        return any(isinstance(entry.event, Scored | Resigned) for entry in self.played)


class Timeline:
    def __init__(self, history: History) -> None:
        self.entries: list[Entry] = []
        self.standing: list[Entry] = []  # one for each of `game.steps()`
        self.boxes: Boxes = {}
        self._names = history.game.names
        self._turns: dict[Place, Turn] = {}
        self._earlier_boxes: list[Boxes] = []  # as they were before each entry that stands
        for line, before, after in history.walk():
            self._add(Entry(line.number, line.event, before, after))
        self.turns = [turn for _place, turn in sorted(self._turns.items())]  # by round, then by seat
        self._add_up(history.game)

    def _add(self, entry: Entry) -> None:
        self.entries.append(entry)
        if isinstance(entry.event, TakenBack):
            entry.takes_back, self.boxes = self.standing.pop(), self._earlier_boxes.pop()
            entry.takes_back.step, entry.place = None, entry.takes_back.place
        else:
            self.standing.append(entry)
            self._earlier_boxes.append(self.boxes)
            entry.step = len(self.standing)
            entry.place = self._apply(entry)
        if place := entry.place:
            self._turns.setdefault(place, Turn(*place, self._names[place[1]], [])).entries.append(entry)

    def _apply(self, entry: Entry) -> Place | None:
        """Bring the boxes up to date, and say which turn the entry belongs to."""
        before = entry.before
        match event := entry.event:
            case GameEnded():
                return None
            case Renamed():
                seat = before.names.index(event.player)
                own = [each.place for (owner, _), each in self.boxes.items() if owner == seat and each.place]
                return max(own, default=(1, seat))
            case Corrected():
                seat, self.boxes = before.names.index(event.player), dict(self.boxes)
                entry.replaces = self.boxes.pop((seat, event.box))
                self.boxes[seat, event.to or event.box] = entry
                return entry.replaces.place
            case Scored():
                self.boxes = self.boxes | {(before.seat, event.box): entry}
        return before.round, before.seat

    def _add_up(self, game: Game) -> None:
        cards = [Card.blank(game.rules, 0)] * len(game.cards)
        boxes = {entry.place: box for (_seat, box), entry in self.boxes.items()}
        for turn in self.turns:
            if box := boxes.get((turn.round, turn.seat)):
                points, earlier = game.cards[turn.seat][box] or 0, cards[turn.seat]
                cards[turn.seat] = card = earlier.filled(box, points)
                turn.filled = Filled(box, points, card.total, card.bonus > earlier.bonus)


def cancellations_after(history: History, number: int) -> list[Entry]:
    """The entries that cancel a line which counted at line `number`, in the order of the cancelled lines."""
    then = Timeline(history.until(number)).standing
    counted = {entry.line for entry in then} - {entry.replaces.line for entry in then if entry.replaces}
    cancelling = {entry.cancels.line: entry for entry in Timeline(history).entries if entry.cancels}
    return [cancelling[line] for line in sorted(counted & cancelling.keys())]
