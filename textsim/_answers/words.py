"""Which sentences of a source have each word of a claim, or a word like it."""

import calendar
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from textsim._answers.talk import TALK_WORDS
from textsim._base.arrays import Array, ratio
from textsim._explaining.vocabulary import are_synonyms
from textsim._lexicon.morphology import CARDINAL, OTHER
from textsim._text.analysis import Analyser, Analysis
from textsim._text.versions import NEWEST
from textsim._text.words import NAME_TAGS, Word
from textsim._vectors.builtin import builtin_vectors

# Two words begin to match at the first cosine, and match fully at the second.
_FAINT, _CLOSE = 0.35, 0.8
_LOOSE = "about|almost|approximately|around|nearly|out of|over|roughly|than|under"
_IDLE = TALK_WORDS | NEWEST.auxiliaries | NEWEST.negations
_RAREST, _MOST_WORDS, _MOST_ABBREVIATIONS = 9.0, 150, 10


class WordIndex:
    def __init__(self, texts: list[str]) -> None:
        self._count = len(texts)
        holders, lemmas = defaultdict(set), set[str]()
        capitals = re.findall(r"\b[A-Z]{2}\b", " ".join(texts))
        self._abbreviations = [own.lower() for own in dict.fromkeys(capitals)][:_MOST_ABBREVIATIONS]
        for n, words in enumerate(Analyser.of()(texts)):
            lemmas.update(word.lemma for word in words if word.word_class < CARDINAL)
            for term in (*_terms(words), *_neighbours(words)):
                holders[term].add(n)
        self._holders = {term: np.fromiter(rows, np.intp) for term, rows in holders.items()}
        self._lemmas = sorted(lemmas - _IDLE)
        self._vectors = _vectors(self._lemmas)

    def holders(self, term: str) -> Array:
        return self._holders.get(term, np.zeros(0, np.intp))

    def order(self, claim: Analysis) -> Array:
        """Return the share of a claim's pairs of neighbours that each sentence has."""
        counts, pairs = np.zeros(self._count), set(_neighbours(claim))
        for pair in pairs:
            counts[self.holders(pair)] += 1
        return counts / (len(pairs) or 1)

    def matches(self, words: list[Word], analysis: Analysis) -> Array:
        """Return how well each sentence has each word, from 0 to 1."""
        matches = np.zeros((len(words), self._count))
        cosines = _vectors([word.lemma for word in words]) @ self._vectors.T
        likeness = ((cosines - _FAINT) / (_CLOSE - _FAINT)).clip(0, 0.95).round(3)
        compounds = defaultdict(list)
        for one, other in pairwise(word for word in analysis if not word.is_mark):
            for word in (one, other):
                compounds[word.lemma].append(one.form + other.form)
        for row, word, alike in zip(matches, words, likeness, strict=True):
            if word.word_class < CARDINAL and not is_name(word):
                near = np.flatnonzero(alike)
                for n in near[np.argsort(alike[near], kind="stable")].tolist():
                    row[self._holders[self._lemmas[n]]] = alike[n]
            elif is_name(word):
                short = [own for own in self._abbreviations if are_synonyms(word.form, own)]
                compounds[word.lemma] += short
            for term in (*_spellings(word), *compounds[word.lemma] * word.form.isalpha()):
                row[self.holders(term)] = 1
        return matches


def main_words(claim: Analysis) -> list[Word]:
    return [*{word.lemma: word for word in claim if _is_main(word)}.values()][:_MOST_WORDS]


def _is_main(word: Word) -> bool:
    return (
        word.word_class != OTHER
        and _IDLE.isdisjoint((word.lemma, word.form))
        and word.form != "one"
    )


def is_name(word: Word) -> bool:
    return word.tag in NAME_TAGS and word.text[0].isupper()


def is_exact(word: Word, claim: str) -> bool:
    """A writer may count for himself ("two reasons"), round ("over 1,800") or name a scale."""
    is_count = word.form.isalpha() and not word.phrase
    is_loose = re.search(rf"(?i)\b(?:{_LOOSE}) \W?{re.escape(word.shown)}", claim)
    return word.word_class == CARDINAL and not (is_count or is_loose)


def shown(word: Word) -> str:
    return word.phrase.typed if word.phrase and word.phrase.kind != "spelling" else word.shown


def _spellings(word: Word) -> tuple[str, ...]:
    """The 8 of "8 pm" is no other 8."""
    if word.phrase and word.phrase.kind == "time":
        return word.phrase.key, *[word.form] * (":" in word.form)
    # "Venezuelan" is found in "Venezuela", and the 23 of "23-year-old" in "aged 23".
    is_long_name = is_name(word) and len(word.form) > 6
    stem = f"{word.form[:7]}-" if is_long_name else re.sub(r"(?<=\d)-[a-z-]{3,}$", "", word.form)
    return word.lemma, word.form, stem, *(word.phrase or ())[1:2]


def _terms(words: Analysis) -> Iterator[str]:
    for word in words:
        yield from (word.lemma, *_spellings(word))
        if word.phrase and (
            date := re.fullmatch(r"(\d{4})-(0[1-9]|1[0-2])-0?(\d+)", word.phrase.key)
        ):
            yield from (date[1], calendar.month_name[int(date[2])].lower(), date[3])
    yield from (a.form + b.form for a, b in pairwise(w for w in words if w.form.isalpha()))


def _neighbours(words: Analysis) -> Iterator[str]:
    return (f"{a.lemma} {b.lemma}" for a, b in pairwise(w for w in words if not w.is_mark))


def weights_of(words: list[Word]) -> Array:
    wordnet = Analyser.of().senses.wordnet
    rarities: Array = wordnet.idf[wordnet.numbers_of([word.lemma for word in words])]
    return np.minimum(rarities, _RAREST) / _RAREST


def _vectors(lemmas: list[str]) -> Array:
    vectors = builtin_vectors(NEWEST).vectors_of(lemmas, "plain")
    return ratio(vectors, np.linalg.norm(vectors, axis=1, keepdims=True))
