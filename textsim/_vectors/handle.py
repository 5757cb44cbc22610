"""The public face of a table of word vectors."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from textsim._base.arrays import Array
from textsim._base.cache import lazy, load_once
from textsim._base.files import StrPath
from textsim._base.validation import check_count, check_texts
from textsim._text.words import Word
from textsim._vectors.store import checksum_vectors, open_vectors


class WordVectors:
    """Your own word vectors. They work wherever a metric's name does, as their cosine.

    A word is looked up as written, then without case; in a text, then by its lemma.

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
        self._words = check_texts(words, "words")
        self._matrix = _check_matrix(matrix, self._words)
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
        stored = open_vectors(source, limit=limit, skip_broken_words=skip_broken_words)
        if stored.skipped:
            places = ", ".join(stored.skipped[:5])
            message = f"Skipped {len(stored.skipped):,} broken words in {path}, first on {places}."
            warnings.warn(message, stacklevel=2)
        vectors = cls.__new__(cls)
        vectors._words, vectors._matrix = stored.words, stored.matrix
        vectors._source = (source, limit, skip_broken_words)
        vars(vectors)["_checksum"] = stored.checksum
        return vectors

    @lazy
    def _checksum(self) -> str:
        return checksum_vectors(self._words, self._matrix)

    @lazy
    def _rows(self) -> dict[str, int]:
        numbered = list(enumerate(self._words))[::-1]
        return {word.casefold(): row for row, word in numbered} | {
            word: row for row, word in numbered
        }

    def _row(self, *spellings: str) -> int:
        rows = self._rows
        return next((rows[spelling] for spelling in spellings if spelling in rows), -1)

    def _vectors_of(self, words: Sequence[Word]) -> Array:
        """Return a row for each word, of zeros where it is unknown."""
        rows = np.array([self._row(w.text, w.text.casefold(), w.lemma) for w in words], np.intp)
        return np.where(rows[:, None] < 0, np.float32(0), self._matrix[rows])

    def __contains__(self, word: str) -> bool:
        return self._row(word, word.casefold()) >= 0

    def __getitem__(self, word: str) -> Array:
        if word not in self:
            raise KeyError(word)
        return np.array(self._matrix[self._row(word, word.casefold())])

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)

    def __len__(self) -> int:
        return len(self._words)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WordVectors) and self._checksum == other._checksum

    def __hash__(self) -> int:
        return hash(self._checksum)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        if self._source is None:
            return WordVectors, (self._words, self._matrix)
        return _reopen, (*self._source, self._checksum)

    def __repr__(self) -> str:
        return f"<WordVectors: {len(self):,} words, {self._matrix.shape[1]} dimensions>"


@load_once
def _reopen(path: Path, limit: int | None, skip_broken_words: bool, checksum: str) -> WordVectors:
    remedy = "Restore it, or use textsim.save, which puts the vectors in the model's file."
    if not path.exists():
        raise FileNotFoundError(f"This pickle needs the vectors in {path}. {remedy}")
    vectors = WordVectors.load(path, limit=limit, skip_broken_words=skip_broken_words)
    if vectors._checksum != checksum:
        raise ValueError(f"The vectors in {path} have changed since they were pickled. {remedy}")
    return vectors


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
