"""Cheap stand-ins for the text score, which narrow a pool to a few candidates for each query.

The first pass sees every text, through mean vectors and shared lemmas. The second aligns the best
few hundred word by word, with plain cosines.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack

from textsim._base.arrays import Array, Ragged, distinct, find, ratio
from textsim._lexicon.morphology import CARDINAL
from textsim._metrics.cosine import Embedded, VectorSource
from textsim._text.analysis import Analyser
from textsim._text.corpus import Corpus
from textsim._text.idf import Idf, word_weights

_MAX_WORDS = 48
_FIRST_PASS = 300
_LEXICAL_WEIGHT = 0.25
_CELLS_AT_ONCE = 2**24


class Sketches:
    """Each text's heaviest words, their shares of its weight, and its mean vector."""

    def __init__(
        self, texts: Sequence[str], analyser: Analyser, idf: Idf, source: VectorSource | None
    ) -> None:
        corpus = Corpus(texts, analyser)
        table, kept, owners = corpus.table, corpus.kept, corpus.kept.owners()
        weights = word_weights(idf, table)[kept.values] * corpus.kept_counts + 1e-9
        order = np.lexsort((-weights, owners))
        order = order[np.arange(len(order)) - kept.starts[owners] < _MAX_WORDS]
        owners, weights = owners[order], weights[order]
        self.words = Ragged.from_owners(kept.values[order], owners, len(texts))
        self.shares = (weights / np.bincount(owners, weights)[owners]).astype(np.float32)
        self.lemmas = table.column("code")
        self.vectors = np.zeros((len(table), 1), np.float32)
        if source is not None:
            self.vectors = _unit(
                Embedded(table, source).vectors * (table.classes < CARDINAL)[:, None]
            )
        by_word = csr_array(
            (self.shares, (owners, self.words.values)), shape=(len(texts), len(table))
        )
        self.means = _unit(by_word @ self.vectors)

    def by_lemma(self, lemmas: Array) -> tuple[Any, Any]:
        """Return matrices of texts by ``lemmas``: of shares, and of ones."""
        columns = find(lemmas, self.lemmas[self.words.values])
        known = columns >= 0
        places = self.words.owners()[known], columns[known]
        shares = csr_array((self.shares[known], places), shape=(len(self.words), len(lemmas)))
        return shares, (shares > 0).astype(np.float32)


def _unit(vectors: Array) -> Array:
    return ratio(vectors, np.linalg.norm(vectors, axis=1)[:, None]).astype(np.float32)


class Pool:
    """The texts that are searched."""

    def __init__(self, sketches: Sketches, direction: str) -> None:
        self.sketches = sketches
        self._query_share = {"mean": 0.5, "first": 1.0, "second": 0.0}[direction]
        self._lemmas = distinct(sketches.lemmas)
        shares, ones = sketches.by_lemma(self._lemmas)
        halves = [self._query_share * ones, (1 - self._query_share) * shares]
        self._postings = (2 * _LEXICAL_WEIGHT * hstack(halves)).T.tocsr()

    def candidates(self, queries: Sketches, count: int) -> Iterator[Array]:
        """Yield, for each query, the ``count`` texts most likely to score best."""
        size = len(self.sketches.words)
        asked = hstack(queries.by_lemma(self._lemmas), format="csr")
        height = max(1, _CELLS_AT_ONCE // size)
        for top in range(0, len(queries.words), height):
            rough = queries.means[top : top + height] @ self.sketches.means.T
            shared = asked[top : top + height] @ self._postings
            for offset, row in enumerate(rough):
                part = slice(shared.indptr[offset], shared.indptr[offset + 1])
                row[shared.indices[part]] += shared.data[part]
                near = _largest(row, max(_FIRST_PASS, 4 * count))
                yield near[_largest(self._aligned(queries, top + offset, near), count)]

    def _aligned(self, queries: Sketches, query: int, near: Array) -> Array:
        pool = self.sketches
        lengths, own = pool.words.lengths[near], queries.words[query]
        owners, places = pool.words.locate(near)
        if not (len(own) and len(places)):
            return np.asarray(lengths == len(own), dtype=np.float32)
        words = pool.words.values[places]
        scores = queries.vectors[own] @ pool.vectors.take(words, axis=0).T
        scores[queries.lemmas[own, None] == pool.lemmas[words]] = 1
        np.maximum(scores, 0, out=scores)
        theirs = np.bincount(owners, scores.max(axis=0) * pool.shares[places], minlength=len(near))
        start = queries.words.starts[query]
        best = np.maximum.reduceat(scores, (np.cumsum(lengths) - lengths)[lengths > 0], axis=1)
        aligned: Array = (1 - self._query_share) * theirs
        aligned[lengths > 0] += self._query_share * (
            queries.shares[start : start + len(own)] @ best
        )
        return aligned


def _largest(values: Array, count: int) -> Array:
    """Return the positions of the ``count`` largest values. Ties go to the earliest."""
    rows = len(values) // (4 * count)
    if rows < 2:
        return np.argsort(-values, kind="stable")[:count]
    # At least `count` values reach the count-th largest of these maxima: a cheap floor.
    maxima = values[: rows * 4 * count].reshape(rows, -1).max(axis=0)
    above = np.flatnonzero(values >= np.partition(maxima, -count)[-count])
    return above[np.argsort(-values[above], kind="stable")[:count]]
