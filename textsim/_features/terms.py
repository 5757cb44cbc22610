"""Learning which words matter when a pair shares them, lacks them on one side, or moves them."""

import warnings
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from textsim._base.arrays import Array, Packing, Ragged, distinct, find, number_distinct, ratio
from textsim._base.folds import folds_of
from textsim._features.rarity import Items, commonest
from textsim._lexicon.morphology import OTHER
from textsim._measures.alignment import PairBatch
from textsim._measures.reversals import Edits
from textsim._measures.tokens import Tokens, joint_code
from textsim._text.corpus import WordTable
from textsim._text.words import code_of

_SHARED, _FIRST_ONLY, _SECOND_ONLY, _ORDER = range(4)
# A term's value, by kind. Beside standardised features, it sets how freely its weight can grow.
_VALUES = np.array([0.7, 1.4, 1.4, 1.0])
_KIND_AND_CODE, _PAIR_AND_TERM = Packing(32), Packing(34)
_STRENGTH = 0.15
_RIDGE = 15.0
_FOLDS = 5


class TermModel(NamedTuple):
    terms: Array
    weights: Array
    held_out_scores: Array


# The pair, the kind and the 32-bit code of each term.
Terms = tuple[Array, Array, Array]


def lemma_terms(batch: PairBatch) -> Terms:
    tokens = batch.once(Tokens)
    sides = tokens.sides[tokens.distinct]
    kinds = np.where(tokens.is_unmatched[tokens.distinct], _FIRST_ONLY + sides % 2, _SHARED)
    return sides // 2, kinds, tokens.lemmas[tokens.distinct]


def _tag_codes(table: WordTable) -> Array:
    tags, places = number_distinct([word.tag for word in table.words])
    codes: Array = np.array([*map(code_of, tags)], np.int64)[places]
    return codes


def _frames(batch: PairBatch) -> Array:
    """Return the code of each function word's lemma, and of each other word's tag."""
    tokens = batch.once(Tokens)
    codes = batch.table.once(_tag_codes)[tokens.all.values]
    is_small = (tokens.classes == OTHER) | tokens.among(tokens.definitions.auxiliaries)
    return np.where(is_small, tokens.lemmas, codes)


def _order_terms(tokens: Tokens, chosen: Array, templates: dict[str, list[Array]]) -> Terms:
    codes = [
        joint_code(np.full(len(chosen), code_of(name)), *parts) for name, parts in templates.items()
    ]
    pairs = np.tile(tokens.sides[chosen] // 2, len(codes))
    return pairs, np.full(len(pairs), _ORDER), np.concatenate(codes)


def break_terms(batch: PairBatch) -> Terms:
    """Describe each place where two shared words are neighbours in one text only."""
    tokens, frames = batch.once(Tokens), batch.once(_frames)
    earlier = tokens.before(tokens.lemmas)
    shared = np.flatnonzero(~tokens.is_unmatched & ~tokens.before(tokens.is_unmatched))
    at = shared[~tokens.in_other(joint_code(earlier, tokens.lemmas), shared)]
    templates = {
        "break between": [tokens.before(frames)[at], frames[at]],
        "break after": [earlier[at]],
        "break before": [tokens.lemmas[at]],
    }
    return _order_terms(tokens, at, templates)


def move_terms(batch: PairBatch) -> Terms:
    """Describe each moved word, and what it followed before and after."""
    tokens, edits, frames = batch.once(Tokens), batch.once(Edits), batch.once(_frames)
    at, earlier = edits.moved, tokens.before(frames)
    templates = {
        "moved": [tokens.lemmas[at]],
        "moved between": [earlier[at], frames[at], earlier[edits.moved_to]],
    }
    return _order_terms(tokens, at, templates)


_GROUPS = {group.__name__: group for group in (lemma_terms, break_terms, move_terms)}


def _in_rows(pairs: Array, kinds: Array, codes: Array, n_pairs: int) -> Ragged:
    keys = _PAIR_AND_TERM.pack(pairs, _KIND_AND_CODE.pack(kinds, codes))
    pairs, terms = _PAIR_AND_TERM.unpack(distinct(keys))
    return Ragged.from_owners(terms, pairs, n_pairs)


def pair_terms(batch: PairBatch) -> Ragged:
    """Return each pair's sorted terms."""
    found = [_GROUPS[group](batch) for group in batch.table.definitions.term_groups]
    pairs, kinds, codes = map(np.concatenate, zip(*found, strict=True))
    return _in_rows(pairs, kinds, codes, batch.n_pairs)


def without_sides(rows: Ragged) -> Ragged:
    """Forget which text had each unmatched word."""
    kinds, codes = _KIND_AND_CODE.unpack(rows.values)
    kinds[kinds == _SECOND_ONLY] = _FIRST_ONLY
    return _in_rows(rows.owners(), kinds, codes, len(rows))


def words_among(rows: Ragged) -> Items:
    kinds, codes = _KIND_AND_CODE.unpack(rows.values)
    is_word = kinds != _ORDER
    kinds = kinds[is_word]
    return Items(
        rows.owners()[is_word], codes[is_word], kinds != _SECOND_ONLY, kinds != _FIRST_ONLY
    )


def _present(rows: Ragged, terms: Array) -> tuple[Array, Array, Array]:
    """Return the row, column and value of each use of a known term."""
    columns = find(terms, rows.values)
    known = columns >= 0
    return (
        rows.owners()[known],
        columns[known],
        _VALUES[_KIND_AND_CODE.unpack(rows.values[known])[0]],
    )


def term_scores(rows: Ragged, terms: Array, weights: Array) -> Array:
    owners, columns, values = _present(rows, terms)
    sums = [np.bincount(owners, values * own, minlength=len(rows)) for own in weights[columns].T]
    return np.reshape(sums, (weights.shape[1], len(rows))).T


def learn_terms(
    dense: Array, rows: Ragged, targets: Array | None, weights: Array, groups: Array
) -> TermModel:
    """Fit term weights beside the dense features, so that they learn only what those miss.

    ``targets`` are classes as whole numbers, or ratings as floats.
    """
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression, Ridge

    if targets is None:
        return TermModel(rows.values[:0], np.empty((0, 0)), np.empty((len(rows), 0)))
    counted = np.flatnonzero(weights)
    terms, counts = np.unique(rows.take(counted).values, return_counts=True)
    terms = terms[commonest(counts)]
    owners, columns, values = _present(rows, terms)
    places = owners.astype(np.int32), columns.astype(np.int32)
    present = csr_array((values, places), shape=(len(rows), len(terms)))
    standard = ratio(dense - dense[counted].mean(axis=0), dense[counted].std(axis=0).round(9))
    design = hstack([csr_array(standard), present], format="csr")
    if targets.dtype.kind == "f":
        learner, codes = Ridge(_RIDGE, tol=1e-4), None
    else:
        learner, codes = LogisticRegression(C=_STRENGTH, tol=1e-3, max_iter=100), targets[counted]
    folds = folds_of(codes, groups[counted], _FOLDS)

    def fit(chosen: Array) -> Array:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            learner.fit(design[chosen], targets[chosen], weights[chosen] / weights[counted].mean())
        return np.ascontiguousarray(np.atleast_2d(learner.coef_)[:, dense.shape[1] :].T)

    term_weights = fit(counted)
    held_out = present @ term_weights
    for seen, unseen in folds:
        held_out[counted[unseen]] = present[counted[unseen]] @ fit(counted[seen])
    return TermModel(terms, term_weights, held_out)
