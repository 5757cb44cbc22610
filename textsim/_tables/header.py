"""Finding the header among a grid's first rows."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, Literal

from textsim._tables.body import Body
from textsim._tables.cells import (
    as_text,
    is_code,
    is_no_label,
    is_sentence,
    is_value,
    stripped,
    used_width,
)
from textsim._tables.names import TEXT_NAMES, USUAL_NAMES, is_heading, name_key, named_pairs
from textsim._tables.table import File, Row, Table, listed, option, peek

TITLE_ROWS = 30
_ROWS_ABOVE_A_LONE_NAME = 3
_ROWS_THAT_SHOW_A_HABIT = 3
_IDENTIFIER = re.compile(r"\w*(?:_\w+|[^\W\d]\d)")


def names_columns(cells: list[Any], file: File) -> bool:
    """Tell whether ``cells`` hold the column names that the user gave, or the usual ones."""
    keys = [name_key(cell) for cell in cells]
    if file.names:
        return all(name_key(name) in keys for name in file.names)
    others = [
        stripped(cell) for cell, key in zip(cells, keys, strict=True) if key not in USUAL_NAMES
    ]
    if not named_pairs(keys):
        names_text = file.content == "texts" and not set(keys).isdisjoint(TEXT_NAMES)
        # "How do I pay?, question" is a text and its category.
        return names_text and not any(is_value(c) or is_sentence(c) or "?" in c for c in others)
    # "source, target, 7.5" is a pair of rated words.
    return len(cells) - len(others) > 2 or not any(map(is_value, others))


def lone_header(cells: list[str]) -> int | None:
    """Return the position of a single column's name, which only its wording tells from a text."""
    for position, cell in enumerate(map(str.strip, cells[: _ROWS_ABOVE_A_LONE_NAME + 1])):
        if cell.replace("_", "").isalpha():
            below = cells[position + 1 :]
            # In a list of words, "question" is one more word.
            is_among_words = position and 2 * sum(" " in t.strip() for t in below) <= len(below)
            return position if len(cell) > 2 and is_heading(cell) and not is_among_words else None
    return None


def grid_table(rows: Iterator[Row], file: File, separator: str | None = None) -> Table:
    """Return the table in ``rows``, which come from a workbook if there is no separator."""
    head, rows = peek(rows)
    if not head:
        raise file.error("the file is empty.")
    position = None if file.header is False else _find_header(head, file)
    if position is None:
        data = (n for n, row in enumerate(head) if not stripped(row.cells[0]).startswith("#"))
        start = next(data, 0) if file.content == "ratings" and file.header is None else 0
        names: list[str] = []
    else:
        start = position + 1
        names = [as_text(cell).strip() for cell in head[position].cells]
        for row in head[:position]:
            title = next(filter(None, map(stripped, row.cells)))
            if not title.startswith("#"):
                file.leave_out("{rows} above the header", row.line, title)

    # Columns at the right edge with neither a name nor a value are left-over separators.
    width = max(used_width(names), *(used_width(row.cells) for row in head[start:]), 1)
    if separator:
        width = min(width, len(names or head[start].cells))
        if not names:  # The first row may be one with cells to spare.
            usual = Counter(len(row.cells) for row in head[start:]).most_common(1)[0][0]
            width = min(width, usual) if file.chosen and usual > 1 else width
    if position is None:
        columns = [f"column{number}" for number in range(1, width + 1)]
    else:
        columns = (names + [""] * width)[:width]

    names = names and names[: _table_width(head)]
    body = Body(file, names, width, separator).rows(islice(rows, start, None))
    format = {None: "xlsx", "\t": "tsv"}.get(separator, "csv")
    return Table(file, format, separator, columns, position is not None, *peek(body))


def _table_width(head: list[Row]) -> int | None:
    """Return where an empty column parts the table from a few notes beside it, if one does."""
    counts = Counter(i for row in head for i, cell in enumerate(row.cells) if stripped(cell))
    last = max((index for index, count in counts.items() if 2 * count > len(head)), default=None)
    return None if last is None else next(i for i in range(last, max(counts) + 2) if not counts[i])


