"""Which sentences of a source have each word of a claim, or a word like it."""

import calendar
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np

from textsim._answers.talk import TALK_WORDS
from textsim._base.arrays import Array, ratio
from textsim._explaining.vocabulary import is_word
from textsim._lexicon.morphology import CARDINAL, NOUN, OTHER
from textsim._text.analysis import Analyser, Analysis
from textsim._text.versions import NEWEST
from textsim._text.words import NAME_TAGS, Word
from textsim._vectors.builtin import builtin_vectors

# Two words begin to match at the first cosine, and match fully at the second.
_FAINT, _CLOSE = 0.35, 0.8
_LOOSE = "about|almost|approximately|around|nearly|out of|over|roughly|than|under"
_IDLE = TALK_WORDS | NEWEST.auxiliaries | NEWEST.negations
_RAREST, _MOST_WORDS = 9.0, 150


class WordIndex:
    def __init__(self, texts: list[str]) -> None:
        self._count = len(texts)
        holders, lemmas = defaultdict(set), set[str]()
        for n, words in enumerate(Analyser.of()(texts)):
            lemmas.update(word.lemma for word in words if word.word_class < CARDINAL)
            for term in chain(*_terms(words).values(), _neighbours(words), *map(_parts, words)):
                holders[term].add(n)
        self._holders = {term: np.fromiter(rows, np.intp) for term, rows in holders.items()}
        self._lemmas = sorted(lemmas - _IDLE)
        self._vectors = _vectors(self._lemmas)

    def order(self, claim: Analysis) -> Array:
        """Return the share of a claim's pairs of neighbours that each sentence has."""
        counts, pairs = np.zeros(self._count), set(_neighbours(claim))
        for pair in pairs:
            counts[self._holders.get(pair, [])] += 1
        return counts / (len(pairs) or 1)

    def matches(self, words: list[Word], analysis: Analysis) -> Array:
        """Return how well each sentence has each word, from 0 to 1."""
        matches, terms = np.zeros((len(words), self._count)), _terms(analysis)
        cosines = _vectors([word.lemma for word in words]) @ self._vectors.T
        likeness = ((cosines - _FAINT) / (_CLOSE - _FAINT)).clip(0, 0.95).round(3)
        for row, word, alike in zip(matches, words, likeness, strict=True):
            # Porto is much like Lisbon, but is no evidence for it.
            if word.word_class < CARDINAL and not is_name(word, analysis):
                near = np.flatnonzero(alike)
                for n in near[np.argsort(alike[near], kind="stable")].tolist():
                    row[self._holders[self._lemmas[n]]] = alike[n]
            for term in terms[word]:
                row[self._holders.get(term, [])] = 1
        return matches


def main_words(claim: Analysis) -> list[Word]:
    return [*{word.lemma: word for word in claim if _is_main(word)}.values()][:_MOST_WORDS]


def _is_main(word: Word) -> bool:
    return (
        word.word_class != OTHER
        and _IDLE.isdisjoint((word.lemma, word.form))
        and word.form != "one"
    )


def is_name(word: Word, claim: Analysis) -> bool:
    """The first word has a capital anyway, so it is a name only if it is no known word."""
    opens = word is claim[0] or any(a.form == ":" and b is word for a, b in pairwise(claim))
    return _is_proper(word) and not (opens and is_word(word.form))


def _is_proper(word: Word) -> bool:
    return word.text[0].isupper() and (word.tag in NAME_TAGS or word.text.endswith("."))


def is_exact(word: Word, claim: str) -> bool:
    """A writer may count for himself ("two reasons"), round ("over 1,800") or name a scale."""
    is_count = word.form.isalpha() and not word.phrase
    is_loose = re.search(rf"(?i)\b(?:{_LOOSE}) \W?{re.escape(word.shown)}", claim)
    return word.word_class == CARDINAL and not (is_count or is_loose)


def shown(word: Word) -> str:
    return word.phrase.typed if word.phrase and word.phrase.kind != "spelling" else word.shown


def _terms(words: Analysis) -> dict[Word, list[str]]:
    """Return the ways to know each word, alone or with its neighbour: "Wi-Fi", "United States"."""
    terms = {word: _spellings(word) for word in words}
    for one, other in pairwise(word for word in words if word.form.isalpha()):
        senses = _senses(f"{one.form}_{other.form}") if _is_proper(one) else ()
        for word in (one, other):
            terms[word] += [one.form + other.form, *senses]
    return terms


def _spellings(word: Word) -> list[str]:
    keys = [word.phrase.key] if word.phrase else []
    # The 8 of "8 pm" is no other 8.
    if word.phrase and word.phrase.kind == "time":
        return keys + [word.form] * (":" in word.form)
    # "Venezuelan" is found in "Venezuela", and "California" in "CA".
    if _is_proper(word):
        keys += [f"{word.form[:7]}-", *_senses(word.lemma)]
    return [word.lemma, word.form, *keys]


@lru_cache(maxsize=10_000)
def _senses(name: str) -> tuple[str, ...]:
    wordnet = Analyser.of().senses.wordnet
    nouns = (entry for entry in wordnet.readings(name) if entry % 4 == NOUN)
    return tuple(f"sense {n}" for entry in nouns for n in wordnet.senses[entry].tolist())


def _parts(word: Word) -> tuple[str, ...]:
    """Beside its lemma, a source's 2019-03-04 gives "2019", "march" and "4"."""
    date = word.phrase and re.fullmatch(r"(\d{4})-(0[1-9]|1[0-2])-0?(\d+)", word.phrase.key)
    parts = (date[1], calendar.month_name[int(date[2])].lower(), date[3]) if date else ()
    return word.lemma, *parts


def _neighbours(words: Analysis) -> Iterator[str]:
    return (f"{a.lemma} {b.lemma}" for a, b in pairwise(w for w in words if not w.is_mark))


def weights_of(words: list[Word]) -> Array:
    wordnet = Analyser.of().senses.wordnet
    rarities: Array = wordnet.idf[wordnet.numbers_of([word.lemma for word in words])]
    return np.minimum(rarities, _RAREST) / _RAREST


def _vectors(lemmas: list[str]) -> Array:
    vectors = builtin_vectors(NEWEST).vectors_of(lemmas, "plain")
    return ratio(vectors, np.linalg.norm(vectors, axis=1, keepdims=True))
