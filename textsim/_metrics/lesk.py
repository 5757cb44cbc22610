"""Extended gloss overlap: the cosine between two senses' sets of gloss words."""

import numpy as np

from textsim._base.arrays import (
    Array,
    Packing,
    Ragged,
    distinct,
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
        wordnet, (senses, _) = table.wordnet, table.senses
        owners = senses.owners()
        ranks = np.arange(len(owners)) - senses.starts[owners]
        word_lemma_rank = Packing(
            len(wordnet.lemmas).bit_length(), int(senses.lengths.max(initial=0)).bit_length()
        )
        extended, sources = wordnet.gloss_sources.locate(senses.values)
        glosses = wordnet.gloss_words.take(wordnet.gloss_sources.values[sources])
        keys = word_lemma_rank.pack(0, glosses.values.astype(np.int64), 0)
        keys |= word_lemma_rank.pack(owners, 0, ranks)[extended].repeat(glosses.lengths)
        words, lemmas, uses = word_lemma_rank.unpack(distinct(keys))
        uses += senses.starts.take(words)
        self.sizes = np.bincount(uses, minlength=len(owners)).astype(np.float64)
        self.profiles = Profiles(words, lemmas, len(table), len(wordnet.lemmas))
        firsts = self.profiles.firsts
        # The senses of each slot.
        self.uses = Ragged(uses, run_lengths(firsts, len(uses)), firsts)


def lesk(pairs: WordPairs) -> Array:
    glosses, best = pairs.table.once(_Glosses), np.zeros(len(pairs))
    uses, bits = glosses.uses, len(glosses.sizes).bit_length()
    pair_and_senses = Packing(bits, bits)
    for shared in glosses.profiles.shared_in_blocks(pairs.left, pairs.right):
        rows, left, right = products(
            uses.starts[shared.left],
            uses.lengths[shared.left],
            uses.starts[shared.right],
            uses.lengths[shared.right],
        )
        # A sense pair appears once for each gloss word that the two senses share.
        meetings = pair_and_senses.pack(shared.pairs[rows], uses.values[left], uses.values[right])
        meetings.sort()
        starts = run_starts(meetings)
        owners, left, right = pair_and_senses.unpack(meetings[starts])
        sizes = glosses.sizes[left] * glosses.sizes[right]
        np.maximum.at(best, owners, run_lengths(starts, len(meetings)) / np.sqrt(sizes))
    return best
