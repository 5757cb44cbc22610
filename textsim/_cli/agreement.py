"""Which rows of a table agree in every column."""

from collections.abc import Callable, Sequence
from typing import Any

from textsim._tables import Table
from textsim._tables.cells import as_text, is_code, is_sentence
from textsim._tables.columns import is_nested, mostly
from textsim._tables.names import FIELD_WORDS, TEXT_NAMES, last_word, name_key

_ROW_NUMBER_NAMES = ("", "id", "idx", "index", "n", "no", "nr", "row", "line", "unnamed0")


class Fields:
    """A table's cells by column, and how each column is compared.

    Attributes
    ----------
    counters : list of int
        The running row numbers, which are not compared.
    worded : list of int
        The columns of sentences, whose cells agree if they say the same.
    exact : list of int
        The others, such as names, codes and amounts, whose cells must be equal.
    """

    def __init__(self, table: Table, rows: Sequence[Sequence[Any]]) -> None:
        self._columns = [[as_text(row[n]) for row in rows] for n in range(len(table.columns))]
        self.counters = [n for n, cells in enumerate(self._columns) if _counts(table, n, cells)]
        others = [n for n in range(len(table.columns)) if n not in self.counters]
        self.worded = [n for n in others if _is_worded(table, n, is_alone=len(others) == 1)]
        self.exact = [n for n in others if n not in self.worded]
        self._size = len(rows)

    def leaders(self, leaders_of: Callable[[list[str]], list[int]]) -> list[int]:
        """Return, for each row, the kept row that it agrees with, or itself.

        ``leaders_of`` does the same for one column of sentences.
        """
        spelt = {n: list(map(_spelling, self._columns[n])) for n in self.exact + self.worded}
        heads = {n: [spelt[n][head] for head in leaders_of(self._columns[n])] for n in self.worded}
        kept: dict[tuple[str, ...], int] = {}
        leaders = []
        for row in range(self._size):
            own = tuple(cells[row] for cells in spelt.values())
            # A text is known to agree with its group's first, and not with the other members.
            usual = tuple(heads.get(n, cells)[row] for n, cells in spelt.items())
            leader = kept.get(usual, kept.get(own, row)) if any(own) else row
            if leader == row:
                kept[own] = row
            leaders.append(leader)
        return leaders


def _spelling(cell: str) -> str:
    """Return a cell without what is harmless: spacing, and case outside codes and links."""
    words = cell.split()
    return " ".join(w if "/" in w or any(map(str.isdigit, w)) else w.lower() for w in words)


def _is_worded(table: Table, index: int, *, is_alone: bool) -> bool:
    word = last_word(table.columns[index])
    if mostly(table, index, is_code) or is_nested(table, index):
        return False
    if is_alone:
        return True
    if word in TEXT_NAMES:
        return mostly(table, index, lambda text: " " in text) and word != "title"
    return word not in FIELD_WORDS and mostly(
        table, index, lambda text: is_sentence(text) and not text[0].isdigit()
    )


def _counts(table: Table, index: int, cells: list[str]) -> bool:
    """Tell a running row number from a flat's, a year or a quantity that happens to rise by one."""
    first = cells[0].strip() if cells else ""
    if not first.isdecimal() or len(first) > 18:
        return False
    if any(
        cell.strip().lstrip("0") != str(n).lstrip("0") for n, cell in enumerate(cells, int(first))
    ):
        return False
    name = table.columns[index]
    if table.has_header and name_key(name) in _ROW_NUMBER_NAMES:
        return True
    return int(first) < 2 and (last_word(name) == "id" if table.has_header else index == 0)
