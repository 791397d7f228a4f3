"""Find the games among a spreadsheet's cells.

Both layouts are a line of labels, with a card in each line that follows. On paper those lines are columns.
A place is a position along a line, and a block is a run of labels with its cards.
"""

import re
from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from itertools import chain, zip_longest

from msgspec import Struct

from knobeln_events import Box
from knobeln_events.game.names import folded
from knobeln_events.game.rules import DICE, FACES, KNOBELN, UPPER_BOXES

from .card import Cell, Field, Label, Sum, label_of, points_of
from .files import Lines, worksheets

# A card is known by these boxes. A column of instructions has numbers in the others too.
_VARYING = {box for box in KNOBELN.boxes if not KNOBELN.fixed_points(box)}
_FEWEST_BOXES = len(UPPER_BOXES)
_WHICH_GAME = Field.GAME, Field.ROUND, Field.TABLE
_GAME = "(game|spiel|spil|runde|round)"
_NUMBERED_GAME = re.compile(rf"(?i){_GAME}\W*(n[or]\W*)?[0-9]+|([0-9]+(st|nd|rd|th)?|\w+tes)\W*{_GAME}")
_MEAN = re.compile(r"(?i)(average|avg|mean|median|(durch)?schnitt|mittelwert|(gennem)?snit)\b|ø$")
_EXTREME = re.compile(r"(?i)$|ma[xk]|min|best|bedst|re[ck]ord|possible|möglich")
_OF_THE_FILE = re.compile(r"(?i)export|eksport|generated|created|printed|updated|erstellt|gedruckt|stand:")
_MONTHS = "(jan)|(feb)|(mar|mär|mrz)|(apr)|(ma[yij])|(jun)|(jul)|(aug)|(sep)|(o[ck]t)|(nov)|(de[cz])"


class SheetCard(Struct):
    cells: list[tuple[Box | Sum, Cell]]
    fields: dict[Field, Cell]
    yatzy_label: str
    unread: list[str]  # the labels and names, in its block, of points that are part of no card

    def __getitem__(self, field: Field) -> str:
        return self.fields[field].text if field in self.fields else ""

    @property
    def first(self) -> Cell:
        return self.cells[0][1]


def find_games(data: bytes) -> Iterator[tuple[str, list[SheetCard]]]:
    """Each game's worksheet and cards, in the file's order."""
    for name, rows in worksheets(data):
        columns = list(zip_longest(*rows, fillvalue=""))
        rows = list(zip(*columns, strict=True))  # now of one length
        blocks = [*_blocks(columns, on_paper=True), *_blocks(rows, on_paper=False)]
        _add_titles([card for cards in blocks for card in cards], name, rows)
        games = chain.from_iterable(map(_games, blocks))
        yield from ((name, cards) for cards in sorted(games, key=lambda cards: cards[0].first))


def days_in(text: str) -> list[date | None]:
    """A date in the text, read with the day first and with the month first. Empty if there is none."""
    text = text[:200].lower()
    if found := re.search(r"\b([0-9]{4})[-./]([0-9]{1,2})[-./]([0-9]{1,2})(?![0-9])", text):
        return [_day(*found.groups())] * 2
    if found := re.search(r"\b([0-9]{1,2})([-/]|\. ?)([0-9]{1,2})(\2|-)([0-9]{4}|[0-9]{2})\b", text):
        first, mark, second, next_mark, year = found.groups()
        day_first = "." in mark or mark != next_mark  # 3.11.2026, or the Danish 3/11-2026
        return [_day(year, second, first), _day(year, *((second, first) if day_first else (first, second)))]
    day, month = r"(?P<day>[0-9]{1,2})[a-z.]{0,2}", r"(?P<month>[^\W\d]{3,9})\.?"
    for form in f"{day}[ -]{month}", f"{month} {day}":
        found = re.search(rf"\b{form},?[ -](?P<year>[0-9]{{4}}|[0-9]{{2}})\b", text)
        if found and (named := re.match(_MONTHS, found["month"])):
            return [_day(found["year"], str(named.lastindex), found["day"])] * 2
    return []


