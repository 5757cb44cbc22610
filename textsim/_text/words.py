"""A token in its word class, with its lemma and its WordNet entry."""

import functools
import unicodedata
import zlib

from textsim._lexicon.morphology import ADJECTIVE, ADVERB, CARDINAL, NOUN, OTHER, VERB
from textsim._lexicon.wordnet import NO_ENTRY, WordNet
from textsim._text.tokens import normalise, number_value, plain_form


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


FUNCTION_WORDS = word_set("""
    a about above across after against all along although amid among an and another any anybody
    anyone anything around as at away back because before behind below beneath beside besides
    between beyond both but by can could despite down during each either else every everybody
    everyone everything except few for from half he her hers herself him himself his how i if in
    inside into it its itself like may me might mine must my myself near neither no nobody none
    nor nothing of off on once onto or ought our ours ourselves out outside over past per shall
    she should since so some somebody someone something such than that the their theirs them
    themselves there these they this those though through throughout till to toward towards under
    unless unlike until up upon us versus via we what whatever when whenever where whereas
    wherever whether which whichever while who whoever whom whose why will with within without
    would yet you your yours yourself yourselves 's
""")

# Penn Treebank tags by their first two letters; universal tags and WordNet's letters in full.
_CLASS_OF_TAG = (
    dict.fromkeys(("NN", "NOUN", "PROPN", "n"), NOUN)
    | dict.fromkeys(("VB", "VERB", "AUX", "v"), VERB)
    | dict.fromkeys(("JJ", "ADJ", "a", "s"), ADJECTIVE)
    | dict.fromkeys(("RB", "ADV", "r"), ADVERB)
    | dict.fromkeys(("CD", "NUM"), CARDINAL)
)


def class_of_tag(tag: str) -> int:
    return _CLASS_OF_TAG.get(tag, _CLASS_OF_TAG.get(tag[:2], OTHER))


class Word:
    """One reading of a token. Instances are shared, and hash by identity, which is fast."""

    __slots__ = ("code", "entry", "form", "is_mark", "lemma", "tag", "text", "word_class")

    def __init__(
        self, text: str, form: str, lemma: str, word_class: int, entry: int, tag: str = ""
    ) -> None:
        self.text = text
        self.form = form
        self.lemma = lemma
        self.word_class = word_class
        self.entry = entry
        self.tag = tag
        self.is_mark = _is_mark(form)
        self.code = zlib.crc32(lemma.encode("utf-8", "replace"))

    def __repr__(self) -> str:
        return f"<{self.text} {self.tag} {self.lemma}>"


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


@functools.lru_cache(maxsize=2**17)
def word_in_text(wordnet: WordNet, token: str, tag: str) -> Word:
    """Lemmatise a token within the class of its tag."""
    form, word_class = plain_form(token), class_of_tag(tag)
    if (value := number_value(form)) and (form != "one" or word_class == CARDINAL):
        return Word(token, form, value, CARDINAL, NO_ENTRY, tag)
    if _is_mark(form):
        word_class = OTHER
    elif word_class == OTHER and form not in FUNCTION_WORDS:
        # A tagger's doubt about a foreign or rare word must not make the word vanish.
        word_class = NOUN
    elif form == "'s" and word_class == VERB:
        form = "is"
    if word_class <= ADVERB:
        for spelling in _spellings(form):
            if entries := wordnet.entries(spelling, word_class):
                is_name = tag in ("NNP", "PROPN")
                entry = (
                    entries[0] if is_name else max(entries, key=wordnet.entry_counts.__getitem__)
                )
                lemma = wordnet.lemma_of(entry).replace(".", "")
                return Word(token, form, lemma, word_class, entry, tag)
    lemma = form.replace(".", "").replace("-", "") if form[0].isalpha() else form
    return Word(token, form, lemma, word_class, NO_ENTRY, tag)


def readings_alone(wordnet: WordNet, text: str, word_class: int | None) -> list[Word]:
    """Return what a word with no context can be, in one class or in any."""
    text = " ".join(normalise(text).split())
    form = plain_form(text)
    readings = []
    for spelling in _spellings(form):
        entries = (
            wordnet.readings(spelling)
            if word_class is None
            else wordnet.entries(spelling, word_class)
        )
        readings += [Word(text, form, wordnet.lemma_of(e), e % 4, e) for e in entries]
    if value := number_value(form):
        readings.append(Word(text, form, value, CARDINAL, NO_ENTRY))
    return readings or [
        Word(text, form, form, NOUN if word_class is None else word_class, NO_ENTRY)
    ]
