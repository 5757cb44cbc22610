"""The exact score of the pairs that a search has narrowed down to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from textsim._base.arrays import Array, cell_numbers, distinct, find
from textsim._base.labels import declared_positive
from textsim._base.validation import Pair
from textsim._estimators.threshold import positive_index
from textsim._features.base import check_fitted
from textsim._scores.rows import RowFunction, compute_rows
from textsim._search.sketches import Sketcher

_PAIRS_AT_ONCE = 50_000

# From the numbers of queries and of indexed texts to their scores.
Score = Callable[[Array, Array], Array]


@dataclass(frozen=True)
class ExactScore:
    function: RowFunction
    is_symmetric: bool
    is_model: bool = False
    n_jobs: int | None = None

    @classmethod
    def of(cls, sketcher: Sketcher, model: Any, pos_label: Any, n_jobs: int | None) -> "ExactScore":
        scorer = sketcher.scorer
        if model is None and sketcher.encoder:
            # Its vectors are remembered in this process alone.
            return cls(sketcher.encoder.cosines, True, False, 1)
        if model is None:
            return cls(scorer, scorer.direction == "mean", False, n_jobs)
        if not hasattr(model, "predict_proba"):
            raise ValueError(
                f"model must have predict_proba, but got {model!r:.80}. Pass a fitted "
                "PairClassifier, such as textsim.load_pretrained()."
            )
        check_fitted(model, "classes_")
        column = positive_index(model.classes_, declared_positive(model, pos_label))
        is_symmetric = getattr(model, "task", None) == "paraphrase"
        return cls(partial(_probabilities, model, column), is_symmetric, True, n_jobs)

    def __call__(self, firsts: Array, seconds: Array) -> Array:
        """Score two arrays of texts, row by row."""
        scores = np.empty(len(firsts))
        for start in range(0, len(scores), _PAIRS_AT_ONCE):
            block = slice(start, start + _PAIRS_AT_ONCE)
            pairs = list(zip(firsts[block].tolist(), seconds[block].tolist(), strict=True))
            scores[block] = compute_rows(self.function, pairs, key=None, n_jobs=self.n_jobs).values
        return scores

    def either_way(self, firsts: Array, seconds: Array) -> Array:
        """Score pairs in which neither text has a claim to be the first."""
        scores = self(firsts, seconds)
        return scores if self.is_symmetric else np.maximum(scores, self(seconds, firsts))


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
