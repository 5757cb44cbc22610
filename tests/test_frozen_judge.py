"""Models on the judge keep their scores. A change that breaks a test here breaks users' models."""

import re

import frozen
import numpy as np
import pytest
from frozen_judge import MODELS, N_READ, RECORD, scores, with_stand_in

import textsim
from textsim._judge import facts, language, long

TEXTS, EXPECTED = frozen.read_record(RECORD)
PAIRS = TEXTS["pairs"]


def changed(paths):
    found = with_stand_in({path.name: textsim.load(path) for path in paths}, PAIRS)
    return [name for name, own in found.items() if np.abs(own - EXPECTED[name]).max() > 1e-6]


def test_all_that_stands_round_the_network_is_as_released():
    assert changed(MODELS) == []


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.name)
def test_scores_are_as_released_but_for_rounding_also_after_saving(path):
    textsim.save(textsim.load(path), "again.textsim")
    expected = EXPECTED[f"read {path.name}"]
    errors = np.abs(scores(textsim.load("again.textsim"), PAIRS[:N_READ]) - expected)
    assert errors.mean() < 0.08 * expected.std()


@pytest.mark.parametrize(
    ("module", "name", "value"),
    [
        (facts, "_BEFORE_A_BOUND", facts._BEFORE_A_BOUND - {"roughly"}),
        (facts, "_DEBIT", re.compile("(never)")),
        (language, "_FOREIGN_WORDS", language._FOREIGN_WORDS - {"pero"}),
        (long, "_SHORTLIST", 2),
    ],
)
def test_a_small_change_to_a_rule_is_caught(monkeypatch, module, name, value):
    monkeypatch.setattr(module, name, value)
    assert changed([path for path in MODELS if path.stem == "entailment-3"])
