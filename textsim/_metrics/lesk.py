"""Extended gloss overlap: the cosine between two senses' sets of gloss words."""

import numpy as np

from textsim._base.arrays import (
    Array,
    Packing,
    distinct,
    group_max,
    products,
    run_lengths,
    run_starts,
)
from textsim._metrics.pairs import WordPairs
from textsim._metrics.profiles import Profiles
from textsim._text.corpus import WordTable


class _Glosses:
    """For each gloss word of each word, the senses whose extended gloss has it."""

    def __init__(self, table: WordTable) -> None:
        wordnet = table.wordnet
        self.senses, _ = table.senses
        owners = self.senses.owners()
        ranks = np.arange(len(owners)) - self.senses.starts[owners]
        self.rank_bits = int(self.senses.lengths.max(initial=0)).bit_length()
        word_lemma_rank = Packing(len(wordnet.lemmas).bit_length(), self.rank_bits)
        extended, sources = wordnet.gloss_sources.locate(self.senses.values)
        glosses, places = wordnet.gloss_words.locate(wordnet.gloss_sources.values[sources])
        uses, lemmas = extended.take(glosses), wordnet.gloss_words.values.take(places)
        keys = distinct(word_lemma_rank.pack(owners.take(uses), lemmas, ranks.take(uses)))
        words, lemmas, self.ranks = word_lemma_rank.unpack(keys)
        uses = self.senses.starts.take(words) + self.ranks
        self.sizes = np.bincount(uses, minlength=len(owners)).astype(np.float64)
        self.profiles = Profiles(words, lemmas, len(table), len(wordnet.lemmas))
        self.n_uses = run_lengths(self.profiles.firsts, len(keys))


def lesk(pairs: WordPairs) -> Array:
    glosses = pairs.table.once(_Glosses)
    shared = glosses.profiles.shared(pairs.left, pairs.right)
    firsts, n_uses, bits = glosses.profiles.firsts, glosses.n_uses, glosses.rank_bits
    rows, left, right = products(
        firsts[shared.left], n_uses[shared.left], firsts[shared.right], n_uses[shared.right]
    )
    # A sense pair appears once for each gloss word that the two senses share.
    pair_and_ranks = Packing(bits, bits)
    meetings = np.sort(
        pair_and_ranks.pack(shared.pairs[rows], glosses.ranks[left], glosses.ranks[right])
    )
    starts = run_starts(meetings)
    overlaps = run_lengths(starts, len(meetings))
    owners, left_ranks, right_ranks = pair_and_ranks.unpack(meetings[starts])
    offsets = glosses.senses.starts
    left_sizes = glosses.sizes[offsets[pairs.left][owners] + left_ranks]
    right_sizes = glosses.sizes[offsets[pairs.right][owners] + right_ranks]
    return group_max(owners, overlaps / np.sqrt(left_sizes * right_sizes), len(pairs))
