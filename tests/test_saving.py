import io
import json
import random
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from helpers import DATA, python_output, random_pairs, rewrite
from scipy.sparse import csr_array
from sklearn import config_context
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import LinearSVC

import textsim
from textsim._base.artefacts import shipped_checksum, shipped_path
from textsim._metrics.registry import METRICS
from textsim._saving.types import TYPES

PAIRS = random_pairs(10)
EXPECTED = json.loads((DATA / "format-1.json").read_bytes())


def everything():
    vectors = textsim.WordVectors({"order": [1, 0.2], "parcel": [0.8, 0.5]})
    features = make_union(
        textsim.SemanticSimilarity(
            [*METRICS, vectors], lexicon=textsim.Lexicon(ic="bnc", max_senses=3)
        ),
        textsim.LexicalMatch(idf={"order": 2.0, "the": 0.1}, direction="separate"),
        textsim.TfidfCosine(),
        textsim.TfidfCosine(n_components=3),
        textsim.SurfaceFeatures(),
        textsim.AlignmentFeatures(direction="separate"),
    )
    return make_pipeline(features, StandardScaler(), textsim.VotedPerceptron(random_state=0))


def round_trip(model):
    textsim.save(model, "model.textsim")
    return textsim.load("model.textsim")


@pytest.mark.parametrize(
    "model",
    [
        everything(),
        make_pipeline(textsim.LexicalMatch(), "passthrough", textsim.ThresholdClassifier("fit")),
        textsim.PairClassifier(
            threshold="f1", class_weight={"duplicate": 2}, random_state=np.random.RandomState(0)
        ),
        textsim.PairClassifier(
            "entailment", features=everything()[0], classifier=textsim.VotedPerceptron()
        ),
    ],
)
def test_scores_are_identical_here_and_in_a_new_process(model, data):
    model.fit(pd.DataFrame(data[0], columns=["a", "b"]), data[1])
    loaded = round_trip(model)
    assert loaded.get_params().keys() == model.get_params().keys()
    assert loaded.predict(PAIRS).tolist() == model.predict(PAIRS).tolist()
    code = "import helpers, textsim; model = textsim.load('model.textsim')\n"
    code += "print(model.decision_function(helpers.random_pairs(10)).tolist())"
    assert python_output(code) == str(model.decision_function(PAIRS).tolist())
    first = Path("model.textsim").read_bytes()
    round_trip(loaded)
    assert Path("model.textsim").read_bytes() == first


def test_every_estimator_and_all_it_learns_is_saved(data, model):
    public = {name for name in textsim.__all__ if hasattr(getattr(textsim, name), "fit")}
    assert public <= TYPES.keys()
    pipeline = everything().fit(*data)
    threshold = textsim.ThresholdClassifier().fit([[0], [1]], [0, 1])
    parts = [step for _, step in pipeline[0].transformer_list]
    for fitted in (*parts, *pipeline[1:], model, *model.features_, threshold):
        assert round_trip(fitted).__getstate__().keys() == fitted.__getstate__().keys()


@pytest.mark.parametrize(
    "model",
    [
        GridSearchCV(
            textsim.PairClassifier(random_state=0), {"classifier__n_epochs": [2, 4]}, cv=2
        ),
        textsim.PairClassifier(classifier=LogisticRegression(C=0.1, class_weight="balanced")),
        textsim.PairClassifier(classifier=GridSearchCV(LinearSVC(), {"C": [0.01, 0.1]}, cv=2)),
        textsim.PairRegressor(regressor=Ridge(3.0)),
        textsim.PairRegressor(random_state=0).set_params(regressor__n_landmarks=50),
        make_pipeline(
            textsim.SurfaceFeatures(), make_union("passthrough", StandardScaler()), Ridge()
        ),
    ],
    ids=lambda model: repr(model)[:40],
)
def test_what_the_manual_suggests_is_saved(model, data):
    X, y = data[0], (data[1] == "duplicate").astype(int)
    loaded = round_trip(model.fit(X, y))
    method = "predict_proba" if hasattr(model, "predict_proba") else "predict"
    np.testing.assert_array_equal(getattr(loaded, method)(PAIRS), getattr(model, method)(PAIRS))
    assert repr(loaded) == repr(getattr(model, "best_estimator_", model))
    assert loaded.fit(X, y).score(X, y) > 0


