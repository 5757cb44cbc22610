"""Narrowing a pool to the few families worth an exact score.

The nearest points, and the texts that share the most rare words, are aligned word by word with
plain cosines.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from textsim._base.arrays import Array, Ragged, cell_numbers, distinct, find, run_starts
from textsim._search.sketches import UNIT, Sketches

# A lemma in more texts than this finds too many to tell apart.
_RARE = 100
_CODE_LIFT = 0.4
_CELLS_AT_ONCE = 2**12


class Scored(NamedTuple):
    """Pairs of a query and something that it was compared with."""

    i: Array
    j: Array
    scores: Array

    @classmethod
    def joined(cls, parts: "list[Scored]") -> "Scored":
        none = np.empty(0, dtype=np.intp)
        return cls(*map(np.concatenate, zip((none, none, np.empty(0)), *parts, strict=True)))

    def where(self, chosen: Array) -> "Scored":
        return Scored(self.i[chosen], self.j[chosen], self.scores[chosen])

    def best(self, count: int, ties: Array | None = None) -> "Scored":
        """Keep the best of each query, in the order of the queries and then best first."""
        ranks = self.ranks(ties)
        kept = np.flatnonzero(ranks < count)
        return self.where(kept[np.lexsort((ranks[kept], self.i[kept]))])

    def ranks(self, ties: Array | None = None) -> Array:
        """Return each pair's place among its query's: by score, then ``ties``, then ``j``."""
        order = np.lexsort((self.j, *([] if ties is None else [-ties]), -self.scores, self.i))
        starts = run_starts(self.i[order])
        ranks = np.empty(len(order), dtype=np.intp)
        ranks[order] = np.arange(len(order)) - starts.repeat(np.diff(starts, append=len(order)))
        return ranks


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
    for start in range(0, len(i), _CELLS_AT_ONCE):
        block = slice(start, start + _CELLS_AT_ONCE)
        first, second = queries.points[i[block]], pool.points[j[block]]
        products[block] = np.einsum("ij,ij->i", first, second, dtype=np.int32)
    both = Scored.joined([near, Scored(i, j, products)])
    cosines = both.scores / (queries.lengths[both.i] * pool.lengths[both.j])
    return both._replace(scores=cosines).where(np.argsort(both.i, kind="stable"))


def aligned(pool: Sketches, queries: Sketches, pairs: Scored, first: float) -> tuple[Array, Array]:
    """Return the mean best match of each pair's words, and whether they share a code.

    The pairs must be in the order of their queries.
    """
    owners, places = pool.words.locate(pairs.j)
    theirs = Ragged.from_lengths(pool.words.values[places], pool.words.lengths[pairs.j])
    lemmas, vectors = pool.vocabulary.lemmas[theirs.values], pool.vocabulary.vectors
    ours, best, is_equal = np.zeros(len(theirs)), np.zeros(len(places)), np.zeros(len(places), bool)
    bounds = np.append(theirs.starts, len(places))
    for start, stop in pairwise([*run_starts(pairs.i).tolist(), len(theirs)]):
        query, part = pairs.i[start], slice(bounds[start], bounds[stop])
        own = queries.words[query]
        cells = queries.vocabulary.vectors[own].astype(np.float32) @ (
            vectors.take(theirs.values[part], axis=0).astype(np.float32).T
        )
        equal = queries.vocabulary.lemmas[own, None] == lemmas[part]
        cells[equal] = UNIT**2
        best[part], is_equal[part] = cells.max(axis=0), equal.any(axis=0)
        maxima = np.maximum.reduceat(cells, theirs.starts[start:stop] - part.start, axis=1)
        shares = queries.shares[queries.words.starts[query] :][: len(own)]
        ours[start:stop] = np.einsum("w,wp->p", shares, np.maximum(maxima, 0), dtype=np.float64)
    others = np.bincount(owners, np.maximum(best, 0) * pool.shares[places], len(theirs))
    codes = np.bincount(owners, is_equal & pool.vocabulary.is_code[theirs.values], len(theirs))
    return (first * ours + (1 - first) * others) / UNIT**2, codes > 0


def like_meaning(cosines: Array, matches: Array, shares_code: Array) -> Array:
    mixed = 0.62 * cosines + 0.38 * matches
    lifted: Array = mixed + (1 - mixed) * _CODE_LIFT * shares_code
    return lifted
