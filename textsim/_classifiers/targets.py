"""Checks of labels and sample weights that all the classifiers share."""

from typing import Any

import numpy as np
from sklearn.utils import column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from textsim._base.arrays import Array, ratio


def check_labels(y: Any, n_samples: int) -> Array:
    if y is None:
        raise ValueError("This classifier requires y to be passed, but the target y is None.")
    labels: Array = column_or_1d(y, warn=True)
    if len(labels) != n_samples:
        raise ValueError(
            f"X has {n_samples:,} rows but y has {len(labels):,}; give one label a row."
        )
    if labels.dtype == object:
        for row, label in enumerate(labels):
            if repr(label) in ("None", "nan", "<NA>"):
                raise ValueError(f"The label in row {row} is missing; drop the row or label it.")
        if len({isinstance(label, str) for label in labels}) > 1:
            raise ValueError("y mixes strings and numbers; convert all labels to one kind.")
        if not isinstance(labels[0], str):
            labels = np.array(labels.tolist())
    elif labels.dtype.kind == "f" and not (finite := np.isfinite(labels)).all():
        raise ValueError(
            f"The label in row {finite.argmin()} is NaN or infinite; drop the row or label it."
        )
    check_classification_targets(labels)
    return labels


def check_classes(labels: Array) -> Array:
    classes = np.unique(labels)
    if len(classes) < 2:
        raise ValueError(
            f"y has only one class ({classes.tolist()[0]!r}); a classifier needs at least two. "
            "Add examples of the other class."
        )
    return classes


def check_weights(sample_weight: Any, n_samples: int) -> Array:
    if sample_weight is None:
        return np.ones(n_samples)
    weights = np.array(sample_weight, dtype=np.float64)
    if weights.ndim == 0:
        weights = np.full(n_samples, weights)
    if weights.shape != (n_samples,):
        raise ValueError(f"sample_weight has shape {weights.shape}; expected ({n_samples},).")
    if not np.isfinite(weights).all() or (weights < 0).any():
        raise ValueError("sample_weight has a negative or missing value; expected 0 or more.")
    if not weights.any():
        raise ValueError("Every sample weight is zero; at least one must be positive.")
    return weights


def class_weighted(weights: Array, class_weight: Any, classes: Array, codes: Array) -> Array:
    """Multiply each sample's weight by its class's."""
    if class_weight is None:
        return weights
    if isinstance(class_weight, str) and class_weight == "balanced":
        totals = np.bincount(codes, weights, minlength=len(classes))
        factors = ratio(np.array(totals.mean()), totals)
    elif isinstance(class_weight, dict):
        labels = classes.tolist()
        strays = [label for label in class_weight if label not in labels]
        if strays and not all(label in class_weight for label in labels):
            raise ValueError(f"class_weight names {strays}, but the classes are {labels}.")
        factors = np.array([class_weight.get(label, 1.0) for label in labels], dtype=np.float64)
    else:
        raise ValueError(f"Unknown class_weight {class_weight!r}; use None, 'balanced' or a dict.")
    return check_weights(weights * factors[codes], len(weights))
