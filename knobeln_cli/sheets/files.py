"""Turn a spreadsheet's file into rows of cells, within limits."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from xml.parsers import expat

from knobeln_events import KnobelnError
from knobeln_events.text import LARGEST_FILE, decode

from .card import label_of

Lines = Sequence[Sequence[str]]

_LARGEST_UNPACKED = 64 * 2**20
_MOST_CELLS = 1_000_000  # empty ones too, up to each worksheet's last filled row and column


def worksheets(data: bytes) -> Iterable[tuple[str, Lines]]:
    """Each one's name and rows. A text file is one without a name."""
    if len(data) > LARGEST_FILE:
        raise _too_large()
    return _workbook(data) if data.startswith(b"PK\3\4") else [("", _table(decode(data)))]


def _table(text: str) -> Lines:
    """The separator is the one that sets the most labels apart."""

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


def _workbook(data: bytes) -> Iterator[tuple[str, Lines]]:
    from python_calamine import CalamineWorkbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            _check_size(packed)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            yield name, [[str(cell).strip().removesuffix(".0") for cell in row] for row in rows]
    except KnobelnError:
        raise
    except Exception:  # zipfile, expat and calamine have a dozen kinds between them
        raise KnobelnError("It is damaged, or no workbook. Save it anew as xlsx, ods or CSV.") from None


def _check_size(packed: zipfile.ZipFile) -> None:
    """Before calamine makes room: one far cell, or one long text in many cells, could ask for gigabytes."""
    heights, widths = Counter[int](), Counter[int]()  # of each worksheet, up to its last filled cell
    lengths, uses = Counter[int](), Counter[int]()  # of each text that the cells of an xlsx share
    size = sum(part.file_size for part in packed.infolist())
    sheet = row = column = rows = copies = 0  # an ods repeats rows and cells, and so their text
    inside = ""

    def start(tag: str, values: dict[str, str]) -> None:
        nonlocal sheet, row, column, rows, copies, inside, size
        tag = tag.rpartition(":")[2]
        if tag in ("worksheet", "table"):
            sheet, row = sheet + 1, 0
        elif tag in ("row", "table-row"):
            rows = int(values.get("table:number-rows-repeated", 1))
            row, column = int(values.get("r") or row + rows), 0
        elif tag == "c" or tag.endswith("table-cell"):
            columns = int(values.get("table:number-columns-repeated", 1))
            column, copies, inside = column + columns, rows * columns, values.get("t", "")
            if place := re.fullmatch("([A-Z]+)([0-9]+)", values.get("r", "").upper()):
                row, column = int(place[2]), sum((ord(c) - 64) * 26**n for n, c in enumerate(place[1][::-1]))
        elif tag == "si":
            lengths[len(lengths)], inside = 0, tag
        size += copies * (len(values.get("office:string-value", "")) + int(values.get("text:c", 0)))
        if tag in ("v", "is", "p") or "office:value-type" in values:
            heights[sheet], widths[sheet] = max(heights[sheet], row), max(widths[sheet], column)

    def text(found: str) -> None:
        nonlocal size
        if inside == "s" and found.strip().isdecimal():
            uses[int(found)] += 1
        elif inside == "si":
            lengths[len(lengths) - 1] += len(found)
        size += max(copies - 1, 0) * len(found)

    for name in packed.namelist():
        if name.endswith(".xml") and size <= _LARGEST_UNPACKED:
            parser, copies, inside = expat.ParserCreate(), 0, ""
            parser.StartElementHandler, parser.CharacterDataHandler, parser.buffer_text = start, text, True
            parser.ParseFile(packed.open(name))
    size += sum(lengths[shared] * count for shared, count in uses.items())
    if size > _LARGEST_UNPACKED or sum(heights[each] * widths[each] for each in heights) > _MOST_CELLS:
        raise _too_large()


def _too_large() -> KnobelnError:
    return KnobelnError(
        "It is over a limit: {packed} MiB, {unpacked} MiB unpacked, or {cells} cells up to the last filled "
        "one. Copy the games into a new file.",
        packed=LARGEST_FILE >> 20, unpacked=_LARGEST_UNPACKED >> 20, cells=_MOST_CELLS,
    )  # fmt: skip
