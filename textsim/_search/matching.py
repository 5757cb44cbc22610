"""Matching each row of one list to the best of another."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from textsim._base.arrays import Array
from textsim._base.extras import import_extra
from textsim._base.validation import check_text
from textsim._search.duplicates import Duplicate
from textsim._search.encoders import Encoder
from textsim._search.exact import Options
from textsim._search.linking import Linker, Shortlists
from textsim._search.rows import Row, Rows, cell_text, is_id, rows_of
from textsim._search.scored import Scored
from textsim._search.search import check_limits

# The assignment chooses among this many matches a text, or more while there are few pairs in all.
_CHOICES, _MOST_CHOICES, _FEW_PAIRS = 5, 100, 10_000
# top_k, threshold and one_to_one.
_Limits = tuple[int, float, bool]


class Match(Duplicate):
    """It unpacks as ``i, j, score``, and also has its ``margin``."""

    margin: float


def match(
    left: Any,
    right: Any,
    *,
    top_k: int = 1,
    threshold: float | None = None,
    one_to_one: bool = False,
    within: tuple[Any, Any] | None = None,
    model: Any = None,
    encoder: Any = None,
    pos_label: Any = None,
    n_jobs: int | None = None,
    progress: bool = False,
) -> Any:
    """Find the best match in ``right`` for each text or record of ``left``.

    The score is "meaning", with idf from ``right``. Names are also compared word by word, which
    sees through acronyms, numerals and legal forms. A blank row matches nothing.

    Parameters
    ----------
    left : iterable of str, frame, list of dicts or tuples, or Dask Series or DataFrame
    right : iterable of str, frame, or list of dicts or tuples
        Records are compared field by field if both sides have the same fields, and otherwise as
        their cells joined. A column named like an id is left out.
    top_k : int, default 1
        How many matches to keep for each row.
    threshold : float, optional
        Keep only the matches that score at least this. Without it, even a poor best is kept.
    one_to_one : bool, default False
        Use each row of ``right`` at most once: equal rows pair off, and the others so
        that their scores add up to the most.
    within : (left_keys, right_keys), optional
        A key for each row of either side, such as its country. Rows match only if their keys are
        equal, but for case and spacing, and not blank.
    model : classifier, optional
        Score the best few by this fitted model's probability of the positive label.
    encoder, pos_label, n_jobs, progress
        As in :class:`DuplicateIndex`.

    Returns
    -------
    list of (i, j, score)
        Named tuples, in the order of ``left`` and then best first. ``i`` and ``j`` are positions;
        a text with no match has no row. A row's ``margin`` is its score less that of the best
        other match for ``i``. A Dask collection gives a lazy Dask DataFrame with these four
        columns, in which ``i`` is the row's label in the index.

    See Also
    --------
    DuplicateIndex : For a list that is searched again and again, or changes.
    deduplicate : For the matches within one list.

    Examples
    --------
    >>> faq = ["How do I reset my password?", "Where is my parcel?"]
    >>> [(i, j) for i, j, score in match(["package not here yet", "forgot my password"], faq)]
    [(0, 1), (1, 0)]
    >>> [(row.j, row.margin > 0.1) for row in match(["GE"], ["GEICO", "General Electric Co."])]
    [(1, True)]
    """
    check_limits(top_k, threshold)
    if one_to_one and top_k != 1:
        raise ValueError(f"one_to_one gives each text one match, but top_k is {top_k}. Drop one.")
    if not (within is None or (isinstance(within, tuple | list) and len(within) == 2)):
        raise ValueError(f"within must be (left_keys, right_keys); got {within!r:.60}.")
    left_keys, right_keys = (None, None) if within is None else within
    theirs = rows_of(right, "right", is_id)
    options = Options(model, Encoder.of(encoder), pos_label, n_jobs, progress)
    linker = Linker(theirs, _keys(right_keys, theirs, "right"), options)
    limits = top_k, threshold or 0.0, one_to_one
    if hasattr(left, "__dask_graph__"):
        return _match_partitions(left, left_keys, linker, limits)
    found, margins = _matched(left, left_keys, linker, limits)
    rows = list(map(Match, *(column.tolist() for column in found)))
    for row, margin in zip(rows, margins.tolist(), strict=True):
        row.margin = margin
    return rows


def _keys(given: Any, rows: Rows, side: str) -> list[Row]:
    if given is None:
        return [("all",)] * len(rows.cells)
    is_sequence = hasattr(given, "__iter__") and not isinstance(given, str | dict | set)
    if is_sequence and hasattr(given, "columns"):
        given = rows_of(given, "within", lambda *_: False).cells
    keys = [key if isinstance(key, tuple) else (key,) for key in given] if is_sequence else []
    if not is_sequence or len(keys) != len(rows.cells):
        raise ValueError(
            f"within needs a key for each of the {len(rows.cells):,} rows of {side}, but has "
            f"{f'{len(keys):,}' if is_sequence else f'{given!r:.60}'}. Pass a column's values."
        )
    return [tuple(" ".join(cell_text(part).casefold().split()) for part in key) for key in keys]


def _matched(given: Any, keys: Any, linker: Linker, limits: _Limits) -> tuple[Scored, Array]:
    """Return the matches, and their margins."""
    (top_k, threshold, one_to_one), left = limits, rows_of(given, "left", is_id)
    parts, rivals, cells = [], [], linker.comparable(left)
    for rows, lists in linker.groups(_keys(keys, left, "left")):
        rivals.append(best := lists.query(cells, rows, top_k + 1))
        best = best.where((best.ranks() < top_k) & (best.scores >= threshold))
        parts.append(_assign(cells, rows, lists, threshold) if one_to_one else best)
    found, others = Scored.joined(parts), Scored.joined(rivals).best()
    found, size = found.where(np.argsort(found.i, kind="stable")), len(left.cells)
    first, second = (others.where(others.ranks() == n) for n in (0, 1))
    leaders, bests = np.full(size, -1), np.zeros((2, size))
    leaders[first.i], bests[0, first.i], bests[1, second.i] = first.j, first.scores, second.scores
    return found, found.scores - bests[1 * (found.j == leaders[found.i]), found.i]


def _assign(cells: Array, rows: Array, lists: Shortlists, threshold: float) -> Scored:
    """Assign the best few matches. Rows whose few were all taken then try what is left."""
    parts, top_k = [lists.equals(cells, rows)], _CHOICES
    lists.remove(parts[0].j)
    waiting = np.setdiff1d(rows, parts[0].i)
    while len(waiting):
        count = max(top_k, _FEW_PAIRS // max(len(waiting), _MOST_CHOICES))
        found = lists.query(cells, waiting, count)
        found = found.where(found.scores >= threshold)
        parts.append(chosen := found.where(best_assignment(found)))
        lists.remove(chosen.j)
        waiting = np.setdiff1d(found.i, chosen.i)
        if len(chosen.i) < len(waiting):
            # Many copies of one text all want the same few.
            top_k = min(2 * top_k, _MOST_CHOICES)
    return Scored.joined(parts)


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


def _match_partitions(left: Any, keys: Any, linker: Linker, limits: _Limits) -> Any:
    if limits[-1]:
        raise ValueError(
            "one_to_one needs all of left at once, but it is a Dask collection. Pass "
            "left.compute(), or leave one_to_one out."
        )
    if not hasattr(left, "index"):
        raise ValueError(f"left is a Dask {type(left).__name__}; expected a Series or DataFrame.")
    if keys is not None and getattr(keys, "divisions", None) != left.divisions:
        raise ValueError("left is a Dask collection, so its keys must be a column of its frame.")
    dask = import_extra("dask", extra="dask", purpose="Matching a Dask collection")
    frames = import_extra("dask.dataframe", extra="dask", purpose="Matching a Dask collection")
    # As one node of the graph, the right side goes to each worker once.
    shared, task = dask.delayed(linker, traverse=False), dask.delayed(_match_partition)
    columns = {"i": left.index.dtype, "j": np.int64, "score": np.float64, "margin": np.float64}
    keys = [None] * left.npartitions if keys is None else keys.to_delayed()
    both = zip(left.to_delayed(), keys, strict=True)
    parts = [task(part, own, shared, limits) for part, own in both]
    return frames.from_delayed(parts, meta=columns, verify_meta=False)


def _match_partition(part: Any, keys: Any, linker: Linker, limits: _Limits) -> Any:
    for label, text in part.items() if part.ndim == 1 else ():
        check_text(text, f"The row {label!r} of left")
    (i, j, scores), margins = _matched(part, keys, linker, limits)
    rows = part.index[i].to_frame(index=False, name="i")
    return rows.assign(j=j.astype(np.int64), score=scores, margin=margins)
