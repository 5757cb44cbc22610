import json
import math
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binomtest, spearmanr
from sklearn.metrics import (
    accuracy_score,
    precision_recall_fscore_support,
    roc_auc_score,
    roc_curve,
)
from sklearn.preprocessing import FunctionTransformer

from textsim import WordVectors
from textsim.datasets import WordBenchmark
from textsim.evaluation import (
    compare_pairs,
    compare_words,
    evaluate_pairs,
    evaluate_ratings,
    evaluate_words,
)


class Says:
    def __init__(self, answers):
        self.answers, self.classes_ = np.array(answers), np.unique(answers)

    def predict(self, X):
        return self.answers


def noisy(labels, size=300, seed=0, right=0.6):
    y = np.random.default_rng(0).choice(labels, size)
    rng = np.random.default_rng(seed + 1)
    return y, Says(np.where(rng.random(size) < right, y, rng.choice(labels, size)))


@pytest.mark.parametrize(
    ("labels", "options"),
    [
        (["entailment", "not_entailment"], {"average": "binary", "pos_label": "entailment"}),
        ([0, 1], {"average": "binary"}),
        (list("abc"), {"average": "macro"}),
    ],
)
def test_measures_equal_scikit_learns(labels, options):
    y, model = noisy(labels)
    report = evaluate_pairs(model, None, y)
    expected = [
        accuracy_score(y, model.answers),
        *precision_recall_fscore_support(y, model.answers, **options)[:3],
    ]
    assert [report.accuracy, report.precision, report.recall, report.f1] == pytest.approx(expected)
    assert all(low < getattr(report, name) < high for name, (low, high) in report.intervals.items())
    assert json.loads(json.dumps(report.to_dict()))["n_pairs"] == 300


def test_intervals_equal_resampling_the_rows():
    y, model = noisy([0, 1])
    rows = np.random.default_rng(5).integers(len(y), size=(4000, len(y)))
    truth, said = y[rows], model.answers[rows]
    f1 = 2 * (truth & said).sum(axis=1) / (truth + said).sum(axis=1)
    expected = np.percentile(f1, [2.5, 97.5])
    assert evaluate_pairs(model, None, y).intervals["f1"] == pytest.approx(expected, abs=0.008)


def test_labels_are_matched_by_meaning_and_never_guessed():
    model = Says([1, 1, 0])
    for y in (["yes", "no", "no"], ["entailment", "not_entailment", "not_entailment"]):
        assert evaluate_pairs(model, None, y).precision == 0.5
    assert evaluate_pairs(model, None, ["a", "b", "b"], pos_label="a").precision == 0.5
    with pytest.raises(ValueError, match="Rename"):
        evaluate_pairs(model, None, ["a", "b", "b"])
    with pytest.raises(ValueError, match="pos_label"):
        evaluate_pairs(Says(["a", "b"]), None, ["a", "b"])


def test_calibration_error():
    model = Says([0, 0, 1, 1])
    model.predict_proba = lambda X: np.array([[0.8, 0.2], [0.8, 0.2], [0.1, 0.9], [0.1, 0.9]])
    assert evaluate_pairs(model, None, [0, 1, 1, 1]).calibration_error == pytest.approx(
        (0.3 + 0.1) / 2
    )


def scoring(scores):
    return FunctionTransformer(lambda _: scores)


@pytest.mark.parametrize("seed", range(8))
def test_auc_and_best_threshold_equal_a_naive_search(seed):
    rng = np.random.default_rng(seed)
    truth = rng.random(60) < 0.2 + 0.08 * seed
    scores = expit(rng.normal(1.5 * truth)).round(1 + seed)
    y = np.where(truth, "Supported", "hallucinated")
    model = Says(np.where(scores > 0.5, "faithful", "unfaithful"))
    model.predict_proba = lambda X: np.column_stack([scores, 1 - scores])
    margins = Says(model.answers)
    margins.decision_function = lambda X: -scores
    fewest = min(((scores > cut) != truth).sum() for cut in [-1, *scores])
    false, found, _ = roc_curve(truth, scores)
    for report in (
        evaluate_ratings(scoring(scores), [], y),
        evaluate_pairs(model, None, y),
        evaluate_pairs(margins, None, y),
    ):
        accepted = scores > report.best_threshold
        assert (accepted != truth).sum() == fewest
        assert report.auc == pytest.approx(roc_auc_score(truth, scores))
        assert report.missed == (~accepted[truth]).mean()
        assert report.falsely_accepted == accepted[~truth].mean()
        threshold, *shares = report.balanced
        assert shares == [(scores[truth] <= threshold).mean(), (scores[~truth] > threshold).mean()]
        assert sum(shares) == pytest.approx(1 - (found - false).max())
        assert ("matter alike" in str(report)) == (threshold != report.best_threshold)
        assert json.loads(json.dumps(report.to_dict()))["best_threshold"] == report.best_threshold
        assert f"best threshold is {report.best_threshold}:" in str(report)
        assert "chosen on these same pairs" in str(report)


def test_the_interval_of_the_auc_is_that_of_resampling():
    rng = np.random.default_rng(0)
    truth = rng.random(300) < 0.3
    scores = rng.normal(truth)
    wins = scores[truth, None] > scores[~truth]
    draws = (wins[np.ix_(*(rng.integers(n, size=n) for n in wins.shape))] for _ in range(1000))
    expected = np.percentile([draw.mean() for draw in draws], [2.5, 97.5])
    report = evaluate_ratings(scoring(scores), [], truth)
    assert report.intervals["auc"] == pytest.approx(expected, abs=0.008)


