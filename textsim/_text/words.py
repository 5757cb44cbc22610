"""A token in its word class, with its lemma and its WordNet entry."""

import unicodedata
import zlib
from typing import Any, NamedTuple

from textsim._lexicon.morphology import ADJECTIVE, ADVERB, CARDINAL, NOUN, OTHER, VERB
from textsim._lexicon.wordnet import NO_ENTRY, WordNet
from textsim._text.definitions import Definitions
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
        *("code", "entry", "form", "is_mark", "lemma", "phrase"),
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
        self.code = code_of(lemma)
        # The phrase rules to try where this word stands.
        self.rules: tuple[Any, ...] = ()

    @property
    def shown(self) -> str:
        """The word as it was typed. Of the words that one character became, only one has that."""
        return self.typed or self.text

    def __repr__(self) -> str:
        return f"<{self.text} {self.tag} {self.lemma}>"


def code_of(lemma: str) -> int:
    """Return a 32-bit hash that is the same in every process."""
    return zlib.crc32(lemma.encode("utf-8", "replace"))


def _is_mark(form: str) -> bool:
    # Pictographs carry meaning, so they count as words.
    return len(form) == 1 and not form.isalnum() and unicodedata.category(form) != "So"


def _spellings(form: str) -> list[str]:
    """Return the ways WordNet might spell a form, the plainest first."""
    if form.isalpha() and form.isascii():
        return [form]
    unaccented = "".join(
        c for c in unicodedata.normalize("NFD", form) if not unicodedata.combining(c)
    )
    spellings = [form.replace("-", ""), form, form.replace(" ", "_"), form.replace("-", "_")]
    return [*spellings, form.replace(".", ""), unaccented]


def word_in_text(token: Token, tag: str, wordnet: WordNet, definitions: Definitions) -> Word:
    """Lemmatise a token within the class of its tag."""
    form, word_class = plain_form(token[0], definitions), class_of_tag(tag)
    if (value := number_value(form, definitions)) and (form != "one" or word_class == CARDINAL):
        return Word(token, form, value, CARDINAL, NO_ENTRY, tag)
    if _is_mark(form):
        word_class = OTHER
    elif word_class == OTHER and form not in definitions.function_words:
        # A tagger's doubt about a foreign or rare word must not make the word vanish.
        word_class = NOUN
    elif form == "'s" and word_class == VERB:
        form = "is"
    folded = definitions.fold(form)
    if word_class <= ADVERB:
        for spelling in _spellings(folded):
            if entries := wordnet.entries(spelling, word_class):
                is_first = len(entries) == 1 or tag in ("NNP", "PROPN")
                entry = (
                    entries[0] if is_first else max(entries, key=wordnet.entry_counts.__getitem__)
                )
                lemma = wordnet.lemma_of(entry).replace(".", "")
                return Word(token, form, lemma, word_class, entry, tag)
    lemma = folded.replace(".", "").replace("-", "") if form[0].isalpha() else folded
    return Word(token, form, lemma, word_class, NO_ENTRY, tag)


def readings_alone(
    typed: str, word_class: int | None, wordnet: WordNet, definitions: Definitions
) -> list[Word]:
    """Return what a word with no context can be, in one class or in any."""
    # Alone, "cant" is the word in the dictionary.
    is_plain = typed.isalpha() and typed.isascii()
    text = typed if is_plain else " ".join(normalise(typed, definitions).split())
    token, form = (text, typed), plain_form(text, definitions)
    folded, readings = definitions.fold(form), []
    for spelling in _spellings(folded):
        entries = (
            wordnet.readings(spelling)
            if word_class is None
            else wordnet.entries(spelling, word_class)
        )
        readings += [Word(token, form, wordnet.lemma_of(e), e % 4, e) for e in entries]
    if value := number_value(form, definitions):
        readings.append(Word(token, form, value, CARDINAL))
    return readings or [Word(token, form, folded, NOUN if word_class is None else word_class)]
