"""Splitting rows for cross-validation."""

import numpy as np

from textsim._base.arrays import Array

Folds = list[tuple[Array, Array]]


def stratified_folds(codes: Array, n_folds: int, seed: int = 0) -> Folds:
    """Split into as many folds as the rarest class allows, which must have two rows or more."""
    from sklearn.model_selection import StratifiedKFold

    folds = StratifiedKFold(min(n_folds, np.bincount(codes).min()), shuffle=True, random_state=seed)
    return list(folds.split(codes, codes))
