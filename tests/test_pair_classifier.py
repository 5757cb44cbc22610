import json
import random

import numpy as np
import pandas as pd
import polars as pl
import pytest
from helpers import random_pairs, random_texts
from scipy.special import logit
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import FunctionTransformer

import textsim
from textsim import PairClassifier
from textsim._base.cache import clear_caches
from textsim._estimators import perceptron
from textsim.datasets import load_msrp, load_rte
from textsim.evaluation import evaluate_pairs

PAIRS = random_pairs(30)


def test_outputs_agree(model):
    chances = model.predict_proba(PAIRS)
    np.testing.assert_allclose(chances.sum(axis=1), 1)
    np.testing.assert_allclose(model.decision_function(PAIRS), logit(chances[:, 1]), atol=1e-6)
    assert model.predict(PAIRS).tolist() == model.classes_[chances.argmax(axis=1)].tolist()
    assert model.predict([]).shape == (0,)


@pytest.mark.parametrize("features", [None, textsim.SemanticSimilarity(direction="first")])
def test_paraphrase_is_exactly_symmetric_in_any_batch(data, features):
    model = PairClassifier(features=features, random_state=0).fit(*data)
    expected = model.decision_function(PAIRS).tolist()
    clear_caches()
    assert [model.decision_function([(b, a)])[0] for a, b in PAIRS] == expected


def test_thirty_pairs_are_enough(data):
    X, y = data
    model = PairClassifier(random_state=0).fit(X[:30], y[:30])
    assert roc_auc_score(y[30:], model.decision_function(X[30:])) > 0.7


def test_fit_is_reproducible_and_leaves_parameters_alone(model, data):
    clear_caches()
    again = clone(model).fit(*data)
    assert again.get_params() == PairClassifier(random_state=0).get_params()
    np.testing.assert_array_equal(again.predict_proba(PAIRS), model.predict_proba(PAIRS))


@pytest.mark.parametrize("classifier", [LogisticRegression(), RandomForestClassifier(20), None])
def test_three_way_entailment(classifier):
    things = ["door", "shop", "window", "gate", "box", "road", "bank", "park"]
    edits = {
        "entailment": "The {} is open",
        "contradiction": "The {} is not open",
        "neutral": "The {} is blue",
    }
    X = [
        (f"The old {thing} is open", edit.format(thing))
        for thing in things
        for edit in edits.values()
    ]
    model = PairClassifier("entailment", classifier=classifier, random_state=0).fit(
        X[3:], [*edits] * 7
    )
    assert model.predict(X[:3]).tolist() == list(edits)
    assert model.decision_function(X).shape == (24, 3)
    with pytest.raises(ValueError, match="needs two classes"):
        clone(model).set_params(threshold="f1").fit(X, [*edits] * 8)


@pytest.mark.parametrize("threshold", [0.9, "f1", "accuracy"])
def test_threshold_applies_to_the_positive_label(data, threshold):
    X, y = data
    labels = np.where(y == "duplicate", "duplicate", "not_duplicate")
    model = PairClassifier(threshold=threshold, random_state=0).fit(X, labels)
    assert model.threshold_ != 0.5
    expected = model.predict_proba(X)[:, 0] > model.threshold_
    np.testing.assert_array_equal(model.predict(X) == "duplicate", expected)
    assert "duplicate" not in model.set_params(threshold=1.0).predict(X)


def test_class_weights_move_the_probabilities(model, data):
    heavy = clone(model).set_params(class_weight={"duplicate": 5}).fit(*data)
    assert (
        heavy.predict_proba(data[0])[:, 1].mean() > model.predict_proba(data[0])[:, 1].mean() + 0.05
    )


def test_term_weights_do_not_leak_their_labels():
    texts = random_texts(2000)
    X = [(f"{text} id{n}", f"id{n // 2} id{n}") for n, text in enumerate(texts)]
    y = random.Random(0).choices([0, 1], k=len(X))
    features = textsim.PairFeatures()
    assert roc_auc_score(y, features.fit_transform(X, y)[:, -1]) < 0.55
    assert roc_auc_score(y, features.transform(X)[:, -1]) > 0.62


@pytest.mark.parametrize(("most_rows", "kernel"), [(10_000, "rbf"), (150, "linear")])
def test_learner_parameters_change_the_real_default(data, monkeypatch, most_rows, kernel):
    monkeypatch.setattr(perceptron, "_MAX_KERNEL_ROWS", most_rows)
    plain = PairClassifier(features=textsim.SurfaceFeatures(), random_state=0)
    same = clone(clone(plain).set_params(classifier__n_epochs=8)).fit(*data)
    assert same.classifier_.get_params() == plain.fit(*data).classifier_.get_params()
    assert same.classifier_.kernel == kernel
    np.testing.assert_array_equal(same.predict_proba(PAIRS), plain.predict_proba(PAIRS))
    other = clone(plain).set_params(classifier=None, classifier__n_epochs=2).fit(*data)
    assert (other.classifier_.n_epochs, other.classifier_.kernel) == (2, kernel)


