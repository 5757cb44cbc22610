"""From pairs of duplicates to groups."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from textsim._search.judge import Judge
from textsim._search.rarity import scorer_for

_TEXTS_CHECKED = 12
# Two matches of one text may fall this far short of the threshold and still be alike.
_TOLERANCE = 0.05


def group_duplicates(
    pairs: Iterable[Sequence[float]], *, threshold: float | None = None
) -> list[list[int]]:
    """Join pairs that share a text into groups.

    A chain of pairs makes one group even if its ends are unlike, so use a high threshold, or
    :func:`deduplicate`, whose groups cannot chain.

    Parameters
    ----------
    pairs : iterable of (i, j, score)
        As :func:`find_duplicates` returns them without ``against``.
    threshold : float, optional
        Use only the pairs that score at least this.

    Returns
    -------
    list of list of int
        The groups, largest first, each in order. A text with no duplicate is in none.

    Examples
    --------
    >>> group_duplicates([(0, 4, 0.99), (1, 2, 0.95), (4, 7, 0.9), (2, 3, 0.4)], threshold=0.8)
    [[0, 4, 7], [1, 2]]
    """
    joined = DisjointSet()
    for row in pairs:
        if threshold is None or row[2] >= threshold:
            i, j = int(row[0]), int(row[1])
            joined.add(i)
            joined.add(j)
            joined.merge(i, j)
    return sorted(map(sorted, joined.subsets()), key=lambda group: (-len(group), group[0]))


def chained(
    groups: list[list[int]],
    texts: list[str],
    threshold: float,
    *,
    metric: Any,
    model: Any,
    pos_label: Any,
) -> list[tuple[int, float]]:
    """Return the number and the lowest score of each group in which some texts are unlike."""
    judge = Judge.of(scorer_for([], metric=metric, idf="builtin"), model, pos_label, None)
    sampled = [group[:: len(group) // _TEXTS_CHECKED + 1] for group in groups]
    pairs = [(n, *pair) for n, rows in enumerate(sampled) for pair in combinations(rows, 2)]
    numbers, i, j = np.array(pairs, dtype=np.intp).reshape(-1, 3).T
    lowest, pool = np.ones(len(groups)), np.array(texts, dtype=object)
    np.minimum.at(lowest, numbers, judge.either_way(pool[i], pool[j]))
    return [(n, score) for n, score in enumerate(lowest.tolist()) if score < threshold - _TOLERANCE]
