"""The right side of a match: its searches, one for each key, and its scores."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from textsim._base.arrays import Array, ratio
from textsim._search.exact import ExactScore, Options
from textsim._search.names import Names, are_names, keys_of
from textsim._search.rarity import scorer_for
from textsim._search.rows import Row, Rows, joined
from textsim._search.scored import Scored
from textsim._search.search import Search
from textsim._search.words import is_name

# Names and records get this many more matches by "meaning" for their own score to choose among.
_SPARE, _MOST_NAMESAKES = 8, 20
# A value may stand in another field, as a brand does in a title. So the joined cells count too.
_FIELDS_SHARE = 0.5


class _Field:
    """Scores texts against those of one column, or against the joined rows."""

    def __init__(self, texts: list[str], options: Options) -> None:
        self.texts, self.exact = np.array(texts, object), ExactScore(scorer_for(texts), options)
        is_plain = options.model is None and options.encoder is None
        self.names = Names(texts) if is_plain and are_names(texts) else None
        # A field with few values or few words, such as the country, says little.
        values = set(texts) - {""}
        n_words = sum(len(value.split()) for value in values)
        self.weight = np.log1p(len(values)) * n_words / max(len(values), 1)

    def refined(self, texts: Array, j: Array, scores: Array) -> Array:
        if self.names is None:
            return scores
        is_named = {text: is_name(text) for text in set(texts)}
        rows = zip(texts, self.texts[j], scores.tolist(), strict=True)
        return np.array([self.names(*row) if is_named[row[0]] else row[2] for row in rows])


class Linker:
    """It is indexed where it is first needed, which may be on a worker."""

    def __init__(self, rows: Rows, keys: list[Row], options: Options) -> None:
        self.rows, self.options, self._keys = rows._replace(values=()), options, keys
        self._places, self._lists = _places(keys), dict[Row, Shortlists]()
        # Refuse a bad model now, not later on a worker.
        _Field([], options)

    def __reduce__(self) -> tuple[Any, ...]:
        return Linker, (self.rows, self._keys, self.options)

    @cached_property
    def whole(self) -> _Field:
        return _Field(self.rows.texts(), self.options)

    @cached_property
    def fields(self) -> list[_Field]:
        return [_Field(list(cells), self.options) for cells in zip(*self.rows.cells, strict=True)]

    def comparable(self, left: Rows) -> Array:
        """Return a row of the joined left cells and, if the sides' fields agree, one for each."""
        names = {str(field).casefold(): field for field in left.fields}
        wanted = [str(field).casefold() for field in self.rows.fields]
        if len(wanted) < 2 or sorted(names) != sorted(wanted) or self.options.model is not None:
            return np.array([left.texts()], object)
        left = left.only([names[name] for name in wanted])
        return np.array([left.texts(), *zip(*left.cells, strict=True)], object)

    def groups(self, keys: list[Row]) -> Iterator[tuple[Array, "Shortlists"]]:
        """Yield the left rows of each key, with the right rows that they can match."""
        for key, rows in _places(keys).items():
            if key in self._places:
                self._lists[key] = self._lists.get(key) or Shortlists(self, self._places[key])
                yield rows, self._lists[key]


def _places(keys: list[Row]) -> dict[Row, Array]:
    places = defaultdict(list)
    for place, key in enumerate(keys):
        places[key].append(place)
    return {key: np.array(own) for key, own in places.items() if all(key)}


class Shortlists:
    """The right rows of one key. Rows go by their positions in the two sides."""

    def __init__(self, linker: Linker, places: Array) -> None:
        self._linker, self._places, self._search = linker, places, Search(linker.whole.exact)
        self._search.add(texts := linker.whole.texts[places].tolist())
        self._cores, self._initials = (defaultdict[str, list[int]](list) for _ in range(2))
        for n, (core, initials) in enumerate(map(keys_of, texts) if linker.whole.names else ()):
            self._cores[core].append(n)
            for key in initials:
                self._initials[key].append(n)

    def query(self, cells: Array, rows: Array, count: int) -> Scored:
        """Return some left rows' best matches, in the order of the rows and then best first."""
        whole, texts = self._linker.whole, cells[0, rows]
        is_refined = len(cells) > 1 or bool(whole.names and any(map(is_name, texts)))
        found = self._search.query(texts.tolist(), count + _SPARE * is_refined, None)
        if not is_refined:
            return Scored(rows[found.i], self._places[found.j], found.scores)
        i, j, scores = Scored.joined([found, self._namesakes(texts)]).distinct()
        i, j = rows[i], self._places[j]
        scores = whole.refined(cells[0, i], j, scores)
        if len(cells) > 1:
            scores += _FIELDS_SHARE * (self._by_fields(cells[1:, i], j) - scores)
        return Scored(i, j, scores).best(count, ties=1.0 * (cells[0, i] == whole.texts[j]))

    def _namesakes(self, texts: Array) -> Scored:
        """Pair names with those that have their core, or that abbreviate it, or spell it out."""
        pairs, view = [], self._search.pool.view
        for i, (core, initials) in enumerate(map(keys_of, texts) if self._cores else ()):
            lists = [self._cores.get(key, ()) for key in (core, *initials) if key]
            for own in (*lists, self._initials.get(core, ())):
                pairs += [(i, j) for j in own[:_MOST_NAMESAKES] if view.families[j] >= 0]
        lefts, rights = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
        return Scored(lefts, rights, self._search.exact(texts[lefts], view.texts[rights]))

    def _by_fields(self, columns: Array, j: Array) -> Array:
        """Return the weighted mean of the fields that both rows have."""
        totals, weights = np.zeros((2, len(j)))
        for field, cells in zip(self._linker.fields, columns, strict=True):
            known = np.flatnonzero((cells != "") & (field.texts[j] != ""))
            scores = field.exact(cells[known], field.texts[j[known]])
            totals[known] += field.weight * field.refined(cells[known], j[known], scores)
            weights[known] += field.weight
        return ratio(totals, weights)

    def equals(self, cells: Array, rows: Array) -> Scored:
        """Pair off equal rows, unless a model is to score them."""
        free = defaultdict[Row, list[int]](list)
        for j in self._places[::-1].tolist() if self._linker.options.model is None else ():
            row = self._linker.rows.cells[j]
            free[(joined(row), *row)[: len(cells)]].append(j)
        pairs = [(i, own.pop()) for i in rows if cells[0, i] and (own := free[tuple(cells[:, i])])]
        lefts, rights = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
        return Scored(lefts, rights, np.ones(len(pairs)))

    def remove(self, places: Array) -> None:
        self._search.pool.remove(self._places.searchsorted(places).tolist())
