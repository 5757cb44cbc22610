"""Word benchmarks: the published ones, and your own ratings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from textsim._base.files import StrPath
from textsim._tables.cells import is_no_label, stripped
from textsim._tables.columns import find_rating
from textsim._tables.labelled import as_ratings
from textsim._tables.names import WORD_CLASS_NAMES
from textsim._tables.pairs import Pair, open_pairs, skips, value_in
from textsim._tables.table import Table, listed
from textsim.datasets._locate import corpus_file

# Each benchmark's file, and the word class of all its words where the file does not say.
BENCHMARKS: dict[str, tuple[str, str | None]] = {
    "rg65": ("EN-RG-65.txt", "n"),
    "wordsim353": ("combined.csv", None),
    "simlex999": ("SimLex-999.txt", None),
    "men": ("MEN_dataset_lemma_form_full", None),
    "simverb3500": ("SimVerb-3500.txt", "v"),
    "yp130": ("EN-YP-130.txt", "v"),
    "mturk287": ("EN-MTurk-287.txt", None),
    "men-dev": ("MEN_dataset_lemma_form.dev", None),
    "men-test": ("MEN_dataset_lemma_form.test", None),
    "simverb-dev": ("SimVerb-500-dev.txt", "v"),
    "simverb-test": ("SimVerb-3000-test.txt", "v"),
}
_SPELLINGS = ("n noun nn", "v verb vb", "a j s adj adjective jj", "r adv adverb rb")
_WORD_CLASSES = {name: names[0] for names in _SPELLINGS for name in names.split()}
_SUFFIXED = re.compile(r".+-[nvajr]")


@dataclass(frozen=True, eq=False)
class WordBenchmark:
    """Pairs of words, and how alike people rated them.

    Attributes
    ----------
    name : str
        The benchmark's name, or the file's without its extension.
    pairs : list of (str, str)
        The words, in the file's order and case.
    ratings : ndarray of float
        One rating for each pair, on the file's own scale.
    pos : list of (str or None, str or None)
        Each word's class: ``"n"``, ``"v"``, ``"a"``, ``"r"``, or None where it is not given.

    Examples
    --------
    >>> import numpy as np
    >>> pets = WordBenchmark("pets", [("cat", "dog")], np.array([7.0]), [("n", "n")])
    >>> pets.pairs
    [('cat', 'dog')]
    """

    name: str
    pairs: list[tuple[str, str]] = field(repr=False)
    ratings: NDArray[np.float64] = field(repr=False)
    pos: list[tuple[str | None, str | None]] = field(repr=False)

    def __post_init__(self) -> None:
        if not len(self.pairs) == len(self.ratings) == len(self.pos):
            raise ValueError(
                "pairs, ratings and pos must have the same length; got "
                f"{len(self.pairs)}, {len(self.ratings)} and {len(self.pos)}."
            )


def load_word_benchmark(
    name_or_path: StrPath,
    *,
    data_home: StrPath | None = None,
    download: bool = True,
    text_columns: Sequence[str | int] | None = None,
    rating_column: str | int | None = None,
    missing: Literal["error", "skip"] = "error",
    separator: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    quoting: bool | None = None,
    sheet: str | int | None = None,
) -> WordBenchmark:
    """Load a published word benchmark, or your own file of two words and a rating on each row.

    Parameters
    ----------
    name_or_path : str or path
        ``"rg65"``, ``"wordsim353"``, ``"simlex999"``, ``"men"``, ``"simverb3500"``, ``"yp130"``,
        ``"mturk287"``, ``"men-dev"``, ``"men-test"``, ``"simverb-dev"`` or ``"simverb-test"``,
        with any case and hyphens. Anything else is a file, in a format that `read_pairs` reads or
        separated by spaces. A column ``POS``, or a suffix on every word as in ``warm-j``, gives
        the word classes. Each benchmark is under its authors' terms.
    data_home, download
        As in :func:`load_msrp`.
    text_columns : pair of str or int, optional
        The columns of the two words, by name or by number counted from 1.
    rating_column : str or int, optional
        The column of ratings.
    missing : {"error", "skip"}
        What to do with a row that lacks a word or its rating. ``"skip"`` leaves it out, with a
        warning.
    separator, encoding, header, quoting, sheet
        As in :func:`read_pairs`.

    Returns
    -------
    WordBenchmark
        The pairs, their ratings and their word classes.

    Raises
    ------
    FileNotFoundError
        If there is no such benchmark or file, or a benchmark can be neither found nor downloaded.
    ValueError
        If the file is faulty or ambiguous. The message names the line and the remedy.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("pets.txt").write_text("cat dog 7\\ncat kitten 8,5\\n", encoding="utf-8")
    >>> pets = load_word_benchmark("pets.txt")
    >>> pets.name, pets.pairs, pets.ratings.tolist()
    ('pets', [('cat', 'dog'), ('cat', 'kitten')], [7.0, 8.5])
    """
    key = re.sub(r"[-_ ]", "", name_or_path.lower()) if isinstance(name_or_path, str) else None
    if name := next((name for name in BENCHMARKS if name.replace("-", "") == key), None):
        file_name, word_class = BENCHMARKS[name]
        path: StrPath = corpus_file(file_name, data_home, download)
    elif name_or_path == "-" or Path(name_or_path).expanduser().exists():
        name, word_class, path = Path(name_or_path).stem, None, name_or_path
    else:
        raise FileNotFoundError(
            f"{name_or_path} is neither a file nor one of the benchmarks {', '.join(BENCHMARKS)}."
        )
    with open_pairs(
        path,
        text_columns,
        rating_column,
        content="ratings",
        missing=missing,
        separator=separator,
        encoding=encoding,
        header=header,
        quoting=quoting,
        sheet=sheet,
    ) as opened:
        table, taken = opened.table, opened.text_indices
        index = find_rating(table, taken) if opened.label_index is None else opened.label_index
        rows, cells = [], []
        for row in opened:
            cell = value_in(table, row, index)
            if not (is_no_label(cell) and skips(table, row.line, index, "rating", cell)):
                rows.append(row)
                cells.append((row.line, cell))
    if not rows:
        raise table.file.error("there are no ratings below the header.")
    pairs = [(row.first, row.second) for row in rows]
    pos: list[Any] = [(word_class or own,) * 2 for own in _classes(table, rows, [*taken, index])]
    # Only when every word has one is "-n" a word class, as in MEN, and not part of "vitamin-a".
    if all(_SUFFIXED.fullmatch(word) for pair in pairs for word in pair):
        pos = [(_WORD_CLASSES[first[-1]], _WORD_CLASSES[second[-1]]) for first, second in pairs]
        pairs = [(first[:-2], second[:-2]) for first, second in pairs]
    return WordBenchmark(name, pairs, as_ratings(table, cells, "rating_column"), pos)


def _classes(table: Table, rows: list[Pair], taken: list[int]) -> list[str | None]:
    """Return each row's word class, from the column that is named so or holds nothing else."""
    for index in (index for index in range(len(table.columns)) if index not in taken):
        cells = [stripped(row.cells[index]) for row in rows]
        found = [_WORD_CLASSES.get(cell.lower()) for cell in cells]
        is_named = table.keys[index] in WORD_CLASS_NAMES
        if is_named or (not table.has_header and all(found[: len(table.sample)])):
            for row, cell, word_class in zip(rows, cells, found, strict=True):
                if cell and not word_class:
                    remedy = "Write n, v, a or r, or nothing."
                    fault = f"the part of speech {listed([cell])} is unknown. {remedy}"
                    raise table.file.error(fault, row.line)
            return found
    return [None] * len(rows)