@pytest.mark.parametrize("container", ["pandas", "polars", "array"])
def test_a_column_transformer_is_saved(data, container):
    (firsts, seconds), y = zip(*data[0], strict=True), data[1]
    columns = {"a": firsts, "b": seconds} | {name: np.arange(len(y)) % 7.0 for name in "pqrs"}
    X = pl.DataFrame(columns) if container == "polars" else pd.DataFrame(columns)
    X, texts = (X.to_numpy(), [0, 1]) if container == "array" else (X, ["a", "b"])
    parts = [
        ("texts", textsim.LexicalMatch(), texts),
        ("kept", "passthrough", slice(2, 3)),
        ("dropped", "drop", [3]),
        ("none", StandardScaler(), []),
    ]
    features = ColumnTransformer(parts, remainder=StandardScaler())
    model = textsim.PairClassifier(features=features, random_state=0).fit(X, y)
    loaded = round_trip(model)
    np.testing.assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))
    names = [list(m.features_[0].get_feature_names_out()) for m in (loaded, model)]
    assert names[0] == names[1]
    if container == "pandas":
        expected = features.set_output(transform="pandas").fit(X).transform(X)
        pd.testing.assert_frame_equal(round_trip(features).transform(X), expected)


def test_a_function_in_a_transformer_is_refused():
    with pytest.raises(ValueError, match=r"Cannot save model\.func"):
        textsim.save(FunctionTransformer(np.log1p), "model")


def test_metadata_requests_are_kept(data):
    with config_context(enable_metadata_routing=True):
        learner = textsim.VotedPerceptron(random_state=0).set_fit_request(sample_weight="trust")
        model = make_pipeline(textsim.LexicalMatch(), learner)
    loaded = round_trip(model)
    with config_context(enable_metadata_routing=True):
        trust = np.arange(len(data[1])) % 3
        scores = [m.fit(*data, trust=trust).decision_function(PAIRS) for m in (loaded, model)]
    np.testing.assert_array_equal(*scores)


def test_a_loaded_scaler_learns_on():
    scaler = StandardScaler().fit([[1.0], [2.0]])
    assert round_trip(scaler).partial_fit([[6.0]]).mean_.tolist() == [3.0]
    released = textsim.load(DATA / "format-1-pipeline.textsim")[1]
    assert released.partial_fit(np.zeros((1, released.n_features_in_))).n_samples_seen_ > 1


def test_a_sparse_perceptron_learns_on_after_loading():
    X, y = csr_array(np.random.default_rng(0).random((20, 3))), np.arange(20) % 3
    model = textsim.VotedPerceptron(kernel="rbf", random_state=0).fit(X, y)
    loaded = round_trip(model)
    np.testing.assert_array_equal(
        *(m.partial_fit(X, y).decision_function(X) for m in (loaded, model))
    )


def test_vectors_move_with_the_model():
    Path("vectors.txt").write_text("tea 3 4\ncoffee 4 3\n")
    textsim.save(textsim.SemanticSimilarity(textsim.WordVectors.load("vectors.txt"), idf=None), "m")
    Path("vectors.txt").unlink()
    assert textsim.load("m").transform([("tea", "coffee")])[0, 0] == pytest.approx(0.96)


@pytest.mark.parametrize(
    "model",
    [
        textsim.SemanticSimilarity(lambda a, b: 0),
        textsim.PairClassifier(classifier=RandomForestClassifier()),
    ],
)
def test_code_is_refused_and_the_old_file_kept(model, tmp_path):
    Path("model").write_text("old")
    with pytest.raises(ValueError, match=r"Cannot save model\.(metrics|classifier).*joblib"):
        textsim.save(model, "model")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def edit(old, new):
    return lambda members: {"manifest.json": members["manifest.json"].replace(old, new)}


