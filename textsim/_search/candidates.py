"""Narrowing a pool to the few families that are worth an exact score, by ever closer estimates."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from textsim._base.arrays import Array, Packing, Ragged, distinct, find, run_starts
from textsim._metrics.registry import MEANING, METRICS
from textsim._scores.meaning import CODE_LIFT, length_powers
from textsim._search.scored import Scored
from textsim._search.sketches import UNIT, Sketcher, Sketches

# So many of the nearest points are aligned, and so many above a high threshold. A score hardly ever
# closes more than the next two shares of its gap to 1: from the points' cosine, and from the
# estimate. Chosen on glosses, questions and product titles.
_MEANING_MARGINS, _WORD_MARGINS = (32, 32, 0.4, 0.2), (192, 48, 0.6, 0.57)
# Above a high threshold, a little rare weight in common says nothing that the points do not.
_HIGH_THRESHOLD, _SHARED_IF_HIGH = 0.7, 0.2
# A lemma in more texts than this finds too many to tell apart.
_RARE = 100
# A sketch leaves out function words and repeats.
_TOKENS_A_WORD = 1.4
_MATCHES_SHARE, _QUERY_SHARES = 0.38, {"mean": 0.5, "first": 1.0, "second": 0.0}
_PAIRS_AT_ONCE, _QUERY_AND_CODE = 4096, Packing(32)

# From the queries' points, and how many each wants, to their nearest.
Nearest = Callable[[Array, int], Scored]


class Candidates:
    def __init__(self, pool: Sketches, is_live: Array, sketcher: Sketcher) -> None:
        self._pool, self._is_live, self._is_meaning = pool, is_live, sketcher.imitates_meaning
        # The share of a score that is the query's side.
        (self._metric,), self._ours = (
            sketcher.scorer.metrics,
            _QUERY_SHARES[sketcher.scorer.direction],
        )

    def __call__(self, queries: Sketches, nearest: Nearest, top_k: int, least: float) -> Scored:
        """Estimate the pairs that may be among the best, and may reach the least score."""
        is_whole = self._metric.scores_whole_texts
        count, count_if_high, cosine_gain, gain = _MEANING_MARGINS if is_whole else _WORD_MARGINS
        # Only estimates on the scale of the scores can rule a pair out, and cosines have no sides.
        imitated = (MEANING, METRICS["hybrid"], METRICS["lexical"])
        least = least if self._metric in imitated or self._metric.vectors else 0.0
        least_cosine = least if self._ours == _QUERY_SHARES["mean"] else 0.0
        is_high = least_cosine >= _HIGH_THRESHOLD
        count = max(count_if_high if is_high else count, 4 * top_k)
        sharing = self._sharing_rare_words(queries)
        sharing = sharing.where(sharing.scores >= is_high * _SHARED_IF_HIGH).best(count // 3)
        pairs = Scored.joined([nearest(queries.points, count), sharing]).distinct()
        pairs = pairs._replace(scores=self._cosines(queries, pairs))
        if least_cosine > cosine_gain:
            pairs = pairs.where(_reach(self._lifted(queries, pairs), cosine_gain) >= least_cosine)
        if self._is_meaning or not is_whole:
            share, matches = (
                _MATCHES_SHARE if self._is_meaning else 1,
                self._aligned(queries, pairs),
            )
            pairs = pairs._replace(scores=share * matches + (1 - share) * pairs.scores)
        scores = self._lifted(queries, pairs)
        return pairs._replace(scores=scores).where(_reach(scores, gain) >= least)

    def _sharing_rare_words(self, queries: Sketches) -> Scored:
        """Score pairs by the share of their weight that lies in rare words of both."""
        lemmas = distinct(queries.vocabulary.lemmas[queries.words.values])

        def by_lemma(texts: Sketches, is_counted: Array) -> list[csr_array]:
            columns = find(lemmas, texts.vocabulary.lemmas)
            places = np.flatnonzero((columns >= 0)[texts.words.values])
            rows = texts.words.starts.searchsorted(places, side="right") - 1
            places, rows = places[is_counted[rows]], rows[is_counted[rows]]
            cells = rows, columns[texts.words.values[places]]
            both = texts.shares[places], np.ones(len(places))
            return [csr_array((own, cells), (len(is_counted), len(lemmas))) for own in both]

        (shares, uses), ours = by_lemma(self._pool, self._is_live), self._ours
        rare = np.flatnonzero(uses.sum(axis=0) <= _RARE)
        own_shares, own_uses = (own[:, rare] for own in by_lemma(queries, queries.lengths > 0))
        shared = ours * own_shares @ uses[:, rare].T + (1 - ours) * own_uses @ shares[:, rare].T
        shared = shared.tocoo()
        return Scored(shared.row.astype(np.intp), shared.col.astype(np.intp), shared.data)

    def _cosines(self, queries: Sketches, pairs: Scored) -> Array:
        products = np.empty(len(pairs.i))
        for start in range(0, len(products), _PAIRS_AT_ONCE):
            block = slice(start, start + _PAIRS_AT_ONCE)
            first, second = queries.points[pairs.i[block]], self._pool.points[pairs.j[block]]
            products[block] = np.einsum("ij,ij->i", first, second, dtype=np.int32)
        return np.asarray(products / (queries.lengths[pairs.i] * self._pool.lengths[pairs.j]))

    def _aligned(self, queries: Sketches, pairs: Scored) -> Array:
        """Return the mean best match of each pair's words. Pairs are in their queries' order."""
        pool = self._pool
        owners, places = pool.words.locate(pairs.j)
        theirs = Ragged.from_lengths(pool.words.values[places], pool.words.lengths[pairs.j])
        lemmas, vectors = pool.vocabulary.lemmas[theirs.values], pool.vocabulary.vectors
        ours, best = np.zeros(len(theirs)), np.zeros(len(places))
        bounds = np.append(theirs.starts, len(places))
        for start, stop in pairwise([*run_starts(pairs.i).tolist(), len(theirs)]):
            query, part = pairs.i[start], slice(bounds[start], bounds[stop])
            own = queries.words[query]
            cells = queries.vocabulary.vectors[own].astype(np.float32) @ (
                vectors.take(theirs.values[part], axis=0).astype(np.float32).T
            )
            cells[queries.vocabulary.lemmas[own, None] == lemmas[part]] = UNIT**2
            best[part] = cells.max(axis=0)
            maxima = np.maximum.reduceat(cells, theirs.starts[start:stop] - part.start, axis=1)
            shares = queries.shares[queries.words.starts[query] :][: len(own)]
            ours[start:stop] = np.einsum("w,wp->p", shares, np.maximum(maxima, 0), dtype=np.float64)
        others = np.bincount(owners, np.maximum(best, 0) * pool.shares[places], len(theirs))
        return np.asarray((self._ours * ours + (1 - self._ours) * others) / UNIT**2)

    def _lifted(self, queries: Sketches, pairs: Scored) -> Array:
        """Raise scores as "meaning" does: those of long texts, and of texts that share a code."""
        if not self._is_meaning:
            return pairs.scores
        pool, words = self._pool, queries.words
        sizes = _TOKENS_A_WORD * (words.lengths[pairs.i] + pool.words.lengths[pairs.j]) / 2
        scores: Array = np.maximum(pairs.scores, 0) ** np.minimum(length_powers(sizes), 1)
        rows, places = pool.words.locate(pairs.j)
        theirs = pool.vocabulary.codes[pool.words.values[places]]
        rows, theirs = rows[theirs > 0], theirs[theirs > 0]
        ours = _QUERY_AND_CODE.pack(words.owners(), queries.vocabulary.codes[words.values])
        sharing = rows[find(distinct(ours), _QUERY_AND_CODE.pack(pairs.i[rows], theirs)) >= 0]
        scores[sharing] += (1 - scores[sharing]) * CODE_LIFT
        return scores


def _reach(estimates: Array, gain: float) -> Array:
    return np.asarray(gain + (1 - gain) * np.maximum(estimates, 0))
