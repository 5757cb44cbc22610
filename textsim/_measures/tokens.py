"""The tokens of a batch of pairs, end to end, for features that look at every token."""

from collections.abc import Collection, Iterator
from itertools import pairwise

import numpy as np

from textsim._base.arrays import (
    Array,
    Packing,
    Ragged,
    cell_numbers,
    distinct,
    find,
    rank_distinct,
    renumber,
    run_lengths,
    sort_into_runs,
)
from textsim._lexicon.morphology import CARDINAL
from textsim._measures.alignment import PairBatch
from textsim._text.corpus import WordTable
from textsim._text.words import codes_of

_OWNER_AND_CODE = Packing(32)
_MIX = np.uint64(0x9E3779B97F4A7C15)


def joint_code(*parts: Array) -> Array:
    """Return one 32-bit code for several, in their order."""
    mixed = np.zeros(len(parts[0]), dtype=np.uint64)
    for part in parts:
        mixed = ((mixed ^ mixed >> np.uint64(29)) + part.astype(np.uint64) + np.uint64(1)) * _MIX
    return (mixed >> np.uint64(32)).astype(np.int64)


def ngram_hashes(values: Array, orders: Collection[int], bits: int) -> Iterator[Array]:
    """Yield the hash of the n-gram that starts at each position, for each n in rising order."""
    values = values.astype(np.uint64)
    values += np.uint64(1)
    hashes = values * _MIX
    for n in range(1, max(orders) + 1):
        if n > 1:
            hashes = hashes[:-1]
            hashes ^= hashes >> np.uint64(29)
            hashes += values[n - 1 :]
            hashes *= _MIX
        if n in orders:
            yield (hashes >> np.uint64(64 - bits)).view(np.int64)


def as_strings(rows: Ragged) -> list[str]:
    """Spell each row of ranks with a character for each rank, in their order.

    RapidFuzz reads strings faster than lists, and the garbage collector passes them by.
    """
    letters = renumber(rows.values, int(rows.values.max(initial=0)) + 1)[1].astype("<u4")
    text = letters.tobytes().decode("utf-32-le", "surrogatepass")
    return [text[start:stop] for start, stop in pairwise([*rows.starts.tolist(), len(text)])]


def _ranked_codes(table: WordTable) -> tuple[Array, Array, Array]:
    """Return the sorted codes, and the places among them of each word's lemma and key."""
    lemmas, rows = table.distinct_lemmas
    codes, ranks = rank_distinct(codes_of(lemmas + [p.key for p in table.phrases.values()]))
    keys = ranks[rows]
    keys[list(table.phrases)] = ranks[len(lemmas) :]
    return codes, ranks[rows], keys


