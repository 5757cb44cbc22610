"""Splitting rows for cross-validation, so that pairs with a text in common stay together."""

from itertools import chain
from typing import Any

import numpy as np

from textsim._base.arrays import Array, number_distinct
from textsim._base.validation import check_pairs

Folds = list[tuple[Array, Array]]

# Held out once are this share of the rows, or more to reach the fewest, up to the largest share.
_SHARE, _LARGEST_SHARE, _FEWEST_ROWS, _MOST_ROWS = 0.1, 0.25, 100, 2000
# A group with more than this share of the rows leaves too little to learn from.
_LARGEST_GROUP = 0.4


def count_rows(X: Any) -> int:
    return int(X.shape[0] if hasattr(X, "shape") else len(X) if hasattr(X, "__len__") else 0)


def seed_from(random_state: Any) -> int:
    from sklearn.utils import check_random_state

    return int(check_random_state(random_state).randint(2**31 - 1))


def groups_of(rows: Any, named: Any = None) -> Array:
    """Number the groups that shared texts, and shared names if there are any, join rows into.

    In a catalogue, chains of shared texts join nearly everything. A row then goes by its name, or
    else with the commoner of its two texts.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    try:
        pairs = check_pairs(rows)
    except ValueError:
        # Rows for a user's own features: we cannot tell their texts.
        pairs = [(str(row), str(row)) for row in range(count_rows(rows))]
    _, numbers = number_distinct([text.strip().casefold() for text in chain.from_iterable(pairs)])
    links = np.reshape(numbers, (-1, 2))
    fallback = links[np.arange(len(links)), np.bincount(numbers)[links].argmax(axis=1)]
    if named is not None:
        fallback = np.asarray(number_distinct(list(map(str, named)))[1])
        links = np.column_stack([links, fallback + links.max() + 1])
    ends = np.repeat(links[:, 0], links.shape[1]), links.ravel()
    graph = coo_array((np.ones(links.size), ends), shape=(links.max() + 1,) * 2)
    groups: Array = connected_components(graph, directed=False)[1][links[:, 0]]
    return groups if np.bincount(groups).max() <= _LARGEST_GROUP * len(groups) else fallback


def folds_of(codes: Array | None, groups: Array, n_folds: int, seed: int = 0) -> Folds:
    """Split rows with the classes ``codes``, or with ratings, into ``n_folds`` or fewer.

    Groups stay whole, unless a fold would then learn from less than two rows of some class.
    """
    from sklearn.model_selection import KFold, StratifiedKFold

    classes = np.zeros(len(groups), int) if codes is None else codes
    _, classes, counts = np.unique(classes, return_inverse=True, return_counts=True)
    if counts.min() < 2:
        raise ValueError(
            "A label has only one pair; expected two or more of each. Add pairs, "
            "or give ratings as floats."
        )
    n_folds = min(n_folds, int(counts.min()))
    if len(np.unique(groups)) < len(groups):
        places = _dealt(classes, groups, n_folds, seed)
        folds = [(np.flatnonzero(places != n), np.flatnonzero(places == n)) for n in set(places)]
        if all(np.bincount(classes[seen], minlength=len(counts)).min() > 1 for seen, _ in folds):
            return folds
    splitter = (KFold if codes is None else StratifiedKFold)(
        n_folds, shuffle=True, random_state=seed
    )
    return list(splitter.split(classes, classes))


def _dealt(classes: Array, groups: Array, n_folds: int, seed: int) -> Array:
    """Return each row's fold. Groups of like size and make-up are dealt out in turn."""
    _, groups, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    chance = np.random.default_rng(seed).random(len(sizes))
    order = np.lexsort((chance, np.bincount(groups, classes) / sizes, -np.log2(sizes).round()))
    places: Array = order.argsort()[groups] % n_folds
    return places


def held_out_rows(codes: Array, groups: Array, seed: int, *, share: float | None = None) -> Array:
    """Choose rows of every class, in random order, for a learner too slow to cross-validate."""
    share = share or float(np.clip(_FEWEST_ROWS / len(codes), _SHARE, _LARGEST_SHARE))
    share = min(share, _MOST_ROWS / len(codes))
    order = np.random.default_rng(seed).permutation(len(codes))
    if share <= _LARGEST_SHARE and len(np.unique(groups)) < len(groups):
        is_held = _dealt(codes, groups, round(1 / share), seed) == round(1 / share) // 2
        if set(codes[is_held].tolist()) == set(codes[~is_held].tolist()):
            return np.compress(is_held[order], order)
    members = (np.flatnonzero(codes[order] == own) for own in np.unique(codes))
    chosen = np.concatenate([own[: max(round(share * len(own)), 1)] for own in members])
    return order.take(np.sort(chosen))
