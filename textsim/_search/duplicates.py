"""Searching a collection of texts for duplicates."""

import threading
from collections.abc import Iterable
from dataclasses import replace
from numbers import Integral
from typing import Any, NamedTuple, cast

import numpy as np

from textsim._base.validation import check_texts
from textsim._lexicon.handle import Lexicon
from textsim._metrics.registry import MetricLike
from textsim._scores.functions import IdfLike
from textsim._search import rarity
from textsim._search.encoders import Encoder
from textsim._search.exact import ExactScore, Options
from textsim._search.scored import Scored
from textsim._search.search import Search, check_limits
from textsim._text.analysis import Tagger
from textsim._text.definitions import Definitions
from textsim._text.idf import IdfTable
from textsim._text.versions import NEWEST, definitions_of

_SMALL_POOL = 200


class Duplicate(NamedTuple):
    i: int
    j: int
    score: float


def _best_first(found: Scored) -> list[Duplicate]:
    found = found.where(np.argsort(-found.scores, kind="stable"))
    return list(map(Duplicate, *(column.tolist() for column in found)))


class DuplicateIndex:
    """Texts that are indexed, so that new ones can be checked against them quickly.

    A cheap search finds candidates, which the metric or the model then scores. Scores are exact;
    now and then a weak match is missed. A blank text matches nothing. Threads can query an index
    while others change it, and :func:`save` and :func:`load` take one.

    Parameters
    ----------
    texts : iterable of str
        They are numbered from 0, and each keeps its number for ever.
    metric, direction, lexicon, tagger
        As in :func:`similarity`. The new text is the first of each pair.
    idf : "builtin", "fit", None or mapping, default "builtin"
        As in :func:`similarity`. "fit" counts the words of ``texts`` until they are removed, but
        not of those added later.
    model : classifier, optional
        Score by this fitted model's probability of the positive label, in place of the metric.
    encoder : object, str or path, optional
        Find and score by the cosine of this model's vectors, in place of the metric: anything
        with ``encode``, or a sentence-transformers name or folder. :func:`save` takes the last two.
    pos_label : label, optional
        The model's label for a duplicate, if its spelling does not say.
    n_jobs, progress
        As in :class:`SemanticSimilarity`.

    See Also
    --------
    match, deduplicate : The usual jobs, in one call.

    Examples
    --------
    >>> index = DuplicateIndex(["The printer is jammed", "I forgot my password"])
    >>> [(i, j) for i, j, score in index.query(["Forgot password"], threshold=0.7)]
    [(0, 1)]
    >>> index.add(["Where is my parcel?"])
    range(2, 3)
    >>> index.remove([1])
    >>> len(index), index[2]
    (2, 'Where is my parcel?')
    """

    def __init__(
        self,
        texts: Iterable[str],
        *,
        metric: MetricLike = "meaning",
        model: Any = None,
        encoder: Any = None,
        direction: str = "mean",
        idf: IdfLike = "builtin",
        pos_label: Any = None,
        lexicon: Lexicon | None = None,
        tagger: Tagger | None = None,
        n_jobs: int | None = None,
        progress: bool = False,
    ) -> None:
        options = {"metric": metric, "model": model, "direction": direction, "idf": idf}
        options |= {"pos_label": pos_label, "lexicon": lexicon, "tagger": tagger}
        options |= {"n_jobs": n_jobs, "progress": progress}
        if encoder is not None:
            if (metric, direction) != ("meaning", "mean"):
                raise ValueError("encoder takes the place of metric and direction. Leave them out.")
            options["encoder"] = Encoder(encoder).model
        self._start(list(check_texts(texts, "texts")), options, NEWEST)

    def _start(
        self, texts: list[str | None], options: dict[str, Any], definitions: Definitions
    ) -> None:
        scoring = {n: options[n] for n in ("model", "pos_label", "n_jobs", "progress")}
        scorer = rarity.scorer_for(texts, options, definitions)
        exact = ExactScore(scorer, Options(encoder=Encoder.of(options.get("encoder")), **scoring))
        # The scorer alone holds the idf, which a removal may change.
        self._options, self._removing = options | {"idf": None}, threading.Lock()
        # The texts whose words the idf counts, or None if that is not known.
        counted = rarity.counted_among(texts) if rarity.is_fit(options["idf"]) else ()
        self._counted: set[str] | None = set(counted)
        self._search = Search(exact, _SMALL_POOL)
        self._search.add(texts)

    def __getstate__(self) -> dict[str, Any]:
        # Sketches are made again, so that a later textsim is free to make them otherwise.
        with self._removing:
            scorer, counted = self._search.exact.scorer, self._counted
            texts = self._search.pool.view.texts.tolist()
        return {
            "texts": texts,
            "counted": None if counted is None else np.array([t in counted for t in texts], bool),
            "options": self._options | {"idf": scorer.idf},
            "definitions": scorer.analyser.definitions.version,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._start(state["texts"], state["options"], definitions_of(state["definitions"]))
        if (counted := state.get("counted")) is not None:
            self._counted = {t for t, is_in in zip(state["texts"], counted, strict=True) if is_in}
        elif rarity.was_fitted(self._search.exact.scorer):
            # Files of earlier releases do not say, so the first removal counts afresh.
            self._counted = None

    def __len__(self) -> int:
        return self._search.pool.view.size

    def __getitem__(self, number: int) -> str:
        return self._search.pool.view.text(_check_number(number))

    # Numbers have gaps, at which iterating by __getitem__ would stop.
    __iter__ = None

    def __repr__(self) -> str:
        return f"<DuplicateIndex of {len(self):,} texts>"

    def add(self, texts: Iterable[str]) -> range:
        """Add texts, and return their numbers. A query sees all of them or none."""
        return self._search.add(check_texts(texts, "texts"))

    def remove(self, numbers: Iterable[int]) -> None:
        """Remove the texts with these numbers, which are never used again.

        A file that is saved afterwards holds nothing of them, not even the counts of their words.
        """
        if isinstance(numbers, str | bytes) or not hasattr(numbers, "__iter__"):
            raise ValueError(f"numbers must be a list, got {numbers!r:.60}. Write remove([3]).")
        numbers = list(map(_check_number, numbers))
        with self._removing:
            pool = self._search.pool
            gone = set(map(pool.view.text, numbers))
            if self._counted is None or not self._counted.isdisjoint(gone):
                self._forget(gone, np.delete(pool.view.texts, numbers).tolist())
            pool.remove(numbers)

    def _forget(self, gone: set[str], remaining: list[str | None]) -> None:
        """Take texts out of the fitted idf, from whose counts their words could be read."""
        scorer, options = self._search.exact.scorer, self._search.exact.options
        if self._counted is None:
            counted = set(rarity.counted_among(remaining))
            idf = rarity.fit(remaining, scorer.analyser)
        else:
            gone = (gone & self._counted) - gone.intersection(remaining)
            lemmas = list(scorer.analyser.lemmas(list(gone)))
            counted, idf = self._counted - gone, cast(IdfTable, scorer.idf).without(lemmas)
        exact = ExactScore(replace(scorer, idf=idf), options)
        self._search, self._counted = Search(exact, _SMALL_POOL, self._search.pool), counted

    def query(
        self, texts: Iterable[str], *, top_k: int = 5, threshold: float | None = None
    ) -> list[Duplicate]:
        """Return each new text's best matches as ``(i, j, score)`` rows, best first.

        ``i`` indexes ``texts`` and ``j`` is an indexed text's number. ``top_k`` and ``threshold``
        are as in :func:`find_duplicates`.
        """
        check_limits(top_k, threshold)
        return _best_first(self._search.query(check_texts(texts, "texts"), top_k, threshold))


def needs_of_index(index: DuplicateIndex) -> tuple[Definitions, set[str]]:
    """Return the definitions and the shipped files that an index's answers may depend on."""
    definitions = index._search.exact.scorer.analyser.definitions
    return definitions, definitions.artefacts


def _check_number(number: Any) -> int:
    if isinstance(number, bool) or not isinstance(number, Integral):
        raise ValueError(
            f"Expected the number of an indexed text, as add gives; got {number!r:.60}."
        )
    return int(number)


def find_duplicates(
    texts: Iterable[str],
    *,
    against: Iterable[str] | None = None,
    top_k: int = 5,
    threshold: float | None = None,
    metric: MetricLike = "meaning",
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
        How many matches to keep for each text. Without ``against``, the first of several copies
        also keeps as many other texts.
    threshold : float, optional
        Keep only the pairs that score at least this.
    metric, model, direction, idf, pos_label, lexicon, tagger, n_jobs, progress
        As in :class:`DuplicateIndex`.

    Returns
    -------
    list of (i, j, score)
        Named tuples, best first. ``j`` indexes ``against``; without it, ``i < j`` and each pair
        comes once, with the higher score of its two orders, and copies score 1 even by a model.

    Examples
    --------
    >>> texts = ["The car stopped", "Green tea is good", "An automobile stopped"]
    >>> [(i, j) for i, j, score in find_duplicates(texts, threshold=0.6)]
    [(0, 2)]
    """
    check_limits(top_k, threshold)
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
        return _best_first(index._search.within(top_k, threshold))
    return index.query(queries, top_k=top_k, threshold=threshold)
