import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks
from tiny_networks import colour_pairs

import textsim
from textsim import CascadeClassifier, PairClassifier


def on_columns(*columns):
    return make_pipeline(make_column_transformer(("passthrough", [*columns])), LogisticRegression())


def two_views(n_classes=2, seed=0):
    """Each column is the label with noise of its own, and the second has less."""
    rng = np.random.default_rng(seed)
    y = rng.integers(n_classes, size=4000)
    return y[:, None] + rng.normal(size=(4000, 2)) * [0.8, 0.5], y


def cascade(**options):
    return CascadeClassifier(on_columns(0), on_columns(1), random_state=0, **options)


def rows_sent(model, X):
    sent, predict = [], model.slow_.predict_proba
    model = copy.copy(model)
    model.slow_ = type("Spy", (), {"predict_proba": lambda _, X: sent.extend(X) or predict(X)})()
    model.predict(X)
    return np.array(sent)


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("share", [0.1, 0.3, 0.8])
def test_the_least_certain_share_goes_to_the_slow_one(share, n_classes):
    model, (X, _) = cascade(share=share).fit(*two_views(n_classes)), two_views(n_classes, 1)
    sent = np.isin(X[:, 0], rows_sent(model, X)[:, 0])
    assert sent.mean() == pytest.approx(share, abs=0.03)
    alone = model.fast_.predict_proba(X)
    second, first = np.sort(alone, axis=1)[:, -2:].T
    assert (first / second)[sent].max() < (first / second)[~sent].min()
    np.testing.assert_allclose(model.predict_proba(X)[~sent], alone[~sent])
    singly = np.vstack([model.predict_proba(X[[row]]) for row in range(50)])
    np.testing.assert_allclose(singly, model.predict_proba(X)[:50])


def test_both_together_beat_either_and_share_needs_no_new_fit():
    model, (X, y) = cascade(share=1).fit(*two_views()), two_views(seed=1)
    both, fast, slow = (log_loss(y, m.predict_proba(X)) for m in (model, model.fast_, model.slow_))
    assert both < 0.92 * slow < fast
    assert len(rows_sent(model, X)) == len(X)
    assert not len(rows_sent(model.set_params(share=0), X))


def test_a_slow_one_that_only_remembers_its_training_rows_gets_no_say():
    X, y = make_classification(
        2000, 22, n_informative=2, n_redundant=0, shuffle=False, random_state=0
    )
    slow = make_pipeline(make_column_transformer(("passthrough", [5, 6])), KNeighborsClassifier(1))
    model = CascadeClassifier(on_columns(0, 1), slow, random_state=0).fit(X, y)
    assert model.weights_[1] < 0.05 < 0.7 < model.weights_[0]


def test_certainty_is_the_distance_from_the_threshold():
    model, (X, _) = cascade(share=0.1, threshold=0.9).fit(*two_views()), two_views(seed=1)
    chances = model.fast_.predict_proba(rows_sent(model, X))[:, 1]
    assert 0.8 < chances.min() < 0.9 < chances.max()
    assert (model.predict(X) == (model.predict_proba(X)[:, 1] > 0.9)).all()


def test_weights_reach_both_parts():
    X, y = two_views()
    model = cascade(share=1).fit(X, y, sample_weight=np.where(y, 9, 1))
    assert all(m.predict_proba([[0.5, 0.5]])[0, 1] > 0.8 for m in (model, model.fast_, model.slow_))
    with pytest.raises(ValueError, match="no sample weights"):
        CascadeClassifier(LogisticRegression(), KNeighborsClassifier()).fit(X, y, 1.0 + y)


def test_pairs_in_a_frame_through_a_search_a_file_and_an_explanation(data):
    frame, y = pd.DataFrame(data[0], columns=["a", "b"]), data[1] == "duplicate"
    slow = FrozenEstimator(textsim.load_pretrained())
    model = CascadeClassifier(PairClassifier(), slow, random_state=0)
    search = GridSearchCV(model, {"share": [0, 1]}, cv=2, scoring="neg_log_loss")
    best = search.fit(frame, y.astype(int)).best_estimator_
    assert (best.share, best.task) == (1, "paraphrase")
    textsim.save(best, "model")
    for loaded in (textsim.load("model"), pickle.loads(pickle.dumps(best))):
        assert loaded.predict_proba(frame).tolist() == best.predict_proba(frame).tolist()
        assert loaded.set_params(share=0.4).cutoff_ == copy.copy(best).set_params(share=0.4).cutoff_
    assert best.explain("Turn it on", "Turn it off").reasons[0].text == "opposites: on, off"
    with pytest.raises(ValueError, match="trained for paraphrase"):
        textsim.check_support("It rains.", "It rains.", model=best)
    with pytest.raises(ValueError, match="Recode y"):
        model.fit(*data)


def test_a_threshold_on_recoded_labels_is_refused(data):
    part = make_pipeline(textsim.LexicalMatch(), LogisticRegression())
    pairs = [(first, first if n % 2 else "green tea") for n, (first, _) in enumerate(data[0])]
    model = CascadeClassifier(part, part, threshold=0.8).fit(pairs, 1 - np.arange(len(pairs)) % 2)
    assert not hasattr(model, "task")
    with pytest.raises(ValueError, match="pos_label"):
        model.predict(pairs)


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")
def test_a_network_is_trained_once(tiny, monkeypatch):
    from textsim._networks import tuning

    runs, tune = [], tuning.fine_tune
    monkeypatch.setattr(tuning, "fine_tune", lambda *given: runs.append(tune(*given)))
    fast = make_pipeline(textsim.LexicalMatch(), LogisticRegression())
    slow = textsim.CrossEncoderClassifier(model=tiny, n_epochs=10, learning_rate=5e-3)
    model = CascadeClassifier(fast, slow, share=1, random_state=0).fit(*colour_pairs(120))
    textsim.save(model, "model")
    assert len(runs) == 1
    assert textsim.load("model").score(*colour_pairs(60, seed=1)) > 0.9


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (cascade(share=30), "from 0 to 1"),
        (CascadeClassifier(LinearSVC(), LogisticRegression()), "fast must have predict_proba"),
        (CascadeClassifier(PairClassifier(), PairClassifier("entailment")), "the same"),
    ],
)
def test_bad_settings(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(*two_views())
    with pytest.raises(NotFittedError):
        model.predict([[0, 0]])


@parametrize_with_checks(
    [CascadeClassifier(LogisticRegression(), LogisticRegression(), random_state=0)],
    expected_failed_checks=lambda _: dict.fromkeys(
        [f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse")],
        "Repeated rows fall into other folds than weighted ones.",
    ),
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)
