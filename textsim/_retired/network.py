"""A small neural network that can be told which way each feature must point."""

from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state, gen_batches
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from textsim._base.arrays import Array
from textsim._base.targets import check_weights
from textsim._base.validation import check_count

_BATCH, _RATE, _DECAY, _DROPOUT = 256, 0.006, 0.3, 0.1
_MOMENTUM, _MEMORY = 0.9, 0.99
_FEWEST_STEPS = 200
_LINEAR_SHARE, _RIDGE = 0.7, 0.05
# On this grid, sums with the scaled features are exact, and so the same in any batch.
_STEPS = 2**14


class MonotonicNetwork(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """One layer of rectified units, of which half add to the score and half take from it.

    Holding the weights' signs makes the score monotonic, so that on unfamiliar text one more
    difference cannot make a pair more alike. scikit-learn's MLPClassifier has no such option,
    and its boosted trees can be saved only by pickling.

    Parameters
    ----------
    directions : sequence of {-1, 0, 1}, optional
        For each feature, whether it may only lower the score of ``classes_[1]``, is free, or may
        only raise it.
    gate : int, optional
        A feature that is high where the units are least to be trusted. As it rises, up to 70% of
        the score comes from a linear model that is fitted to such rows. The score is monotonic
        while the gate stays the same.
    linear : sequence of int, default ()
        The features of that model.
    n_units : int, default 128
    n_epochs : int, default 20
    random_state : int, RandomState or None
    """

    def __init__(
        self,
        directions: Any = None,
        *,
        gate: int | None = None,
        linear: Any = (),
        n_units: int = 128,
        n_epochs: int = 20,
        random_state: Any = None,
    ) -> None:
        self.directions = directions
        self.gate = gate
        self.linear = linear
        self.n_units = n_units
        self.n_epochs = n_epochs
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Minimise the log-loss by AdamW with dropout, putting wrong signs to 0 at each step."""
        X, y = validate_data(self, X, y, dtype=np.float32)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) != 2:
            raise ValueError(
                f"Only binary classification is supported, but y has {len(self.classes_)} "
                "classes. Use PairClassifier's default learner."
            )
        directions = np.zeros(X.shape[1]) if self.directions is None else np.array(self.directions)
        if directions.shape != X.shape[1:]:
            raise ValueError(
                f"directions has shape {directions.shape}; expected one for each of the "
                f"{X.shape[1]} features. Pass None to leave them all free."
            )
        weights = check_weights(sample_weight, len(y))
        random = check_random_state(self.random_state)
        sides = np.resize([1, -1], check_count("n_units", self.n_units))
        n_steps = max(check_count("n_epochs", self.n_epochs) * len(y) // _BATCH, _FEWEST_STEPS)
        # The last row of the inner weights is the units' offsets.
        signs = [np.outer(np.append(directions, 0), sides), sides, np.zeros(1)]
        signs = [own.astype(np.float32) for own in signs]
        parameters = [random.normal(0, 0.05, own.shape).astype(np.float32) for own in signs]
        parameters[1] = 0.1 * signs[1]
        means, squares = ([np.zeros_like(own) for own in parameters] for _ in range(2))
        inputs = np.column_stack([X, np.ones(len(X), np.float32)])
        batches = random.choice(len(y), (n_steps, _BATCH), p=weights / weights.sum())
        masks = (random.rand(8 * _BATCH, len(sides)) > _DROPOUT) / np.float32(1 - _DROPOUT)
        for step, rows in enumerate(batches):
            rate = _RATE * min(1 - step / n_steps, (step + 1) / _FEWEST_STEPS * 4)
            mask = masks[random.randint(7 * _BATCH) :][:_BATCH].astype(np.float32)
            gradients = _gradients(parameters, inputs[rows], codes[rows], mask)
            for own, gradient, mean, square, sign in zip(
                parameters, gradients, means, squares, signs, strict=True
            ):
                mean += (1 - _MOMENTUM) * (gradient - mean)
                square += (1 - _MEMORY) * (gradient**2 - square)
                own -= rate * (mean / np.sqrt(square + 1e-12) + _DECAY * own)
                own *= own * sign >= 0
        if self.gate is not None:
            gated = self._gated(inputs, codes, weights, np.append(directions, 0))
            parameters[0] = np.column_stack([parameters[0], gated])
        inner, outer, offset = (
            np.rint(own.astype(np.float64) * _STEPS) / _STEPS for own in parameters
        )
        self.inner_, self.outer_, self.intercept_ = inner, outer, float(offset[0])
        return self

    def _gated(self, inputs: Array, codes: Array, weights: Array, signs: Array) -> Array:
        """Return two more columns of inner weights: the linear score, and its share."""
        from scipy.optimize import minimize

        columns, gate, used = np.zeros((len(signs), 2)), inputs[:, self.gate], [*self.linear, -1]
        weights = weights * (gate - gate.min()).astype(np.float64)
        if not weights.any():
            return columns
        weights /= weights.sum()
        X, ridge = inputs[:, used].astype(np.float64), _RIDGE * (np.array(used) >= 0)

        def loss(own: Array) -> tuple[float, Array]:
            scores = X @ own
            value = weights @ (np.logaddexp(0, scores) - codes * scores) + ridge @ own**2 / 2
            return value, (weights * (expit(scores) - codes)) @ X + ridge * own

        bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in signs[used]]
        columns[used, 0] = minimize(loss, np.zeros(len(used)), jac=True, bounds=bounds).x
        slope = _LINEAR_SHARE / np.ptp(gate)
        columns[self.gate, 1], columns[-1, 1] = slope, -slope * gate.min()
        return columns

    def decision_function(self, X: Any) -> Array:
        """Return the log-odds of ``classes_[1]``."""
        check_is_fitted(self, "inner_")
        X = validate_data(self, X, dtype=np.float64, reset=False)
        return np.concatenate([self._scores(X[rows]) for rows in gen_batches(len(X), 4096)])

    def _scores(self, X: Array) -> Array:
        units, gated = np.hsplit(X @ self.inner_[:-1] + self.inner_[-1], [len(self.outer_)])
        scores: Array = np.maximum(units, 0) @ self.outer_ + self.intercept_
        if gated.size:
            scores += np.clip(gated[:, 1], 0, _LINEAR_SHARE) * (gated[:, 0] - scores)
        return scores

    def predict(self, X: Any) -> Array:
        is_second = self.decision_function(X) > 0
        labels: Array = self.classes_[is_second.astype(np.intp)]
        return labels

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


def _gradients(parameters: list[Array], inputs: Array, codes: Array, mask: Array) -> list[Array]:
    inner, outer, offset = parameters
    sums = inputs @ inner
    gates = mask * (sums > 0)
    units = sums * gates
    errors = ((expit(units @ outer + offset) - codes) / len(codes)).astype(np.float32)
    return [inputs.T @ (gates * errors[:, None]) * outer, errors @ units, errors.sum(keepdims=True)]