def _find_header(head: list[Row], file: File) -> int | None:
    header, width = file.header, _table_width(head)
    grid = [[stripped(cell) for cell in row.cells[:width]] for row in head]
    filled = [sum(map(bool, cells)) for cells in grid]
    if max(filled) == 1 and (lone := lone_header(list(map("".join, grid)))) is not None:
        return lone
    for position, cells in enumerate(grid[:TITLE_ROWS]):
        if not names_columns(head[position].cells if file.names else cells, file):
            continue
        has_data_above = any(_may_be_data(above, filled[position]) for above in grid[:position])
        if not has_data_above:
            return position
        if filled[position] > 1 and header is None:
            raise file.error(
                "this looks like a header, but there is data above it. Move it to the top or, if "
                f"it is data too, pass {option('header', False)}.",
                head[position].line,
            )
        break

    # A title fills a single cell, above rows that fill several.
    position = next((index for index, count in enumerate(filled[:TITLE_ROWS]) if count > 1), 0)
    if header or file.names:
        return position
    verdict = _looks_like_header(grid[position], grid[position + 1 :], file)
    if verdict == "unclear":
        raise file.error(
            f"cannot tell whether {listed(grid[position])} is a header or data. Pass "
            f"{option('header', True)} or {option('header', False)}.",
            head[position].line,
        )
    if verdict == "likely":
        file.leave_out(
            f"{{rows}} that looks like a header; {option('header', False)} reads it as data",
            head[position].line,
            next(filter(None, grid[position])),
        )
    return None if verdict == "no" else position


def _may_be_data(cells: list[str], width: int) -> bool:
    """Tell a row of data from the titles and export details that can stand above a header."""
    if sum(map(bool, cells)) < width:
        return False
    return width == 1 or any(map(is_value, cells)) or sum(map(is_sentence, cells)) > 1


def _looks_like_header(
    first: list[str], below: list[list[str]], file: File
) -> Literal["yes", "likely", "unclear", "no"]:
    """Judge unfamiliar names by how they differ from the cells below."""
    if below and first == [str(number) for number in range(len(first))]:
        return "yes"  # pandas' default names
    unusual = [name for name in first if name and name_key(name) not in USUAL_NAMES]
    if any(is_value(name) or is_sentence(name) for name in unusual):
        return "no"
    columns = [
        (name, cells)
        for index, name in enumerate(first)
        if (cells := [row[index] for row in below if index < len(row) and row[index]])
    ]

    def above(test: Callable[[str], bool], share: float = 0.5) -> list[str]:
        return [name for name, cells in columns if sum(map(test, cells)) > share * len(cells)]

    above_values, above_codes = above(is_value), above(is_code)
    if any(not is_no_label(name) and not is_value(name) for name in above_values):
        # "about 7" is more likely a mistyped value than a name.
        return "unclear" if all(re.search(r"(^|\s)\d", name) for name in above_values) else "yes"
    if any(above_values):
        return "no"
    if all(map(_IDENTIFIER.fullmatch, unusual)):
        return "yes"
    if file.content == "texts" and len(first) > 1:
        names_codes = above_codes and all(name and not is_code(name) for name in above_codes)
        if names_codes or all(map(is_heading, filter(None, first))):
            return "yes"
    above_prose = above(lambda cell: len(cell.split()) > 2, share=0.8)
    are_headings = all(map(is_heading, above_prose or [name for name, _ in columns]))
    if not above_prose:
        return "likely" if are_headings and len(columns) > 1 else "no"
    if any(len(name.split()) > 2 or name.endswith("?") for name in above_prose):
        return "likely" if are_headings else "no"
    if any(name_key(name) in USUAL_NAMES for name in first):
        return "yes"
    if len(columns) == 1:  # No other name vouches for it.
        return "likely" if are_headings else "unclear"
    if are_headings:
        return "yes"
    return "likely" if len(below) >= _ROWS_THAT_SHOW_A_HABIT else "unclear"
