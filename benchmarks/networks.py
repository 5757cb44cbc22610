"""Fine-tuned networks: ``python benchmarks/networks.py msrp|rte|larger``.

Needs the ``neural`` extra and the corpora. Each fit is at the defaults, with one seed.
"""

import sys
from unittest import mock

import numpy as np
from measuring import timed
from sklearn.metrics import roc_auc_score

import textsim
from textsim._base.display import markdown_table
from textsim._networks.trainable import Trainable
from textsim.datasets import load_msrp, load_rte
from textsim.evaluation import evaluate_pairs

LARGER = "cross-encoder/nli-deberta-v3-base"
HEADER = ["Test set", "System", "Accuracy", "95% interval", "F1", "Calibration error", "AUC"]


def row(corpus, name, model, test):
    report = evaluate_pairs(model, *test)
    area = roc_auc_score(test[1], model.decision_function(test[0]))
    interval = "{:.1f} to {:.1f}".format(*100 * np.array(report.intervals["accuracy"]))
    figures = (f"{100 * report.accuracy:.1f}", interval, f"{100 * report.f1:.1f}")
    return [corpus, name, *figures, f"{report.calibration_error:.3f}", f"{area:.3f}"]


def fitted_cascade(task, X, y):
    """Return a cascade, and its network as torch had it before the export."""
    parts = textsim.PairClassifier(task), textsim.CrossEncoderClassifier(task)
    with mock.patch.object(Trainable, "served", autospec=True, side_effect=Trainable.served) as spy:
        cascade, seconds = timed(textsim.CascadeClassifier(*parts, random_state=0).fit, X, y)
    print(f"Fitting on {len(X):,} pairs: {seconds / 60:.1f} minutes", flush=True)
    return cascade, spy.call_args.args[0]


def tuned_rows(corpus, cascade, exact, test):
    network = cascade.slow_
    yield row(corpus, "PairClassifier", cascade.fast_, test)
    yield row(corpus, "CrossEncoderClassifier", network, test)
    labels = network.predict(test[0])
    in_torch = mock.Mock(scores=lambda pairs, *_: exact.scores(pairs))
    with mock.patch.object(network, "network_", in_torch):
        exact_labels = network.predict(test[0])
    print(
        f"{corpus}: torch has accuracy {100 * np.mean(exact_labels == test[1]):.1f}, "
        f"and agrees on {100 * np.mean(exact_labels == labels):.1f}%"
    )
    for share in (0.3, 1):
        yield row(corpus, f"Cascade, share={share}", cascade.set_params(share=share), test)


def msrp():
    cascade, exact = fitted_cascade("paraphrase", *load_msrp("train"))
    print(markdown_table(HEADER, list(tuned_rows("MSRP", cascade, exact, load_msrp("test")))))


def rte():
    rows = []
    for n in (1, 3):
        model = textsim.CrossEncoderClassifier("entailment", random_state=0)
        model.fit(*load_rte(n, "dev"))
        rows.append(row(f"RTE-{n}", "CrossEncoderClassifier", model, load_rte(n, "test")))
    print(markdown_table(HEADER, rows))


def larger():
    """Fine-tune a larger network once, on the three development sets together."""
    tests = {f"RTE-{n}": load_rte(n, "test") for n in (1, 3)}
    tested = {text for X, _ in tests.values() for text, _ in X}
    rows = [row for n in (1, 2, 3) for row in zip(*load_rte(n, "dev"), strict=True)]
    X, y = zip(*(row for row in rows if row[0][0] not in tested), strict=True)
    model = textsim.CrossEncoderClassifier("entailment", model=LARGER, random_state=0)
    print(f"Fitting on {len(X):,} pairs: {timed(model.fit, X, y)[1] / 60:.1f} minutes", flush=True)
    print(markdown_table(HEADER, [row(name, "Larger", model, own) for name, own in tests.items()]))


if __name__ == "__main__":
    {"msrp": msrp, "rte": rte, "larger": larger}[sys.argv[1]]()
