"""A fast classifier that hands its least certain pairs to a slow one."""

from numbers import Real
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator
from sklearn.frozen import FrozenEstimator
from sklearn.utils import _safe_indexing, get_tags, indexable

from textsim._base.arrays import Array
from textsim._base.folds import count_rows, folds_of, held_out_rows, seed_from
from textsim._base.labels import declared_positive, listed_labels
from textsim._base.targets import class_weighted, may_be_recoded
from textsim._base.validation import rereadable
from textsim._estimators.calibration import centred_logs, fit_mixture
from textsim._estimators.deciding import (
    Decider,
    HeldOut,
    Labelled,
    fit_and_hold_out,
    looks_reversed,
)
from textsim._estimators.fitting import (
    apply_settings,
    fit_weighted,
    seeded_clone,
    settings_of,
    weighted,
)
from textsim._estimators.threshold import positive_index
from textsim._explaining.why import task_of
from textsim._features.base import check_fitted

_FOLDS = 5
# The fast model's held-out probabilities that are kept, to find the cut-off for any share.
_MOST_KEPT = 2000
# Until rows say otherwise, the weaker of two models adds this little to the stronger.
_USUAL = 0.4, 0.8


class CascadeClassifier(Decider, BaseEstimator):  # type: ignore[misc]
    """Ask a fast classifier first, and a slow one too where the first is least certain.

    The cut-off is learned in ``fit``, so a pair gets the same answer in any batch. Where both
    ran, their log-odds are added, with weights learned from pairs that neither was trained on.

    Parameters
    ----------
    fast, slow : classifier
        Any with ``predict_proba``. Each is cloned and fitted. Wrap one in scikit-learn's
        ``FrozenEstimator`` to keep it as it is, and then fit on pairs that it has not seen.
    share : float, default 0.3
        The share of pairs like the training pairs that goes to ``slow``. At 1, both always run.
        It takes effect without a new fit.
    threshold, pos_label
        As in :class:`PairClassifier`. The two classifiers' own thresholds play no part.
    random_state : int, RandomState or None
        Seeds the held-out pairs, and each classifier unless it has its own seed.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    fast_, slow_ : classifier
    cutoff_ : float
        A pair goes to ``slow`` if ``fast`` is nearer than this, in log-odds, to another answer.
    weights_ : ndarray of shape (2,)
        Of ``fast`` and of ``slow``, where both ran.
    threshold_ : float

    See Also
    --------
    CrossEncoderClassifier : The usual ``slow``.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> from sklearn.pipeline import make_pipeline
    >>> from textsim import LexicalMatch, PairClassifier
    >>> X = [("a big car", "a large automobile"), ("they began", "they started"),
    ...      ("a big car", "green tea"), ("they began", "prices fell")] * 5
    >>> fast = make_pipeline(LexicalMatch(), LogisticRegression())
    >>> model = CascadeClassifier(fast, PairClassifier(), share=1, random_state=0)
    >>> model.fit(X, [1, 1, 0, 0] * 5).predict([("a small boat", "a little boat")]).tolist()
    [1]
    """

    def __init__(
        self,
        fast: Any,
        slow: Any,
        *,
        share: float = 0.3,
        threshold: float | str = 0.5,
        pos_label: Any = None,
        random_state: Any = None,
    ) -> None:
        self.fast = fast
        self.slow = slow
        self.share = share
        self.threshold = threshold
        self.pos_label = pos_label
        self.random_state = random_state

    @property
    def cutoff_(self) -> float:
        check_fitted(self, "slow_")
        if (share := self._checked_share()) in (0, 1):
            return np.inf if share else 0.0
        return float(np.quantile(self._certainty(self._kept), share))

    @property
    def task(self) -> str:
        """The task of both parts. Without one, the cascade has no such attribute either."""
        task: str = self.fast.task and self.slow.task
        return task

    @property
    def n_features_in_(self) -> int:
        return int(self.fast_.n_features_in_)

    @property
    def feature_names_in_(self) -> Array:
        return np.asarray(self.fast_.feature_names_in_)

    def set_params(self, **params: Any) -> Self:
        """Set parameters.

        ``share``, a numeric ``threshold``, and a part's ``n_jobs`` and ``progress`` (as in
        ``slow__n_jobs``) take effect without a new fit, also if the part is frozen.
        """
        names = ("fast", "slow")
        settings = {f"{name}__{key}" for name in names for key in settings_of(name, params)}
        super().set_params(**{key: value for key, value in params.items() if key not in settings})
        for name in names:
            apply_settings(getattr(self, name), name, params)
            if hasattr(self, "slow_"):
                apply_settings(getattr(self, f"{name}_"), name, params)
        return self

    def _checked_share(self) -> float:
        if isinstance(self.share, bool) or not (
            isinstance(self.share, Real) and 0 <= float(self.share) <= 1
        ):
            raise ValueError(f"share must be a number from 0 to 1, got {self.share!r:.40}.")
        return float(self.share)

    def _check_parts(self) -> None:
        for name, part in (("fast", self.fast), ("slow", self.slow)):
            if not hasattr(part, "predict_proba"):
                raise ValueError(
                    f"{name} must have predict_proba; {part!r:.80} has not. Pass a classifier "
                    "such as PairClassifier(), or wrap it in CalibratedClassifierCV."
                )
        if len(tasks := {task_of(part, "") for part in (self.fast, self.slow)} - {""}) > 1:
            raise ValueError(f"fast and slow have the tasks {sorted(tasks)}; give both the same.")

    def _fit(self, X: Any, y: Any, sample_weight: Any, groups: Any) -> HeldOut:
        self._checked_share()
        self._check_parts()
        self.__dict__.pop("slow_", None)
        data = self._labelled(_indexable(X), y, sample_weight, groups)
        seed = seed_from(self.random_state)
        self.fast_, first = _fitted(seeded_clone(self.fast, seed), data, seed, is_slow=False)
        slow, second = _fitted(seeded_clone(self.slow, seed), data, seed, is_slow=True)
        rows, *places = np.intersect1d(first.rows, second.rows, return_indices=True)
        both = np.stack([own.logits[at] for own, at in zip((first, second), places, strict=True)])
        # The mixture must be calibrated for the same classes as the answers of `fast` alone.
        class_weight = getattr(self.fast, "class_weight", None)
        weights = class_weighted(data.weights, class_weight, data.classes, data.codes)[rows]
        self.classes_ = data.classes
        is_doubtful = self.threshold != 0.5 and may_be_recoded(y, declared_positive(self))
        self._positive_is_doubtful = is_doubtful and looks_reversed(data.rows, data.y)
        self.weights_, self.offsets_ = fit_mixture(both, data.codes[rows], weights, _USUAL)
        self._fit_threshold(logits := self._mixed(both), data.codes[rows], weights)
        kept = np.random.default_rng(seed).permutation(len(first.rows))[:_MOST_KEPT]
        self._kept, self.slow_ = first.logits[kept], slow
        return HeldOut(rows, logits)

    def _mixed(self, both: Array) -> Array:
        logits: Array = self.weights_[0] * both[0] + self.weights_[1] * both[1] + self.offsets_
        return logits

    def _certainty(self, logits: Array) -> Array:
        """Return the log-odds between the answer and the next best."""
        if 0 < self.threshold_ < 1 and self.threshold_ != 0.5:
            is_positive = np.arange(2) == positive_index(self.classes_, declared_positive(self))
            logits = logits - np.log(np.where(is_positive, self.threshold_, 1 - self.threshold_))
        margins: Array = np.diff(np.sort(logits, axis=1)[:, -2:], axis=1)[:, 0]
        return margins

    def _logits(self, X: Any) -> Array:
        cutoff, X = self.cutoff_, _indexable(X)
        logits = centred_logs(self.fast_.predict_proba(X))
        if len(unsure := np.flatnonzero(self._certainty(logits) < cutoff)):
            slow = centred_logs(self.slow_.predict_proba(_safe_indexing(X, unsure)))
            logits[unsure] = self._mixed(np.stack([logits[unsure], slow]))
        return logits

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self.fast).input_tags
        return tags


