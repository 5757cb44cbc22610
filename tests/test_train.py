"""What `textsim train` compares, chooses and says."""

import csv
import re
from pathlib import Path

import numpy as np
import pytest
from helpers import labelled_pairs
from scipy.special import expit
from sklearn.model_selection import GroupKFold, cross_val_predict

import textsim
from textsim._cli import main
from textsim.evaluation import _choosing as choosing
from textsim.evaluation._choosing import Examples, Trial


@pytest.fixture
def train(capsys):
    def run(rows, *flags, header=("text1", "text2", "label"), status=0):
        with Path("own.csv").open("w", newline="", encoding="utf-8") as stream:
            csv.writer(stream).writerows([header, *rows])
        with pytest.raises(SystemExit) as stop:
            main(["train", "own.csv", "-o", "model", *flags])
        said = "".join(capsys.readouterr())
        assert stop.value.code == status, said
        return said

    return run


def some_rows(size):
    X, y = labelled_pairs()
    return [(*X[row], y[row]) for row in np.random.default_rng(0).permutation(len(y))[:size]]


def saved_kind():
    model = textsim.load("model")
    settings = [item for part in (model, *model.features_) for item in part.get_params().items()]
    assert not any(value for name, value in settings if name.endswith(("progress", "n_jobs")))
    return "neural" if model.neural else "fast" if model.features is None else "ready"


def test_the_fastest_that_is_not_clearly_worse_is_saved(train):
    said = train(rows := some_rows(40), "--folds", "2")
    verdicts = dict(re.findall(r"(?m)^(\w+) +[\d.]+ +(best|close|clearly worse) +[\d,]+$", said))
    assert list(verdicts) == ["fast", "ready", "neural"]
    expected = next(kind for kind, verdict in verdicts.items() if verdict != "clearly worse")
    assert f"Chose {expected}, the fastest" in said
    assert "will read 40 pairs" in said
    assert saved_kind() == expected
    assert textsim.load("model").score([row[:2] for row in rows], [row[2] for row in rows]) > 0.9


@pytest.mark.parametrize(
    ("flags", "kind"), [([], "fast"), (["--kind", "ready"], "ready"), (["--neural"], "neural")]
)
def test_no_folds_and_forced_kinds(train, flags, kind):
    assert "cross-validat" not in train(some_rows(8), "--folds", "0", "--jobs", "1", *flags)
    assert saved_kind() == kind


def test_too_few_labels_calibrate_the_ready_model(train):
    rows = [("A dog runs", "A dog is running", "pass"), ("It rains", "Tea is hot", "fail")]
    rows += [("He left", "He went away", "pass"), ("I agree", "Cats sleep", "fail")]
    assert "Not cross-validated" in train(rows)
    assert saved_kind() == "ready"
    pairs = [("The shop is shut", "The store is closed"), ("The shop is shut", "Birds sing")]
    assert textsim.load("model").predict(pairs).tolist() == ["pass", "fail"]


@pytest.mark.parametrize("rare", [1, 0])
def test_a_scarce_label_is_found_or_its_loss_is_reported(train, rare):
    # The rare pairs are a quarter of the alike ones, so none is likelier than not.
    alike = [(f"The {n} cats sleep", f"{n} cats are asleep") for n in range(24)]
    apart = [(f"Tea costs {n} pence", f"We ran {n + 50} miles") for n in range(48)]
    if not rare:
        alike, apart = apart[:24], alike * 2
    rows = [(*pair, rare if n % 4 == 0 else 1 - rare) for n, pair in enumerate(alike)]
    rows += [(*pair, 1 - rare) for pair in apart]
    said = train(rows, "--kind", "fast", "--folds", "2")
    assert ("tuned for F1" in said, "never predicted 0" in said) == (rare == 1, rare == 0)
    if rare:
        assert 1 in textsim.load("model").predict(alike)
        assert "tuned" not in train(rows, "--folds", "0", "--threshold", "0.5")
        assert textsim.load("model").threshold_ == 0.5


def test_other_languages_get_the_fast_model(train):
    nouns = ["Hund", "Wagen", "Garten", "Tisch", "Vogel", "Brief"]
    rows = [(f"Das ist ein {n}", f"Es ist wirklich ein {n}", 1) for n in nouns]
    rows += [(f"Wir sind nicht im {n}", f"Ich suche keinen {n[::-1]}", 0) for n in nouns]
    said = train(rows, "--folds", "2")
    assert "not in English" in said
    assert "will read" not in said
    assert saved_kind() == "fast"


