"""Choose the thresholds of ``deduplicate``: ``python models/scripts/dedupe_thresholds.py``.

It prints SAME and FOLLOWS for ``_search/sameness.py``, and the least score for review, for
``_search/deduplication.py``. It needs the corpora, reads no test set, and takes about a minute.
Run it again whenever the judge or the rules change.
"""

import sys
from collections import Counter, defaultdict
from importlib import import_module
from itertools import product
from pathlib import Path

import numpy as np

from textsim import deduplicate
from textsim._base.display import markdown_table
from textsim._judge.short import EQUAL, Judge
from textsim._search import sameness
from textsim._search.rarity import scorer_for
from textsim.datasets import load_banking77, load_paws

sys.path += [str(Path(__file__).parents[2] / f) for f in ("benchmarks", "models/scripts/judge")]
written, benchmark = import_module("written"), import_module("matching")

# A firm yes is likelier than not, and passes the default threshold as a score.
SAME, FOLLOWS = (0.8, 0.85, 0.9, 0.95), (0.5, 0.6, 0.7, 0.8, 0.9)
REVIEW = 0.7, 0.75, 0.8, 0.85
# The judge has not learned from so many of PAWS dev's last pairs.
PAWS_APART = 500
# A firm yes merges at most these shares of the pairs that differ, and leaves the groups this pure.
MOST_WRITTEN, MOST_PAWS, LEAST_PURITY = 0.002, 0.015, 0.988
# The pairs for review, if all were accepted, must give groups this precise.
LEAST_PRECISION = 0.98


def merges(texts, judge):
    """Return the pairs that any yes would merge, with the two figures that make a yes firm."""
    found = []
    for i, j, _, reasons in deduplicate(texts).merged:
        pair = sameness.differing_parts((texts[i], texts[j]))
        finding = judge([pair])[0] if "the judge agrees" in reasons else EQUAL
        found.append((i, j, finding.same, min(finding.follows, finding.follows_back)))
    return found


def firm(found, same, follows):
    return [(i, j) for i, j, *own in found if own[0] >= same and own[1] >= follows]


def grouped(pairs, intents):
    """Return the texts in groups, and the share that have their group's commonest intent."""
    groups, heads = defaultdict(set), {}
    for i, j in sorted(pairs, key=max):
        heads[j] = heads.get(i, i)
        groups[heads[j]] |= {i, j}
    size = sum(map(len, groups.values()))
    return size, sum(max(Counter(intents[[*g]]).values()) for g in groups.values()) / max(size, 1)


def firm_yes():
    sameness.SAME = sameness.FOLLOWS = 0
    judge, (texts, intents) = Judge(scorer_for([]).analyser), load_banking77("train")
    lessons = [own for name in written.GROUPED for own in written.grouped(name, apart=True)]
    reordered = list(zip(*load_paws("dev"), strict=True))[-PAWS_APART:]
    differing = (
        [own.pair for own in lessons if own.paraphrase < 0.5],
        [pair for pair, label in reordered if not label],
    )
    wrong = [[link for pair in pairs for link in merges(pair, judge)] for pairs in differing]
    questions, rows, allowed = merges(texts, judge), [], []
    for setting in product(SAME, FOLLOWS):
        counts = [len(firm(found, *setting)) for found in wrong]
        size, purity = grouped(firm(questions, *setting), intents)
        rows.append([*map(str, (*setting, *counts, size)), f"{100 * purity:.2f}"])
        shares = np.divide(counts, [*map(len, differing)])
        if all(shares <= (MOST_WRITTEN, MOST_PAWS)) and purity >= LEAST_PURITY:
            allowed.append((size, setting))
    header = [f"Of {len(differing[0]):,} written", f"Of {len(differing[1]):,} PAWS"]
    print(markdown_table(["SAME", "FOLLOWS", *header, "Grouped", "Same intent"], rows))
    if not allowed:
        sys.exit("No setting is safe enough with this judge.")
    return max(allowed)[1]


def least_score():
    records, truth = benchmark.load_sites()
    records, truth = [records[n] for n in np.flatnonzero(truth % 2 == 0)], truth[truth % 2 == 0]
    for threshold in REVIEW:
        decisions = {link[:2]: True for link in deduplicate(records, threshold=threshold).review}
        groups = deduplicate(records, threshold=threshold, decisions=decisions).groups
        precision, recall = benchmark.pair_figures(groups, truth)
        print(f"From {threshold}, with the review accepted: {precision:.3f}, {recall:.3f}")
        if precision >= LEAST_PRECISION:
            return threshold
    sys.exit("No threshold gives a review that is precise enough.")


if __name__ == "__main__":
    sameness.SAME, sameness.FOLLOWS = firm_yes()
    print(f"SAME, FOLLOWS = {sameness.SAME}, {sameness.FOLLOWS}")
    print(f"_THRESHOLD = {least_score()}")
