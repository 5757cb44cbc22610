"""Extended gloss overlap: the cosine between two senses' sets of gloss words."""

import numpy as np

from textsim._base.arrays import Array, distinct, group_max, products, run_lengths, run_starts
from textsim._metrics.pairs import WordPairs
from textsim._metrics.profiles import Profiles
from textsim._text.corpus import WordTable


class _Glosses:
    """For each gloss word of each word, the senses whose extended gloss has it."""

    def __init__(self, table: WordTable) -> None:
        wordnet = table.lexicon._wordnet
        self.senses, _ = table.senses
        # A key packs a word, a gloss word and the rank of the sense, so that one sort orders all.
        self.rank_bits = int(self.senses.lengths.max(initial=0)).bit_length()
        lemma_bits, owners = len(wordnet.lemmas).bit_length(), self.senses.owners()
        frames = (
            owners << lemma_bits << self.rank_bits
            | np.arange(len(owners)) - self.senses.starts[owners]
        )
        extended, sources = wordnet.gloss_sources.locate(self.senses.values)
        glosses, words = wordnet.gloss_words.locate(wordnet.gloss_sources.values[sources])
        lemmas = wordnet.gloss_words.values.take(words).astype(np.int64)
        keys = distinct(frames[extended].take(glosses) | lemmas << self.rank_bits)
        self.ranks = keys & (1 << self.rank_bits) - 1
        keys >>= self.rank_bits
        uses = self.senses.starts.take(keys >> lemma_bits) + self.ranks
        self.sizes = np.bincount(uses, minlength=len(owners)).astype(np.float64)
        self.profiles = Profiles(
            keys >> lemma_bits, keys & (1 << lemma_bits) - 1, len(table), len(wordnet.lemmas)
        )
        self.n_uses = run_lengths(self.profiles.firsts, len(keys))


def lesk(pairs: WordPairs) -> Array:
    glosses = pairs.table.once(_Glosses)
    shared = glosses.profiles.shared(pairs.left, pairs.right)
    firsts, n_uses, bits = glosses.profiles.firsts, glosses.n_uses, glosses.rank_bits
    rows, left, right = products(
        firsts[shared.left], n_uses[shared.left], firsts[shared.right], n_uses[shared.right]
    )
    # A sense pair appears once for each gloss word that the two senses share.
    meetings = np.sort(
        (shared.pairs[rows] << bits | glosses.ranks[left]) << bits | glosses.ranks[right]
    )
    starts = run_starts(meetings)
    overlaps, meetings = run_lengths(starts, len(meetings)), meetings[starts]
    owners, mask, offsets = meetings >> 2 * bits, (1 << bits) - 1, glosses.senses.starts
    left_sizes = glosses.sizes[offsets[pairs.left][owners] + (meetings >> bits & mask)]
    right_sizes = glosses.sizes[offsets[pairs.right][owners] + (meetings & mask)]
    return group_max(owners, overlaps / np.sqrt(left_sizes * right_sizes), len(pairs))
