"""The exact score of the pairs that a search has narrowed down to."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from textsim._base.arrays import Array, cell_numbers, distinct, find
from textsim._base.labels import declared_positive
from textsim._base.validation import Pair
from textsim._estimators.threshold import positive_index
from textsim._features.base import check_fitted
from textsim._scores.rows import RowFunction, compute_rows
from textsim._scores.scorer import TextScorer
from textsim._search.encoders import Encoder

_PAIRS_AT_ONCE = 50_000


class Options(NamedTuple):
    model: Any = None
    encoder: Encoder | None = None
    pos_label: Any = None
    n_jobs: int | None = None
    progress: bool = False


class ExactScore:
    """A model's probability, or else an encoder's cosine, or else the metric's score."""

    def __init__(self, scorer: TextScorer, options: Options) -> None:
        self.scorer, self.options, self._jobs = scorer, options, options.n_jobs
        self._function: RowFunction = scorer
        self._is_symmetric = scorer.direction == "mean"
        if (model := options.model) is not None:
            if not hasattr(model, "predict_proba"):
                raise ValueError(
                    f"model must have predict_proba, but got {model!r:.80}. Pass a fitted "
                    "PairClassifier, such as textsim.load_pretrained()."
                )
            check_fitted(model, "classes_")
            column = positive_index(model.classes_, declared_positive(model, options.pos_label))
            self._function = partial(_probabilities, model, column)
            self._is_symmetric = getattr(model, "task", None) == "paraphrase"
        elif options.encoder:
            # Its vectors are remembered in this process alone.
            self._function, self._jobs = options.encoder.cosines, 1

    def __call__(self, firsts: Array, seconds: Array) -> Array:
        """Score two arrays of texts, row by row."""
        scores = np.empty(len(firsts))
        for start in range(0, len(scores), _PAIRS_AT_ONCE):
            block = slice(start, start + _PAIRS_AT_ONCE)
            pairs = list(zip(firsts[block].tolist(), seconds[block].tolist(), strict=True))
            scores[block] = compute_rows(self._function, pairs, key=None, n_jobs=self._jobs).values
        return scores

    def either_way(self, firsts: Array, seconds: Array) -> Array:
        """Score pairs in which neither text has a claim to be the first."""
        scores = self(firsts, seconds)
        return scores if self._is_symmetric else np.maximum(scores, self(seconds, firsts))


class ScoresWithin:
    """Scores pairs within one pool, each once, whichever of its texts found the other."""

    def __init__(self, texts: Array, exact: ExactScore) -> None:
        self._texts, self._exact = texts, exact
        self._keys, self._scores = np.empty(0, dtype=np.int64), np.empty(0)

    def __call__(self, i: Array, j: Array) -> Array:
        wanted = cell_numbers(np.minimum(i, j), np.maximum(i, j), len(self._texts))
        new = distinct(wanted[(find(self._keys, wanted) < 0) & (self._texts[i] != self._texts[j])])
        firsts, seconds = np.divmod(new, max(len(self._texts), 1))
        scores = self._exact.either_way(self._texts[firsts], self._texts[seconds])
        places = self._keys.searchsorted(new)
        self._keys = np.insert(self._keys, places, new)
        self._scores = np.insert(self._scores, places, scores)
        # Only copies are not there. They score 1 even by a model, which keeps them in one group.
        known: Array = np.append(self._scores, 1.0)[find(self._keys, wanted)]
        return known


def _probabilities(model: Any, column: int, pairs: Sequence[Pair]) -> Array:
    return np.asarray(model.predict_proba(pairs), dtype=np.float64)[:, [column]]