def _day(year: str, month: str, day: str) -> date | None:
    with suppress(ValueError):
        century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900  # as strptime has it
        return date(century + int(year), int(month), int(day))
    return None


def _blocks(lines: Lines, on_paper: bool) -> Iterator[list[SheetCard]]:
    """The cards of each block."""
    labelled = {at: labels for at in range(len(lines)) if (labels := _labels(lines, at))}
    for at, all_labels in labelled.items():
        if max(at - 1, at, at + 1, key=lambda near: len(labelled.get(near, ()))) != at:
            continue  # instructions or a translation, beside the labels
        heads, names_at = lines[at], None  # a block without names has those of the one before
        first = 0 if on_paper and at == next(iter(labelled)) else at  # a card may stand left of the labels
        for span, labels in _runs(all_labels, len(heads)):
            entries = _entries(labels)
            if not (filled := _card_lines(lines, at, entries, first, on_paper)):
                continue
            others = [p for p in span if p not in entries and not _OF_THE_FILE.search(heads[p])]
            free = [p for p in others if p < min(entries) or not (on_paper or heads[p])]
            places = _field_places(list(filled.values()), free, labels)
            if (names_at := places.get(Field.PLAYER, names_at)) is not None:
                places[Field.PLAYER] = names_at
            unknown = [p for p in others if heads[p] and p not in labels and p not in free]
            unread = [heads[p] for p in unknown if any(points_of(line[p]) for line in filled.values())]
            yatzy = next((heads[place] for place, label in entries.items() if label is Box.YATZY), "")
            cards = [SheetCard(*each, yatzy, unread) for each in _read(filled, entries, places, on_paper)]
            yield list(_without_summaries(cards, [[line[p] for p in free] for line in filled.values()]))


def _labels(lines: Lines, at: int) -> dict[int, Label]:
    """The label at each place of a line. Empty if the line names too few boxes."""
    line = lines[at]
    labels = {place: label for place, text in enumerate(line) if text and (label := label_of(text))}
    if _boxes_in(labels) < _FEWEST_BOXES:
        return {}
    if Box.ONES not in labels.values():  # the upper boxes may go by their faces
        for place in (place for place in range(len(line)) if "".join(line[place : place + 6]) == "123456"):
            labels |= zip(range(place, place + 6), UPPER_BOXES, strict=True)

    def is_heading(place: int, label: Label) -> bool:
        """Such as "Kniffel" as a title, or "Upper section" beside the names. Also a league's few points."""
        near = [each[place] for each in lines[max(at - 6, 0) : at + 9] if each is not line and each[place]]
        points = [points for cell in near if (points := points_of(cell)) is not None]
        if label is Box.YATZY and not points:
            return bool(near) or not any(isinstance(labels.get(place + step), Box) for step in (-1, 1))
        return label in (Sum.PART, Sum.UPPER) and max(points, default=0) <= len(FACES)

    return {place: label for place, label in sorted(labels.items()) if not is_heading(place, label)}


def _boxes_in(labels: Mapping[int, Label]) -> int:
    return sum(isinstance(label, Box) for label in labels.values())


def _runs(labels: dict[int, Label], length: int) -> Iterator[tuple[range, dict[int, Label]]]:
    """Each block's places and labels. A repeated box begins the next, and takes the fields before it."""
    runs: list[dict[int, Label]] = [{}]
    for place, label in labels.items():
        if isinstance(label, Box) and label in runs[-1].values():
            last = max(place for place, label in runs[-1].items() if not isinstance(label, Field))
            runs.append({later: runs[-1].pop(later) for later in list(runs[-1]) if later > last})
        runs[-1][place] = label
    ends = [*(max(run) + 1 for run in runs[:-1]), length]
    spans = map(range, [0, *ends], ends)
    return ((span, run) for span, run in zip(spans, runs, strict=True) if _boxes_in(run) >= _FEWEST_BOXES)


