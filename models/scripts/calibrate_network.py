"""Print the slopes and offsets of the ready network, for ``_saving/ready_networks.py``.

``python models/scripts/calibrate_network.py`` needs the corpora and the ``neural`` extra. It uses
only pairs that allow commercial use, and weighs the labels equally.
"""

import random

import numpy as np
from corpus_pairs import nli, paws
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.utils.class_weight import compute_sample_weight
from written_pairs import example_pairs, written_groups

import textsim
from textsim._classifiers.calibration import centred_logs


def labelled():
    sample = random.Random(0).sample
    inference = sample(nli("wiki-nli/*/train.tsv"), 500)
    every = [pair for group in written_groups() for pair in group]
    written = sample([pair for pair in every if pair.kind.startswith("written pairs")], 400)
    yield "inference", inference
    rows = [(first, second, label == "entailment") for first, second, label in inference]
    yield "entailment", rows + [(*p[:2], p.entailment) for p in written if p.entailment in (0, 1)]
    pairs = [*written, *example_pairs(), *sample(list(paws()), 100)]
    pairs += sample([pair for pair in every if pair.kind.startswith("written reports")], 200)
    yield "paraphrase", [(*p[:2], p.paraphrase) for p in pairs if p.paraphrase in (0, 1)]


def main():
    for name, rows in labelled():
        model, labels = textsim.load_pretrained(name, neural=True), [row[2] for row in rows]
        pairs, logs = [row[:2] for row in rows], []
        # With the slopes at 0 and at 1, the logits show what is fixed and what the network adds.
        for slope in (0, 1):
            model.slopes_[:], model.offsets_[:] = slope, 0
            logs.append(centred_logs(model.predict_proba(pairs)))
        fixed, scores = logs[0], logs[1] - logs[0]
        codes, weights = (
            model.classes_.searchsorted(labels),
            compute_sample_weight("balanced", labels),
        )

        def loss(own, fixed=fixed, scores=scores, codes=codes, weights=weights):
            logs = log_softmax(fixed + own[0] * scores + own[1:], axis=1)
            return -np.average(logs[np.arange(len(codes)), codes], weights=weights)

        # With no offsets, the three-way labels stay the network's own.
        bounds = [(0, None)] + [(0, 0) if name == "inference" else (None, None)] * scores.shape[1]
        slope, *offsets = minimize(loss, np.eye(len(bounds))[0], bounds=bounds).x
        print(name, f"{slope:.2f}", (offsets - np.mean(offsets)).round(2), f"{len(rows)} pairs")


if __name__ == "__main__":
    main()
