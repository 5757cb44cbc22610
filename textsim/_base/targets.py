"""Checks of labels and sample weights that the estimators share."""

import warnings
from typing import Any

import numpy as np
from sklearn.utils import column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from textsim._base.arrays import Array, ratio
from textsim._base.labels import RECODING, Labels, as_rating, listed_labels

# Casting to strings leaves these where a value was missing.
_MISSING = ("None", "nan", "np.float64(nan)", "<NA>", "NaT", "'nan'", "'<NA>'")
# Scores are clearly reversed below this AUC and p-value.
_REVERSED_AUC, _REVERSED_P = 0.3, 0.05


def check_column(y: Any, n_samples: int) -> Array:
    """Return ``y`` as one array with nothing missing, in the type of its values."""
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    # NumPy would turn a list's NaN into a string, and pandas' own booleans into floats.
    is_list = isinstance(y, list | tuple)
    is_plain = isinstance(getattr(y, "dtype", None), np.dtype) or not hasattr(y, "__len__")
    labels: Array = column_or_1d(y if is_plain else np.asarray(y, dtype=object), warn=True)
    if len(labels) != n_samples:
        raise ValueError(
            f"X has {n_samples:,} rows but y has {len(labels):,}; give one label a row."
        )
    if labels.dtype.kind in "OU":
        values = labels.tolist()
        for row, label in enumerate(values):
            if repr(label) in _MISSING:
                raise ValueError(f"The label in row {row} is missing; drop the row or label it.")
        if len({isinstance(label, str) for label in values}) > 1:
            raise ValueError("y mixes strings and numbers; convert all labels to one kind.")
        if is_list or not all(isinstance(label, str) for label in values):
            labels = np.array(values)
    if labels.dtype.kind == "f" and not (finite := np.isfinite(labels)).all():
        raise ValueError(
            f"The label in row {finite.argmin()} is NaN or infinite; drop the row or label it."
        )
    return labels


def check_labels(y: Any, n_samples: int) -> Array:
    """Return the labels of a classifier of any kind of data, which takes them as they are."""
    labels = check_column(y, n_samples)
    if labels.dtype.kind == "f" and (labels % 1).any():
        raise _ratings_error(labels)
    check_classification_targets(labels)
    return labels


def check_pair_labels(y: Any, n_samples: int, *, unify: bool = True) -> Array:
    """Return the labels of pairs, with one spelling for yes and one for no."""
    values = check_column(y, n_samples)
    labels = Labels(values.tolist())
    if labels.kind == "ratings":
        raise _ratings_error(values)
    respelt = {old: new for old, new in labels.unified.items() if old != new}
    if unify and respelt and labels.kind != "classes" and len(labels.unified) > 2:
        changes = ", ".join(f"{old!r} as {new!r}" for old, new in respelt.items())
        warnings.warn(f"Read the labels {changes}; predictions use the latter.", stacklevel=3)
        values = np.array([labels.unified[label] for label in values.tolist()], values.dtype)
    return check_labels(values, n_samples)


def _ratings_error(values: Array) -> ValueError:
    shown = listed_labels(np.unique(values).tolist())
    return ValueError(
        f"Unknown label type: continuous. y holds ratings ({shown}), but a classifier needs "
        "classes. Use PairRegressor, or cut the ratings at a threshold."
    )


def check_ratings(y: Any, n_samples: int) -> Array:
    values = check_column(y, n_samples)
    if values.dtype.kind in "biuf":
        return values.astype(np.float64)
    ratings = list(map(as_rating, values.tolist()))
    if None in ratings:
        row = ratings.index(None)
        raise ValueError(
            f"The rating in row {row} is {str(values[row])!r:.60}; expected a number. For classes, "
            "use PairClassifier and evaluate_pairs."
        )
    return np.array(ratings)


def may_be_recoded(y: Any, pos_label: Any) -> bool:
    """Say whether ``y`` is as scikit-learn's LabelEncoder leaves it, and 1 is only presumed."""
    is_codes = isinstance(y, np.ndarray) and y.dtype == np.intp
    return pos_label is None and is_codes and np.array_equal(np.unique(y), [0, 1])


def is_reversed(scores: Array, y: Array) -> bool:
    """Say whether the rows labelled 1 clearly score lower than those labelled 0."""
    from scipy.stats import mannwhitneyu

    ones, zeros = scores[y == 1], scores[y == 0]
    if ones.mean() >= zeros.mean():
        return False
    test = mannwhitneyu(ones, zeros, alternative="less")
    return bool(
        test.statistic < _REVERSED_AUC * len(ones) * len(zeros) and test.pvalue <= _REVERSED_P
    )


def reversed_error() -> ValueError:
    return ValueError(
        "The rows labelled 1 are less alike than those labelled 0, so 1 may not be the positive "
        f"label. {RECODING} Or say which is positive, with pos_label=0 or pos_label=1."
    )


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


def class_scores(scores: Array) -> Array:
    """Give two classes a column each, as more classes have."""
    return np.column_stack([-scores / 2, scores / 2]) if scores.ndim == 1 else scores
