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
from textsim._tables.cells import Formatted, as_text, stripped
from textsim._tables.header import TITLE_ROWS, names_columns
from textsim._tables.records import entity_refusing_parser
from textsim._tables.shown import formatted
from textsim._tables.survey import Survey
from textsim._tables.table import Origin, Request, Row, listed, option

_MOST_ROWS = 2**20
_MOST_COLUMNS = 2**14
_LONGEST_CELL = 2**15 - 1
_EXACT_DIGITS = 15
_FIRST_YEAR = 1900
# The format spells characters that XML cannot hold as _x000D_; openpyxl leaves that to its caller.
_ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")
_FORBIDDEN = r"\x00-\x08\x0b-\x1f\ufffe\uffff"
_NEEDS_ESCAPE = re.compile(rf"[{_FORBIDDEN}]|_(?=x[0-9A-Fa-f]{{4}}[_{_FORBIDDEN}])")
_AWAITS_CALCULATION = re.compile(rb'fullCalcOnLoad="(1|true)"')


def sheet_rows(
    stream: IO[bytes], origin: Origin, request: Request, stack: ExitStack
) -> Iterator[Row]:
    """Return the rows that are not empty, of the sheet named or else the one with the table."""
    openpyxl = import_extra("openpyxl", extra="excel", purpose=f"Reading {origin.name}")
    _check_archive(stream, origin)
    with _blaming_the_file(origin):
        reader = openpyxl.reader.excel.ExcelReader(
            stream, read_only=True, data_only=True, keep_links=False
        )
        reader.read()
    stack.callback(reader.wb.close)
    sheets = {page.title: page for page in reader.wb.worksheets}
    if (sheet := request.options.get("sheet")) is None:
        title = _sheet_with_table(sheets, origin, request)
    else:
        title = _named_sheet(list(sheets), sheet, origin)
    with _blaming_the_file(origin):
        part = next(link.target for page, link in reader.parser.find_sheets() if page.name == title)
        workbook_part = reader.archive.read(reader.parser.workbook_part_name)
        survey = Survey(openpyxl.utils, bool(_AWAITS_CALCULATION.search(workbook_part)))
        with reader.archive.open(part) as xml:
            survey.read(xml)
    rows = stack.enter_context(closing(_rows(sheets[title], origin)))
    return survey.completed(rows, origin)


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


def _sheet_with_table(sheets: dict[str, Any], origin: Origin, request: Request) -> str:
    heads = {}
    for title, page in sheets.items():
        with closing(_rows(page, origin)) as rows:
            heads[title] = [row.cells for row in islice(rows, TITLE_ROWS)]
    tests: list[Callable[[list[Any]], bool]] = [
        lambda cells: names_columns(cells, request),
        lambda cells: (
            request.content != "texts" and sum(bool(stripped(cell)) for cell in cells) > 1
        ),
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
    with closing(page.iter_rows()) as rows:
        numbered = enumerate(([_content(cell) for cell in cells] for cells in rows), 1)
        while True:
            with _blaming_the_file(origin):
                batch = list(islice(numbered, 256))
            if not batch:
                return
            if batch[-1][0] > _MOST_ROWS:
                raise origin.error(f"a sheet cannot have more than {_MOST_ROWS:,} rows.")
            for number, cells in batch:
                if any(cell is not None and stripped(cell) for cell in cells):
                    yield Row(number, cells)


def _content(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str):
        return _ESCAPED.sub(lambda escape: chr(int(escape[1], 16)), value)
    if value is None:
        return None
    if isinstance(value, datetime.datetime) and cell.number_format.lower().startswith("[h"):
        from openpyxl.utils.datetime import to_excel

        # While streaming, openpyxl 3.1.0 takes a duration for a date.
        value = datetime.timedelta(days=to_excel(value, cell.parent.parent.epoch))
    is_bare = cell.number_format == "General" and type(value) in (int, float) and _is_native(value)
    return value if is_bare else formatted(value, cell.number_format)


@contextmanager
def write_xlsx(stream: IO[bytes], origin: Origin) -> Iterator[Callable[[Sequence[Any]], None]]:
    """Yield a function that adds a row to a one-sheet workbook, which is saved at the end."""
    openpyxl = import_extra("openpyxl", extra="excel", purpose=f"Writing {origin.name}")
    workbook = openpyxl.Workbook(write_only=True)
    page = workbook.create_sheet("Sheet1")
    row_count = 0

    def stored(value: Any) -> Any:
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
        if len(cells) > _MOST_COLUMNS:
            raise origin.error(f"xlsx holds at most {_MOST_COLUMNS:,} columns. Write CSV instead.")
        page.append([stored(value) for value in cells])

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
