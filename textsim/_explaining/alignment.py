"""Aligning two sequences in time that grows with their length."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rapidfuzz.distance import Indel, Levenshtein

Places = tuple[int, int]

# The edit distance takes the product of the lengths, so longer sequences are aligned in pieces.
_PIECE, _LANDMARK = 2000, 4


def equal_places(first: Sequence[str], second: Sequence[str]) -> Iterator[Places]:
    """Yield, in order, the places of the items that stand for each other.

    The fewest edits keep the "to" of "A to B" and "B to A" in its place. Where they replace a
    stretch whole, what it has in common with the other is found as well.
    """
    for (i, j), (i_stop, j_stop) in pairwise(_cuts(first, second)):
        edits = Levenshtein.editops(first[i:i_stop], second[j:j_stop])
        i_done, j_done = i, j
        for a, b, size in edits.as_matching_blocks():
            if i_done < i + a and j_done < j + b:
                within = Indel.editops(first[i_done : i + a], second[j_done : j + b])
                for c, d, length in within.as_matching_blocks():
                    yield from _run(i_done + c, j_done + d, length)
            yield from _run(i + a, j + b, size)
            i_done, j_done = i + a + size, j + b + size


def _run(i: int, j: int, size: int) -> Iterator[Places]:
    return zip(range(i, i + size), range(j, j + size), strict=True)


def _cuts(first: Sequence[str], second: Sequence[str]) -> list[Places]:
    """Cut at landmarks, and evenly where there are none."""
    end = len(first), len(second)
    if min(end) <= _PIECE:
        return [(0, 0), end]
    cuts = [(0, 0)]
    for (i, j), (i_next, j_next) in pairwise([(0, 0), *_landmarks(first, second), end]):
        n = math.ceil(min(i_next - i, j_next - j) / _PIECE) or 1
        cuts += [(i + (i_next - i) * k // n, j + (j_next - j) * k // n) for k in range(1, n + 1)]
    return cuts


def _landmarks(first: Sequence[str], second: Sequence[str]) -> list[Places]:
    """Return the longest chain of runs that each sequence has once, and both in one order."""
    ones, others = _unique_runs(first), _unique_runs(second)
    # For each length, the chain that ends earliest in the second: its end, and its linked places.
    ends: list[int] = []
    chains: list[tuple[Places, int]] = []
    lasts: list[int] = []
    for run, i in ones.items():
        if (j := others.get(run)) is not None:
            length = bisect_left(ends, j)
            chains.append(((i, j), lasts[length - 1] if length else -1))
            ends[length : length + 1], lasts[length : length + 1] = [j], [len(chains) - 1]
    found, link = [], lasts[-1] if lasts else -1
    while link >= 0:
        places, link = chains[link]
        found.append(places)
    return found[::-1]


def _unique_runs(items: Sequence[str]) -> dict[tuple[str, ...], int]:
    runs = list(zip(*(items[n:] for n in range(_LANDMARK)), strict=False))
    counts = Counter(runs)
    return {run: place for place, run in enumerate(runs) if counts[run] == 1}
