"""Scoring words that stand alone, with no text to settle their class or lemma."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from textsim._base.arrays import Array, Ragged, products
from textsim._base.validation import check_choice, check_text
from textsim._lexicon.handle import Lexicon
from textsim._lexicon.morphology import CARDINAL, OPEN_CLASSES, VERB
from textsim._metrics.pairs import WordPairs
from textsim._metrics.registry import (
    ACROSS_CLASSES,
    NOTHING,
    WITHIN_CLASS,
    Metric,
    MetricLike,
    check_metric,
)
from textsim._text.analysis import Analyser
from textsim._text.corpus import WordTable
from textsim._text.words import Word

# A word and its class: a letter of OPEN_CLASSES, or None for any.
LoneWord = tuple[str, str | None]


def kinds_within(table: WordTable, reach: int) -> Array:
    """Return each word's kind, or -1. A metric of this reach scores two words of one kind."""
    if reach == WITHIN_CLASS:
        kinds = np.where((table.entries >= 0) & (table.classes <= VERB), table.classes, -1)
    else:
        kinds = np.where((table.classes < CARDINAL) & (reach == ACROSS_CLASSES), 0, -1)
    return kinds.astype(np.int8)


def comparable(table: WordTable, left: Array, right: Array, reach: int) -> Array:
    """Say which pairs a metric of this reach scores. The others need an equal word."""
    kinds = table.once(kinds_within, reach)
    first = kinds.take(left)
    mask: Array = (first == kinds.take(right)) & (first >= 0)
    return mask


def read_alone(word: LoneWord, analyser: Analyser) -> list[Word]:
    text, pos = word
    return analyser.alone(text, None if pos is None else OPEN_CLASSES.index(pos))


def score_words(
    pairs: Sequence[tuple[LoneWord, LoneWord]], metric: Metric, analyser: Analyser
) -> Array:
    """Return each pair's raw score under its best readings, or NaN if the metric has none."""
    readings = {
        word: read_alone(word, analyser) for word in dict.fromkeys(chain.from_iterable(pairs))
    }
    table = WordTable(list(chain.from_iterable(readings.values())), analyser)
    rows = Ragged.from_lengths(np.arange(len(table)), np.array([*map(len, readings.values())]))
    numbers = {word: number for number, word in enumerate(readings)}
    firsts, seconds = np.array([[numbers[word] for word in pair] for pair in pairs]).T
    owners, left, right = products(
        rows.starts[firsts], rows.lengths[firsts], rows.starts[seconds], rows.lengths[seconds]
    )
    same = table.same(left, right)
    scores = np.where(same, 1.0, np.nan if metric.reach != NOTHING else 0.0)
    chosen = comparable(table, left, right, metric.reach) & ~same
    scores[chosen] = metric.raw(WordPairs(table, left[chosen], right[chosen]))
    best = np.full(len(pairs), np.nan)
    np.fmax.at(best, owners, scores)
    return best


def word_similarity(
    first: str,
    second: str,
    *,
    metric: MetricLike = "hybrid",
    pos: str | None = None,
    lexicon: Lexicon | None = None,
) -> float:
    """Score two words, from 0 to 1, over all their senses.

    The score is symmetric. Words with the same lemma score 1, and a word that the metric does
    not know scores 0 with any other.

    Parameters
    ----------
    first, second : str
        The words, inflected or not. WordNet's phrases, such as "hot dog", count as words.
    metric : str, WordVectors or callable, default "hybrid"
        ``"hybrid"``, ``"relatedness"``, ``"embedding"``, ``"lexical"``, ``"path"``, ``"lch"``,
        ``"wup"``, ``"res"``, ``"lin"``, ``"jcn"``, ``"lesk"``, your own vectors, or a function
        of two lemmas that returns a number up to 1, or None for an unknown word. Between two
        words, ``"meaning"`` is ``"hybrid"``.
    pos : {"n", "v", "a", "r"}, optional
        Read both words as nouns, verbs, adjectives or adverbs. The default takes the best class.
    lexicon : Lexicon, optional
        Another WordNet, information-content table or number of senses.

    Returns
    -------
    float

    Examples
    --------
    >>> word_similarity("car", "automobile", metric="jcn", pos="n")
    1.0
    >>> word_similarity("dogs", "cats", metric="path", pos="n")
    0.2
    """
    if pos is not None:
        check_choice("pos", pos, tuple(OPEN_CLASSES), other="None for the best class")
    pair = (
        (check_text(first, "The first word"), pos),
        (check_text(second, "The second word"), pos),
    )
    score = score_words([pair], check_metric(metric), Analyser.of(lexicon))[0]
    return float(min(np.fmax(score, 0.0), 1.0))
