"""PairClassifier's default features: all the groups, and one learned column of term weights."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Self

import numpy as np

from textsim._base.arrays import Array, Ragged, spans
from textsim._base.cache import Cache
from textsim._base.validation import Pair
from textsim._features.base import check_fitted, numbered_apart
from textsim._features.engineered import (
    ALIGNMENT_GROUPS,
    SURFACE_GROUPS,
    GroupColumns,
    GroupTransformer,
)
from textsim._features.terms import TermModel, learn_terms, pair_terms, term_scores
from textsim._scores.alignment import PairBatch
from textsim._scores.rows import cache_key, compute_rows

_learned: Cache[tuple[tuple[Pair, ...], bytes], TermModel] = Cache(
    64 * 2**20, lambda key, model: 50 * len(key[0]) + 2 * model.weights.nbytes
)


class DefaultFeatures(GroupTransformer):
    """Surface and alignment features from one pass over the texts, then the term weights.

    The term weights see the labels, so ``fit_transform`` gives each row the score of a model that
    was fitted without it. It therefore differs from ``fit`` followed by ``transform``.
    """

    _groups = SURFACE_GROUPS + ALIGNMENT_GROUPS

    def _needs_fit(self) -> bool:
        return True

    def _names(self) -> list[str]:
        check_fitted(self, "terms_")
        n_scores = self.term_weights_.shape[1]
        return super()._names() + numbered_apart(["term_weights"] * n_scores)

    def _measure(self, pairs: Sequence[Pair]) -> tuple[Array, Ragged]:
        columns = self._columns()
        key = cache_key(columns.key, "terms")
        measure = partial(_columns_then_terms, columns=columns)
        rows = compute_rows(measure, pairs, key=key, n_jobs=self.n_jobs, progress=self.progress)
        width = len(columns.names())
        _, places = spans(rows.starts + width, rows.lengths - width)
        terms = Ragged.from_lengths(rows.values[places].astype(np.int64), rows.lengths - width)
        return rows.values[rows.starts[:, None] + np.arange(width)], terms

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Array:
        pairs = self._read_pairs(X, fitting=True)
        dense, terms = self._measure(pairs)
        codes = np.unique(y, return_inverse=True)[1]
        (model,) = _learned.get_many(
            self._columns().key,
            [(tuple(pairs), codes.tobytes())],
            lambda _: [learn_terms(dense, terms, codes)],
        )
        self.terms_, self.term_weights_ = model.terms.copy(), model.weights.copy()
        return np.hstack([dense, model.held_out_scores])

    def _rows(self, pairs: Sequence[Pair]) -> Array:
        check_fitted(self, "terms_")
        dense, terms = self._measure(pairs)
        return np.hstack([dense, term_scores(terms, self.terms_, self.term_weights_)])


def _columns_then_terms(pairs: Sequence[Pair], columns: GroupColumns) -> list[Array]:
    batch = PairBatch.of(pairs, columns.analyser)
    terms = pair_terms(batch, sided=columns.direction == "separate")
    return [np.concatenate([row, terms[pair]]) for pair, row in enumerate(columns.of_batch(batch))]
