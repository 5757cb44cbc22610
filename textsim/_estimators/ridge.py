"""Kernel ridge regression whose cost grows in line with the training set."""

from numbers import Real
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state, gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from textsim._base.arrays import Array
from textsim._base.targets import check_weights
from textsim._base.validation import check_count
from textsim._estimators.voting import Kernel

_ROWS_AT_ONCE = 256
_JITTER = 1e-7


class LandmarkRidge(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Ridge regression on RBF kernel values with a sample of the training rows.

    It equals scikit-learn's Nystroem followed by Ridge, but keeps one weight for each landmark
    where that keeps a square matrix, and gives a row the same result in any batch.

    Parameters
    ----------
    alpha : float, default 0.5
        The strength of the penalty.
    gamma : float, default 0.3
        The kernel is ``exp(-gamma * mean((x - y)**2))``.
    n_landmarks : int, default 1000
    random_state : int, RandomState or None
        Seeds the choice of landmarks.
    """

    def __init__(
        self,
        *,
        alpha: float = 0.5,
        gamma: float = 0.3,
        n_landmarks: int = 1000,
        random_state: Any = None,
    ) -> None:
        self.alpha = alpha
        self.gamma = gamma
        self.n_landmarks = n_landmarks
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        for name, value in (("alpha", self.alpha), ("gamma", self.gamma)):
            if not (isinstance(value, Real) and 0 < float(value) < np.inf):
                raise ValueError(f"{name} must be a positive number, got {value!r}.")
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        weights = check_weights(sample_weight, len(y))
        order = check_random_state(self.random_state).permutation(len(y))
        self.landmarks_ = X[np.sort(order[: check_count("n_landmarks", self.n_landmarks)])]
        values, size = self._kernel(), len(self.landmarks_)
        # The last column is the constant, which has no penalty.
        left, right = np.zeros((size + 1, size + 1)), np.zeros(size + 1)
        left[:-1, :-1] = self.alpha * (values(self.landmarks_) + _JITTER * np.eye(size))
        for rows in gen_batches(len(y), 8 * _ROWS_AT_ONCE):
            roots = np.sqrt(weights[rows] / weights.mean())
            block = np.column_stack([values(X[rows]), np.ones(len(roots))]) * roots[:, None]
            left += block.T @ block
            right += block.T @ (y[rows] * roots)
        left[np.diag_indices(size)] *= 1 + 1e-11
        solution = np.linalg.solve(left, right)
        self.dual_coef_, self.intercept_ = solution[:-1], float(solution[-1])
        return self

    def _kernel(self) -> Any:
        return Kernel("rbf", self.gamma / self.n_features_in_, 0, 0, 0).against(self.landmarks_)

    def predict(self, X: Any) -> Array:
        check_is_fitted(self, "dual_coef_")
        X, values = validate_data(self, X, dtype=np.float64, reset=False), self._kernel()
        blocks = (values(X[rows]) for rows in gen_batches(len(X), _ROWS_AT_ONCE))
        sums: Array = np.concatenate([np.einsum("is,s->i", b, self.dual_coef_) for b in blocks])
        return sums + self.intercept_
