"""Sharing a decision out among the features, for any learner."""

from collections.abc import Callable

import numpy as np

from textsim._base.arrays import Array

_ORDERS = 8


def shapley_values(function: Callable[[Array], Array], row: Array) -> tuple[float, Array]:
    """Return the function's value at 0, and each feature's share of the way from there to ``row``.

    The features are switched on one by one, in a few fixed orders and their reverses. The shares
    always add up exactly, and for a linear function each is exact.
    """
    size = len(row)
    random = np.random.RandomState(0)
    ranks = [random.permutation(size) for _ in range(_ORDERS)]
    ranks += [size - 1 - rank for rank in ranks]
    walks = [function(np.where(rank < np.arange(size + 1)[:, None], row, 0.0)) for rank in ranks]
    shares = [np.diff(walk)[rank] for walk, rank in zip(walks, ranks, strict=True)]
    return float(walks[0][0]), np.mean(shares, axis=0)
