"""How well a word metric agrees with people's ratings."""

import math
import warnings
from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import pearsonr, spearmanr

from textsim._base.arrays import Array, row_cosines
from textsim._base.cache import lazy
from textsim._base.display import printable
from textsim._base.files import StrPath
from textsim._base.plotting import scatter
from textsim._base.validation import check_choice
from textsim._lexicon.handle import Lexicon
from textsim._metrics.registry import MetricLike, call_word_function, check_metric
from textsim._metrics.words import read_alone, score_words
from textsim._text.analysis import Analyser
from textsim._vectors.builtin import NO_VECTOR, builtin_vectors
from textsim._vectors.handle import WordVectors
from textsim.datasets import WordBenchmark, load_word_benchmark
from textsim.evaluation._figures import (
    Interval,
    Report,
    correlation_problem,
    correlations,
    estimated,
    row_samples,
)

BenchmarkLike = WordBenchmark | StrPath


class ScoredPair(NamedTuple):
    first: str
    second: str
    rating: float
    score: float | None


@dataclass(frozen=True, repr=False)
class WordReport(Report):
    """The result of :func:`evaluate_words`. Print it for a summary.

    Attributes
    ----------
    metric, benchmark : str
    spearman, p_value, pearson : float
        NaN if they are undefined; ``problem`` then says why.
    interval : (low, high)
        The 95% bootstrap interval of ``spearman``.
    problem : str or None
    n_pairs, n_scored, n_skipped : int
        The pairs that were read, that count in the correlations, and that do not.
    coverage : float
        The share of the pairs that the metric knows, whatever became of the others.
    pairs : list of (first, second, rating, score)
        Every pair read. A skipped pair's score is None.
    skipped : list of (first, second)
    approximated : dict of str to str
        The words whose built-in vector was borrowed, and from what.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("few.txt").write_text("Sun moon 5\\ncat dog 7\\ncat pen 2\\ncat zzz 1\\n")
    >>> report = evaluate_words("path", "few.txt")
    >>> report.n_pairs, report.n_scored, report.skipped
    (4, 3, [('cat', 'zzz')])
    """

    metric: str
    benchmark: str
    spearman: float
    p_value: float
    pearson: float
    problem: str | None
    n_pairs: int
    n_scored: int
    n_skipped: int
    coverage: float
    pairs: list[ScoredPair]
    skipped: list[tuple[str, str]]
    approximated: dict[str, str]
    _seed: int | None

    @lazy
    def interval(self) -> Interval:
        if self.problem:
            return math.nan, math.nan
        figures = estimated(correlations, row_samples(self._scored(), self._seed))
        return tuple(figures["intervals"]["spearman"])

    def plot(self, *, ax: Any = None) -> Any:
        """Draw the scores against the ratings, and return the Axes."""
        ax = scatter(ax, *self._scored())
        rho = "undefined" if self.problem else f"{self.spearman:.2f}"
        title = f"{self.metric} on {printable(self.benchmark, 30)}"
        title += f"\nrho {rho}, coverage {self.coverage:.1%}"
        ax.set_title(title, parse_math=False, fontsize="medium")
        return ax

    def _scored(self) -> Array:
        scored = [pair[2:] for pair in self.pairs if pair.score is not None]
        return np.array(scored).reshape(-1, 2).T

    def __repr__(self) -> str:
        low, high = self.interval
        result = self.problem or (
            f"Spearman {self.spearman:.3f} (95% interval {low:.3f} to {high:.3f}, "
            f"p = {self.p_value:.2g}), Pearson {self.pearson:.3f}"
        )
        lines = [
            f"{self.metric} on {self.benchmark}: {result}",
            f"{self.n_pairs:,} pairs read, {self.n_scored:,} scored, {self.n_skipped:,} skipped; "
            f"coverage {self.coverage:.1%}",
        ]
        borrowed = [f"{word} ({how})" for word, how in self.approximated.items()]
        skipped = list(map("/".join, self.skipped))
        for heading, items in (("Skipped", skipped), ("Borrowed vectors", borrowed)):
            if items:
                more = f", and {len(items) - 5:,} more" if len(items) > 5 else ""
                lines.append(f"{heading}: {', '.join(items[:5])}{more}")
        return "\n".join(printable(line, 500) for line in lines)


