"""The cosine between word vectors."""

import numpy as np

from textsim._base.arrays import Array, ratio, renumber
from textsim._lexicon.morphology import CARDINAL
from textsim._metrics.pairs import WordPairs
from textsim._text.corpus import WordTable
from textsim._vectors.builtin import builtin_vectors
from textsim._vectors.handle import WordVectors, table_of
from textsim._vectors.subwords import SubwordTable

# A user's vectors, or the name of a built-in table.
VectorSource = WordVectors | SubwordTable | str

_BLOCK = 1024
# A matrix product is about this much cheaper, for each pair, than gathering two rows.
_PRODUCT_GAIN = 12


class Embedded:
    """The vectors of a table's words, as whole numbers.

    They are small enough for every dot product to be exact, so that a score depends neither on
    the order of the sum nor, therefore, on the batch or the machine.
    """

    def __init__(self, table: WordTable, source: VectorSource) -> None:
        if isinstance(source, str):
            self.vectors = builtin_vectors(table.definitions).vectors_of(table.words, source)
        elif isinstance(source, SubwordTable):
            spellings = [w.lemma if w.word_class == CARDINAL else w.form for w in table.words]
            pieces = source.pieces(spellings)
            self.n_pieces, sums = pieces.lengths, source.sums(pieces)
            # The length that each vector had, before all were given the same.
            self.lengths = np.sqrt(np.einsum("ij,ij->i", sums, sums))
            sums *= ratio(np.array(2.0**11), self.lengths)[:, None]
            self.vectors = np.rint(sums).astype(np.float32)
        else:
            vectors = table_of(source).vectors_of(table.words).astype(np.float64)
            self.vectors = np.rint(ratio(vectors, np.linalg.norm(vectors, axis=1)[:, None]) * 2**26)
        self.squares = np.einsum("ij,ij->i", self.vectors, self.vectors).astype(np.float64)


def cosine(pairs: WordPairs, source: VectorSource) -> Array:
    """Return each pair's cosine, and NaN where a word has no vector."""
    embedded = pairs.table.once(Embedded, source)
    vectors = embedded.vectors
    lefts, rows = renumber(pairs.left, len(vectors))
    rights, columns = renumber(pairs.right, len(vectors))
    if len(lefts) * len(rights) <= _PRODUCT_GAIN * len(pairs):
        dots = (vectors[lefts] @ vectors[rights].T)[rows, columns]
    else:
        dots = np.empty(len(pairs), dtype=vectors.dtype)
        for start in range(0, len(pairs), _BLOCK):
            block = slice(start, start + _BLOCK)
            left, right = vectors.take(pairs.left[block], 0), vectors.take(pairs.right[block], 0)
            np.einsum("ij,ij->i", left, right, out=dots[block])
    norms = np.sqrt(embedded.squares[pairs.left] * embedded.squares[pairs.right])
    return ratio(dots, norms, empty=np.nan)
