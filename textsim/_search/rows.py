"""Texts and records, however they come, as rows of strings."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from textsim._base.validation import check_text, check_texts, rereadable
from textsim._tables.cells import as_text
from textsim._tables.names import last_word, name_key

Row = tuple[str, ...]

_ROW_NUMBER_NAMES = ("", "id", "idx", "index", "n", "no", "nr", "row", "line", "unnamed0")


class Rows(NamedTuple):
    """A text is a row of one cell. A blank cell is the empty string."""

    cells: list[Row]
    # The columns' names; for tuples, their places.
    fields: list[Any]
    # The records as they came, in the order of the fields.
    values: Sequence[Sequence[Any]] = ()

    def texts(self) -> list[str]:
        return list(map(joined, self.cells))

    def only(self, fields: Sequence[Any]) -> "Rows":
        if fields == self.fields:
            return self
        places, both = list(map(self.fields.index, fields)), (self.cells, self.values)
        cells, values = ([tuple(row[n] for n in places) for row in own] for own in both)
        return Rows(cells, list(fields), values)


def joined(row: Row) -> str:
    return " ".join(filter(None, row))


def rows_of(given: Any, name: str, is_left_out: Callable[[str, list[str]], bool]) -> Rows:
    """Read texts or records, without the columns that ``is_left_out`` by name and cells."""
    if isinstance(given, Rows):
        return given
    given = rereadable(given)
    is_listed = hasattr(given, "__iter__") and not isinstance(given, Mapping)
    if hasattr(given, "columns"):
        fields, values = list(given.columns), given
        if len(set(fields)) < len(fields):
            raise ValueError(f"{name} has two columns of one name: {fields!r:.80}. Rename one.")
        if hasattr(given, "itertuples"):
            values = list(given.itertuples(index=False, name=None))
        elif hasattr(given, "rows"):
            values = given.rows()
        else:
            raise ValueError(f"{name} is a {type(given).__name__}; pass a pandas or polars frame.")
    elif not is_listed or not _is_record(next(iter(given), None)):
        return Rows([(text if text.strip() else "",) for text in check_texts(given, name)], [0])
    else:
        fields, values = _records(list(given), name)
    cells = [
        tuple(check_text(cell_text(value), f"{name}[{n}]") for value in row)
        for n, row in enumerate(values)
    ]
    named = ((field, [row[n] for row in cells]) for n, field in enumerate(fields))
    kept = [f for f, column in named if not (isinstance(f, str) and is_left_out(f, column))]
    return Rows(cells, fields, values).only(kept or fields)


def _is_record(row: Any) -> bool:
    return isinstance(row, Mapping | tuple | list) or getattr(row, "ndim", 0) == 1


def _records(rows: list[Any], name: str) -> tuple[list[Any], list[Any]]:
    first = rows[0]
    is_named = isinstance(first, Mapping)
    for n, row in enumerate(rows):
        is_like = _is_record(row) and isinstance(row, Mapping) == is_named
        if not (is_like and (is_named or len(row) == len(first))):
            raise ValueError(
                f"{name}[{n}] is {row!r:.60}, but {name}[0] is {first!r:.60}. Give only texts, "
                "only dicts, or only tuples of one length."
            )
    if not is_named:
        return list(getattr(first, "_fields", range(len(first)))), rows
    fields = list(dict.fromkeys(key for row in rows for key in row))
    return fields, [tuple(map(row.get, fields)) for row in rows]


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value.strip()
    text = as_text(value)
    # One gap makes pandas hold a whole column of postcodes as floats.
    return "" if text in ("nan", "NaN", "<NA>", "NaT") else text.strip().removesuffix(".0")


def is_id(name: str, _cells: Sequence[str]) -> bool:
    return name_key(name) in _ROW_NUMBER_NAMES or last_word(name) == "id"


def counts(name: str, cells: Sequence[str]) -> bool:
    """Tell a running row number from a flat's, a year or a quantity that happens to rise by one."""
    if not (cells and cells[0].isdecimal() and len(cells[0]) < 19):
        return False
    first = int(cells[0])
    is_named = name_key(name) in _ROW_NUMBER_NAMES or (first < 2 and last_word(name) == "id")
    return is_named and all(c.lstrip("0") == str(n).lstrip("0") for n, c in enumerate(cells, first))
