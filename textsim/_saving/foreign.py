"""What scikit-learn's estimators need, to be saved under one version and loaded under another."""

import importlib
import importlib.util
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.preprocessing import FunctionTransformer

from textsim._base.files import Unreadable

_ROUTED_METHODS = ("fit", "partial_fit", "score", "transform", "inverse_transform", "predict")


def requests_of(estimator: Any) -> dict[str, dict[str, Any]]:
    """Return what ``set_fit_request`` and its like were told."""
    if "_metadata_request" not in vars(estimator):
        return {}
    routing = estimator.get_metadata_routing()
    methods = [method for method in _ROUTED_METHODS if hasattr(estimator, f"set_{method}_request")]
    asked = {
        method: {n: v for n, v in getattr(routing, method).requests.items() if v is not None}
        for method in methods
    }
    return {method: requests for method, requests in asked.items() if requests}


def restore_requests(estimator: Any, requests: dict[str, dict[str, Any]]) -> None:
    with config_context(enable_metadata_routing=True):
        for method in _ROUTED_METHODS:
            if method in requests:
                getattr(estimator, f"set_{method}_request")(**requests[method])


def check_logistic(model: Any) -> None:
    """Refuse the ways to probabilities that scikit-learn 1.8 dropped."""
    scheme, n_classes = getattr(model, "multi_class", None), len(getattr(model, "classes_", ()))
    is_one_against_rest = n_classes > 2 and (scheme == "ovr" or model.solver == "liblinear")
    if is_one_against_rest or (n_classes == 2 and scheme == "multinomial"):
        raise ValueError(
            "Cannot save this LogisticRegression, because later versions of scikit-learn would "
            "give it other probabilities. Fit it with the default solver and no multi_class."
        )


def restore_state(estimator: Any, state: dict[str, Any]) -> None:
    if "transformers_" in state:
        _fit_on_a_blank_row(estimator, state)
    if "n_samples_seen_" in state:  # A scaler's partial_fit needs a NumPy number.
        state["n_samples_seen_"] = np.asarray(state["n_samples_seen_"])[()]
    vars(estimator).update(state)


def _fit_on_a_blank_row(columns: Any, state: dict[str, Any]) -> None:
    """Let a ColumnTransformer build its private state, which differs between versions."""
    given = columns.get_params(deep=False)
    blank = FunctionTransformer(lambda rows: np.zeros((1, 1)))
    stand_ins = [(n, "drop" if part == "drop" else blank, c) for n, part, c in columns.transformers]
    remainder = "drop" if columns.remainder == "drop" else blank
    columns.set_params(transformers=stand_ins, remainder=remainder, n_jobs=1, verbose=False)
    with config_context(transform_output="default"):
        columns.fit(_blank_row(state))
    columns.set_params(**given)


def _blank_row(state: dict[str, Any]) -> Any:
    if "feature_names_in_" not in state:
        if not 0 < state["n_features_in_"] <= 2**24:
            raise Unreadable("it has been altered: its number of columns is out of range")
        return np.zeros((1, state["n_features_in_"]))
    for library in filter(importlib.util.find_spec, ("pandas", "polars")):
        frame = importlib.import_module(library).DataFrame
        return frame({name: [0] for name in state["feature_names_in_"]})
    raise Unreadable("it selects the columns of a frame by name; install pandas or polars")
