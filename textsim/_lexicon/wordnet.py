"""A compiled WordNet in memory.

Senses (synsets) and lemmas are numbered. An *entry* is a lemma in one word class, numbered
``4 * lemma + class``. The last sense is the simulated root of the verbs.
"""

from collections.abc import Mapping, Sequence
from itertools import chain, compress, count, repeat
from typing import NamedTuple

import numpy as np

from textsim._base.arrays import Array, Ragged, cell_numbers, find, run_starts, sort_into_runs
from textsim._base.artefacts import checksum_arrays, unpack_words
from textsim._base.cache import Cache, Memo, lazy, text_bytes
from textsim._lexicon.morphology import NOUN, OPEN_CLASSES, regular_bases, regular_bases_of_all

LAYOUT_VERSION = 1
NO_ENTRY = -1
# Beside a common reading, an inflected one this many times rarer is a misreading: was, as wa + s.
_MISREADING_ODDS = 50


class Entries(NamedTuple):
    """What some forms can be: a row for each entry of each form, in the order of the forms."""

    forms: Array
    entries: Array
    is_inflected: Array
    # How often the entry was seen in a corpus.
    counts: Array

    def take(self, rows: Array) -> "Entries":
        return Entries(*[column[rows] for column in self])


# What reading a text needs to know of a form. NO_ENTRY stands wherever there is none.
_USUAL = np.dtype(
    [
        # In each class.
        ("commonest", np.int32, 4),
        ("first_noun", np.int32),
        # The first of its readings.
        ("likeliest", np.int32, 3),
        ("is_inflected", np.bool_, 3),
    ]
)
_usual: Cache[str, bytes] = Cache(text_bytes)


