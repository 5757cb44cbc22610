"""Splitting rows for cross-validation."""

import numpy as np

from textsim._base.arrays import Array

Folds = list[tuple[Array, Array]]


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
