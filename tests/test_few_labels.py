"""Starting from what is known, learning on top of the judge, and folds that keep groups whole."""

import pickle

import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn import config_context
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, GroupKFold

import textsim
from textsim import PairClassifier, PairRegressor
from textsim._base.folds import folds_of, groups_of, held_out_rows
from textsim._estimators.deciding import fit_and_hold_out

KINDS = [PairClassifier, PairRegressor]


@pytest.fixture(scope="module")
def example():
    X, y = textsim.datasets.load_example()
    return [tuple(pair) for pair in X[:100]], (y[:100] == "duplicate").astype(int)


def scores(model, X):
    return getattr(model, "decision_function", model.predict)(X)


def test_twenty_labels_do_no_harm(data_home):
    X, y = textsim.datasets.load_sick("trial")
    y = (y == "entailment").astype(int)
    known = textsim.SemanticSimilarity("meaning", direction="second", idf="builtin")
    found = [
        PairClassifier("entailment", random_state=0).fit(X[n : n + 20], y[n : n + 20])
        for n in (20, 60, 100)
    ]
    mean = np.mean([roc_auc_score(y[200:], scores(model, X[200:])) for model in found])
    assert mean > roc_auc_score(y[200:], known.transform(X[200:])[:, 0]) - 0.015


@pytest.mark.parametrize("labels", [("same", "other"), ("other", "same"), ("a", "b")])
def test_the_start_follows_the_labels_and_not_their_spelling(example, labels):
    X, y = example
    model = PairClassifier(random_state=0).fit(X[:16], np.where(y[:16], *labels))
    chances = model.predict_proba(X[16:])[:, model.classes_.tolist().index(labels[0])]
    meaning = [textsim.similarity(*pair) for pair in X[16:]]
    assert spearmanr(chances, meaning)[0] > 0.85


def test_labels_that_meaning_cannot_tell_win_in_the_end(example):
    X = [(f"{a} urgent" if n % 2 else a, b) for n, (a, b) in enumerate(example[0])]
    y = np.arange(len(X)) % 2
    assert PairClassifier(random_state=0).fit(X[:70], y[:70]).score(X[70:], y[70:]) > 0.9


def test_few_labels_leave_the_ready_models_order(example):
    X, y = example
    model = PairClassifier(neural=True, random_state=0).fit(X[:16], y[:16])
    assert spearmanr(scores(model, X[16:]), scores(textsim.load_pretrained(), X[16:]))[0] > 0.95


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("task", ["paraphrase", "entailment"])
def test_a_model_on_the_judge_is_an_ordinary_one(example, kind, task):
    X, y = example
    model = kind(task, neural=True, random_state=0).fit(X[:40], y[:40])
    odd = [("", ""), ("Das ist gut", "Das ist nicht gut"), ("It rains. " * 200, "It is wet.")]
    pairs = X[40:70] + odd
    expected = scores(model, pairs)
    assert roc_auc_score(y[40:70], expected[:30]) > 0.85
    np.testing.assert_array_equal([scores(model, [pair])[0] for pair in pairs], expected)
    if task == "paraphrase":
        np.testing.assert_array_equal(scores(model, [pair[::-1] for pair in pairs]), expected)
    textsim.save(model, "model")
    for copy in (textsim.load("model"), pickle.loads(pickle.dumps(model))):
        np.testing.assert_array_equal(scores(copy, pairs), expected)
    assert model.explain(*X[0]).decision.features[0].name.startswith("judge_")


def test_three_labels_start_from_both_of_the_judges_answers():
    pairs = [
        (f"The {thing} is red and new", f"The {thing} is {quality}")
        for thing in ("car", "door", "coat", "bike")
        for quality in ("red", "not red", "expensive")
    ]
    y = ["yes", "no", "maybe"] * 4
    model = PairClassifier("entailment", neural=True, random_state=0).fit(pairs, y)
    asked = [("The shop is shut", end) for end in ("It is closed", "It is open", "It sells hats")]
    assert model.predict(asked).tolist() == ["yes", "no", "maybe"]


def test_a_search_runs_the_judge_once_for_each_pair(example, passes):
    X, y = example
    grid = {"classifier__n_epochs": [4, 8]}
    GridSearchCV(PairClassifier(neural=True), grid, cv=3).fit(X[:30], y[:30])
    assert len(passes) == len(set(passes)) == 30


def naive_groups(pairs):
    groups = []
    for row, pair in enumerate(pairs):
        touching = [own for own in groups if any(set(pairs[n]) & set(pair) for n in own)]
        groups = [own for own in groups if own not in touching] + [{row}.union(*touching)]
    return sorted(map(sorted, groups))


@pytest.mark.parametrize("seed", range(10))
def test_pairs_that_share_a_text_stay_together(seed):
    random = np.random.default_rng(seed)
    pairs = [tuple(map(str, own)) for own in random.integers(300, size=(80, 2))]
    codes, groups = random.integers(2, size=80), groups_of(pairs)
    members = [np.flatnonzero(groups == own).tolist() for own in np.unique(groups)]
    assert sorted(members) == naive_groups(pairs)
    folds = folds_of(codes, groups, 5, seed)
    assert sorted(row for _, unseen in folds for row in unseen) == list(range(80))
    for unseen in [unseen for _, unseen in folds] + [held_out_rows(codes, groups, seed)]:
        assert 0 < len(unseen) < 40
        assert set(groups[unseen]).isdisjoint(np.delete(groups, unseen))


def test_a_chain_of_texts_falls_back_on_each_pairs_commoner_text_or_its_name():
    pairs = [(f"query {n // 4}", f"item {n - n // 4}") for n in range(40)]
    assert len(set(groups_of(pairs))) == 10
    assert len(set(groups_of(pairs, np.arange(40) // 8))) == 5


def test_groups_give_way_where_a_label_would_be_lost():
    codes = np.repeat([0, 1], 10)
    assert all(len(set(codes[seen])) == 2 for seen, _ in folds_of(codes, codes, 5))


@pytest.mark.parametrize("by_name", [False, True])
def test_calibration_does_not_count_on_a_text_that_it_has_seen(example, by_name):
    """Each question's label is chance, so nothing can be known of a new one."""
    questions = np.repeat(np.arange(30), 5)
    X = [
        (example[0][q][0] + f" {n}" * by_name, f"{example[0][q][1]} {n}")
        for n, q in enumerate(questions)
    ]
    y = np.random.default_rng(0).permutation(np.arange(30) % 2)[questions]
    groups = questions if by_name else None
    logits = fit_and_hold_out(PairClassifier(random_state=0), X, y, None, groups).logits
    assert (logits.argmax(axis=1) == y).mean() < 0.75


@pytest.mark.parametrize("kind", KINDS)
def test_groups_for_a_splitter_are_no_error_under_routing(example, kind):
    X, y = example
    with config_context(enable_metadata_routing=True):
        search = GridSearchCV(kind(), {}, cv=GroupKFold(2), error_score="raise")
        assert search.fit(X[:40], y[:40], groups=np.arange(40) // 4).n_splits_ == 2
    with pytest.raises(ValueError, match="40 rows but groups has 2"):
        kind().fit(X[:40], y[:40], groups=[1, 2])


@pytest.mark.parametrize("pair", [("", ""), ("!", " "), ("", "a"), ("🙂", "")])
def test_a_pair_with_no_words_scores_alone_as_in_company(model, example, pair):
    assert scores(model, [pair])[0] == scores(model, [pair, example[0][0]])[0]
