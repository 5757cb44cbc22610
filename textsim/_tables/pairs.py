"""Reading a table's rows as pairs of texts, or as single texts."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from textsim._base.limits import MAX_TEXT_CHARACTERS
from textsim._tables.cells import SPREADSHEET_ERRORS, Uncalculated, as_text, plain, stripped
from textsim._tables.columns import column_index, find_pair, find_text, find_texts
from textsim._tables.reader import open_table
from textsim._tables.table import Column, Row, Source, Table, listed, option

WITH_A_GAP = "{rows} with a missing value"


class Pair(NamedTuple):
    """A row and its two texts."""

    line: int
    cells: list[Any]
    first: str
    second: str


class Text(NamedTuple):
    """A row and its text."""

    line: int
    cells: list[Any]
    text: str


_Item = TypeVar("_Item", Pair, Text)


@dataclass(frozen=True)
class TextTable(Generic[_Item]):
    """A table, the positions of its texts, and one pass over them."""

    table: Table
    text_indices: Sequence[int]
    rows: Iterator[_Item]
    label_index: int | None = None
    """The column of labels or ratings, if the user chose one."""

    def __iter__(self) -> Iterator[_Item]:
        return self.rows


def skips(table: Table, line: int, index: int, kind: str, found: Any) -> bool:
    """Tell whether to leave out a row that lacks a text, word, label or rating; or raise."""
    if table.file.missing == "skip":
        table.file.leave_out(WITH_A_GAP, line)
        return True
    if table.file.missing == "keep" and kind == "text":
        return False
    keeping = f", or {option('missing', 'keep')} to read it as empty" if kind == "text" else ""
    raise table.file.error(
        f"there is no {kind} in the column {table.columns[index]!r}"
        + (f", only {listed([stripped(found)])}" if stripped(found) else "")
        + f". Fill it in, or pass {option('missing', 'skip')} to leave such rows out{keeping}.",
        line,
    )


def value_in(table: Table, row: Row | Pair, index: int, *, as_shown: bool = False) -> str:
    """Return a cell that is needed as a text, a label or a rating, without surrounding space."""
    if type(cell := row.cells[index]) is str and len(cell) <= MAX_TEXT_CHARACTERS:
        return cell.strip()
    text, where = as_text(cell if as_shown else plain(cell)).strip(), table.columns[index]
    if isinstance(cell, Uncalculated):
        fault = (
            f"the formula {listed([cell])} in the column {where!r} has no stored result. Open the "
            "workbook in a spreadsheet program and save it again."
        )
    elif isinstance(cell, list | dict):
        fault = f"expected text in the column {where!r}; got {listed([cell])}."
    elif len(text) > MAX_TEXT_CHARACTERS:
        fault = (
            f"the text in the column {where!r} has {len(text):,} characters; the limit is "
            f"{MAX_TEXT_CHARACTERS:,}. Shorten or split it."
        )
    else:
        return text
    raise table.file.error(fault, row.line)


def _text_in(table: Table, row: Row, index: int) -> str:
    text = value_in(table, row, index, as_shown=True)
    return "" if text in SPREADSHEET_ERRORS else text


@contextmanager
def open_pairs(
    source: Source,
    text_columns: Sequence[Column] | None = None,
    label_column: Column | None = None,
    **options: Any,
) -> Iterator[TextTable[Pair]]:
    """Open a table of pairs of texts or words. A ``label_column`` is not taken for a text."""
    chosen = text_columns.split(",") if isinstance(text_columns, str) else text_columns
    if chosen is not None and len(chosen) != 2:
        raise ValueError(f"{option('text_columns')} must name two columns; got {text_columns!r}.")
    chosen = [] if chosen is None else list(chosen)
    is_words = options.get("content") == "ratings"
    kind, option_name = ("word", "rating_column") if is_words else ("text", "label_column")

    def pairs() -> Iterator[Pair]:
        for row in table:
            first, second = _text_in(table, row, left), _text_in(table, row, right)
            gap = right if first else left
            if (first and second) or not skips(table, row.line, gap, kind, row.cells[gap]):
                yield Pair(row.line, row.cells, first, second)

    with open_table(source, chosen=[*chosen, label_column], **options) as table:
        taken = [] if label_column is None else [column_index(table, label_column, option_name)]
        left, right = find_pair(table, chosen, taken)
        yield TextTable(table, (left, right), pairs(), *taken)


@contextmanager
def open_texts(
    source: Source,
    *,
    columns: Sequence[Column] = (),
    option_name: str = "text_column",
    every: bool = False,
    **options: Any,
) -> Iterator[TextTable[Text]]:
    """Open a table of texts, or a plain file with a text on each line.

    Several ``columns`` are joined with spaces. ``option_name`` is how the user chooses them.
    Without any, the one column of texts is found or, with ``every``, all that hold text.
    """

    def texts() -> Iterator[Text]:
        for row in table:
            text = " ".join(filter(None, (_text_in(table, row, index) for index in found)))
            if text or not skips(table, row.line, found[0], "text", row.cells[found[0]]):
                yield Text(row.line, row.cells, text)

    with open_table(source, content="texts", chosen=columns, **options) as table:
        chosen = [column_index(table, column, option_name) for column in columns]
        found = chosen or (find_texts(table) if every else [find_text(table, option_name)])
        yield TextTable(table, found, texts())
