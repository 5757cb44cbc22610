"""Reading and writing xlsx workbooks, through openpyxl."""

import datetime
import math
import re
import warnings
import zipfile
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from decimal import Decimal
from itertools import islice
from typing import IO, Any
from xml.parsers import expat

from textsim._base.extras import import_extra
from textsim._base.limits import MAX_UNPACKED_BYTES
from textsim._tables.cells import as_text, stripped
from textsim._tables.header import TITLE_ROWS, names_columns
from textsim._tables.records import entity_refusing_parser
from textsim._tables.table import Content, Origin, Row, listed, option

_MOST_ROWS = 2**20
_LONGEST_CELL = 2**15 - 1
_LARGEST_EXACT_INTEGER = 10**15
# The format spells characters that XML cannot hold as _x000D_; openpyxl leaves that to its caller.
_ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def sheet_rows(
    stream: IO[bytes],
    origin: Origin,
    stack: ExitStack,
    sheet: str | int | None,
    content: Content,
    wanted: Sequence[str],
) -> Iterator[Row]:
    """Return the rows that are not empty, of the sheet named or else the one with the table."""
    openpyxl = import_extra("openpyxl", extra="excel", purpose=f"Reading {origin.name}")
    _check_archive(stream, origin)
    with _blaming_the_file(origin):
        workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    stack.callback(workbook.close)
    sheets = {page.title: page for page in workbook.worksheets}
    if sheet is None:
        title = _sheet_with_table(sheets, origin, content, wanted)
    else:
        title = _named_sheet(list(sheets), sheet, origin)
    return stack.enter_context(closing(_rows(sheets[title], origin)))


@contextmanager
def _blaming_the_file(origin: Origin) -> Iterator[None]:
    # A damaged workbook makes zipfile and openpyxl raise errors of nearly every type.
    try:
        with warnings.catch_warnings():
            # They concern styles and extensions, which have no bearing on the values.
            warnings.filterwarnings("ignore", module="openpyxl")
            yield
    except Exception as error:
        if str(error).startswith(origin.name):
            raise
        raise origin.error(
            f"this is not a readable xlsx workbook ({error}). Save it again as xlsx or CSV; if it "
            "is a zip archive, unpack it."
        ) from error


def _check_archive(stream: IO[bytes], origin: Origin) -> None:
    with _blaming_the_file(origin), zipfile.ZipFile(stream) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise origin.error(
                f"unpacked, it is over the limit of {MAX_UNPACKED_BYTES >> 30} GiB. Save it as CSV."
            )
        for part in archive.infolist():
            with archive.open(part) as unpacked:
                _refuse_entities(unpacked, origin)


def _refuse_entities(part: IO[bytes], origin: Origin) -> None:
    """Parse up to the first element, since entities can only be declared before it."""
    elements: list[str] = []
    parser = entity_refusing_parser(origin)
    parser.StartElementHandler = lambda tag, _: elements.append(tag)
    with suppress(expat.ExpatError):  # Not every part is XML.
        while not elements and (chunk := part.read(2**14)):
            parser.Parse(chunk)


def _named_sheet(titles: list[str], sheet: str | int, origin: Origin) -> str:
    for title in titles:
        if isinstance(sheet, str) and title.casefold() == sheet.casefold():
            return title
    if str(sheet).isdecimal() and 1 <= int(sheet) <= len(titles):
        return titles[int(sheet) - 1]
    raise origin.error(
        f"there is no sheet {sheet!r}. Give one of {listed(titles)}, or its number from 1, as "
        f"{option('sheet')}."
    )


def _sheet_with_table(
    sheets: dict[str, Any], origin: Origin, content: Content, wanted: Sequence[str]
) -> str:
    heads = {}
    for title, page in sheets.items():
        with closing(_rows(page, origin)) as rows:
            heads[title] = [row.cells for row in islice(rows, TITLE_ROWS)]
    tests: list[Callable[[list[Any]], bool]] = [
        lambda cells: names_columns(cells, content, wanted),
        lambda cells: content != "texts" and sum(bool(stripped(cell)) for cell in cells) > 1,
        bool,
    ]
    for test in tests:
        titles = [title for title, head in heads.items() if any(map(test, head))]
        if len(titles) == 1:
            return titles[0]
        if titles:
            raise origin.error(
                f"the sheets {listed(titles)} each hold a table. Choose one with {option('sheet')}."
            )
    raise origin.error("the workbook is empty.")


def _rows(page: Any, origin: Origin) -> Generator[Row, None, None]:
    # Some programs store a wrong size, which would make openpyxl stop early.
    page.reset_dimensions()
    with closing(page.iter_rows(values_only=True)) as values:
        numbered = enumerate(values, 1)
        while True:
            with _blaming_the_file(origin):
                batch = list(islice(numbered, 256))
            if not batch:
                return
            if batch[-1][0] > _MOST_ROWS:
                raise origin.error(f"a sheet cannot have more than {_MOST_ROWS:,} rows.")
            for number, cells in batch:
                if any(cell is not None and stripped(cell) for cell in cells):
                    yield Row(number, [_unescaped(cell) for cell in cells])


def _unescaped(cell: Any) -> Any:
    if isinstance(cell, str) and "_x" in cell:
        return _ESCAPED.sub(lambda escape: chr(int(escape[1], 16)), cell)
    return cell


@contextmanager
def write_xlsx(stream: IO[bytes], origin: Origin) -> Iterator[Callable[[Sequence[Any]], None]]:
    """Yield a function that adds a row to a one-sheet workbook, which is saved at the end."""
    openpyxl = import_extra("openpyxl", extra="excel", purpose=f"Writing {origin.name}")
    workbook = openpyxl.Workbook(write_only=True)
    page = workbook.create_sheet("Sheet1")
    row_count = 0

    def stored(value: Any) -> Any:
        if _is_native(value):
            return value
        text = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", as_text(value))
        if len(text) > _LONGEST_CELL:
            raise origin.error(
                f"a cell in xlsx holds at most {_LONGEST_CELL:,} characters. Write CSV instead.",
                row_count,
            )
        text.encode()  # Lone surrogates must fail here, not half-way through openpyxl's XML.
        cell = openpyxl.cell.WriteOnlyCell(page, text)
        cell.data_type = "s"  # or "=1+1" would be stored as a formula
        return cell if text else None

    def write(cells: Sequence[Any]) -> None:
        nonlocal row_count
        row_count += 1
        if row_count > _MOST_ROWS:
            raise origin.error(f"xlsx holds at most {_MOST_ROWS:,} rows. Write CSV instead.")
        page.append([stored(value) for value in cells])

    try:
        yield write
    finally:
        page.close()
    workbook.save(stream)


def _is_native(value: Any) -> bool:
    """Tell whether a spreadsheet holds ``value`` without loss as something other than text."""
    if isinstance(value, int):
        return abs(value) < _LARGEST_EXACT_INTEGER
    if isinstance(value, float | Decimal):
        return math.isfinite(value)
    return isinstance(value, datetime.date | datetime.time) and not getattr(value, "tzinfo", None)
