"""Save a sheet's games as closed pads. A game that is there already counts once."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import chain, count
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from knobeln_cli.keeper import open_log, start_log
from knobeln_cli.userdata import file_stem, logs_in, short_name
from knobeln_events import (
    Card,
    Correct,
    CorrectExtra,
    End,
    Game,
    GameStarted,
    KnobelnError,
    Move,
    Refusal,
    Rename,
    Reopen,
    Swap,
    audit,
    new_game,
)
from knobeln_events.errors import Sentence
from knobeln_events.game.names import folded, validate_name
from knobeln_events.game.new_game import day_of, made_at, now
from knobeln_events.journal import make_folder

from .games import SheetGame

_MENDED = 2  # cells for each card. Two real games differ in most of theirs.


class _Saved(Struct, eq=False):
    path: Path
    game: Game

    def may_be_of(self, day: date | None) -> bool:
        """A sheet without a day was dated as it was imported, which says nothing about when it was played."""
        start = self.game.start
        return day in (None, day_of(start)) or day_of(start) == date.fromtimestamp(made_at(start) // 10**9)


class Shelf:
    """The folder that games are saved in."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
        self._saved: list[_Saved] = []
        for path in logs_in(folder) if os.path.lexists(folder) else []:
            with suppress(KnobelnError):
                if (found := audit(path)).history and not found.fault and found.history.game.over:
                    self._saved.append(_Saved(path, replace(found.history.game, before=None)))

    def save(self, games: Sequence[SheetGame], report: Callable[[int, int], None]) -> None:
        """One file's games. A saved game stands for one of them at most, and equal ones come first."""
        alike = defaultdict[object, list[_Saved]](list)
        for saved in reversed(self._saved):
            alike[_cells(saved.game.names, saved.game.cards)].append(saved)
        equal = {}
        for game in games:
            same = alike[_cells([each.name for each in game.cards], [each.card for each in game.cards])]
            if at := next((-back for back in range(1, len(same) + 1) if same[-back].may_be_of(game.day)), 0):
                equal[game] = same.pop(at)
        others = list(chain(*alike.values()))
        for done, game in enumerate(games):
            report(done, len(games))
            try:
                start = _start(game)
            except KnobelnError as error:
                game.outcome, game.refused = Sentence("Not saved. {reason}", reason=error), True
                continue
            candidates = (
                [equal[game]] if game in equal else (each for each in others if each.may_be_of(game.day))
            )
            found = [
                (moves, each) for each in candidates if (moves := _mends(each.game, start, game)) is not None
            ]
            if not found:
                self._add(start, game)
                continue
            moves, saved = min(found, key=lambda each: len(each[0]))
            if game not in equal:
                others.remove(saved)
            _correct(saved, moves, game)

    def _add(self, start: GameStarted, game: SheetGame) -> None:
        make_folder(self._folder)
        stem = f"{file_stem(start.names)}-{day_of(start)}"
        paths = (self._folder / f"{stem}{f'-{n}' if n > 1 else ''}.jsonl" for n in self._numbers[stem])
        with start_log(start, next(path for path in paths if not os.path.lexists(path))) as log:
            cards = (card._replace(name=name) for card, name in zip(game.cards, start.names, strict=True))
            played = log.play(*chain(*(card.moves() for card in cards)), End())
            assert not isinstance(played, Refusal), played
        self._saved.append(_Saved(log.path, replace(log.game, before=None)))
        game.written = log.path
        game.outcome = Sentence("Saved as {name}. {seal}", name=short_name(log.path), seal=log.no_seal or "")


def _start(game: SheetGame) -> GameStarted:
    names = [card.name for card in game.cards]
    if "" in names:
        raise KnobelnError("One of its cards has no name. Add the player's.")
    if len(set(map(folded, names))) < len(names):
        raise KnobelnError("A player has two cards in it. Number the games in a row or column called Game.")
    return new_game(
        map(validate_name, names), pad=True, rules=game.rules, date=game.day or now().astimezone().date()
    )


def _cells(names: Sequence[str], cards: Sequence[Card]) -> object:
    """What a sheet says, in whatever order it has the players and the boxes."""
    entries = (frozenset(zip(card.rules.boxes, card.boxes, strict=True)) for card in cards)
    return frozenset(zip(map(folded, names), entries, (card.extra for card in cards), strict=True))


def _mends(saved: Game, start: GameStarted, game: SheetGame) -> list[Move] | None:
    """The corrections that make a saved game the sheet's. None if it is another game."""
    if len(saved.names) != len(start.names):
        return None
    cards = {folded(name): each.card for name, each in zip(start.names, game.cards, strict=True)}
    misnamed = [
        (old, new) for old, new in zip(saved.names, start.names, strict=True) if folded(old) != folded(new)
    ]
    in_order, ways = list(cards.values()), []
    if cards.keys() == set(map(folded, saved.names)):
        ways.append(_corrections(saved, [cards[folded(name)] for name in saved.names]))
        if len(misnamed) == 2:
            ways.append([*_corrections(saved, in_order), Swap(misnamed[0][0], misnamed[1][0])])
    elif len(misnamed) == 1:
        ways.append([*_corrections(saved, in_order), Rename(*misnamed[0])])
    return min((moves for moves in ways if len(moves) <= _MENDED * len(cards)), key=len, default=None)


def _corrections(saved: Game, cards: Sequence[Card]) -> list[Move]:
    moves: list[Move] = []
    for name, old, new in zip(saved.names, saved.cards, cards, strict=True):
        boxes = [Correct(name, box, new[box] or 0) for box in old.rules.boxes if old[box] != new[box]]
        extra = [CorrectExtra(name, new.extra)] if new.extra != old.extra else []
        moves += [*extra, *boxes] if new.extra < old.extra else [*boxes, *extra]  # they need their boxes
    return moves


def _correct(saved: _Saved, moves: list[Move], game: SheetGame) -> None:
    name, was = short_name(saved.path), saved.game
    game.outcome = Sentence("It is saved already, as {name}.", name=name)
    if (
        was.rules != game.rules
        or game.day not in (None, day_of(was.start))
        or (moves and not was.source.correctable)
    ):
        game.outcome = Sentence(
            "It is saved already, but otherwise ({rules}, {day}). To import it anew, delete {file}",
            rules=was.rules, day=day_of(was.start), file=saved.path,
        )  # fmt: skip
    elif moves or not was.finished:
        with open_log(saved.path) as log:
            played = log.play(*([Reopen()] if log.game.finished else []), *moves, End())
        if isinstance(played, Refusal):
            game.outcome, game.refused = Sentence("Not saved. {reason}", reason=played), True
        else:
            saved.game, game.written = replace(log.game, before=None), saved.path
            changes = "; ".join(map(str, moves or [End()]))
            game.outcome = Sentence(
                "The saved pad {name} is corrected: {changes}", name=name, changes=changes
            )
