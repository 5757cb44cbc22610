"""Text scores that need no fitting."""

from collections.abc import Iterable, Mapping

import numpy as np

from textsim._base.arrays import Array
from textsim._base.validation import check_pair, check_texts
from textsim._lexicon.handle import Lexicon
from textsim._measures.alignment import PairBatch
from textsim._metrics.registry import MetricLike
from textsim._scores.scorer import TextScorer
from textsim._text.analysis import Tagger
from textsim._text.corpus import Corpus

IdfLike = str | Mapping[str, float] | None

_TILE = 128


def similarity(
    first: str,
    second: str,
    *,
    metric: MetricLike = "meaning",
    direction: str = "mean",
    idf: IdfLike = "builtin",
    lexicon: Lexicon | None = None,
    tagger: Tagger | None = None,
) -> float:
    """Score how alike two texts are in meaning, from 0 to 1.

    Equal texts score 1, and an empty text scores 0 with any other.

    Parameters
    ----------
    first, second : str
        The texts. For entailment, the text and the hypothesis.
    metric : str, WordVectors, SentenceVectors or callable, default "meaning"
        ``"meaning"`` joins sentence vectors, word matches, characters, codes and the words that
        reverse a meaning. A word metric, as in :func:`word_similarity`, gives the weighted mean of
        each word's best match in the other text: word order then plays no part, and negation
        little. ``SentenceVectors`` give their cosine.
    direction : {"mean", "first", "second"}, default "mean"
        Whose words are averaged. With a word metric, "second" suits entailment.
    idf : "builtin", None or mapping, default "builtin"
        Word weights: idf over WordNet's glosses, equal weights, or your own by lower-case lemma.
        A word that your mapping lacks gets its largest weight.
    lexicon : Lexicon, optional
        Another WordNet, information-content table or number of senses.
    tagger : callable, optional
        A function from a list of tokens to their Penn Treebank or universal tags.

    Returns
    -------
    float

    Examples
    --------
    >>> similarity("The dog bit the man", "The man bit the dog") < 0.5
    True
    >>> similarity("The car stopped.", "The automobile stopped.", metric="wup")
    1.0
    >>> similarity("I own a dog and a cat", "I own a dog", metric="hybrid", direction="second")
    1.0
    """
    scorer = TextScorer.single(metric, direction, idf, lexicon, tagger)
    return float(scorer([check_pair(first, second)])[0, 0])


def similarity_matrix(
    texts_a: Iterable[str],
    texts_b: Iterable[str] | None = None,
    *,
    metric: MetricLike = "meaning",
    direction: str = "mean",
    idf: IdfLike = "builtin",
    lexicon: Lexicon | None = None,
    tagger: Tagger | None = None,
) -> Array:
    """Score every text of one list against every text of another.

    Parameters
    ----------
    texts_a : iterable of str
        The first texts.
    texts_b : iterable of str, optional
        The second texts. The default is ``texts_a``.
    metric, direction, idf, lexicon, tagger
        As in :func:`similarity`.

    Returns
    -------
    ndarray of shape (len(texts_a), len(texts_b))
        Each cell equals :func:`similarity` of its two texts.

    Examples
    --------
    >>> similarity_matrix(["a red car", "green tea"], ["red cars"], metric="lexical")
    array([[1.],
           [0.]])
    """
    scorer = TextScorer.single(metric, direction, idf, lexicon, tagger)
    firsts = check_texts(texts_a, "texts_a")
    seconds = firsts if texts_b is None else check_texts(texts_b, "texts_b")
    matrix = np.empty((len(firsts), len(seconds)))
    # Square tiles repeat the most word pairs, each of which is scored once.
    height = max(_TILE, _TILE * 16 // max(len(seconds), 1))
    width = max(_TILE, _TILE * 16 // max(len(firsts), 1))
    for top in range(0, len(firsts), height):
        for left in range(0, len(seconds), width):
            rows, columns = firsts[top : top + height], seconds[left : left + width]
            texts = np.mgrid[: len(rows), len(rows) : len(rows) + len(columns)].reshape(2, -1).T
            scores = scorer.of_batch(PairBatch(Corpus(rows + columns, scorer.analyser), texts))
            matrix[top : top + height, left : left + width] = scores.reshape(len(rows), -1)
    return matrix
