"""How well a classifier labels pairs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.metrics import precision_recall_curve

from textsim._base.arrays import Array, ratio
from textsim._base.labels import Labels, declared_positive, label_key, positive_label, says_yes
from textsim._base.plotting import axes_or_new
from textsim._base.targets import check_pair_labels, class_scores
from textsim._base.validation import rereadable
from textsim._estimators.deciding import Decider, labels_from
from textsim.evaluation._figures import (
    Interval,
    Separation,
    count_samples,
    estimated,
    with_separation,
)

_BINS = 10


@dataclass(frozen=True, repr=False, eq=False)
class PairReport(Separation):
    """The result of :func:`evaluate_pairs`. Print it for a table.

    Attributes
    ----------
    accuracy, precision, recall, f1 : float
        The last three are for ``pos_label`` or, where that is None, means over the classes.
    auc, best_threshold, missed, falsely_accepted, balanced
        As in :class:`RatingReport`, for the probability of ``pos_label``, or else its margin.
    intervals : dict of str to (low, high)
        The 95% interval of each of the first four, and of ``auc``.
    calibration_error : float or None
        The expected gap between probability and frequency, over ten bins of equal width.
    n_pairs : int
    labels : list
    pos_label : label or None
    confusion : ndarray of shape (n_labels, n_labels)
        Rows are true labels and columns predicted ones.
    y_true, y_pred : ndarray of shape (n_pairs,)
    probabilities : ndarray of shape (n_pairs, n_labels) or None

    Examples
    --------
    >>> import textsim
    >>> report = evaluate_pairs(textsim.load_pretrained(), [("Hi", "Hi"), ("Yes", "A cat")], [1, 0])
    >>> report.confusion.tolist()
    [[1, 0], [0, 1]]
    """

    accuracy: float
    precision: float
    recall: float
    f1: float
    intervals: dict[str, Interval]
    calibration_error: float | None
    n_pairs: int
    labels: list[Any]
    pos_label: Any
    confusion: Array
    y_true: Array
    y_pred: Array
    probabilities: Array | None

    def plot_precision_recall(self, *, ax: Any = None) -> Any:
        """Draw precision against recall, and return the Axes."""
        probabilities, ax = self._known_probabilities(), axes_or_new(ax)
        for column, label in enumerate(self.labels):
            if self.pos_label in (None, label) and (is_own := self.y_true == label).any():
                precision, recall, _ = precision_recall_curve(is_own, probabilities[:, column])
                name = f"label {label}".replace("$", r"\$")
                ax.plot(recall, precision, drawstyle="steps-post", label=name)
        ax.set(xlabel="recall", ylabel="precision", xlim=(0, 1.01), ylim=(0, 1.02))
        ax.set_title("Precision and recall")
        ax.legend(loc="lower left")
        return ax

    def plot_calibration(self, *, ax: Any = None) -> Any:
        """Draw observed frequency against predicted probability, and return the Axes."""
        probabilities, ax = self._known_probabilities(), axes_or_new(ax)
        counts, said, seen = _reliability(probabilities, self.y_true, self.labels, self.pos_label)
        ax.plot([0, 1], [0, 1], ":", color="grey")
        ax.plot(said, seen)
        ax.scatter(said, seen, s=10 + 150 * counts / counts.max())
        ax.set(xlabel="predicted probability", ylabel="observed frequency")
        ax.set_title(f"Calibration error {self.calibration_error:.3f}")
        return ax

    def _known_probabilities(self) -> Array:
        if self.probabilities is None:
            raise ValueError("This plot needs a model with predict_proba, such as PairClassifier.")
        return self.probabilities

    def __repr__(self) -> str:
        is_mean = self.pos_label is None
        scope = "means over the labels" if is_mean else f"positive label {self.pos_label!r}"
        table = self._table(self.intervals, "calibration_error")
        return f"{self.n_pairs:,} pairs, {scope}\n{table}{self._advice()}"


def evaluate_pairs(
    model: Any, X: Any, y: Any, *, pos_label: Any = None, random_state: int | None = 0
) -> PairReport:
    """Measure a fitted model's accuracy, precision, recall, F1 and AUC, with intervals.

    Parameters
    ----------
    model : classifier
        For a metric or a regressor, use :func:`evaluate_ratings`, which takes two labels too.
    X : pairs of str
    y : array-like of shape (n_pairs,)
        The true labels. "yes" matches a model's 1 and, with two classes, so does "duplicate".
        For a model of two classes, "neutral" and "contradiction" both mean no.
    pos_label : label, optional
        The label that precision, recall and F1 are for. With two classes it is inferred from
        the usual spellings; with more, the default is the mean over the classes.
    random_state : int or None, default 0
        Seeds the bootstrap.

    Returns
    -------
    PairReport

    Examples
    --------
    >>> import textsim
    >>> X = [("The shop is open", "The store is open"), ("The shop is open", "Dogs bark")]
    >>> evaluate_pairs(textsim.load_pretrained(), X, ["yes", "no"]).accuracy
    1.0
    """
    X, declared = rereadable(X), declared_positive(model)
    labels, truth, guesses, scores = outcomes(model, X, y, pos_label)
    positive = None
    if pos_label is not None:
        # It may be spelt as in y, or as in the model.
        named = truth[[label_key(label) == label_key(pos_label) for label in y]]
        positive = int(named[0]) if len(named) else labels.index(positive_label(labels, pos_label))
    elif len(labels) == 2 or declared is not None:
        positive = labels.index(positive_label(labels, declared))
    confusion, figures = measured(truth, guesses, len(labels), positive, random_state)
    if scores is not None and positive is not None:
        figures = with_separation(figures, scores[:, positive], truth == positive)
    pos_label = None if positive is None else labels[positive]
    y_true, y_pred = np.array(labels)[truth], np.array(labels)[guesses]
    probabilities, error = scores if hasattr(model, "predict_proba") else None, None
    if probabilities is not None:
        counts, said, seen = _reliability(probabilities, y_true, labels, pos_label)
        error = float(np.average(np.abs(said - seen), weights=counts))
    return PairReport(
        **figures,
        calibration_error=error,
        n_pairs=len(truth),
        labels=labels,
        pos_label=pos_label,
        confusion=confusion,
        y_true=y_true,
        y_pred=y_pred,
        probabilities=probabilities,
    )


def decisions(model: Any, X: Any) -> tuple[Array, Any]:
    """Return a classifier's labels, and each class's probability, or else its margin, or None."""
    scores: Any = None
    if hasattr(model, "predict_proba"):
        scores = model.predict_proba(X)
    elif hasattr(model, "decision_function"):
        scores = model.decision_function(X)
        scores = 2 * class_scores(scores) if scores.ndim == 1 else scores
    labels = labels_from(model, scores) if isinstance(model, Decider) else model.predict(X)
    return np.asarray(labels), scores


def outcomes(model: Any, X: Any, y: Any, pos_label: Any = None) -> tuple[Any, Array, Array, Any]:
    """Return the model's labels, the places of the true and predicted ones, and its scores."""
    if not hasattr(model, "predict") or isinstance(model, RegressorMixin):
        raise ValueError(
            f"{model!r:.60} gives scores, not labels. For its AUC and its best threshold, pass "
            "the same arguments to evaluate_ratings."
        )
    predictions, scores = decisions(model, X)
    if not len(predictions):
        raise ValueError("X is empty; there is nothing to evaluate.")
    known = model.classes_ if hasattr(model, "classes_") else np.unique([*predictions, *y])
    labels = np.asarray(known).tolist()
    truth = check_pair_labels(y, len(predictions), unify=False)
    codes = _label_codes(truth, labels, pos_label, declared_positive(model))
    return labels, codes, _label_codes(predictions, labels, None, None), scores


