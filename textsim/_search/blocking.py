"""The rows that share rare words, found by sorting, in time that grows with their number."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist
from scipy.sparse import coo_array, csr_array, hstack

from textsim._base.arrays import Array, number_distinct, number_rows, ratio, run_starts, spans
from textsim._search.scored import Scored
from textsim._search.words import valued_words

# A row's keys are its cells, and the pairs of its rarest words. It meets so many earlier rows with
# each key, and keeps those with which it has the most keys in common, where rare ones count more.
_RAREST, _WINDOW, _MOST_MET = 6, 12, 10
_BLOCK, _STEM, _LONGEST_SPELLING = 8192, 5, 400
_MOST_SLIPS, ALMOST, _RELATED, _FEW_WORDS, _ONE_CONFLICT = 4, 0.99, 0.6, 2, 0.8
_UNSTEADY = re.compile(r"(?<=.)[aeiouy]|(?<=(.))\1|s$")


@lru_cache(2**17)
def _skeleton(word: str) -> str:
    """Drop what slips and endings most often change."""
    return word if word.isdigit() else _UNSTEADY.sub("", word)[:_STEM]


class Column:
    """How alike the cells of one field are, by their words and by their letters."""

    def __init__(self, cells: Sequence[str]) -> None:
        distinct, self._numbers = number_distinct(cells)
        spellings, digits = [], []

        def read(cell: str) -> set[str]:
            words = valued_words(cell) or cell.split()
            spellings.append("".join(words)[:_LONGEST_SPELLING])
            digits.append(hash("".join(filter(str.isdigit, words))))
            return set(map(_skeleton, words))

        skeletons, words = number_rows(map(sorted, map(read, distinct)))
        self._spellings, self._digits = np.array(spellings, object), np.array(digits, np.int64)
        self._sizes = np.fromiter(map(len, spellings), np.int32)
        self.is_filled = (words.lengths > 0)[self._numbers]
        # A field with few values, such as the country, says little.
        self.weight = np.log1p(np.count_nonzero(words.lengths))
        uses = np.bincount(words.values, minlength=len(skeletons))
        weights = np.log1p((len(distinct) + 10) / uses)[words.values]
        weights /= np.sqrt(np.bincount(words.owners(), weights**2))[words.owners()]
        bounds = np.append(words.starts, len(weights))
        shape = len(distinct), len(skeletons)
        self._vectors = csr_array((weights.astype(np.float32), words.values, bounds), shape)

    def words(self) -> csr_array:
        return self._vectors[self._numbers]

    def keys(self) -> Array:
        return np.where(self.is_filled, number_distinct([*self._spellings])[1][self._numbers], -1)

    def compared(self, i: Array, j: Array) -> tuple[Array, Array, Array, Array]:
        """Give pairs their cosine, and the shorter cell's size. Between those, mark the pairs that
        may differ only harmlessly, and those in which each cell has other digits."""
        i, j = self._numbers[i], self._numbers[j]
        first, second = self._vectors[i], self._vectors[j]
        cosines = np.asarray((first * second).sum(axis=1), dtype=np.float64)
        is_alike = self._digits[i] == self._digits[j]
        clashes = ~is_alike & (self._digits[i] != hash("")) & (self._digits[j] != hash(""))
        sides = self._spellings[i[is_alike]], self._spellings[j[is_alike]]
        slips = cpdist(*sides, scorer=Indel.distance, score_cutoff=_MOST_SLIPS)
        is_alike[is_alike] = slips <= np.minimum(self._sizes[i[is_alike]] // 3, _MOST_SLIPS)
        return cosines, is_alike, clashes, np.minimum(np.diff(first.indptr), np.diff(second.indptr))


def likeness(columns: Sequence[Column], i: Array, j: Array) -> Array:
    """Return the weighted mean of the fields that both rows have, or 1 if all look alike."""
    weights = np.array([c.weight * (c.is_filled[i] & c.is_filled[j]) for c in columns])
    compared = [column.compared(i, j) for column in columns]
    cosines, is_alike, clashes, sizes = map(np.array, zip(*compared, strict=True))
    if len(columns) == 1:
        return np.where(is_alike[0], 1.0, cosines[0] * ALMOST)
    # Another number makes another value, and the more so the more words came with it.
    scores = np.where(is_alike, 1.0, ALMOST * np.sqrt(cosines) * ~clashes)
    stressed = weights * np.where(clashes, np.sqrt(sizes), 1)
    means = ratio((stressed * scores).sum(axis=0), stressed.sum(axis=0))
    # One field in conflict is worth a look, unless it is wholly another address or the like.
    is_other = (clashes & (cosines < _RELATED) & (sizes > _FEW_WORDS)).any(axis=0)
    is_lone = ((weights > 0) & ~is_alike).sum(axis=0) == 1
    is_vouched = (weights * is_alike).sum(axis=0) >= weights.sum(axis=0) / 3
    floors = _ONE_CONFLICT * (is_lone & is_vouched & ~is_other)
    return np.asarray(np.maximum(np.sqrt(means), floors))


def neighbours(columns: Sequence[Column]) -> Iterator[tuple[range, Scored]]:
    """Yield each block of rows with the earlier rows that they meet, and their likeness."""
    keys = [_Runs(key) for key in _keys(columns)]
    size = len(columns[0].is_filled)
    for start in range(0, size, _BLOCK):
        block = range(start, min(start + _BLOCK, size))
        i, j, votes = Scored.joined([runs.met(block) for runs in keys])
        met = coo_array((votes, (i - start, j)), (_BLOCK, size)).tocsr().tocoo()
        i, j, _ = Scored(met.row + np.intp(start), met.col, met.data).best(_MOST_MET)
        yield block, Scored(i, j, likeness(columns, i, j))


def _keys(columns: Sequence[Column]) -> Iterator[Array]:
    """Yield tables with some keys for each row, or -1."""
    yield from (column.keys()[:, None] for column in columns)
    words = hstack([column.words() for column in columns], format="csr")
    size, width = words.shape
    uses = np.bincount(words.indices, minlength=width)
    # Number the words from the rarest. One that no other row has is of no use.
    ranks = np.argsort(np.argsort(np.where(uses > 1, uses, size + 1), kind="stable"))
    ranked = csr_array((uses[words.indices] > 1, ranks[words.indices], words.indptr), words.shape)
    ranked.eliminate_zeros()
    ranked.sort_indices()
    places = ranked.indptr[:-1, None] + np.arange(_RAREST)
    places[places >= ranked.indptr[1:, None]] = -1
    rarest = np.append(ranked.indices, -1).astype(np.int64)[places]
    yield rarest[:, :2]
    firsts, seconds = np.transpose([*combinations(range(_RAREST), 2)])
    yield np.where(rarest[:, seconds] < 0, -1, rarest[:, firsts] * width + rarest[:, seconds])


class _Runs:
    """The rows in the order of their keys."""

    def __init__(self, keys: Array) -> None:
        self._width = keys.shape[1]
        order = np.argsort(keys, axis=None, kind="stable")
        self._rows = order // self._width
        self._places = np.empty(len(order), np.int32)
        self._places[order] = np.arange(len(order))
        self._starts = run_starts(keys.ravel()[order])
        self._n_blank = np.count_nonzero(keys < 0)

    def met(self, block: range) -> Scored:
        """Pair each row with the last few that had its key, by the key's rarity so far."""
        places = self._places[block.start * self._width : block.stop * self._width]
        places = places[places >= self._n_blank].astype(np.intp)
        firsts = self._starts[self._starts.searchsorted(places, side="right") - 1]
        lengths = np.minimum(places - firsts, _WINDOW)
        owners, earlier = spans(places - lengths, lengths)
        votes = 1 / (places - firsts)[owners]
        return Scored(self._rows[places[owners]], self._rows[earlier], votes)


def without_templates(texts: Sequence[str]) -> list[str]:
    """Drop the sentences that many texts have, such as a prompt or a footer, if others are left."""
    split = re.compile(r"(?<=[.!?:])\s+|\n").split
    sample = texts[:: len(texts) // 50_000 + 1]
    uses = Counter(part for text in sample for part in set(split(text)) if part.count(" ") > 3)
    common = {part for part, count in uses.items() if count > max(4, len(sample) / 100)}
    return [" ".join(p for p in split(t) if p not in common) or t if common else t for t in texts]
