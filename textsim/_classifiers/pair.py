"""Strings in, calibrated decisions out."""

from numbers import Real
from typing import Any, Self

import numpy as np
from scipy.special import log_softmax, softmax
from sklearn.base import ClassifierMixin

from textsim._base.arrays import Array
from textsim._base.folds import stratified_folds
from textsim._base.targets import (
    check_classes,
    check_pair_labels,
    class_weighted,
    is_reversed,
    may_be_recoded,
    reversed_error,
)
from textsim._base.validation import check_choice
from textsim._classifiers.base import PairModel, count_rows, fit_with_held_out, without_weightless
from textsim._classifiers.calibration import class_scores, fit_calibration
from textsim._classifiers.perceptron import VotedPerceptron, settled_for, unchecked_scores
from textsim._classifiers.threshold import best_threshold, positive_index
from textsim._features.semantic import LexicalMatch
from textsim._lexicon.handle import Lexicon
from textsim._scores.explanation import Explanation
from textsim._text.analysis import Tagger

_FOLDS = 5


class PairClassifier(ClassifierMixin, PairModel):  # type: ignore[misc]
    """Features, scaling, learner, calibration and threshold in one estimator.

    Parameters
    ----------
    task : {"paraphrase", "entailment"}, default "paraphrase"
        Paraphrase scores are exactly symmetric. For entailment, the second text is the hypothesis,
        and is judged against those sentences of the first that bear on it.
    features : transformer, optional
        From ``X`` to numbers. The default is :class:`PairFeatures`. With your own, ``X`` may be
        anything that it takes, such as a frame for a ``ColumnTransformer``. Only pairs of
        strings are put in order, so other rows score as symmetrically as their features do.
    classifier : classifier, optional
        Any with ``decision_function`` or ``predict_proba``. The default is an averaged
        :class:`VotedPerceptron`: with an RBF kernel up to 10,000 pairs, and linear beyond.
        ``classifier__*`` parameters change it.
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

    _learner = "classifier"
    # Probabilities are right whichever label is positive, so only deciding is refused.
    _positive_is_doubtful = False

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

    def _default_learner(self) -> VotedPerceptron:
        return VotedPerceptron(n_epochs=8, voting="averaged", kernel="auto", gamma="wide")

    def set_params(self, **params: Any) -> Self:
        """Set parameters. ``classifier__*`` reaches the default learner too.

        ``n_jobs``, ``progress`` and a numeric ``threshold`` take effect without a new fit.
        """
        super().set_params(**params)
        if hasattr(self, "classifier_") and isinstance(params.get("threshold"), Real):
            self._check_threshold(self.classes_)
            self.threshold_ = float(self.threshold)
        return self

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from labelled pairs. Each class needs at least two."""
        rows = self._start(X)
        is_doubtful = self.threshold != 0.5 and may_be_recoded(y, self.pos_label)
        y = check_pair_labels(y, count_rows(rows))
        rows, y, given_weights = without_weightless(rows, y, sample_weight)
        classes = check_classes(y)
        codes = np.searchsorted(classes, y)
        if (counts := np.bincount(codes)).min() < 2:
            raise ValueError(
                f"The label {classes.tolist()[counts.argmin()]!r} has only one pair; calibration "
                "needs two of each. Add pairs, or merge that label with another."
            )
        self._check_threshold(classes)
        weights = class_weighted(given_weights, self.class_weight, classes, codes)
        seed = self._seed()
        learner = self._new_classifier(seed, weights)

        self.classes_ = classes
        # Features would take floats for ratings.
        labels = y.astype(np.int64) if y.dtype.kind == "f" else y
        scaled = self._fit_features(rows, labels, np.eye(len(classes))[codes], given_weights)
        self._positive_is_doubtful = is_doubtful and self._looks_reversed(rows, y)
        if type(learner) is VotedPerceptron:
            # The folds are smaller, but must calibrate the same kind of learner.
            learner.set_params(**settled_for(learner, scaled.shape))
        folds = stratified_folds(codes, _FOLDS, seed)
        fitted, held_out = fit_with_held_out(learner, scaled, y, weights, folds, _scores)
        self.slopes_, self.offsets_ = fit_calibration(held_out, codes, weights)
        if isinstance(self.threshold, str):
            positive = positive_index(classes, self.pos_label)
            chances = softmax(held_out * self.slopes_ + self.offsets_, axis=1)[:, positive]
            self.threshold_ = best_threshold(chances, codes == positive, self.threshold, weights)
        else:
            self.threshold_ = float(self.threshold)
        self.classifier_ = fitted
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
        return labels_from(self, self.predict_proba(X))

    def explain(self, first: str, second: str) -> Explanation:
        """Return the reasons for one pair's label, its word alignment and the features' effects.

        The effects are in log-odds of the predicted label. With ``decision.baseline``, which is
        the log-odds of a pair with average features, they add up to this pair's log-odds.
        """
        pair = self._one_pair(first, second)
        features = self._features([pair])
        chances = softmax(self._calibrated(self._scale(features)), axis=1)
        label = labels_from(self, chances).tolist()[0]
        winner = self.classes_.tolist().index(label)

        def log_odds(rows: Array) -> Array:
            logits = self._calibrated(rows)
            odds: Array = logits[:, winner] - np.logaddexp.reduce(
                np.delete(logits, winner, 1), axis=1
            )
            return odds

        return self._explained(pair, features[0], log_odds, label, float(chances[0, winner]))

    def _looks_reversed(self, rows: Any, y: Array) -> bool:
        if not self._takes_pairs:
            return False
        overlaps = LexicalMatch(idf="builtin", lexicon=self.lexicon, tagger=self.tagger)
        return is_reversed(np.asarray(overlaps.transform(rows))[:, 0], y)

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

    def _new_classifier(self, seed: int, weights: Array) -> Any:
        methods = ("decision_function", "predict_proba")
        if self.classifier is not None and not any(hasattr(self.classifier, m) for m in methods):
            raise ValueError(
                f"classifier must have decision_function or predict_proba; {self.classifier!r:.80} "
                "has neither. Pass a scikit-learn classifier, such as LogisticRegression()."
            )
        return self._new_learner(seed, weights)

    def _calibrated(self, scaled: Array) -> Array:
        if not len(scaled):
            return np.empty((0, len(self.classes_)))
        logits: Array = _scores(self.classifier_, scaled) * self.slopes_ + self.offsets_
        return logits

    def _logits(self, X: Any) -> Array:
        return self._calibrated(self._scale(self._features(X)))


def labels_from(model: PairClassifier, chances: Array) -> Array:
    """Return what ``predict`` gives for pairs whose ``predict_proba`` is already known."""
    winners = chances.argmax(axis=1)
    if model.threshold_ != 0.5:
        if model._positive_is_doubtful and model.pos_label is None:
            raise reversed_error()
        positive = positive_index(model.classes_, model.pos_label)
        winners = np.where(chances[:, positive] > model.threshold_, positive, 1 - positive)
    labels: Array = model.classes_[winners]
    return labels


def _scores(learner: Any, scaled: Array) -> Array:
    if type(learner) is VotedPerceptron:
        # Validating our own features again would be a tenth of a single pair's time.
        return class_scores(unchecked_scores(learner, scaled))
    if hasattr(learner, "decision_function"):
        return class_scores(learner.decision_function(scaled))
    logs = np.log(np.clip(learner.predict_proba(scaled), 1e-3, None))
    centred: Array = logs - logs.mean(axis=1, keepdims=True)
    return centred
