"""Figures with their 95% intervals, and the reports that show them."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from scipy.stats import rankdata

from textsim._base.arrays import Array, row_cosines
from textsim._base.display import text_table
from textsim._estimators.threshold import best_threshold

Interval = tuple[float, float]

_RESAMPLES, _BLOCK = 2000, 50
_TITLES = {"spearman": "Spearman", "pearson": "Pearson", "auc": "AUC"}
_NOT_FIGURES = ("y_true", "y_pred", "probabilities", "ratings", "scores", "_seed")


@dataclass(frozen=True, repr=False, eq=False)
class Report:
    def to_dict(self) -> dict[str, Any]:
        """Return the figures as plain data that ``json`` can write; an undefined one is None."""
        own = {f.name: getattr(self, f.name) for f in fields(self) if f.name not in _NOT_FIGURES}
        written = json.dumps(own, default=lambda array: array.tolist())
        return dict(json.loads(written, parse_constant=lambda _: None))

    def _table(self, intervals: dict[str, Interval], *others: str) -> str:
        bounds = {name: "{:.3f} to {:.3f}".format(*own) for name, own in intervals.items()}
        rows = [
            [_TITLES.get(name, name.replace("_", " ")), f"{value:.3f}", bounds.get(name, "")]
            for name in (*bounds, *others)
            if (value := getattr(self, name)) is not None
        ]
        return text_table(["measure", "value", "95% interval"], rows)


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Separation(Report):
    """The part of a report that needs scores, and both positive and other pairs."""

    auc: float | None = None
    best_threshold: float | None = None
    missed: float | None = None
    falsely_accepted: float | None = None
    balanced: tuple[float, float, float] | None = None

    def _advice(self) -> str:
        if self.auc is None or self.balanced is None:
            return ""
        errors = "misses {:.1%} of the positive pairs, and falsely accepts {:.1%} of the others."
        threshold, *shares = self.balanced
        return (
            f"\n\nThe best threshold is {self.best_threshold}: accepting the scores above it makes "
            f"the fewest mistakes.\nIt {errors.format(self.missed, self.falsely_accepted)}"
            + f"\nIf both labels matter alike, take {threshold}.\nThat {errors.format(*shares)}"
            * (threshold != self.best_threshold)
            + "\nA threshold chosen on these same pairs will do worse on new ones."
            + "\nThe positive pairs score lower. Is the other label the positive one?"
            * (self.auc < 0.5)
        )


def with_separation(figures: dict[str, Any], scores: Array, is_positive: Array) -> dict[str, Any]:
    """Add the fields of a `Separation`, and DeLong's interval of the AUC."""
    if is_positive.all() or not is_positive.any():
        return figures
    ranks = rankdata(scores)
    # For each pair, the share of the other label's pairs that score lower.
    wins, losses = (
        (ranks[own] - rankdata(scores[own])) / (~own).sum() for own in (is_positive, ~is_positive)
    )
    auc = float(wins.mean())
    reach = 1.96 * float(np.sqrt(wins.var() / len(wins) + losses.var() / len(losses)))
    best = _cut(scores, is_positive, None)
    return figures | {
        "intervals": figures["intervals"] | {"auc": (max(auc - reach, 0.0), min(auc + reach, 1.0))},
        **dict(
            zip(("auc", "best_threshold", "missed", "falsely_accepted"), (auc, *best), strict=True)
        ),
        "balanced": _cut(scores, is_positive, np.where(is_positive, len(losses), len(wins))),
    }


def _cut(scores: Array, is_positive: Array, weights: Array | None) -> tuple[float, float, float]:
    exact = best_threshold(scores, is_positive, "accuracy", weights)
    accepted = scores > exact
    # It is short enough to copy, and decides each pair as the exact one does.
    short = (round(exact, digits) for digits in range(2, 17))
    threshold = next((cut for cut in short if np.array_equal(scores > cut, accepted)), exact)
    return threshold, float((~accepted)[is_positive].mean()), float(accepted[~is_positive].mean())


def estimated(
    measure: Callable[[Array], dict[str, Array]], samples: Iterable[Array]
) -> dict[str, Any]:
    """Return some figures by name, and their percentile bootstrap "intervals".

    ``samples`` gives the data as one sample, then blocks of resamples. ``measure`` takes a block.
    """
    whole, *blocks = map(measure, samples)
    draws = {name: np.concatenate([block[name] for block in blocks]) for name in whole}
    intervals = {n: tuple(np.percentile(own, [2.5, 97.5]).tolist()) for n, own in draws.items()}
    return {name: float(own[0]) for name, own in whole.items()} | {"intervals": intervals}


def row_samples(columns: Any, seed: int | None) -> Iterator[Array]:
    """Resample some columns together. Each block unpacks into them."""
    data, random = np.array(columns), np.random.default_rng(seed)
    yield data[:, None]
    for _ in range(_RESAMPLES // _BLOCK):
        yield data[:, random.integers(data.shape[1], size=(_BLOCK, data.shape[1]))]


def count_samples(counts: Array, seed: int | None) -> tuple[Array, Array]:
    """Resample the rows behind a table of counts, which is to draw from a multinomial."""
    shares = counts.ravel() / counts.sum()
    draws = np.random.default_rng(seed).multinomial(counts.sum(), shares, _RESAMPLES)
    return counts[None], draws.reshape(_RESAMPLES, *counts.shape)


def correlations(columns: Array) -> dict[str, Array]:
    """Correlate two columns, in each resample. A constant one gives 0."""
    forms = {"spearman": rankdata(columns, axis=-1), "pearson": columns}
    return {n: row_cosines(*own - own.mean(axis=-1, keepdims=True)) for n, own in forms.items()}


def correlation_problem(ratings: Array, scores: Array) -> str | None:
    if len(scores) < 3:
        return f"no correlation, because only {len(scores)} pairs were scored and it takes 3"
    for name, values in (("score", scores), ("rating", ratings)):
        if np.ptp(values) < 1e-9:
            return f"no correlation, because every {name} is {values[0]:g}"
    return None
