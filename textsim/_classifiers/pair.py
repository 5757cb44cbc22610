"""Strings in, calibrated decisions out."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from typing import Any, Self

import numpy as np
from scipy.sparse import issparse
from scipy.special import log_softmax, softmax
from sklearn.base import ClassifierMixin, clone
from sklearn.utils import check_random_state
from sklearn.utils.validation import has_fit_parameter

from textsim._base.arrays import Array
from textsim._base.validation import Pair, check_choice
from textsim._classifiers.attribution import shapley_values
from textsim._classifiers.calibration import class_scores, fit_calibration
from textsim._classifiers.perceptron import VotedPerceptron
from textsim._classifiers.targets import check_classes, check_labels, check_weights, class_weighted
from textsim._classifiers.threshold import best_threshold, positive_index
from textsim._features.base import PairEstimator, check_fitted
from textsim._features.default import DefaultFeatures
from textsim._features.neural import CrossEncoderScores, EncoderCosine
from textsim._features.terms import stratified_folds
from textsim._lexicon.handle import Lexicon
from textsim._scores.explain import explain
from textsim._scores.explanation import Decision, Explanation, FeatureEffect
from textsim._text.analysis import Tagger

# For each task: the direction of the features, and that of a single score.
_DIRECTIONS = {"paraphrase": ("minmax", "mean"), "entailment": ("separate", "second")}
_FOLDS = 5
# A kernel's cost grows with the square of the training set.
_MAX_KERNEL_ROWS = 10_000
_KERNEL_WIDTH = 0.25
_USUAL_FEATURES = 70
# Scaled features are clipped, against outliers, and rounded, which makes dot products exact.
_LIMIT, _STEPS = 6, 64


def _default_learner(n_rows: int, n_features: int) -> VotedPerceptron:
    kernel = "rbf" if n_rows <= _MAX_KERNEL_ROWS else "linear"
    return VotedPerceptron(
        n_epochs=8, voting="averaged", kernel=kernel, gamma=_KERNEL_WIDTH / n_features
    )


class PairClassifier(ClassifierMixin, PairEstimator):  # type: ignore[misc]
    """Features, scaling, learner, calibration and threshold in one estimator.

    Parameters
    ----------
    task : {"paraphrase", "entailment"}, default "paraphrase"
        Paraphrase scores are exactly symmetric. For entailment, the second text is the hypothesis.
    features : transformer, optional
        From pairs to numbers. The default joins :class:`SurfaceFeatures`,
        :class:`AlignmentFeatures` and learned weights of shared and unmatched words.
    classifier : classifier, optional
        Any with ``decision_function`` or ``predict_proba``. The default is an averaged
        :class:`VotedPerceptron`: with an RBF kernel up to 10,000 pairs, and linear beyond.
    threshold : float, "accuracy" or "f1", default 0.5
        The probability that the positive label must exceed, or the measure to tune it for, by
        cross-validation. With more than two classes the likeliest wins.
    neural : bool, default False
        Add :class:`EncoderCosine` and :class:`CrossEncoderScores` (extra ``neural``).
    pos_label : label, optional
        The label that a threshold other than 0.5 applies to, if its spelling does not say.
    class_weight : dict, "balanced" or None
        Probabilities are then calibrated for the weighted classes.
    lexicon, tagger, n_jobs, progress
        For the default features, as in :class:`SemanticSimilarity`.
    random_state : int, RandomState or None
        Seeds the calibration folds, and the learner unless it has its own seed.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    threshold_ : float
    features_ : list of transformers
        The fitted features, whose columns stand side by side.
    classifier_ : classifier
        The fitted learner. It takes scaled features.

    Examples
    --------
    >>> X = [("a big car", "a large automobile"), ("they began", "they started"),
    ...      ("a big car", "green tea"), ("they began", "prices fell")] * 3
    >>> model = PairClassifier(random_state=0).fit(X, ["same", "same", "other", "other"] * 3)
    >>> model.predict([("a small boat", "a little boat")]).tolist()
    ['same']
    """

    def __init__(
        self,
        task: str = "paraphrase",
        *,
        features: Any = None,
        classifier: Any = None,
        threshold: float | str = 0.5,
        neural: bool = False,
        pos_label: Any = None,
        class_weight: dict[Any, float] | str | None = None,
        lexicon: Lexicon | None = None,
        tagger: Tagger | None = None,
        n_jobs: int | None = None,
        progress: bool = False,
        random_state: Any = None,
    ) -> None:
        self.task = task
        self.features = features
        self.classifier = classifier
        self.threshold = threshold
        self.neural = neural
        self.pos_label = pos_label
        self.class_weight = class_weight
        self.lexicon = lexicon
        self.tagger = tagger
        self.n_jobs = n_jobs
        self.progress = progress
        self.random_state = random_state

    def set_params(self, **params: Any) -> Self:
        """Set parameters. ``classifier__*`` reaches the default learner too.

        ``n_jobs``, ``progress`` and a numeric ``threshold`` take effect without a new fit.
        """
        if self.classifier is None and any(name.startswith("classifier__") for name in params):
            self.classifier = _default_learner(0, _USUAL_FEATURES)
        super().set_params(**params)
        if hasattr(self, "classifier_"):
            for part in self.features_:
                own = part.get_params(deep=False)
                part.set_params(
                    **{n: params[n] for n in ("n_jobs", "progress") if n in params and n in own}
                )
            if isinstance(params.get("threshold"), Real):
                self._check_threshold(self.classes_)
                self.threshold_ = float(self.threshold)
        return self

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from labelled pairs. Each class needs at least two."""
        check_choice("task", self.task, _DIRECTIONS)
        pairs = self._ordered(self._read_pairs(X, fitting=True))
        y = check_labels(y, len(pairs))
        classes = check_classes(y)
        codes = np.searchsorted(classes, y)
        if (counts := np.bincount(codes)).min() < 2:
            raise ValueError(
                f"The label {classes.tolist()[counts.argmin()]!r} has only one pair; calibration "
                "needs two of each. Add pairs, or merge that label with another."
            )
        self._check_threshold(classes)
        weights = class_weighted(
            check_weights(sample_weight, len(y)), self.class_weight, classes, codes
        )
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))

        self.__dict__.pop("classifier_", None)
        self.classes_, self.features_ = classes, self._new_features()
        features = _side_by_side([part.fit_transform(pairs, y) for part in self.features_])
        self.mean_ = features.mean(axis=0)
        self.scale_ = np.where(features.std(axis=0) > 1e-9, features.std(axis=0), np.inf)
        scaled = self._scale(features)
        learner = self._new_learner(scaled.shape, seed, is_weighted=bool((weights != 1).any()))

        def fit_on(rows: Array) -> Any:
            options = {"sample_weight": weights[rows]} if (weights != 1).any() else {}
            return clone(learner).fit(scaled[rows], y[rows], **options)

        held_out = np.empty((len(y), len(classes)))
        for seen, unseen in stratified_folds(codes, _FOLDS, seed):
            held_out[unseen] = _scores(fit_on(seen), scaled[unseen])
        self.slopes_, self.offsets_ = fit_calibration(held_out, codes, weights)
        if isinstance(self.threshold, str):
            positive = positive_index(classes, self.pos_label)
            chances = softmax(held_out * self.slopes_ + self.offsets_, axis=1)[:, positive]
            self.threshold_ = best_threshold(chances, codes == positive, self.threshold, weights)
        else:
            self.threshold_ = float(self.threshold)
        self.classifier_ = fit_on(np.arange(len(y)))
        return self

    def decision_function(self, X: Any) -> Array:
        """Return the calibrated log-odds of ``classes_[1]``, or each class's log-probability."""
        logits = self._logits(X)
        scores: Array = (
            logits[:, 1] - logits[:, 0] if len(self.classes_) == 2 else log_softmax(logits, axis=1)
        )
        return scores

    def predict_proba(self, X: Any) -> Array:
        """Return calibrated probabilities, one column for each of ``classes_``."""
        chances: Array = softmax(self._logits(X), axis=1)
        return chances

    def predict(self, X: Any) -> Array:
        """Return the positive label where its probability is above ``threshold_``."""
        return self._decide(self.predict_proba(X))

    def explain(self, first: str, second: str) -> Explanation:
        """Return the word alignment of one pair, and the features that moved the decision.

        The effects are in log-odds of the predicted label. With ``decision.baseline``, which is
        the log-odds of a pair with average features, they add up to this pair's log-odds.
        """
        features = self._features([(first, second)])
        scaled = self._scale(features)
        chances = softmax(self._calibrated(scaled), axis=1)
        label = self._decide(chances).tolist()[0]
        winner = self.classes_.tolist().index(label)

        def log_odds(rows: Array) -> Array:
            logits = self._calibrated(rows)
            odds: Array = logits[:, winner] - np.logaddexp.reduce(
                np.delete(logits, winner, 1), axis=1
            )
            return odds

        baseline, effects = shapley_values(log_odds, scaled[0])
        rows = map(FeatureEffect, self._feature_names(), features[0].tolist(), effects.tolist())
        ranked = tuple(sorted(rows, key=lambda row: -abs(row.effect)))
        direction = _DIRECTIONS[self.task][1]
        words = explain(
            first, second, direction=direction, lexicon=self.lexicon, tagger=self.tagger
        )
        return replace(words, decision=Decision(label, float(chances[0, winner]), baseline, ranked))

    def _decide(self, chances: Array) -> Array:
        winners = chances.argmax(axis=1)
        if self.threshold_ != 0.5:
            positive = positive_index(self.classes_, self.pos_label)
            winners = np.where(chances[:, positive] > self.threshold_, positive, 1 - positive)
        labels: Array = self.classes_[winners]
        return labels

    def _check_threshold(self, classes: Array) -> None:
        if not (isinstance(self.threshold, Real) and 0 <= float(self.threshold) <= 1):
            check_choice(
                "threshold", self.threshold, ("accuracy", "f1"), other="a number from 0 to 1"
            )
        if self.threshold != 0.5:
            if len(classes) > 2:
                raise ValueError(
                    f"threshold={self.threshold!r} needs two classes, but y has {len(classes)}. "
                    "Leave it at 0.5, and the likeliest class wins."
                )
            positive_index(classes, self.pos_label)

    def _ordered(self, pairs: list[Pair]) -> list[Pair]:
        """Put each paraphrase pair in one order, which makes any features symmetric."""
        if self.task != "paraphrase":
            return pairs
        return [pair if pair[0] <= pair[1] else pair[::-1] for pair in pairs]

    def _new_features(self) -> list[Any]:
        direction, one_way = _DIRECTIONS[self.task]
        if self.features is None:
            shared = {n: getattr(self, n) for n in ("lexicon", "tagger", "n_jobs", "progress")}
            parts = [DefaultFeatures(direction=direction, **shared)]
        elif hasattr(self.features, "fit_transform"):
            parts = [clone(self.features)]
        else:
            raise ValueError(
                f"features must be a transformer of pairs, got {self.features!r:.80}. "
                "Join several with sklearn.pipeline.make_union."
            )
        if self.neural:
            ways = one_way if self.task == "entailment" else direction
            parts += [
                EncoderCosine(progress=self.progress),
                CrossEncoderScores(direction=ways, progress=self.progress),
            ]
        return parts

    def _new_learner(self, shape: tuple[int, ...], seed: int, *, is_weighted: bool) -> Any:
        if self.classifier is None:
            return _default_learner(*shape).set_params(random_state=seed)
        if not any(hasattr(self.classifier, m) for m in ("decision_function", "predict_proba")):
            raise ValueError(
                f"classifier must have decision_function or predict_proba; {self.classifier!r:.80} "
                "has neither. Pass a scikit-learn classifier, such as LogisticRegression()."
            )
        if is_weighted and not has_fit_parameter(self.classifier, "sample_weight"):
            raise ValueError(
                f"{type(self.classifier).__name__} takes no sample weights. Choose another "
                "classifier, or leave class_weight and sample_weight out."
            )
        learner = clone(self.classifier)
        unseeded = [
            n for n, v in learner.get_params().items() if n.endswith("random_state") and v is None
        ]
        return learner.set_params(**dict.fromkeys(unseeded, seed))

    def _feature_names(self) -> list[str]:
        try:
            return [str(name) for part in self.features_ for name in part.get_feature_names_out()]
        except AttributeError:
            return [f"feature_{column}" for column in range(len(self.mean_))]

    def _features(self, X: Any) -> Array:
        check_fitted(self, "classifier_", ", or use textsim.load_pretrained")
        pairs: Sequence[Pair] = self._ordered(self._read_pairs(X))
        return _side_by_side([part.transform(pairs) for part in self.features_])

    def _scale(self, features: Array) -> Array:
        scaled: Array = (
            np.rint(np.clip((features - self.mean_) / self.scale_, -_LIMIT, _LIMIT) * _STEPS)
            / _STEPS
        )
        return scaled

    def _calibrated(self, scaled: Array) -> Array:
        if not len(scaled):
            return np.empty((0, len(self.classes_)))
        logits: Array = _scores(self.classifier_, scaled) * self.slopes_ + self.offsets_
        return logits

    def _logits(self, X: Any) -> Array:
        return self._calibrated(self._scale(self._features(X)))


def _side_by_side(blocks: list[Any]) -> Array:
    matrix = np.hstack([b.toarray() if issparse(b) else np.asarray(b, np.float64) for b in blocks])
    if not (finite := np.isfinite(matrix).all(axis=1)).all():
        raise ValueError(f"The features of row {finite.argmin()} are NaN or infinite; impute them.")
    return np.ascontiguousarray(matrix)


def _scores(learner: Any, scaled: Array) -> Array:
    if type(learner) is VotedPerceptron:
        # Validating our own features again would be a tenth of a single pair's time.
        return class_scores(learner._scores(scaled))
    if hasattr(learner, "decision_function"):
        return class_scores(learner.decision_function(scaled))
    logs = np.log(np.clip(learner.predict_proba(scaled), 1e-3, None))
    centred: Array = logs - logs.mean(axis=1, keepdims=True)
    return centred
