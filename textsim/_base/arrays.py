"""Array types, and the operations on rows of unequal length that replace Python loops."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, pairwise
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Item = TypeVar("Item", bound=Hashable)


class Packing:
    """Several non-negative whole numbers in one int64, so that one sort orders by all of them.

    The first field is the foremost, and has the bits that the ``widths`` of the others leave.
    """

    def __init__(self, *widths: int) -> None:
        self._widths = widths

    def pack(self, first: Any, *others: Any) -> Array:
        keys = np.asarray(first, dtype=np.int64)
        for width, field in zip(self._widths, others, strict=True):
            keys = keys << width
            # In place for an array, which the shift has just made.
            keys |= field
        return keys

    def unpack(self, keys: Array) -> list[Array]:
        fields = []
        for width in reversed(self._widths):
            fields.append(keys & np.int64((1 << width) - 1))
            keys = keys >> width
        return [keys, *reversed(fields)]


def cell_numbers(rows: Array, columns: Array, width: int) -> Array:
    """Number the cells of a table row by row. NumPy 1 on Windows would do so in 32 bits."""
    cells: Array = rows.astype(np.int64, copy=False) * width + columns
    return cells


def ranges(starts: Array, lengths: Array) -> Array:
    """Concatenate ranges."""
    values: Array = (starts - (lengths.cumsum(dtype=np.intp) - lengths)).repeat(lengths)
    values += np.arange(len(values))
    return values


def spans(starts: Array, lengths: Array) -> tuple[Array, Array]:
    """Concatenate ranges. Return, for each element, the number of its range and its value."""
    owners = np.arange(len(lengths), dtype=np.intp).repeat(lengths)
    shifts = starts - (lengths.cumsum(dtype=np.intp) - lengths)
    values = shifts.take(owners)
    values += np.arange(len(owners))
    return owners, values


def products(
    left_starts: Array, left_lengths: Array, right_starts: Array, right_lengths: Array
) -> tuple[Array, Array, Array]:
    """Pair each element of every left range with each element of the matching right range."""
    owners, left = spans(left_starts, left_lengths)
    rows, right = spans(right_starts[owners], right_lengths[owners])
    return owners[rows], left[rows], right


def run_starts(values: Array) -> Array:
    """Return the position at which each run of equal values begins."""
    changed = np.empty(len(values), dtype=bool)
    changed[:1] = True
    np.not_equal(values[1:], values[:-1], out=changed[1:])
    return changed.nonzero()[0]


def run_lengths(starts: Array, total: int) -> Array:
    lengths: Array = np.concatenate([starts[1:], [total]]) - starts
    return lengths


def sort_into_runs(keys: Array) -> tuple[Array, Array]:
    """Return the stable order of non-negative keys, and where each key's run begins in it."""
    if (keys[1:] >= keys[:-1]).all():
        return np.arange(len(keys)), run_starts(keys)
    shift = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + shift > 63:
        order = np.argsort(keys, kind="stable")
        return order, run_starts(keys[order])
    # With its position packed into each key, a plain sort does an argsort's work, much faster.
    placed = Packing(shift)
    keys, order = placed.unpack(np.sort(placed.pack(keys, np.arange(len(keys)))))
    return order, run_starts(keys)


def distinct(values: Array) -> Array:
    """Return the sorted distinct values, faster than ``np.unique`` does for large integers."""
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def find(ordered: Array, wanted: Array) -> Array:
    """Return where each wanted value first stands in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    places = np.minimum(ordered.searchsorted(wanted), len(ordered) - 1)
    return np.where(ordered[places] == wanted, places, -1)


def renumber(values: Array, size: int) -> tuple[Array, Array]:
    """Do ``np.unique(values, return_inverse=True)`` for values below ``size``, without sorting."""
    seen = np.zeros(size, dtype=bool)
    seen[values] = True
    present = seen.nonzero()[0]
    numbers = np.empty(size, dtype=np.intp)
    numbers[present] = np.arange(len(present))
    return present, numbers[values]


def rank_distinct(values: Array) -> tuple[Array, Array]:
    """Do ``np.unique(values, return_inverse=True)`` for non-negative values, faster."""
    order, starts = sort_into_runs(values)
    ranks = np.empty(len(values), dtype=np.intp)
    ranks[order] = np.arange(len(starts)).repeat(run_lengths(starts, len(values)))
    return values[order[starts]], ranks


def number_distinct(items: Sequence[Item]) -> tuple[list[Item], Array]:
    """Return the distinct items in order of appearance, and each item's place among them."""
    places: defaultdict[Item, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(places.__getitem__, items), np.intp, len(items))
    return list(places), numbers


