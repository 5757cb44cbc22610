"""The tokens of a batch of pairs, end to end, for features that look at every token."""

from collections.abc import Collection

import numpy as np

from textsim._base.arrays import Array, Ragged, find, sort_into_runs
from textsim._scores.alignment import PairBatch


class Tokens:
    """Each token's side, lemma code and class, and its first equal in the other text."""

    def __init__(self, batch: PairBatch) -> None:
        self._table = batch.table
        self.all = batch.corpus.tokens.take(batch.texts)
        self.sides = self.all.owners()
        self.is_word = (batch.table.column("is_mark") == 0)[self.all.values]
        self.classes = batch.table.classes[self.all.values]
        self.lemmas = batch.table.column("code")[self.all.values]
        self.words = Ragged.from_owners(
            self.lemmas[self.is_word], self.sides[self.is_word], len(self.all)
        )
        keys = self.sides << 32 | self.lemmas
        order, firsts = sort_into_runs(keys)
        # The first use of each lemma in each text, by side and code.
        self.distinct = order[firsts]
        places = find(keys[self.distinct], keys ^ 1 << 32)
        self.is_unmatched = places < 0
        self.partners = self.distinct[places]

    def among(self, lemmas: Collection[str]) -> Array:
        marks: Array = np.array([lemma in lemmas for lemma in self._table.lemmas], bool)[
            self.all.values
        ]
        return marks

    def tagged(self, tags: Collection[str]) -> Array:
        marks: Array = np.array([word.tag in tags for word in self._table.words], bool)[
            self.all.values
        ]
        return marks

    def count(self, chosen: Array) -> Array:
        """Count the chosen tokens, in one row a pair and one column a side."""
        return np.bincount(self.sides[chosen], minlength=len(self.all)).reshape(-1, 2)

    def latest(self, chosen: Array) -> Array:
        """Return, for each token, the last chosen token up to it in its text, or -1."""
        latest = np.maximum.accumulate(np.where(chosen, np.arange(len(chosen)), -1))
        return np.where(latest >= self.all.starts[self.sides], latest, -1)
