import json

import numpy as np
import pytest
from helpers import random_pairs
from matplotlib.figure import Figure
from scipy.stats import pearsonr, spearmanr
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV

import textsim
from textsim import PairRegressor
from textsim._base.cache import clear_caches
from textsim._estimators.ridge import LandmarkRidge
from textsim.datasets import load_sick, load_stsb
from textsim.evaluation import evaluate_ratings

PAIRS = random_pairs(30)


@pytest.fixture(scope="module")
def rated(data):
    noise = np.random.default_rng(0).random(len(data[1]))
    return data[0], np.where(data[1] == "duplicate", 4, 1) + noise


@pytest.fixture(scope="module")
def regressor(rated):
    return PairRegressor(random_state=0).fit(*rated)


def test_landmark_ridge_equals_kernel_ridge_with_a_free_constant():
    rng = np.random.default_rng(0)
    X, y, weights = rng.normal(size=(60, 4)), rng.normal(size=60), rng.uniform(0.5, 1.5, 60)
    ours = LandmarkRidge(alpha=0.3, gamma=2.0).fit(X[:50], y[:50], weights[:50])
    gram = rbf_kernel(X, X[:50], gamma=0.5) + 1e6
    theirs = KernelRidge(alpha=0.3, kernel="precomputed")
    theirs.fit(gram[:50], y[:50], weights[:50] / weights[:50].mean())
    np.testing.assert_allclose(ours.predict(X), theirs.predict(gram), atol=1e-4)


def test_ratings_are_symmetric_in_any_batch_and_within_range(regressor, rated):
    expected = regressor.predict(PAIRS).tolist()
    clear_caches()
    assert [regressor.predict([(b, a)])[0] for a, b in PAIRS] == expected
    wild = PairRegressor(regressor=Ridge(1e-6)).fit(*rated).predict(PAIRS)
    assert (wild.min(), wild.max()) == (rated[1].min(), rated[1].max())
    assert regressor.predict([]).shape == (0,)


def test_one_high_rating_is_enough():
    assert PairRegressor().fit(PAIRS[:5], [1, 1, 1, 1, 5]).range_ == (1, 5)


def test_the_scale_of_the_ratings_does_not_matter(regressor, rated):
    in_percent = PairRegressor(random_state=0).fit(rated[0], 20 * rated[1])
    np.testing.assert_allclose(in_percent.predict(PAIRS) / 20, regressor.predict(PAIRS), atol=0.05)


def test_weights_and_a_search(regressor, rated):
    heavy = PairRegressor(random_state=0).fit(*rated, sample_weight=rated[1] ** 3)
    assert heavy.predict(rated[0]).mean() > regressor.predict(rated[0]).mean() + 0.1
    search = GridSearchCV(PairRegressor(), {"regressor__alpha": [1e6, 1.0]}, cv=3).fit(*rated)
    assert search.best_estimator_.regressor_.alpha == 1


def test_the_explanation_adds_up_to_the_rating(regressor):
    explanation = regressor.explain(*PAIRS[0])
    decision = explanation.decision
    assert decision.label == regressor.predict(PAIRS[:1])[0]
    assert decision.baseline + sum(f.effect for f in decision.features) == pytest.approx(
        decision.label
    )
    assert "effect on rating" in str(explanation)


@pytest.mark.parametrize(
    ("options", "y", "message"),
    [
        ({}, [2, 2, 2, 2], "Every rating is 2"),
        ({}, [1, 2, np.nan, 3], "row 2"),
        ({}, ["1", "2,5", "good", "3"], "row 2 is 'good'"),
        ({"regressor": LogisticRegression()}, [1, 2, 1, 2], "such as Ridge"),
    ],
)
def test_bad_input(options, y, message):
    with pytest.raises(ValueError, match=message):
        PairRegressor(**options).fit(PAIRS[:4], y)


def test_evaluation_equals_scipy(regressor, model, rated):
    for system in ("hybrid", regressor, model, textsim.TfidfCosine().fit(rated[0])):
        report = evaluate_ratings(system, *rated)
        assert report.spearman == pytest.approx(spearmanr(report.scores, rated[1])[0])
        assert report.pearson == pytest.approx(pearsonr(report.scores, rated[1])[0])
        assert report.intervals["pearson"][0] < report.pearson < report.intervals["pearson"][1]
    assert json.loads(json.dumps(report.to_dict()))["n_pairs"] == 160
    assert len(report.plot(ax=Figure().subplots()).collections[0].get_offsets()) == 160
    with pytest.raises(ValueError, match="gives 6 columns"):
        evaluate_ratings(textsim.SemanticSimilarity(idf=None), *rated)
    with pytest.warns(UserWarning, match="every rating is 3"):
        assert evaluate_ratings("hybrid", PAIRS[:4], [3] * 4).to_dict()["spearman"] is None


def test_the_corpora_give_ratings(data_home):
    X, y = load_sick("trial", ratings=True)
    assert (len(X), y.min(), y.max()) == (500, 1, 5)
    for language in ("en", "de", "es", "zh"):
        sizes = [len(load_stsb(split, language=language)[1]) for split in ("train", "dev", "test")]
        assert sizes == [5749, 1500, 1379]