def group_max(groups: Array, values: Array, size: int) -> Array:
    """Return the largest value of each group, and 0 for a group with no positive value."""
    best = np.zeros(size)
    np.maximum.at(best, groups, values.astype(np.float64, copy=False))
    return best


def ratio(top: Array, bottom: Array, empty: float = 0.0) -> Array:
    """Divide, giving ``empty`` where the divisor is 0."""
    if bottom.all():
        return np.asarray(np.divide(top, bottom, dtype=np.float64))
    result = np.full(np.broadcast(top, bottom).shape, empty)
    np.divide(top, bottom, out=result, where=bottom != 0, dtype=np.float64)
    return result


def row_cosines(first: Any, second: Any) -> Array:
    """Return the cosine of each row of a dense or sparse array with the same row of another."""
    squares = (first * first).sum(axis=1) * (second * second).sum(axis=1)
    return ratio((first * second).sum(axis=1), np.sqrt(squares))


def slices_within(costs: Array, budget: int) -> Iterator[slice]:
    """Cut a sequence into consecutive slices that cost at most ``budget``, or hold one item."""
    totals, start = costs.cumsum(), 0
    while start < len(costs):
        spent = totals[start - 1] if start else 0
        stop = max(start + 1, int(totals.searchsorted(spent + budget, side="right")))
        yield slice(start, stop)
        start = stop


@dataclass(frozen=True)
class Ragged:
    """Rows of unequal length, laid end to end."""

    values: Array
    lengths: Array
    starts: Array

    @classmethod
    def from_lengths(cls, values: Array, lengths: Array) -> Self:
        lengths = lengths.astype(np.intp, copy=False)
        return cls(values, lengths, lengths.cumsum() - lengths)

    @classmethod
    def from_owners(cls, values: Array, owners: Array, n_rows: int) -> Self:
        """Build from values that are already in the order of their rows."""
        return cls.from_lengths(values, np.bincount(owners, minlength=n_rows))

    @classmethod
    def from_rows(cls, rows: Iterable[Sequence[int]]) -> Self:
        rows = list(rows)
        lengths = np.fromiter(map(len, rows), dtype=np.intp, count=len(rows))
        return cls.from_lengths(np.fromiter(chain.from_iterable(rows), dtype=np.intp), lengths)

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, row: int) -> Array:
        return self.values[self.starts[row] : self.starts[row] + self.lengths[row]]

    def tolist(self) -> list[list[Any]]:
        flat = self.values.tolist()
        return [flat[start:stop] for start, stop in pairwise([*self.starts.tolist(), len(flat)])]

    def owners(self) -> Array:
        """Return the row of each value."""
        return np.arange(len(self), dtype=np.intp).repeat(self.lengths)

    def locate(self, rows: Array) -> tuple[Array, Array]:
        """Return, for each value in ``rows``, its index into ``rows`` and into ``values``."""
        return spans(self.starts[rows], self.lengths[rows])

    def with_values(self, values: Array) -> "Ragged":
        return Ragged(values, self.lengths, self.starts)

    def take(self, rows: Array | slice) -> "Ragged":
        lengths = self.lengths[rows]
        return Ragged.from_lengths(self.values.take(ranges(self.starts[rows], lengths)), lengths)

    def joined(self, groups: "Ragged") -> "Ragged":
        """Return a row for each group of row numbers: those rows, end to end."""
        rows = self.take(groups.values)
        bounds = np.concatenate([rows.starts, [len(rows.values)]])
        starts = bounds[groups.starts]
        return Ragged(rows.values, bounds[groups.starts + groups.lengths] - starts, starts)


def number_rows(rows: Iterable[Sequence[Item]]) -> tuple[list[Item], Ragged]:
    """Return the distinct items of all rows, and the rows as indices into them."""
    places: defaultdict[Item, int] = defaultdict(count().__next__)
    numbers: list[int] = []
    place_of, lengths = places.__getitem__, []
    # Row by row, so that repeats are dropped while they are still in the processor's cache.
    for row in rows:
        numbers += map(place_of, row)
        lengths.append(len(row))
    values = np.fromiter(numbers, np.intp, len(numbers))
    return list(places), Ragged.from_lengths(values, np.array(lengths))
