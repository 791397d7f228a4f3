"""A file's games: their rules and days, saving each of them once, and what `import` says about them."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import chain, count
from operator import itemgetter
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from knobeln_cli import Progress
from knobeln_cli.keeper import KeptLog, start_log
from knobeln_cli.language import _, say, title
from knobeln_cli.text import Text
from knobeln_cli.userdata import file_stem, logs_in, short_name
from knobeln_cli.wording.house import rules_in
from knobeln_cli.wording.story import happened
from knobeln_events import Box, Game, GameStarted, KnobelnError, Refusal, audit
from knobeln_events.errors import Sentence
from knobeln_events.game.moves import Correct, CorrectExtra, End, Move, Rename, Reopen, Swap
from knobeln_events.game.names import folded, validate_name
from knobeln_events.game.new_game import day_of, made_at, new_game, now
from knobeln_events.game.rules import AMERICAN, GERMAN, KNOBELN, SCANDINAVIAN, Rules
from knobeln_events.journal import make_folder

from .card import Cell, Checked, Field, Sum, check, points_of
from .find import SheetCard, days_in, find_games

MOST_CARDS = 20_000
_APOSTROPHE = re.compile("""(^|(?<=[,;])|(?<=: "))'""")  # keeps a spreadsheet from seeing a formula


class SheetGame(Struct, eq=False):
    """A game on a sheet, or a saved one that it may be."""

    place: str  # its file and, on a sheet, its worksheet and first cell
    cards: list[Checked]
    rules: Rules
    day: date
    dated_by: Literal["sheet", "option", "clock"]
    guessed: bool = False  # the rules were told from the boxes
    unread: Sequence[str] = ()
    start: GameStarted | None = None  # if a pad can hold it
    outcome: Sentence | None = None  # what became of it, if its cards are full and possible
    written: Path | None = None
    changes: Sequence[str] = ()  # to a saved pad, in words
    twin: str | None = None  # another saved game that has one of its cards

    @property
    def points(self) -> dict[str, tuple[int | None, ...]]:
        """What the sheet says, in whatever order it has the players and the boxes."""
        return {folded(name): (card.extra, *map(card.__getitem__, Box)) for name, card, _wrong in self.cards}

    @property
    def all_right(self) -> bool:
        return not any(card.wrong for card in self.cards) and bool(self.start or not self.outcome)


def read_games(file: str, data: bytes, rules: Rules | None, day: date | None) -> list[SheetGame]:
    """Checked, and not yet saved. `rules` beat the sheet's own, and `day` is for games without one."""
    if not (found := list(find_games(data))):
        raise KnobelnError(
            "It has no score sheet: no row or column names the boxes, with points beside them. "
            "Check that it is the right file, saved as CSV, TSV, xlsx or ods."
        )
    if sum(len(cards) for _name, cards in found) > MOST_CARDS:
        raise KnobelnError("It has over {most} cards. Split it into several files.", most=MOST_CARDS)
    games, usual = [], day or now().astimezone().date()
    days = _days([cards[0].fields.get(Field.DATE) for _name, cards in found], day)
    for (worksheet, cards), own in zip(found, days, strict=True):
        named = rules or _named_rules(cards[0])
        chosen = named or _guessed_rules(cards[0])
        place = " ".join(filter(None, [file, worksheet, cards[0].first.place]))
        checked = [check(_name(card), card.cells, chosen) for card in cards]
        game = SheetGame(
            place, checked, chosen, own or usual, "sheet" if own else "option" if day else "clock"
        )
        game.guessed, game.unread = not named, cards[0].unread
        games.append(game)
        if len(cards) > 1 and all(each.possible and each.card.full for each in checked):
            try:
                game.start = _start(game)
            except KnobelnError as error:
                game.outcome = Sentence(
                    "The game at {place} is not saved. {reason}", place=place, reason=error
                )
    return games


def _name(card: SheetCard) -> str:
    name = _APOSTROPHE.sub("", card[Field.PLAYER])
    with suppress(KnobelnError):  # which is told if it keeps a game from being saved
        name = validate_name(" ".join(name.split()))
    return name


def _start(game: SheetGame) -> GameStarted:
    names = [card.name for card in game.cards]
    if "" in names:
        raise KnobelnError("One of its cards has no name. Add the player's.")
    if len(set(map(folded, names))) < len(names):
        raise KnobelnError("A player has two cards in it. Number the games in a row or column called Game.")
    return new_game(names, pad=True, rules=game.rules, date=game.day)


def _named_rules(card: SheetCard) -> Rules | None:
    if not card[Field.RULES]:
        return None
    settings: dict[str, object] = {"based_on": card[Field.RULES]}
    with suppress(ValueError, TypeError, RecursionError, KnobelnError):
        settings |= json.loads(_APOSTROPHE.sub("", card[Field.HOUSE]) or "{}")
        return rules_in(settings | ({"jokers": int(card[Field.JOKERS])} if card[Field.JOKERS] else {}))
    raise KnobelnError(
        'Cannot read the rules "{text}" in {cell}. Name them with --rules.',
        text=card[Field.RULES][:40], cell=card.fields[Field.RULES].place,
    )  # fmt: skip


def _guessed_rules(card: SheetCard) -> Rules:
    if any(label in (Box.ONE_PAIR, Box.TWO_PAIRS) for label, _cell in card.cells):
        return SCANDINAVIAN
    called = card.yatzy_label.lower()
    return AMERICAN if "yahtzee" in called else GERMAN if "kniffel" in called else KNOBELN


def _days(cells: Sequence[Cell | None], given: date | None) -> list[date | None]:
    """Day and month have one order in a file, so a date such as 25/11/2026 settles it for 3/11/2026."""
    readings = {cell: days_in(cell.text) for cell in cells if cell}
    orders = [order for order in (0, 1) if all(days[order] for days in readings.values() if any(days))]
    chosen: dict[Cell | None, date | None] = {None: None}
    for cell, days in readings.items():
        possible = sorted({day for order, day in enumerate(days) if day and order in (orders or (0, 1))})
        if not possible:
            raise KnobelnError(
                'Cannot read the date "{text}" in {cell}. Write it like 2026-11-03.',
                text=cell.text[:40], cell=cell.place,
            )  # fmt: skip
        if len(possible) > 1 and given not in possible:
            raise KnobelnError(
                'The date "{text}" in {cell} could be {first} or {second}. Write it as one of those.',
                text=cell.text[:40], cell=cell.place, first=possible[0], second=possible[1],
            )  # fmt: skip
        chosen[cell] = given if given in possible else possible[0]
    return [chosen[cell] for cell in cells]


class Shelf:
    """The folder that games are saved in."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._index = folder, defaultdict[object, list[SheetGame]](list)
        self._numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
        fullest: dict[object, tuple[int, Path, Game]] = {}  # a sync tool can leave an old copy of a pad
        for path in logs_in(folder) if os.path.lexists(folder) else []:
            with suppress(KnobelnError):
                if (log := (found := audit(path)).history) and not found.fault and log.game.finished:
                    copy = len(log.lines), path, replace(log.game, before=None)
                    fullest[log.game.start] = max(fullest.get(log.game.start, copy), copy, key=itemgetter(0))
        for _lines, path, game in fullest.values():
            self._note(path, game)

    def save(self, games: Sequence[SheetGame], report: Progress) -> None:
        """One file's games. A saved game stands for one of them at most, and equal ones come first."""
        whole, claimed = {game: game.start for game in games if game.start}, set[SheetGame]()
        for game in list(whole):
            like = (old for old in self._like(game, claimed) if _same_day(old, game))
            if equal := next((old for old in like if old.points == game.points), None):
                claimed.add(equal)
                _correct(equal, [], game)
                del whole[game]
        for done, (game, start) in enumerate(whole.items()):
            report(done, len(whole))
            others, cards = self._like(game, claimed), set(game.points.values())
            if mended := [(way, old) for old in others if _same_day(old, game) for way in _mends(old, game)]:
                moves, old = min(mended, key=lambda each: len(each[0]))
                _correct(old, moves, game)
            else:
                game.twin = next((each.place for each in others if cards & {*each.points.values()}), None)
                old = self._add(game, start)
            claimed.add(old)

    def _like(self, game: SheetGame, claimed: set[SheetGame]) -> list[SheetGame]:
        """Saved games that share a third of a card with it."""
        return [old for third in _thirds(game) for old in self._index[third] if old not in claimed]

    def _note(self, path: Path, game: Game) -> SheetGame:
        day, entered = day_of(game.start), date.fromtimestamp(made_at(game.start) // 10**9)
        cards, dated = list(map(Checked, game.names, game.cards)), day != entered or not game.start.copied
        saved = SheetGame(str(path), cards, game.rules, day, "sheet" if dated else "clock", start=game.start)
        for third in _thirds(saved):
            self._index[third].append(saved)
        return saved

    def _add(self, game: SheetGame, start: GameStarted) -> SheetGame:
        make_folder(self._folder)
        stem = f"{file_stem(start.names)}-{game.day}"
        paths = (self._folder / f"{stem}{f'-{n}' if n > 1 else ''}.jsonl" for n in self._numbers[stem])
        path = next(path for path in paths if not os.path.lexists(path))
        log = start_log(start, path, *chain(*map(Checked.moves, game.cards)), End())
        log.close()
        game.written = log.path
        game.outcome = Sentence("Saved as {name}. {seal}", name=short_name(log.path), seal=log.no_seal or "")
        return self._note(log.path, log.game)


def _same_day(old: SheetGame, new: SheetGame) -> bool:
    """Only a sheet's own date tells two games apart. One that grows gets another --date each week."""
    return old.day == new.day or not old.dated_by == new.dated_by == "sheet"


def _thirds(game: SheetGame) -> list[object]:
    """With two mended cells for each card, a third of some card is as it was."""
    return [(third, points[third::3]) for points in game.points.values() for third in range(3)]


def _mends(old: SheetGame, new: SheetGame) -> list[list[Move]]:
    """Each way in which a few corrections make a saved game the sheet's."""
    if len(old.cards) != len(new.cards):
        return []
    by_name, ways = {folded(each.name): each for each in new.cards}, []
    seats = zip(old.cards, new.cards, strict=True)
    misnamed = [(was.name, now.name) for was, now in seats if folded(was.name) != folded(now.name)]
    if by_name.keys() == old.points.keys():
        ways.append(_corrections(old, [by_name[name] for name in old.points]))
        if len(misnamed) == 2:
            ways.append([*_corrections(old, new.cards), Swap(misnamed[0][0], misnamed[1][0])])
    elif len(misnamed) == 1:
        ways.append([*_corrections(old, new.cards), Rename(*misnamed[0])])
    # Two cells a card, but fewer of a short card's, where two real games are more often alike.
    most = len(new.cards) * min(2, (new.rules.rounds - 4) / 4)
    return [moves for moves in ways if len(moves) <= most]


def _corrections(saved: SheetGame, cards: Sequence[Checked]) -> list[Move]:
    moves: list[Move] = []
    for (name, old, _wrong), new in zip(saved.cards, (each.card for each in cards), strict=True):
        boxes = [Correct(name, box, new[box] or 0) for box in old.rules.boxes if old[box] != new[box]]
        extra = [CorrectExtra(name, new.extra)] if new.extra != old.extra else []
        moves += [*extra, *boxes] if new.extra < old.extra else [*boxes, *extra]  # they need their boxes
    return moves


def _correct(old: SheetGame, moves: list[Move], game: SheetGame) -> None:
    """Make these moves, if any, on the saved pad. Nothing can correct the rules or day on its first line."""
    name, copied = short_name(path := Path(old.place)), old.start and old.start.copied
    game.outcome = Sentence("It is saved already, as {name}.", name=name)
    other_day = game.dated_by != "clock" and old.day != game.day
    game.day, game.dated_by = old.day, "sheet"
    if old.rules != game.rules or (not copied if moves else other_day):
        game.outcome = Sentence(
            "It is saved already, but otherwise ({rules}, {day}). To import it anew, delete {file}",
            rules=old.rules, day=old.day, file=path,
        )  # fmt: skip
    elif moves:
        with KeptLog(path) as log:
            # Opening it finishes a correction that a crash broke off.
            old.cards = list(map(Checked, log.game.names, log.game.cards))
            left = min(_mends(old, game), key=len, default=moves)
            if left and isinstance(played := log.play(Reopen(), *left, End()), Refusal):
                raise KnobelnError("{file}: {reason}", file=path, reason=played)
        old.cards, game.written = list(map(Checked, log.game.names, log.game.cards)), path
        game.outcome = Sentence(
            "The saved pad {name} is corrected. {seal}", name=name, seal=log.no_seal or ""
        )
        game.changes = [happened(new.last, was, new) for was, new in log.game.steps()[-len(moves) - 1 : -1]]


def import_lines(games: Sequence[SheetGame]) -> Iterator[Text | str]:
    for game in games:
        totals = ", ".join(f"{c.name} {c.card.total if c.possible else '?'}".strip() for c in game.cards)
        yield Text(totals, "bold") + f" ({game.day}, {say(game.rules.sentence)})"
        yield from (Text("  ") + line for line in _game_lines(game))
    if any(game.guessed for game in games):
        yield _("The rules were told from the boxes' names. For others, add --rules.")
    if unread := dict.fromkeys(f'"{label[:30]}"' for game in games for label in game.unread):
        yield _("Not read, as no box, sum or player: {labels}.", labels=", ".join(unread))
    if any(game.dated_by == "clock" and game.written for game in games):
        yield _("A game without a day is dated today. For another day, add --date.")
    wrong = sum(len(card.wrong) for game in games for card in game.cards)
    saved = sum(bool(game.written) for game in games)
    yield _(
        "Games: {count}. Saved: {saved}. Wrong cells: {wrong}.", count=len(games), saved=saved, wrong=wrong
    )


def _game_lines(game: SheetGame) -> Iterator[Text | str]:
    right = {each.name: each.card.total for each in game.cards}
    written = dict(right)
    for name, card, wrong_cells in game.cards:
        for label, cell, _right, why in wrong_cells:
            written |= {name: points_of(cell.text) or 0} if label is Sum.TOTAL else {}
            yield Text(f"{cell.place}: {why}", "bad")
        if card.open_boxes and not wrong_cells:
            boxes = ", ".join(map(title, card.open_boxes))
            yield _("{player} has nothing in: {boxes}.", player=name, boxes=boxes)
    if len(game.cards) == 1:
        yield _("A card without an opponent is no game.")
    elif game.outcome is None:
        yield _("The game at {place} is not saved. Mend it, and import it again.", place=game.place)
    else:
        if written != right:
            said, won = _winners(written), _winners(right)
            changed = _("That changes who won: {right}, and not {written}.", right=won, written=said)
            yield Text(changed, "bad") if won != said else _("That does not change who won.")
        yield from (say(game.outcome).strip(), *game.changes)
        if game.twin:
            yield _("One of its cards is in {file} too. If that is the same game, delete it.", file=game.twin)


def _winners(totals: dict[str, int]) -> str:
    return " & ".join(name for name in totals if totals[name] == max(totals.values()))


def import_json(games: Sequence[SheetGame]) -> dict[str, object]:
    return {
        "saved": list(dict.fromkeys(str(game.written) for game in games if game.written)),
        "cards": [_card_json(card) for game in games for card in game.cards],
        "games": list(map(_game_json, games)),
    }


def _game_json(game: SheetGame) -> dict[str, object]:
    facts = {"place": game.place, "names": [card.name for card in game.cards], **game.rules.as_json}
    outcome = game.outcome and str(game.outcome).strip()
    return facts | {"day": str(game.day), "unread": game.unread, "outcome": outcome}


def _card_json(checked: Checked) -> dict[str, object]:
    wrong = []
    for _label, cell, right, _why in checked.wrong:
        points = points_of(cell.text)
        wrong.append({"cell": cell.place, "written": cell.text if points is None else points, "right": right})
    return {"name": checked.name, "total": checked.card.total if checked.possible else None, "wrong": wrong}
