"""Released models keep their scores. A change that breaks a test here breaks users' models."""

import pickle

import frozen
import numpy as np
import pytest
from helpers import DATA

import textsim

TEXTS, EXPECTED = frozen.read_record()
PAIRS = TEXTS["pairs"]


def changed_columns(transformer, prefix=""):
    """Name each column that is not as it was released, with the first pair that shows it."""
    changes = {}
    for name, values in frozen.columns(transformer, PAIRS).items():
        expected = EXPECTED[prefix + name]
        if (wrong := np.flatnonzero(~np.isclose(values, expected, rtol=1e-6, atol=1e-7))).size:
            row = wrong[0]
            changes[name] = f"{PAIRS[row]!a:.200} gives {values[row]}, not {expected[row]}"
    return changes


def assert_scores(model, name):
    np.testing.assert_allclose(model.decision_function(PAIRS), EXPECTED[name], rtol=0, atol=1e-9)


@pytest.mark.parametrize("part", ["tokens", "tags", "lemmas"])
def test_texts_are_read_as_released(part):
    compared = zip(frozen.readings(PAIRS)[part], TEXTS[part], strict=True)
    assert [(now, then) for now, then in compared if now != then][:5] == []


def test_columns_are_as_released():
    transformers = textsim.load(frozen.TRANSFORMERS)
    assert list(transformers.get_feature_names_out()) == [n for n in EXPECTED if "__" in n]
    assert changed_columns(transformers) == {}


@pytest.mark.parametrize("path", frozen.MODELS, ids=lambda path: path.name)
def test_scores_are_as_released_also_after_pickling_and_saving(path):
    model = textsim.load(path)
    assert_scores(model, path.name)
    textsim.save(pickle.loads(pickle.dumps(model)), "again.textsim")
    assert_scores(textsim.load("again.textsim"), path.name)


def test_released_pickles_keep_their_scores():
    pickled = pickle.loads((DATA / "definitions-1.pickle").read_bytes())
    assert_scores(pickled.pop("classifier"), "format-1-classifier.textsim")
    for name, transformer in pickled.items():
        assert changed_columns(transformer, f"{name}__") == {}
