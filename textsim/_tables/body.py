"""Telling a grid's rows of data from the totals, notes and repeated headers among them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from textsim._tables.cells import is_value, stripped, used_width
from textsim._tables.names import PAIR_HALVES, USUAL_NAMES, name_key
from textsim._tables.table import File, Row, listed, option

_MOST_FOOTER_ROWS = 30
_TOTALS = r"(?:\w+[ -]|sub)?totals?(?: \S+){0,2}|sum|average|mean|count|gesamt|summe"
_TOTALS_NAME = re.compile(rf"(?:{_TOTALS})\s*:?", re.IGNORECASE)
_FIGURE = re.compile(r"=.*|\W{0,2}\d[\d.,:'\s]*\W?")
_LINE_END = re.compile(r"\r\n?|\n")
_CAPTION = re.compile(r"\w+( \w+)?:")
_NOTE_START = re.compile(rf"[*†]|```|(?:notes?|sources?|{_TOTALS})\s*:", re.IGNORECASE)


@dataclass(frozen=True)
class Body:
    """The shape that the rows below a header should have."""

    file: File
    names: list[str]
    """Empty without a header."""
    width: int
    separator: str | None
    """None in a workbook, where a cell cannot slip into the wrong column."""

    def rows(self, rows: Iterator[Row]) -> Iterator[Row]:
        """Yield the rows of data with one cell for each column, and count the others."""
        names = PAIR_HALVES.union(map(str.lower, self.names)) if self.names else ()
        strip = str.strip if self.separator else stripped
        footer: list[Row] = []
        previous = None
        for row in rows:
            filled = list(filter(None, map(strip, row.cells)))
            first = filled[0]
            is_totals = _are_totals(filled)
            is_odd = is_totals or len(filled) != self.width or first.endswith(":")
            if first.lower() in names and self._repeats_header(row):
                self.file.leave_out("{rows} repeating the header", row.line)
            elif is_totals and self.file.content != "texts":
                self.file.leave_out("{rows} of totals", row.line, first)
            elif (
                is_odd
                and previous
                and len(footer) < _MOST_FOOTER_ROWS
                and self._may_be_note(row, previous, is_totals)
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
            self.file.leave_out("{rows} below the table", row.line, text)

    def _repeats_header(self, row: Row) -> bool:
        if self.width == 1:  # With no other cell to go by, only the exact name counts.
            return stripped(row.cells[0]) == self.names[0]
        found, expected = (
            [key for key in map(name_key, cells) if key]
            for cells in (row.cells[: len(self.names)], self.names)
        )
        has_usual_names = len(PAIR_HALVES.intersection(found)) > 1 and set(found) <= USUAL_NAMES
        if found != expected and (has_usual_names or sorted(found) == sorted(expected)):
            raise self.file.error(
                "a second header starts here, with other names or in another order. Give both "
                "parts the same columns, or read them as two files.",
                row.line,
            )
        return bool(found) and found == expected

    def _may_be_note(self, row: Row, previous: Row, is_totals: bool) -> bool:
        """Tell whether ``row`` is a note, should no data follow it."""
        texts = {index: text for index, cell in enumerate(row.cells) if (text := stripped(cell))}
        column = min(texts)
        text, is_alone = texts[column], len(texts) == 1
        breaks = len(_LINE_END.findall(" ".join(previous.cells))) if self.separator else 0
        is_set_apart = row.line > previous.line + breaks + 1
        is_short = bool(self.separator) and len(row.cells) < self.width
        if column >= (len(self.names) or self.width) or self._is_fragment(row.cells):
            return True
        if self.file.content == "texts":  # Any filled cell may make a whole row.
            lengths = [len(stripped(cell)) for cell in previous.cells]
            under_texts = texts.get(lengths.index(max(lengths)))
            if under_texts and not _FIGURE.fullmatch(under_texts) and not is_short:
                return False
        elif is_alone and (is_short or is_value(text)):
            return True
        if is_totals or is_alone:
            return is_totals or is_set_apart or bool(_NOTE_START.match(text))
        is_sentence = self.separator == " " and not any(map(is_value, texts.values()))
        return is_set_apart and (is_short or is_sentence or bool(_CAPTION.fullmatch(text)))

    def _is_fragment(self, cells: list[Any]) -> bool:
        """Tell the rest of a broken line from a row that only lacks its last, empty cells."""
        return bool(self.separator) and len(cells) == 1 and self.width > 2

    def _squared(self, row: Row) -> Row:
        line, cells = row
        extra = cells[self.width : used_width(cells)]
        if self._is_fragment(cells) or (extra and not self._stands_beside(cells)):
            spare = " Spare cells are passed over if you name the columns." if extra else ""
            raise self.file.error(
                f"expected {self.width} cells but found {len(cells)}: {listed(cells, 6)}. Put "
                "quotes round any text that holds the separator or a line break, or check "
                f"{option('separator')} and {option('quoting')}.{spare}",
                line,
            )
        if extra:
            text = next(filter(None, map(stripped, extra)))
            self.file.leave_out("the cells beyond the last column in {rows}", line, text)
        return Row(line, (cells + ["" if self.separator else None] * self.width)[: self.width])

    def _stands_beside(self, cells: list[Any]) -> bool:
        """Tell whether the extra cells are additions, not the end of a row that has slipped."""
        if self.separator is None:
            return True
        # A separator in prose has a space after it.
        if self.separator != "\t" and any(cell.startswith(" ") for cell in cells[1:]):
            return False
        return bool(self.file.chosen) or not cells[self.width].strip()


def _are_totals(texts: list[str]) -> bool:
    if len(texts) < 2 or not _FIGURE.fullmatch(texts[1]):  # the quickest way to tell most rows
        return False
    return bool(_TOTALS_NAME.fullmatch(texts[0])) and all(map(_FIGURE.fullmatch, texts[2:]))
