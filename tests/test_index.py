"""An index in an application: it grows, shrinks, is shared by threads, and is saved."""

import json
import pickle
import random
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from helpers import DATA, ODD_TEXTS, random_texts, run_python

import textsim
from textsim import DuplicateIndex
from textsim._saving.archive import read_archive, write_archive
from textsim._search import rarity, search
from textsim._search.rarity import scorer_for
from textsim._search.sketches import Sketcher

TEXTS = random_texts(600) + ODD_TEXTS
QUERIES = random_texts(25, seed=1) + ODD_TEXTS


@pytest.mark.parametrize("metric", ["meaning", "hybrid", "lexical"])
def test_grown_equals_built_at_once(metric):
    index, cuts = DuplicateIndex([], metric=metric), [0, 1, 2, 150, 150, 151, 400, len(TEXTS)]
    for start, stop in pairwise(cuts):
        assert index.add(TEXTS[start:stop]) == range(start, stop)
        assert index.query(QUERIES) == DuplicateIndex(TEXTS[:stop], metric=metric).query(QUERIES)


@pytest.mark.parametrize("seed", range(3))
def test_any_history_equals_an_index_of_what_is_left(seed):
    rng, index, left = random.Random(seed), DuplicateIndex([], metric="meaning"), {}
    for _ in range(5):
        new = rng.choices(TEXTS, k=150)
        left |= zip(index.add(new), new, strict=True)
        gone = rng.sample(sorted(left), 50)
        index.remove(np.array(gone))
        left = {number: text for number, text in left.items() if number not in gone}
    assert len(index) == len(left)
    assert all(index[number] == text for number, text in left.items())
    fresh, numbers = DuplicateIndex(left.values(), metric="meaning"), list(left)
    found = [row for row in index.query(QUERIES) if row.score > 0.3]
    assert found == [(i, numbers[j], s) for i, j, s in fresh.query(QUERIES) if s > 0.3]


def test_a_number_is_never_used_again():
    index = DuplicateIndex(["a dog", "a cat", "a dog"])
    index.remove([0, 0])
    assert index.query(["a dog"], top_k=1) == [(0, 2, 1.0)]
    index.remove([1, 2])
    assert (len(index), index.query(["a dog"])) == (0, [])
    assert index.add(["a dog"]) == range(3, 4)


@pytest.mark.parametrize(
    ("numbers", "message"),
    [
        ([1, 0], "was removed"),
        ([1, 3], "given out 3"),
        ([1, -1], "start at 0"),
        ([1, "a cat"], "number of an indexed text"),
        ([True], "number of an indexed text"),
        (1, r"remove\(\[3\]\)"),
    ],
)
def test_a_bad_removal_changes_nothing(numbers, message):
    index = DuplicateIndex(["a dog", "a cat", "a cow"])
    index.remove([0])
    with pytest.raises(ValueError, match=message):
        index.remove(numbers)
    assert len(index) == 2


def test_an_interrupted_addition_changes_nothing(monkeypatch):
    index, sketch, calls = DuplicateIndex(TEXTS[:250]), Sketcher.__call__, []

    def failing(self, texts):
        calls.append(texts)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return sketch(self, texts)

    monkeypatch.setattr(search, "BLOCK", 100)
    monkeypatch.setattr(Sketcher, "__call__", failing)
    with pytest.raises(KeyboardInterrupt):
        index.add(random_texts(400, seed=5))
    assert index.add(TEXTS[250:]) == range(250, len(TEXTS))
    assert index.query(QUERIES) == DuplicateIndex(TEXTS).query(QUERIES)


@pytest.mark.parametrize("graph", [False, True])
def test_threads_see_whole_additions(monkeypatch, graph):
    if graph:
        monkeypatch.setattr(search, "GRAPH_POINTS", 1)
        monkeypatch.setattr(search, "GRAPH_QUERIES", 1)
    index, done = DuplicateIndex(TEXTS[:250], metric="meaning"), threading.Event()
    pair = ["The printer is jammed", "I forgot my password"]

    def write(seed):
        for n in range(15):
            numbers = index.add([*pair, *random_texts(10, seed=seed + n)])
            assert [index[number] for number in numbers[:2]] == pair
            index.remove(numbers[:2])

    def read():
        while not done.is_set():
            found = index.query(pair, threshold=0.99)
            assert [row.j + 1 for row in found if row.i == 0] == [r.j for r in found if r.i == 1]

    with ThreadPoolExecutor(4) as threads:
        readers = [threads.submit(read) for _ in range(2)]
        try:
            list(threads.map(write, [100, 200]))
        finally:
            done.set()
        for reader in readers:
            reader.result()
    assert len(index) == 550


@pytest.mark.parametrize(
    "options",
    [
        {"metric": "meaning", "idf": "fit"},
        {"metric": "wup", "direction": "first", "idf": {"dog": 2.0}},
        {"metric": textsim.SentenceVectors()},
        {"metric": textsim.WordVectors(["dog", "cat"], np.eye(2))},
        {"model": "fitted"},
    ],
)
def test_saving_and_pickling(options, model):
    options = {"model": model} if "model" in options else options
    index = DuplicateIndex([*TEXTS[:300], "a secret"], **options)
    index.add(ODD_TEXTS)
    index.remove([300, 4, 300 + len(ODD_TEXTS)])
    textsim.save(index, "index.textsim")
    with zipfile.ZipFile("index.textsim") as archive:
        assert not any(b"a secret" in archive.read(name) for name in archive.namelist())
    for copy in (textsim.load("index.textsim"), pickle.loads(pickle.dumps(index))):
        assert (len(copy), copy.query(QUERIES)) == (len(index), index.query(QUERIES))
        assert copy.add(["new"]).start == 301 + len(ODD_TEXTS)


