"""Overlap weighted by how rare each word, or run of characters, is in the training texts."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from textsim._base.arrays import (
    Array,
    Packing,
    distinct,
    find,
    group_max,
    ranges,
    rank_distinct,
    ratio,
)
from textsim._base.threads import map_in_threads
from textsim._base.validation import Pair
from textsim._measures.surface import Features, character_rows
from textsim._measures.tokens import ngram_hashes
from textsim._scores.rows import chunks_of
from textsim._text.analysis import Analyser

_RUN = 4
_BITS = 32
# In the order of their codes, runs are quickly looked up.
_CODE_AND_SIDE = Packing(31)
_MAX_CODES = 200_000
# So many that their arrays stay in the processor's cache.
_CHARACTERS_AT_ONCE = 100_000


class Items(NamedTuple):
    """The distinct words or runs of each pair: its number, their code, and which texts have it."""

    pairs: Array
    codes: Array
    in_first: Array
    in_second: Array


def commonest(counts: Array) -> Array:
    """Return, in order, the places of the codes worth keeping: the commonest, if seen twice."""
    places = np.sort(np.argsort(-counts, kind="stable")[:_MAX_CODES])
    kept: Array = places[counts[places] > 1]
    return kept


class Rarity(NamedTuple):
    """In how many of the distinct training texts each code stands, if in more than one."""

    codes: Array
    counts: Array
    n_texts: int

    @classmethod
    def of(cls, codes: Array, counts: Array, n_texts: int) -> Self:
        kept = commonest(counts)
        return cls(codes[kept].astype(np.uint32), counts[kept].astype(np.uint32), n_texts)

    def weights(self, items: Items) -> Array:
        codes, places = rank_distinct(items.codes)
        counts = np.append(self.counts, 0)[find(self.codes, codes.astype(np.uint32))][places]
        # A training pair's own texts were counted, so a new pair's must count too.
        counts = np.maximum(counts, 1 + (items.in_first & items.in_second))
        weights: Array = np.log((self.n_texts + 2) / (counts + 0.5))
        return weights


def first_uses(pairs: Sequence[Pair], counts: Array) -> Array:
    """Mark where each distinct text first stands in a pair that counts, a column for each side."""
    sides = np.flatnonzero(counts.repeat(2))[::-1].tolist()
    places = {pairs[side // 2][side % 2]: side for side in sides}
    marks = np.zeros(2 * len(pairs), dtype=bool)
    marks[list(places.values())] = True
    return marks.reshape(-1, 2)


def _uses(items: Items, is_new: Array) -> Array:
    """Return each item's code once for each text that has it and is not a repeat."""
    firsts, seconds = is_new[items.pairs].T
    return np.append(items.codes[items.in_first & firsts], items.codes[items.in_second & seconds])


def learn_word_rarity(words: Items, is_new: Array) -> Rarity:
    return Rarity.of(*np.unique(_uses(words, is_new), return_counts=True), int(is_new.sum()))


def word_overlap(words: Items, rarity: Rarity, n_pairs: int) -> Features:
    weights, is_shared = rarity.weights(words), words.in_first & words.in_second
    shared = weights * is_shared
    lone = [weights * (present & ~is_shared) for present in (words.in_first, words.in_second)]

    def share(power: int) -> Array:
        both, *own = (np.bincount(words.pairs, w**power, n_pairs) for w in (shared, *lone))
        return ratio(both[:, None], both[:, None] + np.column_stack(own))

    return {
        "rare_word_overlap": share(1),
        "rarest_word_overlap": np.sqrt(share(2)),
        "rarest_shared": group_max(words.pairs, shared, n_pairs),
        "rarest_unmatched": np.column_stack([group_max(words.pairs, w, n_pairs) for w in lone]),
    }


def _runs(pairs: Sequence[Pair], analyser: Analyser) -> Items:
    """Return the runs of four characters, with marks and spaces left out."""
    letters = analyser.letters(list(chain.from_iterable(pairs)))
    rows = character_rows([f"  {text} " for text in letters])
    (hashes,), sides = ngram_hashes(rows.values, [_RUN], _BITS), np.arange(len(rows))
    n_runs = np.maximum(rows.lengths - _RUN + 1, 0)
    hashes = hashes.take(ranges(rows.starts, n_runs))
    keys = distinct(_CODE_AND_SIDE.pack(hashes, sides.repeat(n_runs)))
    is_shared = np.append(keys[:-1] ^ keys[1:] == 1, False)[: len(keys)]
    kept = ~np.roll(is_shared, 1)
    codes, sides = _CODE_AND_SIDE.unpack(keys[kept])
    in_first = sides & 1 == 0
    return Items(sides >> 1, codes, in_first, ~in_first | is_shared[kept])


def learn_character_rarity(pairs: Sequence[Pair], analyser: Analyser, is_new: Array) -> Rarity:
    tallies, done = [], 0
    for chunk in chunks_of(pairs):
        tallies.append(np.unique(_uses(_runs(chunk, analyser), is_new[done:]), return_counts=True))
        done += len(chunk)
    codes, counts = map(np.concatenate, zip(*tallies, strict=True))
    codes, places = np.unique(codes, return_inverse=True)
    return Rarity.of(codes, np.bincount(places, counts), int(is_new.sum()))


def character_overlap(pairs: Sequence[Pair], analyser: Analyser, rarity: Rarity) -> Features:
    def cosines(chunk: Sequence[Pair]) -> Array:
        runs = _runs(chunk, analyser)
        squares = rarity.weights(runs) ** 2
        both, first, second = (
            np.bincount(runs.pairs, squares * present, len(chunk))
            for present in (runs.in_first & runs.in_second, runs.in_first, runs.in_second)
        )
        return ratio(both, np.sqrt(first * second))

    chunks = chunks_of(pairs, _CHARACTERS_AT_ONCE)
    return {"rare_character_overlap": np.concatenate([[], *map_in_threads(cosines, chunks)])}