@pytest.mark.parametrize("task", ["paraphrase", "entailment"])
def test_pair_features_are_the_default_features(data, task):
    own = PairClassifier(task, features=textsim.PairFeatures(task), random_state=0).fit(*data)
    default = PairClassifier(task, random_state=0).fit(*data)
    np.testing.assert_array_equal(own.predict_proba(PAIRS), default.predict_proba(PAIRS))


def records(library, data):
    """Rows whose label needs both the texts and the prices."""
    (X, y), rng = data, np.random.default_rng(0)
    same_price = rng.random(len(X)) < 0.6
    prices = rng.uniform(10, 99, len(X))
    columns = {"price1": prices, "price2": np.where(same_price, prices, 3 * prices)}
    for side in (0, 1):
        columns[f"title{side + 1}"] = [pair[side] for pair in X]
        columns[f"description{side + 1}"] = [f"About: {pair[side]}" for pair in X]
    return library.DataFrame(columns), (y == "duplicate") & same_price


def price_gap(prices):
    return np.abs(np.diff(np.log(np.asarray(prices))))


@pytest.mark.parametrize("library", [pd, pl])
def test_features_may_take_a_frame_of_records(data, library):
    X, y = records(library, data)
    parts = [
        ("title", textsim.SemanticSimilarity("hybrid"), ["title1", "title2"]),
        ("description", textsim.TfidfCosine(), ["description1", "description2"]),
        ("price", FunctionTransformer(price_gap), ["price1", "price2"]),
    ]
    model = PairClassifier(features=ColumnTransformer(parts), random_state=0)
    with_title = ColumnTransformer([("title", textsim.PairFeatures(), parts[0][2]), *parts[1:]])
    choices = [ColumnTransformer(parts[:2]), model.features, with_title]
    search = GridSearchCV(model, {"features": choices}, cv=3, scoring="roc_auc").fit(X, y)
    without_prices, *with_prices = search.cv_results_["mean_test_score"]
    assert min(with_prices) > without_prices + 0.02
    assert search.best_estimator_.n_features_in_ == 6
    assert search.predict(X[:0]).shape == (0,)
    with pytest.raises(ValueError, match="fitted on other rows"):
        search.best_estimator_.explain("a", "b")


def test_features_may_take_anything_else():
    X, y = [{"gap": n % 2 + n / 100} for n in range(20)], [0, 1] * 10
    assert PairClassifier(features=DictVectorizer(), random_state=0).fit(X, y).score(X, y) == 1


def test_two_named_columns_stay_symmetric(data):
    features = ColumnTransformer([("a", textsim.LexicalMatch(direction="first"), ["a", "b"])])
    model = PairClassifier(features=features).fit(
        pd.DataFrame(data[0], columns=["a", "b"]), data[1]
    )
    turned = pd.DataFrame([pair[::-1] for pair in data[0]], columns=["a", "b"])
    np.testing.assert_array_equal(model.predict_proba(turned), model.predict_proba(data[0]))


def test_explanation_adds_up_to_the_decision(model):
    pair = ("The link is broken", "The link is not broken")
    decision = model.explain(*pair).decision
    assert decision.label == model.predict([pair])[0]
    total = decision.baseline + sum(feature.effect for feature in decision.features)
    assert total == pytest.approx(logit(decision.probability))
    assert (
        json.loads(json.dumps(model.explain(*pair).to_dict()))["decision"]["label"]
        == decision.label
    )
    strongest = textsim.load_pretrained("paraphrase-1").explain(*pair).decision.features[0]
    assert strongest.name == "only_negated_max"


@pytest.mark.parametrize(
    ("options", "y", "message"),
    [
        ({}, [1, 1, 1, 1], "only one class"),
        ({}, [1, 1, 1, 0], "only one pair"),
        ({}, [1, 0], "4 rows but y has 2"),
        ({"task": "nli"}, [1, 1, 0, 0], "Unknown task"),
        ({"threshold": 2}, [1, 1, 0, 0], "from 0 to 1"),
        ({"threshold": 0.7}, list("aabb"), "pos_label"),
        ({"features": "all"}, [1, 1, 0, 0], "transformer"),
        ({"classifier": "svm"}, [1, 1, 0, 0], "decision_function"),
    ],
)
def test_bad_input(options, y, message):
    with pytest.raises(ValueError, match=message):
        PairClassifier(**options).fit(PAIRS[:4], y)


def test_unfitted():
    with pytest.raises(NotFittedError, match="load_pretrained"):
        PairClassifier().predict(PAIRS)


def test_accuracy_on_the_corpora(data_home):
    test = load_msrp("test")
    report = evaluate_pairs(PairClassifier(random_state=0).fit(*load_msrp("train")), *test)
    assert report.accuracy >= 0.775
    assert report.calibration_error < 0.05
    assert textsim.load_pretrained("paraphrase-1").score(*test) >= 0.75
    assert (
        PairClassifier("entailment", random_state=0).fit(*load_rte(3)).score(*load_rte(3, "test"))
        >= 0.67
    )
