"""From what a user calls a metric to the function that scores word pairs."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from numbers import Real

import numpy as np

from textsim._base.arrays import Array
from textsim._base.validation import check_choice
from textsim._metrics.cosine import cosine
from textsim._metrics.hybrid import hybrid, relatedness
from textsim._metrics.lesk import lesk
from textsim._metrics.pairs import WordPairs
from textsim._metrics.taxonomy import FORMULAS, best_ancestor_score
from textsim._vectors.handle import WordVectors, table_of
from textsim._vectors.subwords import HoldsSubwords, SubwordTable, subwords_of

WordFunction = Callable[[str, str], float | None]
MetricLike = str | WordVectors | HoldsSubwords | WordFunction

PAPER_METRICS = ("lch", "lesk", "wup", "res", "lin", "jcn")

# Which unequal words a metric compares.
NOTHING, WITHIN_CLASS, ACROSS_CLASSES = range(3)


@dataclass(frozen=True)
class Metric:
    """A word metric. ``raw`` may be negative, and is NaN for a word that it does not know.

    ``key`` is what its results may be remembered under. A user's function has none, because
    nothing says that it will answer the same next time.
    """

    name: str
    raw: Callable[[WordPairs], Array]
    reach: int
    key: Hashable | None
    # The user's vectors, if it is their cosine.
    vectors: WordVectors | SubwordTable | None = None
    # Whether texts get a score of their own, not the mean of their words' best matches.
    scores_whole_texts: bool = False

    def __call__(self, pairs: WordPairs) -> Array:
        scores: Array = np.minimum(np.fmax(self.raw(pairs), 0.0), 1.0)
        return scores

    @property
    def uses_builtin_vectors(self) -> bool:
        return self.reach == ACROSS_CLASSES and self in NAMED_METRICS.values()


def _zeros(pairs: WordPairs) -> Array:
    return np.zeros(len(pairs))


def _embedding(pairs: WordPairs) -> Array:
    return pairs.once(cosine, "plain")


_BUILT_IN: dict[str, tuple[Callable[[WordPairs], Array], int]] = {
    **{name: (partial(best_ancestor_score, formula=name), WITHIN_CLASS) for name in FORMULAS},
    "lesk": (lesk, WITHIN_CLASS),
    "lexical": (_zeros, NOTHING),
    "embedding": (_embedding, ACROSS_CLASSES),
    "hybrid": (hybrid, ACROSS_CLASSES),
    "relatedness": (relatedness, ACROSS_CLASSES),
}
METRICS = {name: Metric(name, raw, reach, name) for name, (raw, reach) in _BUILT_IN.items()}


# Two words alone have no more meaning to compare than the best word metric sees.
MEANING = Metric("meaning", hybrid, ACROSS_CLASSES, "meaning", scores_whole_texts=True)
NAMED_METRICS = METRICS | {MEANING.name: MEANING}


def subword_metric(table: SubwordTable) -> Metric:
    raw = partial(cosine, source=table)
    return Metric("sentence_vectors", raw, ACROSS_CLASSES, table.checksum, table, True)


def check_metric(metric: object) -> Metric:
    if isinstance(metric, HoldsSubwords):
        return subword_metric(subwords_of(metric))
    if isinstance(metric, WordVectors):
        raw = partial(cosine, source=metric)
        return Metric("vectors", raw, ACROSS_CLASSES, table_of(metric).checksum, metric)
    if callable(metric):
        name = getattr(metric, "__name__", type(metric).__name__).strip("<>")
        return Metric(name, partial(_call_function, function=metric), ACROSS_CLASSES, None)
    other = "WordVectors, SentenceVectors, or a function of two words"
    return NAMED_METRICS[check_choice("metric", metric, NAMED_METRICS, other=other)]


def _call_function(pairs: WordPairs, function: WordFunction) -> Array:
    lemmas = pairs.table.lemmas
    # One order for each pair makes any function symmetric.
    ordered = [
        (min(lemmas[left], lemmas[right]), max(lemmas[left], lemmas[right]))
        for left, right in zip(pairs.left.tolist(), pairs.right.tolist(), strict=True)
    ]
    scores = {pair: call_word_function(function, *pair) for pair in dict.fromkeys(ordered)}
    for pair, score in scores.items():
        if abs(score) > 1 + 1e-5:
            raise ValueError(
                f"The metric gave {score!r} for {pair}; expected at most 1 (a negative cosine "
                "counts as 0). Divide it by its largest value."
            )
    return np.array([scores[pair] for pair in ordered], dtype=np.float64)


def call_word_function(function: WordFunction, first: str, second: str) -> float:
    """Return a user's score, or NaN if the function says that it does not know a word."""
    try:
        score: object = function(first, second)
    except KeyError:
        score = None
    if score is None:
        return math.nan
    if not isinstance(score, Real | np.bool_) or not math.isfinite(score):
        raise ValueError(
            f"The metric gave {score!r:.60} for {(first, second)}; expected a finite number. "
            "Return None for a word that it does not know."
        )
    return float(score)
