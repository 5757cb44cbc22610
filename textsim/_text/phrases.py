"""Reading tagged words together with their neighbours, by the rules that definitions name."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from textsim._lexicon.morphology import NOUN, OTHER
from textsim._lexicon.wordnet import NO_ENTRY, WordNet
from textsim._text.definitions import Definitions
from textsim._text.words import Phrase, Word

# Rules look this far past a text's end, and by negative indices before its start.
_MARGIN = 10
_NO_WORDS, _NOT_GLUED = (Word(("", ""), "", "", OTHER),) * _MARGIN, [False] * _MARGIN


def _noun_entry(wordnet: WordNet, noun: str) -> int:
    return next(iter(wordnet.entries(noun, NOUN)), NO_ENTRY)


class Line:
    """The words of one text. Rules look at ``words`` and ``forms``, and change ``result``."""

    def __init__(
        self,
        words: Sequence[Word],
        glued: list[bool],
        make: Callable[..., Word],
        wordnet: WordNet,
        definitions: Definitions,
    ) -> None:
        self.words = [*words, *_NO_WORDS]
        self.forms = [word.form for word in self.words]
        self.glued = glued + _NOT_GLUED
        self.result: list[Word | None] = list(words)
        self.definitions = definitions
        # The words before this place have been read.
        self.done = 0
        self._make, self._wordnet = make, wordnet

    def read(self, cues: list[int]) -> tuple[Word, ...]:
        """At each cue, let the first of its rules that fits take the words that it needs."""
        for at in cues:
            if at >= self.done:
                for rule in self.words[at].rules:
                    if stop := rule(self, at):
                        self.done = stop
                        break
        return tuple(filter(None, self.result))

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
        self.result[start:stop] = [None] * (stop - start)
        self.result[start] = self._make(token, lemma, lemma, word_class, NO_ENTRY, tag, phrase)

    def rename(self, at: int, noun: str, phrase: Phrase | None = None, typed: str = "") -> None:
        """Read a symbol or an abbreviation as the noun that it stands for."""
        entry = self._wordnet.once(_noun_entry, noun)
        word = self.words[at]
        token = (word.text, typed or word.typed)
        self.result[at] = self._make(token, noun, noun, NOUN, entry, "NN", phrase)

    def link(self, start: int, stop: int, phrase: Phrase) -> None:
        """Leave words as they are, but let them also match whatever says the same together."""
        for at, w in enumerate(self.result[start:stop], start):
            if w and not w.is_mark:
                token = (w.text, w.typed)
                self.result[at] = self._make(
                    token, w.form, w.lemma, w.word_class, w.entry, w.tag, phrase
                )


class Rule(NamedTuple):
    """``read`` is tried wherever a cue stands. It returns where it stopped, or 0.

    A cue is one of ``words``, in any case if it is in lower case; or a token that is not all
    letters, and whose spelling ``shape`` matches from its start.
    """

    read: Callable[[Line, int], int]
    words: Collection[str] = ()
    shape: str = "(?!)"


class Cues:
    """Finds the rules to try at each word."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._shapes = [(rule.read, re.compile(rule.shape).match, rule.words) for rule in rules]
        self._by_word = {
            word: tuple(rule.read for rule in rules if word in rule.words)
            for cued in rules
            for word in cued.words
        }

    def of(self, word: Word) -> tuple[Callable[[Line, int], int], ...]:
        text, form = word.text, word.form
        if text.isalpha():
            return self._by_word.get(form) or self._by_word.get(text, ())
        return tuple([read for read, fits, words in self._shapes if form in words or fits(text)])
