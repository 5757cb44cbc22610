"""textsim's estimators inside scikit-learn's, and theirs inside ours."""

import copy

import numpy as np
import pytest
from helpers import random_pairs
from sklearn import config_context
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import StandardScaler

import textsim
from textsim import PairClassifier, ThresholdClassifier
from textsim.evaluation import evaluate_pairs

PAIRS = random_pairs(10)
RECODERS = {
    "voting": lambda model, X, y: VotingClassifier([("only", model)]).fit(X, y).predict(X),
    "folds": lambda model, X, y: cross_val_predict(model, X, y, method="decision_function", cv=2),
    "calibrated": lambda model, X, y: CalibratedClassifierCV(model, ensemble=False, cv=2).fit(X, y),
}


@pytest.fixture
def positive_sorts_first(data):
    return data[0], np.where(data[1] == "duplicate", "duplicate", "not_duplicate")


@pytest.mark.parametrize("run", RECODERS.values(), ids=RECODERS)
@pytest.mark.parametrize("pos_label", [None, "duplicate"])
def test_recoded_labels_do_not_invert_a_threshold(run, pos_label):
    X, y = np.linspace(0, 1, 16)[:, None], ["not_duplicate"] * 8 + ["duplicate"] * 8
    with pytest.raises(ValueError, match="recode labels"):
        run(ThresholdClassifier(pos_label=pos_label), X, y)


def test_the_remedies_for_recoding_work(positive_sorts_first):
    X, y = positive_sorts_first
    model = PairClassifier(threshold=0.7, random_state=0)
    expected = model.fit(X, y).predict(X)
    with pytest.raises(ValueError, match="recode labels"):
        RECODERS["voting"](model, X, y)
    assert RECODERS["folds"](model, X, y).shape == y.shape
    assert (RECODERS["voting"](model.set_params(pos_label=0), X, y) == expected).all()
    ones = RECODERS["voting"](model.set_params(pos_label=None), X, (y == "duplicate").astype(int))
    assert (ones == (expected == "duplicate")).mean() > 0.97


@pytest.mark.parametrize(
    "wrap",
    [
        lambda model: GridSearchCV(model, {"classifier__n_epochs": [2]}, cv=2),
        lambda model: GridSearchCV(make_pipeline(model), {}, cv=2),
        lambda model: CalibratedClassifierCV(model, cv=2),
    ],
)
def test_a_declared_positive_label_is_found_inside(data, wrap):
    X, y = data[0], (data[1] != "duplicate").astype(int)
    model = wrap(PairClassifier(pos_label=0, random_state=0)).fit(X, y)
    texts = ["My parcel is late", "Green tea is hot", "My parcel is late"]
    for fitted in (model, FrozenEstimator(model)):
        assert textsim.find_duplicates(texts, model=fitted)[0][:2] == (0, 2)
    assert evaluate_pairs(model, X, y).pos_label == 0
    assert evaluate_pairs(model, X, data[1]).accuracy == model.score(X, y) > 0.7


@pytest.mark.parametrize("estimator", [PairClassifier, textsim.PairRegressor])
def test_rows_of_zero_weight_teach_nothing(data, estimator):
    X, y = data[0], (data[1] == "duplicate").astype(int)
    alone = estimator(random_state=0).fit(X, y)
    padded = estimator(random_state=0).fit(X + X[:60], [*y, *(1 - y[:60])], [1] * len(X) + [0] * 60)
    method = "predict_proba" if estimator is PairClassifier else "predict"
    np.testing.assert_array_equal(getattr(padded, method)(PAIRS), getattr(alone, method)(PAIRS))


def test_sample_weights_reach_the_term_weights(data):
    X, y = data[0] + [("zebra", "zebra")] * 20, [*data[1], *["different"] * 20]
    pulls = [
        textsim.PairFeatures().fit(X, y, [1] * 160 + [weight] * 20).transform(X[-1:])[0, -1]
        for weight in (0, 1e-6, 1)
    ]
    assert pulls[0] == 0
    assert abs(pulls[1]) < 0.01 * abs(pulls[2])


def test_weights_reach_a_learner_inside_a_search_or_a_pipeline(data):
    weights = np.where(data[1] == "duplicate", 9.0, 1.0)

    def coefficients(learner, inner):
        model = PairClassifier(features=textsim.LexicalMatch(), classifier=learner)
        return inner(model.fit(*data, weights).classifier_).intercept_

    expected = coefficients(LogisticRegression(), lambda learner: learner)
    unscaled = StandardScaler(with_mean=False, with_std=False)
    pipeline = make_pipeline(unscaled, LogisticRegression())
    assert coefficients(pipeline, lambda learner: learner[-1]) == expected
    search = GridSearchCV(pipeline, {}, cv=2)
    assert coefficients(search, lambda learner: learner.best_estimator_[-1]) == expected
    with config_context(enable_metadata_routing=True):
        unscaled.set_fit_request(sample_weight=False)
        pipeline[-1].set_fit_request(sample_weight=True)
        assert coefficients(pipeline, lambda learner: learner[-1]) == expected
    with pytest.raises(ValueError, match="KNeighborsClassifier takes no sample weights"):
        coefficients(KNeighborsClassifier(), None)


NESTS = {
    "union": lambda part: make_union(textsim.LexicalMatch(), part),
    "columns": lambda part: make_column_transformer((part, [0, 1])),
    "pipeline": lambda part: make_pipeline(make_union(part), StandardScaler()),
}
INSIDE = {
    "union": lambda nest: nest.transformer_list[1][1],
    "columns": lambda nest: nest.transformers_[0][1],
    "pipeline": lambda nest: nest[0].transformer_list[0][1],
}


@pytest.mark.parametrize("nest", NESTS)
def test_weights_reach_nested_features(data, nest):
    X, y, weights = data[0][:60], data[1][:60], np.resize([1.0, 9.0, 0.5], 60)
    expected = textsim.PairFeatures().fit(X, y, weights).term_weights_
    assert not np.allclose(expected, textsim.PairFeatures().fit(X, y).term_weights_)
    model = PairClassifier(features=NESTS[nest](textsim.PairFeatures())).fit(X, y, weights)
    np.testing.assert_array_equal(INSIDE[nest](model.features_[0]).term_weights_, expected)
    textsim.save(model, "model.textsim")
    assert (textsim.load("model.textsim").predict_proba(PAIRS) == model.predict_proba(PAIRS)).all()

    fast = make_pipeline(NESTS[nest](textsim.PairFeatures()), LogisticRegression(max_iter=500))
    cascade = textsim.CascadeClassifier(fast, FrozenEstimator(model)).fit(X, y, weights)
    np.testing.assert_array_equal(INSIDE[nest](cascade.fast_[0]).term_weights_, expected)


def test_n_jobs_reaches_fitted_parts(data, model):
    own = PairClassifier(
        features=make_union(textsim.LexicalMatch()), classifier=KNeighborsClassifier()
    )
    frozen = FrozenEstimator(copy.deepcopy(model))
    cascade = textsim.CascadeClassifier(own, frozen).fit(*data)
    cascade.set_params(
        slow__n_jobs=3, fast__features__lexicalmatch__n_jobs=4, fast__classifier__n_jobs=5
    )
    assert cascade.slow_.features_[0].n_jobs == 3
    assert cascade.fast_.features_[0].transformer_list[0][1].n_jobs == 4
    assert cascade.fast_.classifier_.n_jobs == cascade.fast.classifier.n_jobs == 5
    with pytest.raises(ValueError, match="Invalid parameter 'lexical'"):
        cascade.set_params(fast__lexical__n_jobs=1)
