"""The one search under every way of finding similar texts: narrow down, score, choose."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from numbers import Real

import numpy as np

from textsim._base.arrays import Array, group_max
from textsim._base.progress import progress_bar
from textsim._base.validation import check_count
from textsim._metrics.registry import MEANING
from textsim._search.candidates import Candidates
from textsim._search.exact import ExactScore, Score, ScoresWithin
from textsim._search.families import among_members, with_members
from textsim._search.neighbours import scan
from textsim._search.pool import Pool, View, places_of
from textsim._search.scored import Scored
from textsim._search.sketches import Sketcher, Sketches

BLOCK = 2048
# In a pool of no more families than this, every pair is scored.
_SMALL_POOL = 200
# With as many families and queries as these, building a graph takes less time than scanning.
GRAPH_POINTS, GRAPH_QUERIES = 20_000, 1000
_SPARE_CANDIDATES = 10
# An estimate must be this far above the last score that was kept to earn a second look.
_LEAD = 0.1


def check_limits(top_k: int, threshold: float | None) -> None:
    check_count("top_k", top_k)
    if threshold is not None and not (isinstance(threshold, Real) and 0 <= threshold <= 1):
        raise ValueError(f"threshold must be a score from 0 to 1, or None; got {threshold!r}.")


class Search:
    def __init__(
        self,
        sketcher: Sketcher,
        exact: ExactScore,
        *,
        small_pool: int = _SMALL_POOL,
        progress: bool = False,
    ) -> None:
        self.pool, self.scorer, self._sketcher = Pool(sketcher), sketcher.scorer, sketcher
        self._exact, self._small_pool, self._progress = exact, small_pool, progress
        self._is_meaning = sketcher.imitates_meaning and not exact.is_model

    def scoring_by(self, sketcher: Sketcher, exact: ExactScore) -> "Search":
        """Return a search of the same pool, for the same metric with other word weights."""
        search = Search(sketcher, exact, small_pool=self._small_pool, progress=self._progress)
        search.pool = self.pool
        return search

    def add(self, texts: Sequence[str | None]) -> range:
        blocks = self._sketched("Reading", texts)
        return self.pool.add(([texts[n] for n in rows], block) for rows, block in blocks)

    def query(self, texts: Sequence[str], top_k: int, threshold: float | None) -> Scored:
        """Return each text's best matches, in the order of the texts and then best first."""
        view, parts, threshold = self.pool.view, [], threshold or 0.0
        candidates = self._candidates(view, len(texts), top_k, threshold)
        for rows, block in self._sketched("Searching", texts):
            filled = np.flatnonzero(block.words.lengths)
            asked, block = np.array([texts[n] for n in rows[filled]], object), block.take(filled)

            def score(i: Array, j: Array, asked: Array = asked) -> Array:
                return self._exact(asked[i], view.texts[j])

            estimates = candidates(block, places_of(view.sketches.keys, block.keys))
            found = self._scored(view, estimates, top_k, threshold, score)
            found = with_members(view, found, asked, top_k, score)
            found = found.where(found.scores >= threshold)
            found = found.best(top_k, self._tie_breaks(found, asked, view, top_k))
            parts.append(found._replace(i=rows[filled[found.i]]))
        return Scored.joined(parts)

    def within(self, top_k: int, threshold: float | None) -> Scored:
        """Return the best matches of each text among the others. Each pair comes once, i < j."""
        view, parts, threshold = self.pool.view, [], threshold or 0.0
        score, families = ScoresWithin(view.texts, self._exact), np.flatnonzero(view.firsts >= 0)
        # Every family finds itself, which takes one place.
        candidates = self._candidates(view, len(families), top_k + 1, threshold)
        for block in self._blocks("Searching", families):
            i, j, estimates = candidates(view.sketches.take(block), block)
            others = Scored(view.firsts[block[i]], j, estimates).where(block[i] != j)
            parts.append(self._scored(view, others, top_k, threshold, score))
        firsts = Scored.joined(parts).both_ways().best(top_k)
        firsts = firsts.where(firsts.scores >= threshold)
        # Copies fill one another's places, so each family also keeps its own best matches.
        every = among_members(view, firsts, top_k, score)
        found = Scored.joined([firsts.where(firsts.scores > 0), every]).both_ways()
        return found.where((found.i < found.j) & (found.scores >= threshold))

    def _blocks(self, task: str, rows: Array) -> Iterator[Array]:
        shown = self._progress and len(rows) > BLOCK // 8
        with progress_bar(task, total=len(rows), unit="text", show=shown) as bar:
            for start in range(0, len(rows), BLOCK):
                yield (block := rows[start : start + BLOCK])
                bar.update(len(block))

    def _sketched(self, task: str, texts: Sequence[str | None]) -> Iterator[tuple[Array, Sketches]]:
        for rows in self._blocks(task, np.arange(len(texts))):
            yield rows, self._sketcher([texts[n] or "" for n in rows])

    def _candidates(
        self, view: View, n_queries: int, top_k: int, threshold: float
    ) -> Callable[[Sketches, Array], Scored]:
        """Choose how to search, and bring the graph up to date if it is to be used."""
        points, n_live = view.sketches.points, np.count_nonzero(view.firsts >= 0)
        nearest = partial(scan, points)
        if n_queries >= GRAPH_QUERIES and n_live >= max(GRAPH_POINTS, len(points) // 10):
            graph = self.pool.graph
            for rows in self._blocks("Indexing", np.arange(len(graph), len(points))):
                graph.extend(points[: rows[-1] + 1])
            nearest = partial(graph.search, n_jobs=self._exact.n_jobs)
        # A model's probability says nothing of the metric's score.
        least = 0 if self._exact.is_model else threshold
        found = Candidates(view, nearest, self._sketcher, top_k, least)
        return found.every if n_live <= self._small_pool else found.likely

    def _scored(
        self, view: View, estimates: Scored, top_k: int, threshold: float, score: Score
    ) -> Scored:
        """Score the first text of the likeliest families, and more where those disappoint."""
        estimates = estimates._replace(j=view.firsts[estimates.j])
        is_early = (estimates.ranks() < 2 * top_k + _SPARE_CANDIDATES) | np.isinf(estimates.scores)
        i, j, _ = estimates.where(is_early)
        early = Scored(i, j, score(i, j))
        if not self._is_meaning or is_early.all():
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
        if self._is_meaning:
            return ties
        ranks = found.ranks()
        order = np.lexsort((ranks, found.i))
        i, scores, families = found.i[order], found.scores[order], view.families[found.j[order]]
        runs = np.cumsum((np.diff(i, prepend=-1) != 0) | (np.diff(scores, prepend=-1) != 0))
        is_mixed = np.bincount(runs[1:], (np.diff(runs) == 0) & (np.diff(families) != 0)) > 0
        is_wanted = np.bincount(runs, (ranks[order] < top_k) & (scores > 0)) > 0
        if len(runs) > 1 and len(tied := order[(is_mixed & is_wanted)[runs]]):
            meaning = replace(self.scorer, metrics=(MEANING,), direction="mean")
            ties[tied] += ExactScore(meaning, True, n_jobs=self._exact.n_jobs)(
                firsts[tied], seconds[tied]
            )
        return ties
