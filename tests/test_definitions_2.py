"""Models of version 2 keep their scores. A change that breaks a test here breaks users' models."""

import dataclasses
import pickle

import frozen
import frozen_2
import numpy as np
import pytest

import textsim
from textsim._base.artefacts import read_arrays
from textsim._text import versions
from textsim._text.versions import VERSION_2

TEXTS, EXPECTED = frozen.read_record(frozen_2.RECORD)
PAIRS = TEXTS["pairs"]


def changed_columns():
    return frozen.changed_columns(textsim.load(frozen_2.TRANSFORMERS), PAIRS, EXPECTED)


def test_texts_are_read_as_released():
    for part, rows in frozen.readings(PAIRS, VERSION_2).items():
        assert [pair for pair in zip(rows, TEXTS[part], strict=True) if pair[0] != pair[1]][
            :5
        ] == []


def test_columns_are_as_released():
    names = textsim.load(frozen_2.TRANSFORMERS).get_feature_names_out()
    assert list(names) == [name for name in EXPECTED if "__" in name]
    assert changed_columns() == {}


@pytest.mark.parametrize("path", frozen_2.MODELS, ids=lambda path: path.name)
def test_scores_are_as_released_also_after_pickling_and_saving(path):
    textsim.save(pickle.loads(pickle.dumps(textsim.load(path))), "again.textsim")
    scores = frozen_2.scores(textsim.load("again.textsim"), PAIRS)
    np.testing.assert_allclose(scores, EXPECTED[path.name], rtol=0, atol=1e-9)


def test_evidence_is_found_as_released():
    assert frozen_2.evidence(PAIRS) == read_arrays(frozen_2.EVIDENCE)["sizes"].tolist()


def test_the_loss_of_one_listed_word_is_caught_and_its_column_named(monkeypatch):
    changed = dataclasses.replace(VERSION_2, opposites=VERSION_2.opposites[:-1])
    monkeypatch.setitem(versions.VERSIONS, 2, changed)
    assert "scores__meaning" in changed_columns()
