"""The texts that are searched. Writers take turns; readers use a view that never changes."""

import threading
from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from textsim._base.arrays import Array, Ragged, distinct, find, number_distinct
from textsim._base.progress import progress_bar
from textsim._search.neighbours import Graph
from textsim._search.sketches import Sketcher, Sketches, Vocabulary

TEXTS_AT_ONCE = 8192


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
        is_given = 0 <= number < len(self.texts)
        if not is_given or self.texts[number] is None:
            reason = (
                "it was removed" if is_given else f"it has given out {len(self.texts):,} numbers"
            )
            raise NoSuchText(f"The index has no text {number}: {reason}. Numbers start at 0.")
        return str(self.texts[number])

    def members(self, families: Array) -> Ragged:
        """Return the numbers of the texts of each of some families, in order."""
        wanted = distinct(families)
        is_wanted = np.zeros(len(self.firsts) + 1, dtype=bool)
        is_wanted[wanted] = True
        numbers = np.flatnonzero(is_wanted[self.families])
        numbers = numbers[np.argsort(self.families[numbers], kind="stable")]
        rows = Ragged.from_owners(numbers, find(wanted, self.families[numbers]), len(wanted))
        places = find(wanted, families)
        return Ragged(numbers, rows.lengths[places], rows.starts[places])

    def families_of(self, keys: Array) -> Array:
        """Return the family that has each key, or -1."""
        wanted = distinct(keys)
        places = find(wanted, self.sketches.keys)
        families = np.full(len(wanted), -1)
        families[places[places >= 0]] = np.flatnonzero(places >= 0)
        found: Array = families[find(wanted, keys)]
        return found


class Pool:
    def __init__(self, sketcher: Sketcher) -> None:
        self.sketcher, self.graph = sketcher, Graph()
        self._lock = threading.Lock()
        self._rows: defaultdict[Hashable, int] = defaultdict(count().__next__)
        self._buffers: dict[str, Array] = {}
        none = np.empty(0, dtype=np.intp)
        self.view = View(np.empty(0, dtype=object), none, sketcher([])[0], none, 0)

    def add(self, texts: Sequence[str | None], *, progress: bool = False) -> range:
        """Add all the texts or, if interrupted, none. A None takes a number, as if removed."""
        with (
            self._lock,
            progress_bar("Reading", total=len(texts), unit="text", show=progress) as bar,
        ):
            view, n_words = self.view, len(self._rows)
            try:
                for start in range(0, len(texts), TEXTS_AT_ONCE):
                    view = self._with(view, texts[start : start + TEXTS_AT_ONCE])
                    bar.update(min(TEXTS_AT_ONCE, len(texts) - start))
            except BaseException:
                kept = [item for item in self._rows.items() if item[1] < n_words]
                self._rows = defaultdict(count(n_words).__next__, kept)
                raise
            self.view = _settled(view)
            return range(len(view.texts) - len(texts), len(view.texts))

    def remove(self, numbers: list[int]) -> None:
        with self._lock:
            for number in numbers:
                self.view.text(number)
            texts, families = self.view.texts.copy(), self.view.families.copy()
            texts[numbers], families[numbers] = None, -1
            self._buffers |= {"texts": texts, "families": families}
            size = self.view.size - len(set(numbers))
            self.view = _settled(self.view._replace(texts=texts, families=families, size=size))

    def _with(self, view: View, texts: Sequence[str | None]) -> View:
        sketches, names = self.sketcher([text or "" for text in texts])
        families = view.families_of(sketches.keys)
        unknown = np.flatnonzero((families < 0) & (sketches.words.lengths > 0))
        _, places = number_distinct(sketches.keys[unknown].tolist())
        families[unknown] = len(view.sketches.keys) + places

        old = view.sketches
        new = sketches.take(unknown[np.unique(places, return_index=True)[1]])
        rows = np.fromiter(map(self._rows.__getitem__, names), np.int32, len(names))
        _, fresh = np.unique(rows, return_index=True)
        fresh = fresh[rows[fresh] >= len(old.vocabulary.lemmas)]
        vocabulary = Vocabulary(
            *(
                self._join(name, before, after[fresh])
                for name, before, after in zip(
                    Vocabulary._fields, old.vocabulary, new.vocabulary, strict=True
                )
            )
        )
        words = Ragged(
            self._join("words", old.words.values, rows[new.words.values]),
            self._join("lengths", old.words.lengths, new.words.lengths),
            self._join("starts", old.words.starts, new.words.starts + len(old.shares)),
        )
        keys, kinds, points, shares = (
            self._join(name, getattr(old, name), getattr(new, name))
            for name in ("keys", "kinds", "points", "shares")
        )
        return View(
            self._join("texts", view.texts, np.fromiter(texts, object, len(texts))),
            self._join("families", view.families, families),
            Sketches(keys, kinds, points, words, shares, vocabulary),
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
