"""Searching a collection of texts for duplicates."""

from collections.abc import Iterable, Sequence
from functools import partial
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from textsim._base.arrays import Array, cell_numbers, distinct, run_lengths, run_starts, spans
from textsim._base.labels import declared_positive
from textsim._base.progress import progress_bar
from textsim._base.validation import Pair, check_count, check_texts
from textsim._classifiers.threshold import positive_index
from textsim._features.base import check_fitted
from textsim._lexicon.handle import Lexicon
from textsim._metrics.cosine import VectorSource
from textsim._metrics.registry import MEANING, MetricLike
from textsim._scores.functions import IdfLike
from textsim._scores.rows import compute_rows
from textsim._scores.scorer import TextScorer
from textsim._search.candidates import Pool, Sketches
from textsim._text.analysis import Tagger
from textsim._vectors.subwords import shipped_subwords

_SPARE_CANDIDATES = 10
# In a pool no larger than this, every pair is scored.
_SMALL_POOL = 200
_PAIRS_AT_ONCE = 50_000


class Duplicate(NamedTuple):
    i: int
    j: int
    score: float


class DuplicateIndex:
    """Texts that are indexed once, so that new ones can be checked against them quickly.

    A cheap search by word vectors and shared lemmas finds candidates, which the metric or the
    model then scores. Scores are exact; now and then a weak match is missed. An index can be
    pickled, and threads can share it.

    Parameters
    ----------
    texts : iterable of str
    metric, direction, idf, lexicon, tagger
        As in :func:`similarity`. The new text is the first of each pair.
    model : classifier, optional
        Score by this fitted model's probability of the positive label, in place of the metric.
    pos_label : label, optional
        The model's label for a duplicate, if its spelling does not say.
    n_jobs, progress
        As in :class:`SemanticSimilarity`.

    Examples
    --------
    >>> index = DuplicateIndex(["The printer is jammed", "I forgot my password"])
    >>> [(i, j) for i, j, score in index.query(["Forgot password"], threshold=0.8)]
    [(0, 1)]
    """

    def __init__(
        self,
        texts: Iterable[str],
        *,
        metric: MetricLike = "hybrid",
        model: Any = None,
        direction: str = "mean",
        idf: IdfLike = "builtin",
        pos_label: Any = None,
        lexicon: Lexicon | None = None,
        tagger: Tagger | None = None,
        n_jobs: int | None = None,
        progress: bool = False,
    ) -> None:
        self._scorer = TextScorer.single(metric, direction, idf, lexicon, tagger)
        self._model, self._n_jobs, self._progress = model, n_jobs, progress
        if model is not None:
            if not hasattr(model, "predict_proba"):
                raise ValueError(
                    f"model must have predict_proba, but got {model!r:.80}. Pass a fitted "
                    "PairClassifier, such as textsim.load_pretrained()."
                )
            check_fitted(model, "classes_")
            positive = declared_positive(model, pos_label)
            self._column = positive_index(model.classes_, positive)
        (chosen,) = self._scorer.metrics
        self._source: VectorSource | None = chosen.vectors or (
            None if metric == "lexical" else "fitted"
        )
        if chosen is MEANING:
            self._source = shipped_subwords(self._scorer.analyser.definitions.sentence_vectors)
        self._texts = check_texts(texts, "texts")
        self._pool = Pool(self._sketch(self._texts), direction)

    def __len__(self) -> int:
        return len(self._texts)

    def query(
        self, texts: Iterable[str], *, top_k: int = 5, threshold: float | None = None
    ) -> list[Duplicate]:
        """Return each new text's best matches as ``(i, j, score)`` rows, best first.

        ``i`` indexes ``texts`` and ``j`` the indexed texts. ``top_k`` and ``threshold`` are as in
        :func:`find_duplicates`.
        """
        _check_limits(top_k, threshold)
        queries = check_texts(texts, "texts")
        i, j = self._candidates(self._sketch(queries), top_k)
        scores = self._scores(queries, i, j)
        best = _best_of_each(i, j, scores, top_k)
        return _rows(i[best], j[best], scores[best], threshold)

    def _within(self, top_k: int, threshold: float | None) -> list[Duplicate]:
        # Every text finds itself, which takes one place.
        i, j = self._candidates(self._pool.sketches, top_k + 1)
        keys = distinct(cell_numbers(np.minimum(i, j), np.maximum(i, j), len(self))[i != j])
        i, j = np.divmod(keys, max(len(self), 1))
        scores = self._scores(self._texts, i, j)
        best = _best_of_each(np.append(i, j), np.append(j, i), np.tile(scores, 2), top_k)
        best = distinct(best % max(len(keys), 1))
        return _rows(i[best], j[best], scores[best], threshold)

    def _sketch(self, texts: Sequence[str]) -> Sketches:
        return Sketches(texts, self._scorer.analyser, self._scorer.idf, self._source)

    def _candidates(self, queries: Sketches, top_k: int) -> tuple[Array, Array]:
        n_queries, count = len(queries.words), 2 * top_k + _SPARE_CANDIDATES
        if len(self) <= max(count, _SMALL_POOL):
            return spans(np.zeros(n_queries, np.intp), np.full(n_queries, len(self)))
        found = np.empty((n_queries, count), dtype=np.intp)
        with progress_bar("Searching", total=n_queries, unit="text", show=self._progress) as bar:
            for query, near in enumerate(self._pool.candidates(queries, count)):
                found[query] = near
                bar.update()
        return np.repeat(np.arange(n_queries), count), found.reshape(-1)

    def _scores(self, queries: Sequence[str], i: Array, j: Array) -> Array:
        scores = np.empty(len(i))
        score = (
            self._scorer
            if self._model is None
            else partial(_probabilities, self._model, self._column)
        )
        with progress_bar("Scoring", total=len(i), unit="pair", show=self._progress) as bar:
            for start in range(0, len(i), _PAIRS_AT_ONCE):
                block = slice(start, start + _PAIRS_AT_ONCE)
                pairs = [
                    (queries[a], self._texts[b])
                    for a, b in zip(i[block].tolist(), j[block].tolist(), strict=True)
                ]
                scores[block] = compute_rows(score, pairs, key=None, n_jobs=self._n_jobs).values
                bar.update(len(pairs))
        return scores


