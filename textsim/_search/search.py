"""The one search under every way of finding similar texts: narrow down, score, choose."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from numbers import Real

import numpy as np

from textsim._base.arrays import Array, group_max, spans
from textsim._base.progress import progress_bar
from textsim._base.validation import check_count
from textsim._metrics.registry import MEANING
from textsim._search.candidates import Candidates, Nearest
from textsim._search.exact import ExactScore, Options, ScoresWithin
from textsim._search.neighbours import scan
from textsim._search.pool import Pool, View, places_of
from textsim._search.scored import Scored
from textsim._search.sketches import Sketcher, Sketches

BLOCK = 2048
# With as many families and queries as these, building a graph takes less time than scanning.
GRAPH_POINTS, GRAPH_QUERIES = 20_000, 1000
_SPARE_CANDIDATES = 10
# An estimate must be this far above the last score that was kept to earn a second look.
_LEAD = 0.1

# From the numbers of queries and of indexed texts to their scores.
_Score = Callable[[Array, Array], Array]


def check_limits(top_k: int, threshold: float | None) -> None:
    check_count("top_k", top_k)
    if threshold is not None and not (isinstance(threshold, Real) and 0 <= threshold <= 1):
        raise ValueError(f"threshold must be a score from 0 to 1, or None; got {threshold!r}.")


class Search:
    """In a pool of no more than ``small_pool`` families, every pair is scored."""

    def __init__(self, exact: ExactScore, small_pool: int = 0, pool: Pool | None = None) -> None:
        self.exact, self._options, self._small_pool = exact, exact.options, small_pool
        self._sketcher = Sketcher(exact.scorer, exact.options.encoder)
        self.pool = pool or Pool(self._sketcher([]))
        self._is_meaning = self._sketcher.imitates_meaning and exact.options.model is None

    def add(self, texts: Sequence[str | None]) -> range:
        blocks = self._sketched("Reading", texts)
        return self.pool.add(([texts[n] for n in rows], block) for rows, block in blocks)

    def query(self, texts: Sequence[str], top_k: int, threshold: float | None) -> Scored:
        """Return each text's best matches, in the order of the texts and then best first."""
        view, parts, threshold = self.pool.view, [], threshold or 0.0
        nearest, asked = self._nearest(view, len(texts)), np.fromiter(texts, object, len(texts))

        def score(i: Array, j: Array) -> Array:
            return self.exact(asked[i], view.texts[j])

        for rows, block in self._sketched("Searching", texts):
            filled = np.flatnonzero(block.words.lengths)
            i, j, estimates = self._estimated(view, block.take(filled), nearest, top_k, threshold)
            found = self._scored(Scored(rows[filled[i]], j, estimates), top_k, threshold, score)
            found = _with_members(view, found, asked, top_k, score)
            found = found.where(found.scores >= threshold).best()
            parts.append(found.best(top_k, self._tie_breaks(found, asked, view, top_k)))
        return Scored.joined(parts)

    def within(self, top_k: int, threshold: float | None) -> Scored:
        """Return the best matches of each text among the others. Each pair comes once, i < j."""
        view, parts, threshold = self.pool.view, [], threshold or 0.0
        score, families = ScoresWithin(view.texts, self.exact), np.flatnonzero(view.firsts >= 0)
        nearest = self._nearest(view, len(families))
        for block in self._blocks("Searching", families):
            # Every family finds itself, which takes one place.
            found = self._estimated(view, view.sketches.take(block), nearest, top_k + 1, threshold)
            found = found._replace(i=view.firsts[block[found.i]])
            parts.append(self._scored(found.where(found.i != found.j), top_k, threshold, score))
        firsts = Scored.joined(parts).both_ways().best(top_k)
        firsts = firsts.where(firsts.scores >= threshold)
        # Copies fill one another's places, so each family also keeps its own best matches.
        every = _among_members(view, firsts, top_k, score)
        found = Scored.joined([firsts.where(firsts.scores > 0), every]).both_ways()
        return found.where((found.i < found.j) & (found.scores >= threshold))

    def _blocks(self, task: str, rows: Array) -> Iterator[Array]:
        shown = self._options.progress and len(rows) > BLOCK // 8
        with progress_bar(task, total=len(rows), unit="text", show=shown) as bar:
            for start in range(0, len(rows), BLOCK):
                yield (block := rows[start : start + BLOCK])
                bar.update(len(block))

    def _sketched(self, task: str, texts: Sequence[str | None]) -> Iterator[tuple[Array, Sketches]]:
        for rows in self._blocks(task, np.arange(len(texts))):
            yield rows, self._sketcher([texts[n] or "" for n in rows])

    def _nearest(self, view: View, n_queries: int) -> Nearest:
        """Choose how to search, and bring the graph up to date if it is to be used."""
        points, is_live, graph = view.sketches.points, view.firsts >= 0, self.pool.graph
        if n_queries < GRAPH_QUERIES or is_live.sum() < max(GRAPH_POINTS, len(points) // 10):
            return partial(scan, points, is_live)
        for rows in self._blocks("Indexing", np.arange(len(graph), len(points))):
            graph.extend(points[: rows[-1] + 1])
        return partial(graph.search, is_live, n_jobs=self._options.n_jobs)

    def _estimated(
        self, view: View, queries: Sketches, nearest: Nearest, top_k: int, threshold: float
    ) -> Scored:
        """Pair queries with the first texts of families. Infinity marks what must be scored."""
        is_live, parts = view.firsts >= 0, []
        if is_live.sum() <= self._small_pool:
            i, j = np.nonzero(np.tile(is_live, (len(queries.keys), 1)))
        else:
            # A model's probability says nothing of the metric's score.
            least = threshold if self._options.model is None else 0
            parts = [
                Candidates(view.sketches, is_live, self._sketcher)(queries, nearest, top_k, least)
            ]
            own = places_of(view.sketches.keys, queries.keys)
            j = own[i := np.flatnonzero(np.append(is_live, False)[own])]
        found = Scored.joined([Scored(i, j, np.full(len(i), np.inf)), *parts]).distinct()
        return found._replace(j=view.firsts[found.j]).best()

    def _scored(self, estimates: Scored, top_k: int, threshold: float, score: _Score) -> Scored:
        """Score the likeliest pairs, and more where those disappoint."""
        is_early = (estimates.ranks() < 2 * top_k + _SPARE_CANDIDATES) | np.isinf(estimates.scores)
        i, j, _ = estimates.where(is_early)
        early = Scored(i, j, score(i, j)).best()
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
        runs = np.cumsum((found.ranks() == 0) | (np.diff(found.scores, prepend=-1) != 0))
        is_kept = np.bincount(runs, (found.ranks() < top_k) & (found.scores > 0)) > 0
        if not self._is_meaning and (tied := (is_kept & (np.bincount(runs) > 1))[runs]).any():
            meaning = replace(self.exact.scorer, metrics=(MEANING,), direction="mean")
            exact = ExactScore(meaning, Options(n_jobs=self._options.n_jobs))
            ties[tied] += exact(firsts[tied], seconds[tied])
        return ties


def _with_members(view: View, found: Scored, texts: Array, top_k: int, score: _Score) -> Scored:
    """Let a family's first few texts, and one that equals the query, follow the first."""
    members = view.members(view.families[found.j])
    rows, places = spans(members.starts + 1, np.minimum(members.lengths, top_k) - 1)
    i, j = found.i[rows], members.values[places]
    if len(crowded := np.unique(found.i[members.lengths > top_k])):
        last_to_first = members.values[::-1]
        numbers = dict(zip(view.texts[last_to_first].tolist(), last_to_first, strict=True))
        same = np.array([numbers.get(text, -1) for text in texts[crowded]])
        i, j = np.append(i, crowded[same >= 0]), np.append(j, same[same >= 0])
    return Scored.joined([found, Scored(i, j, score(i, j))]).distinct()


def _among_members(view: View, found: Scored, top_k: int, score: _Score) -> Scored:
    """Return each text's best matches, in its own family and in those that the family matched."""
    members = view.members(view.families[found.i])
    rows, places = spans(members.starts, members.lengths)
    numbers = np.flatnonzero(view.families >= 0)
    i = np.append(members.values[places], numbers)
    j = np.append(found.j[rows], view.firsts[view.families[numbers]])
    every = _with_members(view, Scored(i, j, score(i, j)), view.texts, top_k + 1, score)
    return every.where(every.i != every.j).both_ways().best(top_k)
