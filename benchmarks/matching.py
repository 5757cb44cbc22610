"""How often match and deduplicate are right at their defaults, beside the simplest alternatives.

Needs the corpora, the ``neural`` extra and the wordllama package.
"""

from collections import Counter

import numpy as np
import peers
from corpora import load_products
from sklearn.feature_extraction.text import TfidfVectorizer

import textsim
from textsim._base.display import markdown_table
from textsim.datasets import load_banking77, load_stsb
from textsim.evaluation import evaluate_matches


def catalogues(name, splits=("train", "valid", "test")):
    """Return the left records that have a match, every right record, and the true pairs."""
    X, y = load_products(name, *splits)
    return linked([pair for pair, label in zip(X, y, strict=True) if label], [b for _, b in X])


def translations(language):
    """Return the same for STS-B's pairs that were rated 4 or more."""
    X, y = load_stsb("test", language=language)
    return linked([p for p, rating in zip(X, y, strict=True) if rating >= 4], [b for _, b in X])


def linked(pairs, right):
    lefts, rights = (
        {text: n for n, text in enumerate(dict.fromkeys(texts))}
        for texts in ([a for a, _ in pairs], right)
    )
    return list(lefts), list(rights), [(lefts[a], rights[b]) for a, b in pairs]


def questions():
    (left, asked), (right, known) = load_banking77("test"), load_banking77("train")
    return left, right, np.argwhere(asked[:, None] == known).tolist()


def by_cosine(encode):
    def best(left, right):
        vectors = encode(left + right)
        cosines = vectors[: len(left)] @ vectors[len(left) :].T
        return [(i, j, 1.0) for i, j in enumerate(np.ravel(cosines.argmax(axis=1)).tolist())]

    return best


def top1():
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True)
    systems = {
        "Character tf.idf": by_cosine(characters.fit_transform),
        "WordLlama": by_cosine(peers.wordllama()),
        "all-MiniLM-L6-v2": by_cosine(peers.minilm()),
        "find_duplicates, hybrid": lambda a, b: textsim.find_duplicates(
            a, against=b, top_k=1, metric="hybrid"
        ),
        "match": textsim.match,
        "match, one to one": lambda a, b: textsim.match(a, b, one_to_one=True),
    }
    tasks = {"banking77": questions()} | {n: catalogues(n) for n in ("Abt-Buy", "Amazon-Google")}
    tasks |= {f"STS-B {language}": translations(language) for language in ("en", "de", "zh")}
    rows = [
        [name]
        + [
            ""
            if (name, task) == ("match, one to one", "banking77")
            else f"{100 * evaluate_matches(system(left, right), truth).top1:.1f}"
            for task, (left, right, truth) in tasks.items()
        ]
        for name, system in systems.items()
    ]
    rows.append(["Queries", *(f"{len(left):,}" for left, _, _ in tasks.values())])
    print(markdown_table(["System", *tasks], rows), end="\n\n", flush=True)


def routing():
    """Route banking77's test questions to one question of each intent, with and without labels."""
    (texts, intents), (new, asked) = load_banking77("train"), load_banking77("test")
    order = np.random.default_rng(0).permutation(len(texts))
    texts, intents = np.array(texts, dtype=object)[order], intents[order]
    faq = np.unique(intents, return_index=True)[1]

    def accuracy(pool, model=None):
        rows = textsim.match(new, texts[pool], model=model)
        return f"{100 * sum(asked[i] == intents[pool[j]] for i, j, _ in rows) / len(new):.1f}"

    def trained(rows, answers):
        X, y = (
            list(zip(texts[rows], texts[answers], strict=True)),
            intents[rows] == intents[answers],
        )
        return accuracy(faq, textsim.PairClassifier(random_state=0).fit(X, y))

    print(
        f"No labels: {accuracy(faq)}; the shipped model: {accuracy(faq, textsim.load_pretrained())}"
    )
    table = []
    for size in (200, 2000):
        rows = np.delete(np.arange(len(texts)), faq)[:size]
        own = faq[np.searchsorted(intents[faq], intents[rows])]
        i, j, _ = map(np.array, zip(*textsim.match(texts[rows], texts[faq], top_k=12), strict=True))
        random_pairs = trained(np.tile(rows, 2), np.append(own, np.roll(own, 1)))
        table.append(
            [f"{size:,}", accuracy(np.append(faq, rows)), random_pairs, trained(rows[i], faq[j])]
        )
    header = ["Labelled questions", "As examples", "A model, random pairs", "A model, near misses"]
    print(markdown_table(header, table), end="\n\n", flush=True)


def groups():
    texts, intents = load_banking77("train")
    systems = {
        f"deduplicate, {threshold}": textsim.deduplicate(texts, threshold=threshold).groups
        for threshold in (0.8, 0.7)
    }
    pairs = textsim.find_duplicates(texts, threshold=0.8)
    systems["group_duplicates, 0.8"] = textsim.group_duplicates(pairs)
    rows = []
    for name, found in systems.items():
        size = sum(map(len, found))
        agreeing = sum(Counter(intents[group]).most_common(1)[0][1] for group in found)
        rows.append([name, f"{size:,}", f"{len(found[0]):,}", f"{100 * agreeing / size:.1f}"])
    print(markdown_table(["System", "Texts grouped", "Largest group", "Same intent"], rows))


if __name__ == "__main__":
    top1()
    routing()
    groups()
