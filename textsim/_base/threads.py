"""Sharing array work, during which Python's lock is free, between two cores."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from joblib import cpu_count, effective_n_jobs

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_in_threads(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Do ``map``, on two threads if that is allowed. No thread outlives the call."""
    if len(items) < 2 or not _may_use_two():
        return list(map(function, items))
    pool = ThreadPoolExecutor(1)
    try:
        futures = [pool.submit(function, item) for item in items]
        # This thread takes the items that the other has not begun, from the far end.
        own = {n: function(items[n]) for n in reversed(range(len(items))) if futures[n].cancel()}
        return [own[n] if n in own else future.result() for n, future in enumerate(futures)]
    finally:
        pool.shutdown(cancel_futures=True)


def _may_use_two() -> bool:
    # A program with threads of its own shares the cores out itself, and one that is ending can
    # start none.
    main = threading.main_thread()
    is_alone = threading.current_thread() is main and main.is_alive()
    return is_alone and allowed_threads() > 1


def allowed_threads() -> int:
    # joblib sets the variable in its worker processes, so that they share the cores out.
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return int(limit) if limit.isdecimal() and int(limit) else int(cpu_count())


def threads_for(n_jobs: int | None) -> int:
    """Return how many threads a native library may use, which by itself would take every core."""
    return allowed_threads() if n_jobs is None else int(effective_n_jobs(n_jobs))
