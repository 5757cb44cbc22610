"""Reading a table's rows as pairs of words with a rating."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Unpack

from textsim._base.arrays import Array
from textsim._tables.cells import is_no_label, stripped
from textsim._tables.columns import column_index, find_rating
from textsim._tables.labelled import as_ratings
from textsim._tables.names import WORD_CLASS_NAMES
from textsim._tables.pairs import Pair, open_pairs, skips, value_in
from textsim._tables.table import Column, ReadOptions, Source, Table, listed

_SPELLINGS = {
    "n": "n noun nn",
    "v": "v verb vb",
    "a": "a j s adj adjective jj",
    "r": "r adv adverb rb",
}
_WORD_CLASSES = {name: key for key, names in _SPELLINGS.items() for name in names.split()}
_SUFFIXED = re.compile(r".+-[nvajr]")


class Ratings(NamedTuple):
    """Pairs of words, how alike they were rated, and their word classes if the file gives them."""

    pairs: list[tuple[str, str]]
    values: Array
    pos: list[tuple[str | None, str | None]]


def read_ratings(
    source: Source,
    *,
    text_columns: Sequence[Column] | None = None,
    rating_column: Column | None = None,
    **options: Unpack[ReadOptions],
) -> Ratings:
    """Read rated pairs of words; `textsim.datasets.load_word_benchmark` describes the options.

    Examples
    --------
    >>> import io
    >>> read_ratings(io.BytesIO(b"warm-j heat-n 7,5"))
    Ratings(pairs=[('warm', 'heat')], values=array([7.5]), pos=[('a', 'n')])
    """
    with open_pairs(source, text_columns, rating_column, words=True, **options) as rows:
        table = rows.table
        index = (
            find_rating(table, rows.text_indices)
            if rating_column is None
            else column_index(table, rating_column, "rating_column")
        )
        class_index = _word_class_index(table, (*rows.text_indices, index))
        pairs, cells, pos = [], [], []
        for row in rows:
            cell = value_in(table, row, index)
            if not (is_no_label(cell) and skips(table, row.line, index, "rating", cell)):
                word_class = None if class_index is None else _word_class(table, row, class_index)
                pairs.append((row.first, row.second))
                cells.append((row.line, cell))
                pos.append((word_class, word_class))
    if not pairs:
        raise table.file.error("there are no ratings below the header.")
    # Only when every word has one is "-n" a word class, as in MEN, and not part of "vitamin-a".
    if all(_SUFFIXED.fullmatch(word) for pair in pairs for word in pair):
        pos = [(_WORD_CLASSES[first[-1]], _WORD_CLASSES[second[-1]]) for first, second in pairs]
        pairs = [(first[:-2], second[:-2]) for first, second in pairs]
    return Ratings(pairs, as_ratings(table, cells, "rating_column"), pos)


def _word_class_index(table: Table, taken: Sequence[int]) -> int | None:
    for index, key in enumerate(table.keys):
        if table.has_header:
            is_word_class = key in WORD_CLASS_NAMES
        else:
            cells = (stripped(row.cells[index]).lower() for row in table.sample)
            is_word_class = all(cell in _WORD_CLASSES for cell in cells)
        if is_word_class and index not in taken:
            return index
    return None


def _word_class(table: Table, row: Pair, index: int) -> str | None:
    spelling = stripped(row.cells[index])
    if spelling and spelling.lower() not in _WORD_CLASSES:
        raise table.file.error(
            f"the part of speech {listed([spelling])} is unknown. Write n, v, a or r, or nothing.",
            row.line,
        )
    return _WORD_CLASSES.get(spelling.lower())
