"""What was changed after it had been written, and whether that changed who won.

Changes are judged by their net effect: each box as it was first written is compared with the box as it
stands. So it makes no difference whether someone typed a correction, cleared the box, or took it back.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from knobeln_events.game.events import Cleared, Corrected, Moved, Resigned, Scored, TakenBack
from knobeln_events.game.names import folded
from knobeln_events.game.rules import Box, Card, Dice, ranks
from knobeln_events.game.state import Game

from .history import History
from .timeline import Entry, Timeline

People = tuple[int, ...]  # whose card each seat holds; a person is known by the seat that they started in
Cell = tuple[int, str]  # a person, and one of their boxes, "extra" or "resigned"
Sheet = dict[Cell, int]  # the cells that hold something


class Change(Struct, frozen=True):
    entry: Entry
    decisive: bool = False  # alone or with others, it changed who won
    rewritten: Entry | None = None  # what next filled the box that it emptied on a pad
    contradicts: tuple[Dice, Box, int] | None = None  # the turn's noted dice, and what they score in its box


class Changes(Struct, frozen=True):
    made: tuple[Change, ...] = ()  # corrections, renames, reopenings, and boxes or resignations taken back
    overturned: Entry | None = None  # the line at which play first ended, if others have won since
    otherwise: tuple[str, ...] = ()  # who would have won without the decisive changes before that line

    @property
    def lines(self) -> list[int]:
        """Those of all changes to a card or a name, and of reopenings."""
        entries = (change.entry for change in self.made)
        return [e.line for e in entries if (type(e.event), type(e.before.last)) != (TakenBack, Resigned)]

    @property
    def earlier_winners(self) -> tuple[str, ...] | None:
        return self.overturned.after.winners if self.overturned else None


def changes(history: History) -> Changes | None:
    game, entries = history.game, Timeline(history).entries
    if not any(entry.is_change for entry in entries):
        return None
    people = list(_people(entries))
    won = [_winners(entry.after, who) for entry, who in zip(entries, people, strict=True)]
    ends = (at for at, e in enumerate(entries) if (e.after.finished if e.draft else e.after.over))
    first = next(ends, -1)
    end = entries[first] if won[first] != won[-1] else None
    # With throws, nobody can say how the game would have gone on without a take-back.
    pad = _Pad(entries if game.source.correctable else entries[:1], people)
    deciding, otherwise = pad.deciding(game, people[-1], end)
    made = []
    origins: dict[Entry | None, Entry] = {}
    for at, entry in enumerate(entries):
        if entry.is_change:
            flips = bool(end) and at > first and (won[at - 1] == won[first]) != (won[at] == won[first])
            origin = origins[entry] = origins.get(entry.replaces) or entry.replaces or entry
            decisive, dice = flips or entry in deciding, _contradiction(entry, origin, game)
            made.append(Change(entry.detached(), decisive, pad.rewritten.get(entry), dice))
    return Changes(tuple(made), end and end.detached(), otherwise)


def overturns(history: History, closing: int) -> bool:
    """Whether a reopened pad has other winners than it had after its first `closing` lines.

    While a box is open again it has no winners of its own, so those of its latest closing count.
    """
    entries = Timeline(history).entries
    since = list(zip(entries, _people(entries), strict=True))[closing - 2 :]
    results = [
        _winners(e.after, who) for e, who in since if e.after.finished or (e.after.over and e is entries[-1])
    ]
    return results[0] != results[-1]


def _people(entries: Sequence[Entry]) -> Iterator[People]:
    """After each entry. A name that passes to another card takes its person along."""
    known = {folded(name): seat for seat, name in enumerate(entries[0].before.names)}
    people = list(range(len(entries[0].before.names)))
    for before, after in ((entry.before, entry.after) for entry in entries):
        if after.names != before.names:
            for seat, (old, new) in enumerate(zip(before.names, after.names, strict=True)):
                if old != new:
                    other = people.index(known.get(folded(new), people[seat]))
                    people[seat], people[other] = people[other], people[seat]
            known.update(zip(map(folded, after.names), people, strict=True))
        yield tuple(people)


def _winners(game: Game, people: People) -> set[int]:
    return {people[game.names.index(name)] for name in game.winners} if game.over else set()


def _sheet(game: Game, people: People) -> Sheet:
    sheet: Sheet = {(people[seat], "resigned"): nth for nth, seat in enumerate(game.resigned, 1)}
    for person, card in zip(people, game.cards, strict=True):
        sheet[person, "extra"] = card.extra
        boxes = zip(game.rules.boxes, card.boxes, strict=True)
        sheet.update(((person, box), points) for box, points in boxes if points is not None)
    return sheet


class _Pad:
    """Follows each cell of a pad from what was first written there to what it holds now."""

    def __init__(self, entries: Sequence[Entry], people: Sequence[People]) -> None:
        self.now = _sheet(entries[0].before, tuple(sorted(people[0])))
        self.first = dict(self.now)
        self.changed_by = defaultdict[Cell, list[Entry]](list)
        self.rewritten: dict[Entry, Entry] = {}  # from what emptied a box to what filled it again
        self._came_from: dict[Cell, Cell] = {}  # for a box that was first filled from another card
        self._never_written: set[Cell] = set()  # only a change filled them, so emptying them leaves no trace
        self._emptied: Sheet = {}  # by the latest line that changed the sheet, with what they held
        for entry, who in zip(entries, people, strict=False):
            before, self.now = self.now, _sheet(entry.after, who)
            if entry.draft:
                self.first = dict(self.now)
            elif before != self.now:
                self._follow(entry, before)

    def _follow(self, entry: Entry, before: Sheet) -> None:
        emptied = {cell: points for cell, points in before.items() if cell not in self.now}
        for cell in sorted({cell for cell, _points in before.items() ^ self.now.items()}):
            points, earlier = self.now.get(cell, 0), self.changed_by[cell]
            if cell[1] in ("extra", "resigned") and not entry.corrects:
                # These follow from play, and only a correction changes them.
                self.first[cell] = self.first.get(cell, 0) + points - before.get(cell, 0)
            elif cell in emptied and cell in self._never_written:
                del self.first[cell], self.changed_by[cell]
                self._came_from.pop(cell, None)
                self._never_written.remove(cell)
            elif cell not in self.first and cell[1] != "resigned":
                self.first[cell] = points
                self._never_written |= {cell} if entry.is_change else set()
                self._note_move(entry, cell, emptied)
            elif entry.is_change:
                earlier.append(entry)
            elif earlier and earlier[-1].before.names == earlier[-1].after.names:
                self.rewritten[earlier[-1]] = entry.detached()
        self._emptied = {cell: points for cell, points in emptied.items() if cell in self.first}

    def _note_move(self, entry: Entry, cell: Cell, emptied: Sheet) -> None:
        """Emptying a box and at once writing its points on another card is a move too."""
        gone = emptied or [old for old, points in self._emptied.items() if points == self.now[cell]]
        sources = [old for old in gone if old[0] != cell[0] and (old[1] == cell[1] or len(gone) == 1)]
        if sources and sources[0][1] != "resigned":
            self._came_from[cell] = sources[0]
            self.changed_by[cell] += [entry] if emptied else self.changed_by[sources[0]][-1:]

    def deciding(self, game: Game, people: People, end: Entry | None) -> tuple[set[Entry], tuple[str, ...]]:
        """The changes before `end` without which others would have won, and who those are."""
        # Had an entry stayed on its card, what later took its place would have gone to the other card.
        first = self.first | {cell: self.now.get(source, 0) for cell, source in self._came_from.items()}
        last = {cell: entries[-1].line for cell, entries in self.changed_by.items() if entries}
        net = {cell: first.get(cell, 0) for cell, line in last.items() if not (end and line > end.line)}
        net = {cell: points for cell, points in net.items() if points != self.now.get(cell, 0)}
        if not (net and game.over):
            return set(), ()
        actual, otherwise = _winners(game, people), _winners_on(self.now | net, game)
        if otherwise == actual:
            return set(), ()
        alone = [cell for cell in net if _winners_on(self.now | {cell: net[cell]}, game) == otherwise]
        together = [
            cell for cell in net if cell[0] in (actual if net[cell] < self.now.get(cell, 0) else otherwise)
        ]
        names = tuple(name for name, person in zip(game.names, people, strict=True) if person in otherwise)
        return {entry for cell in alone or together or net for entry in self.changed_by[cell]}, names


def _winners_on(sheet: Sheet, game: Game) -> set[int]:
    everyone, rules = range(len(game.cards)), game.rules
    cards = [
        Card(0, tuple(sheet.get((person, box)) for box in rules.boxes), rules, sheet[person, "extra"])
        for person in everyone
    ]
    resigned = [person for person in everyone if sheet.get((person, "resigned"))]
    return {person for person, rank in enumerate(ranks([c.total for c in cards], resigned)) if rank == 1}


def _contradiction(entry: Entry, origin: Entry, game: Game) -> tuple[Dice, Box, int] | None:
    """`origin` first filled the box. A cleared box is judged by what was written there since."""
    event, dice = entry.event, origin.before.dice
    if not (isinstance(event, Corrected | Moved | Cleared) and isinstance(origin.event, Scored) and dice):
        return None
    if isinstance(event, Cleared):
        box, points = event.box, game.cards[origin.before.seat][event.box]
    else:
        box, points = event.to or event.box, event.points
    due = origin.before.card.points_for(box, dice)
    return None if points in (due, None) else (dice, box, due)
