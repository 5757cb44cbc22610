"""Train a model as the shipped ones were: ``python models/scripts/build_models.py TASK FILE``.

Needs MSRP, RTE and SICK (see docs/files.md), and NLTK's wordnet data. No test set is read.
"""

import sys

from generated_pairs import generate

import textsim
from textsim._base.artefacts import EXAMPLE_PAIRS, shipped_path
from textsim.datasets import load_msrp, load_rte, load_sick, read_pairs


def generated(task):
    long_texts = [first for first, _ in load_msrp("train")[0]]
    pairs = [pair for pair in generate(long_texts) if getattr(pair, task) is not None]
    return [pair[:2] for pair in pairs], [getattr(pair, task) for pair in pairs]


def sick(task):
    pairs, labels = load_sick("train")
    if task == "entailment":
        return pairs, (labels == "entailment").astype(int)
    # SICK has no paraphrase label. An entailment is taken for one if it drops hardly a word.
    kept = [
        (pair, int(label == "entailment"))
        for pair, label in zip(pairs, labels, strict=True)
        if label != "entailment" or abs(len(pair[0].split()) - len(pair[1].split())) <= 2
    ]
    return tuple(zip(*kept[::2], strict=True))


def sources(task):
    """Return each source's pairs and labels, by name."""
    if task == "entailment":
        own = {f"RTE-{n}": load_rte(n, "dev") for n in (1, 2, 3)}
    else:
        pairs, labels = read_pairs(shipped_path(EXAMPLE_PAIRS))
        own = {"MSRP": load_msrp("train"), "example": (pairs, (labels == "duplicate").astype(int))}
    return own | {"SICK": sick(task), "generated": generated(task)}


def new_model(task):
    learner = textsim.VotedPerceptron(n_epochs=6, voting="averaged", kernel="rbf", gamma=0.012)
    return textsim.PairClassifier(task, classifier=learner, random_state=0)


def main(task, path):
    X, y = [], []
    for name, (pairs, labels) in sources(task).items():
        print(f"{name}: {len(pairs):,} pairs")
        X += pairs
        y += map(int, labels)
    textsim.save(new_model(task).fit(X, y), path)


if __name__ == "__main__":
    main(*sys.argv[1:])
