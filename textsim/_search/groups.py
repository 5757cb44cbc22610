"""From pairs of duplicates to groups."""

from collections.abc import Iterable, Sequence

from scipy.cluster.hierarchy import DisjointSet


def group_duplicates(
    pairs: Iterable[Sequence[float]], *, threshold: float | None = None
) -> list[list[int]]:
    """Join pairs that share a text into groups.

    A chain of pairs makes one group even if its ends are unlike, so use a high threshold.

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
