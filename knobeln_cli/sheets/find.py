"""Find the games among a worksheet's cells.

Both layouts are a line of labels, with a card in each line that follows. On paper those lines are columns.
"""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise, zip_longest
from typing import NamedTuple

from msgspec import Struct

from knobeln_events import Box
from knobeln_events.game.names import folded
from knobeln_events.game.rules import DICE, FACES, UPPER_BOXES

from .cells import Rows
from .labels import Field, Label, Sum, days_in, label_of, points_of

_FEWEST_BOXES = 6
_NUMBERED_GAME = re.compile(r"(?i)(game|spiel|spil|runde|round)\W*(n[or]\W*)?[0-9]+|[0-9]+\W*(spiel|spil)")
_SUMMARY = re.compile(r"(?i)(average|avg|mean|median|(durch)?schnitt|mittelwert|(gennem)?snit)\b.*")
_OF_THE_FILE = re.compile(r"(?i)export|eksport|generated|created|printed|updated|erstellt|gedruckt|stand:")


class Cell(NamedTuple):
    row: int
    column: int
    text: str

    @property
    def place(self) -> str:
        """As a spreadsheet has it: C17."""
        letters, column = "", self.column + 1
        while column:
            column, letter = divmod(column - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}{self.row + 1}"


class SheetCard(Struct):
    entries: list[tuple[Box | Sum, Cell]]
    fields: dict[Field, Cell]
    yatzy_label: str

    def __getitem__(self, field: Field) -> str:
        return self.fields[field].text if field in self.fields else ""


def games_in(rows: Rows) -> list[list[SheetCard]]:
    """The cards of each game, in the sheet's order."""
    columns = list(zip_longest(*rows, fillvalue=""))
    cells = (
        Cell(at, column, text) for at, row in enumerate(rows) for column, text in enumerate(row) if text[5:]
    )
    titles = [
        cell for cell in cells if days_in(cell.text) and not _OF_THE_FILE.search("".join(rows[cell.row]))
    ]
    games: list[list[SheetCard]] = []
    for lines, on_paper in (columns, True), (list(zip(*columns, strict=True)), False):
        leftmost = None  # on paper, a card may stand to the left of the first labels too
        for at in range(len(lines)):
            for span, labels in _blocks(lines, at):
                leftmost = at if leftmost is None else leftmost
                cards = list(
                    _cards(lines, at, span, labels, 0 if on_paper and at == leftmost else at, on_paper)
                )
                for card in cards:
                    row, column, _text = card.entries[0][1]
                    if not card[Field.DATE] and (title := _title(titles, row if on_paper else at, column)):
                        card.fields[Field.DATE] = title
                games += _games(cards)
    return sorted(games, key=lambda cards: cards[0].entries[0][1])


def _blocks(lines: Sequence[Sequence[str]], at: int) -> Iterator[tuple[range, dict[int, Label]]]:
    """Each run of labels in a line, with the places that belong to it. A repeated box begins the next."""
    line = lines[at]
    labels = {place: label for place, text in enumerate(line) if text[1:] and (label := label_of(text))}
    if sum(isinstance(label, Box) for label in labels.values()) < _FEWEST_BOXES:
        return
    if Box.ONES not in labels.values():  # the upper boxes may go by their faces
        for place in (place for place in range(len(line)) if "".join(line[place : place + 6]) == "123456"):
            labels |= zip(range(place, place + 6), UPPER_BOXES, strict=True)
    runs: list[dict[int, Label]] = [{}]
    for place, label in sorted(labels.items()):
        cells = [each[place] for each in lines[max(at - 6, 0) : at + 9] if each is not line and each[place]]
        alone = not any(isinstance(labels.get(place + step), Box) for step in (-1, 1))
        points = [points for cell in cells if (points := points_of(cell)) is not None]
        if label is Box.YATZY and not points and (cells or alone):
            continue  # "Kniffel" as a title
        if label is Sum.PART and max(points, default=0) <= len(FACES):
            continue  # "Points" beside the names, or a league's points
        if isinstance(label, Box) and label in runs[-1].values():
            last = max(place for place, label in runs[-1].items() if not isinstance(label, Field))
            runs.append({later: runs[-1].pop(later) for later in list(runs[-1]) if later > last})
        runs[-1][place] = label
    start = 0
    for run in runs:
        end = len(line) if run is runs[-1] else max(run) + 1
        if sum(isinstance(label, Box) for label in run.values()) >= _FEWEST_BOXES:
            yield range(start, end), run
        start = end


