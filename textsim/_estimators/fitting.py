"""Fitting the estimators within ours, and passing seeds, sample weights and settings on to them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn import config_context, get_config
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import has_fit_parameter

from textsim._base.arrays import Array
from textsim._base.folds import Folds, groups_of
from textsim._base.targets import check_weights
from textsim._features.default import PairFeatures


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
    return call_weighted(clone(learner), "fit", X, y, weights)


def call_weighted(estimator: Any, method: str, X: Any, y: Array, weights: Array) -> Any:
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


def without_weightless(
    rows: Any, y: Array, sample_weight: Any, groups: Any
) -> tuple[Any, Array, Array, Array]:
    """Leave out the rows of weight 0, so that nothing at all is learned from them."""
    weights = check_weights(sample_weight, len(y))
    if groups is not None and len(groups := np.asarray(groups, object)) != len(y):
        raise ValueError(f"X has {len(y):,} rows but groups has {len(groups):,}; give one a row.")
    if weights.all():
        return rows, y, weights, groups_of(rows, groups)
    kept = np.flatnonzero(weights)
    rows, groups = _safe_indexing(rows, kept), None if groups is None else groups[kept]
    return rows, y[kept], weights[kept], groups_of(rows, groups)


def weight_parameter(estimator: Any) -> str | None:
    """Return the name under which ``fit`` takes sample weights, for itself or to pass on."""
    if _takes_weights(estimator):
        return "sample_weight"
    is_routed = get_config()["enable_metadata_routing"]
    if hasattr(estimator, "return_train_score"):
        return "sample_weight" if is_routed else weight_parameter(estimator.estimator)
    if is_routed and hasattr(estimator, "get_metadata_routing"):
        consumed = estimator.get_metadata_routing().consumes("fit", ["sample_weight"])
        return "sample_weight" if consumed else None
    if hasattr(estimator, "steps"):
        name, last = estimator.steps[-1]
        return (inner := weight_parameter(last)) and f"{name}__{inner}"
    return None


def weighted(estimator: Any, weights: Array) -> dict[str, Array]:
    name = (weights != 1).any() and weight_parameter(estimator)
    return {name: weights} if isinstance(name, str) else {}
