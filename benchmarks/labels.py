"""What labels add: ``python benchmarks/labels.py few|ratings|encoders``. The last needs ``neural``.

Figures are AUC, or Spearman's rho for ratings, on pairs that no model learned from.
"""

import sys

import numpy as np
from scipy.stats import spearmanr
from shipped import labelled
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_union

import textsim
from textsim._base.display import markdown_table
from textsim.datasets import load_msrp, load_paws, load_rte, load_stsb


def drawn(data, n, seed=0):
    """Draw pairs at random, and again if a class has too few to fit on."""
    random, y = np.random.default_rng(seed), data[1]
    rows = random.permutation(len(y))[:n]
    while y.dtype.kind != "f" and np.bincount(y[rows], minlength=2).min() < 2:
        rows = random.permutation(len(y))[:n]
    return [tuple(data[0][row]) for row in rows], data[1][rows]


def quality(model, X, y):
    if y.dtype.kind == "f":
        return spearmanr(model.predict(X), y)[0]
    return roc_auc_score(y, model.decision_function(X))


def few():
    """Each figure is the mean of five draws from Quora's training pairs."""
    training, (X, y) = (labelled(f"quora/{part}.tsv", int) for part in ("train", "dev"))
    meaning = textsim.SemanticSimilarity("meaning", idf="builtin").transform(X)[:, 0]
    rows = [[0, roc_auc_score(y, meaning), quality(textsim.load_pretrained(), X, y)]]
    for n in (20, 50, 200, 2000):
        rows.append([n])
        for neural in (False, True):
            models = (
                textsim.PairClassifier(neural=neural, random_state=seed).fit(
                    *drawn(training, n, seed)
                )
                for seed in range(5)
            )
            rows[-1].append(np.mean([quality(model, X, y) for model in models]))
    cells = [[f"{n:,}", *(f"{figure:.3f}" for figure in figures)] for n, *figures in rows]
    print(markdown_table(["Labels", "Fast", "On the judge"], cells))


def ratings():
    training, test = load_stsb("train"), load_stsb("test")
    for n in (50, len(training[1])):
        for neural in (False, True):
            model = textsim.PairRegressor(neural=neural, random_state=0).fit(*drawn(training, n))
            print(f"STS-B, {n:,} ratings, neural={neural}: {100 * quality(model, *test):.1f}")


def encoders():
    """The judge beside two pretrained networks, with 400 labels and 600 test pairs."""
    sets = {
        "MSRP": ("paraphrase", load_msrp("train"), load_msrp("test")),
        "Quora": ("paraphrase", *(labelled(f"quora/{part}.tsv", int) for part in ("train", "dev"))),
        "PAWS": ("paraphrase", [part[-500:] for part in load_paws("dev")], load_paws("test")),
        "RTE-3": ("entailment", load_rte(3, "dev"), load_rte(3, "test")),
        "STS-B": ("paraphrase", load_stsb("train"), load_stsb("test")),
    }
    rows = {"Fast": [], "On the judge": [], "With two encoders": []}
    for task, training, test in sets.values():
        kind = textsim.PairRegressor if test[1].dtype.kind == "f" else textsim.PairClassifier
        network = textsim.CrossEncoderScores(
            direction="second" if task == "entailment" else "minmax"
        )
        union = make_union(textsim.PairFeatures(task), textsim.EncoderCosine(), network)
        for row, options in zip(rows, ({}, {"neural": True}, {"features": union}), strict=True):
            model = kind(task, random_state=0, **options).fit(*drawn(training, 400))
            rows[row].append(f"{quality(model, *drawn(test, 600)):.3f}")
    print(markdown_table(["Features", *sets], [[name, *row] for name, row in rows.items()]))


if __name__ == "__main__":
    {own.__name__: own for own in (few, ratings, encoders)}[sys.argv[1]]()
