"""How textsim grows: ``python benchmarks/scale.py [PART]``.

Each part runs in a fresh process. They need MSRP and NLTK's wordnet data; ``vectors`` needs gensim.
"""

import csv
import json
import os
import random
import sys
import tempfile
from pathlib import Path

import numpy as np
from corpora import glosses
from measuring import run_python, timed

import textsim
from textsim._base.cache import clear_caches


def search(folder):
    from sklearn.model_selection import GridSearchCV
    from sklearn.pipeline import make_pipeline, make_union

    X, y = textsim.datasets.load_msrp("train")
    features = make_union(
        textsim.SemanticSimilarity(), textsim.LexicalMatch(), textsim.TfidfCosine()
    )
    pipeline = make_pipeline(features, textsim.VotedPerceptron(voting="averaged"))
    grid = {"n_epochs": [1, 2], "random_state": range(10)}
    textsim.similarity("load the", "artefacts", metric="hybrid")
    matrix, transform = timed(features.fit_transform, X)
    fits = timed(GridSearchCV(pipeline[-1], grid).fit, matrix, y)[1]
    clear_caches()
    searched = GridSearchCV(pipeline, {f"votedperceptron__{k}": v for k, v in grid.items()})
    report("Pipeline", timed(searched.fit, X, y)[1], transform, fits)

    clear_caches()
    model = textsim.PairClassifier(random_state=0).fit(X[:100], y[:100])
    clear_caches()
    transform = timed(model.features_[0].transform, X)[1]
    clear_caches()
    searched = GridSearchCV(model, {f"classifier__{k}": v for k, v in grid.items()})
    first = timed(searched.fit, X, y)[1]
    # With every row known, what is left is the fits: of the learner, and of the folds' weights.
    clear_caches()
    model.features_[0].transform(X)
    report("PairClassifier", first, transform, timed(searched.fit, X, y)[1])


def report(name, total, transform, fits):
    print(
        f"{name}: 20 candidates by 5 folds in {total:.1f} s; the fits alone {fits:.1f} s; one "
        f"transform {transform:.2f} s; so features cost {(total - fits) / transform:.1f} transforms"
    )


def predict(folder):
    texts, rng = glosses(100_000), random.Random(0)
    for size in (30_000, 300_000):
        with (folder / "pairs.csv").open("w", newline="", encoding="utf-8") as stream:
            writer = csv.writer(stream)
            writer.writerow(["text1", "text2"])
            # The numbers make every text distinct, as well as every pair.
            writer.writerows(
                [f"{rng.choice(texts)} {n}", f"{n} {rng.choice(texts)}"] for n in range(size)
            )
        arguments = ("predict", "paraphrase-2", folder / "pairs.csv", "-o", folder / "out.csv")
        _, seconds, peak = run_python("-m", "textsim", *arguments)
        print(f"textsim predict, {size:,} pairs: {seconds:.0f} s, {peak:.0f} MB")


def long(folder):
    from textsim._lexicon.handle import builtin_wordnet

    running = " ".join(first for first, _ in textsim.datasets.load_msrp("train")[0]).split()
    unrepeated = random.Random(0).sample(
        [w for w in builtin_wordnet().lemmas if w.isalpha()], 20_000
    )
    calls = {
        "similarity": "textsim.similarity(*pair)",
        "six metrics": "textsim.SemanticSimilarity(idf=None).transform([pair])",
        "shipped model": "textsim.load_pretrained('paraphrase-2').predict([pair])",
    }
    for kind, words in (("news", running), ("all different", unrepeated)):
        (folder / "pair.json").write_text(
            json.dumps([" ".join(words[n : n + 10_000]) for n in (0, 10_000)])
        )
        for name, call in calls.items():
            code = f"import json, sys, textsim; pair = json.load(open(sys.argv[1])); {call}"
            _, seconds, peak = run_python("-c", code, folder / "pair.json")
            print(
                f"Two texts of 10,000 words ({kind}), {name}: {seconds:.1f} s, {peak:.0f} MB",
                flush=True,
            )


def fit(folder):
    texts, rng = glosses(100_000), random.Random(0)

    def edited(text, changes):
        words = text.split()
        for _ in range(changes):
            words[rng.randrange(len(words))] = rng.choice(rng.choice(texts).split())
        return " ".join(words)

    y = [rng.randrange(2) for _ in texts]
    X = [
        (text, edited(text, rng.randint(1, 3) + 2 * (1 - label)))
        for text, label in zip(texts, y, strict=True)
    ]
    (folder / "fit.json").write_text(json.dumps([X, y]))
    code = "import json, sys, textsim; textsim.PairClassifier().fit(*json.load(open(sys.argv[1])))"
    _, seconds, peak = run_python("-c", code, folder / "fit.json")
    print(f"PairClassifier.fit, 100,000 pairs: {seconds:.0f} s, {peak:.0f} MB")


def words(folder):
    code = """if True:
        import random, string, textsim
        model, rng = textsim.PairClassifier(random_state=0), random.Random(0)
        model.fit(*textsim.datasets.load_rte(1))
        for _ in range(250):
            new = ["".join(rng.choices(string.ascii_lowercase, k=10)) for _ in range(20_000)]
            texts = [" ".join(new[n : n + 10]) for n in range(0, len(new), 10)]
            model.predict(list(zip(texts[::2], texts[1::2])))
    """
    _, seconds, peak = run_python("-c", code)
    print(f"PairClassifier.predict, five million distinct words: {seconds:.0f} s, {peak:.0f} MB")


def vectors(folder):
    rng, path = np.random.default_rng(0), folder / "vectors.txt"
    rows = [" ".join(f"{value:.5f}" for value in rng.normal(0, 0.4, 300)) for _ in range(1000)]
    with path.open("w") as stream:
        stream.write("400000 300\n")
        stream.writelines(f"word{n} {rows[n % 1000]}\n" for n in range(400_000))
    os.environ["TEXTSIM_CACHE"] = str(folder)
    ours = "from textsim import WordVectors as V; load = V.load"
    theirs = "from gensim.models import KeyedVectors as V; load = V.load_word2vec_format"
    for name, setup in (("gensim", theirs), ("textsim", ours), ("textsim, again", ours)):
        code = f"import sys, time; {setup}; t = time.time()\n"
        code += "load(sys.argv[1])['word7']; print(time.time() - t)"
        seconds, _, peak = run_python("-c", code, path)
        print(f"400,000 by 300 (458 MB), {name}: {float(seconds):.2f} s, {peak:.0f} MB in all")


PARTS = {part.__name__: part for part in (search, predict, long, fit, words, vectors)}

if __name__ == "__main__":
    if sys.argv[1:]:
        with tempfile.TemporaryDirectory() as temporary:
            PARTS[sys.argv[1]](Path(temporary))
    else:
        for part in PARTS:
            print(run_python(__file__, part)[0], flush=True)
