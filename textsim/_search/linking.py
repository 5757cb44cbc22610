"""The right side of a match: its searches, one for each key, and its scores."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from textsim._base.arrays import Array, cell_numbers, ratio
from textsim._search.encoders import Encoder
from textsim._search.exact import ExactScore
from textsim._search.names import Names, are_names, keys_of
from textsim._search.rarity import scorer_for
from textsim._search.rows import Row, Rows
from textsim._search.scored import Scored
from textsim._search.search import Search
from textsim._search.sketches import Sketcher
from textsim._search.words import is_name

# Names and records get this many more matches by "meaning" for their own score to choose among.
_SPARE, _MOST_NAMESAKES = 8, 20
# A value may stand in another field, as a brand does in a title. So the joined cells count too.
_FIELDS_SHARE = 0.5


class Options(NamedTuple):
    model: Any
    encoder: Any
    pos_label: Any
    n_jobs: int | None
    progress: bool


class _Field:
    """Scores texts against those of one column, or against the joined rows."""

    def __init__(self, texts: list[str], options: Options, encoder: Encoder | None) -> None:
        self.texts, self.sketcher = np.array(texts, object), Sketcher(scorer_for(texts), encoder)
        self.exact = ExactScore.of(self.sketcher, options.model, options.pos_label, options.n_jobs)
        is_plain = options.model is None and encoder is None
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
        self.rows, self.options, self._places = rows._replace(values=()), options, _places(keys)
        self.encoder = Encoder.of(options.encoder)
        self._indexes: dict[Row, _Index] = {}
        # Refuse a bad model now, not later on a worker.
        _Field([], options, None)

    def __getstate__(self) -> dict[str, Any]:
        kept = ("rows", "options", "_places", "encoder")
        return {name: vars(self)[name] for name in kept} | {"_indexes": {}}

    @cached_property
    def whole(self) -> _Field:
        return _Field(self.rows.texts(), self.options, self.encoder)

    @cached_property
    def fields(self) -> list[_Field]:
        columns = zip(*self.rows.cells, strict=True)
        return [_Field(list(cells), self.options, self.encoder) for cells in columns]

    def groups(
        self, left: Rows, keys: list[Row], *, is_used_up: bool
    ) -> Iterator[tuple[Array, "Shortlists"]]:
        """Yield the left rows of each key, with the right rows that they can match."""
        names = {str(field).casefold(): field for field in left.fields}
        wanted = [str(field).casefold() for field in self.rows.fields]
        by_fields = len(wanted) > 1 and sorted(names) == sorted(wanted) and not self.options.model
        left = left.only([names[name] for name in wanted]) if by_fields else left
        texts = np.array(left.texts(), object)
        columns: Any = np.array(left.cells, object).T if by_fields else []
        for key, rows in _places(keys).items():
            if key in self._places:
                index = self._indexes.get(key) or _Index(
                    self.whole, self._places[key], self.options
                )
                if not is_used_up:
                    self._indexes[key] = index
                yield rows, Shortlists(self, index, texts, columns)


def _places(keys: list[Row]) -> dict[Row, Array]:
    places = defaultdict(list)
    for place, key in enumerate(keys):
        places[key].append(place)
    return {key: np.array(own) for key, own in places.items() if all(key)}


class _Index:
    """The right rows of one key, by their sketches and, if they are names, by their cores."""

    def __init__(self, whole: _Field, places: Array, options: Options) -> None:
        self.places, texts = places, whole.texts[places].tolist()
        self.search = Search(whole.sketcher, whole.exact, small_pool=0, progress=options.progress)
        self.search.add(texts)
        self._cores: defaultdict[str, list[int]] = defaultdict(list)
        self._initials: defaultdict[str, list[int]] = defaultdict(list)
        for n, (core, initials) in enumerate(map(keys_of, texts) if whole.names else ()):
            self._cores[core].append(n)
            for key in initials:
                self._initials[key].append(n)

    def namesakes(self, texts: Array) -> tuple[Array, Array]:
        """Pair names with those that have their core, or that abbreviate it, or spell it out."""
        pairs = []
        for i, (core, initials) in enumerate(map(keys_of, texts) if self._cores else ()):
            lists = [self._cores.get(key, ()) for key in (core, *initials) if key]
            for own in (*lists, self._initials.get(core, ())):
                pairs += [(i, j) for j in own[:_MOST_NAMESAKES]]
        lefts, rights = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
        is_live = self.search.pool.view.families[rights] >= 0
        return lefts[is_live], rights[is_live]


class Shortlists(NamedTuple):
    """Finds the matches of left rows in one index. Rows go by their positions in the two sides."""

    linker: Linker
    rights: _Index
    texts: Array
    columns: Any

    def query(self, rows: Array, count: int) -> Scored:
        """Return each row's best matches, in the order of the rows and then best first."""
        whole, index, texts = self.linker.whole, self.rights, self.texts[rows]
        is_refined = len(self.columns) > 0 or bool(whole.names and any(map(is_name, texts)))
        found = index.search.query(texts.tolist(), count + _SPARE * is_refined, None)
        if not is_refined:
            return Scored(rows[found.i], index.places[found.j], found.scores)
        i, j = index.namesakes(texts)
        more = Scored(i, j, whole.exact(texts[i], whole.texts[index.places[j]]))
        found = Scored.joined([found, more])
        cells = cell_numbers(found.i, found.j, len(index.places))
        i, j, scores = found.where(np.unique(cells, return_index=True)[1])
        i, j = rows[i], index.places[j]
        scores = whole.refined(self.texts[i], j, scores)
        if len(self.columns):
            scores += _FIELDS_SHARE * (self._by_fields(i, j) - scores)
        return Scored(i, j, scores).best(count, ties=1.0 * (self.texts[i] == whole.texts[j]))

    def _by_fields(self, i: Array, j: Array) -> Array:
        """Return the weighted mean of the fields that both rows have."""
        totals, weights = np.zeros(len(i)), np.zeros(len(i))
        for field, cells in zip(self.linker.fields, self.columns, strict=True):
            known = np.flatnonzero((cells[i] != "") & (field.texts[j] != ""))
            texts, others = cells[i[known]], j[known]
            scores = field.refined(texts, others, field.exact(texts, field.texts[others]))
            totals[known] += field.weight * scores
            weights[known] += field.weight
        return ratio(totals, weights)

    def equals(self, rows: Array) -> Scored:
        """Pair off equal rows, unless a model is to score them."""
        free = defaultdict[object, list[int]](list)
        key: Callable[[int], object] = self.texts.__getitem__
        theirs: Any = self.linker.whole.texts
        if len(self.columns):
            key, theirs = lambda i: tuple(self.columns[:, i]), self.linker.rows.cells
        for j in self.rights.places[::-1].tolist() if self.linker.options.model is None else ():
            free[theirs[j]].append(j)
        pairs = [(i, free[key(i)].pop()) for i in rows if self.texts[i] and free.get(key(i))]
        lefts, rights = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
        return Scored(lefts, rights, np.ones(len(pairs)))

    def remove(self, places: Array) -> None:
        self.rights.search.pool.remove(self.rights.places.searchsorted(places).tolist())
