"""Reading a table's rows as pairs of words with a rating."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Unpack

from textsim._base.labels import as_rating
from textsim._tables.cells import stripped
from textsim._tables.columns import column_index, find_pair, find_rating, two_columns
from textsim._tables.names import WORD_CLASS_NAMES, name_key
from textsim._tables.pairs import Missing, Pair, PairTable
from textsim._tables.reader import open_table
from textsim._tables.table import Column, ReadOptions, Source, Table, listed, option

_WORD_CLASSES = {
    spelling: word_class
    for word_class, spellings in {
        "n": ("n", "noun", "nn"),
        "v": ("v", "verb", "vb"),
        "a": ("a", "j", "s", "adj", "adjective", "jj"),
        "r": ("r", "adv", "adverb", "rb"),
    }.items()
    for spelling in spellings
}
_SUFFIXED = re.compile(r".+-[nvajr]")
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


class Rating(NamedTuple):
    """Two words, how alike they were rated, and their word classes where the file gives them."""

    words: tuple[str, str]
    value: float
    pos: tuple[str | None, str | None]


def read_ratings(
    source: Source,
    *,
    text_columns: Sequence[Column] | None = None,
    rating_column: Column | None = None,
    missing: Missing = "error",
    **options: Unpack[ReadOptions],
) -> list[Rating]:
    """Read rated pairs of words; `textsim.datasets.load_word_benchmark` describes the options.

    Examples
    --------
    >>> import io
    >>> read_ratings(io.BytesIO(b"warm-j heat-n 7,5"))
    [Rating(words=('warm', 'heat'), value=7.5, pos=('a', 'n'))]
    """
    chosen = two_columns(text_columns)
    with open_table(source, content="ratings", chosen=[*chosen, rating_column], **options) as table:
        taken = (
            [] if rating_column is None else [column_index(table, rating_column, "rating_column")]
        )
        words = find_pair(table, chosen, taken)
        rating_index = taken[0] if taken else find_rating(table, words)
        ratings = _ratings(table, words, rating_index, missing)
    if not ratings:
        raise table.origin.error("there are no ratings below the header.")
    # Only when every word has one is "-n" a word class, as in MEN, and not part of "vitamin-a".
    if all(_SUFFIXED.fullmatch(word) for rating in ratings for word in rating.words):
        return [_without_suffixes(rating) for rating in ratings]
    return ratings


def _ratings(
    table: Table, words: tuple[int, int], rating_index: int, missing: Missing
) -> list[Rating]:
    class_index = _word_class_index(table, (*words, rating_index))
    ratings = []
    lines: dict[str, int] = {}
    for row in PairTable(table, words, rating_index, missing, ("word", "rating")):
        spelling = stripped(row.label)
        value = as_rating(spelling)
        if value is None:
            raise table.origin.error(
                f"the rating {listed([spelling])} is not a finite number. Correct it, or check "
                f"{option('rating_column')}.",
                row.line,
            )
        lines.setdefault(spelling, row.line)
        word_class = None if class_index is None else _word_class(table, row, class_index)
        ratings.append(Rating((row.first, row.second), value, (word_class, word_class)))
    _refuse_thousands(lines, table)
    return ratings


def _refuse_thousands(lines: dict[str, int], table: Table) -> None:
    """Refuse 1,250 where the other ratings suggest that its comma is no decimal mark."""
    with_comma = [spelling for spelling in lines if "," in spelling]
    if not with_comma or not all(map(_MAYBE_THOUSANDS.fullmatch, with_comma)):
        return
    others = [spelling for spelling in lines if "," not in spelling]
    if any("." in spelling or len(spelling) > 2 for spelling in others):
        raise table.origin.error(
            f"the comma in the rating {with_comma[0]!r} may mark decimals or thousands. Write "
            "the ratings with one decimal mark and no thousands separator.",
            lines[with_comma[0]],
        )


def _word_class_index(table: Table, taken: Sequence[int]) -> int | None:
    for index, name in enumerate(table.columns):
        if table.has_header:
            is_word_class = name_key(name) in WORD_CLASS_NAMES
        else:
            cells = (stripped(row.cells[index]).lower() for row in table.sample)
            is_word_class = all(cell in _WORD_CLASSES for cell in cells)
        if is_word_class and index not in taken:
            return index
    return None


def _word_class(table: Table, row: Pair, index: int) -> str | None:
    spelling = stripped(row.cells[index])
    if spelling and spelling.lower() not in _WORD_CLASSES:
        raise table.origin.error(
            f"the part of speech {listed([spelling])} is unknown. Write n, v, a or r, or nothing.",
            row.line,
        )
    return _WORD_CLASSES.get(spelling.lower())


def _without_suffixes(rating: Rating) -> Rating:
    first, second = rating.words
    classes = (_WORD_CLASSES[first[-1]], _WORD_CLASSES[second[-1]])
    return Rating((first[:-2], second[:-2]), rating.value, classes)
