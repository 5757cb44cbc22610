"""The cosine between word vectors."""

import numpy as np

from textsim._base.arrays import Array, Ragged, ratio, renumber
from textsim._base.cache import lazy
from textsim._lexicon.morphology import CARDINAL
from textsim._metrics.pairs import WordPairs
from textsim._text.corpus import WordTable
from textsim._vectors.builtin import builtin_vectors
from textsim._vectors.handle import WordVectors, table_of
from textsim._vectors.subwords import SubwordTable

# A user's vectors, or the name of a built-in table.
VectorSource = WordVectors | SubwordTable | str

SUBWORD_LENGTH = 2**11
# So many that they stay in the processor's cache.
_ROWS_AT_ONCE, _PAIRS_AT_ONCE = 512, 256
# A matrix product is about this much cheaper, for each pair, than gathering two rows.
_PRODUCT_GAIN = 12


class Embedded:
    """The vectors of a table's words, as whole numbers: word ``n`` has ``matrix[rows[n]]``.

    They are small enough for every dot product to be exact, so that a score depends neither on
    the order of the sum nor, therefore, on the batch or the machine.
    """

    def __init__(self, table: WordTable, source: VectorSource) -> None:
        if isinstance(source, str):
            lemmas, self.rows = table.distinct_lemmas
            self.matrix = builtin_vectors(table.definitions).vectors_of(lemmas, source)
        elif isinstance(source, SubwordTable):
            values, forms, _ = table.identities
            spellings, self.rows = table.spelt(np.where(table.classes == CARDINAL, values, forms))
            pieces = source.pieces_of_words(spellings)
            self.matrix, lengths = _of_one_length(source, pieces)
            # The length that each vector had, before all were given the same.
            self.lengths, self.n_pieces = lengths[self.rows], pieces.lengths[self.rows]
        else:
            vectors = table_of(source).vectors_of(table.words).astype(np.float64)
            self.matrix = np.rint(ratio(vectors, np.linalg.norm(vectors, axis=1)[:, None]) * 2**26)
            self.rows = np.arange(len(table))
        self.squares = np.einsum("ij,ij->i", self.matrix, self.matrix).astype(np.float64)[self.rows]

    @lazy
    def vectors(self) -> Array:
        """A row for each word."""
        return self.matrix.take(self.rows, axis=0)

    def cosines_between(self, left: Array, right: Array) -> Array:
        """Return the cosines of rows of words with the same rows of others, as [left, right, row].

        With the rows last, every pass over the result runs along its longest axis.
        """
        firsts, seconds = (self.matrix.take(self.rows[words], axis=0) for words in (left, right))
        dots = (firsts @ seconds.transpose(0, 2, 1)).transpose(1, 2, 0)
        norms: Array = self.squares.take(left.T)[:, None] * self.squares.take(right.T)
        np.divide(dots, np.sqrt(norms, out=norms), out=norms)
        return norms


def _of_one_length(source: SubwordTable, pieces: Ragged) -> tuple[Array, Array]:
    matrix, lengths = np.empty((len(pieces), source.dimension), np.float32), np.empty(len(pieces))
    for start in range(0, len(pieces), _ROWS_AT_ONCE):
        block = slice(start, start + _ROWS_AT_ONCE)
        sums = source.sums(pieces.take(block))
        lengths[block] = np.sqrt(np.einsum("ij,ij->i", sums, sums))
        sums *= ratio(np.array(float(SUBWORD_LENGTH)), lengths[block])[:, None]
        matrix[block] = np.rint(sums, out=sums)
    return matrix, lengths


def cosine(pairs: WordPairs, source: VectorSource) -> Array:
    """Return each pair's cosine, and NaN where a word has no vector."""
    embedded = pairs.table.once(Embedded, source)
    matrix, left, right = embedded.matrix, embedded.rows[pairs.left], embedded.rows[pairs.right]
    (lefts, rows), (rights, columns) = renumber(left, len(matrix)), renumber(right, len(matrix))
    if len(lefts) * len(rights) <= _PRODUCT_GAIN * len(pairs):
        dots = (matrix[lefts] @ matrix[rights].T)[rows, columns]
    else:
        dots = np.empty(len(pairs), dtype=matrix.dtype)
        for start in range(0, len(pairs), _PAIRS_AT_ONCE):
            block = slice(start, start + _PAIRS_AT_ONCE)
            firsts, seconds = matrix.take(left[block], 0), matrix.take(right[block], 0)
            np.matmul(firsts[:, None, :], seconds[:, :, None], out=dots[block, None, None])
    norms = np.sqrt(embedded.squares[pairs.left] * embedded.squares[pairs.right])
    return ratio(dots, norms, empty=np.nan)
