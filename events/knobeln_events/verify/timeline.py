"""A log as people tell it: turn by turn, with each take-back and correction at the turn that it changes."""

from collections import defaultdict
from functools import cached_property
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from knobeln_events.game import events
from knobeln_events.game.events import Correction, Event, GameEnded, Resigned, Scored, TakenBack, Written
from knobeln_events.game.rules import Box, Card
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
    place: Place | None = None  # of its turn; the game's end and a reopening have none
    takes_back: "Entry | None" = None
    replaces: "Entry | None" = None  # of a correction: what had given the box its points
    step: int | None = None  # its place among the entries that stand, from 1
    draft: bool = False  # on a pad that is copied from paper, up to its first closing

    @property
    def stands(self) -> bool:
        """False for a take-back, and for what was taken back."""
        return self.step is not None

    @property
    def corrects(self) -> bool:
        """True for any correction on a pad, and for the take-back of one."""
        return self.after.source.correctable and isinstance((self.takes_back or self).event, Correction)

    @property
    def is_change(self) -> bool:
        """True if it corrects a pad that is no draft, or takes back a box or a resignation."""
        undoes = self.takes_back and isinstance(self.takes_back.event, Scored | Written | Resigned)
        return not self.draft and bool(undoes or self.corrects)

    def extra_for(self, seat: int) -> int:
        return self.after.cards[seat].extra - self.before.cards[seat].extra

    def detached(self) -> "Entry":
        """Without the games and entries before it, so that it is small enough to keep or pickle."""
        before, after = replace(self.before, before=None), replace(self.after, before=None)
        return replace(self, before=before, after=after, takes_back=None, replaces=None)


class Filled(Struct, frozen=True):
    """A turn's box after all corrections, and the card up to there."""

    box: Box
    points: int
    total: int
    earns_bonus: bool
    line: int  # that gave the box these points
    extra: int  # that its dice earned, and never what was set by hand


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
        """The entry that filled the turn's box, before any correction. None if it was moved here."""
        return next((e for e in reversed(self.played) if isinstance(e.event, Scored | Written)), None)

    @property
    def ended(self) -> bool:
        return bool(self.filled) or any(isinstance(entry.event, Resigned) for entry in self.played)


class Timeline:
    def __init__(self, history: History) -> None:
        self.entries: list[Entry] = []
        self.standing: list[Entry] = []  # one for each of `game.steps()`
        self.boxes: Boxes = {}
        self._game = history.game
        draft, earlier_boxes = bool(history.game.start.copied), list[Boxes]()
        for line, before, after in history.walk():
            self.entries.append(entry := Entry(line.number, line.event, before, after, draft=draft))
            if type(line.event) is TakenBack:
                entry.takes_back, self.boxes = self.standing.pop(), earlier_boxes.pop()
                entry.takes_back.step, entry.place = None, entry.takes_back.place
            else:
                self.standing.append(entry)
                earlier_boxes.append(self.boxes)
                entry.step, entry.place = len(self.standing), self._apply(entry)
            draft = draft and not after.finished

    @cached_property
    def turns(self) -> list[Turn]:
        """By round, and then by seat. An entry that is moved to another card shows in both turns."""
        entries = defaultdict(list)
        for entry in self.entries:
            origin = (entry.takes_back or entry).replaces or entry
            for place in filter(None, {entry.place, origin.place}):
                entries[place].append(entry)
        turns = [Turn(*place, self._game.names[place[1]], entries[place]) for place in sorted(entries)]
        self._add_up(turns, self._game)
        return turns

    def _apply(self, entry: Entry) -> Place | None:
        """Bring the boxes up to date, and say which turn the entry belongs to."""
        event, before, after = entry.event, entry.before, entry.after
        if after.source.has_throws and type(event) not in (Scored, GameEnded):  # most lines of most logs
            return before.round, before.seat
        if isinstance(event, events.GameStarted | GameEnded | events.Reopened):
            return None
        seat = before.names.index(event.player)
        if isinstance(event, events.Renamed | events.Swapped | events.ExtraCorrected):
            return max(self._rounds(seat), default=1), seat
        if isinstance(event, events.Corrected | events.Cleared | events.Moved):
            self.boxes = dict(self.boxes)
            entry.replaces = self.boxes.pop((seat, event.box))
            if isinstance(event, events.Moved):
                return self._fill(entry, before.names.index(event.to_player), event.to)
            if isinstance(event, events.Corrected):
                self.boxes[seat, event.to or event.box] = entry
            return entry.replaces.place
        if isinstance(event, Scored | Written):
            return self._fill(entry, seat, event.box)
        return self._next(entry, seat)

    def _fill(self, entry: Entry, seat: int, box: Box) -> Place:
        place = self._next(entry, seat)
        self.boxes = self.boxes | {(seat, box): entry}
        return place

    def _next(self, entry: Entry, seat: int) -> Place:
        """A seat's first turn without a box. Only on a pad can that be in another round than the game's."""
        if entry.after.order_known:
            return entry.before.round, seat
        rounds = self._rounds(seat)
        return next(round for round in count(1) if round not in rounds), seat

    def _rounds(self, seat: int) -> set[int]:
        return {e.place[0] for (owner, _box), e in self.boxes.items() if owner == seat and e.place}

    def _add_up(self, turns: list[Turn], game: Game) -> None:
        cards = [Card.blank(game.rules, 0)] * len(game.cards)
        boxes = {entry.place: (box, entry) for (_seat, box), entry in self.boxes.items()}
        for turn in turns:
            seat, earlier = turn.seat, cards[turn.seat]
            extra = sum(entry.extra_for(seat) for entry in turn.entries if entry.stands)
            cards[seat] = card = replace(earlier, extra=earlier.extra + extra)
            if (turn.round, seat) in boxes:
                box, entry = boxes[turn.round, seat]
                points = game.cards[seat][box] or 0
                cards[seat] = card = card.filled(box, points)
                earned = entry.event.extra or 0 if isinstance(entry.event, Scored) else 0
                turn.filled = Filled(box, points, card.total, card.bonus > earlier.bonus, entry.line, earned)