class WordNet(Memo):
    """The arrays of one lexicon, and look-ups of words in them."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        if int(arrays["layout_version"][0]) != LAYOUT_VERSION:
            raise ValueError("its layout is newer than this textsim; upgrade textsim")
        super().__init__()
        self.arrays = arrays
        # The garbage collector passes a tuple of strings by, but not a list.
        self.lemmas = tuple(unpack_words(arrays["lemmas"]))
        self.lemma_ids = dict(zip(self.lemmas, range(len(self.lemmas)), strict=True))
        self.sense_classes = arrays["sense_classes"]
        self.n_senses = len(self.sense_classes)
        self.ic_names = unpack_words(arrays["ic_names"])
        # Memory views index to plain integers, several times faster than arrays do.
        self._n_senses_of = arrays["senses_lengths"].data
        self.entry_counts = arrays["entry_counts"].data
        # For each class, the bases of its irregular forms.
        self._irregular = [
            {form: tuple(bases) for form, *bases in map(str.split, unpack_words(packed))}
            for packed in (arrays[f"irregular_{letter}"] for letter in OPEN_CLASSES)
        ]
        self._irregular_forms = frozenset(chain(*self._irregular))
        # Stands for this WordNet in the cache, without keeping it alive.
        self._key = object()

    def _ragged(self, name: str) -> Ragged:
        return Ragged.from_lengths(self.arrays[name], self.arrays[f"{name}_lengths"])

    @lazy
    def checksum(self) -> str:
        return checksum_arrays(self.arrays)

    @lazy
    def senses(self) -> Ragged:
        return self._ragged("senses")

    @lazy
    def sense_counts(self) -> Array:
        return self.arrays["sense_counts"]

    @lazy
    def ancestors(self) -> Ragged:
        return self._ragged("ancestors")

    @lazy
    def ancestor_edges(self) -> Array:
        return self.arrays["ancestor_edges"]

    @lazy
    def depths(self) -> Array:
        return self.arrays["depths"].astype(np.float64)

    @lazy
    def gloss_words(self) -> Ragged:
        """The lemmas of each sense's definition and names, as a sorted set."""
        return self._ragged("gloss_words")

    @lazy
    def gloss_sources(self) -> Ragged:
        """Each sense, then the related senses whose glosses extend its own."""
        return self._ragged("gloss_sources")

    @lazy
    def links(self) -> Ragged:
        """Each sense's neighbours outside the taxonomy: clusters, groups and derived forms."""
        return self._ragged("links")

    @lazy
    def idf(self) -> Array:
        """Each lemma's idf over the glosses, then that of a word that is in none."""
        frequencies = np.append(self.arrays["gloss_frequencies"], 0)
        return inverse_frequency(frequencies, self.n_senses)

    def _all_entries(self, form: str) -> list[int]:
        bases = [base for base in regular_bases(form) if form not in self._irregular[base[0]]]
        for word_class, irregular in enumerate(self._irregular):
            if form in irregular:
                bases += zip(repeat(word_class), irregular[form])
        ids, n_senses, found = self.lemma_ids, self._n_senses_of, []
        if (lemma := ids.get(form)) is not None:
            found = [entry for entry in range(4 * lemma, 4 * lemma + 4) if n_senses[entry]]
        for word_class, base in bases:
            if (lemma := ids.get(base)) is not None:
                entry = 4 * lemma + word_class
                if n_senses[entry] and entry not in found:
                    found.append(entry)
        return sorted(found, key=lambda entry: entry % 4) if bases else found

    def entries(self, form: str, word_class: int) -> list[int]:
        """Return the entries that ``form`` can be in one class: itself first, then its bases."""
        return [entry for entry in self._all_entries(form) if entry % 4 == word_class]

    def readings(self, form: str) -> list[int]:
        """Return the plausible entries of ``form`` in any class, the most frequent first."""
        found = self._all_entries(form)
        if len(found) < 2:
            return found
        found.sort(key=self.entry_counts.__getitem__, reverse=True)
        floor = self.entry_counts[found[0]] // _MISREADING_ODDS
        return [e for e in found if self.entry_counts[e] >= floor or self.lemma_of(e) == form]

    def numbers_of(self, lemmas: Sequence[str]) -> Array:
        """Return each lemma's number, or -1."""
        return np.fromiter(map(self.lemma_ids.get, lemmas, repeat(-1)), np.int64, len(lemmas))

    def entries_of_all(self, forms: Sequence[str]) -> Entries:
        """Do ``entries`` for many forms, in every class."""
        rows, classes, bases = regular_bases_of_all(forms)
        n_regular, overruled = len(rows), np.zeros((len(forms), 4), dtype=bool)
        listed_rows = list(compress(count(), map(self._irregular_forms.__contains__, forms)))
        for word_class, irregular in enumerate(self._irregular):
            for row in [row for row in listed_rows if forms[row] in irregular]:
                overruled[row, word_class], listed = True, irregular[forms[row]]
                rows += [row] * len(listed)
                classes += [word_class] * len(listed)
                bases += listed
        own, lemmas = self.numbers_of(forms), self.numbers_of(bases)
        # A slot is a form in one class, numbered like an entry.
        slots = 4 * np.array(rows, np.int64) + np.array(classes, np.int64)
        lemmas[:n_regular][overruled.reshape(-1)[slots[:n_regular]]] = -1
        slots = np.concatenate([np.arange(4 * len(forms)), slots])
        entries = 4 * np.concatenate([own.repeat(4), lemmas]) + (slots & 3)
        found = ((entries >= 0) & (self.arrays["senses_lengths"][entries] > 0)).nonzero()[0]
        keys = cell_numbers(slots[found], entries[found], len(self.entry_counts))
        order, firsts = sort_into_runs(keys)
        found = np.sort(found[order[firsts]])
        found = found[slots[found].argsort(kind="stable")]
        entries = entries[found]
        counts = self.arrays["entry_counts"][entries].astype(np.int64)
        return Entries(slots[found] >> 2, entries, found >= 4 * len(forms), counts)

    def usual_entries(self, forms: Sequence[str]) -> Array:
        """Return a record for each form. The tagger and the lemmatiser share one look-up."""
        return np.frombuffer(b"".join(_usual.get_many(self._key, forms, self._records)), _USUAL)

    def _records(self, forms: list[str]) -> list[bytes]:
        found, usual = self.entries_of_all(forms), np.full(len(forms), NO_ENTRY, _USUAL)
        nouns = (found.entries % 4 == NOUN).nonzero()[0]
        nouns = nouns[run_starts(found.forms[nouns])]
        usual["first_noun"][found.forms[nouns]] = found.entries[nouns]

        found = found.take(np.lexsort((-found.counts, found.forms)))
        order, firsts = sort_into_runs(4 * found.forms + found.entries % 4)
        best = found.take(order[firsts])
        usual["commonest"][best.forms, best.entries % 4] = best.entries

        floors = found.counts[found.forms.searchsorted(found.forms)] // _MISREADING_ODDS
        found = found.take((found.counts >= floors) | ~found.is_inflected)
        ranks = np.arange(len(found.forms)) - found.forms.searchsorted(found.forms)
        found, ranks = found.take(ranks < 3), ranks[ranks < 3]
        usual["likeliest"][found.forms, ranks] = found.entries
        usual["is_inflected"] = False
        usual["is_inflected"][found.forms, ranks] = found.is_inflected
        records: list[bytes] = usual.view(f"V{_USUAL.itemsize}").tolist()
        return records

    def lemma_of(self, entry: int) -> str:
        return self.lemmas[entry // 4]

    def sense_name(self, sense: int) -> str:
        """Return a sense's name as NLTK spells it, such as ``dog.n.01``."""
        if sense == self.n_senses - 1:
            return "*ROOT*"
        lemma, letter, number = self.arrays["sense_names"][:, sense]
        return f"{self.lemmas[lemma]}.{chr(letter)}.{number:02d}"

    def antonymy(self, left_lemmas: Array, right_lemmas: Array) -> Array:
        """Return 1 for direct antonyms, 0.5 for indirect ones and 0 for other pairs of lemmas."""
        keys, grades = self.arrays["antonym_keys"], self.arrays["antonym_grades"]
        # Few lemmas have an antonym, and sieving is cheaper than searching.
        chosen = np.flatnonzero(self.has_antonym[left_lemmas] & self.has_antonym[right_lemmas])
        left, right = left_lemmas[chosen], right_lemmas[chosen]
        wanted = cell_numbers(np.minimum(left, right), np.maximum(left, right), len(self.lemmas))
        found = find(keys, wanted)
        antonymy = np.zeros(len(left_lemmas))
        antonymy[chosen[found >= 0]] = grades[found[found >= 0]] / 2
        return antonymy

    @lazy
    def has_antonym(self) -> Array:
        """A mark for each lemma, then one for a word that is none."""
        marks = np.zeros(len(self.lemmas) + 1, dtype=bool)
        marks[np.concatenate(np.divmod(self.arrays["antonym_keys"], len(self.lemmas)))] = True
        return marks


def inverse_frequency(frequencies: Array, n_texts: int) -> Array:
    """Return ln(N / df), smoothed to be finite for unseen words and positive for all."""
    idf: Array = np.log((n_texts + 1) / (frequencies + 0.5))
    return idf
