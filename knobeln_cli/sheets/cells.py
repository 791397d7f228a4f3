"""A spreadsheet's file as rows of text."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from typing import IO
from xml.parsers import expat

from knobeln_events import KnobelnError
from knobeln_events.text import LARGEST_FILE, decode

from .labels import label_of

Rows = list[list[str]]

LARGEST_UNPACKED = 64 * 2**20
MOST_CELLS = 1_000_000  # empty ones too, up to each worksheet's last filled row and column


def worksheets(data: bytes) -> dict[str, Rows]:
    """Each worksheet by its name. That of a CSV or TSV file has none."""
    if len(data) > LARGEST_FILE:
        raise _too_large()
    return dict(_workbook(data)) if data.startswith(b"PK\3\4") else {"": _table(decode(data))}


def _table(text: str) -> Rows:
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
            if len(table) * (width := max(width, len(row), 1)) > MOST_CELLS:
                raise _too_large()
    except csv.Error:
        raise KnobelnError("A cell in it has no end. Look for a quotation mark that is not closed.") from None
    return table


def _workbook(data: bytes) -> Iterator[tuple[str, Rows]]:
    from python_calamine import CalamineWorkbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            parts = [part for part in packed.infolist() if part.filename.endswith((".xml", ".rels"))]
            if sum(part.file_size for part in parts) > LARGEST_UNPACKED:
                raise _too_large()
            if sum(_area(packed.open(part)) for part in parts) > MOST_CELLS:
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
        packed=LARGEST_FILE >> 20, unpacked=LARGEST_UNPACKED >> 20, cells=MOST_CELLS,
    )  # fmt: skip
