"""What openpyxl does not tell while it streams a sheet: merged cells and unstored results."""

from collections.abc import Iterator
from heapq import merge
from itertools import groupby
from operator import itemgetter
from typing import IO, Any
from xml.parsers import expat

from textsim._tables.cells import Uncalculated
from textsim._tables.table import Origin, Row


class Survey:
    """One pass over a sheet's XML, whose findings then complete its rows."""

    def __init__(self, utilities: Any, awaits_calculation: bool) -> None:
        self._utilities = utilities
        # XlsxWriter stores 0 for every formula, and asks for a calculation on opening.
        self._no_results = ("", "0") if awaits_calculation else ("",)
        self._last_merged_rows: dict[int, dict[int, int]] = {}
        self._formulas: dict[int, dict[int, Uncalculated]] = {}
        self._cell: dict[str, str] = {}
        self._tag = ""

    def read(self, xml: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._open
        parser.CharacterDataHandler = self._add_text
        parser.ParseFile(xml)
        self._finish_cell()

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        self._tag = tag = tag.rpartition(":")[2]
        if tag in ("f", "v"):
            self._cell[tag] = ""
        elif tag != "is":
            self._finish_cell()
            self._cell = attributes if tag == "c" else {}
        if tag == "mergeCell":
            column, top, _, bottom = self._utilities.range_boundaries(attributes["ref"])
            self._last_merged_rows.setdefault(top, {})[column - 1] = bottom

    def _add_text(self, text: str) -> None:
        if self._tag in ("f", "v"):
            self._cell[self._tag] += text

    def _finish_cell(self) -> None:
        cell = self._cell
        if "f" not in cell or "r" not in cell or cell.get("t") == "inlineStr":
            return
        is_text_result = cell.get("t") == "str" and "v" in cell
        if not is_text_result and cell.get("v", "").strip() in self._no_results:
            row, column = self._utilities.coordinate_to_tuple(cell["r"])
            self._formulas.setdefault(row, {})[column - 1] = Uncalculated(f"={cell['f'].strip()}")

    def completed(self, rows: Iterator[Row], origin: Origin) -> Iterator[Row]:
        """Put in the formulas without a result, and repeat a merged cell in each of its rows."""
        spans: dict[int, tuple[int, Any]] = {}
        formula_rows = (Row(line, []) for line in sorted(self._formulas))
        for line, found in groupby(merge(formula_rows, rows, key=itemgetter(0)), itemgetter(0)):
            cells = max((row.cells for row in found), key=len)
            added = {column: cell for column, (last, cell) in spans.items() if line <= last}
            if formulas := self._formulas.get(line):
                example = next(iter(formulas.values()))
                origin.leave_out(
                    "formulas' results, which are not stored, in {rows}", line, example
                )
                added |= formulas
            for column, cell in added.items():
                cells += [None] * (column + 1 - len(cells))
                cells[column] = cell
            for column, last in self._last_merged_rows.get(line, {}).items():
                if column < len(cells) and cells[column] is not None:
                    spans[column] = last, cells[column]
            yield Row(line, cells)
