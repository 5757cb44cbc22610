"""Cross-validating several models on the same folds, and choosing one, for ``textsim train``."""

import warnings
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import entropy, sem
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils.validation import has_fit_parameter

from textsim._base.arrays import Array
from textsim._base.display import text_table
from textsim._base.folds import Folds, folds_of, groups_of
from textsim._base.progress import progress_bar
from textsim._base.validation import Pair
from textsim._features.semantic import SemanticSimilarity
from textsim._features.tfidf import TfidfCosine
from textsim.evaluation._figures import correlations, estimated, row_samples
from textsim.evaluation._pairs import measured

# A sample keeps the judge to a minute or so. Long pairs make it smaller.
_SAMPLE_PAIRS, _SAMPLE_CHARACTERS = (300, 2000), 500_000
_FEWEST_OF_A_LABEL, _FEWEST_RATINGS = 4, 10
# No speed is given up for less than this share of the loss of a model that knows nothing. That is
# about one point of accuracy or of correlation.
_NEGLIGIBLE = 0.02
# One wrong label must not outweigh all the other pairs.
_LEAST_CHANCE = 0.001
WORSE = "clearly worse"


class Examples(NamedTuple):
    """Pairs, their labels or (as floats) ratings, and the names of their groups."""

    X: list[Pair]
    y: Array
    names: Array | None = None

    @property
    def are_rated(self) -> bool:
        return bool(self.y.dtype.kind == "f")

    def part(self, rows: Array) -> "Examples":
        names = None if self.names is None else self.names[rows]
        return Examples([self.X[row] for row in rows], self.y[rows], names)

    def teach(self, model: Any) -> Any:
        groups = {"groups": self.names} if has_fit_parameter(model, "groups") else {}
        return clone(model).fit(self.X, self.y, **groups)


class Trial(NamedTuple):
    """A model as the last fold fitted it, and each held-out pair's truth, prediction and loss."""

    model: Any
    truth: Array
    predictions: Array
    losses: Array


def sample_rows(data: Examples, seed: int) -> Array:
    """Choose as many rows as the judge reads quickly, with enough of each label to test it."""
    length = np.mean([len(first) + len(second) + 1 for first, second in data.X])
    order = np.random.default_rng(seed).permutation(len(data.y))
    chosen = [order[: int(np.clip(_SAMPLE_CHARACTERS / length, *_SAMPLE_PAIRS))]]
    for label in () if data.are_rated else np.unique(data.y):
        chosen.append(order[data.y[order] == label][:_FEWEST_OF_A_LABEL])
    return np.unique(np.concatenate(chosen))


def folds_testing(rows: Array, data: Examples, n_folds: int, seed: int) -> Folds:
    """Test each of ``rows`` once, on a fit to all the data outside the tested groups.

    A label that is too rare to test is always learned from. Too few rows give no folds.
    """
    labels, counts = np.unique(data.y, return_counts=True)
    rare = np.isin(data.y, [] if data.are_rated else labels[counts < _FEWEST_OF_A_LABEL])
    rows, groups = rows[~rare[rows]], groups_of(data.X, data.names)
    if len(np.unique(data.y[rows])) < 2 or (data.are_rated and len(rows) < _FEWEST_RATINGS):
        return []
    folds, classes = [], None if data.are_rated else data.y[rows]
    for seen, unseen in folds_of(classes, groups[rows], n_folds, seed):
        apart = np.flatnonzero(rare | ~np.isin(groups, groups[rows[unseen]]))
        folds.append((np.union1d(rows[seen], apart), rows[unseen]))
    if any(np.isin(groups[unseen], groups[seen]).any() for seen, unseen in folds):
        note = "So many pairs share a text or a group that the folds had to split them."
        warnings.warn(f"{note} Expect lower figures on new groups.", stacklevel=1)
    return folds if all(len(np.unique(data.y[seen])) > 1 for seen, _ in folds) else []


def baselines(data: Examples) -> dict[str, Any]:
    line = LinearRegression() if data.are_rated else LogisticRegression(C=100)
    cosine = {"tf.idf cosine": make_pipeline(TfidfCosine(), line)}
    if not data.are_rated:
        return {"most frequent label": DummyClassifier()} | cosine
    untrained = SemanticSimilarity("meaning", idf="builtin")
    return cosine | {"meaning, untrained": make_pipeline(untrained, line)}


def cross_validate(name: str, system: Any, data: Examples, folds: Folds) -> Trial:
    results = []
    with progress_bar(f"Cross-validating {name}", total=len(folds), unit="fit") as bar:
        for seen, unseen in folds:
            model, (X, y, _) = data.part(seen).teach(system), data.part(unseen)
            predictions = model.predict(X)
            if data.are_rated:
                losses = (predictions - y) ** 2
            else:
                chances = model.predict_proba(X)[y[:, None] == model.classes_]
                losses = -np.log(chances.clip(_LEAST_CHANCE))
            results.append((y, predictions, losses))
            bar.update()
    return Trial(model, *map(np.concatenate, zip(*results, strict=True)))


def figures_table(title: str, trials: dict[str, Trial], pos_label: Any) -> str:
    rows = []
    for name, (model, truth, predictions, _) in trials.items():
        if labels := list(getattr(model, "classes_", ())):
            codes = np.searchsorted(labels, truth), np.searchsorted(labels, predictions)
            positive = None if pos_label is None else labels.index(pos_label)
            _, figures = measured(*codes, len(labels), positive, 0)
        else:
            figures = estimated(correlations, row_samples([truth, predictions], 0))
        bounds = "{:.3f} to {:.3f}".format(*figures.pop("intervals")[first := next(iter(figures))])
        rows.append([name, *(f"{value:.3f}" for value in figures.values()), bounds])
    return text_table([title, *figures, f"95% interval of {first}"], rows)


def ranked(trials: dict[str, Trial], *, balanced: bool) -> dict[str, tuple[float, str]]:
    """Give each model its mean loss, and say whether it is the best, close, or clearly worse.

    Clearly worse is by more than one standard error of the paired losses, and not negligibly.
    A test at 95%, or one on accuracy, would overlook a loss of several points on few pairs.
    """
    truth = next(iter(trials.values())).truth
    _, codes, counts = np.unique(truth, return_inverse=True, return_counts=True)
    weights = counts.mean() / counts[codes] if balanced else np.ones(len(truth))
    ignorance = truth.var() if truth.dtype.kind == "f" else entropy(np.bincount(codes, weights))
    losses = {name: weights * trial.losses for name, trial in trials.items()}
    best, ranking = min(losses, key=lambda name: losses[name].mean()), {}
    for name, own in losses.items():
        gaps = own - losses[best]
        is_worse = gaps.mean() > max(sem(gaps), _NEGLIGIBLE * ignorance)
        ranking[name] = own.mean(), "best" if name == best else WORSE if is_worse else "close"
    return ranking
