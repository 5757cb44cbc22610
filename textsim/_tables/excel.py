"""Reading and writing xlsx workbooks, through openpyxl."""

import datetime
import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from itertools import count, islice
from typing import IO, Any
from zipfile import ZipFile

from textsim._base.extras import import_extra
from textsim._tables.cells import Formatted, Uncalculated, as_text, stripped
from textsim._tables.header import TITLE_ROWS, names_columns
from textsim._tables.shown import formatted
from textsim._tables.table import File, Row, listed, option

_MOST_ROWS = 2**20
_MOST_COLUMNS = 2**14
_LONGEST_CELL = 2**15 - 1
_EXACT_DIGITS = 15
_FIRST_YEAR = 1900
_BLOCK_BYTES = 2**20
_LONGEST_TAG = 100
# The format spells characters that XML cannot hold as _x000D_; openpyxl leaves that to its caller.
_ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_", re.IGNORECASE)
_FORBIDDEN = r"\x00-\x08\x0b-\x1f\ufffe\uffff"
_NEEDS_ESCAPE = re.compile(rf"[{_FORBIDDEN}]|_(?=x[0-9A-Fa-f]{{4}}[_{_FORBIDDEN}])")
_CARRIAGE_RETURN = re.compile(r"\r\n?")
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]+\d+:[A-Z]+\d+)["']\s*/?>""")
_AWAITS_CALCULATION = re.compile(rb'fullCalcOnLoad="(1|true)"')
_UNREADABLE = (
    "this is not a readable xlsx workbook ({}). Save it again as xlsx or CSV; if it is a zip "
    "archive, unpack it."
)


def sheet_rows(stream: IO[bytes], file: File) -> Iterator[Row]:
    """Yield the rows that are not empty, of the sheet named or else the one with the table."""
    openpyxl = import_extra("openpyxl", extra="excel", purpose=f"Reading {file.name}")

    def results() -> Iterator[tuple[int, Any]]:
        # openpyxl gives formulas or their results, so a sheet with formulas is read twice.
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        yield from _numbered(book[title])

    with file.blamed(_UNREADABLE):
        size = sum(part.file_size for part in ZipFile(stream).infolist())
        file.check_unpacked(size, "Save it as CSV.")
        reader = openpyxl.reader.excel.ExcelReader(stream, read_only=True, keep_links=False)
        reader.read()
        title = _sheet_title({page.title: page for page in reader.wb.worksheets}, file)
        part = next(link.target for page, link in reader.parser.find_sheets() if page.name == title)
        with reader.archive.open(part) as xml:  # openpyxl omits merged cells as it streams.
            blocks = iter(lambda: xml.read(_BLOCK_BYTES) + xml.peek(_LONGEST_TAG), b"")
            ranges = {cells for block in blocks for cells in _MERGED.findall(block)}
        merged = [openpyxl.utils.range_boundaries(cells.decode()) for cells in ranges]
        # XlsxWriter stores 0 for every formula, and asks for a calculation on opening.
        is_stale = _AWAITS_CALCULATION.search(reader.archive.read(reader.parser.workbook_part_name))
        no_result = (None, 0) if is_stale else (None,)
        yield from _unmerged(_calculated(reader.wb[title], results(), no_result, file), merged)


def _sheet_title(sheets: dict[str, Any], file: File) -> str:
    if (sheet := file.sheet) is not None:
        by_name = {title.casefold(): title for title in sheets if isinstance(sheet, str)}
        by_number = {str(number): title for number, title in enumerate(sheets, 1)}
        if title := (by_number | by_name).get(str(sheet).casefold()):
            return title
        raise file.error(
            f"there is no sheet {sheet!r}. Give one of {listed(sheets)}, or its number from 1, as "
            f"{option('sheet')}."
        )

    def likeness(row: Row) -> int:
        """Rank a header above a row of several cells, and that above any other."""
        is_wide = file.content != "texts" and sum(map(bool, map(stripped, row.cells))) > 1
        return 3 if names_columns(row.cells, file) else 1 + is_wide

    ranks = {
        title: max(map(likeness, islice(_rows(page), TITLE_ROWS)), default=0)
        for title, page in sheets.items()
    }
    titles = [title for title, rank in ranks.items() if 0 < rank == max(ranks.values())]
    if len(titles) > 1:
        raise file.error(
            f"the sheets {listed(titles)} each hold a table. Choose one with {option('sheet')}."
        )
    if not titles:
        raise file.error("the workbook is empty.")
    return titles[0]


def _numbered(page: Any) -> Iterator[tuple[int, Any]]:
    page.reset_dimensions()  # Some programs store a wrong size, which would end the sheet early.
    for number, cells in enumerate(page.iter_rows(), 1):
        if number > _MOST_ROWS:
            raise ValueError(f"a sheet cannot have more than {_MOST_ROWS:,} rows")
        yield number, cells


