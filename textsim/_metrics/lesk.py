"""Extended gloss overlap: the cosine between two senses' sets of gloss words."""

import numpy as np

from textsim._arrays import Array, distinct, group_max, products, run_lengths, run_starts
from textsim._metrics.pairs import WordPairs
from textsim._metrics.profiles import Profiles
from textsim._text.corpus import WordTable


class _Glosses:
    """For each gloss word of each word, the senses whose extended gloss has it."""

    def __init__(self, table: WordTable) -> None:
        wordnet = table.lexicon._wordnet
        senses, _ = table.senses
        extended, sources = wordnet.gloss_sources.locate(senses.values)
        glosses, words = wordnet.gloss_words.locate(wordnet.gloss_sources.values[sources])
        shift = len(wordnet.lemmas).bit_length()
        keys = distinct(extended[glosses] << shift | wordnet.gloss_words.values[words])
        uses, lemmas = keys >> shift, keys & ((1 << shift) - 1)
        self.sizes = np.bincount(uses, minlength=len(senses.values)).astype(np.float64)
        self.profiles = Profiles(senses.owners()[uses], lemmas, len(table), len(wordnet.lemmas))
        self.uses = uses[self.profiles.order]
        self.n_uses = run_lengths(self.profiles.firsts, len(uses))


def lesk(pairs: WordPairs) -> Array:
    glosses = pairs.table.once(_Glosses)
    shared = glosses.profiles.shared(pairs.left, pairs.right)
    firsts, n_uses = glosses.profiles.firsts, glosses.n_uses
    rows, left, right = products(
        firsts[shared.left], n_uses[shared.left], firsts[shared.right], n_uses[shared.right]
    )
    # A sense pair appears once for each gloss word that the two senses share.
    senses, _ = pairs.table.senses
    bits = int(senses.lengths.max(initial=0)).bit_length()
    ranks = (np.arange(len(senses.values)) - senses.starts[senses.owners()])[glosses.uses]
    meetings = np.sort((shared.pairs[rows] << bits | ranks[left]) << bits | ranks[right])
    starts = run_starts(meetings)
    overlaps, meetings = run_lengths(starts, len(meetings)), meetings[starts]
    owners, mask = meetings >> 2 * bits, (1 << bits) - 1
    left_sizes = glosses.sizes[senses.starts[pairs.left][owners] + (meetings >> bits & mask)]
    right_sizes = glosses.sizes[senses.starts[pairs.right][owners] + (meetings & mask)]
    return group_max(owners, overlaps / np.sqrt(left_sizes * right_sizes), len(pairs))
