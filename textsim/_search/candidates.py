"""Narrowing a pool to the few families that are worth an exact score."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from textsim._base.arrays import Array
from textsim._metrics.registry import MEANING, METRICS
from textsim._search import estimates
from textsim._search.pool import View
from textsim._search.scored import Scored
from textsim._search.sketches import Sketcher, Sketches

# Above a high threshold, a little rare weight in common says nothing that the points do not.
_HIGH_THRESHOLD, _SHARED_IF_HIGH = 0.7, 0.2
_MATCHES_SHARE = 0.38
_QUERY_SHARES = {"mean": 0.5, "first": 1.0, "second": 0.0}


class _Margins(NamedTuple):
    """How far the stand-ins can be trusted. Chosen on glosses, questions and product titles."""

    # How many of the nearest points are aligned, and how many above a high threshold.
    n_nearest: int
    n_nearest_if_high: int
    # A score hardly ever closes more than these shares of the gap to 1: from the cosine of the
    # two points, and from the estimate.
    cosine_gain: float
    gain: float


_MEANING_MARGINS, _WORD_MARGINS = _Margins(32, 32, 0.4, 0.2), _Margins(192, 48, 0.6, 0.57)


class Candidates:
    """Finds the candidates of one search. An infinite estimate means that a pair must be scored."""

    def __init__(
        self,
        view: View,
        nearest: Callable[[Array, Array, int], Scored],
        sketcher: Sketcher,
        top_k: int,
        threshold: float,
    ) -> None:
        self._pool, self._is_live, self._nearest = view.sketches, view.firsts >= 0, nearest
        scorer, self._is_meaning = sketcher.scorer, sketcher.imitates_meaning
        (self._metric,), self._first = scorer.metrics, _QUERY_SHARES[scorer.direction]
        self._margins = _MEANING_MARGINS if self._metric.scores_whole_texts else _WORD_MARGINS
        imitated = (MEANING, METRICS["hybrid"], METRICS["lexical"])
        # Only estimates on the scale of the scores can rule a pair out, and cosines have no sides.
        self._threshold = threshold if self._metric in imitated or self._metric.vectors else 0.0
        self._cosine_threshold = self._threshold if scorer.direction == "mean" else 0.0
        self._is_high = self._cosine_threshold >= _HIGH_THRESHOLD
        count = self._margins.n_nearest_if_high if self._is_high else self._margins.n_nearest
        self._count = max(count, 4 * top_k)

    def every(self, queries: Sketches, own: Array) -> Scored:
        live = np.flatnonzero(self._is_live)
        return _certain(np.arange(len(own)).repeat(len(live)), np.tile(live, len(own)))

    def likely(self, queries: Sketches, own: Array) -> Scored:
        """``own`` gives each query's own family, or -1."""
        pool, pairs = self._pool, self._near(queries)
        pairs = pairs.where(pairs.j != own[pairs.i])
        if self._cosine_threshold > (gain := self._margins.cosine_gain):
            pairs = pairs.where(self._reach(queries, pairs, gain) >= self._cosine_threshold)
        if self._is_meaning or not self._metric.scores_whole_texts:
            matches = estimates.aligned(pool, queries, pairs, self._first)
            share = _MATCHES_SHARE if self._is_meaning else 1.0
            pairs = pairs._replace(scores=share * matches + (1 - share) * pairs.scores)
        pairs = pairs.where(self._reach(queries, pairs, self._margins.gain) >= self._threshold)
        i = np.flatnonzero(np.append(self._is_live, False)[own])
        return Scored.joined([self._lifted(queries, pairs), _certain(i, own[i])])

    def _near(self, queries: Sketches) -> Scored:
        """Return the cosines with the nearest points, and with texts that share rare words."""
        pool, is_live, count = self._pool, self._is_live, self._count
        near = self._nearest(is_live, queries.points, count)
        least = self._is_high * _SHARED_IF_HIGH
        sharing = estimates.sharing_rare_words(pool, is_live, queries, self._first, least)
        return estimates.with_cosines(pool, queries, near, sharing.best(count // 3))

    def _lifted(self, queries: Sketches, pairs: Scored) -> Scored:
        if self._is_meaning:
            return estimates.lifted_like_meaning(self._pool, queries, pairs)
        return pairs

    def _reach(self, queries: Sketches, pairs: Scored, gain: float) -> Array:
        reach: Array = gain + (1 - gain) * np.maximum(self._lifted(queries, pairs).scores, 0)
        return reach


def _certain(i: Array, j: Array) -> Scored:
    return Scored(i, j, np.full(len(i), np.inf))
