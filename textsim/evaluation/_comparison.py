"""Paired tests of the difference between two systems."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.stats import binomtest, spearmanr, t

from textsim._base.arrays import Array
from textsim._base.validation import rereadable
from textsim._lexicon.handle import Lexicon
from textsim._metrics.registry import MetricLike
from textsim.evaluation._figures import (
    Interval,
    correlation_problem,
    correlations,
    count_samples,
    estimated,
    row_samples,
)
from textsim.evaluation._pairs import outcomes
from textsim.evaluation._words import BenchmarkLike, as_benchmark, raw_scores


@dataclass(frozen=True, repr=False)
class Comparison:
    """Two systems on the same pairs.

    Attributes
    ----------
    measure : {"accuracy", "spearman"}
    first, second : float
        Each system's figure.
    difference : float
        ``first - second``.
    interval : (low, high)
        The 95% paired bootstrap interval of the difference.
    p_value : float
        Two-sided, against there being no difference.
    n_pairs : int
    coverage : float
        The share of all the pairs that both systems scored.

    Examples
    --------
    >>> import textsim
    >>> model = textsim.load_pretrained()
    >>> compare_pairs(model, model, [("Hello", "Hello")], [1]).difference
    0.0
    """

    measure: str
    first: float
    second: float
    difference: float
    interval: Interval
    p_value: float
    n_pairs: int
    coverage: float

    def __repr__(self) -> str:
        low, high = self.interval
        return (
            f"{self.measure} {self.first:.3f} against {self.second:.3f}: difference "
            f"{self.difference:+.3f} (95% interval {low:+.3f} to {high:+.3f}, "
            f"p = {self.p_value:.2g})\non {self.n_pairs:,} pairs; coverage {self.coverage:.1%}"
        )


def compare_pairs(
    first: Any, second: Any, X: Any, y: Any, *, random_state: int | None = 0
) -> Comparison:
    """Test whether two fitted models differ in accuracy, by McNemar's exact test.

    Parameters
    ----------
    first, second : classifier
    X, y, random_state
        As in :func:`evaluate_pairs`.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> import textsim
    >>> models = textsim.load_pretrained("entailment"), textsim.load_pretrained("paraphrase")
    >>> compare_pairs(*models, [("Hello", "Hello")], [1]).p_value
    1.0
    """
    X = rereadable(X)
    a, b = (np.equal(*outcomes(model, X, y)[1:3]) for model in (first, second))
    _, losses, wins, _ = counts = np.bincount(2 * a + b, minlength=4)
    samples = count_samples(counts, random_state)
    p_value = float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0
    found = estimated(lambda own: {"lead": (own[:, 2] - own[:, 1]) / len(a)}, samples)
    accuracies, bounds = (float(a.mean()), float(b.mean())), found["intervals"]["lead"]
    return Comparison("accuracy", *accuracies, found["lead"], bounds, p_value, len(a), 1.0)


def compare_words(
    first: MetricLike,
    second: MetricLike,
    benchmark: BenchmarkLike,
    *,
    lexicon: Lexicon | None = None,
    random_state: int | None = 0,
) -> Comparison:
    """Test whether two word metrics differ in Spearman's rho, on the pairs that both cover.

    The p-value is that of Williams's test for correlations that share a variable, on ranks.

    Parameters
    ----------
    first, second : str, WordVectors or callable
    benchmark, lexicon, random_state
        As in :func:`evaluate_words`.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("mine.csv").write_text("car,auto,9\\ncar,bus,6\\ncar,road,3\\ncar,egg,0\\n")
    >>> compare_words("hybrid", "path", "mine.csv").n_pairs
    4
    """
    data = as_benchmark(benchmark)
    columns = np.array([data.ratings, *(raw_scores(own, data, lexicon) for own in (first, second))])
    ratings, a, b = columns = columns[:, ~np.isnan(columns).any(axis=0)]
    if (size := len(ratings)) < 4:
        raise ValueError(
            f"Only {size} pairs of {data.name} are covered by both metrics; the test takes 4."
        )
    if problem := correlation_problem(ratings, a) or correlation_problem(ratings, b):
        raise ValueError(f"Cannot compare the metrics on {data.name}: {problem}.")

    def lead(own: Array) -> dict[str, Array]:
        return {"lead": np.subtract(*(correlations(own[[0, n]])["spearman"] for n in (1, 2)))}

    found = estimated(lead, row_samples(columns, random_state))
    rho_a, rho_b, mutual = spearmanr(columns, axis=1)[0][[0, 0, 1], [1, 2, 2]].tolist()
    test = found["intervals"]["lead"], _williams(rho_a, rho_b, mutual, size)
    return Comparison("spearman", rho_a, rho_b, found["lead"], *test, size, size / len(data.pairs))


def _williams(first: float, second: float, mutual: float, size: int) -> float:
    determinant = 1 - first**2 - second**2 - mutual**2 + 2 * first * second * mutual
    spread = (
        2 * (size - 1) / (size - 3) * determinant + (first + second) ** 2 / 4 * (1 - mutual) ** 3
    )
    if spread < 1e-12:
        return float(math.isclose(first, second))
    statistic = abs(first - second) * math.sqrt((size - 1) * (1 + mutual) / spread)
    return float(2 * t.sf(statistic, size - 3))
