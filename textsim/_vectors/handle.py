"""The public face of a table of word vectors."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from textsim._base.arrays import Array
from textsim._base.cache import OpenFiles, Unchanging
from textsim._base.files import StrPath
from textsim._base.validation import check_count, check_texts
from textsim._vectors.store import open_vectors
from textsim._vectors.table import VectorTable


class WordVectors(Unchanging):
    """Your own word vectors. They work wherever a metric's name does, as their cosine.

    A word is looked up as typed, then without case; in a text, then by its lemma.

    Parameters
    ----------
    words : sequence of str, dict of str to vector, or gensim KeyedVectors
        The words, or the words with their vectors. Of a repeated word, the first counts.
    matrix : array-like of shape (n_words, dimension), optional
        One row a word, when ``words`` is a sequence.

    Examples
    --------
    >>> from textsim import WordVectors, word_similarity
    >>> vectors = WordVectors({"tea": [3, 4], "coffee": [4, 3]})
    >>> round(word_similarity("Tea", "coffee", metric=vectors), 2)
    0.96
    """

    def __init__(self, words: Iterable[str] | Any, matrix: ArrayLike | None = None) -> None:
        if matrix is None:
            if hasattr(words, "index_to_key"):
                keyed: Any = words
                words, matrix = keyed.index_to_key, keyed.vectors
            elif isinstance(words, Mapping):
                matrix, words = list(words.values()), list(words)
            else:
                raise ValueError(
                    f"Got {type(words).__name__} alone; expected a dict, gensim's KeyedVectors, or "
                    "words and a matrix. For a file, use WordVectors.load(path)."
                )
        checked = check_texts(words, "words")
        self._table = VectorTable(checked, _check_matrix(matrix, checked))
        self._source: tuple[Path, int | None, bool] | None = None

    @classmethod
    def load(
        cls, path: StrPath, *, limit: int | None = None, skip_broken_words: bool = False
    ) -> "WordVectors":
        """Read a GloVe, word2vec (text or binary) or fastText ``.vec`` file.

        The format and any gzip, bzip2, xz or zip compression are detected. A converted copy
        goes to the cache folder (``TEXTSIM_CACHE``), from which later loads are memory-mapped.

        Parameters
        ----------
        path : str or path
            The file.
        limit : int, optional
            Read only the first ``limit`` words.
        skip_broken_words : bool, default False
            Skip, with a warning, words that are not valid UTF-8, instead of raising an error.

        Returns
        -------
        WordVectors

        Examples
        --------
        >>> from pathlib import Path
        >>> _ = Path("tiny.txt").write_text("tea 3 4\\ncoffee 4 3\\n")
        >>> WordVectors.load("tiny.txt")
        <WordVectors: 2 words, 2 dimensions>
        """
        source = Path(path).resolve()
        if limit is not None:
            check_count("limit", limit)
        table, skipped = open_vectors(source, limit, skip_broken_words)
        if skipped:
            places = ", ".join(skipped[:5])
            message = f"Skipped {len(skipped):,} broken words in {path}, first on {places}."
            warnings.warn(message, stacklevel=2)
        vectors = cls.__new__(cls)
        vectors._table, vectors._source = table, (source, limit, skip_broken_words)
        return vectors

    def __contains__(self, word: str) -> bool:
        return self._table.row(word) >= 0

    def __getitem__(self, word: str) -> Array:
        if word not in self:
            raise KeyError(word)
        return np.array(self._table.matrix[self._table.row(word)])

    def __iter__(self) -> Iterator[str]:
        return iter(self._table.words)

    def __len__(self) -> int:
        return len(self._table.words)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WordVectors) and self._table.checksum == other._table.checksum

    def __hash__(self) -> int:
        return hash(self._table.checksum)

    def __reduce__(self) -> tuple[Any, ...]:
        if self._source is None:
            return WordVectors, (self._table.words, self._table.matrix)
        return _reopen, (*self._source, self._table.checksum)

    def __repr__(self) -> str:
        return f"<WordVectors: {len(self):,} words, {self._table.matrix.shape[1]} dimensions>"


def table_of(vectors: WordVectors) -> VectorTable:
    return vectors._table


# A worker unpickles the same vectors with every task.
_files: OpenFiles[WordVectors] = OpenFiles(lambda vectors: table_of(vectors).weigh())


def _reopen(path: Path, limit: int | None, skip_broken_words: bool, checksum: str) -> WordVectors:
    def load() -> WordVectors:
        remedy = "Restore it, or use textsim.save, which puts the vectors in the model's file."
        if not path.exists():
            raise FileNotFoundError(f"This pickle needs the vectors in {path}. {remedy}")
        vectors = WordVectors.load(path, limit=limit, skip_broken_words=skip_broken_words)
        if table_of(vectors).checksum != checksum:
            raise ValueError(
                f"The vectors in {path} have changed since they were pickled. {remedy}"
            )
        return vectors

    return _files.get((path, limit, skip_broken_words, checksum), load)


def _check_matrix(matrix: Any, words: list[str]) -> Array:
    expected = (
        f"expected one row of numbers, all of one length, for each of the {len(words):,} words"
    )
    try:
        numbers = np.array(matrix, dtype=np.float32, order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(f"The vectors do not form a matrix; {expected}.") from error
    if numbers.ndim != 2 or len(numbers) != len(words) or not numbers.size:
        raise ValueError(f"The matrix has shape {numbers.shape}; {expected}.")
    if not (finite := np.isfinite(numbers).all(axis=1)).all():
        raise ValueError(f"The vector of {words[finite.argmin()]!r} has NaN or infinity; drop it.")
    return numbers
