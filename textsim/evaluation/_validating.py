"""Cross-validating a model beside simple baselines, as ``textsim train`` prints it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline

from textsim._base.arrays import Array
from textsim._base.display import text_table
from textsim._base.folds import Folds, plain_folds, stratified_folds
from textsim._base.progress import progress_bar
from textsim._base.validation import Pair
from textsim._features.semantic import SemanticSimilarity
from textsim._features.tfidf import TfidfCosine
from textsim.evaluation._pairs import MEASURES, report_predictions
from textsim.evaluation._ratings import report_scores


def _held_out(
    systems: dict[str, Any], X: list[Pair], y: Array, folds: Folds
) -> Iterator[tuple[str, Array]]:
    with progress_bar("Cross-validating", total=len(systems) * len(folds), unit="fit") as bar:
        for name, system in systems.items():
            predictions = np.empty_like(y)
            for seen, unseen in folds:
                fitted = clone(system).fit([X[row] for row in seen], y[seen])
                predictions[unseen] = fitted.predict([X[row] for row in unseen])
                bar.update()
            yield name, predictions


def _row(name: str, report: Any, measures: tuple[str, ...]) -> list[str]:
    figures = [f"{getattr(report, measure):.3f}" for measure in measures]
    return [name, *figures, "{:.3f} to {:.3f}".format(*report.intervals[measures[0]])]


def _table(rows: list[list[str]], measures: tuple[str, ...], folds: Folds) -> str:
    header = [f"{len(folds)}-fold cross-validation", *measures, f"95% interval of {measures[0]}"]
    return text_table(header, rows)


def cross_validate_labels(model: Any, X: list[Pair], y: Array, n_folds: int, seed: int) -> str:
    codes, labels = np.searchsorted(model.classes_, y), model.classes_.tolist()
    if np.bincount(codes).min() < 4:
        return "Not cross-validated: that takes at least four pairs of each label."
    systems = {
        "most frequent label": DummyClassifier(strategy="most_frequent"),
        "tf.idf cosine": make_pipeline(TfidfCosine(), LogisticRegression(C=100)),
        "textsim": model,
    }
    folds = stratified_folds(codes, n_folds, seed)
    rows = [
        _row(name, report_predictions(y, predictions, labels, pos_label=model.pos_label), MEASURES)
        for name, predictions in _held_out(systems, X, y, folds)
    ]
    return _table(rows, MEASURES, folds)


def cross_validate_ratings(model: Any, X: list[Pair], y: Array, n_folds: int, seed: int) -> str:
    folds, measures = plain_folds(len(y), n_folds, seed), ("spearman", "pearson")
    if len(y) < 10 or any(np.ptp(y[seen]) == 0 for seen, _ in folds):
        return "Not cross-validated: that takes at least ten pairs, with varied ratings."
    untrained = SemanticSimilarity("meaning", idf="builtin")
    systems = {
        "tf.idf cosine": make_pipeline(TfidfCosine(), LinearRegression()),
        "meaning, untrained": make_pipeline(untrained, LinearRegression()),
        "textsim": model,
    }
    rows = [
        _row(name, report_scores(predictions, y, 0), measures)
        for name, predictions in _held_out(systems, X, y, folds)
    ]
    return _table(rows, measures, folds)
