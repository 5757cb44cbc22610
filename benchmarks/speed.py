"""textsim beside the alternatives, on MSRP pairs that no cache has seen.

Each system runs in fresh processes, in turn, and the median of the rounds is shown. Needs NLTK's
wordnet, wordnet_ic and English tagger data, the ``neural`` extra and the wordllama package.
"""

import functools
import json
import statistics
import sys
import tempfile
from pathlib import Path

import peers
from measuring import run_python, timed
from peers import cosine_of

ROUNDS = 3
WARM_UP = [("A dog barked at the postman.", "The mail carrier heard a hound.")]


def nltk_loop(folder):
    """The paper's score for the five metrics that NLTK has, each word pair scored once."""
    from nltk import pos_tag
    from nltk.corpus import wordnet, wordnet_ic
    from nltk.tokenize import TreebankWordTokenizer

    ic, classes = (
        wordnet_ic.ic("ic-brown.dat"),
        {"NN": "n", "VB": "v", "JJ": "a", "RB": "r", "CD": "c"},
    )

    @functools.cache
    def word_scores(first, second, pos):
        scores = [
            (
                a.lch_similarity(b),
                a.wup_similarity(b),
                a.res_similarity(b, ic),
                a.lin_similarity(b, ic),
                a.jcn_similarity(b, ic),
            )
            for a in wordnet.synsets(first, pos)
            for b in wordnet.synsets(second, pos)
        ]
        return [max(column) for column in zip(*scores, [0] * 5, strict=True)]

    def words(text):
        tagged = pos_tag(TreebankWordTokenizer().tokenize(text))
        return [(word.lower(), classes[tag[:2]]) for word, tag in tagged if tag[:2] in classes]

    def best(word, pos, others):
        if (word, pos) in others:
            return [1] * 5
        rows = [word_scores(*sorted((word, o)), pos) for o, p in others if p == pos and p in "nv"]
        return [max(column) for column in zip(*rows, [0] * 5, strict=True)]

    def score(pair):
        first, second = map(words, pair)
        return [[best(*word, b) for word in a] for a, b in ((first, second), (second, first))]

    return lambda pairs: list(map(score, pairs))


def sklearn_tfidf(folder):
    import joblib

    vectorizer = joblib.load(folder / "tfidf.joblib")

    def score(pairs):
        first, second = map(vectorizer.transform, zip(*pairs, strict=True))
        return first.multiply(second).sum(axis=1)

    return score


def minilm(folder):
    return cosine_of(peers.minilm())


def wordllama(folder):
    return cosine_of(peers.wordllama())


def sentence_vectors(folder):
    import textsim

    return cosine_of(textsim.SentenceVectors().transform)


def cross_encoder(folder):
    from sentence_transformers import CrossEncoder

    return CrossEncoder("cross-encoder/nli-deberta-v3-xsmall", device="cpu").predict


def saved(name, method):
    def load(folder):
        import textsim

        return getattr(textsim.load(folder / name), method)

    return load


# How to start each system, and how many pairs and rounds it can afford.
SYSTEMS = {
    "NLTK loop, five metrics": (nltk_loop, 160, 1),
    "The small NLI network in sentence-transformers": (cross_encoder, 320, ROUNDS),
    "MiniLM cosine": (minilm, 800, ROUNDS),
    "WordLlama cosine": (wordllama, 5500, ROUNDS),
    "SentenceVectors cosine": (sentence_vectors, 5500, ROUNDS),
    "scikit-learn tf.idf cosine": (sklearn_tfidf, 5500, ROUNDS),
    "SemanticSimilarity, six metrics": (saved("six", "transform"), 5500, ROUNDS),
    "SemanticSimilarity, meaning": (saved("meaning", "transform"), 5500, ROUNDS),
    "PairClassifier.predict": (saved("classifier", "predict"), 5500, ROUNDS),
    "The judge's similarity": (saved("similarity", "predict"), 320, ROUNDS),
    "PairClassifier(neural=True).predict": (saved("neural", "predict"), 320, ROUNDS),
    "CrossEncoderClassifier.predict": (saved("network", "predict"), 320, ROUNDS),
    "Cascade, share=0.3": (saved("cascade", "predict"), 800, ROUNDS),
}


