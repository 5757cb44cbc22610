"""How well a metric or a model agrees with ratings of pairs of texts."""

import math
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import is_classifier

from textsim._base.arrays import Array
from textsim._base.labels import declared_positive
from textsim._base.plotting import scatter
from textsim._base.targets import check_ratings
from textsim._base.validation import rereadable
from textsim._estimators.threshold import positive_index
from textsim._features.semantic import SemanticSimilarity
from textsim._features.sentences import SentenceVectors
from textsim.evaluation._bootstrap import (
    Interval,
    correlations,
    measure_table,
    paired_interval,
    rank_correlations,
)
from textsim.evaluation._words import correlation_problem


@dataclass(frozen=True, repr=False, eq=False)
class RatingReport:
    """The result of :func:`evaluate_ratings`. Print it for a table.

    Attributes
    ----------
    spearman, pearson : float
        NaN, with a warning, if they are undefined.
    intervals : dict of str to (low, high)
        The 95% bootstrap interval of each of the two.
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

    def to_dict(self) -> dict[str, Any]:
        """Return the figures as plain data that ``json`` can write; an undefined one is None."""
        if math.isnan(self.spearman):
            return dict.fromkeys(("spearman", "pearson", "intervals")) | {"n_pairs": self.n_pairs}
        return {n: getattr(self, n) for n in ("spearman", "pearson", "intervals", "n_pairs")}

    def plot(self, *, ax: Any = None) -> Any:
        """Draw the scores against the ratings, and return the Axes."""
        ax = scatter(ax, self.ratings, self.scores)
        ax.set_title(f"Spearman {self.spearman:.2f}, Pearson {self.pearson:.2f}")
        return ax

    def __repr__(self) -> str:
        rows = ((n.title(), getattr(self, n), bounds) for n, bounds in self.intervals.items())
        return f"{self.n_pairs:,} pairs\n{measure_table(rows)}"


def evaluate_ratings(
    model: Any, X: Any, ratings: Any, *, random_state: int | None = 0
) -> RatingReport:
    """Correlate the scores of pairs of texts with their ratings, with bootstrap intervals.

    Parameters
    ----------
    model : metric or fitted estimator
        Anything that ``metric=`` takes; a regressor; a classifier, for the probability of its
        positive label; or a transformer that gives one column.
    X : pairs of str
    ratings : array-like of shape (n_pairs,)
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
    """
    scores = graded_scores(model, rereadable(X))
    return report_scores(scores, ratings, random_state)


def graded_scores(model: Any, X: Any) -> Array:
    """Return one number for each pair, higher for those that are more alike."""
    if isinstance(model, SentenceVectors) or not hasattr(model, "fit"):
        model = SemanticSimilarity([model], idf="builtin")
    if is_classifier(model) and hasattr(model, "predict_proba"):
        chances = model.predict_proba(X)
        scores = chances[:, positive_index(model.classes_, declared_positive(model))]
    else:
        scores = model.predict(X) if hasattr(model, "predict") else model.transform(X)
    if is_classifier(model) and not hasattr(model, "predict_proba"):
        raise ValueError(f"{model!r:.60} gives only labels; expected a model with predict_proba.")
    scores = np.asarray(scores, dtype=np.float64)
    if scores.ndim == 2 and scores.shape[1] != 1:
        raise ValueError(
            f"{model!r:.60} gives {scores.shape[1]} columns; choose one that gives one."
        )
    flat: Array = scores.reshape(-1)
    return flat


def report_scores(scores: Array, ratings: Any, seed: int | None) -> RatingReport:
    if not len(scores):
        raise ValueError("X is empty; there is nothing to evaluate.")
    ratings = check_ratings(ratings, len(scores))
    measures = {"spearman": rank_correlations, "pearson": correlations}
    if problem := correlation_problem(ratings, scores):
        warnings.warn(f"There is {problem}.", stacklevel=3)
        undefined = dict.fromkeys(measures, (math.nan, math.nan))
        return RatingReport(math.nan, math.nan, undefined, len(scores), ratings, scores)
    spearman, pearson = (float(f(ratings[None], scores[None])[0]) for f in measures.values())
    intervals = {name: paired_interval(f, [ratings, scores], seed) for name, f in measures.items()}
    return RatingReport(spearman, pearson, intervals, len(scores), ratings, scores)
