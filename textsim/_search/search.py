"""The one search under every way of finding similar texts: narrow down, score, choose."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from numbers import Real
from typing import NamedTuple

import numpy as np

from textsim._base.arrays import Array, cell_numbers, distinct, find, group_max, spans
from textsim._base.progress import progress_bar
from textsim._base.validation import check_count
from textsim._metrics.registry import MEANING, METRICS
from textsim._search import candidates
from textsim._search.candidates import Scored
from textsim._search.judge import Judge
from textsim._search.neighbours import GRAPH_POINTS, GRAPH_QUERIES, scan
from textsim._search.pool import Pool, View, places_of
from textsim._search.sketches import Sketcher, Sketches

# In a pool of no more families than this, every pair is scored.
SMALL_POOL = 200
_SPARE_CANDIDATES = 10
BLOCK = 2048
# Above a high threshold, a little rare weight in common says nothing that the points do not.
_HIGH_THRESHOLD, _SHARED_IF_HIGH = 0.7, 0.2
# An estimate must be this far above the last score that was kept to earn a second look.
_LEAD = 0.1
_QUERY_SHARES = {"mean": 0.5, "first": 1.0, "second": 0.0}

Score = Callable[[Array, Array], Array]


class _Margins(NamedTuple):
    """How far the stand-ins can be trusted. Chosen on glosses, questions and product titles."""

    # How many of the nearest points are aligned, and how many above a high threshold.
    n_nearest: int
    n_nearest_if_high: int
    # A score hardly ever closes more than these shares of the gap to 1: from the cosine of the
    # two points, and from the estimate.
    cosine_gain: float
    gain: float


_MEANING_MARGINS, _WORD_MARGINS = _Margins(32, 32, 0.4, 0.2), _Margins(128, 48, 0.6, 0.5)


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
        self.pool, self.scorer, self._sketcher = Pool(sketcher), sketcher.scorer, sketcher
        self._judge, self._small_pool, self._progress = judge, small_pool, progress
        (self._metric,) = self.scorer.metrics
        self._margins = _MEANING_MARGINS if self._metric.scores_whole_texts else _WORD_MARGINS
        imitated = (MEANING, METRICS["hybrid"], METRICS["lexical"])
        # Whether estimates are on the scale of the scores, and so can rule a pair out.
        self._is_imitated = not judge.is_model and (
            self._metric in imitated or self._metric.vectors is not None
        )

    def add(self, texts: Sequence[str | None], sketches: Sketches | None = None) -> range:
        blocks = self._sketched("Reading", texts, sketches)
        return self.pool.add(([texts[n] for n in rows], block) for rows, block in blocks)

    def query(
        self,
        texts: Sequence[str],
        top_k: int,
        threshold: float | None,
        sketches: Sketches | None = None,
    ) -> Scored:
        """Return each text's best matches, in the order of the texts and then best first."""
        view, parts = self.pool.view, []
        uses_graph = self._prepare(view, len(texts))
        for rows, block in self._sketched("Searching", texts, sketches):
            filled = np.flatnonzero(block.words.lengths)
            asked = np.array([texts[n] for n in rows[filled]], dtype=object), block.take(filled)
            found = self._query(view, *asked, top_k, threshold or 0.0, uses_graph)
            parts.append(found._replace(i=rows[filled[found.i]]))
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

        own = places_of(view.sketches.keys, sketches.keys)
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
        for block in self._blocks("Searching", families):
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
        found = Scored.joined([found.where(found.scores > 0), every.best(top_k)])
        found = _both_ways(found, len(view.texts))
        return found.where((found.i < found.j) & (found.scores >= threshold))

    def _blocks(self, task: str, rows: Array) -> Iterator[Array]:
        shown = self._progress and len(rows) > BLOCK // 8
        with progress_bar(task, total=len(rows), unit="text", show=shown) as bar:
            for start in range(0, len(rows), BLOCK):
                yield (block := rows[start : start + BLOCK])
                bar.update(len(block))

    def _sketched(
        self, task: str, texts: Sequence[str | None], sketches: Sketches | None
    ) -> Iterator[tuple[Array, Sketches]]:
        for rows in self._blocks(task, np.arange(len(texts))):
            if sketches is None:
                yield rows, self._sketcher([texts[n] or "" for n in rows])
            else:
                yield rows, sketches.take(rows)

    def _prepare(self, view: View, n_queries: int) -> bool:
        """Say whether a search is large enough for the graph, and if so bring that up to date."""
        points, n_live = view.sketches.points, int((view.firsts >= 0).sum())
        if n_queries < GRAPH_QUERIES or n_live < max(GRAPH_POINTS, len(points) // 10):
            return False
        for rows in self._blocks("Indexing", np.arange(len(self.pool.graph), len(points))):
            self.pool.graph.extend(points[: rows[-1] + 1])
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
        margins, first = self._margins, _QUERY_SHARES[self.scorer.direction]
        can_prune = self._is_imitated and self.scorer.direction == "mean"
        is_high = can_prune and threshold >= _HIGH_THRESHOLD
        count = max(margins.n_nearest_if_high if is_high else margins.n_nearest, 4 * top_k)
        near = Scored(
            *self.pool.graph.search(is_live, queries.points, count)
            if uses_graph
            else scan(pool.points, is_live, queries.points, count)
        )
        sharing = candidates.sharing_rare_words(
            pool, is_live, queries, first, is_high * _SHARED_IF_HIGH
        )
        pairs = candidates.with_cosines(pool, queries, near, sharing.best(count // 3))
        pairs = pairs.where(
            (queries.kinds[pairs.i] == pool.kinds[pairs.j]) & (pairs.j != own[pairs.i])
        )
        if can_prune:
            pairs = _within_reach(pairs, threshold, margins.cosine_gain)
        if self._metric is MEANING or not self._metric.scores_whole_texts:
            matches, shares_code = candidates.aligned(pool, queries, pairs, first)
            if self._metric is MEANING:
                matches = candidates.like_meaning(pairs.scores, matches, shares_code)
            pairs = pairs._replace(scores=matches)
        if self._is_imitated:
            pairs = _within_reach(pairs, threshold, margins.gain)
        i = np.flatnonzero(np.append(is_live, False)[own])
        i = i[queries.kinds[i] == pool.kinds[own[i]]]
        return Scored.joined([pairs, Scored(i, own[i], np.full(len(i), np.inf))])

    def _scored(
        self, view: View, estimates: Scored, top_k: int, threshold: float, score: Score
    ) -> Scored:
        """Score the first text of the likeliest families, and more where those disappoint."""
        estimates = estimates._replace(j=view.firsts[estimates.j])
        is_early = (estimates.ranks() < 2 * top_k + _SPARE_CANDIDATES) | np.isinf(estimates.scores)
        i, j, _ = estimates.where(is_early)
        early = Scored(i, j, score(i, j))
        if self._metric is not MEANING or not self._is_imitated or is_early.all():
            return early
        # Only the exact score sees another amount or a negation, so look-alikes can come first.
        last = early.where((early.ranks() == top_k - 1) & (early.scores >= threshold))
        to_beat = group_max(last.i, last.scores + _LEAD, estimates.i.max() + 1)
        i, j, _ = estimates.where(~is_early & (estimates.scores > to_beat[estimates.i]))
        return Scored.joined([early, Scored(i, j, score(i, j))])

    def _tie_breaks(self, found: Scored, texts: Array, view: View, top_k: int) -> Array:
        """Among equal scores, prefer the very same text, and then the closest in meaning."""
        firsts, seconds = texts[found.i], view.texts[found.j]
        ties: Array = 2.0 * (firsts == seconds)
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


def _within_reach(pairs: Scored, threshold: float, gain: float) -> Scored:
    """Drop the pairs that would miss the threshold even if they closed this share of their gap."""
    scores = np.maximum(pairs.scores, 0)
    return pairs.where(scores + gain * (1 - scores) >= threshold)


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
