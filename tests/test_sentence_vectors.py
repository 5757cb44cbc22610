import pickle
import random
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import ODD_TEXTS, ROOT, labelled_pairs, random_texts
from safetensors.numpy import save_file
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers

import textsim
from textsim import SentenceVectors
from textsim._vectors.subwords import subwords_of

TEXTS = [text for pair in labelled_pairs()[0] for text in pair]
KINDS = {
    "wordpiece": (lambda: models.WordPiece(unk_token="[UNK]"), trainers.WordPieceTrainer, {}),
    "bpe": (lambda: models.BPE(unk_token="[UNK]"), trainers.BpeTrainer, {}),
    "unigram": (models.Unigram, trainers.UnigramTrainer, {"unk_token": "[UNK]"}),
}


def tokeniser_of(kind):
    model, trainer, options = KINDS[kind]
    tokeniser = Tokenizer(model())
    tokeniser.normalizer = normalizers.Lowercase()
    is_spaced = kind == "wordpiece"
    tokeniser.pre_tokenizer = (
        pre_tokenizers.Whitespace() if is_spaced else pre_tokenizers.Metaspace()
    )
    special = {"special_tokens": ["[UNK]", "[CLS]"], "show_progress": False}
    tokeniser.train_from_iterator(TEXTS, trainer(vocab_size=300, **special, **options))
    tokeniser.post_processor = processors.TemplateProcessing(
        "[CLS] $A", special_tokens=[("[CLS]", 1)]
    )
    return tokeniser


@pytest.fixture
def folder():
    tokeniser = tokeniser_of("wordpiece")
    Path("vectors").mkdir()
    tokeniser.save("vectors/tokenizer.json")
    table = np.random.default_rng(0).normal(size=(tokeniser.get_vocab_size(), 16))
    save_file({"embeddings": table.astype(np.float32)}, "vectors/model.safetensors")
    return Path("vectors")


def test_the_shipped_table_equals_a_naive_sum():
    table = subwords_of(SentenceVectors())
    texts = (
        TEXTS[:50]
        + random_texts(50)
        + ["Naïve CAFÉ—ünïcode [UNK] ##ing 你好 İx", "antidisestablishment"]
    )
    for text, vector in zip(texts, SentenceVectors().transform(texts), strict=True):
        ids = table.tokeniser.encode(text).ids
        total = table.arrays["scales"][ids].astype(float) @ table.arrays["matrix"][ids]
        np.testing.assert_allclose(vector, total / np.linalg.norm(total), atol=1e-7)


def test_the_shipped_table_cuts_words_as_its_tokeniser_does():
    table, rng = subwords_of(SentenceVectors()), random.Random(0)
    parts = [*"aeqzX09 #[]'.-_é語ßİ🙂\0\x7f\u200b\u0301", "un", "believ", "ing", "[PAD]", "x" * 50]
    texts = ["".join(rng.choices(parts, k=rng.randint(0, 8))) for _ in range(5000)]
    assert table.pieces(texts).tolist() == [table.tokeniser.encode(text).ids for text in texts]
    words = [" ".join(text.split()) for text in texts] + [f"a{chr(n)}B1" for n in range(33, 128)]
    assert table.pieces_of_words(words).tolist() == table.pieces(words).tolist()
    assert table.pieces(words).tolist() == [table.tokeniser.encode(word).ids for word in words]


def test_vectors_have_length_one_and_ignore_their_batch():
    texts, vectors = ODD_TEXTS + random_texts(30), SentenceVectors()
    together = vectors.transform(texts)
    np.testing.assert_array_equal(np.vstack([vectors.transform([t]) for t in texts]), together)
    assert set(np.linalg.norm(together, axis=1).round(5)) == {0, 1}
    assert not together[0].any()
    assert vectors.transform([]).shape == (0, len(vectors.get_feature_names_out()))


def test_inputs():
    expected = SentenceVectors().transform(TEXTS[:5])
    for X in (
        iter(TEXTS[:5]),
        np.array(TEXTS[:5]),
        pd.Series(TEXTS[:5]),
        pd.DataFrame({"a": TEXTS[:5]}),
    ):
        np.testing.assert_array_equal(SentenceVectors().fit_transform(X), expected)
    for X, message in (
        ("one text", "in a list"),
        (["a", None], r"X\[1\] is missing"),
        ([("a", "b")], "is tuple"),
    ):
        with pytest.raises(ValueError, match=message):
            SentenceVectors().transform(X)
    with pytest.raises(ValueError, match=r"SentenceVectors\.load"):
        SentenceVectors("folder").transform(["a"])


