"""Splitting rows for cross-validation."""

from typing import Any

import numpy as np

from textsim._base.arrays import Array

Folds = list[tuple[Array, Array]]

# Held out once are this share of the rows, or more to reach the fewest, up to the largest share.
_SHARE, _LARGEST_SHARE, _FEWEST_ROWS, _MOST_ROWS = 0.1, 0.25, 100, 2000


def seed_from(random_state: Any) -> int:
    from sklearn.utils import check_random_state

    return int(check_random_state(random_state).randint(2**31 - 1))


def held_out_rows(codes: Array, seed: int, *, share: float | None = None) -> Array:
    """Choose rows of every class, in random order, for a learner too slow to cross-validate."""
    share = share or float(np.clip(_FEWEST_ROWS / len(codes), _SHARE, _LARGEST_SHARE))
    share = min(share, _MOST_ROWS / len(codes))
    order = np.random.default_rng(seed).permutation(len(codes))
    members = (np.flatnonzero(codes[order] == own) for own in np.unique(codes))
    chosen = np.concatenate([own[: max(round(share * len(own)), 1)] for own in members])
    rows: Array = order[np.sort(chosen)]
    return rows


def stratified_folds(codes: Array, n_folds: int, seed: int = 0) -> Folds:
    """Split into as many folds as the rarest class allows, which must have two rows or more."""
    from sklearn.model_selection import StratifiedKFold

    if (rarest := np.unique(codes, return_counts=True)[1].min()) < 2:
        raise ValueError(
            "A label has only one pair; expected two or more of each. Add pairs, "
            "or give ratings as floats."
        )
    folds = StratifiedKFold(min(n_folds, rarest), shuffle=True, random_state=seed)
    return list(folds.split(codes, codes))


def plain_folds(n_rows: int, n_folds: int, seed: int = 0) -> Folds:
    from sklearn.model_selection import KFold

    return list(KFold(min(n_folds, n_rows), shuffle=True, random_state=seed).split(range(n_rows)))
