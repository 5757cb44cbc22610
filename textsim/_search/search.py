"""The one search under every way of finding similar texts: narrow down, score, choose."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from textsim._base.arrays import Array, cell_numbers, distinct, find, group_max, spans
from textsim._base.progress import progress_bar
from textsim._base.validation import check_count
from textsim._metrics.registry import MEANING, METRICS
from textsim._search import candidates
from textsim._search.candidates import Scored
from textsim._search.judge import Judge
from textsim._search.neighbours import GRAPH_POINTS, GRAPH_QUERIES, scan
from textsim._search.pool import TEXTS_AT_ONCE, Pool, View
from textsim._search.sketches import Sketcher, Sketches

# In a pool of no more families than this, every pair is scored.
SMALL_POOL = 200
# How many families are aligned: for their points, and for their rare words.
_NEAREST, _SHARING = 100, 30
_SPARE_CANDIDATES = 10
# A score hardly ever closes more than this share of the gap between its estimate and 1.
_GAIN = 0.35
# Nor does it exceed the cosine of the two points by more than this.
_COSINE_SLACK = 0.4
# An estimate must be this far above the last score that was kept to earn a second look.
_LEAD = 0.1
_QUERY_SHARES = {"mean": 0.5, "first": 1.0, "second": 0.0}

Score = Callable[[Array, Array], Array]


def check_limits(top_k: int, threshold: float | None) -> None:
    check_count("top_k", top_k)
    if threshold is not None and not (isinstance(threshold, Real) and 0 <= threshold <= 1):
        raise ValueError(f"threshold must be a score from 0 to 1, or None; got {threshold!r}.")


class Search:
    def __init__(
        self,
        sketcher: Sketcher,
        judge: Judge,
        *,
        small_pool: int = SMALL_POOL,
        progress: bool = False,
    ) -> None:
        self.pool, self.scorer = Pool(sketcher), sketcher.scorer
        self._judge, self._small_pool, self._progress = judge, small_pool, progress
        (self._metric,) = self.scorer.metrics
        imitated = (MEANING, METRICS["hybrid"], METRICS["lexical"])
        # Whether estimates are on the scale of the scores, and so can rule a pair out.
        self._is_imitated = not judge.is_model and (
            self._metric in imitated or self._metric.vectors is not None
        )

    def add(self, texts: Sequence[str | None]) -> range:
        return self.pool.add(texts, progress=self._progress)

    def query(self, texts: Sequence[str], top_k: int, threshold: float | None) -> Scored:
        """Return each text's best matches, in the order of the texts and then best first."""
        view, parts = self.pool.view, []
        uses_graph = self._prepare(view, len(texts))
        for block in self._blocks(np.arange(len(texts))):
            sketches, _ = self.pool.sketcher(own := [texts[n] for n in block])
            filled = np.flatnonzero(sketches.words.lengths)
            asked = np.array(own, dtype=object)[filled], sketches.take(filled)
            found = self._query(view, *asked, top_k, threshold or 0.0, uses_graph)
            parts.append(found._replace(i=block[filled[found.i]]))
        return Scored.joined(parts)

    def _query(
        self,
        view: View,
        texts: Array,
        sketches: Sketches,
        top_k: int,
        threshold: float,
        uses_graph: bool,
    ) -> Scored:
        def score(i: Array, j: Array) -> Array:
            return self._judge(texts[i], view.texts[j])

        own = view.families_of(sketches.keys)
        estimates = self._estimates(view, sketches, own, top_k, threshold, uses_graph)
        found = self._scored(view, estimates, top_k, threshold, score)
        found = _with_members(view, found, texts, top_k, score)
        found = found.where(found.scores >= threshold)
        return found.best(top_k, self._tie_breaks(found, texts, view, top_k))

    def within(self, top_k: int, threshold: float | None) -> Scored:
        """Return the best matches of each text among the others. Each pair comes once, i < j."""
        view, parts, threshold = self.pool.view, [], threshold or 0.0
        score = _Remembered(view.texts, self._judge)
        families = np.flatnonzero(view.firsts >= 0)
        uses_graph = self._prepare(view, len(families))
        for block in self._blocks(families):
            # Every family finds itself, which takes one place.
            sketches = view.sketches.take(block)
            estimates = self._estimates(view, sketches, block, top_k + 1, threshold, uses_graph)
            estimates = estimates._replace(i=view.firsts[block[estimates.i]])
            others = estimates.where(view.firsts[estimates.j] != estimates.i)
            parts.append(self._scored(view, others, top_k, threshold, score))
        found = _both_ways(Scored.joined(parts), len(view.texts)).best(top_k)

        # Copies fill one another's places, so each family also keeps its own best matches.
        members = view.members(view.families[found.i])
        rows, places = spans(members.starts, members.lengths)
        every = Scored(members.values[places], found.j[rows], found.scores[rows])
        changed = np.flatnonzero(every.i != found.i[rows])
        every.scores[changed] = score(every.i[changed], every.j[changed])
        numbers = np.flatnonzero(view.families >= 0)
        firsts = view.firsts[view.families[numbers]]
        own = Scored(numbers, firsts, score(numbers, firsts))
        every = _with_members(view, Scored.joined([every, own]), view.texts, top_k + 1, score)
        every = _both_ways(every.where(every.i != every.j), len(view.texts))
        found = Scored.joined([found, every.best(top_k)])
        found = _both_ways(found, len(view.texts))
        return found.where((found.i < found.j) & (found.scores >= threshold))

    def _blocks(self, rows: Array) -> Iterator[Array]:
        with self._bar("Searching", len(rows)) as bar:
            for start in range(0, len(rows), TEXTS_AT_ONCE // 4):
                yield (block := rows[start : start + TEXTS_AT_ONCE // 4])
                bar.update(len(block))

    def _bar(self, description: str, total: int) -> Any:
        return progress_bar(description, total=total, unit="text", show=self._progress)

    def _prepare(self, view: View, n_queries: int) -> bool:
        """Say whether a search is large enough for the graph, and if so bring that up to date."""
        points, n_live = view.sketches.points, int((view.firsts >= 0).sum())
        if n_queries < GRAPH_QUERIES or n_live < max(GRAPH_POINTS, len(points) // 10):
            return False
        done = len(self.pool.graph)
        with self._bar("Indexing", len(points) - done) as bar:
            for start in range(done, len(points), TEXTS_AT_ONCE):
                self.pool.graph.extend(points[: start + TEXTS_AT_ONCE])
                bar.update(min(TEXTS_AT_ONCE, len(points) - start))
        return True

    def _estimates(
        self,
        view: View,
        queries: Sketches,
        own: Array,
        top_k: int,
        threshold: float,
        uses_graph: bool,
    ) -> Scored:
        """Return the families that each query may match. An infinite estimate must be scored."""
        pool, is_live = view.sketches, view.firsts >= 0
        if is_live.sum() <= self._small_pool:
            live = np.flatnonzero(is_live)
            i, j = np.arange(len(own)).repeat(len(live)), np.tile(live, len(own))
            return Scored(i, j, np.full(len(i), np.inf)).where(queries.kinds[i] == pool.kinds[j])
        count, first = max(_NEAREST, 4 * top_k), _QUERY_SHARES[self.scorer.direction]
        near = Scored(
            *self.pool.graph.search(is_live, queries.points, count)
            if uses_graph
            else scan(pool.points, is_live, queries.points, count)
        )
        sharing = candidates.sharing_rare_words(pool, is_live, queries, first)
        has_own = np.flatnonzero(np.append(is_live, False)[own])
        more = [sharing.best(_SHARING), Scored(has_own, own[has_own], has_own)]
        pairs = candidates.with_cosines(pool, queries, near, Scored.joined(more))
        pairs = pairs.where(queries.kinds[pairs.i] == pool.kinds[pairs.j])
        if self._is_imitated and self.scorer.direction == "mean" and threshold > _COSINE_SLACK:
            pairs = pairs.where(pairs.scores >= threshold - _COSINE_SLACK)
        if self._metric is MEANING or not self._metric.scores_whole_texts:
            matches, shares_code = candidates.aligned(pool, queries, pairs, first)
            if self._metric is MEANING:
                matches = candidates.like_meaning(pairs.scores, matches, shares_code)
            pairs = pairs._replace(scores=matches)
        pairs.scores[pairs.j == own[pairs.i]] = np.inf
        return pairs

    def _scored(
        self, view: View, estimates: Scored, top_k: int, threshold: float, score: Score
    ) -> Scored:
        """Score the first text of the likeliest families, and more where those disappoint."""
        if self._is_imitated:
            estimates = estimates.where(estimates.scores >= (threshold - _GAIN) / (1 - _GAIN))
        estimates = estimates._replace(j=view.firsts[estimates.j])
        is_early = (estimates.ranks() < 2 * top_k + _SPARE_CANDIDATES) | np.isinf(estimates.scores)
        i, j, _ = estimates.where(is_early)
        early = Scored(i, j, score(i, j))
        if self._metric is not MEANING or not self._is_imitated or is_early.all():
            return early
        # Only the exact score sees another amount or a negation, so look-alikes can come first.
        last = early.where(early.ranks() == top_k - 1)
        to_beat = np.maximum(group_max(last.i, last.scores, estimates.i.max() + 1), threshold)
        i, j, _ = estimates.where(~is_early & (estimates.scores > to_beat[estimates.i] + _LEAD))
        return Scored.joined([early, Scored(i, j, score(i, j))])

    def _tie_breaks(self, found: Scored, texts: Array, view: View, top_k: int) -> Array:
        """Among equal scores, prefer the very same text, and then the closest in meaning."""
        firsts, seconds = texts[found.i], view.texts[found.j]
        ties = 2.0 * (firsts == seconds)
        if self._metric is MEANING and not self._judge.is_model:
            return ties
        ranks = found.ranks()
        order = np.lexsort((ranks, found.i))
        i, scores, families = found.i[order], found.scores[order], view.families[found.j[order]]
        runs = np.cumsum((np.diff(i, prepend=-1) != 0) | (np.diff(scores, prepend=-1) != 0))
        is_mixed = np.bincount(runs[1:], (np.diff(runs) == 0) & (np.diff(families) != 0)) > 0
        is_wanted = np.bincount(runs, (ranks[order] < top_k) & (scores > 0)) > 0
        if len(runs) > 1 and len(tied := order[(is_mixed & is_wanted)[runs]]):
            meaning = Judge(replace(self.scorer, metrics=(MEANING,), direction="mean"), True)
            ties[tied] += meaning(firsts[tied], seconds[tied])
        return ties


class _Remembered:
    """Scores pairs within one pool, each once, whichever of its texts found the other."""

    def __init__(self, texts: Array, judge: Judge) -> None:
        self._texts, self._judge = texts, judge
        self._keys, self._scores = np.empty(0, dtype=np.int64), np.empty(0)

    def __call__(self, i: Array, j: Array) -> Array:
        wanted = cell_numbers(np.minimum(i, j), np.maximum(i, j), len(self._texts))
        new = distinct(wanted[(find(self._keys, wanted) < 0) & (i != j)])
        firsts, seconds = np.divmod(new, max(len(self._texts), 1))
        scores = self._judge.either_way(self._texts[firsts], self._texts[seconds])
        places = self._keys.searchsorted(new)
        self._keys = np.insert(self._keys, places, new)
        self._scores = np.insert(self._scores, places, scores)
        known: Array = np.append(self._scores, 1.0)[find(self._keys, wanted)]
        return known


def _both_ways(found: Scored, size: int) -> Scored:
    """Return each pair once in each order."""
    both = Scored.joined([found, Scored(found.j, found.i, found.scores)])
    return both.where(np.unique(cell_numbers(both.i, both.j, size), return_index=True)[1])


def _with_members(view: View, found: Scored, texts: Array, top_k: int, score: Score) -> Scored:
    """Let a family's first few texts, and one that equals the query, follow the first."""
    members = view.members(view.families[found.j])
    rows, places = spans(members.starts + 1, np.minimum(members.lengths, top_k) - 1)
    i, j = found.i[rows], members.values[places]
    if len(crowded := np.flatnonzero(members.lengths > top_k)):
        last_to_first = members.values[::-1]
        numbers = dict(zip(view.texts[last_to_first].tolist(), last_to_first, strict=True))
        same = np.array([numbers.get(text, -1) for text in texts[found.i[crowded]]])
        is_left_out = (same > members.values[members.starts[crowded] + top_k - 1]) & (
            view.families[same] == view.families[found.j[crowded]]
        )
        i, j = np.append(i, found.i[crowded[is_left_out]]), np.append(j, same[is_left_out])
    return Scored.joined([found, Scored(i, j, score(i, j))])
