"""95% percentile bootstrap intervals."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from textsim._base.arrays import Array, row_cosines
from textsim._base.display import text_table

Interval = tuple[float, float]

RESAMPLES = 2000
_TITLES = {"spearman": "Spearman", "pearson": "Pearson", "auc": "AUC"}


def interval(estimates: Array) -> Interval:
    low, high = np.percentile(estimates, [2.5, 97.5]).tolist()
    return low, high


def measure_table(report: Any, *without_intervals: str) -> str:
    """Lay out a report's measures that have intervals, and then those of some others it has."""
    bounds = {name: "{:.3f} to {:.3f}".format(*own) for name, own in report.intervals.items()}
    rows = [
        [_TITLES.get(name, name.replace("_", " ")), f"{value:.3f}", bounds.get(name, "")]
        for name in (*bounds, *without_intervals)
        if (value := getattr(report, name)) is not None
    ]
    return text_table(["measure", "value", "95% interval"], rows)


def resample_counts(counts: Array, seed: int | None) -> Array:
    """Resample the rows behind a table of counts, which is to draw from a multinomial."""
    draws = np.random.default_rng(seed).multinomial(
        counts.sum(), counts.ravel() / counts.sum(), RESAMPLES
    )
    return draws.reshape(RESAMPLES, *counts.shape)


def resample_rows(statistic: Callable[[Array], Array], size: int, seed: int | None) -> Array:
    """Apply ``statistic`` to blocks of resampled row numbers, one resample a row."""
    random = np.random.default_rng(seed)
    return np.concatenate(
        [statistic(random.integers(size, size=(50, size))) for _ in range(RESAMPLES // 50)]
    )


def paired_interval(
    statistic: Callable[..., Array], columns: Sequence[Array], seed: int | None
) -> Interval:
    """Return the interval of a statistic of some columns, which are resampled together."""
    size = len(columns[0])
    return interval(resample_rows(lambda rows: statistic(*(c[rows] for c in columns)), size, seed))


def rank_correlations(first: Array, second: Array) -> Array:
    """Return Spearman's rho of each row with the same row of ``second``; 0 if one is constant."""
    from scipy.stats import rankdata

    return correlations(rankdata(first, axis=1), rankdata(second, axis=1))


def correlations(first: Array, second: Array) -> Array:
    """Return Pearson's r of each row with the same row of ``second``."""
    return row_cosines(*(rows - rows.mean(axis=1, keepdims=True) for rows in (first, second)))