def _rows(page: Any) -> Iterator[Row]:
    rows = (Row(number, list(map(_content, cells))) for number, cells in _numbered(page))
    return (row for row in rows if any(cell is not None for cell in row.cells))


def _calculated(
    page: Any, results: Iterator[tuple[int, Any]], no_result: tuple[Any, ...], file: File
) -> Iterator[Row]:
    """Put each formula's stored result in its place."""
    for line, cells in _rows(page):
        if formulas := [n for n, cell in enumerate(cells) if isinstance(cell, Uncalculated)]:
            stored = next(found for number, found in results if number == line)
            for n in formulas:
                if stored[n].data_type != "n" or stored[n].value not in no_result:
                    cells[n] = _content(stored[n])
            if left := [cell for cell in cells if isinstance(cell, Uncalculated)]:
                file.leave_out("formulas' results, which are not stored, in {rows}", line, left[0])
        if any(map(stripped, cells)):
            yield Row(line, cells)


def _unmerged(rows: Iterator[Row], merged: list[tuple[int, int, int, int]]) -> Iterator[Row]:
    """Repeat a merged cell, which is stored once, in each of its rows."""
    bottoms = {(top, left - 1): bottom for left, top, _, bottom in merged}
    spans: dict[int, tuple[int, Any]] = {}
    for line, cells in rows:
        spans |= {n: (bottoms[line, n], c) for n, c in enumerate(cells) if (line, n) in bottoms}
        for column, (bottom, cell) in spans.items():
            if line <= bottom:
                cells.extend([None] * (column + 1 - len(cells)))
                cells[column] = cell
        yield Row(line, cells)


def _content(cell: Any) -> Any:
    value = cell.value
    if cell.data_type == "f":
        return Uncalculated(value if isinstance(value, str) else getattr(value, "text", "="))
    if isinstance(value, str):
        return _ESCAPED.sub(lambda escape: chr(int(escape[1], 16)), value)
    if value is None:
        return None
    is_bare = cell.number_format == "General" and type(value) in (int, float) and _is_native(value)
    return value if is_bare else formatted(value, cell.number_format)


@contextmanager
def write_xlsx(stream: IO[bytes], file: File) -> Iterator[Callable[[Sequence[Any]], None]]:
    """Yield a function that adds a row to a one-sheet workbook, which is saved at the end."""
    openpyxl = import_extra("openpyxl", extra="excel", purpose=f"Writing {file.name}")
    workbook = openpyxl.Workbook(write_only=True)
    page = workbook.create_sheet("Sheet1")
    numbers = count(1)

    def stored(value: Any, row: int) -> Any:
        is_formatted = isinstance(value, Formatted)
        native = value.stored if is_formatted else value
        if _is_native(native) or (is_formatted and isinstance(native, int)):
            is_number = isinstance(native, int | float) and not isinstance(native, bool)
            cell = openpyxl.cell.WriteOnlyCell(page, repr(native) if is_number else native)
            if is_number:
                cell.data_type = "n"  # Given the number itself, openpyxl drops its 17th digit.
            if is_formatted:
                cell.number_format = value.number_format
            return cell
        # A line break in a cell is a line feed; pandas would show a carriage return as _x000D_.
        text = _CARRIAGE_RETURN.sub("\n", as_text(value))
        text = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
        if len(text) > _LONGEST_CELL:
            raise file.error(
                f"a cell in xlsx holds at most {_LONGEST_CELL:,} characters. Write CSV instead.",
                row,
            )
        text.encode()  # Lone surrogates must fail here, not half-way through openpyxl's XML.
        cell = openpyxl.cell.WriteOnlyCell(page, text)
        cell.data_type = "s"  # or "=1+1" would be stored as a formula
        return cell if text else None

    def write(cells: Sequence[Any]) -> None:
        if (row := next(numbers)) > _MOST_ROWS or len(cells) > _MOST_COLUMNS:
            limits = f"{_MOST_COLUMNS:,} columns and {_MOST_ROWS:,} rows"
            raise file.error(f"xlsx holds at most {limits}. Write CSV instead.")
        page.append([stored(value, row) for value in cells])

    try:
        yield write
    finally:
        page.close()
    workbook.save(stream)


def _is_native(value: Any) -> bool:
    """Tell whether a spreadsheet holds ``value`` without loss as something other than text."""
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, int | Decimal):
        is_exact = Decimal(f"{Decimal(value):.{_EXACT_DIGITS}g}") == value
        return is_exact and abs(int(value)) < 10**_EXACT_DIGITS
    if isinstance(value, datetime.date | datetime.time):
        if getattr(value, "tzinfo", None) or getattr(value, "microsecond", 0) % 1000:
            return False
        return getattr(value, "year", _FIRST_YEAR) >= _FIRST_YEAR
    return isinstance(value, datetime.timedelta) and not value.microseconds % 1000