def measure(name, folder, mode):
    start, n_pairs, _ = SYSTEMS[name]
    score = start(Path(folder))
    score(WARM_UP)
    if mode == "throughput":
        pairs = list(map(tuple, json.loads((Path(folder) / "pairs.json").read_bytes())))
        seconds = timed(score, pairs[:n_pairs])[1]
        singles = [timed(score, [pair])[1] for pair in pairs[-n_pairs // 20 :]]
        print(n_pairs / seconds, statistics.median(singles))


def prepare(folder):
    import joblib
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.frozen import FrozenEstimator

    import textsim

    X, y = textsim.datasets.load_msrp("train")
    (folder / "pairs.json").write_text(json.dumps(textsim.datasets.load_msrp("test")[0] + X))
    joblib.dump(
        TfidfVectorizer().fit([text for pair in X for text in pair]), folder / "tfidf.joblib"
    )
    textsim.save(textsim.SemanticSimilarity().fit(X), folder / "six")
    textsim.save(textsim.SemanticSimilarity("meaning", idf="builtin"), folder / "meaning")
    textsim.save(textsim.PairClassifier(random_state=0).fit(X, y), folder / "classifier")
    textsim.save(textsim.load_pretrained("similarity"), folder / "similarity")
    # Their time goes to the networks, whatever they were trained on.
    textsim.save(textsim.PairClassifier(neural=True).fit(X[:50], y[:50]), folder / "neural")
    network = textsim.CrossEncoderClassifier(n_epochs=1, random_state=0).fit(X[:24], y[:24])
    textsim.save(network, folder / "network")
    cascade = textsim.CascadeClassifier(textsim.PairClassifier(), FrozenEstimator(network))
    textsim.save(cascade.set_params(random_state=0).fit(X[24:], y[24:]), folder / "cascade")


def main():
    from textsim._base.display import markdown_table

    runs, imports = {name: [] for name in SYSTEMS}, []
    with tempfile.TemporaryDirectory() as folder:
        prepare(Path(folder))
        for round_ in range(ROUNDS):
            imports.append(run_python("-c", "import sklearn.pipeline, sklearn.linear_model")[1])
            for name in (name for name, (*_, rounds) in SYSTEMS.items() if round_ < rounds):
                output, _, peak = run_python(__file__, name, folder, "throughput")
                cold = run_python(__file__, name, folder, "start")[1]
                runs[name].append((*map(float, output.split()), cold, peak))
    medians = {
        name: list(map(statistics.median, zip(*rows, strict=True))) for name, rows in runs.items()
    }
    nltk, encoder = (medians[name][0] for name in ("NLTK loop, five metrics", "MiniLM cosine"))
    baseline = statistics.median(imports)
    header = [
        "System",
        "Pairs a second",
        "x NLTK",
        "x MiniLM",
        "One pair, ms",
        "Cold start, s",
        "x import",
        "Peak MB",
    ]
    rows = [
        [
            name,
            f"{rate:,.1f}",
            f"{rate / nltk:,.0f}",
            f"{rate / encoder:.2f}",
            f"{1000 * single:.1f}",
            f"{cold:.2f}",
            f"{cold / baseline:.2f}",
            f"{peak:.0f}",
        ]
        for name, (rate, single, cold, peak) in medians.items()
    ]
    print(markdown_table(header, rows))
    print(f"\nImporting sklearn.pipeline and sklearn.linear_model: {baseline:.2f} s")


if __name__ == "__main__":
    measure(*sys.argv[1:]) if sys.argv[1:] else main()
