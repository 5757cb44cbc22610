"""Test-set figures: ``python benchmarks/accuracy.py``. It needs the ``neural`` extra.

Each system is trained on the corpus's own training set. Accuracy, F1 and calibration error are
means over five seeds; the interval is that of the first seed's accuracy.
"""

import numpy as np
from corpora import load_products
from measuring import timed
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline

import textsim
from textsim._base.display import markdown_table
from textsim._estimators.threshold import best_threshold
from textsim.datasets import load_msrp, load_paws, load_rte
from textsim.evaluation import compare_pairs, evaluate_pairs
from textsim.evaluation._paper import systems


def contenders(corpus, task):
    def tuned(features):
        return make_pipeline(features, textsim.ThresholdClassifier("fit"))

    paper = systems("msrp" if corpus == "MSRP" else "rte", "supervised", max_senses=1)
    yield "tf.idf cosine", tuned(textsim.TfidfCosine())
    yield "The paper's method", paper["Combined"]
    yield "PairClassifier", textsim.PairClassifier(task)
    # The judge has learned from PAWS's development set, so nothing can be learned on top there.
    if corpus != "PAWS":
        yield "PairClassifier, neural", textsim.PairClassifier(task, neural=True)
    if corpus == "MSRP":
        yield "MiniLM cosine", tuned(textsim.EncoderCosine())


def row(corpus, name, models, test):
    reports = [evaluate_pairs(model, *test) for model in models]
    accuracy, f1 = (
        100 * np.mean([getattr(r, measure) for r in reports]) for measure in ("accuracy", "f1")
    )
    low, high = 100 * np.array(reports[0].intervals["accuracy"])
    errors = [r.calibration_error for r in reports if r.calibration_error is not None]
    error = f"{np.mean(errors):.3f}" if errors else ""
    return [corpus, name, f"{accuracy:.1f}", f"{low:.1f} to {high:.1f}", f"{f1:.1f}", error]


def products():
    """Match records by F1, beside a character tf.idf cosine with its threshold tuned likewise."""
    for name in ("Abt-Buy", "Amazon-Google"):
        (X, y), test = load_products(name, "train"), load_products(name, "test")
        vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5))
        vectorizer.fit({text for pair in X for text in pair})
        seen, unseen = (
            np.asarray(a.multiply(b).sum(axis=1))
            for a, b in (map(vectorizer.transform, zip(*P, strict=True)) for P in (X, test[0]))
        )
        cosine = textsim.ThresholdClassifier(best_threshold(seen[:, 0], y == 1, "f1")).fit(seen, y)
        yield row(name, "Character tf.idf cosine", [cosine], (unseen, test[1]))
        models = [
            textsim.PairClassifier(threshold="f1", random_state=n).fit(X, y) for n in range(5)
        ]
        yield row(name, "PairClassifier", models, test)


def main():
    corpora = {"MSRP": ("paraphrase", load_msrp("train"), load_msrp("test"))}
    corpora |= {f"RTE-{n}": ("entailment", load_rte(n, "dev"), load_rte(n, "test")) for n in (1, 3)}
    corpora["PAWS"] = ("paraphrase", load_paws("dev"), load_paws("test"))
    seconds = timed(textsim.PairClassifier().fit, *corpora["MSRP"][1])[1]
    print(f"Fitting PairClassifier on MSRP: {seconds:.1f} s")
    rows = []
    for corpus, (task, training, test) in corpora.items():
        fitted = {}
        for name, model in contenders(corpus, task):
            seeded = [key for key in model.get_params() if key.endswith("random_state")]
            fitted[name] = [
                clone(model).set_params(**dict.fromkeys(seeded, seed)).fit(*training)
                for seed in range(5)
            ]
            rows.append(row(corpus, name, fitted[name], test))
        rival = "MiniLM cosine" if "MiniLM cosine" in fitted else "tf.idf cosine"
        comparison = compare_pairs(fitted["PairClassifier"][0], fitted[rival][0], *test)
        print(f"{corpus}, PairClassifier against {rival}: {comparison}", flush=True)
    rows += products()
    print(
        markdown_table(
            ["Test set", "System", "Accuracy", "95% interval", "F1", "Calibration error"], rows
        )
    )


if __name__ == "__main__":
    main()
