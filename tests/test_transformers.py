import pickle
import threading
from collections import Counter

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pytest
from helpers import python_output, random_pairs
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline, make_union
from sklearn.utils import estimator_checks

import textsim
from textsim import (
    AlignmentFeatures,
    LexicalMatch,
    SemanticSimilarity,
    SurfaceFeatures,
    TfidfCosine,
)
from textsim._base.cache import clear_caches
from textsim._measures import alignment
from textsim._scores import rows
from textsim._text.analysis import Analyser

VECTORS = textsim.WordVectors({"dog": [1, 0.3], "cat": [0.9, 0.5], "car": [0.1, 1]})
TRANSFORMERS = [
    SemanticSimilarity(),
    SemanticSimilarity(["hybrid", "relatedness", VECTORS], direction="minmax", idf="builtin"),
    LexicalMatch(direction="separate"),
    SemanticSimilarity(["meaning", "wup", textsim.SentenceVectors()], direction="separate"),
    TfidfCosine(),
    TfidfCosine(n_components=5),
    SurfaceFeatures(),
    AlignmentFeatures(direction="separate"),
    textsim.PairFeatures(),
    textsim.PairFeatures("entailment"),
]
PAIRS = random_pairs(30)


@pytest.fixture(params=TRANSFORMERS, ids=lambda transformer: type(transformer).__name__)
def transformer(request):
    return clone(request.param)


@pytest.mark.parametrize(
    "estimator",
    [
        *TRANSFORMERS,
        textsim.PairClassifier(),
        textsim.PairRegressor(),
        textsim.SentenceVectors(),
        textsim.EncoderCosine(),
        textsim.CrossEncoderScores(),
    ],
    ids=lambda e: type(e).__name__,
)
@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_no_attributes_set_in_init",
        "check_get_params_invariance",
        "check_set_params",
        "check_parameters_default_constructible",
        "check_valid_tag_types",
        "check_mixin_order",
    ],
)
def test_checks_that_need_no_data(estimator, check):
    getattr(estimator_checks, check)(type(estimator).__name__, estimator)


def test_a_row_depends_on_its_pair_alone(transformer):
    together = transformer.fit_transform(PAIRS)
    assert np.isfinite(together).all()
    clear_caches()
    np.testing.assert_array_equal(np.vstack([transformer.transform([p]) for p in PAIRS]), together)
    clear_caches()
    np.testing.assert_array_equal(transformer.transform(PAIRS[::-1])[::-1], together)


def test_inputs_and_outputs(transformer, data):
    X = data[0][:10]
    parameters = transformer.get_params()
    expected = transformer.fit_transform(X)
    assert transformer.get_params() == parameters
    assert transformer.transform([]).shape == (0, expected.shape[1])
    frames = (
        pd.DataFrame(X, columns=["a", "b"], index=range(5, 15)),
        pl.DataFrame(X, ["a", "b"], orient="row"),
    )
    for form in (np.array(X), np.array(X, dtype=object), [list(p) for p in X], iter(X), *frames):
        np.testing.assert_array_equal(clone(transformer).fit_transform(form), expected)
    for library, frame in zip(("pandas", "polars"), frames, strict=True):
        output = clone(transformer).set_output(transform=library).fit(frame).transform(frame)
        assert type(output) is type(frame)
        assert list(output.columns) == list(transformer.get_feature_names_out())


def test_results_can_be_changed_without_harm(transformer):
    first = transformer.fit_transform(PAIRS)
    expected = first.copy()
    first[:] = -1
    np.testing.assert_array_equal(transformer.transform(PAIRS), expected)