def evaluate_words(
    metric: MetricLike,
    benchmark: BenchmarkLike,
    *,
    unknown: str = "skip",
    lexicon: Lexicon | None = None,
    random_state: int | None = 0,
) -> WordReport:
    """Correlate a word metric with people's ratings.

    Cosines are ranked raw, negative ones included. Built-in metrics use the benchmark's word
    classes; your own vectors and functions get the words as they are written.

    Parameters
    ----------
    metric : str, WordVectors or callable
        As in :func:`textsim.word_similarity`.
    benchmark : str, path or WordBenchmark
        A name that :func:`textsim.datasets.load_word_benchmark` knows, or a file of ratings.
    unknown : {"skip", "zero", "raise"}, default "skip"
        What to do with a pair that the metric cannot score: it lacks a word or, for the WordNet
        metrics, the words are not both nouns or both verbs.
    lexicon : Lexicon, optional
    random_state : int or None, default 0
        Seeds the bootstrap.

    Returns
    -------
    WordReport

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("mine.csv").write_text("car,automobile,10\\ncar,bicycle,5\\ncar,onion,0\\n")
    >>> report = evaluate_words("hybrid", "mine.csv")
    >>> round(report.spearman, 2), report.coverage
    (1.0, 1.0)
    """
    check_choice("unknown", unknown, ("skip", "zero", "raise"))
    name, data = check_metric(metric).name, as_benchmark(benchmark)
    scores = raw_scores(metric, data, lexicon)
    is_known = ~np.isnan(scores)
    if unknown == "raise" and not is_known.all():
        raise ValueError(
            f"{name} cannot score {(~is_known).sum():,} pairs of {data.name}, first "
            f'{data.pairs[is_known.argmin()]}. Pass unknown="skip" or unknown="zero".'
        )
    counted = is_known | (unknown == "zero")
    scores = np.nan_to_num(scores)
    spearman = p_value = pearson = math.nan
    if problem := correlation_problem(data.ratings[counted], scores[counted]):
        warnings.warn(f"{name} on {data.name}: {problem}.", stacklevel=2)
    else:
        spearman, p_value = map(float, spearmanr(data.ratings[counted], scores[counted]))
        pearson = float(pearsonr(data.ratings[counted], scores[counted])[0])
    rows = zip(
        data.pairs, data.ratings.tolist(), np.where(counted, scores, np.array(None)), strict=True
    )
    pairs = [ScoredPair(*pair, rating, score) for pair, rating, score in rows]
    skipped = [(pair.first, pair.second) for pair in pairs if pair.score is None]
    return WordReport(
        metric=name,
        benchmark=data.name,
        spearman=spearman,
        p_value=p_value,
        pearson=pearson,
        problem=problem,
        n_pairs=len(pairs),
        n_scored=len(pairs) - len(skipped),
        n_skipped=len(skipped),
        coverage=float(is_known.mean()),
        pairs=pairs,
        skipped=skipped,
        approximated=_approximated(metric, data, Analyser.of(lexicon)),
        _seed=random_state,
    )


def as_benchmark(benchmark: BenchmarkLike) -> WordBenchmark:
    return benchmark if isinstance(benchmark, WordBenchmark) else load_word_benchmark(benchmark)


def raw_scores(metric: MetricLike, data: WordBenchmark, lexicon: Lexicon | None) -> Array:
    """Return each pair's score, or NaN where the metric has none."""
    if isinstance(metric, WordVectors):
        known = np.array([a in metric and b in metric for a, b in data.pairs])
        sides = [[metric[word] for word in pair] for pair in compress(data.pairs, known)]
        scores = np.full(len(known), np.nan)
        scores[known] = row_cosines(*np.array(sides, np.float64).swapaxes(0, 1)) if sides else []
        return scores
    if callable(metric):
        return np.array([call_word_function(metric, *pair) for pair in data.pairs])
    return score_words(_with_classes(data), check_metric(metric), Analyser.of(lexicon))


def _with_classes(data: WordBenchmark) -> list[Any]:
    return [((a, p), (b, q)) for (a, b), (p, q) in zip(data.pairs, data.pos, strict=True)]


def _approximated(metric: MetricLike, data: WordBenchmark, analyser: Analyser) -> dict[str, str]:
    if not check_metric(metric).uses_builtin_vectors:
        return {}
    words = sorted({word for pair in _with_classes(data) for word in pair}, key=str)
    vectors = builtin_vectors(analyser.definitions)
    notes = {word[0]: vectors.describe(read_alone(word, analyser)[0]) for word in words}
    return {word: note for word, note in notes.items() if note and note != NO_VECTOR}
