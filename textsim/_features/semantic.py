"""Corley and Mihalcea's text scores as transformers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from textsim._base.arrays import Array
from textsim._base.validation import Pair, check_choice
from textsim._features.base import PairTransformer, check_fitted, numbered_apart
from textsim._lexicon.handle import Lexicon
from textsim._metrics.registry import (
    MEANING,
    METRICS,
    PAPER_METRICS,
    Metric,
    MetricLike,
    check_metric,
)
from textsim._scores.functions import IdfLike
from textsim._scores.scorer import COLUMN_SUFFIXES, TextScorer
from textsim._text.analysis import Tagger
from textsim._text.idf import Idf, check_idf, fit_idf


class _TextScores(PairTransformer):
    direction: str
    idf: IdfLike
    lexicon: Lexicon | None
    tagger: Tagger | None

    def _metrics(self) -> tuple[Metric, ...]:
        raise NotImplementedError

    def _artefacts(self) -> set[str]:
        own = self._definitions
        tables = (
            own.sentence_vectors if metric is MEANING else own.vectors
            for metric in self._metrics()
            if metric.uses_builtin_vectors
        )
        return {own.lexicon, own.tagger, *filter(None, tables)}

    def _needs_fit(self) -> bool:
        return isinstance(self.idf, str) and self.idf == "fit"

    def _names(self) -> list[str]:
        suffixes = COLUMN_SUFFIXES[check_choice("direction", self.direction, COLUMN_SUFFIXES)]
        names = numbered_apart(metric.name for metric in self._metrics())
        return [name + suffix for name in names for suffix in suffixes]

    def _learn(self, pairs: Sequence[Pair]) -> None:
        analyser = self._analyser()
        if self._needs_fit():
            self.idf_: Idf = fit_idf(pairs, analyser.lemmas, analyser.key)
        else:
            self.idf_ = check_idf(self.idf)

    def _rows(self, pairs: Sequence[Pair]) -> Array:
        if self._needs_fit():
            check_fitted(self, "idf_", ', or pass idf="builtin", which needs no fitting')
        idf = self.idf_ if hasattr(self, "idf_") else check_idf(self.idf)
        analyser = self._analyser()
        scorer = TextScorer(self._metrics(), self.direction, idf, analyser)
        return self._compute(scorer, pairs, scorer.key)


class SemanticSimilarity(_TextScores):
    """The text score of :func:`similarity`, with one column for each word metric.

    Parameters
    ----------
    metrics : metric or sequence of metrics, default the paper's six
        Names, vectors or functions, as in :func:`similarity`.
    direction : {"mean", "first", "second", "separate", "minmax"}, default "mean"
        Whose words are averaged. "second" suits entailment. The last two give two columns a
        metric: one for each text, or the lower and the higher, which is symmetric.
    idf : "fit", "builtin", None or mapping, default "fit"
        Word weights: idf over the training texts, or as in :func:`similarity`.
    lexicon : Lexicon, optional
        Another WordNet, information-content table or number of senses.
    tagger : callable, optional
        A function from a list of tokens to their Penn Treebank or universal tags.
    n_jobs : int, optional
        Worker processes for large batches; -1 uses every core.
    progress : bool, default False
        Show a progress bar, on a terminal or in a notebook.

    Attributes
    ----------
    idf_ : mapping, "builtin" or None
        The weights in use. Any ``idf=`` accepts them.

    Examples
    --------
    >>> pairs = [("I own a car", "I have an automobile"), ("Dogs bark", "Prices fell")]
    >>> scores = SemanticSimilarity(metrics=["path", "lin"]).fit(pairs)
    >>> scores.transform(pairs).shape, list(scores.get_feature_names_out())
    ((2, 2), ['path', 'lin'])
    """

    def __init__(
        self,
        metrics: MetricLike | Sequence[MetricLike] = PAPER_METRICS,
        *,
        direction: str = "mean",
        idf: IdfLike = "fit",
        lexicon: Lexicon | None = None,
        tagger: Tagger | None = None,
        n_jobs: int | None = None,
        progress: bool = False,
    ) -> None:
        self.metrics = metrics
        self.direction = direction
        self.idf = idf
        self.lexicon = lexicon
        self.tagger = tagger
        self.n_jobs = n_jobs
        self.progress = progress

    def _metrics(self) -> tuple[Metric, ...]:
        several = isinstance(self.metrics, list | tuple | np.ndarray)
        metrics: Any = self.metrics if several else [self.metrics]
        if not len(metrics):
            raise ValueError('metrics is empty; name at least one, such as ["hybrid"].')
        return tuple(map(check_metric, metrics))


class LexicalMatch(_TextScores):
    """The weighted share of words whose lemma is in the other text: the paper's baseline.

    Parameters
    ----------
    direction, idf, lexicon, tagger, n_jobs, progress
        As in :class:`SemanticSimilarity`.

    Attributes
    ----------
    idf_ : mapping, "builtin" or None
        The weights in use.

    Examples
    --------
    >>> LexicalMatch(idf=None, direction="separate").transform([("Big dogs", "a dog")])
    array([[0.5, 1. ]])
    """

    def __init__(
        self,
        *,
        direction: str = "mean",
        idf: IdfLike = "fit",
        lexicon: Lexicon | None = None,
        tagger: Tagger | None = None,
        n_jobs: int | None = None,
        progress: bool = False,
    ) -> None:
        self.direction = direction
        self.idf = idf
        self.lexicon = lexicon
        self.tagger = tagger
        self.n_jobs = n_jobs
        self.progress = progress

    def _metrics(self) -> tuple[Metric, ...]:
        return (METRICS["lexical"],)
