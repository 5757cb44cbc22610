"""From pairs of duplicates to groups."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from scipy.cluster.hierarchy import DisjointSet


def group_duplicates(
    pairs: Iterable[Sequence[float]], *, threshold: float | None = None
) -> list[list[int]]:
    """Join pairs into groups, the best pairs first.

    Each group has a central text that is paired with every other, so groups cannot chain. Copies,
    which score 1, count as one text.

    Parameters
    ----------
    pairs : iterable of (i, j, score)
        As :func:`find_duplicates` returns them without ``against``.
    threshold : float, optional
        Use only the pairs that score at least this.

    Returns
    -------
    list of list of int
        The groups, largest first, each in order. A text is in none if it has no duplicate, or if
        those that it has are at the edge of other groups.

    See Also
    --------
    deduplicate : From texts to groups, in one call.

    Examples
    --------
    >>> group_duplicates([(0, 4, 0.99), (1, 2, 0.95), (4, 7, 0.9), (2, 3, 0.4)], threshold=0.8)
    [[0, 4, 7], [1, 2]]
    >>> group_duplicates([(0, 1, 0.95), (1, 2, 0.8), (2, 3, 0.9)])
    [[0, 1], [2, 3]]
    """
    rows = sorted(
        (-score, int(min(i, j)), int(max(i, j)))
        for i, j, score in pairs
        if threshold is None or score >= threshold
    )
    # In one direction, a text scores 1 with any that contains it. So even those pairs can chain.
    copies = _stars([(i, j) for cost, i, j in rows if cost <= -1])
    first_of = {text: group[0] for group in copies for text in group}
    copies_of = {group[0]: group for group in copies}
    stars = _stars([(first_of.get(i, i), first_of.get(j, j)) for _, i, j in rows])
    groups = [sorted(n for first in star for n in copies_of.get(first, [first])) for star in stars]
    return sorted((g for g in groups if len(g) > 1), key=lambda group: (-len(group), group[0]))


def _stars(pairs: list[tuple[int, int]]) -> list[list[int]]:
    """Join the groups of each pair in turn, if one of their texts is paired with all the others."""
    # For each group, by its root, the texts that are paired with all its members.
    centres: defaultdict[int, set[int]] = defaultdict(set)
    for i, j in pairs:
        centres[i] |= {i, j}
        centres[j] |= {i, j}
    groups = DisjointSet(centres)
    for i, j in pairs:
        if (first := groups[i]) != (second := groups[j]):
            shared = centres[first] & centres[second]
            if any(groups[text] in (first, second) for text in shared):
                groups.merge(i, j)
                centres[groups[i]] = shared
    return list(map(sorted, groups.subsets()))
