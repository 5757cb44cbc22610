"""Analysed texts as arrays over a table of their distinct words."""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import count
from operator import attrgetter

import numpy as np

from textsim._base.arrays import (
    Array,
    Ragged,
    cell_numbers,
    number_distinct,
    rank_distinct,
    renumber,
    run_lengths,
    sort_into_runs,
)
from textsim._base.cache import Memo, Value, lazy
from textsim._lexicon.morphology import CLASS_NAMES, OTHER
from textsim._text.analysis import Analyser
from textsim._text.words import Phrase, Word


class WordTable(Memo):
    """Distinct words, with a column for each attribute."""

    def __init__(self, words: Sequence[Word], analyser: Analyser) -> None:
        super().__init__()
        self.words = words
        self.analyser = analyser
        self.definitions = analyser.definitions
        self.lexicon = analyser.senses
        self.wordnet = self.lexicon.wordnet
        self.classes = self.column("word_class")
        self.entries = self.column("entry")
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._making = threading.RLock()

    def once(self, make: Callable[..., Value], *arguments: Hashable | type) -> Value:
        # The parts of a batch share their table between threads.
        with self._making:
            return super().once(make, *arguments)

    def __len__(self) -> int:
        return len(self.words)

    @lazy
    def lemmas(self) -> list[str]:
        return [word.lemma for word in self.words]

    def column(self, attribute: str) -> Array:
        return np.fromiter(map(attrgetter(attribute), self.words), np.int64, len(self.words))

    def places_in(self, attribute: str, listed: Iterable[str]) -> Array:
        """Return where each word's lemma, form or tag stands in a short list, or -1."""
        return self.once(WordTable._places_in, attribute, tuple(listed))

    def _places_in(self, attribute: str, listed: tuple[str, ...]) -> Array:
        rows, numbers = self.once(WordTable._numbered, attribute), self._numbers
        places = np.full(len(numbers), -1, dtype=np.intp)
        for value in filter(numbers.__contains__, listed):
            places[numbers[value]] = listed.index(value)
        found: Array = places[rows]
        return found

    def _numbered(self, attribute: str) -> Array:
        return self._number(list(map(attrgetter(attribute), self.words)))

    def _number(self, strings: list[str]) -> Array:
        return np.fromiter(map(self._numbers.__getitem__, strings), np.intp, len(strings))

    def same(self, left: Array, right: Array) -> Array:
        """Say which pairs have one lemma, one spelling tagged in two ways, or one phrase."""
        (lemmas, forms, keys), is_bound = self.identities, self.is_bound
        equal: Array = (lemmas[left] == lemmas[right]) | (forms[left] == forms[right])
        in_phrase = keys != lemmas
        if in_phrase.any():
            chosen = (in_phrase.take(left) | in_phrase.take(right)).nonzero()[0]
            left, right = left[chosen], right[chosen]
            equal[chosen] = (
                (equal[chosen] & ~(is_bound[left] & is_bound[right]))
                | (keys[left] == keys[right])
                | (keys[left] == lemmas[right])
                | (lemmas[left] == keys[right])
            )
        return equal

    @lazy
    def phrases(self) -> dict[int, Phrase]:
        """The phrase of each row that has one."""
        return {row: word.phrase for row, word in enumerate(self.words) if word.phrase}

    @lazy
    def identities(self) -> tuple[Array, Array, Array]:
        """Numbers for each word's lemma, its form, and its phrase's key or else its lemma."""
        return self.once(WordTable._identities)

    def _identities(self) -> tuple[Array, Array, Array]:
        lemmas, forms = (self.once(WordTable._numbered, name) for name in ("lemma", "form"))
        keys = lemmas.copy()
        keys[list(self.phrases)] = self._number([phrase.key for phrase in self.phrases.values()])
        return lemmas, forms, keys

    @lazy
    def is_bound(self) -> Array:
        marks = np.zeros(len(self), dtype=bool)
        marks[[row for row, phrase in self.phrases.items() if phrase.bound]] = True
        return marks

    def subset(self, rows: Array) -> "WordTable":
        return WordTable([self.words[row] for row in rows.tolist()], self.analyser)

    @lazy
    def senses(self) -> tuple[Ragged, Array]:
        """Each word's senses, and how often each of them was seen in a corpus."""
        return self.lexicon.of(self.entries)

    @lazy
    def lemma_ids(self) -> Array:
        """Each lemma's number in the lexicon, in whatever class, or -1."""
        lemmas, rows = self.distinct_lemmas
        ids: Array = self.wordnet.numbers_of(lemmas)[rows]
        return ids

    @lazy
    def distinct_lemmas(self) -> tuple[list[str], Array]:
        """Each lemma once, and each word's place among them."""
        return self.spelt(self.once(WordTable._numbered, "lemma"))

    def spelt(self, identities: Array) -> tuple[list[str], Array]:
        """Return the strings that some identities stand for, once each, and their places."""
        numbers, places = renumber(identities, len(self._numbers))
        return list(map(list(self._numbers).__getitem__, numbers.tolist())), places

    @lazy
    def is_mark(self) -> Array:
        return self.column("is_mark").astype(bool)


def by_entry(table: WordTable, last_class: int) -> tuple[WordTable, Array]:
    """Return one word for each entry up to a class, and each word's row among those, or -1."""
    chosen = ((table.entries >= 0) & (table.classes <= last_class)).nonzero()[0]
    entries, places = rank_distinct(table.entries[chosen])
    rows, examples = np.full(len(table), -1), np.empty(len(entries), dtype=np.intp)
    rows[chosen], examples[places] = places, chosen
    return table.subset(examples), rows


def _kinds(table: WordTable) -> Array:
    """Give one number to words of the same text, class, entry and phrase.

    The tag is left out, so that repeats merge even if a cache dropped the shared Word.
    """
    # A tuple for each word would be simpler, but so many set off the garbage collector.
    _, kinds = number_distinct([word.text for word in table.words])
    phrases = np.zeros(len(table), dtype=np.intp)
    phrases[list(table.phrases)] = number_distinct(list(table.phrases.values()))[1] + 1
    for column in ((table.entries + 1) * len(CLASS_NAMES) + table.classes, phrases):
        kinds = rank_distinct(cell_numbers(kinds, column, int(column.max(initial=0)) + 1))[1]
    return kinds


class Corpus:
    """Texts as rows of word numbers.

    ``tokens`` holds every token. ``kept`` holds each distinct word that counts towards a text's
    score, in order of appearance, with its ``kept_counts`` and first ``kept_positions``.
    """

    def __init__(self, texts: Sequence[str], analyser: Analyser) -> None:
        self.texts = texts
        words, self.tokens = analyser.numbered(texts)
        self.table = WordTable(words, analyser)
        owners, values = self.tokens.owners(), self.tokens.values
        # A text with no content word keeps its function words, and one with neither its marks.
        grades = ((self.table.classes != OTHER) + 1 - self.table.is_mark)[values]
        best_grades = np.zeros(len(texts), dtype=grades.dtype)
        np.maximum.at(best_grades, owners, grades)
        kept = np.flatnonzero(grades == best_grades[owners])

        kinds = _kinds(self.table)
        order, runs = sort_into_runs(cell_numbers(owners[kept], kinds[values[kept]], len(words)))
        counts = np.zeros(len(kept), dtype=np.intp)
        counts[order[runs]] = run_lengths(runs, len(kept))
        kept = kept[counts > 0]
        self.kept = Ragged.from_owners(values[kept], owners[kept], len(texts))
        self.kept_counts = counts[counts > 0]
        self.kept_positions = kept - self.tokens.starts[owners[kept]]
