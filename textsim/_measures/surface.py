"""Features of the wording alone.

Each group maps a batch to named arrays: one value a pair, or one for each of its two sides.
"""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein
from rapidfuzz.process import cpdist

from textsim._base.arrays import Array, Packing, Ragged, ratio, run_lengths, run_starts
from textsim._lexicon.morphology import CARDINAL, OTHER
from textsim._measures.alignment import PairBatch
from textsim._measures.tokens import Tokens, as_strings, ngram_hashes
from textsim._text.corpus import WordTable
from textsim._text.words import NAME_TAGS

Features = dict[str, Array]

_HASH_BITS = 40
_PAIR_HASH_SIDE = Packing(_HASH_BITS, 1)


def _count_shared(keys: Array, n_pairs: int) -> Array:
    """Count what both sides of each pair have."""
    keys.sort()
    starts = run_starts(keys)
    counts, keys = run_lengths(starts, len(keys)), keys[starts]
    both = (keys[:-1] ^ keys[1:] == 1).nonzero()[0]
    clipped = np.minimum(counts[both], counts[both + 1])
    return np.bincount(_PAIR_HASH_SIDE.unpack(keys[both])[0], clipped, minlength=n_pairs)


def _overlaps(name: str, rows: Ragged, orders: Sequence[int]) -> Features:
    """Return the share of each side's n-grams that the other has too, repeats counted."""
    sides, sizes, features = rows.owners(), rows.lengths.reshape(-1, 2), {}
    numbers = np.arange(len(rows))
    frames = _PAIR_HASH_SIDE.pack(numbers >> 1, 0, numbers & 1).repeat(rows.lengths)
    # A text too short to have an n-gram keeps its overlap at the order below.
    overlap = np.where(sizes.any(axis=1, keepdims=True), 0.0, [1.0, 1.0])
    for n, hashes in zip(orders, ngram_hashes(rows.values, orders, _HASH_BITS), strict=True):
        size = len(hashes)
        keys = _PAIR_HASH_SIDE.pack(0, hashes, 0)
        keys |= frames[:size]
        keys = keys[sides[:size] == sides[n - 1 :]] if n > 1 else keys
        shared = _count_shared(keys, len(sizes))[:, None]
        overlap = np.where(sizes >= n, shared / np.maximum(sizes - n + 1, 1), overlap)
        features[f"{name}_{n}grams"] = overlap
    return features


def _spaced_forms(table: WordTable) -> Array:
    return np.array(["" if w.is_mark else f"{w.form} " for w in table.words], dtype=object)


def _spaced_sizes(table: WordTable) -> Array:
    return np.array([0 if w.is_mark else len(w.form) + 1 for w in table.words], dtype=np.intp)


def _spellings(batch: PairBatch) -> list[str]:
    """Return each side's words without case or marks, with a space around each."""
    forms = batch.table.once(_spaced_forms)
    tokens = batch.once(Tokens).all
    return [" " + "".join(row) for row in tokens.with_values(forms[tokens.values]).tolist()]


def word_ngrams(batch: PairBatch) -> Features:
    return _overlaps("word", batch.once(Tokens).words, (1, 2, 3, 4))


def character_rows(texts: list[str]) -> Ragged:
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), dtype="<u4")
    return Ragged.from_lengths(codes, np.array([*map(len, texts)]))


def character_ngrams(batch: PairBatch) -> Features:
    return _overlaps("character", character_rows(_spellings(batch)), (1, 2, 4))


def sequence(batch: PairBatch) -> Features:
    tokens = batch.once(Tokens)
    rows = as_strings(tokens.words.with_values(tokens.ranks[tokens.is_word]))
    lengths = tokens.words.lengths.reshape(-1, 2)
    common = cpdist(rows[::2], rows[1::2], scorer=LCSseq.similarity)
    edits = cpdist(rows[::2], rows[1::2], scorer=Levenshtein.distance)
    return {
        "common_subsequence": ratio(common[:, None], lengths, empty=1.0),
        "edit_distance": ratio(edits, lengths.max(axis=1)),
    }


def lengths(batch: PairBatch) -> Features:
    tokens = batch.once(Tokens)
    words = tokens.words.lengths.reshape(-1, 2)
    sizes = batch.table.once(_spaced_sizes)[tokens.all.values]
    letters = 1 + np.bincount(tokens.sides, sizes, len(tokens.all)).reshape(-1, 2)
    return {
        "length": np.log1p(np.minimum(words, 100)),
        "length_ratio": ratio(words.min(axis=1), words.max(axis=1), empty=1.0),
        "letter_ratio": ratio(letters.min(axis=1), letters.max(axis=1), empty=1.0),
    }


def damped(counts: Array) -> Array:
    """Let the first few of anything count most, and a great many no more than nine."""
    damped: Array = np.sqrt(np.minimum(counts, 9))
    return damped


def _matching(name: str, tokens: Tokens, chosen: Array) -> Features:
    return {
        f"unmatched_{name}": damped(tokens.count(chosen & tokens.is_unmatched)),
        f"shared_{name}": damped(tokens.count(chosen & ~tokens.is_unmatched).min(axis=1)),
    }


def numbers(batch: PairBatch) -> Features:
    tokens = batch.once(Tokens)
    return _matching("numbers", tokens, tokens.classes == CARDINAL)


def names(batch: PairBatch) -> Features:
    tokens = batch.once(Tokens)
    return _matching("names", tokens, tokens.tagged(NAME_TAGS))


def negation(batch: PairBatch) -> Features:
    tokens = batch.once(Tokens)
    negated = tokens.count(tokens.among(tokens.definitions.negations)) > 0
    return {"only_negated": (negated & ~negated[:, ::-1]).astype(np.float64)}


def small_words(batch: PairBatch) -> Features:
    tokens = batch.once(Tokens)
    unmatched = tokens.is_unmatched & tokens.is_word
    return {
        "unmatched_operators": damped(
            tokens.count(unmatched & tokens.among(tokens.definitions.operators))
        ),
        "unmatched_function_words": damped(tokens.count(unmatched & (tokens.classes == OTHER))),
    }
