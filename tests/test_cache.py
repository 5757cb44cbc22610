import gc
import os
import pickle
import random
import string
import tracemalloc
import weakref
from pathlib import Path

import numpy as np
import pytest
from helpers import python_environment, random_pairs, run_python

import textsim
from textsim._base.cache import Cache, clear_caches
from textsim._vectors import store


@pytest.fixture(autouse=True)
def _restore_limit():
    before = textsim.set_cache_limit(256)
    yield
    textsim.set_cache_limit(before)


def test_caches_share_one_budget_and_keep_what_is_in_use():
    textsim.set_cache_limit(0.05)
    computed, busy, idle = [], Cache(lambda found: 0), Cache(lambda found: 0)

    def double(keys):
        computed.extend(keys)
        return [2 * key for key in keys]

    idle.get_many("context", [-1], double)
    for key in range(1, 1000):
        assert busy.get_many("context", [0, key, key], double) == [0, 2 * key, 2 * key]
    assert computed == list(range(-1, 1000))
    busy.get_many("context", [1], double)
    idle.get_many("context", [-1], double)
    assert computed[-2:] == [1, -1]


@pytest.mark.parametrize(
    ("letters", "length"), [(string.ascii_lowercase, 9), ("語彙文字列長", 400), ("12ab-$ .", 9)]
)
def test_the_budget_is_true(model, letters, length):
    rng = random.Random(0)

    def feed():
        texts = [
            " ".join("".join(rng.choices(letters, k=length)) for _ in range(5)) for _ in range(20)
        ]
        model.predict(list(zip(texts[::2], texts[1::2], strict=True)))

    model.predict(
        [("recieve a chipolata", "5 kg of sausage")]
    )  # builds the indexes that are loaded on first use
    textsim.set_cache_limit(1)
    tracemalloc.start()
    try:
        for _ in range(25):
            feed()
        gc.collect()
        held = tracemalloc.get_traced_memory()[0]
        clear_caches()
        gc.collect()
        left = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert 0.1 < (held - left) / 2**20 < 1
    assert left < 0.3 * 2**20


def test_scores_do_not_depend_on_the_limit(model):
    expected = model.predict_proba(random_pairs(50))
    for megabytes in (0, 0.02):
        textsim.set_cache_limit(megabytes)
        np.testing.assert_array_equal(model.predict_proba(random_pairs(50)), expected)


@pytest.mark.parametrize("megabytes", [-1, "64", None, float("nan"), True])
def test_bad_limits(megabytes):
    with pytest.raises(ValueError, match="0 or more"):
        textsim.set_cache_limit(megabytes)


@pytest.mark.parametrize(("value", "said"), [("32", "32.0"), ("1GB", "TEXTSIM_CACHE_MB is '1GB'")])
def test_the_environment_sets_the_limit(value, said):
    code = "import textsim; print(textsim.set_cache_limit(1))"
    result = run_python("-c", code, env=python_environment(TEXTSIM_CACHE_MB=value), text=True)
    assert said in result.stdout + result.stderr


def test_an_unpickled_vector_file_is_shared_and_then_let_go():
    Path("vectors.txt").write_text("tea 3 4\ncoffee 4 3\n")
    pickled = pickle.dumps(textsim.WordVectors.load("vectors.txt"))
    remembered = weakref.ref(pickle.loads(pickled))
    in_use = pickle.loads(pickled)
    assert in_use is remembered()
    textsim.SemanticSimilarity(in_use, idf=None).transform([("tea", "coffee")])
    textsim.set_cache_limit(0)
    assert pickle.loads(pickled) is in_use
    del in_use
    gc.collect()
    assert remembered() is None


def test_the_converted_copies_opened_longest_ago_are_removed(monkeypatch):
    folder = Path(os.environ["TEXTSIM_CACHE"]) / "vectors"

    def kept():
        return sorted(float(np.load(path)[0, 0]) for path in folder.glob("*.npy"))

    for number in (1, 2, 3):
        Path(f"{number}.txt").write_text(f"tea {number} 4\n")
    for number in (1, 2):
        textsim.WordVectors.load(f"{number}.txt")
    for path in folder.iterdir():
        os.utime(path, (0, 0))
    textsim.WordVectors.load("1.txt")
    size = sum(path.stat().st_size for path in folder.iterdir())
    monkeypatch.setattr(store, "_MAX_BYTES_ON_DISK", size + 50)
    textsim.WordVectors.load("3.txt")
    assert kept() == [1, 3]
    assert textsim.WordVectors.load("2.txt")["tea"][0] == 2
