"""Sets of keys, one for each word, and their intersections for many pairs at once.

The best of all sense pairs needs no loop over them. A word's profile maps each ancestor of any of
its senses to the best that those senses offer there, and a metric is a maximum over the keys that
two profiles share.
"""

from collections.abc import Iterator
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from textsim._base.arrays import (
    Array,
    Ragged,
    cell_numbers,
    ranges,
    renumber,
    run_lengths,
    sort_into_runs,
)

_TABLE_CELLS = 2**21


class Shared(NamedTuple):
    """One row for each key that the two words of a pair share."""

    pairs: Array
    left: Array
    right: Array


class Profiles:
    """The distinct keys of each owner, gathered from (owner, key) items.

    A *slot* is one key of one owner. ``order`` sorts the items by slot and ``firsts`` gives each
    slot's first place in that order.
    """

    def __init__(self, owners: Array, keys: Array, n_owners: int, n_keys: int) -> None:
        self.order, self.firsts = sort_into_runs(cell_numbers(owners, keys, n_keys))
        items = self.order.take(self.firsts)
        self.keys = keys.take(items)
        present, columns = renumber(self.keys, n_keys)
        self._width = max(len(present), 1)
        self._columns = Ragged.from_owners(columns, owners.take(items), n_owners)

    def lowest(self, values: Array) -> Array:
        """Return, for each slot, the least value of its items."""
        lowest: Array = np.minimum.reduceat(values[self.order], self.firsts)
        return lowest

    def shared(self, left: Array, right: Array) -> Shared:
        """Intersect the profiles of each pair, giving the slots of both words."""
        blocks = [Shared(*np.empty((3, 0), dtype=np.intp)), *self.shared_in_blocks(left, right)]
        pairs, longer, shorter = map(np.concatenate, zip(*blocks, strict=True))
        flip = self._is_shorter(left, right).take(pairs)
        return Shared(pairs, np.where(flip, shorter, longer), np.where(flip, longer, shorter))

    def shared_in_blocks(self, left: Array, right: Array) -> Iterator[Shared]:
        """Do ``shared`` for some of the pairs at a time, with the longer profile on the left.

        The longer profiles are spread into a table that is small enough to stay in the
        processor's cache, and the keys of the shorter ones are looked up there.
        """
        swapped = self._is_shorter(left, right)
        longer, shorter = np.where(swapped, right, left), np.where(swapped, left, right)
        order, runs = sort_into_runs(longer)
        shorter, spread = shorter[order], longer[order[runs]]
        height = max(1, min(len(spread), _TABLE_CELLS // self._width))
        # Where the row of each longer profile begins in the table, and that of each pair.
        tops = np.arange(len(spread)) % height * self._width
        pair_tops = tops.repeat(run_lengths(runs, len(order)))
        # A later block has later slots, so the table never needs clearing.
        table = np.zeros(height * self._width, dtype=np.int32)
        for top, (begin, end) in zip(
            count(0, height), pairwise([*runs[::height].tolist(), len(order)])
        ):
            slots, cells, _ = self._cells(spread[top : top + height], tops[top : top + height])
            table[cells] = slots + 1
            asked, cells, lengths = self._cells(shorter[begin:end], pair_tops[begin:end])
            answers = table.take(cells)
            hits = (answers > int(self._columns.starts[spread[top]])).nonzero()[0]
            pairs = order[begin:end].repeat(lengths).take(hits)
            yield Shared(pairs, answers.take(hits).astype(np.intp) - 1, asked.take(hits))

    def _is_shorter(self, left: Array, right: Array) -> Array:
        is_shorter: Array = self._columns.lengths[left] < self._columns.lengths[right]
        return is_shorter

    def _cells(self, owners: Array, tops: Array) -> tuple[Array, Array, Array]:
        """Return the slots of some owners, their cells in rows of the table, and their number."""
        lengths = self._columns.lengths[owners]
        slots = ranges(self._columns.starts[owners], lengths)
        cells = self._columns.values.take(slots)
        cells += tops.repeat(lengths)
        return slots, cells, lengths