def _label_codes(y: Array, labels: list[Any], pos_label: Any, declared: Any) -> Array:
    """Return the place among the model's ``labels`` of each true label, however it is spelt.

    ``pos_label`` is the positive one of ``y``, and ``declared`` that of the model.
    """
    distinct, codes = np.unique(y, return_inverse=True)
    given, keys = distinct.tolist(), [label_key(label) for label in labels]
    if all(label_key(label) in keys for label in given):
        places = [labels.index(n) if n in labels else keys.index(label_key(n)) for n in given]
    else:
        try:
            ours = labels.index(positive_label(labels, declared))
            answers = are_positive(given, pos_label)
        except ValueError:
            answers = []
        if len(labels) != 2 or not answers:
            naming = ", or name y's positive one with pos_label= (--pos-label)"
            raise ValueError(
                f"y has the labels {given!r:.200}, but the model knows {labels!r:.200}. "
                f"Rename them to match{naming if len(labels) == 2 else ''}."
            )
        places = [ours if is_yes else 1 - ours for is_yes in answers]
    result: Array = np.array(places)[codes]
    return result


def are_positive(given: list[Any], pos_label: Any) -> list[bool]:
    """Say of each label whether it is the positive one, or return nothing if that is unclear."""
    column = Labels(given)
    if pos_label is None and len(given) == 1:
        return [] if (answer := says_yes(given[0])) is None else [answer]
    positive = (
        positive_label(column.counts)
        if column.kind == "three-way" and pos_label is None
        else column.positive(pos_label)
    )
    return [column.unified[label] == positive for label in given] if positive in given else []


def measured(
    truth: Array, guesses: Array, size: int, positive: int | None, seed: int | None
) -> Any:
    """Return the confusion matrix of ``size`` numbered labels, and its figures."""

    def measures(confusions: Array) -> dict[str, Array]:
        right = np.einsum("nii->ni", confusions)
        true, said = confusions.sum(axis=2), confusions.sum(axis=1)
        counted = true + said > 0 if positive is None else np.arange(size)[None] == positive
        by_class = ratio(right, said), ratio(right, true), ratio(2 * right, true + said)
        precision, recall, f1 = (
            (own * counted).sum(axis=1) / counted.sum(axis=1) for own in by_class
        )
        accuracy = right.sum(axis=1) / len(truth)
        return {"accuracy": accuracy, "precision": precision, "recall": recall, "f1": f1}

    confusion = np.bincount(truth * size + guesses, minlength=size * size).reshape(size, size)
    return confusion, estimated(measures, count_samples(confusion, seed))


def _reliability(
    probabilities: Array, y_true: Array, labels: list[Any], pos_label: Any
) -> tuple[Array, Array, Array]:
    """Bin the positive, or else the likeliest, label's probability. Return counts and means."""
    columns = probabilities.argmax(axis=1) if pos_label is None else labels.index(pos_label)
    said = probabilities[np.arange(len(y_true)), columns]
    places = np.minimum(said * _BINS, _BINS - 1).astype(int)
    _, bins, counts = np.unique(places, return_inverse=True, return_counts=True)
    is_right = y_true == np.array(labels)[columns]
    return counts, np.bincount(bins, said) / counts, np.bincount(bins, is_right) / counts
