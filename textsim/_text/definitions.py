"""The record of how text is read and measured. ``versions`` holds the records themselves."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

Respelling = Callable[[str], str]
# It takes a ``phrases.Line`` and a place in it.
Reader = Callable[[Any, int], int]


class Rule(NamedTuple):
    """``read`` is tried wherever a cue stands. It returns where it stopped, or 0.

    A cue is one of ``words``, in any case if it is in lower case; or a token that is not all
    letters, and whose spelling ``shape`` matches from its start. A shape treats all digits alike.
    """

    read: Reader
    words: Collection[str] = ()
    shape: str = "(?!)"


@dataclass(frozen=True, eq=False, repr=False)
class Definitions:
    """All that a saved model's scores depend on, beside what the model learned.

    A released record never changes, and neither do the functions that it names.
    """

    version: int
    # With the version, what a saved model knows this record by.
    checksum: str

    # The shipped files.
    lexicon: str
    tagger: str
    vectors: str
    sentence_vectors: str | None

    # From a text to tokens: cut it at spaces, normalise each chunk, and match the pattern.
    chunks: Callable[[str], list[str]]
    normalisers: tuple[Respelling, ...]
    token: re.Pattern[str]
    # Runs of letters that are not one token, such as "cannot".
    fused_words: frozenset[str]
    # What "n't" leaves of some words, and their full form.
    stems: Mapping[str, str]
    keeps_typed: bool
    # From a text to the run of characters in which codes are looked for.
    letters: Respelling

    # From tokens to words.
    fold: Respelling
    short_forms: Mapping[str, str]
    number_words: Mapping[str, str]
    function_words: frozenset[str]
    # Marks that count as terms where there is no tagging.
    term_marks: frozenset[str]
    phrase_rules: tuple[Rule, ...]

    # From words to features.
    negations: frozenset[str]
    operators: frozenset[str]
    prepositions: tuple[frozenset[str], ...]
    auxiliaries: frozenset[str]
    opposites: tuple[tuple[str, ...], ...]
    question_words: frozenset[str]
    # Those that the next word can turn into any question.
    open_question_words: frozenset[str]
    list_words: frozenset[str]
    surface_groups: tuple[str, ...]
    alignment_groups: tuple[str, ...]
    # What PairFeatures has beside the two above, and what it learns.
    further_groups: tuple[str, ...]
    term_groups: tuple[str, ...]
    learns_rarity: bool
    # Whether a hypothesis is judged against its evidence alone.
    reads_passages: bool

    @property
    def artefacts(self) -> set[str]:
        return set(filter(None, (self.lexicon, self.tagger, self.vectors, self.sentence_vectors)))

    def __repr__(self) -> str:
        return f"<definitions {self.version}>"


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
