"""The judge's findings as columns, for the ready models. Saved models depend on them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logit

from textsim._base.arrays import Array
from textsim._base.artefacts import JUDGE, JUDGE_TOKENISER
from textsim._base.validation import Pair, check_choice
from textsim._features.base import PairTransformer
from textsim._judge.language import is_unreadable
from textsim._judge.long import findings, with_evidence
from textsim._judge.short import EQUAL, Finding, Judge
from textsim._metrics.registry import MEANING
from textsim._scores.rows import cache_key, compute_rows
from textsim._scores.scorer import TextScorer

_COLUMNS = {
    "paraphrase": [
        "same",
        "follows_both_ways",
        "follows_one_way",
        "no_conflict",
        "cosine",
        "rating",
    ],
    "entailment": ["follows", "conflicts"],
    "similarity": [
        "same",
        "follows_both_ways",
        "follows_one_way",
        "no_conflict",
        "cosine",
        "rating",
        "meaning",
    ],
}
# No probability is nearer than this to 0 or 1.
_DOUBT = 0.002


class JudgeFeatures(PairTransformer):
    """What the judge finds for a ``task``: "paraphrase", "entailment" or "similarity"."""

    def __init__(
        self, task: str = "paraphrase", *, n_jobs: int | None = None, progress: bool = False
    ) -> None:
        self.task = task
        self.n_jobs = n_jobs
        self.progress = progress

    def judged(self, pairs: Sequence[Pair]) -> list[Pair]:
        """The judge reads a few sentences whole, so only a longer source is searched."""
        return with_evidence(pairs, self._judge())

    def unreadable(self, pairs: Sequence[Pair]) -> list[bool]:
        """Say which pairs are refused for their language."""
        return [is_unreadable(*self._analyser()(pair)) for pair in pairs]

    def _judge(self) -> Judge:
        return Judge(self._analyser(), self.n_jobs, self.progress)

    def _artefacts(self) -> set[str]:
        return {JUDGE, JUDGE_TOKENISER, *self._definitions.artefacts}

    def _names(self) -> list[str]:
        return _COLUMNS[check_choice("task", self.task, _COLUMNS)]

    def _rows(self, pairs: Sequence[Pair]) -> Array:
        found = np.array(findings(pairs, self._judge())).reshape(-1, len(EQUAL))
        columns = self._columns(pairs, Finding(*found.T))
        return np.column_stack([columns[name] for name in self._names()])

    def _columns(self, pairs: Sequence[Pair], found: Finding) -> dict[str, Array]:
        columns = {
            "follows": _odds(found.follows),
            "conflicts": _odds(found.conflicts / np.maximum(1 - found.follows, _DOUBT)),
        }
        if self.task == "entailment":
            return columns
        is_unjudged = np.isnan(found.cosine)
        rows = np.flatnonzero(is_unjudged | (self.task == "similarity")).tolist()
        scorer = TextScorer((MEANING,), "mean", "builtin", self._analyser())
        meaning = np.zeros(len(pairs))
        meaning[rows] = compute_rows(
            scorer, [pairs[n] for n in rows], key=cache_key(scorer.key)
        ).values
        return {
            "same": _odds(found.same),
            "follows_both_ways": _odds(np.minimum(found.follows, found.follows_back)),
            "follows_one_way": _odds(np.maximum(found.follows, found.follows_back)),
            "no_conflict": -_odds(np.maximum(found.conflicts, found.conflicts_back)),
            "cosine": np.where(is_unjudged, meaning, found.cosine),
            "rating": np.where(is_unjudged, meaning, found.rating),
            "meaning": meaning,
        }


def _odds(chances: ArrayLike) -> Array:
    odds: Array = logit(np.clip(chances, _DOUBT, 1 - _DOUBT))
    return odds