def _indexable(X: Any) -> Any:
    return indexable(rereadable(X))[0]


def _fitted(model: Any, data: Labelled, seed: int, *, is_slow: bool) -> tuple[Any, HeldOut]:
    """Fit a part, and score rows that it did not learn from. A slow one is fitted only once."""
    X, y, weights, groups, classes, codes = data
    if isinstance(model, Decider):
        rows, logits = fit_and_hold_out(model, X, y, weights, groups)
        return model, HeldOut(rows, centred_logs(softmax(logits, axis=1)))

    def fit_on(rows: Array) -> Any:
        return fit_weighted(model, _safe_indexing(X, rows), y[rows], weights[rows])

    everything = np.arange(count_rows(X))
    if isinstance(model, FrozenEstimator):
        if not np.array_equal(model.classes_, classes):
            raise ValueError(
                f"A frozen classifier has the labels {listed_labels(model.classes_.tolist())}, "
                f"but y has {listed_labels(classes.tolist())}. Recode y to match."
            )
        trials = [(model, held_out_rows(codes, groups, seed, share=1) if is_slow else everything)]
    elif (weights != 1).any() and not weighted(model, weights):
        raise ValueError(f"{model!r:.80} takes no sample weights. Leave sample_weight out.")
    elif is_slow:
        unseen = held_out_rows(codes, groups, seed)
        trials = [(model := fit_on(np.setdiff1d(everything, unseen)), unseen)]
    else:
        folds = folds_of(codes, groups, _FOLDS, seed)
        trials = [(fit_on(seen), unseen) for seen, unseen in folds]
        model = fit_on(everything)
    chances = np.vstack([own.predict_proba(_safe_indexing(X, rows)) for own, rows in trials])
    return model, HeldOut(np.concatenate([rows for _, rows in trials]), centred_logs(chances))