def test_use_leaves_no_trace_in_the_estimator(transformer):
    before = joblib.hash(transformer.fit(PAIRS))
    expected = transformer.transform(random_pairs(5, seed=9))
    assert joblib.hash(transformer) == before
    clear_caches()
    copy = pickle.loads(pickle.dumps(transformer))
    np.testing.assert_array_equal(copy.transform(random_pairs(5, seed=9)), expected)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ("one text", "lone string"),
        (["one", "two"], "Row 0 is a lone str"),
        ([("a", "b", "c")], "3 columns"),
        (np.array([["a", "b", "c"]]), "3 columns"),
        ([("a", "b"), ("c", None)], "second text in row 1 of X is missing"),
        (
            pd.DataFrame({"a": ["x", np.nan], "b": ["y", "z"]}),
            "first text in row 1 of X is missing",
        ),
        (pl.DataFrame({"a": ["x", None], "b": ["y", "z"]}), "row 1 of X is missing"),
        ([(1, "b")], "is int 1"),
        ([], "X is empty"),
    ],
)
def test_bad_input(transformer, X, message):
    with pytest.raises(ValueError, match=message):
        transformer.fit(X)


def test_swapped_columns_are_refused():
    frame = pd.DataFrame({"text": ["a dog"], "hypothesis": ["a cat"]})
    with pytest.raises(ValueError, match="was fitted on"):
        LexicalMatch().fit(frame).transform(frame[["hypothesis", "text"]])


@pytest.mark.parametrize("unfitted", [SemanticSimilarity(), LexicalMatch(), TfidfCosine()])
def test_unfitted(unfitted):
    with pytest.raises(NotFittedError, match="Call fit first"):
        unfitted.transform(PAIRS)


def test_idf_comes_from_the_training_pairs_only():
    fitted = LexicalMatch(direction="first").fit([("red dog", "red cat"), ("red cow", "red dog")])
    red, dog, unseen = np.log(4 / 3.5), np.log(4 / 1.5), np.log(4 / 0.5)
    scores = fitted.transform([("red dogs", "a dog"), ("red hen", "a hen")])
    np.testing.assert_allclose(scores[:, 0], [dog / (red + dog), unseen / (red + unseen)])


