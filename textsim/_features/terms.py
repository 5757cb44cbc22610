"""Learning which words matter when a pair shares them, and which when only one text has them."""

import warnings
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from textsim._base.arrays import Array, Packing, Ragged, distinct, find, ratio
from textsim._base.folds import stratified_folds
from textsim._features.tokens import Tokens
from textsim._scores.alignment import PairBatch

_SHARED, _FIRST_ONLY, _SECOND_ONLY = range(3)
# A term's value, by kind. Beside standardised features, it sets how freely its weight can grow.
_VALUES = np.array([0.7, 1.4, 1.4])
_KIND_AND_CODE, _PAIR_AND_TERM = Packing(32), Packing(34)
_STRENGTH = 0.05
_FOLDS = 5
_MAX_TERMS = 200_000


class TermModel(NamedTuple):
    terms: Array
    weights: Array
    held_out_scores: Array


def pair_terms(batch: PairBatch, *, sided: bool) -> Ragged:
    """Return each pair's sorted terms. A term is a kind, and a lemma's 32-bit code."""
    tokens = batch.once(Tokens)
    sides = tokens.sides[tokens.distinct]
    kinds = np.where(tokens.is_unmatched[tokens.distinct], _FIRST_ONLY + sides % 2 * sided, _SHARED)
    terms = _KIND_AND_CODE.pack(kinds, tokens.lemmas[tokens.distinct])
    pairs, terms = _PAIR_AND_TERM.unpack(distinct(_PAIR_AND_TERM.pack(sides // 2, terms)))
    return Ragged.from_owners(terms, pairs, batch.n_pairs)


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
    return np.column_stack(sums)


def learn_terms(dense: Array, rows: Ragged, codes: Array) -> TermModel:
    """Fit term weights beside the dense features, so that they learn only what those miss."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    terms, counts = np.unique(rows.values, return_counts=True)
    commonest = np.sort(np.argsort(-counts, kind="stable")[:_MAX_TERMS])
    terms = terms[commonest[counts[commonest] > 1]]
    owners, columns, values = _present(rows, terms)
    places = owners.astype(np.int32), columns.astype(np.int32)
    present = csr_array((values, places), shape=(len(rows), len(terms)))
    standard = ratio(dense - dense.mean(axis=0), dense.std(axis=0).round(9))
    design = hstack([csr_array(standard), present], format="csr")
    learner = LogisticRegression(C=_STRENGTH, tol=1e-3, max_iter=100)

    def fit(chosen: Array) -> Array:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            weights: Array = learner.fit(design[chosen], codes[chosen]).coef_[:, dense.shape[1] :].T
        return np.ascontiguousarray(weights)

    weights = fit(np.arange(len(codes)))
    held_out = np.zeros((len(codes), weights.shape[1]))
    for seen, unseen in stratified_folds(codes, _FOLDS):
        held_out[unseen] = present[unseen] @ fit(seen)
    return TermModel(terms, weights, held_out)
