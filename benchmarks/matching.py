"""How often match and deduplicate are right at their defaults, beside the simplest alternatives.

``python benchmarks/matching.py [PART]...`` needs the corpora, the ``neural`` extra and wordllama.
"""

import sys
from collections import Counter

import numpy as np
import peers
from corpora import load_names, load_products, load_sites
from sklearn.feature_extraction.text import TfidfVectorizer

import textsim
from textsim._base.display import markdown_table
from textsim.datasets import load_banking77, load_paws, load_stsb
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


def characters():
    runs = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True)
    return by_cosine(runs.fit_transform)


def show(header, rows):
    print(markdown_table(header, rows), end="\n\n", flush=True)


def top1():
    systems = {
        "Character tf.idf": characters(),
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
    show(["System", *tasks], rows)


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

    ready = textsim.load_pretrained("paraphrase-2")
    print(f"No labels: {accuracy(faq)}; paraphrase-2: {accuracy(faq, ready)}")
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
    show(header, table)


def encoders():
    cases = [("all-MiniLM-L6-v2", "banking77", questions())]
    multilingual = "paraphrase-multilingual-MiniLM-L12-v2"
    cases += [(multilingual, f"STS-B {own}", translations(own)) for own in ("de", "zh")]
    rows = [
        [
            model,
            task,
            f"{100 * evaluate_matches(textsim.match(a, b, encoder=model), true).top1:.1f}",
        ]
        for model, task, (a, b, true) in cases
    ]
    show(["Encoder", "Task", "Top-1"], rows)


def names():
    """The settings were chosen on every other set, from the first."""
    sets, rows = list(load_names()), []
    for name, system in {"Character tf.idf": characters(), "match": textsim.match}.items():
        own = np.array([evaluate_matches(system(a, b), truth).top1 for a, b, truth in sets])
        rows.append([name, *(f"{100 * part.mean():.1f}" for part in (own[::2], own[1::2], own))])
    show(["System", "13 sets, chosen on", "12 sets, set aside", "All"], rows)


def pair_figures(groups, truth):
    """Return the precision and the recall of the pairs within some groups."""

    def count(labels):
        return sum(size * (size - 1) / 2 for size in Counter(labels).values())

    right, found = sum(count(truth[g]) for g in groups), sum(count([0] * len(g)) for g in groups)
    return right / found, right / count(truth)


def sites():
    """The settings were chosen on the sites whose number is even."""
    (records, truth), rows = load_sites(), []
    parts = {"Chosen on": truth % 2 == 0, "Set aside": truth % 2 == 1, "All": truth > -1}
    for name, chosen in parts.items():
        own = [records[n] for n in np.flatnonzero(chosen)]
        result = textsim.deduplicate(own)
        accepted = textsim.deduplicate(own, decisions={link[:2]: True for link in result.review})
        figures = (pair_figures(found.groups, truth[chosen]) for found in (result, accepted))
        shown = (f"{precision:.3f}, {recall:.3f}" for precision, recall in figures)
        rows.append([name, f"{len(own):,}", *shown, f"{len(result.review):,}"])
    show(["Sites", "Records", "Merged", "With the review accepted", "Pairs to review"], rows)


def paws():
    X, y = load_paws("test")
    for label, size, kind in ((0, 1000, "differ"), (1, 300, "say the same")):
        pairs = [pair for pair, own in zip(X, y, strict=True) if own == label][:size]
        merged = np.mean([len(textsim.deduplicate(pair).merged) for pair in pairs])
        print(f"Of {size:,} PAWS test pairs that {kind}, {merged:.1%} are merged.", flush=True)


def groups():
    rows = []
    for split in ("train", "test"):
        texts, intents = load_banking77(split)
        systems = {
            "deduplicate": textsim.deduplicate(texts).groups,
            "group_duplicates, 0.8": textsim.group_duplicates(
                textsim.find_duplicates(texts, threshold=0.8)
            ),
        }
        for name, found in systems.items():
            size = sum(map(len, found))
            share = sum(Counter(intents[group]).most_common(1)[0][1] for group in found) / size
            rows.append([name, split, f"{size:,}", f"{len(found[0]):,}", f"{100 * share:.1f}"])
    show(["System", "Split", "Texts grouped", "Largest group", "Same intent"], rows)


PARTS = {part.__name__: part for part in (top1, routing, encoders, names, sites, paws, groups)}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
