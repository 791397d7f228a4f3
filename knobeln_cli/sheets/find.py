"""Turn a spreadsheet's file into rows of cells, and find the games in them.

Both layouts are a line of labels, with a card in each line that follows. On paper those lines are columns.
"""

import csv
import io
import re
import zipfile
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import chain, pairwise, zip_longest
from typing import IO
from xml.parsers import expat

from msgspec import Struct

from knobeln_events import Box, KnobelnError
from knobeln_events.game.names import folded
from knobeln_events.game.rules import DICE, FACES, KNOBELN, UPPER_BOXES
from knobeln_events.text import LARGEST_FILE, decode

from .card import Cell, Field, Label, Sum, label_of, points_of

_Lines = Sequence[Sequence[str]]

_LARGEST_UNPACKED = 64 * 2**20
_MOST_CELLS = 1_000_000  # empty ones too, up to each worksheet's last filled row and column
# Not those with fixed points, which a column of instructions has too.
_TELLING = {box for box in KNOBELN.boxes if not KNOBELN.fixed_points(box)}
_FEWEST_BOXES = 6
_NUMBERED_GAME = re.compile(r"(?i)(game|spiel|spil|runde|round)\W*(n[or]\W*)?[0-9]+|[0-9]+\W*(spiel|spil)")
_SUMMARY = re.compile(r"(?i)(average|avg|mean|median|(durch)?schnitt|mittelwert|(gennem)?snit)\b")
_OF_THE_FILE = re.compile(r"(?i)export|eksport|generated|created|printed|updated|erstellt|gedruckt|stand:")
_MONTHS = "(jan)|(feb)|(mar|mär|mrz)|(apr)|(ma[yij])|(jun)|(jul)|(aug)|(sep)|(o[ck]t)|(nov)|(de[cz])"


class SheetCard(Struct):
    cells: list[tuple[Box | Sum, Cell]]
    fields: dict[Field, Cell]
    yatzy_label: str

    def __getitem__(self, field: Field) -> str:
        return self.fields[field].text if field in self.fields else ""


def find_games(data: bytes) -> Iterator[tuple[str, list[SheetCard]]]:
    """Each game's worksheet and cards, in the file's order."""
    if len(data) > LARGEST_FILE:
        raise _too_large()
    for name, rows in _workbook(data) if data.startswith(b"PK\3\4") else [("", _table(decode(data)))]:
        yield from (
            (name, cards) for cards in sorted(_games(name, rows), key=lambda cards: cards[0].cells[0][1])
        )


def days_in(text: str) -> list[date | None]:
    """A date in the text, read with the day first and with the month first. Empty if there is none."""
    text = text[:200].lower()
    if found := re.search(r"\b([0-9]{4})[-./]([0-9]{1,2})[-./]([0-9]{1,2})(?![0-9])", text):
        return [_day(*found.groups())] * 2
    if found := re.search(r"\b([0-9]{1,2})([-/]|\. ?)([0-9]{1,2})\2([0-9]{4}|[0-9]{2})\b", text):
        first, mark, second, year = found.groups()
        return [_day(year, second, first), _day(year, *((second, first) if "." in mark else (first, second)))]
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


def _table(text: str) -> _Lines:
    def rows(text: str, mark: str) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(text, newline=""), delimiter=mark, skipinitialspace=True)

    def labels(mark: str) -> int:
        return sum(bool(label_of(cell)) for row in rows(text[: 2**16], mark) if len(row) > 1 for cell in row)

    table, width = [], 0
    try:
        for row in rows(text, max(",;\t|", key=labels)):
            while row and not row[-1]:
                row.pop()
            table.append([cell.strip() for cell in row])
            if len(table) * (width := max(width, len(row), 1)) > _MOST_CELLS:
                raise _too_large()
    except csv.Error:
        raise KnobelnError("A cell in it has no end. Look for a quotation mark that is not closed.") from None
    return table


def _workbook(data: bytes) -> Iterator[tuple[str, _Lines]]:
    from python_calamine import CalamineWorkbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            parts = [part for part in packed.infolist() if part.filename.endswith((".xml", ".rels"))]
            if sum(part.file_size for part in parts) > _LARGEST_UNPACKED:
                raise _too_large()
            if sum(_area(packed.open(part)) for part in parts) > _MOST_CELLS:
                raise _too_large()
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            yield name, [[str(cell).strip().removesuffix(".0") for cell in row] for row in rows]
    except KnobelnError:
        raise
    except Exception:  # zipfile, expat and calamine have a dozen kinds between them
        raise KnobelnError("It is damaged, or no workbook. Save it anew as xlsx, ods or CSV.") from None


def _area(xml: IO[bytes]) -> int:
    """The cells that calamine would make room for. One far cell in a small file could ask for billions."""
    table = row = column = 0
    heights, widths = Counter[int](), Counter[int]()

    def start(tag: str, values: dict[str, str]) -> None:
        nonlocal table, row, column
        tag = tag.rpartition(":")[2]
        if tag == "table":
            table, row = table + 1, 0
        elif tag in ("row", "table-row"):
            row, column = int(values.get("r") or row + int(values.get("table:number-rows-repeated", 1))), 0
        elif place := tag == "c" and re.fullmatch("([A-Z]+)([0-9]+)", values.get("r", "").upper()):
            row, column = int(place[2]), sum((ord(c) - 64) * 26**n for n, c in enumerate(place[1][::-1]))
        elif tag == "c" or tag.endswith("table-cell"):
            column += int(values.get("table:number-columns-repeated", 1))
        if tag in ("v", "is", "p") or "office:value-type" in values:
            heights[table], widths[table] = max(heights[table], row), max(widths[table], column)

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.ParseFile(xml)
    return sum(heights[table] * widths[table] for table in heights)


