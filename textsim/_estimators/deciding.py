"""What the classifiers of pairs share: reading labels, and the way from logits to a decision."""

from numbers import Real
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from scipy.special import log_softmax, softmax
from sklearn.base import ClassifierMixin

from textsim._base.arrays import Array
from textsim._base.folds import count_rows
from textsim._base.labels import declared_positive
from textsim._base.targets import check_classes, check_pair_labels, is_reversed, reversed_error
from textsim._base.validation import check_choice, check_pairs
from textsim._estimators.fitting import without_weightless
from textsim._estimators.threshold import best_threshold, positive_index
from textsim._explaining.explanation import Explanation
from textsim._explaining.omission import explain_by_omission
from textsim._features.semantic import LexicalMatch


class HeldOut(NamedTuple):
    """Calibrated logits of training rows, from a fit that did not learn from them.

    The rows are numbered without those of weight 0.
    """

    rows: Array
    logits: Array


class Labelled(NamedTuple):
    rows: Any
    y: Array
    weights: Array
    groups: Array
    classes: Array
    codes: Array


class Decider(ClassifierMixin):  # type: ignore[misc]
    """A calibrated classifier with a threshold. A subclass gives ``_fit`` and ``_logits``."""

    threshold: float | str
    pos_label: Any
    classes_: Array
    # Probabilities are right whichever label is positive, so only deciding is refused.
    _positive_is_doubtful = False
    # Under metadata routing, groups that are meant for a search's splitter must not be an error.
    __metadata_request__fit: ClassVar = {"groups": False}

    def _fit(self, X: Any, y: Any, sample_weight: Any, groups: Any) -> HeldOut:
        raise NotImplementedError

    def _logits(self, X: Any) -> Array:
        raise NotImplementedError

    def set_params(self, **params: Any) -> Self:
        """Set parameters.

        ``n_jobs``, ``progress`` and a numeric ``threshold`` take effect without a new fit.
        """
        super().set_params(**params)
        if hasattr(self, "threshold_") and isinstance(params.get("threshold"), Real):
            self._check_threshold(self.classes_)
            self.threshold_ = float(self.threshold)
        return self

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn from labelled pairs. Each class needs at least two.

        The folds that calibrate the model keep together pairs that share a text, and those with
        the same name in ``groups``.
        """
        self._fit(X, y, sample_weight, groups)
        return self

    def decision_function(self, X: Any) -> Array:
        """Return the calibrated log-odds of ``classes_[1]``, or each class's log-probability."""
        logits = self._logits(X)
        scores: Array = (
            logits[:, 1] - logits[:, 0] if len(self.classes_) == 2 else log_softmax(logits, axis=1)
        )
        return scores

    def predict_proba(self, X: Any) -> Array:
        """Return calibrated probabilities, one column for each of ``classes_``."""
        chances: Array = softmax(self._logits(X), axis=1)
        return chances

    def predict(self, X: Any) -> Array:
        """Return the positive label where its probability is above ``threshold_``."""
        return self._labels(self.predict_proba(X))

    def explain(self, first: str, second: str) -> Explanation:
        """Return the reasons for one pair's label, and the effect of each word.

        A word's effect is how much the log-odds of the predicted label fall without it.
        """
        return explain_by_omission(self, first, second)

    def _labels(self, chances: Array) -> Array:
        winners = chances.argmax(axis=1)
        if self.threshold_ != 0.5:
            if self._positive_is_doubtful and self.pos_label is None:
                raise reversed_error()
            positive = positive_index(self.classes_, declared_positive(self))
            winners = np.where(chances[:, positive] > self.threshold_, positive, 1 - positive)
        labels: Array = self.classes_[winners]
        return labels

    def _labelled(self, rows: Any, y: Any, sample_weight: Any, groups: Any) -> Labelled:
        if not count_rows(rows):
            raise ValueError("X is empty; fitting needs labelled pairs.")
        y = check_pair_labels(y, count_rows(rows))
        rows, y, weights, groups = without_weightless(rows, y, sample_weight, groups)
        classes = check_classes(y)
        codes = np.searchsorted(classes, y)
        if (counts := np.bincount(codes)).min() < 2:
            raise ValueError(
                f"The label {classes.tolist()[counts.argmin()]!r} has only one pair; calibration "
                "needs two of each. Add pairs, or merge that label with another."
            )
        self._check_threshold(classes)
        return Labelled(rows, y, weights, groups, classes, codes)

    def _check_threshold(self, classes: Array) -> None:
        if not (isinstance(self.threshold, Real) and 0 <= float(self.threshold) <= 1):
            check_choice(
                "threshold", self.threshold, ("accuracy", "f1"), other="a number from 0 to 1"
            )
        if self.threshold != 0.5:
            if len(classes) > 2:
                raise ValueError(
                    f"threshold={self.threshold!r} needs two classes, but y has {len(classes)}. "
                    "Leave it at 0.5, and the likeliest class wins."
                )
            positive_index(classes, declared_positive(self))

    def _fit_threshold(self, logits: Array, codes: Array, weights: Array) -> None:
        if isinstance(self.threshold, str):
            positive = positive_index(self.classes_, declared_positive(self))
            chances = softmax(logits, axis=1)[:, positive]
            self.threshold_ = best_threshold(chances, codes == positive, self.threshold, weights)
        else:
            self.threshold_ = float(self.threshold)


def fit_and_hold_out(
    model: Decider, X: Any, y: Any, sample_weight: Any = None, groups: Any = None
) -> HeldOut:
    """Fit, and return the held-out scores that the fit made anyway."""
    return model._fit(X, y, sample_weight, groups)


def labels_from(model: Decider, chances: Array) -> Array:
    """Return what ``predict`` gives for pairs whose ``predict_proba`` is already known."""
    return model._labels(chances)


def looks_reversed(rows: Any, y: Array, **reading: Any) -> bool:
    """Say whether the pairs labelled 1 have clearly fewer words in common than the others."""
    try:
        rows = check_pairs(rows)
    except ValueError:
        return False
    overlaps = LexicalMatch(idf="builtin", **reading).transform(rows)
    return is_reversed(np.asarray(overlaps)[:, 0], y)
