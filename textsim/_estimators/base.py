"""What the estimators over pairs share: features, scaling, and scores from held-out folds."""

import importlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import issparse
from sklearn import config_context, get_config
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import has_fit_parameter

from textsim._base.arrays import Array, ratio
from textsim._base.folds import Folds
from textsim._base.targets import check_weights
from textsim._base.validation import Pair, check_choice, check_pairs, check_text, rereadable
from textsim._explaining.attribution import shapley_values
from textsim._explaining.explain import ONE_WAY, explain_pair
from textsim._explaining.explanation import Decision, Explanation, FeatureEffect
from textsim._explaining.why import verdict_of, why
from textsim._features.base import TextEstimator, check_fitted, column_names
from textsim._features.default import DIRECTIONS, PairFeatures, in_task_order
from textsim._features.neural import CrossEncoderScores, EncoderCosine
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
        for name in (f"{self._learner}_", "_takes_pairs"):
            self.__dict__.pop(name, None)
        try:
            self._start_fit(X, len(check_pairs(X)), 2)
        except ValueError:
            if (
                self.features is None
                or self.neural
                or isinstance(X, str | bytes)
                or not count_rows(X)
            ):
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

    def _fit_features(self, rows: Any, y: Array, targets: Array, weights: Array) -> Array:
        """Fit the features and their scaling, and return the scaled training matrix.

        ``targets`` are the labels as columns of numbers.
        """
        self.features_ = self._new_features()
        features = _side_by_side(
            [_call_weighted(part, "fit_transform", rows, y, weights) for part in self.features_]
        )
        self.mean_ = features.mean(axis=0)
        self.scale_ = np.where(features.std(axis=0) > 1e-9, features.std(axis=0), np.inf)
        self.scale_ /= _relevance((features - self.mean_) / self.scale_, targets, weights)
        return self._scale(features)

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
            ways = ONE_WAY[self.task] if self.task == "entailment" else DIRECTIONS[self.task]
            parts += [
                EncoderCosine(progress=self.progress),
                CrossEncoderScores(direction=ways, progress=self.progress),
            ]
        return parts

    def _new_learner(self, seed: int, weights: Array) -> Any:
        given = getattr(self, self._learner)
        learner = self._default_learner() if given is None else given
        if (weights != 1).any() and not _weight_parameter(learner):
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
        return check_text(first, "The first text"), check_text(second, "The second text")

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


def settings_of(name: str, params: dict[str, Any]) -> dict[str, Any]:
    """Return those parameters of a part that need no new fit, as the part itself names them."""
    return {
        key.removeprefix(f"{name}__"): value
        for key, value in params.items()
        if key.startswith(f"{name}__") and key.endswith(("__n_jobs", "__progress"))
    }


def apply_settings(part: Any, name: str, params: dict[str, Any]) -> None:
    """Pass ``slow__n_jobs`` and its like on to a part that is fitted already."""
    if settings := settings_of(name, params):
        (part.estimator if isinstance(part, FrozenEstimator) else part).set_params(**settings)


def seeded_clone(estimator: Any, seed: int) -> Any:
    """Clone an estimator, and give the seed to each part that has none."""
    copy = clone(estimator)
    unseeded = [n for n, v in copy.get_params().items() if n.endswith("random_state") and v is None]
    return copy.set_params(**dict.fromkeys(unseeded, seed)) if unseeded else copy


def fit_weighted(learner: Any, X: Any, y: Array, weights: Array) -> Any:
    return _call_weighted(clone(learner), "fit", X, y, weights)


def _call_weighted(estimator: Any, method: str, X: Any, y: Array, weights: Array) -> Any:
    """Fit our own clone. Only routing takes weights to a PairFeatures inside a union."""
    is_routed = get_config()["enable_metadata_routing"]
    parts = [estimator, *estimator.get_params().values()] if (weights != 1).any() else []
    parts = [part for part in parts if hasattr(part, "get_params")]
    has_features = any(isinstance(part, PairFeatures) for part in parts[1:])
    # Under routing, a search would also want to be told what its scorer takes.
    is_left_alone = any(hasattr(part, "return_train_score") for part in parts)
    if is_routed or is_left_alone or not has_features or _takes_weights(estimator):
        return getattr(estimator, method)(X, y, **weighted(estimator, weights))
    frozen = [id(part.estimator) for part in parts if isinstance(part, FrozenEstimator)]
    with config_context(enable_metadata_routing=True):
        for part in filter(_takes_weights, parts):
            if id(part) not in frozen:
                part.set_fit_request(sample_weight=True)
        return getattr(estimator, method)(X, y, **weighted(estimator, weights))


def _takes_weights(estimator: Any) -> bool:
    return bool(has_fit_parameter(estimator, "sample_weight"))


def fit_with_held_out(
    learner: Any,
    scaled: Array,
    y: Array,
    weights: Array,
    folds: Folds,
    score: Callable[[Any, Array], Array],
) -> tuple[Any, Array]:
    """Return the learner fitted on all rows, and each row's score from a fit without it."""

    def fit_on(rows: Array) -> Any:
        return fit_weighted(learner, scaled[rows], y[rows], weights[rows])

    # cross_val_predict would recode the labels, which a learner's class_weight may name.
    scores = np.concatenate([score(fit_on(seen), scaled[unseen]) for seen, unseen in folds])
    order = np.concatenate([unseen for _, unseen in folds])
    return fit_on(np.arange(len(y))), scores[np.argsort(order)]


def without_weightless(rows: Any, y: Array, sample_weight: Any) -> tuple[Any, Array, Array]:
    """Leave out the rows of weight 0, so that nothing at all is learned from them."""
    weights = check_weights(sample_weight, len(y))
    if weights.all():
        return rows, y, weights
    kept = np.flatnonzero(weights)
    return _safe_indexing(rows, kept), y[kept], weights[kept]


def _weight_parameter(estimator: Any) -> str | None:
    """Return the name under which ``fit`` takes sample weights, for itself or to pass on."""
    if _takes_weights(estimator):
        return "sample_weight"
    is_routed = get_config()["enable_metadata_routing"]
    if hasattr(estimator, "return_train_score"):
        return "sample_weight" if is_routed else _weight_parameter(estimator.estimator)
    if is_routed and hasattr(estimator, "get_metadata_routing"):
        return (
            "sample_weight"
            if estimator.get_metadata_routing().consumes("fit", ["sample_weight"])
            else None
        )
    if hasattr(estimator, "steps"):
        name, last = estimator.steps[-1]
        return (inner := _weight_parameter(last)) and f"{name}__{inner}"
    return None


def weighted(estimator: Any, weights: Array) -> dict[str, Array]:
    name = (weights != 1).any() and _weight_parameter(estimator)
    return {name: weights} if isinstance(name, str) else {}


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


def count_rows(X: Any) -> int:
    return int(X.shape[0] if hasattr(X, "shape") else len(X) if hasattr(X, "__len__") else 0)


def _selects_columns(features: Any) -> bool:
    """Say whether a transformer holds a ColumnTransformer, which needs the columns' names."""
    parts = [features, *features.get_params().values()] if hasattr(features, "get_params") else []
    return any(hasattr(part, "remainder") and hasattr(part, "transformers") for part in parts)


def _side_by_side(blocks: list[Any]) -> Array:
    matrix = np.hstack([b.toarray() if issparse(b) else np.asarray(b, np.float64) for b in blocks])
    if not (finite := np.isfinite(matrix).all(axis=1)).all():
        raise ValueError(f"The features of row {finite.argmin()} are NaN or infinite; impute them.")
    return np.ascontiguousarray(matrix)