def test_the_judge_reads_only_a_sample_of_a_large_file(train, monkeypatch):
    monkeypatch.setattr(choosing, "_SAMPLE_PAIRS", (12, 12))
    from textsim._networks.served import ServedNetwork

    asked, read = set(), ServedNetwork.read
    monkeypatch.setattr(
        ServedNetwork, "read", lambda self, X, *rest: asked.update(X) or read(self, X, *rest)
    )
    assert "will read 12 pairs" in train(some_rows(60), "--folds", "2", "--kind", "ready")
    assert 0 < len(asked) <= 12


def test_named_groups_stay_in_one_fold(train, monkeypatch):
    rows = [(*row, f"Desk {n % 5}" if n > 3 else "") for n, row in enumerate(some_rows(40))]
    unlabelled = ("It is late", "It is early", "", "Desk 9")
    tried, cross_validate = [], choosing.cross_validate
    monkeypatch.setattr(
        choosing, "cross_validate", lambda *given: tried.append(given) or cross_validate(*given)
    )
    flags = ["--kind", "fast", "--folds", "2", "--missing", "skip", "--group-column"]
    header = ("text1", "text2", "label", "desk")
    train([unlabelled, *rows], *flags, "desk", header=header)
    *_, data, folds = tried[-1]
    assert data.names[4:].tolist() == [row[3].lower() for row in rows[4:]]
    assert len(set(data.names[:4])) == 4
    assert all(set(data.names[seen]).isdisjoint(data.names[unseen]) for seen, unseen in folds)
    assert "--group-column" in train(rows, *flags, "team", header=header, status=1)


@pytest.mark.parametrize("seed", range(5))
def test_a_sample_is_tested_once_and_apart_from_its_groups(seed):
    rng = np.random.default_rng(seed)
    texts = rng.integers(300, size=5000)
    y = np.array(["slip"] * 2 + ["rare"] * 5 + ["usual"] * 4993)
    texts[:7] = np.arange(300, 307)
    data = Examples([(f"text {text}", f"answer {n}") for n, text in enumerate(texts)], y)
    sample = choosing.sample_rows(data, seed)
    assert 2000 <= len(sample) < 2010
    folds = choosing.folds_testing(sample, data, 5, seed)
    assert sorted(np.concatenate([unseen for _, unseen in folds])) == sample[2:].tolist()
    for seen, unseen in folds:
        assert seen.tolist() == np.flatnonzero(~np.isin(texts, texts[unseen])).tolist()


def test_groups_that_cannot_stay_whole_are_reported():
    X, y = [(f"a{n}", f"b{n}") for n in range(20)], np.arange(20) % 2
    with pytest.warns(UserWarning, match="split them"):
        choosing.folds_testing(np.arange(20), Examples(X, y, y), 5, 0)


def verdict_on(size, weaker, seed):
    """Judge a calibrated model that sees only part of the evidence, beside one that sees all."""
    rng = np.random.default_rng(seed)
    y = rng.integers(2, size=size)
    evidence = rng.normal(np.array([[weaker], [np.sqrt(1.1**2 - weaker**2)]]), size=(2, size))
    odds = 2 * weaker * evidence[0], 2 * np.sqrt(1.1**2 - weaker**2) * evidence[1]
    trials = {
        name: Trial(None, y, y, -np.log(expit(own)))
        for name, own in (("weak", odds[0]), ("strong", sum(odds)))
    }
    return choosing.ranked(trials, balanced=False)["weak"][1]


@pytest.mark.parametrize(
    ("size", "weaker", "least", "most"),
    # Against an accuracy of 86.4%, these have 81.6% and 86.2%.
    [(200, 0.9, 0.95, 1), (200, 1.09, 0, 0.2), (5000, 1.09, 0, 0)],
)
def test_five_points_are_a_clear_loss_and_a_trifle_is_not(size, weaker, least, most):
    verdicts = [verdict_on(size, weaker, seed) for seed in range(60)]
    assert least <= verdicts.count(choosing.WORSE) / 60 <= most


def test_the_reported_accuracy_holds_on_unseen_questions(train, data_home):
    lines = (data_home / "scientsbank" / "dev.tsv").read_text(encoding="utf-8").splitlines()
    header, *rows = (line.split("\t") for line in lines)
    flags = "--text-columns", "reference,answer", "--kind", "fast"
    reported = float(re.search(r"(?m)^fast +([\d.]+)", train(rows, *flags, header=header))[1])
    questions, *texts, y = map(np.array, zip(*rows, strict=True))
    model, X = textsim.PairClassifier(random_state=0), np.column_stack(texts)
    said = cross_val_predict(model, X, y, cv=list(GroupKFold(5).split(X, y, questions)))
    assert reported == pytest.approx((said == y).mean(), abs=0.02)
