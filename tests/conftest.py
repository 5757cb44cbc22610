import importlib.util

import pytest
from helpers import DATA_HOME, labelled_pairs, require
from tiny_networks import save_tiny_network

import textsim
from textsim._base.cache import clear_caches
from textsim._networks import served


@pytest.fixture(scope="session")
def data_home():
    require(DATA_HOME and (DATA_HOME / "msrp").is_dir(), "TEXTSIM_DATA does not name the corpora")
    return DATA_HOME


def _nltk_corpus(name):
    import nltk.corpus

    corpus = getattr(nltk.corpus, name)
    try:
        corpus.ensure_loaded()
    except LookupError:
        require(False, f"NLTK's {name} data is not installed (set NLTK_DATA)")
    return corpus


@pytest.fixture(scope="session")
def wordnet():
    return _nltk_corpus("wordnet")


@pytest.fixture(scope="session")
def wordnet_ic():
    return _nltk_corpus("wordnet_ic")


@pytest.fixture(scope="session")
def masc():
    return _nltk_corpus("masc_tagged")


@pytest.fixture(scope="session")
def data():
    return labelled_pairs()


@pytest.fixture(scope="session")
def model(data):
    return textsim.PairClassifier(random_state=0).fit(*data)


@pytest.fixture
def passes(monkeypatch):
    """The pairs that the network has been run on."""
    seen, run = [], served._run
    textsim.compare("a dog", "a cat")
    clear_caches()
    monkeypatch.setattr(served, "_run", lambda *a: seen.append(a[-1]) or run(*a))
    return seen


@pytest.fixture(scope="session")
def neural():
    installed = importlib.util.find_spec("sentence_transformers")
    require(installed, "the neural extra is not installed", switch="TEXTSIM_REQUIRE_NEURAL")
    return importlib.import_module("sentence_transformers")


@pytest.fixture(scope="session")
def model2vec():
    installed = importlib.util.find_spec("model2vec")
    require(installed, "model2vec is not installed (extra dev)", switch="TEXTSIM_REQUIRE_NEURAL")
    return importlib.import_module("model2vec")


@pytest.fixture(scope="session")
def tiny(neural, tmp_path_factory):
    """The folder of an untrained encoder that fine-tunes in a second."""
    return save_tiny_network(tmp_path_factory.mktemp("tiny"))
