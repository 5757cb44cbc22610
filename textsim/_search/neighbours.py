"""The points with the largest dot products: by a scan or, where that is too slow, by a graph."""

import threading
from typing import Any

import numpy as np

from textsim._base.arrays import Array
from textsim._base.threads import threads_for
from textsim._search.scored import Scored

_LEAST_EXPANSION, _CELLS, _PIECE = 64, 2**23, 512


def scan(points: Array, is_live: Array, queries: Array, count: int) -> Scored:
    """Return each query's nearest live points, with their products. Ties go to the earliest."""
    count, parts = min(count, int(is_live.sum())), []
    pieces, height = np.array_split(points, len(points) // _PIECE + 1), _CELLS // len(points) + 1
    for top in range(0, len(queries), height):
        block = queries[top : top + height].astype(np.float32)
        rows = np.hstack([block @ piece.astype(np.float32).T for piece in pieces])
        rows[:, ~is_live] = -np.inf
        cells = np.flatnonzero(rows >= np.partition(rows, -count)[:, [-count]])
        i, j = np.divmod(cells, len(points))
        parts.append(Scored(i + top, j, rows[i, j]).best(count))
    return Scored.joined(parts)


class Graph:
    """A navigable graph over an array of points that only ever grows at its end."""

    def __init__(self) -> None:
        self._index: Any = None
        self._lock = threading.Lock()

    def extend(self, points: Array) -> None:
        from usearch.index import Index

        with self._lock:
            if self._index is None:
                self._index = Index(
                    ndim=points.shape[1], metric="ip", dtype="i8", connectivity=16, expansion_add=48
                )
            if len(new := np.arange(len(self._index), len(points))):
                # With more threads the graph, and so the answers, would differ from run to run.
                self._index.add(new, points[new], threads=1)

    def __len__(self) -> int:
        with self._lock:
            return 0 if self._index is None else len(self._index)

    def search(
        self, is_live: Array, queries: Array, count: int, n_jobs: int | None = None
    ) -> Scored:
        """Return what :func:`scan` would, nearly always."""
        # Removed points are still in the graph, and take up places.
        count = count * len(is_live) // int(is_live.sum())
        # Fewer than two queries would give a result of another shape.
        padded = np.vstack([queries, np.zeros((2, queries.shape[1]), queries.dtype)])
        with self._lock:
            self._index.expansion_search = max(count, _LEAST_EXPANSION)
            found = self._index.search(padded, count, threads=threads_for(n_jobs))
        owners, places = np.nonzero(np.arange(count) < found.counts[: len(queries), None])
        rows = found.keys[owners, places].astype(np.intp)
        # Another thread may have added points that this search must not see.
        kept = np.append(is_live, False)[np.minimum(rows, len(is_live))]
        return Scored(owners, rows, 1 - found.distances[owners, places]).where(kept)