def pickled_array(_):
    np.save(buffer := io.BytesIO(), np.array([print], dtype=object))
    return {"arrays/0.npy": buffer.getvalue()}


@pytest.mark.parametrize(
    ("change", "seal", "message"),
    [
        (edit(b'"voted"', b'"averaged"'), False, "altered"),
        (lambda _: {"extra.npy": b""}, False, "added or removed"),
        (edit(b'"format": 1', b'"format": 3'), False, "upgrade textsim"),
        (lambda _: {"arrays/0.npy": bytes(140 * 2**20)}, False, "oversized"),
        (edit(b'"StandardScaler"', b'"os.system"'), True, "unknown type"),
        (edit(b'"gamma_"', b'"predict"'), True, "unknown settings"),
        (edit(b'"version": 1', b'"version": 9'), True, "feature definitions"),
        (edit(b'"tagger-1.npz": "', b'"tagger-1.npz": "0'), True, "tagger-1.npz"),
        (pickled_array, True, "plain numbers"),
        (lambda _: {"manifest.json": b"[" * 100_000}, True, "damaged"),
    ],
)
def test_bad_files(change, seal, message):
    rewrite("format-1-pipeline.textsim", change, seal=seal)
    with pytest.raises(ValueError, match=f"bad.textsim.*{message}"):
        textsim.load("bad.textsim")


def test_arbitrary_bytes_give_the_same_model_or_our_error():
    model = textsim.ThresholdClassifier("fit").fit([[0.2], [0.4]], [0, 1])
    textsim.save(model, "good")
    good, rng, outcomes = Path("good").read_bytes(), random.Random(0), set()
    for _ in range(1000):
        cut = rng.randrange(len(good))
        damaged = [good[:cut], good[:cut] + rng.randbytes(2) + good[cut + 2 :], rng.randbytes(cut)]
        Path("bad").write_bytes(rng.choice(damaged))
        try:
            outcomes.add(textsim.load("bad").threshold_)
        except ValueError as error:
            outcomes.add(str(error).partition(":")[0])
    assert outcomes == {model.threshold_, "Cannot load bad"}


@pytest.mark.parametrize("name", EXPECTED["scores"])
def test_models_of_format_1_keep_their_scores(name):
    """These files and scores are permanent: a change that breaks this test breaks users' models."""
    model = textsim.load(DATA / name if name.startswith("format") else shipped_path(name))
    np.testing.assert_allclose(
        model.decision_function(EXPECTED["pairs"]), EXPECTED["scores"][name], rtol=0, atol=1e-9
    )


@pytest.mark.parametrize(
    ("model", "artefacts"),
    [
        (textsim.TfidfCosine(), []),
        (textsim.SemanticSimilarity(), ["lexicon-1.npz", "tagger-1.npz"]),
        (textsim.SentenceVectors(), ["sentence-vectors-1.npz"]),
        (everything(), ["lexicon-1.npz", "tagger-1.npz", "vectors-1.npz"]),
    ],
)
def test_a_model_names_only_the_artefacts_that_it_uses(model, artefacts):
    textsim.save(model, "model")
    with zipfile.ZipFile("model") as archive:
        manifest = json.loads(archive.read("manifest.json"))
    assert list(manifest["artefacts"]) == artefacts
    assert manifest["definitions"]["version"] == 2
    assert manifest["format"] == 1


def test_shipped_files_match_their_cards():
    folder = shipped_path("")
    files = [path for path in folder.iterdir() if path.suffix not in (".md", ".csv")]
    assert len(files) == 14
    for path in files:
        # The judge's card is also that of the models on it.
        card = own if (own := path.with_suffix(".md")).exists() else folder / "judge-1.md"
        assert shipped_checksum(path.name) in card.read_text(encoding="utf-8")
