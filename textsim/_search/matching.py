"""Matching each text of one list to the best of another."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from textsim._base.extras import import_extra
from textsim._base.validation import check_text, check_texts
from textsim._search.duplicates import as_rows
from textsim._search.exact import ExactScore
from textsim._search.pool import View
from textsim._search.rarity import scorer_for
from textsim._search.scored import Scored
from textsim._search.search import Search, check_limits
from textsim._search.sketches import Sketcher

# The assignment chooses among this many matches a text, or more while there are few pairs in all.
_CHOICES, _MOST_CHOICES, _FEW_PAIRS = 5, 100, 10_000


def match(
    left: Iterable[str],
    right: Iterable[str],
    *,
    top_k: int = 1,
    threshold: float | None = None,
    one_to_one: bool = False,
    model: Any = None,
    pos_label: Any = None,
    n_jobs: int | None = None,
    progress: bool = False,
) -> Any:
    """Find the best match in ``right`` for each text of ``left``.

    The score is "meaning", with idf from ``right``. A blank text matches nothing.

    Parameters
    ----------
    left : iterable of str, or Dask Series
    right : iterable of str
    top_k : int, default 1
        How many matches to keep for each text.
    threshold : float, optional
        Keep only the matches that score at least this. Without it, even a poor best is kept.
    one_to_one : bool, default False
        Use each text of ``right`` at most once: equal texts pair off, and the others so
        that their scores add up to the most.
    model : classifier, optional
        Score the best few by this fitted model's probability of the positive label.
    pos_label, n_jobs, progress
        As in :class:`DuplicateIndex`.

    Returns
    -------
    list of (i, j, score)
        Named tuples, in the order of ``left`` and then best first. ``i`` and ``j`` are positions;
        a text with no match has no row. A Dask Series gives a lazy Dask DataFrame with these
        columns, in which ``i`` is the row's label in the Series' index.

    See Also
    --------
    DuplicateIndex : For a list that is searched again and again, or changes.
    deduplicate : For the matches within one list.

    Examples
    --------
    >>> faq = ["How do I reset my password?", "Where is my parcel?"]
    >>> [(i, j) for i, j, score in match(["package not here yet", "forgot my password"], faq)]
    [(0, 1), (1, 0)]
    """
    check_limits(top_k, threshold)
    if one_to_one and top_k != 1:
        raise ValueError(f"one_to_one gives each text one match, but top_k is {top_k}. Drop one.")
    is_lazy = hasattr(left, "__dask_graph__")
    texts = [] if is_lazy else check_texts(left, "left")
    right_side = _RightSide(check_texts(right, "right"), model, pos_label, n_jobs, progress)
    if is_lazy:
        return _match_partitions(left, right_side, top_k, threshold, one_to_one)
    if one_to_one:
        return as_rows(_assign(texts, right_side.search(), threshold, pairs_equals=model is None))
    return as_rows(right_side.search().query(texts, top_k, threshold))


class _RightSide:
    """The texts to search, which are indexed where they are first needed."""

    def __init__(
        self, texts: list[str], model: Any, pos_label: Any, n_jobs: int | None, progress: bool
    ) -> None:
        self._texts, self._progress = texts, progress
        self._options = model, pos_label, n_jobs
        self._search: Search | None = None
        # Refuse a bad model now, not later on a worker.
        ExactScore.of(scorer_for([], idf=None), *self._options)

    def search(self) -> Search:
        if self._search is None:
            scorer = scorer_for(self._texts)
            exact = ExactScore.of(scorer, *self._options)
            search = Search(Sketcher(scorer), exact, small_pool=0, progress=self._progress)
            search.add(self._texts)
            self._search = search
        return self._search

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_search": None}


def _assign(
    texts: list[str], search: Search, threshold: float | None, *, pairs_equals: bool
) -> Scored:
    """Assign the best few matches. Texts whose few were all taken then try what is left."""
    parts, top_k = [_equal_texts(texts if pairs_equals else [], search.pool.view)], _CHOICES
    search.pool.remove(parts[0].j.tolist())
    waiting = np.delete(np.arange(len(texts)), parts[0].i)
    while len(waiting) and search.pool.view.size:
        count = max(top_k, _FEW_PAIRS // max(len(waiting), _MOST_CHOICES))
        found = search.query([texts[i] for i in waiting], count, threshold)
        found = found._replace(i=waiting[found.i])
        parts.append(chosen := found.where(best_assignment(found)))
        search.pool.remove(chosen.j.tolist())
        waiting = np.setdiff1d(found.i, chosen.i)
        if len(chosen.i) < len(waiting):
            # Many copies of one text all want the same few.
            top_k = min(2 * top_k, _MOST_CHOICES)
    assigned = Scored.joined(parts)
    return assigned.where(np.argsort(assigned.i))


def _equal_texts(texts: list[str], view: View) -> Scored:
    free: dict[str, list[int]] = {}
    for j in np.flatnonzero(view.families >= 0)[::-1].tolist():
        free.setdefault(view.texts[j], []).append(j)
    pairs = [(i, free[text].pop()) for i, text in enumerate(texts) if free.get(text)]
    lefts, rights = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
    return Scored(lefts, rights, np.ones(len(pairs)))


def best_assignment(found: Scored) -> Any:
    """Mark the pairs, no two with a text in common, whose scores add up to the most."""
    (lefts, rows), (rights, columns) = (np.unique(side, return_inverse=True) for side in found[:2])
    # Each row has a column of its own that stands for no match. A cost of 0 would be no edge.
    own = np.arange(len(lefts))
    cells = np.append(rows, own), np.append(columns, len(rights) + own)
    # The solver can cycle for ever on fractions, so costs are whole numbers.
    costs = np.append(np.rint((2 - found.scores) * 2**30) - 1, np.full(len(own), 2.0**31))
    graph = csr_array(
        (costs, tuple(c.astype(np.int32) for c in cells)), (len(own), len(rights) + len(own))
    )
    _, chosen = min_weight_full_bipartite_matching(graph)
    return chosen[rows] == columns


def _match_partitions(
    left: Any, right_side: _RightSide, top_k: int, threshold: float | None, one_to_one: bool
) -> Any:
    if one_to_one:
        raise ValueError(
            "one_to_one needs all of left at once, but it is a Dask collection. Pass "
            "left.compute(), or leave one_to_one out."
        )
    if getattr(left, "ndim", None) != 1 or not hasattr(left, "to_delayed"):
        raise ValueError(
            f"left is a Dask {type(left).__name__}; expected a Series. Select its column of texts."
        )
    dask = import_extra("dask", extra="dask", purpose="Matching a Dask Series")
    frames = import_extra("dask.dataframe", extra="dask", purpose="Matching a Dask Series")
    # As one node of the graph, the right side goes to each worker once.
    shared, task = dask.delayed(right_side, traverse=False), dask.delayed(_match_partition)
    columns = {"i": left.index.dtype, "j": np.int64, "score": np.float64}
    parts = [task(part, shared, top_k, threshold) for part in left.to_delayed()]
    return frames.from_delayed(parts, meta=columns, verify_meta=False)


def _match_partition(part: Any, right_side: _RightSide, top_k: int, threshold: float | None) -> Any:
    texts = [check_text(text, f"The row {label!r} of left") for label, text in part.items()]
    i, j, scores = right_side.search().query(texts, top_k, threshold)
    return part.index[i].to_frame(index=False, name="i").assign(j=j.astype(np.int64), score=scores)
