"""Save a sheet's games as closed pads. A game that is there already counts once."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import chain, count
from pathlib import Path

from msgspec import Struct

from knobeln_cli.keeper import open_log, start_log
from knobeln_cli.userdata import file_stem, logs_in, short_name
from knobeln_events import Box, Card, GameStarted, KnobelnError, Refusal, audit
from knobeln_events.errors import Sentence
from knobeln_events.game.moves import Correct, CorrectExtra, End, Move, Rename, Reopen, Swap
from knobeln_events.game.names import folded
from knobeln_events.game.new_game import day_of, made_at
from knobeln_events.journal import make_folder

from .check import writing
from .games import SheetGame

_MENDED = 2  # cells for each card. Two real games differ in most of theirs.


class _Pad(Struct, eq=False):
    start: GameStarted
    cards: dict[str, Card]
    path: Path = Path()

    def cells(self) -> object:
        """What a sheet says, in whatever order it has the players and the boxes."""
        return frozenset(
            (folded(name), card.extra, *map(card.__getitem__, Box)) for name, card in self.cards.items()
        )

    def may_be(self, game: SheetGame) -> bool:
        """A sheet without a day is dated as it is imported, which says nothing about when it was played."""
        entered = date.fromtimestamp(made_at(self.start) // 10**9)
        return not game.dated or day_of(self.start) in (game.day, entered)


class Shelf:
    """The folder that games are saved in."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._pads = folder, list[_Pad]()
        self._numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
        for path in logs_in(folder) if os.path.lexists(folder) else []:
            with suppress(KnobelnError):
                if (
                    (found := audit(path)).history
                    and not found.fault
                    and (game := found.history.game).finished
                ):
                    self._pads.append(_Pad(game.start, dict(zip(game.names, game.cards, strict=True)), path))

    def save(self, games: Sequence[SheetGame], report: Callable[[int, int], None]) -> None:
        """One file's games. A saved game stands for one of them at most, and equal ones come first."""
        unclaimed = defaultdict[object, list[_Pad]](list)
        for pad in self._pads:
            unclaimed[pad.cells()].append(pad)
        rest = []
        for game in games:
            if game.start:
                new = _Pad(game.start, {each.name: each.card for each in game.cards})
                if old := next((pad for pad in unclaimed[new.cells()] if pad.may_be(game)), None):
                    unclaimed[new.cells()].remove(old)
                    _correct(old, [], game)
                else:
                    rest.append((game, new))
        others = list(chain(*unclaimed.values()))
        for done, (game, new) in enumerate(rest):
            report(done, len(rest))
            mended = [(moves, pad) for pad in others if pad.may_be(game) for moves in _mends(pad, new)]
            if mended:
                moves, old = min(mended, key=lambda each: len(each[0]))
                others.remove(old)
                _correct(old, moves, game)
            else:
                self._add(new, game)

    def _add(self, pad: _Pad, game: SheetGame) -> None:
        make_folder(self._folder)
        stem = f"{file_stem(pad.start.names)}-{game.day}"
        paths = (self._folder / f"{stem}{f'-{n}' if n > 1 else ''}.jsonl" for n in self._numbers[stem])
        with start_log(pad.start, next(path for path in paths if not os.path.lexists(path))) as log:
            played = log.play(*chain(*map(writing, pad.cards, pad.cards.values())), End())
        assert not isinstance(played, Refusal), played
        pad.path = game.written = log.path
        self._pads.append(pad)
        game.outcome = Sentence("Saved as {name}. {seal}", name=short_name(log.path), seal=log.no_seal or "")


def _mends(old: _Pad, new: _Pad) -> list[list[Move]]:
    """Each way in which a few corrections make a saved game the sheet's."""
    if len(old.cards) != len(new.cards):
        return []
    cards, ways = {folded(name): card for name, card in new.cards.items()}, []
    misnamed = [
        (was, name) for was, name in zip(old.cards, new.cards, strict=True) if folded(was) != folded(name)
    ]
    if cards.keys() == set(map(folded, old.cards)):
        ways.append(_corrections(old, [cards[folded(name)] for name in old.cards]))
        if len(misnamed) == 2:
            ways.append([*_corrections(old, list(cards.values())), Swap(misnamed[0][0], misnamed[1][0])])
    elif len(misnamed) == 1:
        ways.append([*_corrections(old, list(cards.values())), Rename(*misnamed[0])])
    return [moves for moves in ways if len(moves) <= _MENDED * len(cards)]


def _corrections(pad: _Pad, cards: Sequence[Card]) -> list[Move]:
    moves: list[Move] = []
    for (name, old), new in zip(pad.cards.items(), cards, strict=True):
        boxes = [Correct(name, box, new[box] or 0) for box in old.rules.boxes if old[box] != new[box]]
        extra = [CorrectExtra(name, new.extra)] if new.extra != old.extra else []
        moves += [*extra, *boxes] if new.extra < old.extra else [*boxes, *extra]  # they need their boxes
    return moves


def _correct(pad: _Pad, moves: list[Move], game: SheetGame) -> None:
    """A log's rules and day are on its first line, which nothing can correct."""
    name, rules, day = short_name(pad.path), pad.start.rule_set, day_of(pad.start)
    game.outcome = Sentence("It is saved already, as {name}.", name=name)
    if rules != game.rules or (game.dated and day != game.day) or (moves and not pad.start.copied):
        game.outcome = Sentence(
            "It is saved already, but otherwise ({rules}, {day}). To import it anew, delete {file}",
            rules=rules, day=day, file=pad.path,
        )  # fmt: skip
    elif moves:
        with open_log(pad.path) as log:
            if isinstance(played := log.play(Reopen(), *moves, End()), Refusal):
                game.outcome, game.refused = Sentence("Not saved. {reason}", reason=played), True
                return
        pad.cards, game.written = dict(zip(log.game.names, log.game.cards, strict=True)), pad.path
        changes = "; ".join(map(str, moves))
        game.outcome = Sentence("The saved pad {name} is corrected: {changes}", name=name, changes=changes)
