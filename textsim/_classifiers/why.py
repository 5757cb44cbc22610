"""Asking any model over pairs of texts for its verdict in words, and for its reasons."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import logit

from textsim._base.arrays import Array
from textsim._base.labels import declared_positive, inner_models, label_key
from textsim._base.validation import Pair
from textsim._classifiers.calibration import class_scores
from textsim._features.base import TextEstimator
from textsim._features.passages import as_judged
from textsim._scores.reasons import Reason, reasons_for

# The least effect that is a reason: in log-odds, and as a share of the range of a rating.
LEAST_LOG_ODDS, _LEAST_SHARE = 0.5, 0.03
_CERTAINTY = 1e-12


class Why(NamedTuple):
    """The texts that a model judged, to which the spans of its reasons refer."""

    pair: Pair
    reasons: tuple[Reason, ...]


def _parts(model: Any) -> list[Any]:
    """Return a model, those within it, and the steps of any Pipeline among them."""
    models = list(inner_models(model))
    return [*models, *(step for inner in models for _, step in getattr(inner, "steps", ()))]


def task_of(model: Any, default: str = "paraphrase") -> str:
    return next((str(part.task) for part in _parts(model) if hasattr(part, "task")), default)


def verdict_of(model: Any, label: Any, task: str) -> str:
    """Say "paraphrase" or "not paraphrase" for 1 or 0, and any other label as it is."""
    if {label_key(known) for known in model.classes_} != {"0", "1"}:
        return str(label)
    declared = declared_positive(model)
    return "not " * (label_key(label) != label_key(1 if declared is None else declared)) + task


def why(model: Any, pairs: Sequence[Pair], verdicts: Any, task: str) -> list[Why]:
    """Give the reasons for the labels, or the ratings, that a model gave to some pairs."""
    readers = (part for part in _parts(model) if isinstance(part, TextEstimator))
    reader = next((part for part in readers if hasattr(part, "task")), None)
    pairs = list(pairs) if reader is None else as_judged(reader, pairs)
    if hasattr(model, "classes_"):
        classes = model.classes_.tolist()
        columns = np.array([classes.index(label) for label in verdicts], dtype=np.intp)

        def support(variants: list[Pair], rows: Array) -> Array:
            return log_odds(model, variants)[np.arange(len(rows)), columns[rows]]

        reasons = reasons_for(pairs, task, support, LEAST_LOG_ODDS)
    else:
        low, high = getattr(model, "range_", (0, 1))
        rate = model.predict if hasattr(model, "predict") else model.transform

        def rating(variants: list[Pair], _: Array) -> Array:
            return np.asarray(rate(variants), dtype=np.float64).reshape(-1)

        reasons = reasons_for(pairs, task, rating, _LEAST_SHARE * (high - low), is_rating=True)
    return list(map(Why, pairs, reasons))


def log_odds(model: Any, pairs: list[Pair]) -> Array:
    if hasattr(model, "predict_proba"):
        odds: Array = logit(np.clip(model.predict_proba(pairs), _CERTAINTY, 1 - _CERTAINTY))
        return odds
    # A margin has no unit. Most span about 1, where log-odds span about 10.
    return 10 * class_scores(np.asarray(model.decision_function(pairs)))
