"""How well a metric or a model agrees with ratings of pairs of texts, or with two labels."""

import math
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import is_classifier

from textsim._base.arrays import Array
from textsim._base.labels import as_rating, declared_positive, listed_labels
from textsim._base.plotting import scatter
from textsim._base.targets import check_column, check_ratings
from textsim._base.validation import rereadable
from textsim._estimators.threshold import positive_index
from textsim._features.semantic import SemanticSimilarity
from textsim._features.sentences import SentenceVectors
from textsim.evaluation._figures import (
    Interval,
    Separation,
    correlation_problem,
    correlations,
    estimated,
    row_samples,
    with_separation,
)
from textsim.evaluation._pairs import are_positive


@dataclass(frozen=True, repr=False, eq=False)
class RatingReport(Separation):
    """The result of :func:`evaluate_ratings`. Print it for a table.

    Attributes
    ----------
    spearman, pearson : float
        NaN, with a warning, if they are undefined.
    auc : float or None
        With two labels, the chance that a positive pair scores higher than another.
    best_threshold : float or None
        Accepting the scores above it makes the fewest mistakes. It is chosen on these same pairs.
    missed, falsely_accepted : float or None
        The shares of the positive pairs that it misses, and of the others that it accepts.
    balanced : (threshold, missed, falsely_accepted) or None
        The same for the threshold with the least sum of those shares, which suits a rare label.
    intervals : dict of str to (low, high)
        The 95% interval of each correlation, and of ``auc``.
    n_pairs : int
    ratings, scores : ndarray of shape (n_pairs,)

    Examples
    --------
    >>> X = [("a car", "a car"), ("a car", "a van"), ("a car", "tea")]
    >>> evaluate_ratings("hybrid", X, [5, 3, 0]).n_pairs
    3
    """

    spearman: float
    pearson: float
    intervals: dict[str, Interval]
    n_pairs: int
    ratings: Array
    scores: Array

    def plot(self, *, ax: Any = None) -> Any:
        """Draw the scores against the ratings, and return the Axes."""
        ax = scatter(ax, self.ratings, self.scores)
        ax.set_title(f"Spearman {self.spearman:.2f}, Pearson {self.pearson:.2f}")
        return ax

    def __repr__(self) -> str:
        return f"{self.n_pairs:,} pairs\n{self._table(self.intervals)}{self._advice()}"


def evaluate_ratings(
    model: Any, X: Any, ratings: Any, *, pos_label: Any = None, random_state: int | None = 0
) -> RatingReport:
    """Correlate the scores of pairs of texts with their ratings, with bootstrap intervals.

    Two labels count as 1 and 0, and also give the AUC and the best threshold.

    Parameters
    ----------
    model : metric or fitted estimator
        Anything that ``metric=`` takes; a regressor; a classifier, for the probability of its
        positive label; or a transformer that gives one column.
    X : pairs of str
    ratings : array-like of shape (n_pairs,)
        Numbers, or labels such as "correct" and "incorrect".
    pos_label : label, optional
        The label that counts as 1, if its spelling does not say.
    random_state : int or None, default 0
        Seeds the bootstrap.

    Returns
    -------
    RatingReport

    Examples
    --------
    >>> X = [("a car", "an automobile"), ("a car", "a boat"), ("a car", "green tea")]
    >>> evaluate_ratings("meaning", X, [4.8, 2.0, 0.2]).spearman
    1.0
    >>> evaluate_ratings("meaning", X, ["correct", "incorrect", "incorrect"]).auc
    1.0
    """
    if not len(scores := graded_scores(model, rereadable(X))):
        raise ValueError("X is empty; there is nothing to evaluate.")
    ratings = _as_numbers(ratings, len(scores), pos_label)
    if problem := correlation_problem(ratings, scores):
        warnings.warn(f"There is {problem}.", stacklevel=2)
        undefined = dict.fromkeys(("spearman", "pearson"), (math.nan, math.nan))
        return RatingReport(math.nan, math.nan, undefined, len(scores), ratings, scores)
    figures = estimated(correlations, row_samples([ratings, scores], random_state))
    if ratings.max() == 1 and len(np.unique(ratings)) == 2:
        figures = with_separation(figures, scores, ratings == 1)
    return RatingReport(**figures, n_pairs=len(scores), ratings=ratings, scores=scores)


def _as_numbers(ratings: Any, n_pairs: int, pos_label: Any) -> Array:
    values = check_column(ratings, n_pairs)
    distinct, codes = np.unique(values, return_inverse=True)
    given = distinct.tolist()
    if pos_label is None and (values.dtype == bool or any(map(as_rating, given))):
        return check_ratings(values, n_pairs)
    if not (answers := are_positive(given, pos_label)):
        raise ValueError(
            f"Expected ratings or two labels, but got {listed_labels(given)}. To measure one of "
            "them against the rest, name it with pos_label= (--pos-label on the command line)."
        )
    return np.array(answers, dtype=np.float64)[codes]


def graded_scores(model: Any, X: Any) -> Array:
    """Return one number for each pair, higher for those that are more alike."""
    if isinstance(model, SentenceVectors) or not hasattr(model, "fit"):
        model = SemanticSimilarity([model], idf="builtin")
    if not is_classifier(model):
        scores = model.predict(X) if hasattr(model, "predict") else model.transform(X)
    elif hasattr(model, "predict_proba"):
        scores = model.predict_proba(X)[:, positive_index(model.classes_, declared_positive(model))]
    else:
        raise ValueError(f"{model!r:.60} gives only labels; expected a model with predict_proba.")
    if np.ndim(scores) == 2 and (width := np.shape(scores)[1]) != 1:
        raise ValueError(f"{model!r:.60} gives {width} columns; choose one that gives one.")
    return np.asarray(scores, dtype=np.float64).ravel()
