"""What the estimators over pairs share: features, their scaling, and a learner."""

import importlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import issparse
from sklearn.base import clone

from textsim._base.arrays import Array, ratio
from textsim._base.folds import count_rows
from textsim._base.validation import Pair, check_choice, check_pair, check_pairs, rereadable
from textsim._estimators.fitting import (
    apply_settings,
    call_weighted,
    seeded_clone,
    weight_parameter,
)
from textsim._explaining.attribution import shapley_values
from textsim._explaining.explain import ONE_WAY, explain_pair
from textsim._explaining.explanation import Decision, Explanation, FeatureEffect
from textsim._explaining.why import verdict_of, why
from textsim._features.base import TextEstimator, check_fitted, column_names
from textsim._features.default import DIRECTIONS, PairFeatures, in_task_order
from textsim._features.judge import JudgeOutputs
from textsim._features.passages import as_judged, passage_artefacts
from textsim._lexicon.handle import Lexicon
from textsim._metrics.registry import METRICS
from textsim._scores.scorer import TextScorer
from textsim._text.analysis import Tagger

# Scaled features are clipped, against outliers, and rounded, which makes dot products exact.
_LIMIT, _STEPS = 6, 64
_RELEVANCE_FLOOR = 0.15


class PairModel(TextEstimator):
    """Features and a learner. A subclass names the learner's parameter and gives its default."""

    _learner: ClassVar[str]
    # False if the features took something other than pairs of strings, which passes as it is.
    _takes_pairs = True
    # The weights of the scaled features in what is added to the learner's scores.
    start_: Array | None = None

    task: str
    features: Any
    neural: bool
    lexicon: Lexicon | None
    tagger: Tagger | None
    n_jobs: int | None
    progress: bool
    random_state: Any

    def _default_learner(self) -> Any:
        raise NotImplementedError

    def set_params(self, **params: Any) -> Self:
        """Set parameters. Those of the learner also reach the default one.

        ``n_jobs`` and ``progress`` take effect without a new fit.
        """
        is_default = params.get(self._learner, getattr(self, self._learner)) is None
        if is_default and any(name.startswith(f"{self._learner}__") for name in params):
            params[self._learner] = self._default_learner()
        super().set_params(**params)
        for part in getattr(self, "features_", ()):
            shared = {"n_jobs", "progress"} & params.keys() & part.get_params(deep=False).keys()
            part.set_params(**{name: params[name] for name in shared})
        if self.features is not None and hasattr(self, "features_"):
            apply_settings(self.features_[0], "features", params)
        if hasattr(self, learner := f"{self._learner}_"):
            apply_settings(getattr(self, learner), self._learner, params)
        return self

    def _artefacts(self) -> set[str]:
        return passage_artefacts(self.task, self._definitions)

    def _start(self, X: Any) -> Any:
        """Forget the last fit, and return the training rows as the features will take them."""
        check_choice("task", self.task, DIRECTIONS)
        X = rereadable(X)
        for name in (f"{self._learner}_", "_takes_pairs", "start_"):
            self.__dict__.pop(name, None)
        try:
            self._start_fit(X, len(check_pairs(X)), 2)
        except ValueError:
            takes_only_pairs = self.features is None or self.neural
            if takes_only_pairs or isinstance(X, str | bytes) or not count_rows(X):
                raise
            shape: Any = getattr(X, "shape", ())
            self._start_fit(X, count_rows(X), shape[1] if len(shape) == 2 else None)
            self._takes_pairs = False
        return self._rows(X)

    def _rows(self, X: Any) -> Any:
        if not self._takes_pairs:
            self._check_columns(X)
            return rereadable(X)
        pairs = in_task_order(as_judged(self, self._read_pairs(X)), self.task)
        if not (hasattr(self, "feature_names_in_") and _selects_columns(self.features)):
            return pairs
        frame = type(X) if column_names(X) else importlib.import_module("pandas").DataFrame
        return frame({name: [p[n] for p in pairs] for n, name in enumerate(self.feature_names_in_)})

    def _fit_features(
        self, rows: Any, y: Array, targets: Array, weights: Array, groups: Array
    ) -> Array:
        """Fit the features and their scaling, and return the scaled training matrix.

        ``targets`` are the labels as columns of numbers.
        """
        self.features_ = self._new_features()
        features = _side_by_side(
            [
                part.fit_transform(rows, y, weights, groups)
                if isinstance(part, PairFeatures | JudgeOutputs)
                else call_weighted(part, "fit_transform", rows, y, weights)
                for part in self.features_
            ]
        )
        self.mean_ = features.mean(axis=0)
        self.scale_ = np.where(features.std(axis=0) > 1e-9, features.std(axis=0), np.inf)
        self.scale_ /= _relevance((features - self.mean_) / self.scale_, targets, weights)
        return self._scale(features)

    def _known_scores(self, is_graded: bool, n_classes: int = 2) -> Array:
        """Return the weights that turn scaled features into what is known with no labels.

        That is the ready model's answer, or else "meaning". Other features may have neither.
        """
        names = [name.rpartition("__")[2] for name in self._feature_names()]
        if self.task == "paraphrase":
            fast, ready = (
                ["meaning_min", "meaning_max"],
                [["judge_alike" if is_graded else "judge_same"]],
            )
        else:
            fast, ready = (
                ["meaning_second"],
                [["judge_follows"], ["judge_conflicts"]][: n_classes - 1],
            )
        is_part = np.array([np.isin(names, own) for own in (ready if self.neural else [fast])]).T
        weights = is_part * np.nan_to_num(self.scale_, posinf=0)[:, None]
        weights = weights[:, weights.any(axis=0)]
        known: Array = weights / weights.sum(axis=0)
        return known

    def _with_start(self, learned: Array, scaled: Array) -> Array:
        """Add what was known beforehand. Sums by row give a pair the same score in any batch."""
        if self.start_ is None:
            return learned
        scores: Array = learned + np.einsum("if,f...->i...", scaled, self.start_)
        return scores

    def _new_features(self) -> list[Any]:
        if self.features is None:
            shared = {n: getattr(self, n) for n in ("lexicon", "tagger", "n_jobs", "progress")}
            parts = [PairFeatures(self.task, **shared)]
        elif hasattr(self.features, "fit_transform"):
            parts = [clone(self.features)]
        else:
            raise ValueError(
                f"features must be a transformer, got {self.features!r:.80}. "
                "Join several with sklearn.pipeline.make_union."
            )
        if self.neural:
            parts.append(JudgeOutputs(self.task, n_jobs=self.n_jobs, progress=self.progress))
        return parts

    def _new_learner(self, seed: int, weights: Array) -> Any:
        given = getattr(self, self._learner)
        learner = self._default_learner() if given is None else given
        if (weights != 1).any() and not weight_parameter(learner):
            raise ValueError(
                f"{type(learner).__name__} takes no sample weights. Choose another "
                f"{self._learner}, request them if metadata is routed, or leave "
                "class_weight and sample_weight out."
            )
        return seeded_clone(learner, seed)

    def _features(self, X: Any) -> Array:
        check_fitted(self, f"{self._learner}_", ", or use textsim.load_pretrained")
        if not count_rows(rows := self._rows(X)):
            return np.empty((0, len(self.mean_)))
        return _side_by_side([part.transform(rows) for part in self.features_])

    def _scale(self, features: Array) -> Array:
        standard = np.clip((features - self.mean_) / self.scale_, -_LIMIT, _LIMIT)
        scaled: Array = np.rint(standard * _STEPS) / _STEPS
        return scaled

    def _feature_names(self) -> list[str]:
        try:
            return [str(name) for part in self.features_ for name in part.get_feature_names_out()]
        except AttributeError:
            return [f"feature_{column}" for column in range(len(self.mean_))]

    def _one_pair(self, first: str, second: str) -> Pair:
        if not self._takes_pairs:
            raise ValueError(
                f"explain takes two texts, but this {type(self).__name__} was fitted on other "
                "rows. Use textsim.explain on two cells, or sklearn.inspection for the columns."
            )
        return check_pair(first, second)

    def _explained(
        self,
        pair: Pair,
        features: Array,
        outcome: Callable[[Array], Array],
        label: Any,
        probability: float | None,
    ) -> Explanation:
        """Give the reasons, align the words, and share ``outcome`` out among the features."""
        baseline, effects = shapley_values(outcome, self._scale(features))
        rows = map(FeatureEffect, self._feature_names(), features.tolist(), effects.tolist())
        ranked = tuple(sorted(rows, key=lambda row: -abs(row.effect)))
        scorer = TextScorer((METRICS["hybrid"],), ONE_WAY[self.task], "builtin", self._analyser())
        verdict = "" if probability is None else verdict_of(self, label, self.task)
        ((judged, reasons),) = why(self, [pair], [label], self.task)
        return replace(
            explain_pair(judged, scorer),
            first=pair[0],
            decision=Decision(label, probability, baseline, ranked, verdict),
            reasons=reasons,
            evidence=None if judged == pair else judged[0],
        )


