"""The words on which two texts that are otherwise alike can turn."""

import numpy as np

from textsim._base.arrays import Array, distinct
from textsim._lexicon.morphology import CARDINAL, NOUN, SYMBOL
from textsim._measures.alignment import PairBatch
from textsim._measures.records import code_matches, conflicting_amounts
from textsim._measures.reversals import (
    Edits,
    Governors,
    Swaps,
    opposed_small_words,
    other_questions,
)
from textsim._measures.roles import swapped_nouns
from textsim._measures.tokens import Tokens

_EDITS_OF_A_PASSIVE = 3
_ASCII = [*map(chr, range(128))]


def differences(batch: PairBatch, antonyms: Array) -> dict[str, Array]:
    """Return the places of the tokens that show each kind of difference.

    ``antonyms`` marks the nodes that have an opposite in the other text.
    """
    tokens = batch.once(Tokens)
    negations, small = _lone_negations(tokens), batch.once(opposed_small_words)
    opposites = tokens.all.starts[batch.sides[antonyms]] + batch.positions[antonyms]
    opposites = _on_both_sides(tokens, opposites)
    # "Did not succeed" is "failed", and "without" is counted as a negation already.
    is_negated, is_opposed = (tokens.occurs(p)[tokens.sides // 2] for p in (negations, opposites))
    return {
        "numbers differ": _other_numbers(batch),
        "codes differ": _other_codes(batch),
        "only one is negated": negations[~is_opposed[negations]],
        "opposites": np.append(opposites[~is_negated[opposites]], small[~is_negated[small]]),
        "questions differ": batch.once(other_questions),
        "roles swapped": _swapped(batch),
    }


def _on_both_sides(tokens: Tokens, chosen: Array) -> Array:
    kept: Array = chosen[tokens.count(chosen).reshape(-1)[tokens.sides[chosen] ^ 1] > 0]
    return kept


def _lone_negations(tokens: Tokens) -> Array:
    negations = np.flatnonzero(tokens.among(tokens.definitions.negations))
    lone: Array = negations[tokens.count(negations).reshape(-1)[tokens.sides[negations] ^ 1] == 0]
    return lone


def _other_numbers(batch: PairBatch) -> Array:
    tokens, codes = batch.once(Tokens), batch.once(code_matches)
    odd = np.flatnonzero(tokens.is_unmatched & ~codes.is_code & (tokens.classes == CARDINAL))
    return np.append(_on_both_sides(tokens, odd), batch.once(conflicting_amounts))


def _other_codes(batch: PairBatch) -> Array:
    """Return unmatched codes, and labels such as the letters of "vitamin A" and "vitamin B"."""
    tokens, codes = batch.once(Tokens), batch.once(code_matches)
    is_letter = batch.table.places_in("form", _ASCII) >= 0
    is_label = (tokens.classes == SYMBOL) | is_letter[tokens.all.values] & (tokens.classes == NOUN)
    is_label[batch.once(opposed_small_words)] = False
    is_missing = codes.is_code & (codes.first_found < 0)[tokens.sides]
    return _on_both_sides(tokens, np.flatnonzero((is_missing | is_label) & tokens.is_unmatched))


def _swapped(batch: PairBatch) -> Array:
    tokens = batch.once(Tokens)
    found = np.concatenate([batch.once(swapped_nouns), batch.once(Governors).traded])
    # Each unmatched token takes an edit, and with many edits no swap is plain.
    most = tokens.count(found).sum(axis=1) + _EDITS_OF_A_PASSIVE
    may_be_plain = tokens.count(tokens.is_unmatched).max(axis=1) <= most
    swapped: Array = found[may_be_plain[tokens.sides[found] // 2]]
    # Edits take long to find. They matter beside a change of roles, or where every word is shared.
    doubtful = (tokens.occurs(swapped) | ~tokens.occurs(tokens.is_unmatched)).nonzero()[0]
    if not len(doubtful):
        return swapped
    edits = Edits(batch, doubtful)
    swaps, n_edits = Swaps(batch, edits), edits.counts
    # Beside other edits, an exchange of two words may be a passive.
    is_only_edit = n_edits == tokens.count(swaps.displaced)[:, 0]
    swapped = np.append(swapped, swaps.apart[is_only_edit[tokens.sides[swaps.apart] // 2]])
    swapped = distinct(np.append(swapped, tokens.partners[swapped]))
    # Roles are only guessed, and a moved clause misleads the guess.
    is_plain = n_edits <= tokens.count(swapped).max(axis=1) + _EDITS_OF_A_PASSIVE
    plain: Array = swapped[is_plain[tokens.sides[swapped] // 2]]
    return plain
