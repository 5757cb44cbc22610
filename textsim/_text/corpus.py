"""Analysed texts as arrays over a table of their distinct words."""

from collections.abc import Iterable, Sequence
from itertools import chain
from operator import attrgetter

import numpy as np

from textsim._base.arrays import (
    Array,
    Ragged,
    cell_numbers,
    number_distinct,
    run_lengths,
    sort_into_runs,
)
from textsim._base.cache import Memo, lazy
from textsim._lexicon.morphology import OTHER, VERB
from textsim._text.analysis import Analyser
from textsim._text.words import Word


class WordTable(Memo):
    """Distinct words, with a column for each attribute."""

    def __init__(self, words: Sequence[Word], analyser: Analyser) -> None:
        super().__init__()
        self.words = words
        self.analyser = analyser
        self.definitions = analyser.definitions
        self.lexicon = analyser.senses
        self.wordnet = self.lexicon.wordnet
        self.lemmas = [word.lemma for word in words]
        self.classes = self.column("word_class")
        self.entries = self.column("entry")

    def __len__(self) -> int:
        return len(self.words)

    def column(self, attribute: str) -> Array:
        return np.fromiter(map(attrgetter(attribute), self.words), np.int64, len(self.words))

    def places_in(self, attribute: str, listed: Iterable[str]) -> Array:
        """Return where each word's lemma, form or tag stands in a short list, or -1."""
        numbers, rows = self.once(_numbered, attribute)
        places = np.full(len(numbers), -1, dtype=np.intp)
        for place, value in enumerate(listed):
            if value in numbers:
                places[numbers[value]] = place
        found: Array = places[rows]
        return found

    def same(self, left: Array, right: Array) -> Array:
        """Say which pairs have one lemma, one spelling tagged in two ways, or one phrase."""
        (lemmas, forms, keys), is_bound = self._identities, self.is_bound
        equal: Array = (lemmas[left] == lemmas[right]) | (forms[left] == forms[right])
        in_phrase = keys != lemmas
        if in_phrase.any():
            chosen = np.flatnonzero(in_phrase.take(left) | in_phrase.take(right))
            left, right = left[chosen], right[chosen]
            equal[chosen] = (
                (equal[chosen] & ~(is_bound[left] & is_bound[right]))
                | (keys[left] == keys[right])
                | (keys[left] == lemmas[right])
                | (lemmas[left] == keys[right])
            )
        return equal

    @lazy
    def keys(self) -> list[str]:
        """The key of each word's phrase, or else its lemma."""
        return [word.phrase.key if word.phrase else word.lemma for word in self.words]

    @lazy
    def _identities(self) -> tuple[Array, Array, Array]:
        lemmas, keys = number_distinct(self.lemmas + self.keys)[1].reshape(2, -1)
        forms = self.once(_numbered, "form")[1]
        return lemmas, forms, keys

    @lazy
    def is_bound(self) -> Array:
        return np.array([bool(word.phrase and word.phrase.bound) for word in self.words], bool)

    @lazy
    def taxonomic(self) -> tuple["WordTable", Array]:
        """One word for each noun and verb entry, and each word's row among those, or -1."""
        chosen = np.flatnonzero((self.entries >= 0) & (self.classes <= VERB))
        _, firsts, places = np.unique(self.entries[chosen], return_index=True, return_inverse=True)
        rows = np.full(len(self), -1)
        rows[chosen] = places
        return self.subset(chosen[firsts]), rows

    def subset(self, rows: Array) -> "WordTable":
        return WordTable([self.words[row] for row in rows.tolist()], self.analyser)

    @lazy
    def senses(self) -> tuple[Ragged, Array]:
        """Each word's senses, and how often each of them was seen in a corpus."""
        return self.lexicon.of(self.entries)

    @lazy
    def lemma_ids(self) -> Array:
        """Each lemma's number in the lexicon, in whatever class, or -1."""
        known = self.wordnet.lemma_ids
        return np.array([known.get(lemma, -1) for lemma in self.lemmas], dtype=np.int64)


def _numbered(table: WordTable, attribute: str) -> tuple[dict[str, int], Array]:
    values, rows = number_distinct([*map(attrgetter(attribute), table.words)])
    return dict(zip(values, range(len(values)), strict=True)), rows


class Corpus:
    """Texts as rows of word numbers.

    ``tokens`` holds every token. ``kept`` holds each distinct word that counts towards a text's
    score, in order of appearance, with its ``kept_counts`` and first ``kept_positions``.
    """

    def __init__(self, texts: Sequence[str], analyser: Analyser) -> None:
        self.texts, analyses = texts, analyser(texts)
        words, numbers = number_distinct(list(chain.from_iterable(analyses)))
        self.table = WordTable(words, analyser)
        self.tokens = Ragged.from_lengths(numbers, np.array([*map(len, analyses)]))
        owners, values = self.tokens.owners(), self.tokens.values
        # A text with no content word keeps its function words, and one with neither its marks.
        grades = ((self.table.classes != OTHER) + 1 - self.table.column("is_mark"))[values]
        best_grades = np.zeros(len(texts), dtype=grades.dtype)
        np.maximum.at(best_grades, owners, grades)
        kept = np.flatnonzero(grades == best_grades[owners])

        # The tag is left out, so that repeats merge even if a cache dropped the shared Word.
        _, kinds = number_distinct([(w.text, w.word_class, w.entry, w.phrase) for w in words])
        order, runs = sort_into_runs(cell_numbers(owners[kept], kinds[values[kept]], len(words)))
        counts = np.zeros(len(kept), dtype=np.intp)
        counts[order[runs]] = run_lengths(runs, len(kept))
        kept = kept[counts > 0]
        self.kept = Ragged.from_owners(values[kept], owners[kept], len(texts))
        self.kept_counts = counts[counts > 0]
        self.kept_positions = kept - self.tokens.starts[owners[kept]]
