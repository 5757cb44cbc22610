"""The features of version 2's shipped models: the usual groups, and the contrasts."""

import functools
from collections.abc import Hashable

import numpy as np

from textsim._base.arrays import Array
from textsim._base.validation import check_choice
from textsim._features.default import DIRECTIONS
from textsim._features.engineered import GroupColumns, GroupTransformer, columns_of, names_of
from textsim._measures.alignment import PairBatch
from textsim._retired.contrasts import contrasts
from textsim._scores.rows import cache_key
from textsim._text.analysis import Analyser
from textsim._text.versions import VERSION_2

# Without "negation", which sees one wherever it stands, and the groups that expect a record.
_GROUPS = (
    *(group for group in VERSION_2.surface_groups if group != "negation"),
    *VERSION_2.alignment_groups,
    *("codes", "amounts", "opposite_small_words", "governors", "moves", "swaps", "meaning"),
)


@functools.cache
def _names(direction: str) -> list[str]:
    return names_of(contrasts(PairBatch.of([], Analyser.of())), direction)


class _WithContrasts(GroupColumns):
    @property
    def key(self) -> Hashable | None:
        return cache_key(super().key, "contrasts")

    def names(self) -> list[str]:
        return super().names() + _names(self.direction)

    def of_batch(self, batch: PairBatch) -> Array:
        return np.hstack([super().of_batch(batch), *columns_of(contrasts(batch), self.direction)])


class ContrastFeatures(GroupTransformer):
    """Features that learn no words, and so carry over to text of another kind.

    They take several times as long as :class:`PairFeatures`.

    Parameters
    ----------
    task : {"paraphrase", "entailment"}, default "paraphrase"
    n_jobs, progress
        As in :class:`SemanticSimilarity`.
    """

    def __init__(
        self, task: str = "paraphrase", *, n_jobs: int | None = None, progress: bool = False
    ) -> None:
        self.task = task
        self.n_jobs = n_jobs
        self.progress = progress

    def _artefacts(self) -> set[str]:
        return self._definitions.artefacts

    def _columns(self) -> GroupColumns:
        direction = DIRECTIONS[check_choice("task", self.task, DIRECTIONS)]
        return _WithContrasts(_GROUPS, direction, self._analyser())
