"""Scored pairs of numbers, as three arrays."""

from typing import NamedTuple

import numpy as np

from textsim._base.arrays import Array, cell_numbers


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

    def best(self, count: float = np.inf, ties: Array | None = None) -> "Scored":
        """Keep the best of each query, in order of query, score, ``ties`` and then ``j``."""
        keys = self.j, *([] if ties is None else [-ties]), -self.scores, self.i
        ordered = self.where(np.lexsort(keys))
        return ordered.where(ordered.ranks() < count)

    def ranks(self) -> Array:
        """Return each pair's place among its query's, once they are in order."""
        return np.arange(len(self.i)) - self.i.searchsorted(self.i)

    def distinct(self) -> "Scored":
        """Keep the first of each pair, in order."""
        cells = cell_numbers(self.i, self.j, self.j.max(initial=0) + 1)
        return self.where(np.unique(cells, return_index=True)[1])

    def both_ways(self) -> "Scored":
        return Scored.joined([self, Scored(self.j, self.i, self.scores)]).distinct()
