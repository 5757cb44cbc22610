"""Print the constants of ``_saving/ready_networks.py``.

``python models/scripts/calibrate_network.py`` needs the corpora and the ``neural`` extra. It uses
pairs that allow commercial use and that no shipped model learned from. Each set weighs the same,
and so does each label within it.
"""

import csv
import random
from pathlib import Path

from edited_pairs import spoiled
from numpy import diff
from scipy.optimize import minimize_scalar
from scipy.special import softmax
from sentence_corpus import cells
from sklearn.base import clone
from sklearn.metrics import log_loss
from sklearn.utils.class_weight import compute_sample_weight
from written_pairs import cited_claims, retold_pairs, reworded_remarks

import textsim
from textsim._saving.ready_networks import SLOPE

SUITE = Path(__file__).parents[2] / "tests" / "data" / "behaviour.tsv"


def behaviour(task):
    with SUITE.open(encoding="utf-8", newline="") as stream:
        for row in csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE):
            if row["part"] == "development" and row[task]:
                yield row["first"], row["second"], int(row[task])


def inference(pattern, n_pairs=300):
    texts = iter(cells(pattern, "sentence1", "sentence2", "gold_label", delimiter="\t"))
    return random.Random(0).sample(list(zip(texts, texts, texts, strict=True)), n_pairs)


def sets_for(task):
    yield list(behaviour(task))
    if task == "paraphrase":
        retold = list(retold_pairs())
        yield [pair[:3] for pair in (*retold, *spoiled(retold, 0.5))]
        # Without these the shipped model outvotes the network where only the network can tell.
        yield list(reworded_remarks())
    else:
        for pattern in ("wiki-nli/*/val.tsv", "counterfactual-nli/dev.tsv"):
            yield [(*pair, int(label == "entailment")) for *pair, label in inference(pattern)]
        yield list(cited_claims())


def joined(sets):
    X, y, weights = [], [], []
    for rows in sets:
        X += [row[:2] for row in rows]
        y += (labels := [row[2] for row in rows])
        weights += [*compute_sample_weight("balanced", labels) / len(rows)]
    return X, y, weights


def main():
    X, y, weights = joined([inference("wiki-nli/*/val.tsv")])
    scores = textsim.load_pretrained("inference", neural=True).decision_function(X) / SLOPE
    best = minimize_scalar(
        lambda slope: log_loss(y, softmax(slope * scores, axis=1), sample_weight=weights),
        bounds=(0, 2),
    )
    print(f"SLOPE {best.x:.2f}. If that is new, put it in and run this again.")
    for task in ("paraphrase", "entailment"):
        X, y, weights = joined(sets_for(task))
        model = clone(textsim.load_pretrained(task, neural=True)).fit(X, y, weights)
        margins = [model.set_params(share=n / 10).cutoff_ for n in (2.5, 5, 7.5, 9.99)]
        print(task, f"on {len(y)} pairs:", model.weights_.round(2), diff(model.offsets_).round(2))
        print("margins", [0, *(round(margin, 1) for margin in margins)])


if __name__ == "__main__":
    main()