def saved_bytes(index):
    textsim.save(index, "index.textsim")
    with zipfile.ZipFile("index.textsim") as archive:
        return b"".join(map(archive.read, archive.namelist()))


@pytest.mark.parametrize("reopened", [False, True])
def test_a_saved_index_is_the_same_whatever_was_removed(reopened):
    files = set()
    # The second has no word of its own, but counts would give it away.
    for secret in ("Quillfeather has sarcoidosis", " ".join(TEXTS[:3])):
        index = DuplicateIndex([secret, *TEXTS[:40], secret], idf="fit")
        index.add([f"{secret} again", "a new text"])
        index.remove([0])
        index = pickle.loads(pickle.dumps(index)) if reopened else index
        index.remove([41, 42])
        files.add(saved_bytes(index))
        assert b"sarcoidosis" not in pickle.dumps(index)
        asked = [secret, *QUERIES]
        assert textsim.load("index.textsim").query(asked) == index.query(asked)
    assert len(files) == 1


@pytest.mark.parametrize("most_texts", [25, 1000])
def test_removal_leaves_the_idf_of_the_counted_texts_that_remain(monkeypatch, most_texts):
    monkeypatch.setattr(rarity, "_MOST_TEXTS", most_texts)
    rng = random.Random(0)
    left = dict(enumerate(rng.choices(TEXTS[-80:], k=100)))
    index, counted = DuplicateIndex(left.values(), idf="fit"), rarity.counted_among(left.values())
    while left:
        index.remove(gone := rng.sample(sorted(left), 20))
        left = {number: text for number, text in left.items() if number not in gone}
        expected = scorer_for([text for text in counted if text in left.values()]).idf
        idf = index.__getstate__()["options"]["idf"]
        assert (dict(idf), idf.unseen) == (dict(expected), expected.unseen)


def test_a_users_idf_stays_whole():
    index = DuplicateIndex(["a dog", "a cat"], idf={"dog": 2.0, "cat": 3.0})
    index.remove([0])
    assert index.__getstate__()["options"]["idf"] == {"dog": 2.0, "cat": 3.0}


def test_a_released_index_keeps_its_metric_and_forgets_what_is_removed():
    index = textsim.load(DATA / "released-index.textsim")
    assert b"sarcoidosis" in saved_bytes(index)
    for copy in (index, textsim.load("index.textsim")):
        found = copy.query(["Turn the light off", "the package is late"], top_k=1)
        assert found == [(0, 0, 1.0), (1, 2, pytest.approx(0.9413717932738321, abs=1e-12))]
        copy.remove([1])
        assert b"sarcoidosis" not in saved_bytes(copy)


def test_the_default_sees_opposites():
    (row,) = DuplicateIndex(["Turn the light on"]).query(["Turn the light off"])
    assert row.score < 0.5


def test_an_empty_index_is_saved():
    textsim.save(DuplicateIndex([], idf="fit"), "index.textsim")
    assert len(textsim.load("index.textsim")) == 0


def test_an_index_with_a_function_is_refused():
    with pytest.raises(ValueError, match=r"index's options\['metric'\]"):
        textsim.save(DuplicateIndex(["a"], metric=lambda a, b: 0), "index.textsim")


@pytest.mark.parametrize("fault", ["lengths", "option", "missing option", "definitions"])
def test_an_altered_file_is_refused(fault):
    textsim.save(DuplicateIndex(["a dog", "a cat"]), "index.textsim")
    with Path("index.textsim").open("rb") as stream:
        manifest, arrays = read_archive(stream)
    content = manifest["model"]["index"]
    if fault == "lengths":
        arrays[content["lengths"]["array"]] += 1
    elif fault == "option":
        content["options"] = json.loads(json.dumps(content["options"]).replace("meaning", "os"))
    elif fault == "missing option":
        content["options"]["dict"].pop(0)
    else:
        content["definitions"] = 99
    with Path("index.textsim").open("wb") as stream:
        write_archive(stream, manifest, arrays)
    with pytest.raises(ValueError, match="Cannot load"):
        textsim.load("index.textsim")


def test_a_kill_during_save_leaves_the_old_file_whole():
    textsim.save(DuplicateIndex(["the old text"]), "index.textsim")
    code = """if True:
        import os, zipfile, textsim
        write = zipfile.ZipFile.writestr
        def dying(archive, *arguments):
            write(archive, *arguments)
            archive.fp.flush()
            os._exit(9)
        zipfile.ZipFile.writestr = dying
        textsim.save(textsim.DuplicateIndex(["the new text"]), "index.textsim")
    """
    assert run_python("-c", code).returncode == 9
    assert textsim.load("index.textsim")[0] == "the old text"
