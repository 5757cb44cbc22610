"""Platt scaling, for two classes or more: from a learner's scores to probabilities."""

import numpy as np
from scipy.special import log_softmax, softmax

from textsim._base.arrays import Array
from textsim._base.targets import class_scores

# With this many held-out rows, a network's own logits and their calibration count equally.
_ROWS_TRUSTED = 20
_MIXTURE_FIRMNESS = 8


def centred_logs(chances: Array, least: float = 1e-15) -> Array:
    logs = np.log(np.clip(chances, least, None, dtype=np.float64))
    centred: Array = logs - logs.mean(axis=1, keepdims=True)
    return centred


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


def fit_logits(scores: Array, codes: Array, weights: Array) -> tuple[Array, Array]:
    """Return the slopes and offsets that turn any columns of scores into each class's logit."""
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=2).fit(scores, codes, weights / weights.mean())
    if len(model.coef_) == 1:
        return class_scores(model.coef_[0]), class_scores(model.intercept_)[0]
    return model.coef_.T, model.intercept_


def fit_cautious_calibration(logits: Array, codes: Array, weights: Array) -> tuple[Array, Array]:
    """Calibrate scores that are logits already, and move them little on the word of a few rows."""
    slopes, offsets = fit_calibration(logits, codes, weights)
    trust = len(codes) / (len(codes) + _ROWS_TRUSTED)
    return trust * slopes + 1 - trust, trust * offsets


def fit_mixture(
    logits: Array, codes: Array, weights: Array, expected: tuple[float, float]
) -> tuple[Array, Array]:
    """Return a weight for each of two models' logits, and an offset for each class.

    The weights stay near those ``expected`` until the rows say otherwise.
    """
    from scipy.optimize import minimize

    n_classes = logits.shape[2]
    targets, weights = np.eye(n_classes)[codes], weights / weights.mean()
    usual = np.append(expected, np.zeros(n_classes))

    def loss(parameters: Array) -> tuple[float, Array]:
        mixed = np.tensordot(parameters[:2], logits, 1) + parameters[2:]
        errors = (softmax(mixed, axis=1) - targets) * weights[:, None]
        slopes = np.append((errors * logits).sum(axis=(1, 2)), errors.sum(axis=0))
        pull = _MIXTURE_FIRMNESS * (parameters - usual)
        value = -weights @ (targets * log_softmax(mixed, axis=1)).sum(axis=1)
        return value + pull @ (parameters - usual) / 2, slopes + pull

    bounds = [(0, None)] * 2 + [(None, None)] * n_classes
    fitted = minimize(loss, usual, jac=True, bounds=bounds).x
    return fitted[:2], fitted[2:]
