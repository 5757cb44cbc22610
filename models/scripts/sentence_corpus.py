"""The texts that the sentence vectors are distilled on. All of them allow commercial use.

Needs NLTK's wordnet and masc_tagged data, and the corpora in TEXTSIM_DATA.
"""

import csv
import json
import os
import re
from itertools import chain
from pathlib import Path

from nltk.corpus import masc_tagged, wordnet
from nltk.tokenize import TreebankWordDetokenizer

from textsim._text.spelling import letters_only
from textsim.datasets import load_msrp, load_paws, load_rte, load_sick

DATA = Path(os.environ["TEXTSIM_DATA"])
MOST_WORDS = 40


def cells(pattern, *columns, **dialect):
    paths = sorted(DATA.glob(pattern))
    assert paths, f"{DATA} has no {pattern}"
    for path in paths:
        with path.open(encoding="utf-8", newline="") as stream:
            yield from (row[c] for row in csv.DictReader(stream, **dialect) for c in columns)


def nli(pattern):
    return cells(pattern, "sentence1", "sentence2", delimiter="\t", quoting=csv.QUOTE_NONE)


def masc(*, held_out):
    """Return the sentences of the tagger's training documents, or of the others."""
    names = [
        n for i, n in enumerate(sorted(masc_tagged.fileids())) if (i % 10 in (3, 7)) == held_out
    ]
    return map(TreebankWordDetokenizer().detokenize, masc_tagged.sents(names))


def forbidden():
    """Yield every sentence of STS-B, MSRP, SICK and RTE, and of any development or test set."""
    corpora = [load_msrp("train"), load_msrp("test"), load_sick("train"), load_sick("trial")]
    corpora += [load_rte(n, split) for n in (1, 2, 3) for split in ("dev", "test")]
    corpora += [load_paws("dev"), load_paws("test")]
    for X, _ in corpora:
        for text in chain.from_iterable(X):
            yield from (text, *re.split(r"(?<=[.?!]) ", text))
    yield from cells("stsb/stsb-en-*.csv", "a", "b", fieldnames="abc")
    yield from chain(nli("wiki-nli/*/val.tsv"), nli("counterfactual-nli/[dt]e*.tsv"))
    yield from chain(cells("banking77/test.csv", "text"), masc(held_out=True))
    for line in (DATA / "wice" / "dev.jsonl").read_text(encoding="utf-8").splitlines():
        claim = json.loads(line)
        yield from (claim["claim"], *claim["evidence"])


def sources():
    """Return each source's distinct texts, without any that has the letters of a forbidden one."""
    synsets = list(wordnet.all_synsets())
    found = {
        "WordNet examples": (example for synset in synsets for example in synset.examples()),
        "WordNet definitions": (
            f"{synset.lemma_names()[0].replace('_', ' ')}: " * (n % 2) + synset.definition()
            for n, synset in enumerate(synsets)
        ),
        "MASC": masc(held_out=False),
        "Wikipedia NLI": nli("wiki-nli/*/train.tsv"),
        "Counterfactual NLI": nli("counterfactual-nli/train.tsv"),
        "banking77": cells("banking77/train.csv", "text"),
    }
    seen, kept = {"", *map(letters_only, forbidden())}, {}
    for name, texts in found.items():
        kept[name] = []
        for text in texts:
            words, letters = text.split(), letters_only(text)
            if letters not in seen and len(words) <= MOST_WORDS:
                seen.add(letters)
                kept[name].append(" ".join(words))
    return kept
