"""Sets of keys, one for each word, and their intersections for many pairs at once.

The best of all sense pairs needs no loop over them. A word's profile maps each ancestor of any of
its senses to the best that those senses offer there, and a metric is a maximum over the keys that
two profiles share.
"""

from dataclasses import dataclass

import numpy as np

from textsim._base.arrays import Array, Ragged, cell_numbers, renumber, sort_into_runs

_TABLE_CELLS = 2**20


@dataclass(frozen=True)
class Shared:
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
        present, columns = renumber(keys, n_keys)
        self._width = max(len(present), 1)
        self.order, self.firsts = sort_into_runs(cell_numbers(owners, columns, self._width))
        items = self.order[self.firsts]
        self.keys = keys[items]
        self.owners = owners[items]
        self._columns = Ragged.from_owners(columns[items].astype(np.int32), self.owners, n_owners)

    def lowest(self, values: Array) -> Array:
        """Return, for each slot, the least value of its items."""
        lowest: Array = np.minimum.reduceat(values[self.order], self.firsts)
        return lowest

    def shared(self, left: Array, right: Array) -> Shared:
        """Intersect the profiles of each pair, giving the slots of both words.

        The longer profiles are spread into a table, a block at a time so that it stays in the
        processor's cache, and the keys of the shorter ones are looked up there.
        """
        columns, width = self._columns, self._width
        swapped = columns.lengths[left] < columns.lengths[right]
        longer, shorter = np.where(swapped, right, left), np.where(swapped, left, right)
        spread, rows = renumber(longer, len(columns))
        height = max(1, min(len(spread), _TABLE_CELLS // width))
        blocks = rows // height
        order = np.argsort(blocks.astype(np.min_scalar_type(len(spread))), kind="stable")
        bounds = np.searchsorted(blocks[order], np.arange(len(spread) // height + 2))
        table = np.zeros(height * width, dtype=np.int32)
        found = [(order[:0],) * 3]
        for block, top in enumerate(range(0, len(spread), height)):
            table_rows, slots = columns.locate(spread[top : top + height])
            cells = table_rows * width + columns.values[slots]
            table[cells] = slots + 1
            pairs = order[bounds[block] : bounds[block + 1]]
            asking, asked = columns.locate(shorter[pairs])
            questions = ((rows[pairs] - top) * width).take(asking)
            questions += columns.values.take(asked)
            answers = table.take(questions)
            hits = np.flatnonzero(answers > 0)
            found.append((pairs[asking[hits]], answers[hits] - 1, asked[hits]))
            table[cells] = 0
        pairs, in_longer, in_shorter = map(np.concatenate, zip(*found, strict=True))
        flip = swapped[pairs]
        return Shared(
            pairs, np.where(flip, in_shorter, in_longer), np.where(flip, in_longer, in_shorter)
        )