def _entries(labels: dict[int, Label]) -> dict[int, Box | Sum]:
    """The boxes and sums. A sum that does not say which it is goes by its place: between halves, or last."""
    entries = {place: label for place, label in labels.items() if not isinstance(label, Field)}
    parts = [place for place, label in entries.items() if label is Sum.PART]
    boxes = {label for label in entries.values() if isinstance(label, Box)}
    for place in parts:
        before = {label for at, label in entries.items() if at < place and isinstance(label, Box)}
        if before == set(UPPER_BOXES) and len(parts) > 1:
            entries[place] = Sum.UPPER
        elif place == parts[-1] and (before >= boxes or (len(parts) == 1 and before != set(UPPER_BOXES))):
            entries[place] = Sum.TOTAL
    for place in [place for place, label in entries.items() if label is Sum.BONUS][1:]:
        if entries.get(place - 1) in (Box.YATZY, Box.CHANCE):
            entries[place] = Sum.EXTRA
    return entries


def _card_lines(
    lines: Lines, at: int, entries: dict[int, Box | Sum], first: int, on_paper: bool
) -> dict[int, Sequence[str]]:
    """The lines, from `first` on, that have points for the labels in line `at`."""
    varying = [place for place, label in entries.items() if label in _VARYING]
    filled: dict[int, Sequence[str]] = {}
    for number in chain(range(first, at), range(at + 1, len(lines))):
        texts = [text for place in varying if (text := lines[number][place])]
        if number > at + 1 and sum(isinstance(label_of(text), Box) for text in texts) > 1:
            break  # the labels of another block
        numbers = [text for text in texts if not re.search(r"[^\W\d]{2}", text)]  # spoilt ones too
        stray = filled and number - 1 not in filled and 2 * len(numbers) < len(varying)
        printed = on_paper and _is_printed(list(map(points_of, numbers)), number < at)
        if re.search("[1-9]", "".join(numbers)) and 2 * len(numbers) > len(texts) and not (stray or printed):
            filled[number] = lines[number]
    return filled


def _is_printed(points: list[int | None], left_of_labels: bool) -> bool:
    """A printed sheet has columns that number its rows, or give the faces, or three of each face."""
    start = next(filter(None, points), 0)
    counts = left_of_labels and points[:6] == list(range(start, start + 6))
    return counts or points in (list(FACES), [3 * face for face in FACES])


def _field_places(cards: Lines, free: Sequence[int], labels: dict[int, Label]) -> dict[Field, int]:
    """Where the names, days and games are. At the `free` places, their cells may tell."""

    def names(place: int) -> int:
        texts = {card[place] for card in cards if re.search(r"[^\W\d]", card[place])}
        return sum(not _NUMBERED_GAME.fullmatch(text) and not days_in(text) for text in texts)

    places: dict[Field, int] = {}
    for place, label in reversed(labels.items()):
        weekday = label is Field.DATE and not any(re.search("[0-9]", card[place]) for card in cards)
        places |= {label: place} if isinstance(label, Field) and not weekday else {}
    for place in reversed(free):
        if _NUMBERED_GAME.fullmatch(text := cards[0][place]):
            places.setdefault(Field.GAME, place)
        elif len(text) < 24 and days_in(text):
            places.setdefault(Field.DATE, place)
    if (named := places.get(Field.PLAYER)) is None or names(named) < 2:
        candidates = [place for place in free if labels.get(place) not in (Field.RULES, Field.HOUSE)]
        best = max(reversed(candidates), key=names, default=None)
        if best is not None and names(best) > (named is not None):
            places = {field: at for field, at in places.items() if at != best} | {Field.PLAYER: best}
        elif named == places.get(Field.GAME, -1):  # "Name" in the corner of one player's games
            del places[Field.PLAYER]
    return places