def _cards(
    lines: Sequence[Sequence[str]], at: int, span: range, labels: dict[int, Label], first: int, on_paper: bool
) -> Iterator[SheetCard]:
    """Those of the labels in line `at`, from line `first` on."""
    entries = _placed_sums(labels)
    upper = [place for place, label in entries.items() if label in UPPER_BOXES]
    filled = []
    for number in chain(range(first, at), range(at + 1, len(lines))):
        cells = [lines[number][place] for place in upper if lines[number][place]]
        if (points := sum(points_of(cell) is not None for cell in cells)) * 2 > len(cells):
            filled.append(number)
        elif number > at and not points and sum(isinstance(label_of(cell), Box) for cell in cells) > 1:
            break  # the labels of another block
    if not filled:
        return
    free = [place for place in span if place not in entries and not _OF_THE_FILE.search(lines[at][place])]
    free = [place for place in free if place < min(entries)] if on_paper else free
    places = _field_places([lines[number] for number in filled], free, labels)
    yatzy = next((lines[at][place] for place, label in entries.items() if label is Box.YATZY), "")
    fields: dict[Field, Cell] = {}
    for number in filled:
        line = lines[number]
        cell = [Cell(*((place, number) if on_paper else (number, place)), line[place]) for place in span]
        # A merged cell has its text only once, so an empty game or day is the one before.
        fields = {field: each for field, each in fields.items() if field in (Field.GAME, Field.DATE)}
        fields |= {field: cell[place - span.start] for field, place in places.items() if line[place]}
        card = SheetCard(
            [(label, cell[place - span.start]) for place, label in entries.items()], fields, yatzy
        )
        marks = (line[place] for place in free) if not (name := card[Field.PLAYER]) else [name]
        if any(isinstance(label_of(mark), Sum) or _SUMMARY.fullmatch(mark) for mark in marks):
            continue
        # Printed sheets have columns that give the faces, or the most that each box can hold.
        above = [points_of(line[place]) or 0 for place in upper]
        counts = all(later == one + 1 for one, later in pairwise(above))
        if counts and (number < at or not any(line[place] for place in entries if place not in upper)):
            continue
        if above != [DICE * face for face in FACES] or name.lower()[:3] not in ("", "max"):
            yield card


def _placed_sums(labels: dict[int, Label]) -> dict[int, Box | Sum]:
    """A sum that does not say which it is goes by its place: between the two halves, or last."""
    entries = {place: label for place, label in labels.items() if not isinstance(label, Field)}
    parts = [place for place, label in entries.items() if label is Sum.PART]
    for place in parts:
        before = {label for at, label in entries.items() if at < place and isinstance(label, Box)}
        if before == set(UPPER_BOXES) and len(parts) > 1:
            entries[place] = Sum.UPPER
        elif place == parts[-1] and before != set(UPPER_BOXES):
            entries[place] = Sum.TOTAL
    return entries


def _field_places(
    cards: list[Sequence[str]], free: Sequence[int], labels: dict[int, Label]
) -> dict[Field, int]:
    """Where the names, days and games are. What has no label is known by its cells."""
    places = {label: place for place, label in labels.items() if isinstance(label, Field)}
    for place in free:
        text = cards[0][place]
        is_day = len(text) < 24 and days_in(text) and place not in labels
        if field := Field.GAME if _NUMBERED_GAME.fullmatch(text) else Field.DATE if is_day else None:
            places = {field: place} | {other: at for other, at in places.items() if at != place}

    def names(place: int) -> int:
        texts = {card[place] for card in cards if re.search(r"[^\W\d]", card[place])}
        return sum(not _NUMBERED_GAME.fullmatch(text) and not days_in(text) for text in texts)

    if Field.PLAYER not in places:
        candidates = [place for place in free if labels.get(place) not in (Field.RULES, Field.HOUSE)]
        if candidates and names(best := max(reversed(candidates), key=names)):
            places = {other: at for other, at in places.items() if at != best} | {Field.PLAYER: best}
    return places


def _games(cards: list[SheetCard]) -> Iterator[list[SheetCard]]:
    """Cards with the same game and day. If the same names come round again, that is another game."""
    groups: dict[object, list[SheetCard]] = {}
    for card in cards:
        groups.setdefault((card[Field.GAME], *days_in(card[Field.DATE])), []).append(card)
    for group in groups.values():
        names = [folded(card[Field.PLAYER]) for card in group]
        size = len(set(names))
        starts = range(0, len(group), size)
        regular = all(len(set(names[start : start + size])) == size for start in starts)
        yield from [group[start : start + size] for start in starts] if regular else [group]


def _title(titles: list[Cell], row: int, column: int) -> Cell | None:
    """The nearest day above a card. Of several in one row, the last that does not stand to its right."""
    if not (above := bisect(titles, (row,))):
        return None
    nearest = titles[above - 1].row
    return titles[max(bisect(titles, (nearest, column + 1)) - 1, bisect(titles, (nearest,)))]
