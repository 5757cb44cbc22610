"""The fast word metrics against loops over NLTK's synsets."""

import functools
import math
import random
from itertools import product

import numpy as np
import pytest

from textsim import Lexicon
from textsim._lexicon.handle import builtin_wordnet
from textsim._metrics.registry import METRICS
from textsim._metrics.words import score_words
from textsim._text.analysis import Analyser

DEPTH = {"n": 19, "v": 13}


def parents(synset):
    return synset.hypernyms() + synset.instance_hypernyms()


@functools.cache
def edges_up(synset):
    edges = {synset: 0}
    queue = [synset]
    for child in queue:
        for parent in parents(child):
            if parent not in edges:
                edges[parent] = edges[child] + 1
                queue.append(parent)
    return edges


@pytest.fixture(scope="module")
def smoothed(wordnet, wordnet_ic):
    """The Brown table, with every sense seen once more."""
    table = wordnet_ic.ic("ic-brown.dat")
    for pos in "nv":
        for synset in wordnet.all_synsets(pos):
            table[pos][0] += 1
            for ancestor in edges_up(synset):
                table[pos][ancestor.offset()] += 1
    return table


@pytest.fixture(scope="module", params="nv")
def sample(request, wordnet):
    """2,000 pairs of distinct words: half at random, half near each other."""
    pos, rng = request.param, random.Random(0)
    words = sorted(
        w for w in wordnet.all_lemma_names(pos) if w.isalpha() and len(wordnet._morphy(w, pos)) == 1
    )
    usable, pairs = set(words), set()
    while len(pairs) < 2000:
        first, second = rng.sample(words, 2)
        if len(pairs) % 2:
            above = rng.choice(sorted(edges_up(rng.choice(wordnet.synsets(first, pos)))))
            second = rng.choice(rng.choice([above, *sorted(above.hyponyms())]).lemma_names())
        if second in usable and first != second:
            pairs.add((first, second))
    return pos, sorted(pairs)


def check(wordnet, sample, metric, of_senses, max_senses=None):
    pos, pairs = sample
    expected = [
        max(
            of_senses(a, b)
            for a, b in product(*(wordnet.synsets(w, pos)[:max_senses] for w in pair))
        )
        for pair in pairs
    ]
    words = [((first, pos), (second, pos)) for first, second in pairs]
    scores = score_words(words, METRICS[metric], Analyser.of(Lexicon(max_senses=max_senses)))
    np.testing.assert_allclose(scores, expected, atol=1e-9)


@pytest.mark.parametrize("max_senses", [None, 2])
def test_path(wordnet, sample, max_senses):
    check(
        wordnet,
        sample,
        "path",
        lambda a, b: a.path_similarity(b, simulate_root=a.pos() == "v"),
        max_senses,
    )


def test_lch(wordnet, sample):
    check(wordnet, sample, "lch", lambda a, b: a.lch_similarity(b) / math.log(2 * DEPTH[a.pos()]))


def test_res(wordnet, sample, smoothed):
    largest = math.log(smoothed[sample[0]][0])
    check(wordnet, sample, "res", lambda a, b: a.res_similarity(b, smoothed) / largest)


def test_lin(wordnet, sample, smoothed):
    check(wordnet, sample, "lin", lambda a, b: a.lin_similarity(b, smoothed))


def test_jcn(wordnet, sample, smoothed):
    # NLTK gives the root, whose IC is 0, a score of 0 with everything.
    pos, pairs = sample
    rootless = pos, [pair for pair in pairs if "entity" not in pair]
    check(wordnet, rootless, "jcn", lambda a, b: 1 / (1 + 1 / a.jcn_similarity(b, smoothed)))


def test_wup(wordnet, sample):
    def longest(synset, below=()):
        above = [longest(p, (*below, synset)) for p in parents(synset) if p not in below]
        return 1 + max(above, default=synset.pos() == "v")

    def wup(a, b):
        up_a, up_b = edges_up(a), edges_up(b)
        meetings = [(longest(s), up_a[s] + up_b[s]) for s in up_a if s in up_b]
        if a.pos() == "v":
            meetings.append((1, max(up_a.values()) + max(up_b.values()) + 2))
        return max(2 * depth / (edges + 2 * depth) for depth, edges in meetings)

    check(wordnet, sample, "wup", wup)


def test_lesk(wordnet, sample):
    compiled = builtin_wordnet()
    numbers = {compiled.sense_name(sense): sense for sense in range(compiled.n_senses)}

    @functools.cache
    def gloss(synset):
        sources = compiled.gloss_sources[numbers[synset.name()]]
        assert sources[0] == numbers[synset.name()]
        return {word for source in sources for word in compiled.gloss_words[source]}

    def lesk(a, b):
        return len(gloss(a) & gloss(b)) / math.sqrt(len(gloss(a)) * len(gloss(b)) or 1)

    check(wordnet, sample, "lesk", lesk)
