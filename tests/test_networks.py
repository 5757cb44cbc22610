"""What the neural features must not assume of transformers and sentence-transformers."""

import json
import os
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from tiny_networks import colour_pairs, save_tiny_network

import textsim
from textsim import CrossEncoderClassifier, CrossEncoderScores, EncoderCosine
from textsim._networks import sources

PAIRS = [("A man is playing an oboe.", "A man makes music.")]
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")
KINDS = [EncoderCosine, CrossEncoderScores, CrossEncoderClassifier]


def fit(kind, model):
    options = {"n_epochs": 0} if kind is CrossEncoderClassifier else {}
    return kind(model=model, **options).fit(*colour_pairs(20))


@pytest.fixture
def encoder(neural):
    return neural.SentenceTransformer(EncoderCosine().model)


@pytest.fixture
def loads(neural, monkeypatch):
    """Count the networks that are opened, none of which the process has seen."""
    names = []
    monkeypatch.setattr(
        "textsim._features.neural.open_network",
        sources.load_once(sources.open_network.__wrapped__),
    )
    for kind in (neural.SentenceTransformer, neural.CrossEncoder):

        def start(self, name, _start=kind.__init__, **options):
            names.append(name)
            _start(self, name, **options)

        monkeypatch.setattr(kind, "__init__", start)
    return names


@pytest.mark.parametrize("kind", [EncoderCosine, CrossEncoderScores])
def test_fit_then_transform_loads_once_and_a_short_name_is_pinned(loads, kind):
    full = kind().fit(PAIRS)
    short = kind(full.model.partition("/")[2]).fit(PAIRS)
    np.testing.assert_array_equal(full.transform([("a", "b")]), short.transform([("a", "b")]))
    assert short.revision_ == full.revision_
    assert len(full.revision_) == 40
    assert loads == [full.model]


@pytest.mark.parametrize("kind", KINDS)
def test_a_model_is_found_offline_in_the_librarys_own_cache(neural, monkeypatch, kind):
    home, commit = Path("home/models--own--tiny").resolve(), "1" * 40
    save_tiny_network(home / "snapshots" / commit, "bert", 2)
    (home / "refs").mkdir()
    (home / "refs" / "main").write_text(commit)
    monkeypatch.setenv("SENTENCE_TRANSFORMERS_HOME", str(home.parent))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert fit(kind, "own/tiny").revision_ == commit


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("design", ["bert", "deberta-v2", "roberta"])
def test_a_folder_without_its_tokeniser_is_refused(neural, kind, design):
    for path in Path(save_tiny_network("folder", design, 2)).glob("*token*"):
        path.unlink()
    with pytest.raises(OSError, match=r"(?i)tokeni[sz]er"):
        fit(kind, "folder")


@pytest.mark.parametrize("kind", KINDS[:2])
def test_a_long_text_stays_within_robertas_positions(neural, kind):
    transformer = kind(save_tiny_network("folder", "roberta", 2))
    with pytest.warns(UserWarning, match="were cut"):
        assert np.isfinite(transformer.transform([("red " * 99, "box " * 99)])).all()


@pytest.mark.parametrize("kind", KINDS[:2])
def test_a_typed_separator_is_text_except_to_a_model_saved_without_that(neural, kind):
    transformer = kind(save_tiny_network("folder", "bert", 2, unigram=True))
    pairs = [(f"a {typed} box", "red") for typed in ("[ XYZ]", "[SEP]", "［SEP］")]
    unfitted = transformer.transform(pairs)
    textsim.save(transformer.fit(pairs), "new")
    del transformer._breaks_tokens
    textsim.save(transformer, "old")
    for rows in (unfitted, textsim.load("new").transform(pairs)):
        np.testing.assert_allclose(rows, rows[[0, 0, 0]], atol=1e-6)
    assert np.abs(textsim.load("old").transform(pairs) - unfitted)[1].max() > 1e-4


def test_a_language_model_to_which_an_older_library_gave_a_random_head_is_refused():
    network = SimpleNamespace(config=SimpleNamespace(architectures=["Qwen3ForCausalLM"]))
    with pytest.raises(ValueError, match="upgrade"):
        sources._check_head("reranker", network)


@pytest.mark.parametrize("reference", ["own.Pooling", "someone/model--own.Pooling"])
def test_a_folders_code_is_refused_before_the_library_sees_it(loads, reference):
    Path("folder").mkdir()
    Path("folder/own.py").write_text("open('ran', 'w').close()")
    Path("folder/modules.json").write_text(json.dumps([{"path": "", "type": reference}]))
    with pytest.raises(ValueError, match="never runs"):
        EncoderCosine("folder").transform(PAIRS)
    assert not loads
    assert not Path("ran").exists()


def test_a_table_of_vectors_also_when_it_is_trained_again_in_place(neural, encoder):
    from sentence_transformers.models import StaticEmbedding

    transformer = EncoderCosine("folder")
    for seed in (0, 1):
        weights = np.random.default_rng(seed).random((len(encoder.tokenizer), 8), np.float32)
        table = neural.SentenceTransformer(modules=[StaticEmbedding(encoder.tokenizer, weights)])
        table.save("folder")
        # Two saves may fall within one tick of a coarse clock.
        os.utime("folder/model.safetensors", (seed, seed))
        expected = float(neural.util.cos_sim(*table.encode(list(PAIRS[0]))))
        assert transformer.transform(PAIRS)[0, 0] == pytest.approx(expected, abs=1e-6)


def test_a_default_prompt_counts_towards_the_length(encoder):
    encoder.prompts, encoder.default_prompt_name = {"long": "word " * 254}, "long"
    encoder.save("folder")
    with pytest.warns(UserWarning, match="2 of 2 inputs"):
        assert EncoderCosine("folder").transform(PAIRS)[0, 0] == pytest.approx(1)


def test_an_encoder_of_single_texts_is_no_cross_encoder(neural):
    with pytest.raises(ValueError, match="EncoderCosine"):
        CrossEncoderScores(EncoderCosine().model).transform(PAIRS)
