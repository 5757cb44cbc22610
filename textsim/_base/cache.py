"""What the process remembers between calls: one store, under one budget, shared by threads."""

import functools
import math
import os
import threading
import weakref
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from itertools import filterfalse
from numbers import Real
from typing import Any, Generic, Self, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

_VARIABLE, _DEFAULT_MEGABYTES = "TEXTSIM_CACHE_MB", 256
# A place in a dictionary that has just grown, and the headers of a small key and value.
_ENTRY_BYTES = 200
_CONTEXT_BYTES = 1000

_Shelves = dict[Hashable, dict[Any, Any]]


class _Store:
    """Two generations of results.

    When the young one fills half the budget it becomes the old one, so that whatever has not been
    asked for since is dropped without any bookkeeping per hit.
    """

    def __init__(self) -> None:
        self.megabytes: float | None = None
        self.renew_locks()
        self.clear()

    def renew_locks(self) -> None:
        self.storing, self.loading = threading.Lock(), threading.RLock()

    def clear(self) -> None:
        with self.storing:
            self.young: _Shelves = {}
            self.old: _Shelves = {}
            self.used = 0

    def limit(self) -> float:
        if self.megabytes is None:
            given: Any = os.environ.get(_VARIABLE) or _DEFAULT_MEGABYTES
            with suppress(ValueError):
                given = float(given)
            self.megabytes = _checked(given, _VARIABLE)
        return self.megabytes

    def add(self, shelf: Hashable, found: dict[Any, Any], weight: int) -> None:
        room = self.limit() * 2**20 / 2
        weight += _CONTEXT_BYTES
        if weight > room:
            return
        with self.storing:
            if self.used + weight > room:
                self.old, self.young, self.used = self.young, {}, 0
            self.young.setdefault(shelf, {}).update(found)
            self.used += weight


def _checked(megabytes: object, name: str) -> float:
    if isinstance(megabytes, bool) or not (
        isinstance(megabytes, Real) and 0 <= float(megabytes) < math.inf
    ):
        raise ValueError(f"{name} is {megabytes!r:.60}; expected 0 or more megabytes, such as 256.")
    return float(megabytes)


_store = _Store()
if hasattr(os, "register_at_fork"):
    # A lock that another thread held at the fork would never be released in the child.
    os.register_at_fork(after_in_child=_store.renew_locks)


def set_cache_limit(megabytes: float) -> float:
    """Limit the memory in which this process remembers words, texts, features and opened files.

    It also forgets what was remembered. No score depends on the limit. The default is 256, or
    the environment variable ``TEXTSIM_CACHE_MB``, which reaches worker processes too.

    Parameters
    ----------
    megabytes : float
        0 remembers nothing.

    Returns
    -------
    float
        The limit until now.

    Examples
    --------
    >>> before = set_cache_limit(64)
    >>> set_cache_limit(before)
    64.0
    """
    before, _store.megabytes = _store.limit(), _checked(megabytes, "The limit")
    _store.clear()
    return before


def clear_caches() -> None:
    """Forget every text and pair seen so far. Loaded artefacts stay."""
    _store.clear()


def text_bytes(texts: Iterable[str]) -> int:
    return sum(map(str.__sizeof__, texts))


class Cache(Generic[Key, Value]):
    """One kind of result in the store. ``weigh`` gives the bytes that some of them keep alive."""

    def __init__(self, weigh: Callable[[dict[Key, Value]], int]) -> None:
        self._weigh = weigh

    def get_many(
        self,
        context: Hashable | None,
        keys: Sequence[Key],
        compute: Callable[[list[Key]], Iterable[Value]],
    ) -> list[Value]:
        """Return each key's value, computing the unknown ones in one call, in their order.

        With no ``context``, repeats are still computed once but nothing is remembered.
        """
        shelf = (self, context)
        young, old = _store.young.get(shelf, {}), _store.old.get(shelf, {})
        try:
            return list(map(young.__getitem__, keys))
        except KeyError:
            pass
        found: dict[Key, Any] = dict.fromkeys(filterfalse(young.__contains__, keys))
        kept = {key: old[key] for key in filter(old.__contains__, found)} if old else {}
        if missing := list(filterfalse(kept.__contains__, found) if kept else found):
            found.update(zip(missing, compute(missing), strict=True))
        found.update(kept)
        if context is not None:
            _store.add(shelf, found, self._weigh(found) + _ENTRY_BYTES * len(found))
        if len(found) == len(keys):
            return list(found.values())
        return list(map(found.get, keys, map(young.get, keys)))

    def get(self, context: Hashable | None, key: Key, compute: Callable[[], Value]) -> Value:
        return self.get_many(context, [key], lambda _: [compute()])[0]


def load_once(load: Callable[..., Value]) -> Callable[..., Value]:
    """Keep what a slow loader returns. Threads that start together wait for a single load."""
    cached = functools.lru_cache(maxsize=8)(load)

    @functools.wraps(load)
    def locked(*arguments: Hashable) -> Value:
        with _store.loading:
            return cached(*arguments)

    return locked


class OpenFiles(Generic[Value]):
    """Users' files in memory. Each stays while something uses it, or while it fits the budget."""

    def __init__(self, weigh: Callable[[Value], int]) -> None:
        self._in_use: weakref.WeakValueDictionary[Hashable, Value] = weakref.WeakValueDictionary()
        self._recent: Cache[Hashable, Value] = Cache(lambda found: sum(map(weigh, found.values())))

    def get(self, key: Hashable, load: Callable[[], Value]) -> Value:
        def shared() -> Value:
            if (value := self._in_use.get(key)) is None:
                value = self._in_use[key] = load()
            return value

        with _store.loading:
            return self._recent.get("file", key, shared)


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


class Unchanging:
    """Large data that never changes, and that the clones of an estimator therefore share."""

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self


class Memo:
    """Remembers what functions make of an object, for as long as the object lives."""

    def __init__(self) -> None:
        self._made: dict[Hashable, Any] = {}

    def once(self, make: Callable[..., Value], *arguments: Hashable | type) -> Value:
        """Return ``make(self, *arguments)``, computed on the first call only."""
        key = (make, *arguments)
        if key not in self._made:
            self._made[key] = make(self, *arguments)
        made: Value = self._made[key]
        return made
