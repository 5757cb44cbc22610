"""Computing one row of float64 for each pair: once, in chunks, and in parallel if asked."""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from itertools import chain, pairwise

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs

from textsim._base.arrays import Array, Ragged, slices_within
from textsim._base.cache import Cache, text_bytes
from textsim._base.progress import progress_bar
from textsim._base.validation import Pair

RowFunction = Callable[[Sequence[Pair]], Collection[Array]]

_CHARACTERS_AT_ONCE = 2_000_000


def weigh_rows(found: dict[Pair, bytes]) -> int:
    return text_bytes(chain.from_iterable(found)) + sum(map(len, found.values()))


_rows: Cache[Pair, bytes] = Cache(weigh_rows)


def chunks_of(pairs: Sequence[Pair], characters: int | None = None) -> list[Sequence[Pair]]:
    """Cut pairs into runs that are long enough to be fast and short enough to be light."""
    sizes = np.array([len(first) + len(second) + 100 for first, second in pairs])
    return [pairs[chunk] for chunk in slices_within(sizes, characters or _CHARACTERS_AT_ONCE)]


def chunks_by_source(pairs: Sequence[Pair]) -> list[Sequence[Pair]]:
    """Do ``chunks_of`` for a function that reads a run of equal first texts only once."""
    is_new = [True, *(before[0] != after[0] for before, after in pairwise(pairs))]
    sizes = [len(a) * new + len(b) + 100 for (a, b), new in zip(pairs, is_new, strict=False)]
    return [pairs[chunk] for chunk in slices_within(np.array(sizes), _CHARACTERS_AT_ONCE)]


def cache_key(*parts: Hashable | None) -> Hashable | None:
    """Join the keys of all that a result depends on. If any part has none, neither has it."""
    return None if any(part is None for part in parts) else parts


def compute_rows(
    function: RowFunction,
    pairs: Sequence[Pair],
    *,
    key: Hashable | None,
    n_jobs: int | None = None,
    progress: bool = False,
    cut: Callable[[Sequence[Pair]], list[Sequence[Pair]]] = chunks_of,
) -> Ragged:
    """Apply ``function`` to the pairs that have not been seen under ``key``."""

    def compute(missing: list[Pair]) -> list[bytes]:
        chunks = cut(missing)
        results: Iterator[Collection[Array]] = map(function, chunks)
        # With n_jobs=None, joblib.parallel_config decides.
        if len(chunks) > 1 and (n_workers := effective_n_jobs(n_jobs)) > 1:
            # Not every backend can hand results back one by one, so go in waves.
            wave = 4 * n_workers
            waves = (chunks[start : start + wave] for start in range(0, len(chunks), wave))
            results = chain.from_iterable(
                Parallel(n_workers)(map(delayed(function), w)) for w in waves
            )
        if progress:
            results = _counted(results, len(missing))
        return [row.tobytes() for result in results for row in result]

    rows = _rows.get_many(key, pairs, compute)
    lengths = np.fromiter(map(len, rows), np.intp, len(rows)) // 8
    return Ragged.from_lengths(np.frombuffer(bytearray().join(rows), dtype=np.float64), lengths)


def _counted(results: Iterator[Collection[Array]], total: int) -> Iterator[Collection[Array]]:
    with progress_bar("Scoring", total=total, unit="pair") as bar:
        for result in results:
            bar.update(len(result))
            yield result