def _read(
    filled: dict[int, Sequence[str]], entries: dict[int, Box | Sum], places: dict[Field, int], on_paper: bool
) -> Iterator[tuple[list[tuple[Box | Sum, Cell]], dict[Field, Cell]]]:
    """Each card's cells and fields. A merged cell has its text only once, so the next cards inherit it."""
    merged, fields = {Field.DATE, *_WHICH_GAME}, dict[Field, Cell]()
    if on_paper and places.get(Field.PLAYER, 0) < places.get(Field.GAME, 0):
        merged.add(Field.PLAYER)  # a name above several games

    def cell(number: int, place: int) -> Cell:
        return Cell(*((place, number) if on_paper else (number, place)), filled[number][place])

    for number, line in filled.items():
        fields = {field: cell for field, cell in fields.items() if field in merged}
        fields |= {field: cell(number, place) for field, place in places.items() if line[place]}
        yield [(label, cell(number, place)) for place, label in entries.items()], dict(fields)


def _without_summaries(cards: list[SheetCard], beside: list[list[str]]) -> Iterator[SheetCard]:
    """Leave out sums, means, and each box's most or least. Max is a name too, so there the points decide."""
    points = [[points_of(c.text) or 0 for label, c in card.cells if isinstance(label, Box)] for card in cards]
    extremes = [list(map(pick, *points)) for pick in (min, max) if len(cards) > 2]
    for card, own, texts in zip(cards, points, beside, strict=True):
        name, game = card[Field.PLAYER], card.fields.get(Field.GAME)
        in_a_game = name and game and game.row == card.first.row and game.text.isdecimal()
        perfect = own[: len(FACES)] == [DICE * face for face in FACES]
        is_extreme = _EXTREME.match(name) and (perfect or (name and own in extremes))
        is_sum = any(label_of(text) is Sum.PART or _MEAN.match(text) for text in ([name] if name else texts))
        if in_a_game or not (is_sum or is_extreme):
            yield card
        elif name:
            card.unread.append(name)


def _add_titles(cards: list[SheetCard], worksheet: str, rows: Lines) -> None:
    """Give cards the day and game that a title names. A note beside points is no title."""
    taken = {cell.row for card in cards for _label, cell in card.cells}
    free = (at for at, row in enumerate(rows) if at not in taken and not _OF_THE_FILE.search(" ".join(row)))
    cells = [Cell(at, column, text) for at in free for column, text in enumerate(rows[at]) if text[5:]]
    days = [cell for cell in cells if days_in(cell.text)]
    games = [cell for cell in cells if _NUMBERED_GAME.fullmatch(cell.text)]
    # Days stand below their games if the first game has none above it, and the last has one below.
    below = bool(days and cards) and days[0].row > min(taken) and days[-1].row > max(taken)
    for card in cards:
        day = days[bisect(days, card.first)] if below else _title(days, card.first)
        own = card.fields.get(Field.DATE)
        if day and (not own or (below and own.row not in taken)):
            card.fields[Field.DATE] = day
        elif days_in(worksheet):
            card.fields.setdefault(Field.DATE, Cell(-1, -1, worksheet))
        if game := _title(games, card.first):
            card.fields.setdefault(Field.GAME, game)


def _title(titles: list[Cell], cell: Cell) -> Cell | None:
    """The nearest above a cell. Of several in one row, the last that does not stand to its right."""
    if not (above := bisect(titles, (cell.row,))):
        return None
    nearest = titles[above - 1].row
    return titles[max(bisect(titles, (nearest, cell.column + 1)) - 1, bisect(titles, (nearest,)))]


def _games(cards: list[SheetCard]) -> Iterator[list[SheetCard]]:
    """A block's cards with the same game and day. If the names come round again, that is another game."""
    groups: dict[object, list[SheetCard]] = {}
    for card in cards:
        game = *(folded(card[field]) for field in _WHICH_GAME), *days_in(card[Field.DATE])
        groups.setdefault(game, []).append(card)
    for group in groups.values():
        names = [folded(card[Field.PLAYER]) for card in group]
        size = len(set(names))
        starts = range(0, len(group), size)
        regular = all(len(set(names[start : start + size])) == size for start in starts)
        yield from [group[start : start + size] for start in starts] if regular else [group]
