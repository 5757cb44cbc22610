"""Strings in, ratings out."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import RegressorMixin, is_classifier

from textsim._base.arrays import Array
from textsim._base.folds import count_rows, seed_from
from textsim._base.targets import check_ratings
from textsim._estimators.base import PairModel
from textsim._estimators.fitting import fit_weighted, without_weightless
from textsim._estimators.ridge import LandmarkRidge
from textsim._explaining.explanation import Explanation
from textsim._lexicon.handle import Lexicon
from textsim._text.analysis import Tagger


class PairRegressor(RegressorMixin, PairModel):  # type: ignore[misc]
    """Learn graded ratings of pairs: similarity, grades or relevance.

    It starts from the "meaning" score, or with ``neural`` from the ready model, and learns what
    that misses. Predictions stay between the lowest and the highest training rating.

    Parameters
    ----------
    task : {"paraphrase", "entailment"}, default "paraphrase"
        Paraphrase ratings are exactly symmetric. Use "entailment" where the two texts have
        different roles, such as a reference and an answer.
    regressor : regressor, optional
        The default is ridge regression with an RBF kernel. ``regressor__alpha`` (0.5),
        ``regressor__gamma`` (0.3) and ``regressor__n_landmarks`` (1000) change it.
    features, neural, lexicon, tagger, n_jobs, progress
        As in :class:`PairClassifier`.
    random_state : int, RandomState or None
        Seeds the learner, unless it has its own seed.

    Attributes
    ----------
    range_ : (float, float)
        The lowest and the highest training rating.
    features_ : list of transformers
    regressor_ : regressor
        The fitted learner. It takes scaled features.

    Examples
    --------
    >>> X = [("a big car", "a large automobile"), ("a big car", "a big boat"),
    ...      ("a big car", "green tea")] * 4
    >>> model = PairRegressor(random_state=0).fit(X, [5.0, 2.5, 0.0] * 4)
    >>> near, far = model.predict([("a small boat", "a little boat"), ("a small boat", "hot milk")])
    >>> bool(5 >= near > far >= 0)
    True
    """

    _learner = "regressor"
    __metadata_request__fit: ClassVar = {"groups": False}

    def __init__(
        self,
        task: str = "paraphrase",
        *,
        features: Any = None,
        regressor: Any = None,
        neural: bool = False,
        lexicon: Lexicon | None = None,
        tagger: Tagger | None = None,
        n_jobs: int | None = None,
        progress: bool = False,
        random_state: Any = None,
    ) -> None:
        self.task = task
        self.features = features
        self.regressor = regressor
        self.neural = neural
        self.lexicon = lexicon
        self.tagger = tagger
        self.n_jobs = n_jobs
        self.progress = progress
        self.random_state = random_state

    def _default_learner(self) -> LandmarkRidge:
        return LandmarkRidge()

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn from rated pairs. The ratings must not all be equal.

        ``groups`` is as in :meth:`PairClassifier.fit`.
        """
        from sklearn.linear_model import LinearRegression

        rows = self._start(X)
        rows, y, weights, groups = without_weightless(
            rows, check_ratings(y, count_rows(rows)), sample_weight, groups
        )
        if y.min() == y.max():
            raise ValueError(f"Every rating is {y[0]:g}; add pairs with other ratings.")
        if self.regressor is not None and (
            not hasattr(self.regressor, "predict") or is_classifier(self.regressor)
        ):
            raise ValueError(
                f"regressor must be a scikit-learn regressor, such as Ridge(); "
                f"got {self.regressor!r:.80}."
            )
        learner = self._new_learner(seed_from(self.random_state), weights)
        scaled = self._fit_features(rows, y, y[:, None], weights, groups)
        self.range_ = float(y.min()), float(y.max())
        known = self._known_scores(True)
        # Another regressor may need the ratings as they are, such as counts.
        if known.size and type(learner) is LandmarkRidge:
            line = LinearRegression().fit(scaled @ known, y, weights)
            self.start_ = known @ line.coef_
            y = y - scaled @ self.start_
        self.regressor_ = fit_weighted(learner, scaled, y, weights)
        return self

    def predict(self, X: Any) -> Array:
        """Return each pair's rating."""
        return self._ratings(self._scale(self._features(X)))

    def explain(self, first: str, second: str) -> Explanation:
        """Return the reasons for one pair's rating, its word alignment and the features' effects.

        ``decision.label`` is the rating. The effects add up to it with ``decision.baseline``, the
        rating of a pair with average features.
        """
        pair = self._one_pair(first, second)
        features = self._features([pair])
        rating = float(self._ratings(self._scale(features))[0])
        return self._explained(pair, features[0], self._ratings, rating, None)

    def _ratings(self, scaled: Array) -> Array:
        if not len(scaled):
            return np.empty(0)
        ratings: Array = np.clip(
            self._with_start(self.regressor_.predict(scaled), scaled), *self.range_
        )
        return ratings
