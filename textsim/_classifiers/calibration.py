"""Platt scaling, for two classes or more: from a learner's scores to probabilities."""

import numpy as np
from scipy.special import log_softmax, softmax

from textsim._base.arrays import Array


def class_scores(scores: Array) -> Array:
    """Give two classes a column each, as more classes have."""
    return np.column_stack([-scores / 2, scores / 2]) if scores.ndim == 1 else scores


def fit_calibration(scores: Array, codes: Array, weights: Array) -> tuple[Array, Array]:
    """Return each class's slope and offset, from scores of rows that the learner did not see."""
    from scipy.optimize import minimize

    n_classes = scores.shape[1]
    spread = float(scores.std()) or 1.0
    scores, weights = scores / spread, weights / weights.sum()
    # Platt's targets fall short of 0 and 1, so that a few separable rows do not give certainty.
    doubt = 1 / (np.bincount(codes)[codes, None] + 2)
    targets = np.where(np.arange(n_classes) == codes[:, None], 1 - doubt, doubt / (n_classes - 1))

    def loss(parameters: Array) -> tuple[float, Array]:
        logits = scores * parameters[:n_classes] + parameters[n_classes:]
        errors = (softmax(logits, axis=1) - targets) * weights[:, None]
        value = -weights @ (targets * log_softmax(logits, axis=1)).sum(axis=1)
        return value, np.append((errors * scores).sum(axis=0), errors.sum(axis=0))

    # A positive slope keeps the learner's ranking, even where noise favours its reverse.
    bounds = [(0.01, None)] * n_classes + [(None, None)] * n_classes
    fitted = minimize(loss, np.repeat([1.0, 0.0], n_classes), jac=True, bounds=bounds).x
    return fitted[:n_classes] / spread, fitted[n_classes:]
