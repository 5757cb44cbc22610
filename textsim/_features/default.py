"""The pair estimators' own features: all the groups, and learned weights of terms."""

import copy
from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from textsim._base.arrays import Array, Ragged, spans
from textsim._base.cache import Cache
from textsim._base.folds import groups_of
from textsim._base.targets import check_column, check_weights
from textsim._base.validation import Pair, check_choice
from textsim._features import rarity
from textsim._features.base import PairTransformer, check_fitted, numbered_apart
from textsim._features.engineered import GroupColumns, columns_of, names_of
from textsim._features.passages import as_judged
from textsim._features.sentences import SentenceVectors
from textsim._features.terms import learn_terms, pair_terms, term_scores, without_sides, words_among
from textsim._lexicon.handle import Lexicon
from textsim._measures.alignment import PairBatch
from textsim._measures.surface import Features
from textsim._scores.rows import cache_key, compute_rows
from textsim._text.analysis import Tagger
from textsim._text.idf import weigh_pairs
from textsim._vectors.subwords import subwords_of

# For each task, how a feature of each text becomes columns.
DIRECTIONS = {"paraphrase": "minmax", "entailment": "separate"}


class _Learned(NamedTuple):
    """The fitted attributes, and the training rows' columns that depend on them."""

    state: dict[str, Any]
    columns: Array

    def weigh(self) -> int:
        rarities = [part for table in self.state["rarities_"] for part in table[:2]]
        arrays = [self.columns, self.state["terms_"], self.state["term_weights_"], *rarities]
        return sum(array.nbytes for array in arrays)


# The candidates of a search meet the same folds.
_learned: Cache[tuple[tuple[Pair, ...], bytes], _Learned] = Cache(
    lambda found: sum(
        weigh_pairs(pairs) + len(labels) + learned.weigh()
        for (pairs, labels), learned in found.items()
    )
)


def in_task_order(pairs: Sequence[Pair], task: str) -> Sequence[Pair]:
    """Put each paraphrase pair in one order, which makes any features symmetric."""
    if task != "paraphrase":
        return pairs
    return [pair if pair[0] <= pair[1] else pair[::-1] for pair in pairs]


