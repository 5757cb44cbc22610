"""Asking any model over pairs of texts for its verdict in words, and for its reasons."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.special import logit

from textsim._base.arrays import Array
from textsim._base.labels import declared_positive, inner_models, label_key
from textsim._base.targets import class_scores
from textsim._base.validation import Pair
from textsim._explaining.reasons import Reason, Trial
from textsim._features.base import TextEstimator
from textsim._features.passages import as_judged
from textsim._scores.rows import chunks_of

_CHARACTERS_AT_ONCE = 400_000
_CERTAINTY = 1e-12
_NOT_ENGLISH = Reason("not English, so only the same wording is accepted", 0.0, True, (), ())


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
        reasons = [
            trial.for_label(odds, classes.index(label))
            for (trial, odds), label in zip(
                _tried(pairs, task, partial(log_odds, model)), verdicts, strict=True
            )
        ]
    else:
        low, high = getattr(model, "range_", (0, 1))
        rate = model.predict if hasattr(model, "predict") else model.transform
        reasons = [
            trial.for_rating(ratings.reshape(-1), high - low)
            for trial, ratings in _tried(pairs, task, rate)
        ]
    if unreadable := getattr(getattr(reader, "features", None), "unreadable", None):
        for row in np.flatnonzero(unreadable(pairs)):
            reasons[row] = (_NOT_ENGLISH, *reasons[row])
    return list(map(Why, pairs, reasons))


def _tried(
    pairs: Sequence[Pair], task: str, predict: Callable[[list[Pair]], Any]
) -> Iterator[tuple[Trial, Array]]:
    """Give each pair's trial the model's answers on its variants, asking for many at once."""
    for chunk in chunks_of(pairs, _CHARACTERS_AT_ONCE):
        batch = [Trial(pair, task) for pair in chunk]
        variants = [variant for trial in batch for variant in trial.variants]
        stops = np.cumsum([len(trial.variants) for trial in batch])
        answers = np.asarray(predict(variants), dtype=np.float64)
        yield from zip(batch, np.split(answers, stops[:-1]), strict=True)


def log_odds(model: Any, pairs: list[Pair]) -> Array:
    if hasattr(model, "predict_proba"):
        odds: Array = logit(np.clip(model.predict_proba(pairs), _CERTAINTY, 1 - _CERTAINTY))
        return odds
    # A margin has no unit. Most span about 1, where log-odds span about 10.
    return 10 * class_scores(np.asarray(model.decision_function(pairs)))
