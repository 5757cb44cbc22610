"""Reading a table's rows as pairs of texts with their labels, or as single texts."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, NamedTuple, Unpack, get_args

from textsim._base.labels import says_yes
from textsim._base.limits import MAX_TEXT_CHARACTERS
from textsim._tables.cells import (
    SPREADSHEET_ERRORS,
    Uncalculated,
    as_text,
    is_no_label,
    plain,
    stripped,
)
from textsim._tables.columns import (
    column_index,
    find_label,
    find_pair,
    find_text,
    find_texts,
    two_columns,
)
from textsim._tables.names import name_key
from textsim._tables.parquet import class_names
from textsim._tables.reader import open_table
from textsim._tables.table import Column, ReadOptions, Row, Source, Table, listed, option

Missing = Literal["error", "skip", "keep"]
# How Hugging Face marks a row that has no class.
_UNLABELLED = "-1"
_WITH_A_GAP = "{rows} with a missing value"


class Pair(NamedTuple):
    """A row, its two texts, and its label as the file has it (None if the table has none)."""

    line: int
    cells: list[Any]
    first: str
    second: str
    label: Any


class Text(NamedTuple):
    """A row and its text."""

    line: int
    cells: list[Any]
    text: str


def _skips(table: Table, missing: Missing, row: Row, index: int, kind: str) -> bool:
    """Tell whether to leave out ``row``, which lacks a text, word, label or rating; or raise."""
    if missing == "skip":
        table.origin.leave_out(_WITH_A_GAP, row.line)
        return True
    if missing == "keep" and kind == "text":
        return False
    found = stripped(row.cells[index])
    keeping = f", or {option('missing', 'keep')} to read it as empty" if kind == "text" else ""
    raise table.origin.error(
        f"there is no {kind} in the column {table.columns[index]!r}"
        + (f", only {listed([found])}" if found else "")
        + f". Fill it in, or pass {option('missing', 'skip')} to leave such rows out{keeping}.",
        row.line,
    )


def _cell_in(table: Table, row: Row, index: int) -> Any:
    """Return a cell that is needed as a text, a label or a rating."""
    cell = row.cells[index]
    if isinstance(cell, Uncalculated):
        raise table.origin.error(
            f"the formula {listed([cell])} in the column {table.columns[index]!r} has no stored "
            "result. Open the workbook in a spreadsheet program and save it again.",
            row.line,
        )
    return cell


def _text_in(table: Table, row: Row, index: int) -> str:
    """Return the text in a cell without surrounding space; empty if the cell holds none."""
    cell = _cell_in(table, row, index)
    if isinstance(cell, list | dict):
        raise table.origin.error(
            f"expected text in the column {table.columns[index]!r}; got {listed([cell])}.", row.line
        )
    text = as_text(cell).strip()
    if len(text) > MAX_TEXT_CHARACTERS:
        raise table.origin.error(
            f"the text in the column {table.columns[index]!r} has {len(text):,} characters; the "
            f"limit is {MAX_TEXT_CHARACTERS:,}. Shorten or split it.",
            row.line,
        )
    return "" if text in SPREADSHEET_ERRORS else text


@dataclass(frozen=True)
class PairTable:
    """A table, the positions of its texts and labels, and one pass over its pairs."""

    table: Table
    text_indices: tuple[int, int]
    label_index: int | None
    missing: Missing
    kinds: tuple[str, str] = ("text", "label")
    """What messages call the cells."""

    def __iter__(self) -> Iterator[Pair]:
        table, label_index = self.table, self.label_index
        first_index, second_index = self.text_indices
        if self.missing not in get_args(Missing):
            raise ValueError(
                f"missing must be one of {listed(get_args(Missing))}; got {self.missing!r}."
            )
        skips, (text_kind, label_kind) = partial(_skips, table, self.missing), self.kinds
        # SNLI and MultiNLI put "-" where there was no agreement, and ask that the pair be left out.
        is_gold = label_index is not None and name_key(table.columns[label_index]) == "goldlabel"
        label, names = None, None if label_index is None else _label_names(table, label_index)
        for row in table:
            first, second = _text_in(table, row, first_index), _text_in(table, row, second_index)
            is_whole = first and second
            if not is_whole and skips(row, second_index if first else first_index, text_kind):
                continue
            if label_index is not None:
                label = plain(_cell_in(table, row, label_index))
                spelling = stripped(label)
                if (is_gold and spelling == "-") or (names and spelling == _UNLABELLED):
                    table.origin.leave_out(_WITH_A_GAP, row.line)
                    continue
                if is_no_label(spelling) and skips(row, label_index, label_kind):
                    continue
                label = names.get(spelling, label) if names else label
            yield Pair(row.line, row.cells, first, second, label)


def _label_names(table: Table, index: int) -> dict[str, Any] | None:
    """Map a file's class numbers to their names, unless they are 0 for no and 1 for yes."""
    if not (names := class_names(table, index)):
        return None
    is_plain = len(names) == 2 and not says_yes(names[0]) and says_yes(names[1]) is not False
    return {str(number): number if is_plain else name for number, name in enumerate(names)}


