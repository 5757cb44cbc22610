"""The real default models, on a few dozen pairs."""

import pickle
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_union

import textsim
from textsim import CrossEncoderScores, EncoderCosine
from textsim._base.cache import clear_caches

PAIRS = [
    ("A man is playing an oboe.", "A man makes music."),
    ("It is raining.", "It is not raining."),
]
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")


def with_encoders(task, direction):
    parts = textsim.PairFeatures(task), EncoderCosine(), CrossEncoderScores(direction=direction)
    return textsim.PairClassifier(task, features=make_union(*parts), random_state=0)


def test_without_the_extra_the_error_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[neural\]"'):
        EncoderCosine("any/model").transform(PAIRS)


def test_an_unreachable_model_is_named(neural, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(OSError, match=r"nobody/nothing.*model=FOLDER"):
        EncoderCosine("nobody/nothing").transform(PAIRS)


def test_cosine_equals_the_librarys_also_from_a_folder(neural):
    encoder = neural.SentenceTransformer(EncoderCosine().model)
    expected = [float(neural.util.cos_sim(*encoder.encode(list(pair)))) for pair in PAIRS]
    np.testing.assert_allclose(EncoderCosine().transform(PAIRS)[:, 0], expected, atol=1e-5)
    encoder.save("folder")
    np.testing.assert_allclose(
        EncoderCosine(Path("folder")).fit_transform(PAIRS)[:, 0], expected, atol=1e-5
    )


def test_columns_follow_the_models_labels(neural):
    one_way = CrossEncoderScores().set_output(transform="pandas").fit_transform(PAIRS)
    assert one_way.idxmax(axis=1).tolist() == ["entailment", "contradiction"]
    both = (
        CrossEncoderScores(direction="separate").set_output(transform="pandas").fit_transform(PAIRS)
    )
    assert both["entailment_second"].tolist() == one_way["entailment"].tolist()
    assert both["entailment_first"][0] < 0 < both["entailment_second"][0]


@pytest.mark.parametrize("transformer", [EncoderCosine(), CrossEncoderScores()])
def test_cut_texts_are_reported(neural, transformer):
    with pytest.warns(UserWarning, match="were cut"):
        transformer.transform([("word " * 600, "short")])


def test_a_search_encodes_each_input_once(neural, data, monkeypatch):
    seen, predict = [], neural.CrossEncoder.predict
    monkeypatch.setattr(
        neural.CrossEncoder,
        "predict",
        lambda self, pairs, **options: seen.extend(pairs) or predict(self, pairs, **options),
    )
    clear_caches()
    model = with_encoders("paraphrase", "minmax")
    search = GridSearchCV(model, {"classifier__n_epochs": [4, 8]}, cv=3).fit(
        data[0][:36], data[1][:36]
    )
    assert len(seen) == len(set(seen)) == 72
    assert search.best_score_ > 0.7


def test_saved_models_hold_names_not_weights(neural, data):
    model = with_encoders("entailment", "second").fit(data[0][:36], data[1][:36])
    textsim.save(model, "model")
    assert Path("model").stat().st_size < 100_000 > len(pickle.dumps(model))
    loaded = textsim.load("model")
    parts = loaded.features_[0].transformer_list[1:]
    assert [len(part.revision_) for _, part in parts] == [40, 40]
    np.testing.assert_array_equal(loaded.predict_proba(PAIRS), model.predict_proba(PAIRS))
