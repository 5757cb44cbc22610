"""Matching the words of many text pairs at once, in bounded memory."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self, TypeVar

import numpy as np

from textsim._base.arrays import (
    Array,
    Ragged,
    cell_numbers,
    group_max,
    number_distinct,
    products,
    ranges,
    rank_distinct,
    ratio,
    run_lengths,
    run_starts,
    slices_within,
    sort_into_runs,
    spans,
)
from textsim._base.cache import Memo, lazy
from textsim._base.threads import map_in_threads
from textsim._base.validation import Pair
from textsim._lexicon.morphology import VERB
from textsim._metrics.cosine import Embedded
from textsim._metrics.pairs import WordPairs
from textsim._metrics.registry import ACROSS_CLASSES, NOTHING, WITHIN_CLASS, Metric
from textsim._metrics.words import comparable, kinds_within
from textsim._text.analysis import Analyser
from textsim._text.corpus import Corpus, by_entry
from textsim._text.idf import Idf, word_weights

Result = TypeVar("Result")

_CELLS_AT_ONCE = 150_000
_TOKENS_AT_ONCE = 40_000
_LARGEST_TILE, _VECTORS_AT_ONCE = 64, 1024
# Bits for what an identity is to its word. An unbound word also sets the first two, shifted up.
_LEMMA, _FORM, _KEY, _UNBOUND = 1, 2, 4, 3


class PairBatch(Memo):
    """Pairs of texts of one corpus.

    Pair ``p`` has the *sides* ``2p`` and ``2p + 1``. A *node* is one kept word of one side.
    """

    def __init__(self, corpus: Corpus, texts: Array) -> None:
        super().__init__()
        self.corpus = corpus
        self.table = corpus.table
        self.texts = texts.reshape(-1)
        self.n_pairs = len(self.texts) // 2
        self.sides, places = corpus.kept.locate(self.texts)
        self.words = corpus.kept.values[places]
        self.counts = corpus.kept_counts[places]
        self.positions = corpus.kept_positions[places]
        self.nodes = Ragged.from_lengths(self.words, corpus.kept.lengths[self.texts])

    @classmethod
    def of(cls, pairs: Sequence[Pair], analyser: Analyser) -> Self:
        texts, numbers = number_distinct(list(chain.from_iterable(pairs)))
        return cls(Corpus(texts, analyser), numbers)

    def parts(self) -> Iterator["PairBatch"]:
        """Yield runs of the pairs whose arrays stay in the processor's cache, with one table."""
        return map(self._part, self._runs())

    def in_parts(self, measure: Callable[["PairBatch"], Result]) -> list[Result]:
        """Measure each of ``parts``, two at a time."""
        return map_in_threads(lambda run: measure(self._part(run)), self._runs())

    def _runs(self) -> list[slice]:
        if self.n_pairs < 2:
            return [slice(None)]
        sizes = self.corpus.tokens.lengths[self.texts].reshape(-1, 2).sum(axis=1)
        return list(slices_within(sizes, _TOKENS_AT_ONCE))

    def _part(self, run: slice) -> "PairBatch":
        texts = self.texts.reshape(-1, 2)[run]
        return self if len(texts) == self.n_pairs else PairBatch(self.corpus, texts)

    def weights(self, idf: Idf) -> Array:
        """Return each node's weight. A text whose words all weigh 0 weighs them equally."""
        weights = word_weights(idf, self.table)[self.words]
        weightless = self.total(weights).reshape(-1) == 0
        result: Array = np.where(weightless[self.sides], 1.0, weights) * self.counts
        return result

    def total(self, values: Array) -> Array:
        """Add node values up, into one row a pair and one column a side."""
        return np.bincount(self.sides, values, minlength=2 * self.n_pairs).reshape(-1, 2)

    def mean(self, values: Array, weights: Array) -> Array:
        """Return the weighted mean of each side: 0 for an empty text, but 1 if both are empty."""
        totals = self.total(weights)
        means = ratio(self.total(values * weights), totals)
        means[~totals.any(axis=1)] = 1.0
        return means

    def highest(self, values: Array) -> Array:
        """Return the largest node value of each side, or 0."""
        return group_max(self.sides, values, 2 * self.n_pairs).reshape(-1, 2)

    def longest_run(self, chosen: Array) -> Array:
        """Return the most chosen nodes that stand in a row, for each side."""
        runs = np.cumsum(~chosen | (np.diff(self.sides, prepend=-1) > 0))
        return self.highest(np.bincount(runs, chosen)[runs])

    def cells(self) -> Iterator["Cells"]:
        """Yield every meeting of a first text's node with a second text's, a block at a time."""
        nodes = np.arange(len(self.words))
        texts = Ragged.from_owners(nodes, self.sides, 2 * self.n_pairs)
        firsts = nodes[self.sides & 1 == 0]
        others = self.sides[firsts] + 1
        for first, places in _blocks(firsts, texts.starts[others], texts.lengths[others]):
            yield Cells(self, first, places)

    @lazy
    def has_equal(self) -> Array:
        """Whether each node has an equal in the other text."""
        return np.concatenate([part._find_equals() for part in self.parts()])

    def _find_equals(self) -> Array:
        """Apply ``table.same`` to groups, as a price list has thousands of dollars on each side."""
        lemmas, forms, keys = (numbers[self.words] for numbers in self.table.identities)
        inflected, in_phrase = (forms != lemmas).nonzero()[0], (keys != lemmas).nonzero()[0]
        nodes = np.concatenate([np.arange(len(lemmas)), inflected, in_phrase])
        identities = np.concatenate([lemmas, forms[inflected], keys[in_phrase]])
        is_lemma, is_form, is_key = (identities == own[nodes] for own in (lemmas, forms, keys))
        spelt = _LEMMA * is_lemma | _FORM * is_form
        is_bound = self.table.is_bound[self.words[nodes]]
        offers = spelt | np.where(is_bound, 0, spelt << _UNBOUND) | _KEY * is_key
        wants = spelt << _UNBOUND * is_bound | _KEY * (is_lemma | is_key) | _LEMMA * is_key

        sides, width = self.sides[nodes], int(identities.max(initial=0)) + 1
        groups, places = rank_distinct(cell_numbers(sides >> 1, identities, width))
        offered, slots = np.zeros(2 * len(groups), dtype=offers.dtype), 2 * places + (sides & 1)
        np.bitwise_or.at(offered, slots, offers)
        marks = np.zeros(len(self.words), dtype=bool)
        marks[nodes[offered[slots ^ 1] & wants > 0]] = True
        return marks

    def open_cells(self, kinds: Array) -> Iterator[tuple[Array, Array]]:
        """Yield the cells of two words of one kind other than -1, unless both have an equal."""
        kinds = kinds[self.words]
        nodes = (kinds >= 0).nonzero()[0]
        groups, is_settled = kinds[nodes], self.has_equal[nodes]
        sides = self.sides[nodes]
        keys = cell_numbers(sides >> 1, groups, int(groups.max(initial=0)) + 1)
        # A group has four parts: the first text's open and settled nodes, then the second's.
        parts = 2 * (sides & 1) + is_settled
        order, _ = sort_into_runs(4 * keys + parts)
        nodes, parts, starts = nodes[order], parts[order], run_starts(keys[order])
        groups = np.arange(len(starts)).repeat(run_lengths(starts, len(nodes)))
        sizes = np.bincount(4 * groups + parts, minlength=4 * len(starts)).reshape(-1, 4).T
        firsts = (parts < 2).nonzero()[0]
        groups, is_open = groups[firsts], parts[firsts] == 0
        lengths = sizes[2][groups] + sizes[3][groups] * is_open
        seconds = (starts + sizes[0] + sizes[1])[groups]
        for first, places in _blocks(nodes[firsts], seconds, lengths):
            yield first, nodes.take(places)

    def best_scores(self, metrics: Sequence[Metric]) -> Array:
        """Return each node's best score against the other text, one row a metric."""
        best, by_reach = np.zeros((len(metrics), len(self.words))), defaultdict(list)
        for row, metric in zip(best, metrics, strict=True):
            if metric.vectors is not None:
                row[:] = self._best_cosines(self.table.once(Embedded, metric.vectors))
            elif metric.reach != NOTHING:
                by_reach[metric.reach].append((row, metric))
        for reach, rows in by_reach.items():
            for block in self.open_cells(self.table.once(kinds_within, reach)):
                compared = _Compared(self, *block, reach)
                for row, metric in rows:
                    compared.scored(metric).improve(row)
        return np.maximum(best, self.has_equal)

    def _best_cosines(self, embedded: Embedded) -> Array:
        """Cut long texts into tiles, so that matrix products score all the cells."""
        is_compared = (self.table.once(kinds_within, ACROSS_CLASSES) >= 0) & (embedded.squares > 0)
        nodes = every = stand_ins = is_compared[self.words].nonzero()[0]
        if is_long := self.nodes.lengths.max(initial=0) > _LARGEST_TILE:
            nodes, stand_ins = self._one_for_each_vector(every, embedded)
        texts = Ragged.from_owners(nodes, self.sides[nodes], 2 * self.n_pairs)
        n_tiles = -(-texts.lengths // _LARGEST_TILE)
        owners, numbers = spans(np.zeros_like(n_tiles), n_tiles)
        begins, starts = texts.starts[owners] + _LARGEST_TILE * numbers, n_tiles.cumsum() - n_tiles
        sizes = np.minimum(texts.lengths[owners] - _LARGEST_TILE * numbers, _LARGEST_TILE)
        _, firsts, seconds = products(starts[::2], n_tiles[::2], starts[1::2], n_tiles[1::2])
        if is_long:
            # Words with an equal come last, and have no need to meet one another.
            is_open = ~self.has_equal[nodes[begins]]
            is_needed = is_open[firsts] | is_open[seconds]
            firsts, seconds = firsts[is_needed], seconds[is_needed]

        def filled(tiles: Array) -> Array:
            """Return each tile's nodes, and repeats of its last up to the size of the largest."""
            places = np.minimum(np.arange(sizes[tiles].max()), sizes[tiles, None] - 1)
            chosen: Array = nodes.take(begins[tiles, None] + places)
            return chosen

        # Tiles of like sizes go together.
        best, widths = np.zeros(len(self.words)), np.maximum(sizes[firsts], sizes[seconds])
        order = widths.argsort()
        for run in slices_within(widths[order], _VECTORS_AT_ONCE):
            first, second = filled(firsts[order[run]]), filled(seconds[order[run]])
            cosines = embedded.cosines_between(self.words[first], self.words[second])
            np.maximum.at(best, first.T.reshape(-1), cosines.max(axis=1).reshape(-1))
            np.maximum.at(best, second.T.reshape(-1), cosines.max(axis=0).reshape(-1))
        best[every] = np.minimum(best[stand_ins], 1.0)
        return best

    def _one_for_each_vector(self, nodes: Array, embedded: Embedded) -> tuple[Array, Array]:
        """Return a node for each vector of each side, the open ones first, and each node's own."""
        rows, width = embedded.rows[self.words[nodes]], len(embedded.matrix)
        keys = cell_numbers(2 * self.sides[nodes] + self.has_equal[nodes], rows, width)
        _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
        return nodes[firsts], nodes[firsts[places]]


def _blocks(firsts: Array, starts: Array, lengths: Array) -> Iterator[tuple[Array, Array]]:
    """Pair each of ``firsts`` with every number of its range, a block at a time."""
    for block in slices_within(lengths, _CELLS_AT_ONCE):
        yield firsts[block].repeat(lengths[block]), ranges(starts[block], lengths[block])


@dataclass(frozen=True)
class Matches:
    """Cells and their scores. A cell that is left out scores 0."""

    first: Array
    second: Array
    scores: Array

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        none = np.empty(0, dtype=np.intp)
        return cls(
            np.concatenate([none, *(part.first for part in parts)]),
            np.concatenate([none, *(part.second for part in parts)]),
            np.concatenate([np.empty(0), *(part.scores for part in parts)]),
        )

    def improve(self, best: Array) -> None:
        np.maximum.at(best, self.first, self.scores)
        np.maximum.at(best, self.second, self.scores)

    def where(self, chosen: Array) -> "Matches":
        return Matches(self.first[chosen], self.second[chosen], self.scores[chosen])


class Cells(Memo):
    """A block of node pairs."""

    def __init__(self, batch: PairBatch, first: Array, second: Array) -> None:
        super().__init__()
        self._batch, self.first, self.second = batch, first, second
        self.left, self.right = batch.words[first], batch.words[second]
        self.same = batch.table.same(self.left, self.right)

    @lazy
    def equal(self) -> Matches:
        chosen = np.flatnonzero(self.same)
        return Matches(self.first[chosen], self.second[chosen], np.ones(len(chosen)))

    def scored(self, score: Callable[[WordPairs], Array], reach: int) -> Matches:
        """Score the unequal cells within ``reach``."""
        return self.once(Cells._compared, reach).scored(score)

    def _compared(self, reach: int) -> "_Compared":
        chosen = comparable(self._batch.table, self.left, self.right, reach) & ~self.same
        return _Compared(self._batch, self.first[chosen], self.second[chosen], reach)

    def matches(self, metric: Metric) -> Matches:
        return Matches.joined([self.equal, self.scored(metric, metric.reach)])


class _Compared:
    """Unequal cells that metrics of one reach score. Each distinct word pair is scored once."""

    def __init__(self, batch: PairBatch, first: Array, second: Array, reach: int) -> None:
        table, words = batch.table, batch.words
        left, right = words[first], words[second]
        if reach == WITHIN_CLASS:
            # These metrics see only a word's entry, which its other spellings share.
            table, rows = table.once(by_entry, VERB)
            left, right = rows[left], rows[right]
        # Every metric is symmetric.
        left, right = np.minimum(left, right), np.maximum(left, right)
        order, firsts = sort_into_runs(cell_numbers(left, right, len(table)))
        self._first, self._second = first[order], second[order]
        self._pair_of_cell = np.arange(len(firsts)).repeat(run_lengths(firsts, len(order)))
        chosen = order[firsts]
        self._pairs = WordPairs(table, left[chosen], right[chosen])

    def scored(self, score: Callable[[WordPairs], Array]) -> Matches:
        return Matches(self._first, self._second, score(self._pairs).take(self._pair_of_cell))
