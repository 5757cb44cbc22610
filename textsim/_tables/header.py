"""Finding the header among a grid's first rows, and making the rows below it match it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from textsim._tables.cells import is_no_label, is_sentence, is_value, stripped
from textsim._tables.names import TEXT_NAMES, USUAL_NAMES, name_key, named_pairs
from textsim._tables.table import Content, Origin, Row, Table, listed, option, peek

TITLE_ROWS = 30
_IDENTIFIER = re.compile(r"\w*(?:_\w+|[^\W\d]\d)")


def names_columns(cells: list[Any], content: Content, wanted: Sequence[str]) -> bool:
    """Tell whether ``cells`` hold the column names that the user gave, or the usual ones."""
    keys = [name_key(cell) for cell in cells]
    if wanted:
        return all(name_key(name) in keys for name in wanted)
    others = [
        stripped(cell) for cell, key in zip(cells, keys, strict=True) if key not in USUAL_NAMES
    ]
    if not named_pairs(keys):
        names_text = content == "texts" and not set(keys).isdisjoint(TEXT_NAMES)
        # "How do I pay?, question" is a text and its category.
        return names_text and not any(is_value(c) or is_sentence(c) or "?" in c for c in others)
    # "source, target, 7.5" is a pair of rated words.
    return len(cells) - len(others) > 2 or not any(map(is_value, others))


def grid_table(
    rows: Iterator[Row],
    origin: Origin,
    *,
    format: str,
    separator: str | None,
    header: bool | None,
    content: Content,
    wanted: Sequence[str],
) -> Table:
    """Return the table in ``rows``, which may start with titles and a header."""
    head, rows = peek(rows)
    if not head:
        raise origin.error("the file is empty.")
    position = None if header is False else _find_header(head, origin, header, content, wanted)
    is_sheet = format == "xlsx"
    if position is None:
        start = _comment_count(head) if content == "ratings" and header is None else 0
        names: list[str] = []
    else:
        start = position + 1
        names = [stripped(cell) for cell in head[position].cells]

    # Columns at the right edge with neither a name nor a value are left-over separators.
    width = max(_used_width(names), *(_used_width(row.cells) for row in head[start:]), 1)
    if not is_sheet:
        width = min(width, len(names or head[start].cells))
    if position is None:
        columns = [f"column{number}" for number in range(1, width + 1)]
    else:
        columns = (names + [""] * width)[:width]

    fewest = 0 if is_sheet else _fewest_cells(columns, content)
    sample, body = peek(_squared(islice(rows, start, None), origin, width, fewest, is_sheet))
    return Table(origin, format, separator, columns, position is not None, sample, body)


def _find_header(
    head: list[Row], origin: Origin, header: bool | None, content: Content, wanted: Sequence[str]
) -> int | None:
    grid = [[stripped(cell) for cell in row.cells] for row in head]
    filled = [sum(map(bool, cells)) for cells in grid]
    for position, cells in enumerate(grid[:TITLE_ROWS]):
        if not names_columns(cells, content, wanted):
            continue
        has_data_above = any(_may_be_data(above, filled[position]) for above in grid[:position])
        if not has_data_above:
            return position
        if filled[position] > 1 and header is None:
            raise origin.error(
                "this looks like a header, but there is data above it. Move it to the top or, if "
                f"it is data too, pass {option('header', False)}.",
                head[position].line,
            )
        break

    # A title fills a single cell, above rows that fill several.
    position = next((index for index, count in enumerate(filled[:TITLE_ROWS]) if count > 1), 0)
    if header or wanted:
        return position
    verdict = _looks_like_header(grid[position], grid[position + 1 :])
    if verdict is None:
        raise origin.error(
            f"cannot tell whether {listed(grid[position])} is a header or data. Pass "
            f"{option('header', True)} or {option('header', False)}.",
            head[position].line,
        )
    return position if verdict else None


def _may_be_data(cells: list[str], width: int) -> bool:
    """Tell a row of data from the titles and export details that can stand above a header."""
    if sum(map(bool, cells)) < width:
        return False
    return width == 1 or any(map(is_value, cells)) or sum(map(is_sentence, cells)) > 1


def _looks_like_header(first: list[str], below: list[list[str]]) -> bool | None:
    """Judge unfamiliar names by how they differ from the cells below; None if that is unclear."""
    if below and first == [str(number) for number in range(len(first))]:
        return True  # pandas' default names
    names = [cell for cell in first if cell]
    is_usual = [name_key(name) in USUAL_NAMES for name in names]
    for name, usual in zip(names, is_usual, strict=True):
        if not usual and (is_value(name) or is_sentence(name)):
            return False
    columns = [
        (name, cells)
        for index, name in enumerate(first)
        if (cells := [row[index] for row in below if index < len(row) and row[index]])
    ]
    above_values = [name for name, cells in columns if sum(map(is_value, cells)) > len(cells) / 2]
    if any(not is_no_label(name) and not is_value(name) for name in above_values):
        # "about 7" is more likely a mistyped value than a name.
        return None if all(re.search(r"(^|\s)\d", name) for name in above_values) else True
    if any(above_values):
        return False
    if all(_IDENTIFIER.fullmatch(n) or usual for n, usual in zip(names, is_usual, strict=True)):
        return True
    above_prose = [
        name
        for name, cells in columns
        if sum(len(cell.split()) > 2 for cell in cells) > 0.8 * len(cells)
    ]
    if above_prose and all(len(name.split()) <= 2 and name[-1:] != "?" for name in above_prose):
        return True if any(is_usual) else None
    return False


def _fewest_cells(columns: list[str], content: Content) -> int:
    """Return how short a line may be: some programs leave out the empty cells at its end."""
    keys = [name_key(name) for name in columns]
    if content == "ratings":
        return 3  # A shifted rating cannot go unnoticed, as a shifted text could.
    if named_pairs(keys):
        return max((n for n, key in enumerate(keys, 1) if key in USUAL_NAMES), default=len(keys))
    return len(keys)


def _comment_count(head: list[Row]) -> int:
    return next((i for i, row in enumerate(head) if not stripped(row.cells[0]).startswith("#")), 0)


def _used_width(cells: list[Any]) -> int:
    return next((width for width in range(len(cells), 0, -1) if stripped(cells[width - 1])), 0)


def _squared(
    rows: Iterator[Row], origin: Origin, width: int, fewest: int, is_sheet: bool
) -> Iterator[Row]:
    for row in rows:
        line, cells = row
        if len(cells) == width:
            yield row
        elif len(cells) >= fewest and _used_width(cells) <= width:
            yield Row(line, (cells + [None if is_sheet else ""] * width)[:width])
        elif is_sheet:
            raise origin.error(
                f"column {_used_width(cells)} has a value but no name. Name it in the header.", line
            )
        else:
            raise origin.error(
                f"expected {width} cells but found {len(cells)}: {listed(cells, 6)}. Put quotes "
                "round any text that holds the separator or a line break, or check "
                f"{option('separator')} and {option('quoting')}.",
                line,
            )
