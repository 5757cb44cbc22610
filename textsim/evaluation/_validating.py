"""Cross-validating a model beside simple baselines, as ``textsim train`` prints it."""

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline

from textsim._base.arrays import Array
from textsim._base.display import text_table
from textsim._base.folds import Folds, folds_of, groups_of
from textsim._base.progress import progress_bar
from textsim._base.validation import Pair
from textsim._features.semantic import SemanticSimilarity
from textsim._features.tfidf import TfidfCosine
from textsim.evaluation._pairs import MEASURES, measured
from textsim.evaluation._ratings import report_scores


def _held_out(
    systems: dict[str, Any], X: list[Pair], y: Array, folds: Folds
) -> Iterator[tuple[str, Array]]:
    """Yield each system's predictions for the rows of all folds, in the order of the rows."""
    tested = np.sort(np.concatenate([unseen for _, unseen in folds]))
    with progress_bar("Cross-validating", total=len(systems) * len(folds), unit="fit") as bar:
        for name, system in systems.items():
            predictions = np.empty_like(y)
            for seen, unseen in folds:
                fitted = clone(system).fit([X[row] for row in seen], y[seen])
                predictions[unseen] = fitted.predict([X[row] for row in unseen])
                bar.update()
            yield name, predictions[tested]


def _row(name: str, report: Any, measures: tuple[str, ...]) -> list[str]:
    figures = [f"{getattr(report, measure):.3f}" for measure in measures]
    return [name, *figures, "{:.3f} to {:.3f}".format(*report.intervals[measures[0]])]


def _table(rows: list[list[str]], measures: tuple[str, ...], folds: Folds) -> str:
    how = (
        f"{len(folds)}-fold cross-validation"
        if folds[1:]
        else f"{len(folds[0][1]):,} held-out pairs"
    )
    return text_table([how, *measures, f"95% interval of {measures[0]}"], rows)


def _baselines() -> dict[str, Any]:
    return {
        "most frequent label": DummyClassifier(strategy="most_frequent"),
        "tf.idf cosine": make_pipeline(TfidfCosine(), LogisticRegression(C=100)),
    }


def _label_table(model: Any, found: dict[str, Array], y: Array, folds: Folds) -> str:
    labels, rows = model.classes_.tolist(), []
    positive = None if model.pos_label is None else labels.index(model.pos_label)
    for name, predictions in found.items():
        codes = np.searchsorted(labels, y), np.searchsorted(labels, predictions)
        _, figures, intervals = measured(*codes, len(labels), positive, 0)
        rows.append(_row(name, SimpleNamespace(**figures, intervals=intervals), MEASURES))
    return _table(rows, MEASURES, folds)


def cross_validate_labels(model: Any, X: list[Pair], y: Array, n_folds: int, seed: int) -> str:
    codes = np.searchsorted(model.classes_, y)
    if np.bincount(codes).min() < 4:
        return "Not cross-validated: that takes at least four pairs of each label."
    folds = folds_of(codes, groups_of(X), n_folds, seed)
    found = dict(_held_out(_baselines() | {"textsim": model}, X, y, folds))
    return _label_table(model, found, y, folds)


def validate_network(network: Any, rival: Any, X: list[Pair], y: Array, rows: Array) -> str:
    """Compare a fitted network, on the rows that only calibrated it, with systems fitted anew."""
    if np.unique(y, return_counts=True)[1].min() < 4:
        return "Not validated: that takes at least four pairs of each label."
    rows = np.sort(rows)
    folds = [(np.setdiff1d(np.arange(len(y)), rows), rows)]
    found = dict(_held_out(_baselines() | {"textsim without --neural": rival}, X, y, folds))
    found["textsim"] = network.predict([X[row] for row in rows])
    return _label_table(network, found, y[rows], folds)


def cross_validate_ratings(model: Any, X: list[Pair], y: Array, n_folds: int, seed: int) -> str:
    folds, measures = folds_of(None, groups_of(X), n_folds, seed), ("spearman", "pearson")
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
