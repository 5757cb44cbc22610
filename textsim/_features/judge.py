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
from textsim._scores.rows import compute_rows
from textsim._scores.scorer import TextScorer

_COLUMNS = {"paraphrase": ["same"], "entailment": ["follows", "conflicts"], "similarity": ["alike"]}
# Of the log-odds of a paraphrase, the cosine, the rating and "meaning". Chosen on STS-B's
# development set.
_SIMILARITY_WEIGHTS = 0.04, 0.5, 0.4, 0.4
# No probability is nearer than this to 0 or 1.
_DOUBT = 0.0005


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
        self._names()
        found = Finding(*np.array(findings(pairs, self._judge())).reshape(-1, len(EQUAL)).T)
        if self.task == "entailment":
            conflicts = found.conflicts / np.maximum(1 - found.follows, _DOUBT)
            return np.column_stack([_odds(found.follows), _odds(conflicts)])
        if self.task == "paraphrase":
            return _odds(found.same)[:, None]
        scorer = TextScorer((MEANING,), "mean", "builtin", self._analyser())
        meaning = compute_rows(scorer, pairs, key=scorer.key).values
        likenesses = (np.where(np.isnan(own), meaning, own) for own in (found.cosine, found.rating))
        parts = zip(_SIMILARITY_WEIGHTS, (_odds(found.same), *likenesses, meaning), strict=True)
        return np.column_stack([sum(weight * part for weight, part in parts)])


def _odds(chances: ArrayLike) -> Array:
    odds: Array = logit(np.clip(chances, _DOUBT, 1 - _DOUBT))
    return odds