class Tokens:
    """Each token's side, lemma code and class, and its first equal in the other text.

    ``chosen`` tokens are given by their places in order or, for counting, also by a mask.
    """

    def __init__(self, batch: PairBatch) -> None:
        table = self._table = batch.table
        self.definitions = table.definitions
        self.all = batch.corpus.tokens.take(batch.texts)
        self.sides = self.all.owners()
        self.is_word = ~table.is_mark[self.all.values]
        self.classes = table.classes[self.all.values]
        codes, lemma_ranks, key_ranks = table.once(_ranked_codes)
        # Ranks stand in the order of the codes, but are small.
        self.ranks, keys = lemma_ranks[self.all.values], key_ranks[self.all.values]
        # The code of each token's phrase, or else of its lemma.
        self.lemmas, self.keys = codes[self.ranks], codes[keys]
        if table.phrases:
            recoded = self._respelt_phrases()
            self.lemmas[recoded], self.ranks[recoded] = self.keys[recoded], keys[recoded]
        self.words = Ragged.from_owners(
            self.lemmas[self.is_word], self.sides[self.is_word], len(self.all)
        )
        # The uses of a lemma in the two texts of a pair sort side by side.
        uses = 2 * cell_numbers(self.sides >> 1, self.ranks, len(codes)) + (self.sides & 1)
        order, starts = sort_into_runs(uses)
        firsts, partners = order[starts], np.full(len(starts), -1)
        shared = (uses[firsts[:-1]] ^ uses[firsts[1:]] == 1).nonzero()[0]
        partners[shared], partners[shared + 1] = firsts[shared + 1], firsts[shared]
        self.partners = np.empty(len(order), dtype=np.intp)
        self.partners[order] = partners.repeat(run_lengths(starts, len(order)))
        self.is_unmatched = self.partners < 0
        # The first use of each lemma in each text.
        self.distinct = np.sort(firsts)

    def _respelt_phrases(self) -> Array:
        """Return the words that take their phrase's code: the other text says it in other words.

        A bound number takes it too, unless the other text has its phrase or the bare number.
        """
        pairs, in_phrase = self.sides // 2, self.keys != self.lemmas
        is_involved = np.bincount(pairs[in_phrase], minlength=len(self.all))[pairs] > 0
        near = np.flatnonzero(is_involved & self.is_word)
        chosen = np.flatnonzero(in_phrase)
        is_shared = self.in_other(self.keys, chosen, near)
        shared, lone = chosen[is_shared], chosen[~is_shared]
        respelt = shared[~self.in_other(self.lemmas, shared, near)]
        phrases = _OWNER_AND_CODE.pack(pairs, self.keys)
        shared = shared[find(distinct(phrases[respelt]), phrases[shared]) >= 0]
        is_bound = self._table.is_bound[self.all.values] & (self.classes == CARDINAL)
        lone = lone[is_bound[lone]]
        lone = lone[~self.in_other(self.lemmas, lone, near[~is_bound[near]])]
        return np.concatenate([shared, lone])

    def in_other(self, codes: Array, chosen: Array, among: Array | None = None) -> Array:
        """Say of each chosen token whether the other text has its code, on a token ``among``."""
        if not len(chosen):
            return np.zeros(0, dtype=bool)
        among = chosen if among is None else among
        present = distinct(_OWNER_AND_CODE.pack(self.sides[among], codes[among]))
        return find(present, _OWNER_AND_CODE.pack(self.sides[chosen] ^ 1, codes[chosen])) >= 0

    def equal_in_other(self, codes: Array, chosen: Array) -> Array:
        """Return, for each chosen token, the first in the other text with its code, or -1."""
        firsts = self.firsts(codes, chosen)
        present = _OWNER_AND_CODE.pack(self.sides[firsts], codes[firsts])
        places = find(present, _OWNER_AND_CODE.pack(self.sides[chosen] ^ 1, codes[chosen]))
        return np.where(places < 0, -1, firsts[places])

    def firsts(self, codes: Array, chosen: Array) -> Array:
        """Return the first chosen token with each code in each text, by side and code."""
        order, starts = sort_into_runs(_OWNER_AND_CODE.pack(self.sides[chosen], codes[chosen]))
        firsts: Array = chosen[order[starts]]
        return firsts

    def before(self, codes: Array) -> Array:
        """Return the code of the token before each one, or 0 at the start of a text."""
        shifted = np.concatenate([codes[-1:], codes[:-1]])
        shifted[self.all.starts[self.all.lengths > 0]] = 0
        return shifted

    def after(self, codes: Array) -> Array:
        """Return the code of the token after each one, or 0 at the end of a text."""
        shifted = np.concatenate([codes[1:], codes[:1]])
        shifted[(self.all.starts + self.all.lengths - 1)[self.all.lengths > 0]] = 0
        return shifted

    def among(self, lemmas: Collection[str]) -> Array:
        marks: Array = (self._table.places_in("lemma", lemmas) >= 0)[self.all.values]
        return marks

    def tagged(self, tags: Collection[str]) -> Array:
        marks: Array = (self._table.places_in("tag", tags) >= 0)[self.all.values]
        return marks

    def count(self, chosen: Array) -> Array:
        """Count the chosen tokens, in one row a pair and one column a side."""
        return np.bincount(self.sides[chosen], minlength=len(self.all)).reshape(-1, 2)

    def occurs(self, chosen: Array) -> Array:
        """Say of each pair whether it has a chosen token."""
        return np.bincount(self.sides[chosen] // 2, minlength=len(self.all) // 2) > 0

    def latest(self, chosen: Array) -> Array:
        """Return, for each token, the last chosen token up to it in its text, or -1."""
        latest = np.maximum.accumulate(np.where(chosen, np.arange(len(chosen)), -1))
        return np.where(latest >= self.all.starts[self.sides], latest, -1)
