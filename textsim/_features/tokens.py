"""The tokens of a batch of pairs, end to end, for features that look at every token."""

from collections.abc import Collection

import numpy as np

from textsim._base.arrays import Array, Packing, Ragged, distinct, find, sort_into_runs
from textsim._scores.alignment import PairBatch
from textsim._text.words import code_of

SIDE_AND_CODE = Packing(32)


class Tokens:
    """Each token's side, lemma code and class, and its first equal in the other text."""

    def __init__(self, batch: PairBatch) -> None:
        self._table, self.definitions = batch.table, batch.table.definitions
        self.all = batch.corpus.tokens.take(batch.texts)
        self.sides = self.all.owners()
        self.is_word = (batch.table.column("is_mark") == 0)[self.all.values]
        self.classes = batch.table.classes[self.all.values]
        self.lemmas = self._with_shared_phrases(batch.table.column("code"))
        self.words = Ragged.from_owners(
            self.lemmas[self.is_word], self.sides[self.is_word], len(self.all)
        )
        keys = SIDE_AND_CODE.pack(self.sides, self.lemmas)
        order, firsts = sort_into_runs(keys)
        # The first use of each lemma in each text, by side and code.
        self.distinct = order[firsts]
        places = find(keys[self.distinct], SIDE_AND_CODE.pack(self.sides ^ 1, self.lemmas))
        self.is_unmatched = places < 0
        self.partners = self.distinct[places]

    def _with_shared_phrases(self, codes: Array) -> Array:
        """Give a phrase's code to its words, where the other text says the same in other words."""
        table, words = self._table, self.all.values
        lemmas, keys = codes[words], codes.copy()
        in_phrase = [row for row, word in enumerate(table.words) if word.phrase]
        keys[in_phrase] = [code_of(table.keys[row]) for row in in_phrase]
        keys = keys[words]
        if not (chosen := np.flatnonzero(keys != lemmas)).size:
            return lemmas
        said = distinct(SIDE_AND_CODE.pack(self.sides, keys))
        shared = chosen[find(said, SIDE_AND_CODE.pack(self.sides[chosen] ^ 1, keys[chosen])) >= 0]
        # Two phrases in the very same words stay as they are, so that they can match other uses.
        spelt = distinct(SIDE_AND_CODE.pack(self.sides, lemmas))
        respelt = shared[
            find(spelt, SIDE_AND_CODE.pack(self.sides[shared] ^ 1, lemmas[shared])) < 0
        ]
        phrases = SIDE_AND_CODE.pack(self.sides // 2, keys)
        shared = shared[find(distinct(phrases[respelt]), phrases[shared]) >= 0]
        lemmas[shared] = keys[shared]
        return lemmas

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
