"""Features of what decides in titles and records: codes, amounts, and the opening words."""

import math
import re
from itertools import groupby
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz

from textsim._base.arrays import Array, Ragged, group_max, products, ratio
from textsim._lexicon.morphology import CARDINAL
from textsim._measures.alignment import PairBatch
from textsim._measures.surface import Features, damped
from textsim._measures.tokens import Tokens
from textsim._text.codes import is_code
from textsim._text.corpus import WordTable
from textsim._text.units import CURRENCIES
from textsim._text.words import Phrase, Word, codes_of

# Of a long text's codes and numbers, only the first are compared with one another.
_MOST_COMPARED = 20
_MOST_SOUGHT = 100
_DIGITS_IN_A_CODE = 5
_SHORTEST_NEAR_CODE = 4
_NUMBER = re.compile(r"-?[0-9]{1,30}(?:\.[0-9]+)?")
_MONEY = frozenset(unit.base for unit in CURRENCIES.values())
# The gaps of a pair that has nothing to compare: about the usual ones.
_USUAL_GAP, _USUAL_PRICE_GAP = 0.5, 0.6
_DECAY = 0.8


def code_in(word: Word) -> str:
    if word.phrase and word.phrase.kind == "code":
        return word.phrase.key
    if word.text.isalpha():
        return ""
    is_long_number = word.text.isdigit() and len(word.text) >= _DIGITS_IN_A_CODE
    return word.form if is_long_number or is_code(word.form) else ""


def _found_in(letters: str, codes: list[str]) -> list[str]:
    if len(codes) <= _MOST_SOUGHT:
        return [code for code in codes if code in letters]
    # One pass over a long list finds all the codes of one length.
    found = set()
    for size, alike in groupby(sorted(codes, key=len), len):
        if len(wanted := set(alike)) <= _MOST_SOUGHT:
            found.update(_found_in(letters, list(wanted)))
        else:
            found |= wanted.intersection(letters[n : n + size] for n in range(len(letters)))
    return [code for code in codes if code in found]


def _against(own: list[str], others: list[str], letters: str) -> tuple[float, ...]:
    found = _found_in(letters, own)
    near = (
        fuzz.ratio(code, other) / 100
        for code in own[:_MOST_COMPARED]
        if len(code) >= _SHORTEST_NEAR_CODE
        for other in others[:_MOST_COMPARED]
    )
    return (
        len(own) - len(found),
        len(found),
        max(map(len, found), default=0),
        1 if own[0] in found else -1,
        max(near, default=0),
    )


class CodeMatches(NamedTuple):
    """Which tokens are codes, and for each side how its codes fare in the other text."""

    is_code: Array
    n_missing: Array
    n_found: Array
    longest_found: Array
    # 1 or -1, and 0 for a text without a code.
    first_found: Array
    nearest: Array


def _codes_in(table: WordTable) -> tuple[Array, Array]:
    """Return the letters of each word's code, and whether it has one."""
    spellings = np.array([*map(code_in, table.words)], dtype=object)
    is_listed = spellings.astype(bool)
    spellings[is_listed] = table.analyser.letters(spellings[is_listed].tolist())
    return spellings, is_listed


def code_matches(batch: PairBatch) -> CodeMatches:
    """Look for each code in the other text, with marks and spaces left out of both."""
    tokens, letters_of = batch.once(Tokens), batch.table.analyser.letters
    spellings, is_listed = batch.table.once(_codes_in)
    chosen = is_listed[tokens.all.values]
    rows = Ragged.from_owners(
        spellings[tokens.all.values[chosen]], tokens.sides[chosen], len(tokens.all)
    )
    sides = np.flatnonzero(rows.lengths)
    listed = {side: list(dict.fromkeys(rows[side])) for side in sides.tolist()}
    others = letters_of([batch.corpus.texts[text] for text in batch.texts[sides ^ 1].tolist()])
    values = np.zeros((len(rows), 5))
    for side, letters in zip(sides.tolist(), others, strict=True):
        values[side] = _against(listed[side], listed.get(side ^ 1, []), letters)
    return CodeMatches(chosen, *values.T)


def codes(batch: PairBatch) -> Features:
    missing, found, longest, first, nearest = np.reshape(batch.once(code_matches)[1:], (5, -1, 2))
    return {
        "unmatched_codes": damped(missing),
        "found_codes": damped(found),
        "longest_found_code": np.log1p(longest),
        "first_code_found": first,
        "nearest_code": nearest.max(axis=1),
    }


