"""Word benchmarks: the published ones, and your own ratings."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from textsim._base.files import StrPath
from textsim._tables import Source, read_ratings
from textsim.datasets._locate import open_corpus_file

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
        separated by spaces.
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
    with ExitStack() as stack:
        source: Source
        if name := _published_name(name_or_path):
            file_name, word_class = BENCHMARKS[name]
            source = stack.enter_context(
                open_corpus_file(file_name, data_home=data_home, download=download)
            )
        elif name_or_path == "-" or Path(name_or_path).expanduser().exists():
            name, word_class, source = Path(name_or_path).stem, None, name_or_path
        else:
            raise FileNotFoundError(
                f"{name_or_path} is neither a file nor one of the benchmarks "
                f"{', '.join(BENCHMARKS)}."
            )
        pairs, ratings, pos = read_ratings(
            source,
            text_columns=text_columns,
            rating_column=rating_column,
            missing=missing,
            separator=separator,
            encoding=encoding,
            header=header,
            quoting=quoting,
            sheet=sheet,
        )
    if word_class:
        pos = [(word_class, word_class)] * len(pairs)
    return WordBenchmark(name, pairs, ratings, pos)


def _published_name(name_or_path: StrPath) -> str | None:
    if not isinstance(name_or_path, str):
        return None
    key = re.sub(r"[-_ ]", "", name_or_path.lower())
    return next((name for name in BENCHMARKS if name.replace("-", "") == key), None)
