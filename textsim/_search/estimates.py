"""Guesses at the scores of pairs of sketches, from the cheapest to the closest."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from textsim._base.arrays import Array, Packing, Ragged, cell_numbers, distinct, find, run_starts
from textsim._scores.meaning import CODE_LIFT, length_powers
from textsim._search.scored import Scored
from textsim._search.sketches import UNIT, Sketches

# A lemma in more texts than this finds too many to tell apart.
_RARE = 100
_PAIRS_AT_ONCE = 4096
# A sketch leaves out function words and repeats.
_TOKENS_A_WORD = 1.4
_QUERY_AND_CODE = Packing(32)


def sharing_rare_words(
    pool: Sketches, is_live: Array, queries: Sketches, first: float, least: float
) -> Scored:
    """Return the pairs whose shared rare words make up at least a share of their weight.

    ``first`` is how much the query's weights count, against the other text's.
    """
    asked = queries.vocabulary.lemmas[queries.words.values]
    lemmas = distinct(asked)
    columns = find(lemmas, pool.vocabulary.lemmas)
    by_word = np.bincount(pool.words.values, minlength=len(columns))
    uses = np.bincount(columns + 1, by_word, minlength=len(lemmas) + 1)[1:]
    # Removed texts do not count, but it is cheaper to leave them out of the few that may be rare.
    may_be_rare = np.append(uses <= _RARE + np.count_nonzero(~is_live), False)
    places = np.flatnonzero(may_be_rare[columns][pool.words.values])
    owners = pool.words.starts.searchsorted(places, side="right") - 1
    places, owners = places[is_live[owners]], owners[is_live[owners]]
    columns = columns[pool.words.values[places]]
    is_rare = np.bincount(columns, minlength=len(lemmas))[columns] <= _RARE
    places, cells = places[is_rare], (columns[is_rare], owners[is_rare])
    # Each lemma has two rows: one to meet the query's shares, and one with the pool's.
    halves = np.append(np.full(len(places), first), (1 - first) * pool.shares[places])
    rows = np.append(cells[0], cells[0] + len(lemmas))
    theirs = csr_array((halves, (rows, np.tile(cells[1], 2))), (2 * len(lemmas), len(is_live)))
    own = find(lemmas, asked)
    ours = csr_array(
        (
            np.append(queries.shares, np.ones(len(own))),
            (np.tile(queries.words.owners(), 2), np.append(own, own + len(lemmas))),
        ),
        (len(queries.words), 2 * len(lemmas)),
    )
    shared = (ours @ theirs).tocoo()
    found = Scored(shared.row.astype(np.intp), shared.col.astype(np.intp), shared.data)
    return found.where(found.scores >= least)


def with_cosines(pool: Sketches, queries: Sketches, near: Scored, more: Scored) -> Scored:
    """Add pairs to those that have the dot product of their points, and give all a cosine."""
    known = np.sort(cell_numbers(near.i, near.j, len(pool.keys)))
    wanted = distinct(cell_numbers(more.i, more.j, len(pool.keys)))
    i, j = np.divmod(wanted[find(known, wanted) < 0], len(pool.keys))
    products = np.empty(len(i), dtype=np.float32)
    for start in range(0, len(i), _PAIRS_AT_ONCE):
        block = slice(start, start + _PAIRS_AT_ONCE)
        first, second = queries.points[i[block]], pool.points[j[block]]
        products[block] = np.einsum("ij,ij->i", first, second, dtype=np.int32)
    both = Scored.joined([near, Scored(i, j, products)])
    cosines = both.scores / (queries.lengths[both.i] * pool.lengths[both.j])
    return both._replace(scores=cosines).where(np.argsort(both.i, kind="stable"))


def aligned(pool: Sketches, queries: Sketches, pairs: Scored, first: float) -> Array:
    """Return the mean best match of each pair's words. Pairs come in the order of their queries."""
    owners, places = pool.words.locate(pairs.j)
    theirs = Ragged.from_lengths(pool.words.values[places], pool.words.lengths[pairs.j])
    lemmas, vectors = pool.vocabulary.lemmas[theirs.values], pool.vocabulary.vectors
    ours, best = np.zeros(len(theirs)), np.zeros(len(places))
    bounds = np.append(theirs.starts, len(places))
    for start, stop in pairwise([*run_starts(pairs.i).tolist(), len(theirs)]):
        query, part = pairs.i[start], slice(bounds[start], bounds[stop])
        own = queries.words[query]
        cells = queries.vocabulary.vectors[own].astype(np.float32) @ (
            vectors.take(theirs.values[part], axis=0).astype(np.float32).T
        )
        cells[queries.vocabulary.lemmas[own, None] == lemmas[part]] = UNIT**2
        best[part] = cells.max(axis=0)
        maxima = np.maximum.reduceat(cells, theirs.starts[start:stop] - part.start, axis=1)
        shares = queries.shares[queries.words.starts[query] :][: len(own)]
        ours[start:stop] = np.einsum("w,wp->p", shares, np.maximum(maxima, 0), dtype=np.float64)
    others = np.bincount(owners, np.maximum(best, 0) * pool.shares[places], len(theirs))
    means: Array = (first * ours + (1 - first) * others) / UNIT**2
    return means


def lifted_like_meaning(pool: Sketches, queries: Sketches, pairs: Scored) -> Scored:
    """Raise scores as "meaning" does: those of long texts, and of texts that share a code."""
    sizes = _TOKENS_A_WORD * (queries.words.lengths[pairs.i] + pool.words.lengths[pairs.j]) / 2
    scores = np.maximum(pairs.scores, 0) ** np.minimum(length_powers(sizes), 1)
    rows, places = pool.words.locate(pairs.j)
    theirs = pool.vocabulary.codes[pool.words.values[places]]
    rows, theirs = rows[theirs > 0], theirs[theirs > 0]
    ours = _QUERY_AND_CODE.pack(
        queries.words.owners(), queries.vocabulary.codes[queries.words.values]
    )
    sharing = rows[find(distinct(ours), _QUERY_AND_CODE.pack(pairs.i[rows], theirs)) >= 0]
    scores[sharing] += (1 - scores[sharing]) * CODE_LIFT
    return pairs._replace(scores=scores)