def _probabilities(model: Any, column: int, pairs: Sequence[Pair]) -> Array:
    return np.asarray(model.predict_proba(pairs), dtype=np.float64)[:, [column]]


def _check_limits(top_k: int, threshold: float | None) -> None:
    check_count("top_k", top_k)
    if threshold is not None and not (isinstance(threshold, Real) and 0 <= threshold <= 1):
        raise ValueError(f"threshold must be a score from 0 to 1, or None; got {threshold!r}.")


def _best_of_each(owners: Array, others: Array, scores: Array, top_k: int) -> Array:
    order = np.lexsort((others, -scores, owners))
    starts = run_starts(owners[order])
    _, places = spans(starts, np.minimum(run_lengths(starts, len(order)), top_k))
    best: Array = order[places]
    return best


def _rows(i: Array, j: Array, scores: Array, threshold: float | None) -> list[Duplicate]:
    order = np.lexsort((j, i, -scores))
    order = order[scores[order] >= (threshold or 0.0)]
    return list(map(Duplicate, i[order].tolist(), j[order].tolist(), scores[order].tolist()))


def find_duplicates(
    texts: Iterable[str],
    *,
    against: Iterable[str] | None = None,
    top_k: int = 5,
    threshold: float | None = None,
    metric: MetricLike = "hybrid",
    model: Any = None,
    direction: str = "mean",
    idf: IdfLike = "builtin",
    pos_label: Any = None,
    lexicon: Lexicon | None = None,
    tagger: Tagger | None = None,
    n_jobs: int | None = None,
    progress: bool = False,
) -> list[Duplicate]:
    """Find each text's best matches, without scoring every pair.

    Parameters
    ----------
    texts : iterable of str
    against : iterable of str, optional
        Search these texts. By default ``texts`` are searched among themselves.
    top_k : int, default 5
        How many matches to keep for each text.
    threshold : float, optional
        Keep only the pairs that score at least this.
    metric, model, direction, idf, pos_label, lexicon, tagger, n_jobs, progress
        As in :class:`DuplicateIndex`.

    Returns
    -------
    list of (i, j, score)
        Named tuples, best first. ``j`` indexes ``against``; without it, ``i < j`` and each pair
        comes once.

    Examples
    --------
    >>> texts = ["The car stopped", "Green tea is good", "An automobile stopped"]
    >>> [(i, j) for i, j, score in find_duplicates(texts, threshold=0.9)]
    [(0, 2)]
    """
    _check_limits(top_k, threshold)
    queries = check_texts(texts, "texts")
    index = DuplicateIndex(
        queries if against is None else check_texts(against, "against"),
        metric=metric,
        model=model,
        direction=direction,
        idf=idf,
        pos_label=pos_label,
        lexicon=lexicon,
        tagger=tagger,
        n_jobs=n_jobs,
        progress=progress,
    )
    if against is None:
        return index._within(top_k, threshold)
    return index.query(queries, top_k=top_k, threshold=threshold)