class PairFeatures(PairTransformer):
    """The default features of the pair estimators, to put in a union with your own.

    They are those of :class:`SurfaceFeatures` and :class:`AlignmentFeatures`; features of codes,
    amounts, rare words and characters, and words that reverse a meaning; the "meaning" score; and
    learned weights of terms. Those weights see the labels or ratings, so ``fit_transform`` gives
    each row the score of a fit without it, and differs from ``fit`` followed by ``transform``.

    Parameters
    ----------
    task : {"paraphrase", "entailment"}, default "paraphrase"
        Paraphrase features are exactly symmetric. For entailment, each text has its own columns,
        and of the first only the sentences that bear on the second are measured.
    vectors : SentenceVectors, optional
        Add their cosine and their word matches: for another language or domain.
    lexicon, tagger, n_jobs, progress
        As in :class:`SemanticSimilarity`.

    Examples
    --------
    >>> X = [("It is on", "It is off"), ("It is on", "It is running")] * 2
    >>> features = PairFeatures().fit(X, [0, 1, 0, 1])
    >>> features.transform(X).shape == (4, len(features.get_feature_names_out()))
    True
    """

    rarities_: list[tuple[Any, ...]]
    terms_: Array
    term_weights_: Array
    __metadata_request__fit: ClassVar = {"groups": False}

    def __init__(
        self,
        task: str = "paraphrase",
        *,
        vectors: SentenceVectors | None = None,
        lexicon: Lexicon | None = None,
        tagger: Tagger | None = None,
        n_jobs: int | None = None,
        progress: bool = False,
    ) -> None:
        self.task = task
        self.vectors = vectors
        self.lexicon = lexicon
        self.tagger = tagger
        self.n_jobs = n_jobs
        self.progress = progress

    def _needs_fit(self) -> bool:
        return True

    def _artefacts(self) -> set[str]:
        return self._definitions.artefacts

    def _columns(self) -> GroupColumns:
        own = self._definitions
        groups = own.surface_groups + own.alignment_groups + own.further_groups
        direction = DIRECTIONS[check_choice("task", self.task, DIRECTIONS)]
        if not (self.vectors is None or isinstance(self.vectors, SentenceVectors)):
            raise ValueError(
                f"vectors must be SentenceVectors or None, got {self.vectors!r:.80}. For word "
                "vectors, join SemanticSimilarity(vectors) in a union."
            )
        table = None if self.vectors is None else subwords_of(self.vectors)
        return GroupColumns(groups, direction, self._analyser(), table)

    def _names(self) -> list[str]:
        check_fitted(self, "terms_")
        columns, n_scores = self._columns(), self.term_weights_.shape[1]
        weighted = names_of(self._weighted([], Ragged.from_rows([])), columns.direction)
        return columns.names() + weighted + numbered_apart(["term_weights"] * n_scores)

    def _measure(self, pairs: Sequence[Pair]) -> tuple[Array, Ragged]:
        columns = self._columns()
        key = cache_key(columns.key, "terms")
        measure = partial(_columns_then_terms, columns=columns)
        rows = compute_rows(measure, pairs, key=key, n_jobs=self.n_jobs, progress=self.progress)
        width = len(columns.names())
        _, places = spans(rows.starts + width, rows.lengths - width)
        terms = Ragged.from_lengths(rows.values[places].astype(np.int64), rows.lengths - width)
        return rows.values[rows.starts[:, None] + np.arange(width)], terms

    def _weighted(self, pairs: Sequence[Pair], terms: Ragged) -> Features:
        if not self._definitions.learns_rarity:
            return {}
        words, characters = (rarity.Rarity(*table) for table in self.rarities_)
        overlap = rarity.word_overlap(words_among(terms), words, len(pairs))
        return overlap | rarity.character_overlap(pairs, self._analyser(), characters)

    def _for_task(self, terms: Ragged) -> Ragged:
        return without_sides(terms) if self.task == "paraphrase" else terms

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn how rare each word is and, if there are labels, the weights of the terms.

        Floats in ``y`` are taken as ratings, and anything else as classes.
        """
        self.fit_transform(X, y, sample_weight, groups)
        return self

    def fit_transform(
        self, X: Any, y: Any = None, sample_weight: Any = None, groups: Any = None
    ) -> Array:
        """Fit on ``X`` and return its features, each row's term weights from a fit without it.

        That fit is also without the rows that share a text with it, or a name in ``groups``.
        """
        pairs = in_task_order(as_judged(self, self._read_pairs(X, fitting=True)), self.task)
        dense, terms = self._measure(pairs)
        weights = check_weights(sample_weight, len(pairs))
        targets = None if y is None else _targets(check_column(y, len(pairs)))
        groups = groups_of(pairs, groups)
        known = (weights, groups) if targets is None else (weights, groups, targets)
        key = (tuple(pairs), b"".join(own.tobytes() for own in known))
        learn = partial(self._learn_from, pairs, dense, terms, targets, weights, groups)
        learned = _learned.get(self._columns().key, key, learn)
        self.__dict__.update(copy.deepcopy(learned.state))
        return np.hstack([dense, learned.columns])

    def _learn_from(
        self,
        pairs: Sequence[Pair],
        dense: Array,
        terms: Ragged,
        targets: Array | None,
        weights: Array,
        groups: Array,
    ) -> _Learned:
        is_new = rarity.first_uses(pairs, weights > 0)
        self.rarities_ = [
            tuple(rarity.learn_word_rarity(words_among(terms), is_new)),
            tuple(rarity.learn_character_rarity(pairs, self._analyser(), is_new)),
        ]
        weighted = columns_of(self._weighted(pairs, terms), DIRECTIONS[self.task])
        columns = np.hstack([dense, *weighted])
        model = learn_terms(columns, self._for_task(terms), targets, weights, groups)
        state = {"rarities_": self.rarities_, "terms_": model.terms, "term_weights_": model.weights}
        return _Learned(state, np.hstack([*weighted, model.held_out_scores]))

    def _rows(self, pairs: Sequence[Pair]) -> Array:
        check_fitted(self, "terms_")
        pairs = in_task_order(as_judged(self, pairs), self.task)
        dense, terms = self._measure(pairs)
        weighted = columns_of(self._weighted(pairs, terms), DIRECTIONS[self.task])
        scores = term_scores(self._for_task(terms), self.terms_, self.term_weights_)
        return np.hstack([dense, *weighted, scores])


def _targets(y: Array) -> Array:
    """Return ratings as floats, and classes as their numbers."""
    if y.dtype.kind == "f":
        return y.astype(np.float64)
    codes: Array = np.unique(y, return_inverse=True)[1]
    return codes


def _columns_then_terms(pairs: Sequence[Pair], columns: GroupColumns) -> list[Array]:
    def rows(batch: PairBatch) -> list[Array]:
        dense, terms = columns.of_batch(batch), pair_terms(batch)
        return [np.concatenate([row, terms[pair]]) for pair, row in enumerate(dense)]

    return list(chain.from_iterable(PairBatch.of(pairs, columns.analyser).in_parts(rows)))
