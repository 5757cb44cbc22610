"""The shipped models: their names, their packaging, their behaviour and their learner."""

import csv
import tomllib
from collections import defaultdict
from itertools import chain

import numpy as np
import pytest
from helpers import DATA, ROOT, random_pairs
from sklearn.base import clone
from sklearn.utils.estimator_checks import parametrize_with_checks

import textsim
from textsim._base.artefacts import shipped_path
from textsim._base.cache import clear_caches
from textsim._ready import pretrained
from textsim._retired import network
from textsim._retired.network import MonotonicNetwork
from textsim._text.spelling import letters_only

TASKS = ["paraphrase", "entailment"]
PAIRS = random_pairs(30)
SUITES = {
    name: list(csv.DictReader(text.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))
    for name in ("behaviour.tsv", "behaviour-2.tsv")
    for text in [(DATA / name).read_text(encoding="utf-8")]
}


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("suite", SUITES)
def test_ready_models_get_nine_in_ten_held_out_cases_right(suite, task):
    cases = [case for case in SUITES[suite] if case[task] and case["part"] == "held-out"]
    predictions = textsim.load_pretrained(task).predict([(c["first"], c["second"]) for c in cases])
    wrong = [
        (c["first"], c["second"])
        for c, p in zip(cases, predictions, strict=True)
        if p != int(c[task])
    ]
    assert len(wrong) <= 0.1 * len(cases), wrong


# Not entailment-3, which takes some questions to imply a request.
@pytest.mark.parametrize("task", ["paraphrase", "paraphrase-2", "entailment-2"])
@pytest.mark.parametrize(
    "pair",
    [
        ("Can I pay in cash?", "Please refund my money."),
        ("Can I hire a van?", "Please get the truck."),
        ("Do you serve wine?", "Please supply a drink."),
        ("Please stamp my passport.", "Can I mark the document?"),
        ("Can I swim in the lake?", "Please move the water."),
    ],
)
def test_short_texts_of_merely_related_words_differ(task, pair):
    assert textsim.load_pretrained(task).predict([pair, pair[::-1]]).tolist() == [0, 0]


def test_a_question_does_not_support_its_answer():
    pairs = [("Is the bridge safe?", "The bridge is safe."), ("Was it sold?", "It was sold.")]
    assert not textsim.load_pretrained("entailment").predict(pairs).any()


@pytest.mark.parametrize("changed", ["fell 12", "rose 21"])
def test_a_reworded_report_may_not_change_its_direction_or_its_figure(changed):
    first = "The company said on Tuesday that quarterly profit rose 12 percent, helped by Asia."
    second = "Asian sales meant that profit for the quarter {} percent, the firm announced Tuesday."
    pairs = [(first, second.format(words)) for words in ("rose 12", changed)]
    assert textsim.load_pretrained().predict(pairs).tolist() == [1, 0]


def test_a_reworded_report_may_have_details_of_its_own_but_no_negation():
    first = "The ferry service will resume on Friday after engineers repaired the damaged ramp."
    second = "With the damaged ramp now fixed, the ferry service will {}resume Friday, Ng said."
    pairs = [(first, second.format(word)) for word in ("", "not ")]
    assert textsim.load_pretrained().predict(pairs).tolist() == [1, 0]


def test_no_held_out_case_is_among_the_written_training_pairs():
    groups = defaultdict(set)
    for path in (ROOT / "models" / "data").glob("*.txt"):
        for line in path.read_text(encoding="utf-8").splitlines():
            for text in line.split(" | "):
                groups[letters_only(text)].add(line)
    assert groups["soldout"] & groups["outofstock"]
    for case in chain(*SUITES.values()):
        first, second = (groups[letters_only(case[side])] for side in ("first", "second"))
        assert case["part"] == "development" or not first & second


@pytest.mark.parametrize("task", TASKS)
def test_a_task_gives_its_newest_model_and_a_name_its_own(task):
    models = [textsim.load_pretrained(task + end) for end in ("", "-3", "-2", "-1")]
    models.append(textsim.load(shipped_path(f"{task}-1.textsim")))
    assert (models[0].task, models[0].classes_.tolist()) == (task, [0, 1])
    newest, third, second, first, released = (m.decision_function(PAIRS).tolist() for m in models)
    assert newest == third != second != first == released


