"""The shipped models on sets that they never learned from: ``python benchmarks/shipped.py``.

Needs the corpora and WiCE in TEXTSIM_DATA, and NLTK's masc_tagged. Beside each AUC stands that of
the best score with no model.
"""

import csv
import json
import os
import random
import re
from pathlib import Path

import numpy as np
from measuring import timed
from nltk.corpus import masc_tagged
from nltk.tokenize import TreebankWordDetokenizer
from sklearn.metrics import roc_auc_score

import textsim
from textsim._base.cache import clear_caches
from textsim._base.display import markdown_table
from textsim._text.sentences import sentences_of
from textsim.datasets import load_msrp, load_paws, load_rte, load_sick
from textsim.evaluation import evaluate_pairs

SUITE = Path(__file__).parents[1] / "tests" / "data" / "behaviour.tsv"
HELPER = re.compile(
    r"(?<=\w )(is|are|was|were|will|would|could|had(?= \w+ed))(?= (?!not|never|no )\w)"
)


def wice():
    """Return each claim with the page that it cites, and whether the page supports all of it."""
    path = Path(os.environ["TEXTSIM_DATA"]) / "wice" / "dev.jsonl"
    rows = list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))
    X = [("\n\n".join(row["evidence"])[:200_000], row["claim"]) for row in rows]
    return X, np.array([row["label"] == "supported" for row in rows], dtype=int)


def behaviour(task):
    with SUITE.open(encoding="utf-8", newline="") as stream:
        rows = [
            r
            for r in csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE)
            if r["part"] == "held-out"
        ]
    rows = [row for row in rows if row[task]]
    return [(row["first"], row["second"]) for row in rows], [int(row[task]) for row in rows]


def passages():
    """Yield runs of twenty sentences from the MASC documents that nothing was trained on."""
    names = [name for n, name in enumerate(sorted(masc_tagged.fileids())) if n % 10 in (3, 7)]
    for name in names:
        texts = [TreebankWordDetokenizer().detokenize(words) for words in masc_tagged.sents(name)]
        for start in range(0, min(len(texts) - 20, 200), 20):
            yield " ".join(texts[start : start + 20])


def copies(sources):
    """Return how many copied sentences are accepted, and how many with a "not" rejected."""
    rng, copied, negated = random.Random(0), [], []
    for source in sources:
        stated = [
            text for text in sentences_of(source) if len(text.split()) > 3 and text[-1] == "."
        ]
        for text in rng.sample(stated, min(len(stated), 4)):
            copied.append(min(c.probability for c in textsim.check_support(source, text)) > 0.5)
            if (denial := HELPER.sub(r"\1 not", text, count=1)) != text:
                claims = textsim.check_support(source, denial)
                negated.append(min(claim.probability for claim in claims) <= 0.5)
    return [f"{100 * np.mean(found):.1f}% of {len(found):,}" for found in (copied, negated)]


def row(name, task, X, y):
    model = textsim.load_pretrained(task)
    report = evaluate_pairs(model, X, y)
    options = (
        {"metric": "meaning"}
        if task == "paraphrase"
        else {"metric": "hybrid", "direction": "second"}
    )
    plain = [textsim.similarity(*pair, **options) for pair in X]
    areas = (f"{roc_auc_score(y, s):.3f}" for s in (model.decision_function(X), plain))
    error = f"{report.calibration_error:.3f}"
    return [name, task, f"{len(y):,}", f"{100 * report.accuracy:.1f}", error, *areas]


def speeds():
    X = [tuple(pair) for pair in load_msrp("train")[0][:2000]]
    for task in ("paraphrase", "entailment"):
        model = textsim.load_pretrained(task)
        model.predict([("a dog", "a cat")])
        clear_caches()
        print(f"{task}: {len(X) / timed(model.predict, X)[1]:,.0f} pairs a second")
    text = " ".join(passages())
    for size in (2_000, 20_000, 200_000):
        clear_caches()
        answer = " ".join(sentences_of(text)[5:10])
        seconds = timed(textsim.check_support, text[:size], answer)[1]
        print(f"check_support, five sentences against {size:,} characters: {seconds:.2f} s")


def main():
    X, labels = load_sick("trial")
    sets = [
        ("MSRP test", "paraphrase", *load_msrp("test")),
        ("PAWS test", "paraphrase", *load_paws("test")),
        ("Behaviour suite", "paraphrase", *behaviour("paraphrase")),
        ("RTE-3 test", "entailment", *load_rte(3, "test")),
        ("SICK trial", "entailment", X, (labels == "entailment").astype(int)),
        ("WiCE dev", "entailment", *wice()),
        ("Behaviour suite", "entailment", *behaviour("entailment")),
    ]
    header = ["Set", "Model", "Pairs", "Accuracy", "Calibration error", "AUC", "AUC with no model"]
    print(markdown_table(header, [row(*own) for own in sets]), flush=True)
    rows = [["MASC", *copies(passages())], ["WiCE's pages", *copies(s for s, _ in wice()[0][:200])]]
    print(markdown_table(["Passages", "Copied, accepted", 'With "not", rejected'], rows))
    speeds()


if __name__ == "__main__":
    main()
