"""How well a classifier labels pairs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from textsim._base.arrays import Array, ratio
from textsim._base.labels import Labels, declared_positive, label_key, positive_label, says_yes
from textsim._base.plotting import axes_or_new
from textsim._base.targets import check_pair_labels
from textsim._base.validation import rereadable
from textsim.evaluation._bootstrap import Interval, interval, measure_table, resample_counts

MEASURES = ("accuracy", "precision", "recall", "f1")
_BINS = 10


@dataclass(frozen=True, repr=False, eq=False)
class PairReport:
    """The result of :func:`evaluate_pairs`. Print it for a table.

    Attributes
    ----------
    accuracy, precision, recall, f1 : float
        The last three are for ``pos_label`` or, where that is None, means over the classes.
    intervals : dict of str to (low, high)
        The 95% bootstrap interval of each of the four.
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

    def to_dict(self) -> dict[str, Any]:
        """Return the figures as plain data that ``json`` can write."""
        names = (*MEASURES, "intervals", "calibration_error", "n_pairs", "labels", "pos_label")
        return {name: getattr(self, name) for name in names} | {
            "confusion": self.confusion.tolist()
        }

    def plot_precision_recall(self, *, ax: Any = None) -> Any:
        """Draw precision against recall, and return the Axes."""
        from sklearn.metrics import precision_recall_curve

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
        counts, said, seen = _reliability(
            self._known_probabilities(), self.y_true, self.labels, self.pos_label
        )
        ax = axes_or_new(ax)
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
        names = ["calibration_error"] * (self.calibration_error is not None)
        table = measure_table(
            (name.replace("_", " "), getattr(self, name), self.intervals.get(name))
            for name in (*MEASURES, *names)
        )
        scope = (
            "means over the labels"
            if self.pos_label is None
            else f"positive label {self.pos_label!r}"
        )
        return f"{self.n_pairs:,} pairs, {scope}\n{table}"


def evaluate_pairs(
    model: Any, X: Any, y: Any, *, pos_label: Any = None, random_state: int | None = 0
) -> PairReport:
    """Measure a fitted model's accuracy, precision, recall and F1, with bootstrap intervals.

    Parameters
    ----------
    model : classifier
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
    X = rereadable(X)
    predictions = np.asarray(model.predict(X))
    probabilities = model.predict_proba(X) if hasattr(model, "predict_proba") else None
    return report_predictions(
        y,
        predictions,
        labels_of(model, predictions, y),
        probabilities,
        pos_label=pos_label,
        declared=declared_positive(model),
        seed=random_state,
    )


def labels_of(model: Any, predictions: Array, y: Any) -> list[Any]:
    known = model.classes_ if hasattr(model, "classes_") else np.unique([*predictions, *y])
    labels: list[Any] = np.asarray(known).tolist()
    return labels


def label_codes(
    y: Any, labels: list[Any], n_pairs: int, pos_label: Any = None, declared: Any = None
) -> Array:
    """Return the place among the model's ``labels`` of each true label, however it is spelt.

    ``pos_label`` is the positive one of ``y``, and ``declared`` that of the model.
    """
    if not n_pairs:
        raise ValueError("X is empty; there is nothing to evaluate.")
    distinct, codes = np.unique(check_pair_labels(y, n_pairs, unify=False), return_inverse=True)
    given, keys = distinct.tolist(), [label_key(label) for label in labels]
    if all(label in labels for label in given):
        places = [labels.index(label) for label in given]
    elif all(label_key(label) in keys for label in given):
        places = [keys.index(label_key(label)) for label in given]
    else:
        try:
            ours = labels.index(positive_label(labels, declared))
            answers = _answers(given, pos_label)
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


def _answers(given: list[Any], pos_label: Any) -> list[bool]:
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


def report_predictions(
    y: Any,
    predictions: Array,
    labels: list[Any],
    probabilities: Array | None = None,
    *,
    pos_label: Any = None,
    declared: Any = None,
    seed: int | None = 0,
) -> PairReport:
    truth = label_codes(y, labels, len(predictions), pos_label, declared)
    guesses, size = label_codes(predictions, labels, len(predictions)), len(labels)
    positive = None
    if pos_label is not None:
        # It may be spelt as in y, or as in the model.
        named = [
            code
            for code, label in zip(truth.tolist(), y, strict=True)
            if label_key(label) == label_key(pos_label)
        ]
        positive = named[0] if named else labels.index(positive_label(labels, pos_label))
    elif size == 2 or declared is not None:
        positive = labels.index(positive_label(labels, declared))
    pos_label = None if positive is None else labels[positive]
    confusion = np.bincount(truth * size + guesses, minlength=size * size).reshape(size, size)
    figures = dict(zip(MEASURES, _measures(confusion[None], positive)[:, 0].tolist(), strict=True))
    resampled = _measures(resample_counts(confusion, seed), positive)
    y_true, y_pred = np.array(labels)[truth], np.array(labels)[guesses]
    error = None
    if probabilities is not None:
        counts, said, seen = _reliability(probabilities, y_true, labels, pos_label)
        error = float(np.average(np.abs(said - seen), weights=counts))
    return PairReport(
        **figures,
        intervals=dict(zip(MEASURES, map(interval, resampled), strict=True)),
        calibration_error=error,
        n_pairs=len(truth),
        labels=labels,
        pos_label=pos_label,
        confusion=confusion,
        y_true=y_true,
        y_pred=y_pred,
        probabilities=probabilities,
    )


def _measures(confusions: Array, positive: int | None) -> Array:
    """Return the four measures, one column for each confusion matrix."""
    right = np.einsum("nii->ni", confusions)
    true, said = confusions.sum(axis=2), confusions.sum(axis=1)
    counted = true + said > 0 if positive is None else np.arange(right.shape[1])[None] == positive
    by_class = ratio(right, said), ratio(right, true), ratio(2 * right, true + said)
    means = [(values * counted).sum(axis=1) / counted.sum(axis=1) for values in by_class]
    return np.array([right.sum(axis=1) / true.sum(axis=1), *means])


def _reliability(
    probabilities: Array, y_true: Array, labels: list[Any], pos_label: Any
) -> tuple[Array, Array, Array]:
    """Bin the positive, or else the likeliest, label's probability. Return counts and means."""
    columns = (
        probabilities.argmax(axis=1)
        if pos_label is None
        else np.full(len(y_true), labels.index(pos_label))
    )
    said = probabilities[np.arange(len(y_true)), columns]
    _, bins, counts = np.unique(
        np.minimum(said * _BINS, _BINS - 1).astype(int), return_inverse=True, return_counts=True
    )
    is_right = y_true == np.array(labels)[columns]
    return counts, np.bincount(bins, said) / counts, np.bincount(bins, is_right) / counts
