"""Reading tagged words together with their neighbours, by the rules that definitions name."""

import functools
import re
from collections.abc import Iterable, Sequence

import numpy as np

from textsim._base.arrays import Array, Ragged, number_distinct, ranges, renumber
from textsim._lexicon.morphology import NOUN, OTHER
from textsim._lexicon.wordnet import NO_ENTRY, WordNet
from textsim._text.definitions import Definitions, Reader, Rule
from textsim._text.words import Phrase, Word

# Rules look this far past either end of a text.
_MARGIN = 10
_NO_WORD = Word(("", ""), "", "", OTHER)
_ANY_DIGIT = str.maketrans("123456789", "000000000")


def _noun_entry(wordnet: WordNet, noun: str) -> int:
    return next(iter(wordnet.entries(noun, NOUN)), NO_ENTRY)


def read_phrases(
    words: list[Word], rows: Ragged, glued: Array, wordnet: WordNet, definitions: Definitions
) -> tuple[list[Word], Ragged]:
    """Apply the rules to texts that are rows of indices into ``words``, and return them so."""
    is_cue = np.array([bool(word.rules) for word in words], bool)[rows.values]
    if not is_cue.any():
        return words, rows
    owners, values, no_word = rows.owners(), rows.values.copy(), len(words)
    is_cued = np.bincount(owners[is_cue], minlength=len(rows)) > 0
    near = is_cued[owners].nonzero()[0]
    # The line holds the texts that have a cue.
    sizes = (rows.lengths + _MARGIN) * is_cued
    starts = sizes.cumsum() - rows.lengths
    places = ranges(starts[is_cued], rows.lengths[is_cued])
    padded = np.full(sizes.sum() + _MARGIN, no_word)
    is_glued = np.zeros(len(padded), dtype=bool)
    padded[places], is_glued[places] = values[near], glued[near]
    line = Line([*words, _NO_WORD], padded, is_glued, wordnet, definitions)
    line.read(places[is_cue[near]].tolist(), starts[owners[is_cue]].tolist())

    made, numbers = number_distinct([_NO_WORD, *line.changes.values()])
    padded[list(line.changes)] = no_word + numbers[1:]
    values[near], words = padded[places], words + made
    kept = values != no_word
    used, values = renumber(values[kept], len(words))
    return [words[n] for n in used.tolist()], Ragged.from_owners(values, owners[kept], len(rows))


class Line:
    """Texts end to end, with empty words round each. Rules look at ``words`` and ``forms``."""

    def __init__(
        self,
        distinct: list[Word],
        numbers: Array,
        glued: Array,
        wordnet: WordNet,
        definitions: Definitions,
    ) -> None:
        self.words: list[Word] = np.fromiter(distinct, object)[numbers].tolist()
        self.forms: list[str] = np.array([w.form for w in distinct], object)[numbers].tolist()
        self.glued: list[bool] = glued.tolist()
        self.changes: dict[int, Word] = {}
        self.definitions = definitions
        # Where the present text begins, and the place before which its words have been read.
        self.start = self.done = 0
        self._make, self._wordnet = functools.cache(Word), wordnet

    def read(self, cues: list[int], text_starts: list[int]) -> None:
        """At each cue, let the first of its rules that fits take the words that it needs."""
        for at, start in zip(cues, text_starts, strict=True):
            if start != self.start:
                self.start = self.done = start
            if at >= self.done:
                for rule in self.words[at].rules:
                    if stop := rule(self, at):
                        self.done = stop
                        break

    def touches(self, at: int, marks: Sequence[str]) -> bool:
        """Say whether one of ``marks`` stands at a place with no space on either side."""
        return self.glued[at] and self.glued[at + 1] and self.forms[at] in marks

    def typed(self, start: int, stop: int) -> str:
        typed = self.words[start].typed if start < stop else ""
        for at in range(start + 1, stop):
            typed += self.words[at].typed if self.glued[at] else f" {self.words[at].typed}"
        return typed

    def merge(
        self,
        start: int,
        stop: int,
        lemma: str,
        word_class: int,
        phrase: Phrase | None = None,
        typed: str = "",
    ) -> None:
        """Make one word of several."""
        token = (lemma, typed or self.typed(start, stop))
        tag = self.words[stop - 1].tag
        self.changes[start] = self._make(token, lemma, lemma, word_class, NO_ENTRY, tag, phrase)
        self.drop(start + 1, stop)

    def drop(self, start: int, stop: int) -> None:
        for at in range(start, stop):
            self.changes[at] = _NO_WORD

    def rename(self, at: int, noun: str, phrase: Phrase | None = None, typed: str = "") -> None:
        """Read a symbol or an abbreviation as the noun that it stands for."""
        entry = self._wordnet.once(_noun_entry, noun)
        word = self.words[at]
        token = (word.text, typed or word.typed)
        self.changes[at] = self._make(token, noun, noun, NOUN, entry, "NN", phrase)

    def link(self, start: int, stop: int, phrase: Phrase) -> None:
        """Leave words as they are, but let them also match whatever says the same together."""
        for at in range(start, stop):
            w = self.changes.get(at, self.words[at])
            if w is not _NO_WORD and not w.is_mark:
                token = (w.text, w.typed)
                self.changes[at] = self._make(
                    token, w.form, w.lemma, w.word_class, w.entry, w.tag, phrase
                )


class Cues:
    """Finds the rules to try at each word."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._shapes = [(rule.read, re.compile(rule.shape).match, rule.words) for rule in rules]
        self._by_word = {
            word: tuple(rule.read for rule in rules if word in rule.words)
            for cued in rules
            for word in cued.words
        }

    def mark(self, words: Iterable[Word]) -> None:
        """Give each word its rules."""
        by_shape: dict[tuple[str, str], tuple[Reader, ...]] = {}
        for word in words:
            text, form = word.text, word.form
            if text.isalpha():
                word.rules = self._by_word.get(form) or self._by_word.get(text, ())
                continue
            key = text.translate(_ANY_DIGIT), form * (form in self._by_word)
            if key not in by_shape:
                fitting = (read for read, fits, cues in self._shapes if form in cues or fits(text))
                by_shape[key] = tuple(fitting)
            word.rules = by_shape[key]
