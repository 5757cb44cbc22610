"""Analysed texts as arrays over a table of their distinct words."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import chain, count
from operator import attrgetter

import numpy as np

from textsim._arrays import Array, Ragged
from textsim._cache import Memo, lazy
from textsim._lexicon.handle import Lexicon
from textsim._lexicon.morphology import OTHER
from textsim._text.analysis import Analyser
from textsim._text.words import Word


def _numbered(values: Iterable[Hashable]) -> Array:
    """Give equal values the same number."""
    numbers: dict[Hashable, int] = {}
    return np.fromiter(map(numbers.setdefault, values, count()), dtype=np.intp)


class WordTable(Memo):
    """Distinct words, with a column for each attribute."""

    def __init__(self, words: Sequence[Word], lexicon: Lexicon) -> None:
        super().__init__()
        self.words = words
        self.lexicon = lexicon
        self.lemmas = [word.lemma for word in words]
        self.classes = self.column("word_class")
        self.entries = self.column("entry")
        self._lemma_numbers = _numbered(self.lemmas)
        self._form_numbers = _numbered(word.form for word in words)

    def __len__(self) -> int:
        return len(self.words)

    def column(self, attribute: str) -> Array:
        return np.fromiter(map(attrgetter(attribute), self.words), np.int64, len(self.words))

    def same(self, left: Array, right: Array) -> Array:
        """Say which pairs have one lemma, or one spelling that was tagged in two ways."""
        lemmas, forms = self._lemma_numbers, self._form_numbers
        equal: Array = (lemmas[left] == lemmas[right]) | (forms[left] == forms[right])
        return equal

    @lazy
    def senses(self) -> tuple[Ragged, Array]:
        """Each word's senses, and how often each of them was seen in a corpus."""
        return self.lexicon._senses(self.entries)

    @lazy
    def lemma_ids(self) -> Array:
        """Each lemma's number in the lexicon, in whatever class, or -1."""
        known = self.lexicon._wordnet.lemma_ids
        return np.array([known.get(lemma, -1) for lemma in self.lemmas], dtype=np.int64)


class Corpus:
    """Texts as rows of word numbers.

    ``tokens`` holds every token. ``kept`` holds each distinct word that counts towards a text's
    score, in order of appearance, with its ``kept_counts`` and first ``kept_positions``.
    """

    def __init__(self, texts: Sequence[str], analyser: Analyser) -> None:
        self.texts = texts
        analyses = analyser(texts)
        words = list(chain.from_iterable(analyses))
        numbers = dict(zip(dict.fromkeys(words), count()))
        self.table = WordTable(list(numbers), analyser.lexicon)
        self.tokens = Ragged.from_lengths(
            np.fromiter(map(numbers.__getitem__, words), np.intp, len(words)),
            np.fromiter(map(len, analyses), np.intp, len(analyses)),
        )
        owners, values = self.tokens.owners(), self.tokens.values
        # A text with no content word keeps its function words, and one with neither its marks.
        grades = ((self.table.classes != OTHER) + 1 - self.table.column("is_mark"))[values]
        best_grades = np.zeros(len(texts), dtype=grades.dtype)
        np.maximum.at(best_grades, owners, grades)
        kept = np.flatnonzero(grades == best_grades[owners])

        # The tag is left out, so that repeats merge even if a cache dropped the shared Word.
        kinds = _numbered(map(attrgetter("text", "word_class", "entry"), self.table.words))
        keys = owners[kept] * len(self.table) + kinds[values[kept]]
        _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
        order = np.argsort(firsts)
        kept = kept[firsts[order]]
        self.kept = Ragged.from_owners(values[kept], owners[kept], len(texts))
        self.kept_counts = counts[order]
        self.kept_positions = kept - self.tokens.starts[owners[kept]]
