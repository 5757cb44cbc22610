"""The data behind a user's word vectors."""

from collections.abc import Sequence

import numpy as np

from textsim._base.arrays import Array
from textsim._base.artefacts import checksum_arrays, pack_words
from textsim._base.cache import lazy, text_bytes
from textsim._text.words import Word


class VectorTable:
    def __init__(self, words: list[str], matrix: Array, checksum: str | None = None) -> None:
        self.words, self.matrix = words, matrix
        if checksum:
            vars(self)["checksum"] = checksum

    @lazy
    def checksum(self) -> str:
        return checksum_arrays({"words": pack_words(self.words), "matrix": self.matrix})

    @lazy
    def _rows(self) -> dict[str, int]:
        numbered = list(enumerate(self.words))[::-1]
        return {word.casefold(): row for row, word in numbered} | {
            word: row for row, word in numbered
        }

    def row(self, *spellings: str) -> int:
        """Return the row of the first spelling that is known, as it is or without case; or -1."""
        rows = self._rows
        for spelling in spellings:
            if (row := rows.get(spelling, rows.get(spelling.casefold()))) is not None:
                return row
        return -1

    def vectors_of(self, words: Sequence[Word]) -> Array:
        """Return a row for each word, of zeros where it is unknown."""
        rows = np.array([self.row(w.typed, w.text, w.lemma) for w in words], np.intp)
        return np.where(rows[:, None] < 0, np.float32(0), self.matrix[rows])

    def weigh(self) -> int:
        """Return the bytes that it takes once it is indexed and all its rows have been read."""
        return self.matrix.nbytes + 2 * text_bytes(self.words) + 100 * len(self.words)
