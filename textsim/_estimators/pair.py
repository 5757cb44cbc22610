"""Strings in, calibrated decisions out."""

from typing import Any

import numpy as np
from scipy.special import softmax

from textsim._base.arrays import Array
from textsim._base.folds import folds_of, seed_from
from textsim._base.targets import class_scores, class_weighted, may_be_recoded
from textsim._estimators.base import PairModel
from textsim._estimators.calibration import centred_logs, fit_calibration, fit_logits, fit_mixture
from textsim._estimators.deciding import Decider, HeldOut, looks_reversed
from textsim._estimators.fitting import fit_with_held_out
from textsim._estimators.perceptron import VotedPerceptron, settled_for, unchecked_scores
from textsim._explaining.explanation import Explanation
from textsim._lexicon.handle import Lexicon
from textsim._text.analysis import Tagger

_FOLDS = 5
# With so many labels, the learner is expected to be as good as "meaning", or as the judge.
_LABELS_TO_DRAW_LEVEL = 60, 120


class PairClassifier(Decider, PairModel):
    """Features, scaling, learner, calibration and threshold in one estimator.

    With few labels it stays close to the "meaning" score, or with ``neural`` to the ready model,
    and it moves away as far as cross-validation on the labels warrants.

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
        Learn on top of the judge: more accurate on English sentences, and far slower.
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

    def _fit(self, X: Any, y: Any, sample_weight: Any, groups: Any) -> HeldOut:
        rows = self._start(X)
        is_doubtful = self.threshold != 0.5 and may_be_recoded(y, self.pos_label)
        rows, y, given_weights, groups, classes, codes = self._labelled(
            rows, y, sample_weight, groups
        )
        weights = class_weighted(given_weights, self.class_weight, classes, codes)
        seed = seed_from(self.random_state)
        learner = self._new_classifier(seed, weights)

        self.classes_ = classes
        # Features would take floats for ratings.
        labels = y.astype(np.int64) if y.dtype.kind == "f" else y
        scaled = self._fit_features(
            rows, labels, np.eye(len(classes))[codes], given_weights, groups
        )
        self._positive_is_doubtful = is_doubtful and looks_reversed(
            rows, y, lexicon=self.lexicon, tagger=self.tagger
        )
        if type(learner) is VotedPerceptron:
            # The folds are smaller, but must calibrate the same kind of learner.
            learner.set_params(**settled_for(learner, scaled.shape))
        folds = folds_of(codes, groups, _FOLDS, seed)
        fitted, held_out = fit_with_held_out(learner, scaled, y, weights, folds, _scores)
        self.slopes_, self.offsets_ = fit_calibration(held_out, codes, weights)
        logits = self._fit_start(held_out * self.slopes_ + self.offsets_, scaled, codes, weights)
        self._fit_threshold(logits, codes, weights)
        self.classifier_ = fitted
        return HeldOut(np.arange(len(y)), logits)

    def _fit_start(self, learned: Array, scaled: Array, codes: Array, weights: Array) -> Array:
        """Mix the learner's held-out logits with what is known, and return the mixture."""
        known = self._known_scores(False, len(self.classes_))
        if not known.size:
            return learned
        slopes, offsets = fit_logits(scaled @ known, codes, weights)
        both = np.stack([scaled @ known @ slopes + offsets, learned])
        trust = len(codes) / (len(codes) + _LABELS_TO_DRAW_LEVEL[bool(self.neural)])
        (old, new), rest = fit_mixture(both, codes, weights, (1 - trust, trust))
        self.start_, self.slopes_ = old * known @ slopes, new * self.slopes_
        self.offsets_ = old * offsets + new * self.offsets_ + rest
        logits: Array = old * both[0] + new * learned + rest
        return logits

    def explain(self, first: str, second: str) -> Explanation:
        """Return the reasons for one pair's label, its word alignment and the features' effects.

        The effects are in log-odds of the predicted label. With ``decision.baseline``, which is
        the log-odds of a pair with average features, they add up to this pair's log-odds.
        """
        pair = self._one_pair(first, second)
        features = self._features([pair])
        chances = softmax(self._calibrated(self._scale(features)), axis=1)
        label = self._labels(chances).tolist()[0]
        winner = self.classes_.tolist().index(label)

        def log_odds(rows: Array) -> Array:
            logits = self._calibrated(rows)
            others = np.logaddexp.reduce(np.delete(logits, winner, 1), axis=1)
            odds: Array = logits[:, winner] - others
            return odds

        return self._explained(pair, features[0], log_odds, label, float(chances[0, winner]))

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
        learned = _scores(self.classifier_, scaled) * self.slopes_ + self.offsets_
        return self._with_start(learned, scaled)

    def _logits(self, X: Any) -> Array:
        return self._calibrated(self._scale(self._features(X)))


def _scores(learner: Any, scaled: Array) -> Array:
    if type(learner) is VotedPerceptron:
        # Validating our own features again would be a tenth of a single pair's time.
        return class_scores(unchecked_scores(learner, scaled))
    if hasattr(learner, "decision_function"):
        return class_scores(learner.decision_function(scaled))
    return centred_logs(learner.predict_proba(scaled), 1e-3)
