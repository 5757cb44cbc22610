"""The ready models: ``python benchmarks/shipped.py accuracy|development|speed``.

Needs the corpora in TEXTSIM_DATA, and for speed the ``neural`` extra.
The models were trained on none of these sets. Choices were made on those of ``development``.
"""

import csv
import json
import os
import sys
from pathlib import Path

import numpy as np
from measuring import run_python, timed
from scipy.stats import spearmanr
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

import textsim
from textsim._base.cache import clear_caches
from textsim._base.display import markdown_table
from textsim._features.neural import CROSS_ENCODER
from textsim.datasets import load_msrp, load_paws, load_rte, load_sick, load_stsb
from textsim.evaluation import evaluate_pairs

DATA = Path(os.environ["TEXTSIM_DATA"])
SUITES = Path(__file__).parents[1] / "tests" / "data"


def table(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.reader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


def labelled(name, label=str):
    rows = table(DATA / name)
    return [tuple(row[:2]) for row in rows], np.array([label(row[2]) for row in rows])


def wice():
    """Return each claim with the page that it cites, and whether the page supports all of it."""
    lines = (DATA / "wice" / "dev.jsonl").read_text(encoding="utf-8").splitlines()
    rows = list(map(json.loads, lines))
    X = [("\n\n".join(row["evidence"])[:200_000], row["claim"]) for row in rows]
    return X, np.array([row["label"] == "supported" for row in rows], dtype=int)


def behaviour(name, task, part="held-out"):
    column = 4 + (task == "entailment")
    rows = [row for row in table(SUITES / name) if row[0] == part and row[column]]
    return [tuple(row[2:4]) for row in rows], np.array([int(row[column]) for row in rows])


def row(name, task, X, y):
    model = textsim.load_pretrained(task)
    report, balanced = evaluate_pairs(model, X, y), balanced_accuracy_score(y, model.predict(X))
    figures = [f"{100 * report.accuracy:.1f}", f"{100 * balanced:.1f}"]
    figures += [f"{report.calibration_error:.3f}", "", ""]
    if task != "inference":
        both = model, textsim.load_pretrained(f"{task}-2")
        figures[-2:] = (f"{roc_auc_score(y, own.decision_function(X)):.3f}" for own in both)
    return [name, task, f"{len(y):,}", *figures]


def report(sets, rated):
    header = ["Set", "Model", "Pairs", "Accuracy", "Balanced", "Calibration error", "AUC"]
    print(markdown_table([*header, "AUC of version 2"], [row(*own) for own in sets]), flush=True)
    X, y = load_stsb(rated)
    ratings = textsim.load_pretrained("similarity").predict(X)
    error = np.abs(5 * ratings - y).mean()
    print(f"STS-B {rated}: Spearman {100 * spearmanr(ratings, y)[0]:.1f}, mean error {error:.2f}")


def suites(part):
    for name, file in (("Rewordings suite", "behaviour-2.tsv"), ("Plain suite", "behaviour.tsv")):
        for task in ("paraphrase", "entailment"):
            yield name, task, *behaviour(file, task, part)


def accuracy():
    sets = [
        ("MSRP test", "paraphrase", *load_msrp("test")),
        ("Quora dev", "paraphrase", *labelled("quora/dev.tsv", int)),
        ("PAWS test", "paraphrase", *load_paws("test")),
        ("MNLI dev", "inference", *labelled("mnli/dev.tsv")),
        ("SICK trial", "inference", *load_sick("trial")),
        ("RTE-1 test", "entailment", *load_rte(1, "test")),
        ("RTE-3 test", "entailment", *load_rte(3, "test")),
        ("WiCE dev", "entailment", *wice()),
    ]
    report([*sets, *suites("held-out")], "test")


def development():
    sets = [
        ("MSRP train", "paraphrase", *(part[::4] for part in load_msrp("train"))),
        ("Quora train", "paraphrase", *labelled("quora/train.tsv", int)),
        ("RTE-3 dev", "entailment", *load_rte(3, "dev")),
    ]
    report([*sets, *suites("development")], "dev")


def speed():
    """Take turns with the peer, so that both meet the same load, and give the medians."""
    from sentence_transformers import CrossEncoder

    library, model = CrossEncoder(CROSS_ENCODER, device="cpu"), textsim.load_pretrained()
    systems = {
        "sentence-transformers, both orders": lambda X: library.predict(X + [p[::-1] for p in X]),
        "The judge": model.predict_proba,
    }
    sets = {"MSRP": load_msrp("train")[0], "Quora": labelled("quora/train.tsv")[0]}
    rates = {(system, name): [] for system in systems for name in sets}
    for start in (0, 128, 256):
        for (system, name), found in rates.items():
            X = [tuple(pair) for pair in sets[name][start : start + 128]]
            systems[system]([("a dog", "a cat")])
            clear_caches()
            found.append(len(X) / timed(systems[system], X)[1])
    rows = [[own, *(f"{np.median(rates[own, name]):.1f}" for name in sets)] for own in systems]
    print(markdown_table(["Pairs a second", *sets], rows))

    first = "import textsim; textsim.compare('The shop is shut', 'The store is closed')"
    codes = first, "import sklearn", "import sklearn.pipeline, sklearn.linear_model"
    runs = np.median([[run_python("-c", code)[1] for code in codes] for _ in range(5)], axis=0)
    print(*(f"{own:.2f} s: {code}" for own, code in zip(runs, codes, strict=True)), sep="\n")
    serving = "textsim.load_pretrained().predict(textsim.datasets.load_msrp('test')[0][:600])"
    print(f"Memory while serving: {run_python('-c', f'{first}; {serving}')[2]:.0f} MB")


if __name__ == "__main__":
    {own.__name__: own for own in (accuracy, development, speed)}[sys.argv[1]]()
