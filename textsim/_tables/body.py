"""Telling a grid's rows of data from the totals, notes and repeated headers among them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from textsim._tables.cells import is_value, stripped, used_width
from textsim._tables.names import name_key
from textsim._tables.table import Origin, Request, Row, listed, option

_MOST_FOOTER_ROWS = 30
_TOTALS = r"(?:grand |sub-?)?totals?|sum|average|mean|count|gesamt|summe"
_TOTALS_NAME = re.compile(rf"(?:{_TOTALS})\s*:?", re.IGNORECASE)
_FIGURE = re.compile(r"=.*|\W{0,2}\d[\d.,:'\s]*\W?")
_LINE_END = re.compile(r"\r\n?|\n")
_CAPTION = re.compile(r"\w+( \w+)?:")
_NOTE_START = re.compile(rf"[*†]|(?:notes?|sources?|{_TOTALS})\s*:", re.IGNORECASE)


@dataclass(frozen=True)
class Body:
    """The shape that the rows below a header should have."""

    origin: Origin
    request: Request
    names: list[str]
    """Empty without a header."""
    width: int
    fewest_cells: int
    separator: str | None
    """None in a workbook, where a cell cannot slip into the wrong column."""

    def rows(self, rows: Iterator[Row]) -> Iterator[Row]:
        """Yield the rows of data with one cell for each column, and count the others."""
        names = {name.lower() for name in self.names}
        footer: list[Row] = []
        previous = None
        for row in rows:
            filled = list(filter(None, map(stripped, row.cells)))
            first = filled[0]
            is_totals = _TOTALS_NAME.fullmatch(first) and _are_figures(filled[1:])
            is_sparse = len(filled) < self.width or first.endswith(":")
            if first.lower() in names and self._repeats_header(row):
                self.origin.leave_out("{rows} repeating the header", row.line)
            elif is_totals and self.request.content != "texts":
                self.origin.leave_out("{rows} of totals", row.line, first)
            elif (
                previous
                and len(footer) < _MOST_FOOTER_ROWS
                and (is_totals or (is_sparse and self._may_be_note(row, previous)))
            ):
                footer.append(row)
            else:
                if footer:  # The table goes on, so those rows belong to it.
                    yield from map(self._squared, footer)
                    footer.clear()
                yield row if len(row.cells) == self.width else self._squared(row)
                previous = row
        for row in footer:
            text = next(filter(None, map(stripped, row.cells)))
            self.origin.leave_out("{rows} below the table", row.line, text)

    def _repeats_header(self, row: Row) -> bool:
        if self.width == 1:
            return stripped(row.cells[0]) == self.names[0]
        found, expected = (
            [key for key in map(name_key, cells) if key]
            for cells in (row.cells[: len(self.names)], self.names)
        )
        if found != expected and sorted(found) == sorted(expected):
            raise self.origin.error(
                "the header is repeated here with its columns in another order. Give both parts "
                "the same order, or read them as two files.",
                row.line,
            )
        return bool(found) and found == expected

    def _may_be_note(self, row: Row, previous: Row) -> bool:
        """Tell whether ``row`` is a note, should no data follow it."""
        (column, text), *others = [item for item in enumerate(map(stripped, row.cells)) if item[1]]
        is_short = len(row.cells) < self.fewest_cells
        breaks = len(_LINE_END.findall(" ".join(previous.cells))) if self.separator else 0
        is_set_apart = row.line > previous.line + breaks + 1
        if column >= (len(self.names) or self.width):
            return True
        if others or self.width == 1:
            return is_set_apart and (is_short or bool(_CAPTION.fullmatch(text)))
        if self.request.content == "texts" and not is_short:
            lengths = [len(stripped(cell)) for cell in previous.cells]
            if lengths.index(max(lengths)) == column:
                return False  # Under the texts, one cell is a whole row.
        return is_short or is_set_apart or is_value(text) or bool(_NOTE_START.match(text))

    def _squared(self, row: Row) -> Row:
        line, cells = row
        extra = cells[self.width : used_width(cells)]
        if len(cells) < self.fewest_cells or (extra and not self._stands_beside(cells)):
            raise self.origin.error(
                f"expected {self.width} cells but found {len(cells)}: {listed(cells, 6)}. Put "
                "quotes round any text that holds the separator or a line break, or check "
                f"{option('separator')} and {option('quoting')}."
                + bool(extra)
                * " Spare cells at the end are passed over if you name the columns.",
                line,
            )
        if extra:
            text = next(filter(None, map(stripped, extra)))
            self.origin.leave_out("the cells beyond the last column in {rows}", line, text)
        return Row(line, (cells + ["" if self.separator else None] * self.width)[: self.width])

    def _stands_beside(self, cells: list[Any]) -> bool:
        """Tell whether the extra cells are additions, not the end of a row that has slipped."""
        if self.separator is None:
            return True
        # A separator in prose has a space after it.
        if self.separator != "\t" and any(cell.startswith(" ") for cell in cells[1:]):
            return False
        return bool(self.request.columns) or not cells[self.width].strip()


def _are_figures(texts: list[str]) -> bool:
    return bool(texts) and all(map(_FIGURE.fullmatch, texts))
