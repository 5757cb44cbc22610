"""A token in its word class, with its lemma and its WordNet entry."""

import functools
import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from textsim._base.arrays import Array
from textsim._lexicon.morphology import ADJECTIVE, ADVERB, CARDINAL, NOUN, OTHER, VERB
from textsim._lexicon.wordnet import NO_ENTRY, WordNet
from textsim._text.definitions import Definitions, Reader
from textsim._text.tokens import Token, normalise, number_value, plain_form

# Penn Treebank tags by their first two letters; universal tags and WordNet's letters in full.
_CLASS_OF_TAG = (
    dict.fromkeys(("NN", "NOUN", "PROPN", "n"), NOUN)
    | dict.fromkeys(("VB", "VERB", "AUX", "v"), VERB)
    | dict.fromkeys(("JJ", "ADJ", "a", "s"), ADJECTIVE)
    | dict.fromkeys(("RB", "ADV", "r"), ADVERB)
    | dict.fromkeys(("CD", "NUM"), CARDINAL)
)
NAME_TAGS = frozenset({"NNP", "NNPS", "PROPN"})


@functools.lru_cache
def class_of_tag(tag: str) -> int:
    return _CLASS_OF_TAG.get(tag, _CLASS_OF_TAG.get(tag[:2], OTHER))


class Phrase(NamedTuple):
    """What some neighbouring words say together: an amount, a date, a time or a code.

    Words are equal if their phrases have one ``key``, which is spelt like a lemma. Two words
    that are both ``bound`` are equal in no other way: the 5 of "$5" is not the 5 of "5 kg".
    """

    kind: str
    key: str
    typed: str
    bound: bool = False


class Word:
    """One reading of a token. Instances are shared, and hash by identity, which is fast."""

    __slots__ = (
        *("entry", "form", "is_mark", "lemma", "phrase"),
        *("rules", "tag", "text", "typed", "word_class"),
    )

    def __init__(
        self,
        token: Token,
        form: str,
        lemma: str,
        word_class: int,
        entry: int = NO_ENTRY,
        tag: str = "",
        phrase: Phrase | None = None,
    ) -> None:
        self.text, self.typed = token
        self.form = form
        self.lemma = lemma
        self.word_class = word_class
        self.entry = entry
        self.tag = tag
        self.phrase = phrase
        self.is_mark = word_class == OTHER and _is_mark(form)
        # The phrase rules to try where this word stands.
        self.rules: tuple[Reader, ...] = ()

    @property
    def shown(self) -> str:
        """The word as it was typed. Of the words that one character became, only one has that."""
        return self.typed or self.text

    def __repr__(self) -> str:
        return f"<{self.text} {self.tag} {self.lemma}>"


def code_of(lemma: str) -> int:
    """Return a 32-bit hash that is the same in every process."""
    return zlib.crc32(lemma.encode("utf-8", "replace"))


def codes_of(texts: Sequence[str]) -> Array:
    """Do ``code_of`` for many texts, none of which holds a NUL."""
    encoded = "\0".join(texts).encode("utf-8", "replace").split(b"\0")
    return np.fromiter(map(zlib.crc32, encoded), np.int64, len(texts))


def _is_mark(form: str) -> bool:
    # Pictographs carry meaning, so they count as words.
    return len(form) == 1 and not form.isalnum() and unicodedata.category(form) != "So"


def _spellings(form: str, definitions: Definitions) -> list[str]:
    """Return the ways WordNet might spell a form, the plainest first."""
    if form.isalpha() and form.isascii():
        return [form]
    form = definitions.fold(form)
    unaccented = "".join(
        c for c in unicodedata.normalize("NFD", form) if not unicodedata.combining(c)
    )
    spellings = [form.replace("-", ""), form, form.replace(" ", "_"), form.replace("-", "_")]
    return [*spellings, form.replace(".", ""), unaccented]


def _without_wordnet(token: Token, tag: str, definitions: Definitions) -> Word:
    form, word_class = plain_form(token[0], definitions), class_of_tag(tag)
    is_plain = form.isalpha() and form.isascii() and form not in definitions.number_words
    if is_plain and word_class != OTHER:
        return Word(token, form, form, word_class, NO_ENTRY, tag)
    if (value := number_value(form, definitions)) and (form != "one" or word_class == CARDINAL):
        return Word(token, form, value, CARDINAL, NO_ENTRY, tag)
    if len(form) == 1 and _is_mark(form):
        word_class = OTHER
    elif word_class == OTHER and form not in definitions.function_words:
        # A tagger's doubt about a foreign or rare word must not make the word vanish.
        word_class = NOUN
    elif form == "'s" and word_class == VERB:
        form = "is"
    folded = definitions.fold(form)
    lemma = folded.replace(".", "").replace("-", "") if form[0].isalpha() else folded
    return Word(token, form, lemma, word_class, NO_ENTRY, tag)


def words_in_text(
    tagged: Iterable[tuple[Token, str]], wordnet: WordNet, definitions: Definitions
) -> list[Word]:
    """Lemmatise each token within the class of its tag."""
    words = [_without_wordnet(token, tag, definitions) for token, tag in tagged]
    tried, spellings = [], []
    for word in words:
        if word.word_class <= ADVERB:
            for spelling in _spellings(word.form, definitions):
                tried.append(word)
                spellings.append(spelling)
    usual = wordnet.usual_entries(spellings)
    commonest = usual["commonest"][np.arange(len(tried)), [word.word_class for word in tried]]
    # The first spelling that has an entry gives its commonest, but to a name its first.
    choices = zip(tried, commonest.tolist(), usual["first_noun"].tolist(), strict=True)
    for word, entry, first in choices:
        if word.entry == NO_ENTRY != entry:
            word.entry = first if word.tag in ("NNP", "PROPN") else entry
            word.lemma = wordnet.lemmas[word.entry // 4].replace(".", "")
    return words


def readings_alone(
    typed: str, word_class: int | None, wordnet: WordNet, definitions: Definitions
) -> list[Word]:
    """Return what a word with no context can be, in one class or in any."""
    # Alone, "cant" is the word in the dictionary.
    is_plain = typed.isalpha() and typed.isascii()
    text = typed if is_plain else " ".join(normalise(typed, definitions).split())
    token, form = (text, typed), plain_form(text, definitions)
    folded, readings = definitions.fold(form), []
    for spelling in _spellings(form, definitions):
        entries = (
            wordnet.readings(spelling)
            if word_class is None
            else wordnet.entries(spelling, word_class)
        )
        readings += [Word(token, form, wordnet.lemma_of(e), e % 4, e) for e in entries]
    if value := number_value(form, definitions):
        readings.append(Word(token, form, value, CARDINAL))
    return readings or [Word(token, form, folded, NOUN if word_class is None else word_class)]
