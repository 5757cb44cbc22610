"""The few questions that the diff puts to WordNet, which is loaded only when one is asked."""

from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from textsim._explaining.terms import SMALL_WORDS
from textsim._text.versions import NEWEST

if TYPE_CHECKING:
    from textsim._lexicon.wordnet import WordNet


def _wordnet() -> "WordNet":
    from textsim._lexicon.handle import shipped_wordnet

    return shipped_wordnet(NEWEST.lexicon)


def is_word(form: str) -> bool:
    return form in SMALL_WORDS or form in NEWEST.negations or bool(_wordnet().readings(form))


def are_synonyms(one: str, other: str) -> bool:
    wordnet = _wordnet()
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
    wordnet = _wordnet()
    entries = np.array([*product(wordnet.readings(one), wordnet.readings(other))], np.int64)
    return bool((wordnet.antonymy(*entries.reshape(-1, 2).T // 4) == 1).any())
