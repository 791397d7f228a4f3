"""What was changed after it had been written, and whether that changed who won."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from knobeln_events.game.events import Cleared, Corrected, Moved, Resigned, Scored, TakenBack, Written
from knobeln_events.game.names import folded
from knobeln_events.game.rules import Box, Dice
from knobeln_events.game.state import Game

from .history import History

if TYPE_CHECKING:
    from .timeline import Entry


class Change(Struct, frozen=True):
    entry: Entry
    decisive: bool = False  # it changed who won
    contradicts: tuple[Dice, Box, int] | None = None  # the turn's noted dice, and what they score in its box


class Changes(Struct, frozen=True):
    made: tuple[Change, ...] = ()  # corrections, renames, reopenings, and boxes or resignations taken back
    overturned: Entry | None = None  # the line at which play first ended, if others have won since

    @property
    def lines(self) -> list[int]:
        """Those of all changes to a card or a name, and of reopenings."""
        entries = (change.entry for change in self.made)
        return [
            e.line
            for e in entries
            if not (isinstance(e.event, TakenBack) and isinstance(e.before.last, Resigned))
        ]

    @property
    def earlier_winners(self) -> tuple[str, ...] | None:
        return self.overturned.after.winners if self.overturned else None


def changes(history: History) -> Changes:
    game = history.game
    ended = sum(type(line.event) in (Scored, Resigned) for line in history.lines)
    standing = sum(len(card.boxes) - card.boxes.count(None) for card in game.cards) + len(game.resigned)
    if not game.source.correctable and ended == standing:
        return Changes()
    from .timeline import Timeline  # most logs change nothing, and need not load it

    timeline = Timeline(history)
    end = next((entry for entry in timeline.entries if entry.after.over), None)
    overturned = end if end and not same_winners(end.after, game) else None
    made = []
    origins: dict[Entry | None, Entry] = {}
    for entry in filter(is_change, timeline.entries):
        if end and entry.line > end.line:
            flips = same_winners(end.after, entry.before) != same_winners(end.after, entry.after)
            decisive = flips and overturned is not None
        else:
            decisive = _tips_the_result(entry, game)
        origin = origins[entry] = origins.get(entry.replaces) or entry.replaces or entry
        made.append(Change(detached(entry), decisive, _contradiction(entry, origin, game)))
    return Changes(tuple(made), overturned and detached(overturned))


def same_winners(earlier: Game, later: Game) -> bool:
    """Whether the same people won. A name that passed to another seat takes its person along."""

    def carried_over(source: Game, target: Game) -> bool:
        seats = set()
        for winner in source.winners:
            called = {seat for seat, name in enumerate(target.names) if folded(name) == folded(winner)}
            seats |= called or {source.names.index(winner)}
        return seats == set(map(target.names.index, target.winners))

    if earlier.names == later.names:
        return earlier.winners == later.winners
    return carried_over(earlier, later) and carried_over(later, earlier)


def detached(entry: Entry) -> Entry:
    """The entry without the games and entries before it, so that it is small enough to keep or pickle."""
    before, after = replace(entry.before, before=None), replace(entry.after, before=None)
    return replace(entry, before=before, after=after, takes_back=None, replaces=None)


def is_change(entry: Entry) -> bool:
    return entry.corrects or bool(
        entry.takes_back and isinstance(entry.takes_back.event, Scored | Written | Resigned)
    )


def _tips_the_result(entry: Entry, game: Game) -> bool:
    """Whether others would have won without this correction of points or names, made during play."""
    if not (game.over and entry.stands):
        return False
    cards = []
    for before, after, card in zip(entry.before.cards, entry.after.cards, game.cards, strict=True):
        boxes = zip(before.boxes, after.boxes, card.boxes, strict=True)
        undone = tuple(old if new == last and old is not None else last for old, new, last in boxes)
        extra = before.extra if after.extra == card.extra else card.extra
        cards.append(replace(card, boxes=undone, extra=extra))
    names = entry.before.names if entry.after.names == game.names else game.names
    return not same_winners(replace(game, cards=tuple(cards), names=names), game)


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