def test_a_score_takes_labels_but_guesses_no_positive_one():
    scores = scoring(np.array([0.9, 0.2, 0.4]))
    assert evaluate_ratings(scores, [], ["entailment", "neutral", "contradiction"]).auc == 1
    assert evaluate_ratings(scores, [], ["a", "b", "b"], pos_label="a").auc == 1
    assert "Is the other label" in str(evaluate_ratings(scores, [], ["no", "yes", "yes"]))
    assert evaluate_ratings(scores, [], [2, 1, 1]).auc is None
    for y in (["a", "b", "b"], ["a", "b", "c"]):
        with pytest.raises(ValueError, match="pos_label"):
            evaluate_ratings(scores, [], y)
    with pytest.raises(ValueError, match="evaluate_ratings"):
        evaluate_pairs("meaning", [("a", "b")], [1])


def test_one_label_alone_has_no_auc():
    model = Says([0, 1])
    model.predict_proba = lambda X: np.eye(2)
    report = evaluate_pairs(model, None, [1, 1])
    assert (report.auc, report.best_threshold) == (None, None)
    assert "AUC" not in str(report)


def test_paired_test():
    y, good = noisy([0, 1], right=0.8)
    _, poor = noisy([0, 1], seed=1, right=0.4)
    wins, losses = (
        ((a.answers == y) & (b.answers != y)).sum() for a, b in ((good, poor), (poor, good))
    )
    result = compare_pairs(good, poor, None, y)
    assert result.p_value == pytest.approx(binomtest(wins, wins + losses).pvalue)
    assert 0 < result.interval[0] < result.difference < result.interval[1]


def test_both_models_see_pairs_that_can_be_read_only_once(model, data):
    X, y = data
    assert compare_pairs(model, model, iter(X), y) == compare_pairs(model, model, X, y)


def ratings(text):
    Path("ratings.txt").write_text(text)
    return "ratings.txt"


def test_unknown_words_are_counted_and_listed():
    path = ratings("Sun moon 5\ncat dog 7\ncat zzz 1\n")
    with pytest.warns(UserWarning, match="only 2 pairs"):
        report = evaluate_words("hybrid", path)
    assert (report.n_pairs, report.n_scored, report.skipped) == (3, 2, [("cat", "zzz")])
    assert math.isnan(report.spearman)
    assert "it takes 3" in str(report)
    assert "coverage 66.7%" in str(report)
    zeroed = evaluate_words("hybrid", path, unknown="zero")
    assert (zeroed.n_scored, zeroed.pairs[2].score, zeroed.coverage) == (3, 0, 2 / 3)
    with pytest.raises(ValueError, match="zzz"):
        evaluate_words("hybrid", path, unknown="raise")


def test_constant_scores_are_explained():
    with pytest.warns(UserWarning, match="every score is 0"):
        evaluate_words("lexical", ratings("sun moon 5\ncat dog 7\ncat pen 1\n"))


def test_negative_cosines_keep_their_rank_and_borrowing_is_reported():
    vectors = WordVectors({"aa": [1, 0], "bb": [-1, 0], "cc": [-1, 1], "dd": [0, 1]})
    assert evaluate_words(
        vectors, ratings("aa bb 1\naa cc 2\naa dd 3\n")
    ).spearman == pytest.approx(1)
    report = evaluate_words("embedding", ratings("recieve get 9\ncat dog 7\ncat pen 1\n"))
    assert report.approximated == {"recieve": "spelling: receive"}


def test_comparing_metrics():
    rng = np.random.default_rng(0)
    truth, pairs = rng.normal(size=80), [(str(n), "w") for n in range(80)]
    benchmark = WordBenchmark("made up", pairs, truth, [(None, None)] * 80)
    sharp, blunt = truth + rng.normal(0, 0.3, 80), truth + rng.normal(0, 2, 80)
    result = compare_words(
        lambda n, _: sharp[int(n)], lambda n, _: blunt[int(n)] if n != "0" else None, benchmark
    )
    assert (result.n_pairs, result.first) == (79, pytest.approx(spearmanr(truth[1:], sharp[1:])[0]))
    assert result.p_value < 0.001
    assert 0 < result.interval[0] < result.difference < result.interval[1]


@pytest.mark.parametrize(
    ("name", "rho", "skipped"),
    [
        ("rg65", 0.7399, 7.69),
        ("wordsim353", 0.6871, 12.46),
        ("simlex999", 0.4431, 0.40),
        ("men", 0.7764, 16.60),
        ("simverb3500", 0.3511, 9.49),
    ],
)
def test_same_results_as_gensim(data_home, name, rho, skipped):
    report = evaluate_words(WordVectors.load(data_home / "vectors" / "word2vec-sample.bin"), name)
    assert (round(report.spearman, 4), round(100 - 100 * report.coverage, 2)) == (rho, skipped)


@pytest.mark.parametrize(
    ("metric", "name", "least"),
    [
        ("hybrid", "rg65", 0.86),
        ("hybrid", "simlex999", 0.70),
        ("hybrid", "simverb3500", 0.62),
        ("relatedness", "wordsim353", 0.76),
        ("relatedness", "men", 0.80),
    ],
)
def test_built_in_metrics_keep_their_quality(data_home, metric, name, least):
    report = evaluate_words(metric, name)
    assert report.spearman >= least
    assert report.coverage >= 0.99
