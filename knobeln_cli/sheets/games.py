"""A file's games, each with its rules, its day and its checked cards."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path

from msgspec import Struct

from knobeln_cli.wording.house import rules_in
from knobeln_events import Box, GameStarted, KnobelnError
from knobeln_events.errors import Sentence
from knobeln_events.game.names import folded, validate_name
from knobeln_events.game.new_game import new_game, now
from knobeln_events.game.rules import AMERICAN, GERMAN, KNOBELN, SCANDINAVIAN, Rules

from .cells import worksheets
from .check import Checked, Entry, check
from .find import Cell, SheetCard, games_in
from .labels import Field, days_in

MOST_CARDS = 20_000


class SheetGame(Struct, eq=False):
    place: str  # its file, worksheet and first cell
    rules: Rules
    guessed: bool  # the rules were told from the boxes
    day: date
    dated: bool  # by the sheet or the player, and not by the clock
    cards: list[Checked]
    start: GameStarted | None = None  # if it is a game that can be saved
    outcome: Sentence | None = None  # what became of it
    refused: bool = False  # its cards are full and possible, and still no pad can hold them
    written: Path | None = None


def read_games(file: str, data: bytes, rules: Rules | None, day: date | None) -> list[SheetGame]:
    found = [(name, cards) for name, rows in worksheets(data).items() for cards in games_in(rows)]
    if not found:
        raise KnobelnError(
            "It has no score sheet: no row or column names the boxes, with points beside them. "
            "Check that it is the right file, saved as CSV, TSV, xlsx or ods."
        )
    if sum(len(cards) for _name, cards in found) > MOST_CARDS:
        raise KnobelnError("It has over {most} cards. Split it into several files.", most=MOST_CARDS)
    named_days = {name: Cell(0, 0, name) for name, _cards in found if days_in(name)}
    dates = [cards[0].fields.get(Field.DATE) or named_days.get(name) for name, cards in found]
    games, today = [], now().astimezone().date()
    for (worksheet, cards), own in zip(found, _days(dates, day), strict=True):
        named = rules or _named_rules(cards[0])
        chosen = named or _guessed_rules(cards[0])
        place = " ".join(filter(None, [file, worksheet, cards[0].entries[0][1].place]))
        game = SheetGame(
            place, chosen, not named, own or today, bool(own), [_checked(c, chosen) for c in cards]
        )
        if len(cards) > 1 and all(each.possible and each.card.full for each in game.cards):
            try:
                game.start = _start(game)
            except KnobelnError as error:
                game.outcome, game.refused = Sentence("Not saved. {reason}", reason=error), True
        games.append(game)
    return games


def _start(game: SheetGame) -> GameStarted:
    names = [card.name for card in game.cards]
    if "" in names:
        raise KnobelnError("One of its cards has no name. Add the player's.")
    if len(set(map(folded, names))) < len(names):
        raise KnobelnError("A player has two cards in it. Number the games in a row or column called Game.")
    return new_game(names, pad=True, rules=game.rules, date=game.day)


def _checked(card: SheetCard, rules: Rules) -> Checked:
    # An apostrophe keeps a spreadsheet from reading a name as a formula.
    name = re.sub(r"(^|(?<=[,;]))'", "", card[Field.PLAYER])
    with suppress(KnobelnError):  # which is told if it keeps a game from being saved
        name = validate_name(" ".join(name.split()))
    return check(name, (Entry(label, cell.text, cell.place) for label, cell in card.entries), rules)


def _named_rules(card: SheetCard) -> Rules | None:
    if not card[Field.RULES]:
        return None
    settings: dict[str, object] = {"based_on": card[Field.RULES]}
    with suppress(ValueError, TypeError, RecursionError, KnobelnError):
        settings |= json.loads(card[Field.HOUSE] or "{}")
        return rules_in(settings | ({"jokers": int(card[Field.JOKERS])} if card[Field.JOKERS] else {}))
    raise KnobelnError(
        'Cannot read the rules "{text}" in {cell}. Name them with --rules.',
        text=card[Field.RULES][:40], cell=card.fields[Field.RULES].place,
    )  # fmt: skip


def _guessed_rules(card: SheetCard) -> Rules:
    if any(label in (Box.ONE_PAIR, Box.TWO_PAIRS) for label, _cell in card.entries):
        return SCANDINAVIAN
    called = card.yatzy_label.lower()
    return AMERICAN if "yahtzee" in called else GERMAN if "kniffel" in called else KNOBELN


def _days(cells: Sequence[Cell | None], given: date | None) -> list[date | None]:
    """Day and month have one order in a file, so a date such as 25/11/2026 settles it for 3/11/2026."""
    readings = {cell: days_in(cell.text) for cell in cells if cell}
    orders = [order for order in (0, 1) if all(days[order] for days in readings.values() if any(days))]
    chosen: dict[Cell | None, date | None] = {None: given}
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
