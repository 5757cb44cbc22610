"""Scoring names: how much of each is in the other, where a rare word outweighs common ones."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from operator import mul
from typing import NamedTuple

from rapidfuzz.distance import Indel, LCSseq

from textsim._explaining.abbreviations import ABBREVIATIONS, LEGAL_FORMS
from textsim._search.rarity import counted_among
from textsim._search.words import LINKS, is_name, plain_words, valued_words
from textsim._text.definitions import word_set

# The shares of "meaning", of the two sides' covered words, of the letters in common, and of equal
# names; and what other numbers cost. Chosen on half of Auto-FuzzyJoin, and on product titles.
_SHARES, _NUMBERS_COST = (0.37, 0.37, 0.12, 0.06, 0.08), 0.1
# The weight of a word in brackets, and of a legal form or a link.
_QUALIFIER, _SLIGHT = 0.5, 0.1
_BY_INITIALS, _BY_SPELLING, _IMAGINED_NAMES = 0.9, 0.9, 50
# "meaning" sees no acronyms or joined words, so one core closes this share of its gap to 1.
_LONGEST_ACRONYM, _NAMESAKES = 6, 0.4
_LEGAL_FORMS = {*LEGAL_FORMS, "and"} | word_set("""
    ab aps asa bhd kg kk lda ltda oy oyj pte sarl sas sdn se sl spa srl ао зао оао ооо пао
""")
_JOINED_LETTERS = re.compile(r"\b([A-Z]{1,2}) ?(?:&|and\b) ?([A-Z]{1,2})\b")
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")


class Name(NamedTuple):
    words: list[str]
    weights: list[float]
    # The first words, which are no qualifiers or legal forms: their number, and all of them joined.
    size: int
    core: str
    initials: set[str]
    # What a run of words may be written as, joined or by initials, with its places and its worth.
    runs: dict[str, tuple[range, float]]
    numbers: set[str]


def are_names(texts: Sequence[str]) -> bool:
    sample = counted_among(texts)
    return 2 * sum(map(is_name, sample)) > len(sample)


@lru_cache(2**16)
def _parts(text: str) -> tuple[list[str], list[str], list[str]]:
    """Return the core's words, the legal forms that end it, and the qualifiers."""
    if not (words := valued_words(_JOINED_LETTERS.sub(r"\1\2", _BRACKETED.sub(" ", text)))):
        return plain_words(text), [], []
    # Elsewhere, an X is seldom a numeral.
    words[-1], stop = "10" if words[-1] == "x" else words[-1], len(words)
    while stop > 1 and words[stop - 1] in _LEGAL_FORMS:
        stop -= 1
    start = stop > 1 and (words[0] == "the" or (words[0] in _LEGAL_FORMS and text[:2].isupper()))
    return words[start:stop], words[stop:], plain_words(" ".join(_BRACKETED.findall(text)))


def _initials(words: Sequence[str]) -> set[str]:
    """Give "fbi" for Federal Bureau of Investigation, and also "boa" for Bank of America."""
    ways = words, [word for word in words if word not in LINKS]
    spelt = (" ".join([ABBREVIATIONS.get(word, [word])[0] for word in own]).split() for own in ways)
    return {"".join([word[0] for word in own]) for own in spelt if 1 < len(own) <= _LONGEST_ACRONYM}


def keys_of(text: str) -> tuple[str, set[str]]:
    """Return a name's core, and what another's may be that abbreviates it."""
    core, legal, _ = _parts(text)
    return "".join(core), _initials(core) | _initials(core + legal[:1])


class Names:
    """Scores names against those of one list."""

    def __init__(self, names: Sequence[str]) -> None:
        sample = counted_among(names)
        self._uses = Counter(word for name in sample for word in set().union(*_parts(name)))
        self._size, self._read = len(sample) + _IMAGINED_NAMES, lru_cache(2**15)(self._name)

    def _name(self, text: str) -> Name:
        core, legal, qualifiers = _parts(text)
        words, runs = core + legal + qualifiers, dict[str, tuple[range, float]]()
        shares = [1.0] * len(core) + [_SLIGHT] * len(legal) + [_QUALIFIER] * len(qualifiers)
        weights = [
            (_SLIGHT if word in LINKS else share)
            * math.log(self._size / (self._uses[word] + 0.5)) ** 2
            for word, share in zip(words, shares, strict=True)
        ]
        for start in range(len(core)):
            for stop in range(start + 2, min(start + _LONGEST_ACRONYM, len(core + legal)) + 1):
                # Two letters stand for too much, unless for the whole name.
                if stop - start > 2 or (start, stop) == (0, len(core)):
                    worth = range(start, stop), _BY_INITIALS
                    runs |= dict.fromkeys(_initials(words[start:stop]), worth)
        runs |= {a + b: (range(n, n + 2), 1.0) for n, (a, b) in enumerate(pairwise(core))}
        runs["".join(core)] = range(len(core)), 1.0
        numbers = set(filter(str.isdigit, words))
        return Name(words, weights, len(core), *keys_of(text), runs, numbers)

    def __call__(self, first: str, second: str, meaning: float) -> float:
        ours, theirs = self._read(first), self._read(second)
        if meaning == 1 or not (ours.words and theirs.words):
            return meaning
        letters = LCSseq.similarity(ours.core, theirs.core) / min(len(ours.core), len(theirs.core))
        is_acronym = ours.core in theirs.initials or theirs.core in ours.initials
        same = max(ours.core == theirs.core, _BY_INITIALS * is_acronym)
        parts = meaning + (1 - meaning) * _NAMESAKES * same, *_covers(ours, theirs), letters, same
        score = sum(share * part for share, part in zip(_SHARES, parts, strict=True))
        has_other_numbers = ours.numbers - theirs.numbers and theirs.numbers - ours.numbers
        return score * (1 - _NUMBERS_COST * bool(has_other_numbers))


def _covers(first: Name, second: Name) -> list[float]:
    """Return the share of the first name that the second has, and the reverse for its core."""
    cells = [[_alike(one, other) for other in second.words] for one in first.words]
    bests = [list(map(max, cells)), list(map(max, zip(*cells, strict=True)))]
    for side, (own, other) in enumerate([(first, second), (second, first)]):
        for place, word in enumerate(own.words):
            if word in other.runs and bests[side][place] < 1 and not word.isdigit():
                places, bests[side][place] = other.runs[word]
                for n in places:
                    bests[1 - side][n] = max(bests[1 - side][n], bests[side][place])
    return [
        sum(map(mul, weights, best)) / sum(weights)
        for weights, best in zip((first.weights, second.weights[: second.size]), bests, strict=True)
    ]


def _alike(one: str, other: str) -> float:
    if one == other or one.isdigit() or other.isdigit():
        return float(one == other)
    if min(len(one), len(other)) == 1:
        return _QUALIFIER * (one[0] == other[0])
    return _BY_SPELLING * max(0.0, 2 * Indel.normalized_similarity(one, other) - 1)
