"""The compiler, on a WordNet small enough to work out by hand."""

import math
import pickle
import re

import nltk
import numpy as np
import pytest

import textsim
from textsim import Lexicon, compile_lexicon, word_similarity

# Names, hypernym and gloss.
SYNSETS = {
    "noun": [
        ("thing", None, "whatever exists"),
        ("animal", "thing", "living thing"),
        ("dog hound", "animal", "pet animal"),
        ("cat", "animal", "pet"),
        ("puppy", "dog", "young"),
        ("pet", "thing", "kept"),
    ],
    "verb": [("move", None, "shift"), ("run", "move", "fast"), ("think", None, "reason")],
    "adj": [],
    "adv": [],
}
WIDTH = 100


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A WordNet that NLTK has not been told of, on a machine without NLTK's own."""
    monkeypatch.delenv("NLTK_DATA", raising=False)
    monkeypatch.setattr(nltk.data, "path", [])
    folder = tmp_path / "tiny"
    folder.mkdir(mode=0o755)
    files = {"lexnames": "00\tall\t1\n", "cntlist.rev": ""}
    for name, synsets in SYNSETS.items():
        pos = name[0]
        offsets = {
            word: WIDTH * (n + 1) for n, (words, *_) in enumerate(synsets) for word in words.split()
        }
        lines = ["  1 WordNet 0.1 Copyright nobody"]
        for words, parent, gloss in synsets:
            words = words.split()
            pointers = f"001 @ {offsets[parent]:08d} {pos} 0000" if parent else "000"
            lemmas = " ".join(f"{word} 0" for word in words)
            lines.append(
                f"{offsets[words[0]]:08d} 00 {pos} {len(words):02x} {lemmas} {pointers} | {gloss}"
            )
        files[f"data.{name}"] = "".join(line.ljust(WIDTH - 1) + "\n" for line in lines)
        files[f"index.{name}"] = "".join(
            f"{w} {pos} 1 0 1 0 {offsets[w]:08d}\n" for w in sorted(offsets)
        )
        files[f"{name}.exc"] = "ran run\n" if name == "verb" else ""
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
        (folder / name).chmod(0o644)
    return str(folder)


@pytest.fixture
def tiny(folder):
    (recipe,) = re.findall(r"``(nltk\.data.*)``", compile_lexicon.__doc__)
    exec(recipe, {"nltk": nltk, "folder": folder, "compile_lexicon": compile_lexicon})
    return Lexicon("mine.npz")


@pytest.mark.parametrize(
    ("metric", "first", "second", "expected"),
    [
        ("path", "puppy", "cat", 1 / 4),
        ("path", "dogs", "hound", 1),
        ("path", "ran", "think", 1 / 4),
        ("wup", "puppy", "cat", 4 / 7),
        ("wup", "run", "think", 2 / 5),
        ("lch", "dog", "cat", -math.log(3 / 6) / math.log(6)),
        ("res", "dog", "cat", math.log(6 / 4) / math.log(6)),
        ("res", "run", "think", 0),
        ("lin", "dog", "cat", 2 * math.log(6 / 4) / (math.log(6 / 2) + math.log(6))),
        ("jcn", "dog", "puppy", 1 / (1 + math.log(2))),
        ("lesk", "dog", "cat", 3 / math.sqrt(5 * 4)),
        ("path", "dog", "run", 0),
    ],
)
def test_values(tiny, metric, first, second, expected):
    assert word_similarity(first, second, metric=metric, lexicon=tiny) == pytest.approx(expected)


def test_own_information_content(folder):
    nltk.data.path.append(folder)
    table = {"n": {0: 4, 100: 4, 200: 4, 400: 4}, "v": {}}
    lexicon = compile_lexicon(folder, "tiny.npz", ic={"mine": table})
    expected = math.log(10 / 8) / math.log(10)
    assert word_similarity("dog", "cat", metric="res", lexicon=lexicon) == pytest.approx(expected)
    with pytest.raises(ValueError, match="another version"):
        compile_lexicon(folder, "other.npz", ic={"mine": {"n": {7: 1}, "v": {}}})
    with pytest.raises(ValueError, match="Name each table"):
        compile_lexicon(folder, "other.npz", ic=table)


def test_what_is_no_wordnet_is_refused(tmp_path):
    for wrong in (tmp_path, None):
        with pytest.raises(ValueError, match=r"folder that holds data\.noun"):
            compile_lexicon(wrong, "mine.npz")


def test_own_lexicon_travels(tiny, tmp_path, data):
    model = textsim.PairClassifier(lexicon=tiny, random_state=0).fit(*data)
    expected = model.predict_proba(data[0])
    assert pickle.loads(pickle.dumps(tiny)) == tiny
    textsim.save(model, "model.textsim")
    (tmp_path / "mine.npz").unlink()
    moved = pickle.loads(pickle.dumps(textsim.load("model.textsim")))
    np.testing.assert_array_equal(moved.predict_proba(data[0]), expected)


def test_ic_table_is_a_parameter():
    scores = {
        word_similarity("dog", "cat", metric="lin", lexicon=Lexicon(ic=ic))
        for ic in ("brown", "bnc", "semcor")
    }
    assert len(scores) == 3


def test_bad_lexicons(tmp_path):
    (tmp_path / "junk.npz").write_text("junk")
    with pytest.raises(ValueError, match="not a compiled lexicon"):
        Lexicon("junk.npz")
    with pytest.raises(ValueError, match="Did you mean 'brown'"):
        Lexicon(ic="Brown")
    with pytest.raises(ValueError, match="at least 1"):
        Lexicon(max_senses=0)