@dataclass(frozen=True)
class TextTable:
    """A table, the columns that are joined into its texts, and one pass over them."""

    table: Table
    text_indices: list[int]
    missing: Missing

    @property
    def names(self) -> str:
        return listed(self.table.columns[index] for index in self.text_indices)

    def __iter__(self) -> Iterator[Text]:
        for row in self.table:
            text = " ".join(filter(None, (_text_in(self.table, row, n) for n in self.text_indices)))
            if text or not _skips(self.table, self.missing, row, self.text_indices[0], "text"):
                yield Text(row.line, row.cells, text)


@contextmanager
def open_pairs(
    source: Source,
    *,
    text_columns: Sequence[Column] | None = None,
    label_column: Column | None = None,
    labels: Literal["optional", "required", "ignored"] = "optional",
    ratings: bool = False,
    missing: Missing = "error",
    **options: Unpack[ReadOptions],
) -> Iterator[PairTable]:
    """Open a table of pairs; `textsim.datasets.read_pairs` describes the options.

    Examples
    --------
    >>> import io
    >>> with open_pairs(io.BytesIO(b"Label,Hypothesis,Premise\\nyes,It is wet,It rains")) as pairs:
    ...     [(pair.line, pair.first, pair.second, pair.label) for pair in pairs]
    [(2, 'It rains', 'It is wet', 'yes')]
    """
    chosen = two_columns(text_columns)
    with open_table(source, chosen=[*chosen, label_column], **options) as table:
        taken = [] if label_column is None else [column_index(table, label_column, "label_column")]
        texts = find_pair(table, chosen, taken)
        if labels == "ignored":
            label_index = None
        elif taken:
            label_index = taken[0]
        else:
            label_index = find_label(
                table, texts, required=labels == "required" or ratings, ratings=ratings
            )
            if labels == "optional" and label_index is not None:
                table, label_index = _without_blank_labels(table, label_index)
        yield PairTable(table, texts, label_index, missing)


def _without_blank_labels(table: Table, index: int) -> tuple[Table, int | None]:
    """Take a label column that nobody has filled in as absent, provided that it stays blank."""
    blank = ("", _UNLABELLED) if class_names(table, index) else ("",)
    if not table.sample or any(stripped(row.cells[index]) not in blank for row in table.sample):
        return table, index

    def rows() -> Iterator[Row]:
        for row in table:
            if stripped(row.cells[index]) not in blank:
                raise table.origin.error(
                    "this row has a label, but those before it have none. To read only labelled "
                    f"rows, give {option('label_column')} and {option('missing', 'skip')}.",
                    row.line,
                )
            yield row

    return replace(table, rows=rows()), None


@contextmanager
def open_texts(
    source: Source,
    *,
    columns: Sequence[Column] = (),
    option_name: str = "text_column",
    every: bool = False,
    missing: Missing = "error",
    **options: Unpack[ReadOptions],
) -> Iterator[TextTable]:
    """Open a table of texts, or a plain file with a text on each line.

    Several ``columns`` are joined with spaces. ``option_name`` is how the user chooses them.
    Without any, the one column of texts is found or, with ``every``, all that hold text.

    Examples
    --------
    >>> import io
    >>> with open_texts(io.BytesIO(b"Yes, it rains.\\n\\nNo, it snows.\\n")) as texts:
    ...     [(text.line, text.text) for text in texts]
    [(1, 'Yes, it rains.'), (3, 'No, it snows.')]
    """
    with open_table(source, content="texts", chosen=columns, **options) as table:
        chosen = [column_index(table, column, option_name) for column in columns]
        found = chosen or (find_texts(table) if every else [find_text(table, option_name)])
        yield TextTable(table, found, missing)
