"""Agreement with people's ratings, beside the peers; and routing banking77's questions.

Needs the ``neural`` extra and the wordllama package. Only PairRegressor and the last column's
logistic regression see labels, those of each training set.
"""

import csv
import os
from pathlib import Path

import numpy as np
import peers
from scipy.stats import spearmanr
from sklearn.linear_model import LogisticRegression

import textsim
from textsim._base.display import markdown_table
from textsim.datasets import load_sick, load_stsb


def banking77(split):
    with (Path(os.environ["TEXTSIM_DATA"]) / "banking77" / f"{split}.csv").open("rb") as stream:
        rows = list(csv.reader(line.decode() for line in stream))[1:]
    return [text for text, _ in rows], [intent for _, intent in rows]


def intents(encode):
    (seen, labels), (unseen, truth) = banking77("train"), banking77("test")
    vectors = encode(seen + unseen)
    model = LogisticRegression(C=30, max_iter=500).fit(vectors[: len(seen)], labels)
    return model.score(vectors[len(seen) :], truth)


def untrained(metric, idf):
    return lambda X: textsim.SemanticSimilarity(metric, idf=idf).fit_transform(X)[:, 0]


def main():
    sets = {
        f"STS-B {name}": [load_stsb(split, language=name) for split in ("train", "test")]
        for name in ("en", "de", "es", "zh")
    }
    sets["SICK trial"] = [load_sick(split, ratings=True) for split in ("train", "trial")]
    encoders = {
        "Character tf.idf": peers.character_tfidf,
        "WordLlama": peers.wordllama(),
        "all-MiniLM-L6-v2": peers.minilm(),
        "`SentenceVectors`": textsim.SentenceVectors().transform,
    }
    systems = {name: peers.cosine_of(encode) for name, encode in encoders.items()} | {
        "`hybrid`": untrained("hybrid", "builtin"),
        "`meaning`": untrained("meaning", "builtin"),
        '`meaning`, `idf="fit"`': untrained("meaning", "fit"),
    }
    rows = {
        name: [spearmanr(score(X), y)[0] for _, (X, y) in sets.values()]
        for name, score in systems.items()
    }
    models = [textsim.PairRegressor(random_state=0).fit(*training) for training, _ in sets.values()]
    reports = [
        textsim.evaluation.evaluate_ratings(model, *test)
        for model, (_, test) in zip(models, sets.values(), strict=True)
    ]
    rows["`PairRegressor`"] = [report.spearman for report in reports]
    routed = {name: f"{100 * intents(encode):.1f}" for name, encode in encoders.items()}
    cells = [
        [name, *(f"{100 * rho:.1f}" for rho in row), routed.get(name, "")]
        for name, row in rows.items()
    ]
    print(markdown_table(["System", *sets, "banking77 intents"], cells))
    print(f"\nPairRegressor on STS-B en: {reports[0]}")

    (X, y), edges = load_stsb("dev"), [0.2, 0.4, 0.6, 0.8]
    bands = np.digitize(systems["`meaning`"](X), edges)
    for band, start in enumerate([0, *edges]):
        quartiles = np.percentile(y[bands == band], [25, 50, 75]).round(1)
        print(f"STS-B dev, meaning from {start}: quartiles of the ratings {quartiles}")


if __name__ == "__main__":
    main()
