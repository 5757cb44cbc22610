"""Deciding by a threshold, fixed or learned."""

import math
from numbers import Real
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from textsim._base.arrays import Array, ratio, run_starts
from textsim._base.labels import positive_label
from textsim._base.targets import (
    check_classes,
    check_pair_labels,
    is_reversed,
    may_be_recoded,
    reversed_error,
)


def best_threshold(
    scores: Array, is_positive: Array, goal: str, weights: Array | None = None
) -> float:
    """Return the cut, midway between two scores, that gives the best "accuracy" or "f1"."""
    order = np.argsort(scores, kind="stable")
    ranked = scores[order]
    weights = np.ones(len(scores)) if weights is None else weights[order]
    cuts = np.append(run_starts(ranked), len(ranked))
    missed = np.append(0, np.cumsum(weights * is_positive[order]))[cuts]
    rejected = np.append(0, np.cumsum(weights * ~is_positive[order]))[cuts]
    found, false_alarms = missed[-1] - missed, rejected[-1] - rejected
    merit = (
        found + rejected
        if goal == "accuracy"
        else ratio(2 * found, 2 * found + false_alarms + missed)
    )
    ties = cuts[merit == merit.max()]
    cut = ties[len(ties) // 2]
    if cut == 0:
        return float(np.nextafter(ranked[0], -np.inf))
    if cut == len(ranked):
        return float(ranked[-1])
    middle = (ranked[cut - 1] + ranked[cut]) / 2
    return float(middle if middle < ranked[cut] else ranked[cut - 1])


def positive_index(classes: Array, pos_label: object) -> int:
    labels = classes.tolist()
    return int(labels.index(positive_label(labels, pos_label)))


class ThresholdClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Average each row, and give it the positive label if that exceeds a threshold.

    Parameters
    ----------
    threshold : float or "fit", default 0.5
        "fit" takes the threshold that is most accurate on the training data.
    pos_label : label, optional
        The label of high scores. It is inferred from the usual spellings, such as 1, True,
        "yes", "same", "duplicate" and "entailment", and never from sort order.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
    pos_label_ : label
    threshold_ : float

    Examples
    --------
    >>> X, y = [[0.2], [0.6], [0.8]], ["not_duplicate", "not_duplicate", "duplicate"]
    >>> ThresholdClassifier(threshold="fit").fit(X, y).threshold_
    0.7
    """

    def __init__(self, threshold: float | str = 0.5, *, pos_label: Any = None) -> None:
        self.threshold = threshold
        self.pos_label = pos_label

    def fit(self, X: Any, y: Any) -> Self:
        """Learn the two labels and, if asked, the threshold."""
        X = validate_data(self, X, dtype=np.float64)
        is_doubtful, y = may_be_recoded(y, self.pos_label), check_pair_labels(y, len(X))
        # Only of scores from 0 to 1 is it known that higher means more alike.
        if is_doubtful and X.min() >= 0 and X.max() <= 1 and is_reversed(X.mean(axis=1), y):
            raise reversed_error()
        classes = check_classes(y)
        if len(classes) > 2:
            raise ValueError(
                f"Only binary classification is supported. y has {len(classes)} classes; "
                "merge them into two, or use VotedPerceptron."
            )
        positive = classes.tolist()[positive_index(classes, self.pos_label)]
        if self.threshold == "fit":
            self.threshold_ = best_threshold(X.mean(axis=1), y == positive, "accuracy")
        elif isinstance(self.threshold, Real) and math.isfinite(self.threshold):
            self.threshold_ = float(self.threshold)
        else:
            raise ValueError(f"threshold must be a number or 'fit', got {self.threshold!r}.")
        self.classes_, self.pos_label_ = classes, positive
        return self

    def _margins(self, X: Any) -> Array:
        check_is_fitted(self, "threshold_")
        margins: Array = (
            validate_data(self, X, dtype=np.float64, reset=False).mean(axis=1) - self.threshold_
        )
        return margins

    def decision_function(self, X: Any) -> Array:
        """Return the distance from the threshold. Positive means ``classes_[1]``."""
        margins = self._margins(X)
        return margins if self.classes_[1] == self.pos_label_ else -margins

    def predict(self, X: Any) -> Array:
        """Return the label of each row."""
        above = self._margins(X) > 0
        labels: Array = self.classes_[(above == (self.classes_[1] == self.pos_label_)).astype(int)]
        return labels

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.classifier_tags.poor_score = True
        return tags