def _too_large() -> KnobelnError:
    return KnobelnError(
        "It is over a limit: {packed} MiB, {unpacked} MiB unpacked, or {cells} cells up to the last filled "
        "one. Copy the games into a new file.",
        packed=LARGEST_FILE >> 20, unpacked=_LARGEST_UNPACKED >> 20, cells=_MOST_CELLS,
    )  # fmt: skip


def _games(worksheet: str, rows: _Lines) -> Iterator[list[SheetCard]]:
    titles = [Cell(-1, -1, worksheet)] if days_in(worksheet) else []
    for number, row in enumerate(rows):
        if not _OF_THE_FILE.search(" ".join(row)):
            titles += [Cell(number, at, text) for at, text in enumerate(row) if text[5:] and days_in(text)]
    columns = list(zip_longest(*rows, fillvalue=""))
    for lines, on_paper in (columns, True), (list(zip(*columns, strict=True)), False):
        blocks = [(at, *block) for at in range(len(lines)) for block in _blocks(lines, at)]
        for at, span, labels in blocks:
            first = 0 if on_paper and at == blocks[0][0] else at  # a card may stand left of the first labels
            cards = list(_cards(lines, at, span, labels, first, on_paper))
            for card in cards:
                row_of_boxes, column, _text = card.cells[0][1]
                if title := _title(titles, row_of_boxes if on_paper else at, column):
                    card.fields.setdefault(Field.DATE, title)
            yield from _grouped(cards)


def _blocks(lines: _Lines, at: int) -> Iterator[tuple[range, dict[int, Label]]]:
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
    lines: _Lines, at: int, span: range, labels: dict[int, Label], first: int, on_paper: bool
) -> Iterator[SheetCard]:
    """Those of the labels in line `at`, from line `first` on."""
    entries, filled = _placed_sums(labels), {}
    for number in chain(range(first, at), range(at + 1, len(lines))):
        line = lines[number]
        texts = [line[place] for place, label in entries.items() if label in _TELLING and line[place]]
        points = [each for each in map(points_of, texts) if each is not None]
        # Printed sheets have columns that number the rows, or give the faces.
        counts = len(points) > DICE and all(later == each + 1 for each, later in pairwise(points[:6]))
        printed = counts and (number < at or len(points) == len(FACES))
        if any(points) and len(points) * 2 > len(texts) and not printed:
            filled[number] = line
        elif number > at and sum(isinstance(label_of(text), Box) for text in texts) > 1:
            break  # the labels of another block
    free = [place for place in span if place not in entries and not _OF_THE_FILE.search(lines[at][place])]
    free = [place for place in free if place < min(entries)] if on_paper else free
    places = _field_places(list(filled.values()), free, labels) if filled else {}
    yatzy = next((lines[at][place] for place, label in entries.items() if label is Box.YATZY), "")
    fields: dict[Field, Cell] = {}
    for number, line in filled.items():
        cells = {
            place: Cell(*((place, number) if on_paper else (number, place)), line[place]) for place in span
        }
        # A merged cell has its text only once, so an empty game or day is the one before.
        fields = {field: cell for field, cell in fields.items() if field in (Field.GAME, Field.DATE)}
        fields |= {field: cells[place] for field, place in places.items() if line[place]}
        card = SheetCard([(label, cells[place]) for place, label in entries.items()], dict(fields), yatzy)
        if not _is_summary(card, [line[place] for place in free]):
            yield card


def _is_summary(card: SheetCard, beside: list[str]) -> bool:
    """Whether it holds sums, means or each box's most. Max is a name too, so there the points decide."""
    name = card[Field.PLAYER]
    upper = [points_of(cell.text) for label, cell in card.cells if label in UPPER_BOXES]
    if upper == [DICE * face for face in FACES] and name.lower()[:3] in ("", "max"):
        return True
    return any(
        isinstance(label_of(text), Sum) or _SUMMARY.match(text) for text in ([name] if name else beside)
    )


def _placed_sums(labels: dict[int, Label]) -> dict[int, Box | Sum]:
    """A sum that does not say which it is goes by its place: between the two halves, or last."""
    entries = {place: label for place, label in labels.items() if not isinstance(label, Field)}
    parts = [place for place, label in entries.items() if label is Sum.PART]
    boxes = {label for label in entries.values() if isinstance(label, Box)}
    for place in parts:
        before = {label for at, label in entries.items() if at < place and isinstance(label, Box)}
        if before == set(UPPER_BOXES) and len(parts) > 1:
            entries[place] = Sum.UPPER
        elif place == parts[-1] and (before >= boxes or (len(parts) == 1 and before != set(UPPER_BOXES))):
            entries[place] = Sum.TOTAL
    return entries


def _field_places(cards: _Lines, free: Sequence[int], labels: dict[int, Label]) -> dict[Field, int]:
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


def _grouped(cards: list[SheetCard]) -> Iterator[list[SheetCard]]:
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
