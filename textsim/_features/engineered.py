"""Transformers over the groups of features that earned their time in the ablation."""

import functools
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from textsim._base.arrays import Array
from textsim._base.validation import Pair, check_choice
from textsim._features.base import PairTransformer
from textsim._lexicon.handle import Lexicon
from textsim._measures import aligned, records, reversals, surface
from textsim._measures.alignment import PairBatch
from textsim._measures.roles import roles
from textsim._metrics.cosine import Embedded
from textsim._metrics.registry import MEANING, subword_metric
from textsim._scores.meaning import sentence_cosines, whole_score
from textsim._scores.rows import cache_key
from textsim._scores.scorer import COLUMN_SUFFIXES, combine_sides
from textsim._text.analysis import Analyser, Tagger
from textsim._vectors.subwords import SubwordTable

Group = Callable[[PairBatch], surface.Features]


def meaning(batch: PairBatch) -> surface.Features:
    steps = {step.name: step for step in whole_score(batch, MEANING, "builtin").steps}
    return {
        "meaning": steps["same wording"].scores,
        "sentence_cosine": steps["sentence vectors"].values,
        "subword_matches": steps["word matches"].values,
        "character_cosine": steps["characters"].values,
    }


def _own_vectors(batch: PairBatch, table: SubwordTable) -> surface.Features:
    (best,) = batch.best_scores([subword_metric(table)])
    matches = batch.mean(
        best, batch.table.once(Embedded, table).lengths[batch.words] * batch.counts
    )
    return dict(zip(_OWN_VECTORS, (sentence_cosines(batch, table), matches), strict=True))


_OWN_VECTORS = {"vectors_cosine": np.empty(0), "vectors_matches": np.empty((0, 2))}

# The groups that definitions can name.
GROUPS: dict[str, Group] = {
    group.__name__: group
    for group in (
        *(surface.word_ngrams, surface.character_ngrams, surface.sequence, surface.lengths),
        *(surface.numbers, surface.names, surface.negation, surface.small_words, roles),
        *(aligned.best_match, aligned.linked, aligned.unmatched, aligned.unmatched_by_class),
        *(aligned.antonyms, aligned.hypernyms, aligned.order, aligned.centroids),
        *(records.codes, records.amounts, records.number_gaps, records.opening),
        *(reversals.opposite_small_words, reversals.governors, reversals.moves, reversals.swaps),
        meaning,
    )
}


@functools.cache
def _names(groups: tuple[str, ...], direction: str) -> list[str]:
    batch = PairBatch.of([], Analyser.of())
    return [name for group in groups for name in names_of(GROUPS[group](batch), direction)]


def names_of(features: surface.Features, direction: str) -> list[str]:
    return [
        name + suffix
        for name, values in features.items()
        for suffix in (COLUMN_SUFFIXES[direction] if values.ndim == 2 else [""])
    ]


def columns_of(features: surface.Features, direction: str) -> list[Array]:
    return [
        combine_sides(values, direction) if values.ndim == 2 else values[:, None]
        for values in features.values()
    ]


@dataclass(frozen=True)
class GroupColumns:
    """Checked options, and the columns that they define."""

    groups: tuple[str, ...]
    direction: str
    analyser: Analyser
    vectors: SubwordTable | None = None

    @property
    def key(self) -> Hashable | None:
        return cache_key(
            self.analyser.key,
            self.groups,
            self.direction,
            self.vectors.checksum if self.vectors else "",
        )

    def names(self) -> list[str]:
        own = names_of(_OWN_VECTORS, self.direction) if self.vectors else []
        return _names(self.groups, self.direction) + own

    def of_batch(self, batch: PairBatch) -> Array:
        blocks = [columns_of(GROUPS[group](batch), self.direction) for group in self.groups]
        if self.vectors:
            blocks.append(columns_of(_own_vectors(batch, self.vectors), self.direction))
        return np.hstack([*chain.from_iterable(blocks)], dtype=np.float64)

    def __call__(self, pairs: Sequence[Pair]) -> Array:
        return np.vstack([*map(self.of_batch, PairBatch.of(pairs, self.analyser).parts())])


class GroupTransformer(PairTransformer):
    def __init__(
        self,
        *,
        direction: str = "minmax",
        lexicon: Lexicon | None = None,
        tagger: Tagger | None = None,
        n_jobs: int | None = None,
        progress: bool = False,
    ) -> None:
        self.direction = direction
        self.lexicon = lexicon
        self.tagger = tagger
        self.n_jobs = n_jobs
        self.progress = progress

    def _groups(self) -> tuple[str, ...]:
        raise NotImplementedError

    def _artefacts(self) -> set[str]:
        return {self._definitions.lexicon, self._definitions.tagger}

    def _columns(self) -> GroupColumns:
        check_choice("direction", self.direction, COLUMN_SUFFIXES)
        return GroupColumns(self._groups(), self.direction, self._analyser())

    def _names(self) -> list[str]:
        return self._columns().names()

    def _rows(self, pairs: Sequence[Pair]) -> Array:
        columns = self._columns()
        return self._compute(columns, pairs, columns.key)


class SurfaceFeatures(GroupTransformer):
    """Features of the wording: n-grams, edits, lengths, numbers, names, negation and roles.

    It learns nothing, so it needs no fitting.

    Parameters
    ----------
    direction : {"minmax", "separate", "mean", "first", "second"}, default "minmax"
        How a feature that has a value for each text becomes columns, as in
        :class:`SemanticSimilarity`. Use "separate" for entailment.
    lexicon, tagger, n_jobs, progress
        As in :class:`SemanticSimilarity`.

    Examples
    --------
    >>> surface = SurfaceFeatures(direction="separate")
    >>> row = surface.transform([("It is open", "It isn't open")])[0]
    >>> float(dict(zip(surface.get_feature_names_out(), row))["only_negated_second"])
    1.0
    """

    def _groups(self) -> tuple[str, ...]:
        return self._definitions.surface_groups


class AlignmentFeatures(GroupTransformer):
    """How two texts' words line up under the hybrid metric, and what is left over.

    The columns cover best and one-to-one matches, the weight of unmatched words, antonyms, wider
    terms and word order. It uses the built-in idf, so it needs no fitting.

    Parameters
    ----------
    direction, lexicon, tagger, n_jobs, progress
        As in :class:`SurfaceFeatures`.

    Examples
    --------
    >>> alignment = AlignmentFeatures()
    >>> row = alignment.transform([("The tea is hot", "The tea is cold")])[0]
    >>> float(dict(zip(alignment.get_feature_names_out(), row))["antonyms"])
    1.0
    """

    def _groups(self) -> tuple[str, ...]:
        return self._definitions.alignment_groups

    def _artefacts(self) -> set[str]:
        return {*super()._artefacts(), self._definitions.vectors}
