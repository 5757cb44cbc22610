"""What keeps two texts apart in deduplication, however alike they are otherwise.

A lost row costs more than a kept duplicate, so these tests are stricter than those of "meaning".
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import product
from operator import itemgetter

import numpy as np

from textsim._base.arrays import Array, Ragged
from textsim._base.validation import Pair
from textsim._lexicon.morphology import ADJECTIVE, CARDINAL, NOUN, SYMBOL
from textsim._lexicon.wordnet import WordNet
from textsim._measures.alignment import Matches, PairBatch
from textsim._measures.records import code_in
from textsim._measures.reversals import Edits, Swaps
from textsim._measures.tokens import Tokens
from textsim._metrics.pairs import WordPairs
from textsim._metrics.registry import MEANING, Metric
from textsim._scores.meaning import whole_score
from textsim._scores.scorer import TextScorer
from textsim._text.corpus import Corpus
from textsim._text.dates import MONTHS
from textsim._text.definitions import word_set
from textsim._text.words import Word

# Up to this threshold, texts are grouped by topic, whatever their details.
LOOSE = 0.5

_LEAST_MATCH = 0.4
_DAYS = word_set(
    "monday tuesday wednesday thursday friday saturday sunday yesterday today tomorrow"
)
# "Enable" and "disable", or "login" and "logout", are one stem under such affixes.
_PREFIX = re.compile("^(?:non|un|dis|de|re|in|im|en|up|down|out|over|under)(?=...)")
_PARTICLE = re.compile("(?<=...)(?:in|out|on|off|up|down)$")


def _fact(word: Word) -> tuple[str, str] | None:
    """Return what a word measures, which a bare number does not say, and its value."""
    if code := code_in(word):
        return "code", code.replace("-", "")
    if word.phrase and word.phrase.kind != "spelling":
        return word.phrase.key.partition(" ")[2] or word.phrase.kind, word.phrase.key
    if word.word_class in (CARDINAL, SYMBOL):
        return "", word.lemma
    if word.lemma in _DAYS:
        return "day", word.lemma
    is_month = word.word_class == NOUN and word.form in MONTHS
    return ("month", str(MONTHS[word.form])) if is_month else None


def _in_order(facts: list[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
    """Keep the order within each measure: "4-12" is not "12-4", nor "$5 for $10" its reverse."""
    bare = [fact for fact in facts if not fact[0]]
    # Each word of a phrase gives its fact, and a title may repeat its code.
    return *bare, *sorted(dict.fromkeys(filter(itemgetter(0), facts)), key=itemgetter(0))


def facts_of(corpus: Corpus) -> Array:
    """Hash each text's numbers, dates and codes, with its count of negations."""
    table, tokens, owners = corpus.table, corpus.tokens, corpus.tokens.owners()
    facts = np.fromiter(map(_fact, table.words), object, len(table))
    chosen = facts.astype(bool)[tokens.values]
    rows = Ragged.from_owners(facts[tokens.values[chosen]], owners[chosen], len(tokens)).tolist()
    is_negation = table.places_in("lemma", table.definitions.negations) >= 0
    negations = np.bincount(owners[is_negation[tokens.values]], minlength=len(tokens)).tolist()
    hashes = map(hash, zip(map(_in_order, rows), negations, strict=True))
    return np.fromiter(hashes, np.int64, len(rows))


def unless_reversed(scorer: TextScorer, pairs: Sequence[Pair]) -> Array:
    """Score by "meaning", but give 0 where there are opposites, swapped roles or the like."""
    batch = PairBatch.of(pairs, scorer.analyser)
    scores = np.concatenate([_unless_differing(part, scorer) for part in batch.parts()])
    for pair in np.flatnonzero((scores > LOOSE) & (scores < 1)).tolist():
        first, second = (Counter(w.form for w in words) for words in scorer.analyser(pairs[pair]))
        if _has_opposites([*first - second], [*second - first], batch.table.wordnet):
            scores[pair] = 0
    return scores[:, None]


def _unless_differing(batch: PairBatch, scorer: TextScorer) -> Array:
    score = whole_score(batch, MEANING, scorer.idf)
    differs = np.any([step.values for step in score.steps if step.tokens is not None], axis=0)
    swaps = Swaps(batch, Edits(batch, np.flatnonzero(~differs)))
    differs |= batch.once(Tokens).occurs(swaps.apart[0])
    differs |= _names_another_thing(batch, score.metric)
    means = score.sides.mean(axis=1)
    return np.where(differs & (means < 1), 0.0, means)


def _names_another_thing(batch: PairBatch, metric: Metric) -> Array:
    """Mark the pairs with "home" in one text and "professional" in its place in the other."""
    is_open, best = ~batch.has_equal, np.zeros(len(batch.words))
    for cells in batch.cells(is_open & (batch.table.classes[batch.words] < CARDINAL)):
        scores = metric(WordPairs(batch.table, cells.left, cells.right))
        Matches(cells.first, cells.second, scores).improve(best)
    is_naming = np.isin(batch.table.classes[batch.words], (NOUN, ADJECTIVE))
    marks: Array = np.minimum(*batch.total(is_open & is_naming & (best < _LEAST_MATCH)).T) > 0
    return marks


def _has_opposites(firsts: list[str], seconds: list[str], wordnet: WordNet) -> bool:
    """Compare forms in every class that they can have, in case the tagger was wrong."""
    if not (firsts and seconds):
        return False
    lemmas = [
        {e // 4 for form in forms for e in wordnet.readings(form) if wordnet.has_antonym[e // 4]}
        for forms in (firsts, seconds)
    ]
    left, right = np.array([*product(*lemmas)], dtype=np.int64).reshape(-1, 2).T
    stems = [
        {stem for form in forms for stem in (form, _PREFIX.sub("", form), _PARTICLE.sub("", form))}
        for forms in (firsts, seconds)
    ]
    return bool(stems[0] & stems[1] or (wordnet.antonymy(left, right) == 1).any())
