"""The few questions that the diff puts to WordNet, which is loaded only when one is asked."""

from itertools import product

import numpy as np

from textsim._explaining.terms import SMALL_WORDS
from textsim._lexicon.handle import builtin_wordnet
from textsim._text.versions import NEWEST


def is_word(form: str) -> bool:
    return form in SMALL_WORDS or form in NEWEST.negations or bool(builtin_wordnet().readings(form))


def are_synonyms(one: str, other: str) -> bool:
    wordnet = builtin_wordnet()
    first, second = (
        {sense for entry in wordnet.readings(form) for sense in wordnet.senses[entry].tolist()}
        for form in (one, other)
    )
    return bool(first & second)


def are_opposites(one: str, other: str) -> bool:
    if (one, other) in NEWEST.opposites or (other, one) in NEWEST.opposites:
        return True
    if one in SMALL_WORDS or other in SMALL_WORDS:
        return False
    wordnet = builtin_wordnet()
    entries = np.array([*product(wordnet.readings(one), wordnet.readings(other))], np.int64)
    return bool((wordnet.antonymy(*entries.reshape(-1, 2).T // 4) == 1).any())
