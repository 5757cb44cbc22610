"""Caches of limited size that belong to the process, and that its threads can share."""

import functools
import os
import threading
from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

_ENTRY_BYTES = 250
_loading = threading.RLock()
_all_caches: list["Cache[Any, Any]"] = []


class Cache(Generic[Key, Value]):
    """Remember results by context and key, in about ``budget`` bytes.

    There are two generations. When the young one fills half the budget it becomes the old one,
    so that whatever has not been asked for since is dropped without any bookkeeping per hit.
    """

    def __init__(self, budget: int, weigh: Callable[[Key, Value], int]) -> None:
        self._budget = budget
        self._weigh = weigh
        self.clear()
        _all_caches.append(self)

    def clear(self) -> None:
        self._lock = threading.Lock()
        self._young: dict[Hashable, dict[Key, Value]] = {}
        self._old: dict[Hashable, dict[Key, Value]] = {}
        self._used = 0

    def get_many(
        self,
        context: Hashable | None,
        keys: Sequence[Key],
        compute: Callable[[list[Key]], Sequence[Value]],
    ) -> list[Value]:
        """Return each key's value, computing the unknown ones in one call.

        With no ``context``, repeats are still computed once but nothing is remembered.
        """
        young, old = self._young.get(context, {}), self._old.get(context, {})
        try:
            return list(map(young.__getitem__, keys))
        except KeyError:
            pass
        fresh = [key for key in dict.fromkeys(keys) if key not in young]
        found = {key: old[key] for key in fresh if key in old}
        if missing := [key for key in fresh if key not in found]:
            found.update(zip(missing, compute(missing), strict=True))
        if context is not None:
            self._store(context, found)
        return [found[key] if key in found else young[key] for key in keys]

    def _store(self, context: Hashable, found: dict[Key, Value]) -> None:
        weight = sum(map(self._weigh, found, found.values())) + _ENTRY_BYTES * len(found)
        if weight > self._budget // 2:
            return
        with self._lock:
            if self._used + weight > self._budget // 2:
                self._old, self._young, self._used = self._young, {}, 0
            self._young.setdefault(context, {}).update(found)
            self._used += weight


def clear_caches() -> None:
    """Forget every text and pair seen so far. Loaded artefacts stay."""
    for cache in _all_caches:
        cache.clear()


def load_once(load: Callable[..., Value]) -> Callable[..., Value]:
    """Cache a slow loader, so that threads that start together wait for a single load."""
    cached = functools.lru_cache(maxsize=8)(load)

    @functools.wraps(load)
    def locked(*arguments: Hashable) -> Value:
        with _loading:
            return cached(*arguments)

    return locked


class lazy(Generic[Value]):
    """``functools.cached_property`` without the lock that Python 3.11 shares between instances."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value: Value = vars(instance).setdefault(self._compute.__name__, self._compute(instance))
        return value


class Memo:
    """Remembers what functions make of an object, for as long as the object lives."""

    def __init__(self) -> None:
        self._made: dict[Hashable, Any] = {}

    def once(self, make: Callable[..., Value], *arguments: Hashable) -> Value:
        """Return ``make(self, *arguments)``, computed on the first call only."""
        key = (make, *arguments)
        if key not in self._made:
            self._made[key] = make(self, *arguments)
        made: Value = self._made[key]
        return made


def _renew_locks() -> None:
    # A lock that another thread held at the fork would never be released in the child.
    global _loading
    _loading = threading.RLock()
    for cache in _all_caches:
        cache._lock = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_locks)