def _measure_of(phrase: Phrase | None) -> str:
    """Return the base unit of an amount, or "date" or "time"; or nothing."""
    if phrase is None or phrase.kind not in ("amount", "date", "time"):
        return ""
    return phrase.key.partition(" ")[2] or phrase.kind


def _measure_codes(table: WordTable) -> Array:
    codes = np.zeros(len(table), dtype=np.int64)
    # The code of nothing is 0.
    codes[list(table.phrases)] = codes_of([*map(_measure_of, table.phrases.values())])
    return codes


def _measures(batch: PairBatch) -> tuple[Array, Array, Array]:
    """Return the code of each token's measure, and the places of those that agree and differ."""
    tokens = batch.once(Tokens)
    kinds = batch.table.once(_measure_codes)[tokens.all.values]
    chosen = np.flatnonzero(kinds)
    agrees = tokens.in_other(tokens.keys, chosen)
    return kinds, chosen[agrees], chosen[~agrees]


def conflicting_amounts(batch: PairBatch) -> Array:
    """Return the places of amounts, dates and times of which the other text gives another."""
    kinds, _, differing = batch.once(_measures)
    conflicts: Array = differing[batch.once(Tokens).in_other(kinds, differing)]
    return conflicts


def amounts(batch: PairBatch) -> Features:
    tokens, (kinds, agreeing, _) = batch.once(Tokens), batch.once(_measures)
    counted = {
        "conflicting_amounts": tokens.firsts(kinds, batch.once(conflicting_amounts)),
        "shared_amounts": tokens.firsts(tokens.keys, agreeing),
    }
    return {name: damped(tokens.count(places)[:, 0]) for name, places in counted.items()}


def _numbers(table: WordTable) -> tuple[Array, Array]:
    """Return each word's value or NaN, and whether it may be a price."""
    values, is_price = np.full(len(table), math.nan), np.zeros(len(table), dtype=bool)
    for row in np.flatnonzero(table.classes == CARDINAL).tolist():
        word = table.words[row]
        if _NUMBER.fullmatch(word.lemma) and not code_in(word):
            values[row] = float(word.lemma)
            is_price[row] = "." in word.text or _measure_of(word.phrase) in _MONEY
    return values, is_price & (values > 0)


def number_gaps(batch: PairBatch) -> Features:
    """Measure how far apart unequal numbers are: the closest two, and the last that are prices."""
    tokens = batch.once(Tokens)
    values, is_price = (column[tokens.all.values] for column in batch.table.once(_numbers))

    odd = ~np.isnan(values) & tokens.is_unmatched
    rows = Ragged.from_owners(values[odd], tokens.sides[odd], len(tokens.all))
    sizes = np.minimum(rows.lengths, _MOST_COMPARED)
    pairs, left, right = products(rows.starts[::2], sizes[::2], rows.starts[1::2], sizes[1::2])
    first, second = rows.values[left], rows.values[right]
    closeness = 1 - ratio(np.abs(first - second), np.maximum(np.abs(first), np.abs(second)))
    both_have = sizes.reshape(-1, 2).all(axis=1)

    last = group_max(tokens.sides, is_price * (np.arange(len(values)) + 1), len(tokens.all))
    prices = np.append(1.0, values)[last.astype(np.intp)].reshape(-1, 2)
    both_priced = last.reshape(-1, 2).all(axis=1)
    price_gaps = np.sqrt(np.minimum(np.abs(np.log(prices[:, 0]) - np.log(prices[:, 1])), 3))
    return {
        "number_gap": np.where(
            both_have, 1 - group_max(pairs, closeness, batch.n_pairs), _USUAL_GAP
        ),
        "price_gap": np.where(both_priced, price_gaps, _USUAL_PRICE_GAP),
        "both_priced": np.asarray(both_priced, np.float64),
    }


def opening(batch: PairBatch) -> Features:
    """Say how well each text's first words are matched: a record begins with its name."""
    tokens = batch.once(Tokens)
    matched = ~tokens.is_unmatched[tokens.all.starts[batch.sides] + batch.positions]
    ranks = np.arange(len(batch.sides)) - batch.nodes.starts[batch.sides]
    weights: Array = _DECAY ** np.minimum(ranks, 100)
    return {
        "first_word_matched": batch.total(matched & (ranks == 0)),
        "opening_matched": batch.mean(matched, weights),
    }
