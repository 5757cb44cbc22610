import tracemalloc

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import accuracy_score, f1_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from textsim import ThresholdClassifier, VotedPerceptron
from textsim._estimators import voting
from textsim._estimators.threshold import best_threshold

KERNELS = {
    "linear": lambda a, b: a @ b,
    "poly": lambda a, b: (0.5 * a @ b + 1) ** 2,
    "rbf": lambda a, b: np.exp(-0.5 * np.sum((a - b) ** 2)),
}
UNNAMED_POSITIVE = "its labels do not say which is positive, and sort order is never used"


def expected_failures(estimator):
    if isinstance(estimator, ThresholdClassifier):
        return dict.fromkeys(["check_classifiers_classes", "check_dtype_object"], UNNAMED_POSITIVE)
    reason = "a weight is not a repeat for an online learner, as for scikit-learn's Perceptron"
    return {
        f"check_sample_weight_equivalence_on_{kind}_data": reason for kind in ("dense", "sparse")
    }


@parametrize_with_checks(
    [
        VotedPerceptron(),
        VotedPerceptron(voting="averaged"),
        VotedPerceptron(kernel="rbf"),
        VotedPerceptron(kernel="poly", voting="averaged"),
        ThresholdClassifier(),
        ThresholdClassifier("fit"),
    ],
    expected_failed_checks=expected_failures,
)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_estimator_checks(estimator, check):
    check(estimator)


def problem(n_classes=2, size=40):
    rng = np.random.default_rng(0)
    y = rng.integers(n_classes, size=size)
    return rng.normal(size=(size, 3)) + np.eye(3)[y], y, rng.choice([0, 0.5, 1, 2], size=size)


def naive_scores(X, signs, weights, kernel, epochs, how, queries):
    """Freund and Schapire's algorithm, with a perceptron as the list of its updates."""

    def score(updates, x):
        return sum(step * (kernel(seen, x) + 1) for step, seen in updates)

    perceptrons, counts = [[]], [0]
    for _ in range(epochs):
        for x, sign, weight in zip(X, signs, weights, strict=True):
            if sign * score(perceptrons[-1], x) > 0:
                counts[-1] += weight
            elif weight:
                perceptrons.append([*perceptrons[-1], (sign * weight, x)])
                counts.append(weight)
    scores = np.array([[score(updates, x) for updates in perceptrons] for x in queries])
    return (np.sign(scores) if how == "voted" else scores) @ counts / sum(counts)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("how", ["voted", "averaged"])
@pytest.mark.parametrize(("n_classes", "form"), [(2, np.asarray), (3, csr_array)])
def test_equals_the_naive_algorithm(kernel, how, n_classes, form, monkeypatch):
    if n_classes == 3:
        monkeypatch.setattr(voting, "_GRAM_CELLS", 100)
    X, y, weights = problem(n_classes)
    model = VotedPerceptron(
        n_epochs=3, voting=how, kernel=kernel, gamma=0.5, intercept_scaling=1, shuffle=False
    )
    model.fit(form(X), y, sample_weight=weights)
    expected = [
        naive_scores(X, np.where(y == target, 1, -1), weights, KERNELS[kernel], 3, how, X[:8] + 0.1)
        for target in ([1] if n_classes == 2 else range(3))
    ]
    np.testing.assert_allclose(
        model.decision_function(form(X[:8] + 0.1)), np.squeeze(expected).T, atol=1e-9
    )


@pytest.mark.parametrize("kernel", KERNELS)
def test_partial_fit_goes_on_where_it_stopped(kernel):
    X, y, _ = problem(3)
    options = {"kernel": kernel, "gamma": 0.5, "intercept_scaling": 2, "shuffle": False}
    streamed = VotedPerceptron(**options)
    for rows in np.array_split(np.tile(np.arange(len(y)), 2), 27):
        streamed.partial_fit(X[rows], y[rows], classes=[0, 1, 2])
    whole = VotedPerceptron(n_epochs=2, **options).fit(X, y)
    np.testing.assert_allclose(streamed.decision_function(X), whole.decision_function(X))


def test_weights_and_threshold_can_be_read_off():
    X, y, _ = problem()
    model = VotedPerceptron(voting="averaged", random_state=0).fit(X, y)
    np.testing.assert_allclose(X @ model.coef_[0] - model.threshold_, model.decision_function(X))
    assert model.survival_counts_[0].sum() == 10 * len(y)
    assert not hasattr(VotedPerceptron(kernel="rbf").fit(X, y), "coef_")


def test_prediction_runs_in_bounded_memory():
    X, y, _ = problem(size=2000)
    model = VotedPerceptron(n_epochs=3, random_state=0).fit(X, y)
    queries = np.tile(X, (10, 1))
    assert len(queries) * len(model.steps_[0]) * 8 > 200e6
    tracemalloc.start()
    model.predict(queries)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


@pytest.mark.parametrize("learner", [VotedPerceptron(), ThresholdClassifier()])
def test_bad_labels(learner):
    with pytest.raises(ValueError, match=r"only one class.*Add examples"):
        learner.fit([[0], [1]], [1, 1])
    with pytest.raises(ValueError, match="row 1 is missing"):
        learner.fit([[0], [1]], np.array(["yes", None]))


@pytest.mark.parametrize(
    ("positive", "negative"), [("entailment", "not_entailment"), (True, False), ("yes", "no")]
)
def test_threshold_is_strict_and_ignores_sort_order(positive, negative):
    model = ThresholdClassifier().fit([[0, 0], [1, 1]], [negative, positive])
    X = [[0.25, 0.75], [0.5, 0.6]]
    assert model.predict(X).tolist() == [negative, positive]
    assert model.classes_[int(model.decision_function(X)[1] > 0)] == positive


def test_threshold_does_not_guess_the_positive_label():
    with pytest.raises(ValueError, match="pos_label"):
        ThresholdClassifier().fit([[0], [1]], ["a", "b"])
    assert ThresholdClassifier(pos_label="a").fit([[0], [1]], ["b", "a"]).predict([[1]]) == ["a"]


@pytest.mark.parametrize(("goal", "measure"), [("accuracy", accuracy_score), ("f1", f1_score)])
def test_learned_threshold_is_the_best(goal, measure):
    for seed in range(10):
        rng = np.random.default_rng(seed)
        scores, truth = rng.integers(6, size=20) / 5, rng.random(20) < 0.6
        best = max(measure(truth, scores > cut) for cut in [-1, *set(scores)])
        assert measure(truth, scores > best_threshold(scores, truth, goal)) == pytest.approx(best)