def _relevance(standard: Array, targets: Array, weights: Array) -> Array:
    """Weigh each feature by its correlation with the labels, keeping the mean square at 1.

    A kernel would otherwise give a feature that says nothing here as much room as the best.
    """
    shares = (weights / weights.sum())[:, None]
    centred = targets - (shares * targets).sum(axis=0)
    centred = ratio(centred, np.sqrt((shares * centred**2).sum(axis=0)))
    strength = np.abs(standard.T @ (shares * centred)).max(axis=1)
    # The floor keeps features that matter only together, and with few rows it outweighs chance.
    strength += _RELEVANCE_FLOOR * strength.mean() + len(standard) ** -0.5
    relevance: Array = np.sqrt(strength / strength.mean())
    return relevance


def _selects_columns(features: Any) -> bool:
    """Say whether a transformer holds a ColumnTransformer, which needs the columns' names."""
    parts = [features, *features.get_params().values()] if hasattr(features, "get_params") else []
    return any(hasattr(part, "remainder") and hasattr(part, "transformers") for part in parts)


def _side_by_side(blocks: list[Any]) -> Array:
    matrix = np.hstack([b.toarray() if issparse(b) else np.asarray(b, np.float64) for b in blocks])
    if not (finite := np.isfinite(matrix).all(axis=1)).all():
        raise ValueError(f"The features of row {finite.argmin()} are NaN or infinite; impute them.")
    return np.ascontiguousarray(matrix)
