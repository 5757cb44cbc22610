"""What keeps two texts apart in deduplication, however alike they are otherwise."""

from collections.abc import Sequence

import numpy as np

from textsim._base.arrays import Array, Ragged
from textsim._base.validation import Pair
from textsim._lexicon.morphology import CARDINAL, NOUN, SYMBOL
from textsim._measures.alignment import PairBatch
from textsim._measures.records import _code_in as code_in
from textsim._metrics.registry import MEANING
from textsim._scores.meaning import whole_score
from textsim._scores.scorer import TextScorer
from textsim._text.corpus import Corpus
from textsim._text.dates import MONTHS
from textsim._text.definitions import word_set
from textsim._text.words import Word

_DAYS = word_set("monday tuesday wednesday thursday friday saturday sunday")
_NEARBY_DAYS = word_set("yesterday today tomorrow")


def _fact(word: Word) -> str:
    if code := code_in(word):
        return code.replace("-", "")
    if word.phrase and word.phrase.kind != "spelling":
        return word.phrase.key
    if word.word_class == SYMBOL or word.lemma in _DAYS | _NEARBY_DAYS:
        return word.lemma
    if word.word_class == CARDINAL:
        # "A new one" counts nothing.
        return "" if word.form == "one" else word.lemma
    is_month = word.word_class == NOUN and word.form in MONTHS
    return f"month {MONTHS[word.form]}" if is_month else ""


def facts_of(corpus: Corpus) -> Array:
    """Return for each text a hash of the set of its numbers, dates and codes."""
    facts, tokens = np.array([*map(_fact, corpus.table.words)], dtype=object), corpus.tokens
    chosen = facts.astype(bool)[tokens.values]
    rows = Ragged.from_owners(facts[tokens.values[chosen]], tokens.owners()[chosen], len(tokens))
    return np.fromiter((hash(frozenset(row)) for row in rows.tolist()), np.int64, len(rows))


def unless_reversed(scorer: TextScorer, pairs: Sequence[Pair]) -> Array:
    """Score by "meaning", but give 0 where it finds a negation, opposites or the like."""
    batch = PairBatch.of(pairs, scorer.analyser)
    score = whole_score(batch, MEANING, scorer.idf)
    differs = np.any([step.values for step in score.steps if step.tokens is not None], axis=0)
    scores: Array = np.where(differs, 0.0, score.sides.mean(axis=1))[:, None]
    return scores