def test_it_classifies_intents_and_is_saved():
    texts = [
        "I lost my card",
        "My card was stolen",
        "What is the exchange rate?",
        "Convert euros to dollars",
    ]
    router = make_pipeline(SentenceVectors(), LogisticRegression()).fit(texts, list("ccrr"))
    textsim.save(router, "router")
    assert Path("router").stat().st_size < 20_000
    new = ["Someone took my wallet", "How many yen is a pound?"]
    assert textsim.load("router").predict(new).tolist() == ["c", "r"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("form", ["float32", "float16", "int8", "weighted and mapped"])
def test_it_equals_model2vec(model2vec, kind, form):
    tokeniser, rng = tokeniser_of(kind), np.random.default_rng(0)
    size, options = tokeniser.get_vocab_size(), {}
    table = (rng.normal(size=(size, 16)) * rng.uniform(3, 30, (size, 1))).clip(-127, 127)
    if form == "weighted and mapped":
        table, form = table[:40], "float32"
        options = {
            "token_mapping": rng.integers(40, size=size),
            "weights": rng.uniform(0.01, 1, size),
        }
    model2vec.StaticModel(table.astype(form), tokeniser, normalize=True, **options).save_pretrained(
        "model"
    )
    texts = [*TEXTS[:40], "", "Привет", "my 🙂 parcel"]
    expected = model2vec.StaticModel.from_pretrained("model").encode(texts)
    np.testing.assert_allclose(SentenceVectors.load("model").transform(texts), expected, atol=1e-3)


def test_a_loaded_table_serves_everywhere_and_travels_with_the_model(folder, data):
    vectors = SentenceVectors.load(folder)
    shutil.rmtree(folder)
    first, second = vectors.transform(data[0][0])
    assert textsim.similarity(*data[0][0], metric=vectors) == pytest.approx(max(first @ second, 0))
    model = clone(textsim.PairClassifier(features=textsim.PairFeatures(vectors=vectors))).fit(*data)
    assert "vectors_cosine" in model.features_[0].get_feature_names_out()
    textsim.save(model, "model")
    for copy in (textsim.load("model"), pickle.loads(pickle.dumps(model))):
        np.testing.assert_array_equal(copy.predict_proba(data[0]), model.predict_proba(data[0]))


def tensors(**arrays):
    return lambda folder: save_file(arrays, folder / "model.safetensors")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "tokenizer.json").unlink(), "has no tokenizer.json"),
        (lambda folder: (folder / "tokenizer.json").write_text("{}"), "not a tokeniser"),
        (
            lambda folder: (folder / "model.safetensors").write_text("version https://git-lfs"),
            "damaged",
        ),
        (tensors(**{"encoder.layer.0": np.ones((2, 2))}), "use EncoderCosine"),
        (tensors(embeddings=np.ones((7, 4))), "but 7 vectors"),
        (tensors(embeddings=np.ones(300)), "one row for each token"),
        (tensors(embeddings=np.full((300, 4), np.nan)), "NaN"),
        (tensors(embeddings=np.ones((4, 4)), mapping=np.full(300, 9)), "rows that its table lacks"),
    ],
)
def test_a_damaged_or_foreign_folder(folder, damage, message):
    damage(folder)
    with pytest.raises(ValueError, match=f"sentence vectors in vectors: .*{message}"):
        SentenceVectors.load(folder)
    with pytest.raises(FileNotFoundError, match="hf download"):
        SentenceVectors.load("minishlab/potion-base-8M")


@pytest.mark.parametrize("name", ["tokenizer.json", "model.safetensors"])
def test_any_damage_gives_vectors_or_our_error(folder, name):
    good, rng, outcomes = (folder / name).read_bytes(), random.Random(0), set()
    for _ in range(100):
        cut = rng.randrange(min(len(good), 600))
        (folder / name).write_bytes(
            rng.choice([good[:cut], good[:cut] + rng.randbytes(1) + good[cut + 1 :]])
        )
        try:
            outcomes.add(bool(np.isfinite(SentenceVectors.load(folder).transform(TEXTS[:3])).all()))
        except ValueError as error:
            outcomes.add(str(error).partition(":")[0])
    assert outcomes <= {True, "Cannot read the sentence vectors in vectors"}


def test_the_distillation_texts_exclude_every_held_out_sentence(
    data_home, wordnet, masc, monkeypatch
):
    monkeypatch.setattr(sys, "path", [*sys.path, str(ROOT / "models" / "scripts")])
    monkeypatch.setenv("TEXTSIM_DATA", str(data_home))
    from sentence_corpus import sources

    used = {text.lower().rstrip(" .") for texts in sources().values() for text in texts}
    corpora = [textsim.datasets.load_stsb(split) for split in ("train", "dev", "test")]
    corpora += [textsim.datasets.load_sick(), textsim.datasets.load_paws()]
    assert len(used) > 200_000
    assert used.isdisjoint(t.lower().rstrip(" .") for X, _ in corpora for pair in X for t in pair)
