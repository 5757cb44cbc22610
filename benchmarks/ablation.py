"""What each group of features adds, by five-fold cross-validation on training sets.

A figure is the rise in log-loss, in thousandths, when the group is left out of the default
features or, for a candidate, the fall when it is added. Positive means useful. The learner is
logistic regression, whose loss is far steadier than a perceptron's accuracy.
"""

import re
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
from corpora import load_products
from measuring import timed
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from tfkld import TfKld

from textsim import PairFeatures, SemanticSimilarity
from textsim._base.display import markdown_table
from textsim._features.default import DIRECTIONS
from textsim._features.engineered import GroupColumns
from textsim._lexicon.handle import builtin_wordnet
from textsim._measures.alignment import PairBatch
from textsim._scores.scorer import combine_sides
from textsim._text.analysis import Analyser
from textsim._text.versions import NEWEST
from textsim.datasets import load_msrp, load_paws, load_rte, load_sick


def training_sets():
    sys.path.append(str(Path(__file__).parents[1] / "models" / "scripts"))
    from generated_pairs import generate

    edits = generate([first for first, _ in load_msrp("train")[0]])
    edits = [pair for pair in edits if pair.entailment is not None]
    rte = [load_rte(n, "dev") for n in (1, 2, 3)]
    sick_pairs, sick_labels = load_sick("train")
    return {
        "MSRP": (*load_msrp("train"), "paraphrase"),
        "RTE 1-3": ([p for X, _ in rte for p in X], np.hstack([y for _, y in rte]), "entailment"),
        "SICK": (sick_pairs, sick_labels == "entailment", "entailment"),
        "PAWS": (*load_paws("dev"), "paraphrase"),
        "Abt-Buy": (*load_products("Abt-Buy", "train"), "paraphrase"),
        "Amazon-Google": (*load_products("Amazon-Google", "train"), "paraphrase"),
        "generated": ([p[:2] for p in edits], [p.entailment for p in edits], "entailment"),
    }


def multiword_entries(X, direction):
    """Count each text's WordNet phrases that the other lacks, and those it has a synonym of."""
    wordnet = builtin_wordnet()

    def senses(form):
        return {sense for entry in wordnet.readings(form) for sense in wordnet.senses[entry]}

    def entries(words):
        phrases = {f"{a.lemma}_{b.lemma}" for a, b in pairwise(words)} & wordnet.lemma_ids.keys()
        return phrases, set().union(*map(senses, phrases | {word.lemma for word in words}))

    rows = []
    for pair in X:
        first, second = map(entries, Analyser.of()(pair))
        lacking = [
            (own[0] - other[0], other[1]) for own, other in ((first, second), (second, first))
        ]
        found = [sum(bool(senses(p) & others) for p in phrases) for phrases, others in lacking]
        rows.append([[len(phrases) for phrases, _ in lacking], found])
    return combine_sides(np.sqrt(rows), direction).reshape(len(X), -1)


def scores_of(*metrics):
    return lambda X, direction: SemanticSimilarity(
        *metrics, direction=direction, idf="builtin"
    ).transform(X)


CANDIDATES = {
    "the paper's six metrics": scores_of(),
    "embedding score": scores_of("embedding"),
    "multi-word entries": multiword_entries,
}


def ablate(X, y, task):
    """Return each group's worth and its seconds. A group pays for what it is the first to need."""
    y, batch, blocks, seconds = np.asarray(y, int), PairBatch.of(X, Analyser.of()), {}, {}
    direction = DIRECTIONS[task]
    for group in NEWEST.surface_groups + NEWEST.alignment_groups + NEWEST.further_groups:
        name = group.replace("_", " ")
        blocks[name], seconds[name] = timed(GroupColumns((group,), direction, None).of_batch, batch)
    for name, compute in CANDIDATES.items():
        blocks[name], seconds[name] = timed(compute, X, direction)
    learned = {
        "rare words": "rare(st)?_(word|shared|unmatched)",
        "rare characters": "rare_character",
    }
    learned |= {"term weights": "term_weights"}
    default = [name for name in [*blocks, *learned] if name not in CANDIDATES]
    worth = dict.fromkeys([*default, *CANDIDATES, "TF-KLD"], 0.0)
    for seen, unseen in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y):
        parts = {name: (block[seen], block[unseen]) for name, block in blocks.items()}
        texts, features, tfkld = (
            [[X[i] for i in rows] for rows in (seen, unseen)],
            PairFeatures(task),
            TfKld(),
        )
        parts["TF-KLD"] = tfkld.fit_transform(texts[0], y[seen]), tfkld.transform(texts[1])
        columns = features.fit_transform(texts[0], y[seen]), features.transform(texts[1])
        for name, pattern in learned.items():
            chosen = [bool(re.match(pattern, c)) for c in features.get_feature_names_out()]
            parts[name] = [matrix[:, chosen] for matrix in columns]
        full = loss([parts[name] for name in default], y[seen], y[unseen])
        for name in worth:
            changed = loss([parts[n] for n in sorted(set(default) ^ {name})], y[seen], y[unseen])
            worth[name] += (changed - full) * (200 if name in default else -200)
    return worth, seconds


def loss(parts, y_seen, y_unseen):
    seen, unseen = map(np.hstack, zip(*parts, strict=True))
    model = make_pipeline(StandardScaler(), LogisticRegression(C=0.05, max_iter=500, tol=1e-5))
    return log_loss(y_unseen, model.fit(seen, y_seen).predict_proba(unseen))


def main():
    PairFeatures().fit_transform([("a", "b")] * 4, [0, 0, 1, 1])  # loads the artefacts
    sets = training_sets()
    results = [ablate(*data) for data in sets.values()]
    per_pair = {name: f"{1e6 * s / len(sets['MSRP'][0]):.0f}" for name, s in results[0][1].items()}
    rows = [
        [name, *(f"{worth[name]:+.1f}" for worth, _ in results), per_pair.get(name, "")]
        for name in results[0][0]
    ]
    print(markdown_table(["Group", *sets, "Microseconds an MSRP pair"], rows))


if __name__ == "__main__":
    main()
