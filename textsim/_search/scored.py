"""Scored pairs of numbers, as three arrays."""

from typing import NamedTuple

import numpy as np

from textsim._base.arrays import Array, cell_numbers, run_starts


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

    def both_ways(self) -> "Scored":
        """Return each pair once in each order."""
        both = Scored.joined([self, Scored(self.j, self.i, self.scores)])
        cells = cell_numbers(both.i, both.j, both.j.max(initial=0) + 1)
        return both.where(np.unique(cells, return_index=True)[1])
