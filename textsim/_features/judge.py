"""The judge's findings as columns. Saved models depend on them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logit

from textsim._base.arrays import Array
from textsim._base.artefacts import JUDGE, JUDGE_TOKENISER
from textsim._base.folds import folds_of
from textsim._base.validation import Pair, check_choice
from textsim._features.base import PairTransformer, numbered_apart
from textsim._judge.language import is_unreadable
from textsim._judge.long import findings, openings, with_evidence
from textsim._judge.short import EQUAL, Finding, Judge, reading_order
from textsim._metrics.registry import MEANING
from textsim._scores.rows import compute_rows
from textsim._scores.scorer import TextScorer

_COLUMNS = {"paraphrase": ["same"], "entailment": ["follows", "conflicts"], "similarity": ["alike"]}
# Of the log-odds of a paraphrase, the cosine, the rating and "meaning". Chosen on STS-B's
# development set.
_SIMILARITY_WEIGHTS = 0.04, 0.5, 0.4, 0.4
# No probability is nearer than this to 0 or 1.
_DOUBT = 0.0005
_STATE_PENALTY, _FOLDS = 2000, 5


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
        return self._answers(pairs, self._found(pairs), self.task)

    def _found(self, pairs: Sequence[Pair]) -> Finding:
        """Return the findings of all pairs, with an array in each field."""
        found = findings(pairs, self._judge())
        return Finding(*np.array(found).reshape(-1, len(EQUAL)).T)

    def _answers(self, pairs: Sequence[Pair], found: Finding, task: str) -> Array:
        if task == "entailment":
            conflicts = found.conflicts / np.maximum(1 - found.follows, _DOUBT)
            return np.column_stack([log_odds(found.follows), log_odds(conflicts)])
        if task == "paraphrase":
            return log_odds(found.same)[:, None]
        scorer = TextScorer((MEANING,), "mean", "builtin", self._analyser())
        meaning = compute_rows(scorer, pairs, key=scorer.key).values
        likenesses = (np.where(np.isnan(own), meaning, own) for own in (found.cosine, found.rating))
        parts = zip(_SIMILARITY_WEIGHTS, (log_odds(found.same), *likenesses, meaning), strict=True)
        return np.column_stack([sum(weight * part for weight, part in parts)])


class JudgeOutputs(JudgeFeatures):
    """All that the judge finds, and what its pooled state says of the labels.

    The state has hundreds of numbers, which would drown the other features. So a ridge regression
    reads it, and ``fit_transform`` gives each row the score of a fit without it.
    """

    state_weights_: Array

    def _needs_fit(self) -> bool:
        return True

    def _names(self) -> list[str]:
        ways = ("_min", "_max") if self.task == "paraphrase" else ("", "_back")
        relations = [name + way for way in ways for name in _COLUMNS["entailment"]]
        states = numbered_apart(["state"] * self.state_weights_.shape[1])
        return [
            f"judge_{name}" for name in ("same", "alike", *relations, "cosine", "rating", *states)
        ]

    def fit_transform(
        self, X: Any, y: Any = None, weights: Any = None, groups: Any = None
    ) -> Array:
        from sklearn.linear_model import Ridge

        pairs = self._read_pairs(X, fitting=True)
        outputs, states = self._outputs(pairs), self._states(pairs)
        targets = (y if y.dtype.kind == "f" else y[:, None] == np.unique(y)).reshape(len(y), -1)
        targets = targets[:, 1:] if targets.shape[1] == 2 else targets
        spread = states.std(axis=0).mean() or 1

        def fit(rows: Any) -> Array:
            ridge = Ridge(_STATE_PENALTY * spread**2)
            ridge.fit(states[rows], targets[rows].astype(float), weights[rows] / weights.mean())
            return np.ascontiguousarray(ridge.coef_.reshape(targets.shape[1], -1).T)

        self.state_weights_, held_out = fit(slice(None)), np.empty(targets.shape)
        for seen, unseen in folds_of(None, groups, _FOLDS):
            held_out[unseen] = (states[unseen] - states.mean(axis=0)) @ fit(seen)
        return np.hstack([outputs, held_out + states.mean(axis=0) @ self.state_weights_])

    def _rows(self, pairs: Sequence[Pair]) -> Array:
        scores = np.einsum("is,sk->ik", self._states(pairs), self.state_weights_)
        return np.hstack([self._outputs(pairs), scores])

    def _outputs(self, pairs: Sequence[Pair]) -> Array:
        found = self._found(pairs)
        ways = [self._answers(pairs, own, "entailment") for own in (found, found.turned())]
        if self.task == "paraphrase":
            ways = [np.minimum(*ways), np.maximum(*ways)]
        answers = (self._answers(pairs, found, task) for task in ("paraphrase", "similarity"))
        return np.column_stack([*answers, *ways, *np.nan_to_num([found.cosine, found.rating])])

    def _states(self, pairs: Sequence[Pair]) -> Array:
        states = self._judge().states(openings(pairs))
        if self.task == "paraphrase":
            return states
        # The network reads the longer text first, so the state means another thing if it is second.
        is_turned = np.array([[reading_order(pair) != pair] for pair in pairs])
        return np.hstack([states * ~is_turned, states * is_turned])


def log_odds(chances: ArrayLike) -> Array:
    odds: Array = logit(np.clip(chances, _DOUBT, 1 - _DOUBT))
    return odds