def test_tfidf_equals_a_naive_cosine():
    words = ["red", "Red", "wine", "green", "tea", "cups", "of", "hot"]
    rng = np.random.default_rng(0)
    X = [tuple(" ".join(rng.choice(words[: 5 + n // 20], 4)) for _ in "ab") for n in range(80)]
    fitted = TfidfCosine().fit(X[:40])
    expected = []
    for pair in X:
        a, b = (
            {
                w: n * fitted.idf_.get(w, fitted.idf_.unseen)
                for w, n in Counter(t.lower().split()).items()
            }
            for t in pair
        )
        expected.append(
            sum(a[w] * b.get(w, 0) for w in a)
            / np.linalg.norm([*a.values()])
            / np.linalg.norm([*b.values()])
        )
    np.testing.assert_allclose(fitted.transform(X)[:, 0], expected)


def test_ngram_overlap_equals_naive_counting():
    surface = SurfaceFeatures(direction="separate").set_output(transform="pandas")
    table = surface.transform(PAIRS)
    for row, pair in enumerate(PAIRS):
        texts = [
            [word.lemma for word in words if not word.is_mark] for words in Analyser.of()(pair)
        ]
        for n in (1, 2, 3, 4):
            a, b = (Counter(tuple(t[i : i + n]) for i in range(len(t) - n + 1)) for t in texts)
            if a:
                assert table[f"word_{n}grams_first"][row] == (a & b).total() / a.total()


def test_one_to_one_equals_a_greedy_loop(data):
    from textsim._measures.aligned import Alignment, one_to_one

    batch = alignment.PairBatch.of(data[0], Analyser.of())
    cells, expected = batch.once(Alignment).strong, {}
    for cell in np.argsort(-cells.scores):
        if not {cells.first[cell], cells.second[cell]} & expected.keys():
            expected |= dict.fromkeys([cells.first[cell], cells.second[cell]], cells.scores[cell])
    links = one_to_one(batch)
    assert sorted(np.tile(links.scores, 2)) == sorted(expected.values())


@pytest.mark.parametrize(
    ("first", "second", "feature", "value"),
    [
        ("The dog bit the man", "The man bit the dog", "roles_swapped", 1),
        ("The dog chased the man", "The man was chased by the dog", "roles_swapped", 0),
        ("It costs 5 pounds", "It costs 6 pounds", "unmatched_numbers_second", 1),
        ("She lives in Paris", "She lives in Rome", "unmatched_names_first", 1),
        ("I saw a poodle", "I saw a dog", "wider_terms_second", 1),
        ("I saw a poodle", "I saw a dog", "wider_terms_first", 0),
    ],
)
def test_features_see_what_they_name(first, second, feature, value):
    parts = SurfaceFeatures(direction="separate"), AlignmentFeatures(direction="separate")
    union = make_union(*parts).set_params(verbose_feature_names_out=False)
    row = union.fit_transform([(first, second)])[0]
    assert dict(zip(union.get_feature_names_out(), row, strict=True))[feature] == value


def pipeline(**options):
    features = make_union(SemanticSimilarity(), LexicalMatch(), TfidfCosine(), SurfaceFeatures())
    return make_pipeline(features, textsim.VotedPerceptron(random_state=0), **options)


def test_grid_search_with_memory_and_workers(data, tmp_path):
    grid = {"featureunion__semanticsimilarity__metrics": [["wup"], ["hybrid", VECTORS]]}
    serial = GridSearchCV(pipeline(), grid, cv=3).fit(*data)
    parallel = GridSearchCV(pipeline(memory=str(tmp_path)), grid, cv=3, n_jobs=2).fit(*data)
    np.testing.assert_array_equal(
        *(search.cv_results_["mean_test_score"] for search in (serial, parallel))
    )


@pytest.mark.parametrize(
    ("estimator", "name"),
    [(pipeline(), "votedperceptron"), (textsim.PairClassifier(), "classifier")],
)
def test_a_search_matches_each_pair_once(data, monkeypatch, estimator, name):
    matched = []

    def counted(match):
        return lambda batch, *options: matched.append(batch.n_pairs) or match(batch, *options)

    for method in ("cells", "best_scores"):
        monkeypatch.setattr(
            alignment.PairBatch, method, counted(getattr(alignment.PairBatch, method))
        )
    clear_caches()
    GridSearchCV(estimator, {f"{name}__n_epochs": [1, 2, 3]}, cv=3).fit(*data)
    # Each estimator has two kinds of word match.
    assert sum(matched) == len(data[0]) * 2


def test_workers_give_the_serial_result(transformer, monkeypatch):
    monkeypatch.setattr(rows, "_CHARACTERS_AT_ONCE", 600)
    expected = transformer.fit_transform(PAIRS)
    clear_caches()
    np.testing.assert_array_equal(
        transformer.set_params(n_jobs=2, progress=True).transform(PAIRS), expected
    )


def test_workers_come_from_joblibs_configuration(monkeypatch):
    monkeypatch.setattr(rows, "_CHARACTERS_AT_ONCE", 600)
    threads = set()

    def metric(first, second):
        threads.add(threading.current_thread())

    with joblib.parallel_config("threading", n_jobs=2):
        SemanticSimilarity(metric, idf=None).transform(PAIRS)
    assert threads
    assert threading.current_thread() not in threads


def test_a_used_model_pickles_into_a_new_process(data):
    fitted = pipeline().fit(*data)
    joblib.dump((fitted, PAIRS), "model.joblib")
    code = "import joblib; model, X = joblib.load('model.joblib')\n"
    code += "print(model.decision_function(X).tolist())"
    assert python_output(code) == str(fitted.decision_function(PAIRS).tolist())


def test_eight_threads_from_a_cold_start():
    code = """if True:
        import sys
        from concurrent.futures import ThreadPoolExecutor
        import helpers, textsim
        sys.setswitchinterval(1e-5)
        model = textsim.load_pretrained()
        with ThreadPoolExecutor(8) as pool:
            batches = [helpers.random_pairs(8, seed % 5) for seed in range(16)]
            print([result.tolist() for result in pool.map(model.predict_proba, batches)])
    """
    model = textsim.load_pretrained()
    assert python_output(code) == str(
        [model.predict_proba(random_pairs(8, seed % 5)).tolist() for seed in range(16)]
    )
