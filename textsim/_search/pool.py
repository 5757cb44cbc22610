"""The texts that are searched. Writers take turns; readers use a view that never changes."""

import threading
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from textsim._base.arrays import Array, Ragged, distinct, find, number_distinct
from textsim._search.neighbours import Graph
from textsim._search.sketches import Sketches, Vocabulary

_SIEVE = 2**18


class NoSuchText(ValueError, IndexError):
    pass


class View(NamedTuple):
    # By each text's number. A removed text is None; it and a blank one are of the family -1.
    texts: Array
    families: Array
    # By family: its sketch, and its first text that has not been removed, or -1.
    sketches: Sketches
    firsts: Array
    size: int

    def text(self, number: int) -> str:
        size = len(self.texts)
        if not 0 <= number < size or self.texts[number] is None:
            reason = "was removed" if 0 <= number < size else f"has given out {size:,} numbers"
            raise NoSuchText(f"The index has no text {number}: it {reason}. Numbers start at 0.")
        return str(self.texts[number])

    def members(self, families: Array) -> Ragged:
        """Return the numbers of the texts of each of some families, in order."""
        numbers = np.flatnonzero(np.isin(self.families, families, kind="table"))
        numbers = numbers[np.argsort(self.families[numbers], kind="stable")]
        starts, stops = (self.families[numbers].searchsorted(families + n) for n in (0, 1))
        return Ragged(numbers, stops - starts, starts)


def places_of(keys: Array, wanted: Array) -> Array:
    """Return where each of a few wanted keys stands among many distinct, unsorted ones, or -1."""
    ordered = distinct(wanted)
    # Keys are hashes, so their low bits rule nearly all the others out.
    sieve = np.zeros(_SIEVE, dtype=bool)
    sieve[ordered & (_SIEVE - 1)] = True
    likely = np.flatnonzero(sieve[keys & (_SIEVE - 1)])
    places = np.full(len(ordered) + 1, -1)
    places[find(ordered, keys[likely])] = likely
    return places.take(find(ordered, wanted))


def _numbered_after(old: Array, new: Array) -> tuple[Array, Array]:
    """Number keys by their place if the unknown ones were appended. Also say where those stand."""
    numbers = places_of(old, new)
    unknown = np.flatnonzero(numbers < 0)
    _, places = number_distinct(new[unknown].tolist())
    numbers[unknown] = len(old) + places
    return numbers, unknown[np.unique(places, return_index=True)[1]]


class Pool:
    def __init__(self, no_sketches: Sketches) -> None:
        self.graph, self._lock = Graph(), threading.Lock()
        self._buffers: dict[str, Array] = {}
        none = np.empty(0, dtype=np.intp)
        self.view = View(np.empty(0, dtype=object), none, no_sketches, none, 0)

    def add(self, blocks: Iterable[tuple[Sequence[str | None], Sketches]]) -> range:
        """Add all the texts or, if interrupted, none. A None takes a number, as if removed."""
        with self._lock:
            view = before = self.view
            for texts, sketches in blocks:
                view = self._with(view, texts, sketches)
            self.view = _settled(view)
            return range(len(before.texts), len(view.texts))

    def remove(self, numbers: list[int]) -> None:
        with self._lock:
            for number in numbers:
                self.view.text(number)
            texts, families = self.view.texts.copy(), self.view.families.copy()
            texts[numbers], families[numbers] = None, -1
            self._buffers |= {"texts": texts, "families": families}
            size = self.view.size - len(set(numbers))
            self.view = _settled(self.view._replace(texts=texts, families=families, size=size))

    def _with(self, view: View, texts: Sequence[str | None], sketches: Sketches) -> View:
        old, is_filled = view.sketches, sketches.words.lengths > 0
        families = np.full(len(texts), -1)
        families[is_filled], firsts = _numbered_after(old.keys, sketches.keys[is_filled])
        new = sketches.take(np.flatnonzero(is_filled)[firsts])
        rows, fresh = _numbered_after(old.vocabulary.names, new.vocabulary.names)
        parts = zip(Vocabulary._fields, old.vocabulary, new.vocabulary, strict=True)
        vocabulary = Vocabulary._make(self._join(name, a, b[fresh]) for name, a, b in parts)
        words = Ragged(
            self._join("words", old.words.values, rows[new.words.values].astype(np.int32)),
            self._join("n_words", old.words.lengths, new.words.lengths),
            self._join("starts", old.words.starts, new.words.starts + len(old.shares)),
        )
        *columns, shares = (
            self._join(name, getattr(old, name), getattr(new, name))
            for name in ("keys", "points", "lengths", "shares")
        )
        return View(
            self._join("texts", view.texts, np.fromiter(texts, object, len(texts))),
            self._join("families", view.families, families),
            Sketches._make([*columns, words, shares, vocabulary]),
            view.firsts,
            view.size + sum(text is not None for text in texts),
        )

    def _join(self, name: str, old: Array, new: Array) -> Array:
        """Append in spare room, which readers of ``old`` do not see."""
        buffer, size = self._buffers.get(name), len(old) + len(new)
        if buffer is None or len(buffer) < size:
            buffer = np.empty((size + size // 2, *new.shape[1:]), dtype=new.dtype)
            buffer[: len(old)] = old
            self._buffers[name] = buffer
        buffer[len(old) : size] = new
        return buffer[:size]


def _settled(view: View) -> View:
    firsts = np.full(len(view.sketches.keys) + 1, len(view.texts))
    np.minimum.at(firsts, view.families, np.arange(len(view.texts)))
    return view._replace(firsts=np.where(firsts < len(view.texts), firsts, -1)[:-1])