def test_a_non_commercial_model_that_is_not_installed_says_where_it_is(monkeypatch, tmp_path):
    monkeypatch.setattr(pretrained, "shipped_path", tmp_path.joinpath)
    with pytest.raises(FileNotFoundError, match=r"non-commercial.*models/shipped/paraphrase-1"):
        textsim.load_pretrained("paraphrase-1")
    with pytest.raises(ValueError, match="Did you mean 'entailment'"):
        textsim.load_pretrained("entailmen")


def test_the_wheel_has_every_file_but_the_non_commercial_models():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    packed = project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    names = [p.name for p in shipped_path("").iterdir() if p.stem not in pretrained.NON_COMMERCIAL]
    assert packed == {f"models/shipped/{name}": f"textsim/_shipped/{name}" for name in names}


@pytest.mark.parametrize("task", TASKS)
def test_version_2_scores_the_same_alone_and_after_saving(task):
    model = textsim.load_pretrained(f"{task}-2")
    together = model.decision_function(PAIRS).tolist()
    textsim.save(model, "copy.textsim")
    copy = textsim.load("copy.textsim")
    clear_caches()
    assert [copy.decision_function([pair])[0] for pair in PAIRS] == together


def test_paraphrase_2_is_symmetric():
    model, turned = textsim.load_pretrained("paraphrase-2"), [pair[::-1] for pair in PAIRS]
    np.testing.assert_array_equal(model.predict_proba(turned), model.predict_proba(PAIRS))


def test_version_2_can_be_fitted_again(data):
    assert clone(textsim.load_pretrained("paraphrase-2")).fit(*data).score(*data) > 0.9


@parametrize_with_checks(
    [MonotonicNetwork(n_units=8, random_state=0)],
    expected_failed_checks=lambda _: {
        "check_sample_weight_equivalence_on_dense_data": "rows are drawn at random, by weight"
    },
)
def test_the_network_is_a_scikit_learn_classifier(estimator, check):
    check(estimator)


def test_the_network_keeps_to_its_directions_against_the_data():
    random = np.random.RandomState(0)
    X = random.normal(size=(600, 3))
    y = X[:, 0] - np.abs(X[:, 1]) + np.abs(X[:, 2]) > 0
    assert MonotonicNetwork(random_state=0).fit(X, y).score(X, y) > 0.95
    model = MonotonicNetwork([1, -1, 0], random_state=0).fit(X, y)
    far = 5 * random.normal(size=(500, 3))
    changes = [
        model.decision_function(far + step) - model.decision_function(far) for step in np.eye(3)
    ]
    assert changes[0].min() >= 0 >= changes[1].max()
    assert changes[2].min() < 0 < changes[2].max()
    with pytest.raises(ValueError, match="one for each of the 3 features"):
        MonotonicNetwork([1]).fit(X, y)


def test_the_gate_gives_most_of_the_score_to_a_linear_model():
    random = np.random.RandomState(0)
    X = np.column_stack([random.normal(size=(2000, 2)), random.randint(2, size=2000)])
    y = X[:, 0] + X[:, 1] + random.logistic(size=2000) > 1
    plain = MonotonicNetwork([1, 1, 0], random_state=0).fit(X, y)
    gated = clone(plain).set_params(gate=2, linear=[0]).fit(X, y)
    units, mixed, is_open = plain.decision_function(X), gated.decision_function(X), X[:, 2] == 1
    np.testing.assert_array_equal(mixed[~is_open], units[~is_open])
    linear = ((mixed - 0.3 * units) / 0.7)[is_open]
    slope, offset = np.polyfit(X[is_open, 0], linear, 1)
    np.testing.assert_allclose(linear, slope * X[is_open, 0] + offset, atol=0.01)
    assert slope > 0.3
    shut = clone(gated).fit(X * [1, 1, 0], y)
    assert np.isfinite(shut.decision_function(X)).all()


def test_the_gradients_are_those_of_the_loss():
    random = np.random.RandomState(0)
    parameters = [random.normal(size=shape) for shape in ((4, 6), 6, 1)]
    inputs, codes, mask = random.normal(size=(9, 4)), random.randint(2, size=9), random.rand(9, 6)

    def loss():
        inner, outer, offset = parameters
        scores = (np.maximum(inputs @ inner, 0) * mask) @ outer + offset
        return np.mean(np.logaddexp(0, scores) - codes * scores)

    gradients = network._gradients(parameters, inputs, codes, mask)
    for own, gradient in zip(parameters, gradients, strict=True):
        for place in np.ndindex(own.shape):
            before = loss()
            own[place] += 1e-7
            assert (loss() - before) / 1e-7 == pytest.approx(gradient[place], abs=1e-4)
