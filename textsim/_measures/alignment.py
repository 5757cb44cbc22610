"""Matching the words of many text pairs at once, in bounded memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from textsim._base.arrays import (
    Array,
    Ragged,
    cell_numbers,
    group_max,
    number_distinct,
    ratio,
    run_lengths,
    slices_within,
    sort_into_runs,
    spans,
)
from textsim._base.cache import Memo, lazy
from textsim._base.validation import Pair
from textsim._metrics.pairs import WordPairs
from textsim._metrics.registry import WITHIN_CLASS, Metric
from textsim._metrics.words import comparable
from textsim._text.analysis import Analyser
from textsim._text.corpus import Corpus
from textsim._text.idf import Idf, word_weights

_CELLS_AT_ONCE = 150_000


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
        firsts = np.flatnonzero(self.sides % 2 == 0)
        others = self.sides[firsts] + 1
        starts, lengths = self.nodes.starts[others], self.nodes.lengths[others]
        for block in slices_within(lengths, _CELLS_AT_ONCE):
            rows, seconds = spans(starts[block], lengths[block])
            yield Cells(self, firsts[block][rows], seconds)

    def best_scores(self, metrics: Sequence[Metric]) -> Array:
        """Return each node's best score against the other text, one row a metric."""
        best, is_perfect = np.zeros((len(metrics), len(self.words))), np.zeros(len(self.words))
        for cells in self.cells():
            cells.equal.improve(is_perfect)
            # Where both words have an equal, no score can improve on either.
            wanted = is_perfect[cells.first] + is_perfect[cells.second] < 2
            remaining = Cells(self, cells.first[wanted], cells.second[wanted])
            for row, metric in zip(best, metrics, strict=True):
                remaining.scored(metric, metric.reach).improve(row)
        return np.maximum(best, is_perfect)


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
    """A block of node pairs. Each distinct word pair among them is scored once."""

    def __init__(self, batch: PairBatch, first: Array, second: Array) -> None:
        super().__init__()
        self.table = batch.table
        self.first, self.second = first, second
        self.left, self.right = batch.words[first], batch.words[second]
        self.same = self.table.same(self.left, self.right)

    @lazy
    def equal(self) -> Matches:
        chosen = np.flatnonzero(self.same)
        return Matches(self.first[chosen], self.second[chosen], np.ones(len(chosen)))

    def scored(self, score: Callable[[WordPairs], Array], reach: int) -> Matches:
        """Score the unequal cells within ``reach``."""
        compared = self.once(_Compared, reach)
        return Matches(
            compared.first, compared.second, score(compared.pairs)[compared.pair_of_cell]
        )

    def matches(self, metric: Metric) -> Matches:
        return Matches.joined([self.equal, self.scored(metric, metric.reach)])


class _Compared:
    """The unequal cells that metrics of one reach score, and their distinct word pairs."""

    def __init__(self, cells: Cells, reach: int) -> None:
        table = cells.table
        chosen = np.flatnonzero(comparable(table, cells.left, cells.right, reach) & ~cells.same)
        left, right = cells.left[chosen], cells.right[chosen]
        if reach == WITHIN_CLASS:
            # These metrics see only a word's entry, which its other spellings share.
            table, rows = table.taxonomic
            left, right = rows[left], rows[right]
        order, firsts = sort_into_runs(cell_numbers(left, right, len(table)))
        self.first, self.second = cells.first[chosen[order]], cells.second[chosen[order]]
        self.pair_of_cell = np.arange(len(firsts)).repeat(run_lengths(firsts, len(chosen)))
        self.pairs = WordPairs(table, left[order[firsts]], right[order[firsts]])
