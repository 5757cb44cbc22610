"""Cheap stand-ins for texts, from which the search guesses their scores.

Vectors are whole numbers, so that a text's sketch and its dot products are the same in any batch.
Sketches never leave their process, so it does not matter that each hashes strings in its own way.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, issparse

from textsim._base.arrays import Array, Packing, Ragged, ratio, spans
from textsim._lexicon.morphology import CARDINAL
from textsim._measures.records import code_in
from textsim._measures.surface import character_rows
from textsim._measures.tokens import ngram_hashes
from textsim._metrics.cosine import Embedded, VectorSource
from textsim._metrics.registry import MEANING, METRICS
from textsim._scores.meaning import IDF_POWER, TELLING_CODE, how_english
from textsim._scores.scorer import TextScorer
from textsim._search.encoders import Encoder
from textsim._text.corpus import Corpus, WordTable
from textsim._text.idf import word_weights
from textsim._text.words import Word, codes_of
from textsim._vectors.subwords import SubwordTable, shipped_subwords

# The length of a word's vector.
UNIT = 127
_MAX_WORDS = 48
_SPELLING_DIMENSIONS, _SPELLING_SHARE, _HASH_BITS = 192, 0.3, 16
# Under a mean of best matches, light words count for more than in a cosine, and short texts score
# higher. So their weights are evened out, and long texts get shorter points.
_EVENING_POWER, _LENGTH_POWER, _LONG = 0.5, -0.1, 12
# Shops cut codes short, or add a colour, so estimates go by a code's first characters.
_CODE_START = 5


class Vocabulary(NamedTuple):
    """One row for each word."""

    # What tells it from any other word, and a number that it shares with its equals.
    names: Array
    lemmas: Array
    vectors: Array
    # A number for the start of a telling code, or 0.
    codes: Array


class Sketches(NamedTuple):
    """One row for each text, but for the vocabulary."""

    # Equal for texts of one *family*: those with the same words, but for case, marks and spelling.
    keys: Array
    # An encoder's vector; or the mean of the words' vectors, beside a hash of their spelling.
    points: Array
    # The length of each point.
    lengths: Array
    # The heaviest words, as rows of the vocabulary, and the share of the text's weight in each.
    words: Ragged
    shares: Array
    vocabulary: Vocabulary

    def take(self, rows: Array) -> "Sketches":
        shares = self.words.with_values(self.shares).take(rows).values
        columns = self.keys[rows], self.points[rows], self.lengths[rows]
        return Sketches(*columns, self.words.take(rows), shares, self.vocabulary)


@dataclass(frozen=True)
class Sketcher:
    """Sketches texts for one scorer. Metrics without vectors of their own borrow hybrid's."""

    scorer: TextScorer
    encoder: Encoder | None = None

    @property
    def imitates_meaning(self) -> bool:
        return self.scorer.metrics == (MEANING,) and self.encoder is None

    @property
    def _source(self) -> VectorSource | None:
        (metric,) = self.scorer.metrics
        if metric is MEANING:
            return shipped_subwords(self.scorer.analyser.definitions.sentence_vectors)
        return None if metric is METRICS["lexical"] else metric.vectors or "fitted"

    def __call__(self, texts: Sequence[str]) -> Sketches:
        corpus, source = Corpus(texts, self.scorer.analyser), self._source
        table = corpus.table
        vocabulary, spellings = _vocabulary(table, source)
        rarities = word_weights(self.scorer.idf, table) + 1e-9
        if isinstance(source, SubwordTable):
            importance = (table.once(Embedded, source).lengths + 1e-9) * rarities**IDF_POWER
            words, shares = _heaviest(corpus, importance)
            by_vector, by_spelling = shares, rarities[words.values]
            lengths = np.full(len(words), float(UNIT))
        else:
            words, shares = _heaviest(corpus, rarities)
            by_vector = by_spelling = shares**_EVENING_POWER
            lengths = UNIT * np.clip(words.lengths, 1, _LONG) ** _LENGTH_POWER
        if self.encoder:
            points, lengths = _whole(self.encoder(texts)), np.full(len(words), float(UNIT))
            return Sketches(_family_keys(corpus), points, lengths, words, shares, vocabulary)
        bounds = np.append(words.starts, len(shares))

        def summed(weights: Array, rows: Array, share: float) -> Array:
            sums = csr_array((weights, words.values, bounds), (len(words), len(table))) @ rows
            return np.asarray(_unit(sums.toarray() if issparse(sums) else sums) * share**0.5)

        means = summed(by_vector, vocabulary.vectors.astype(np.float32), 1 - _SPELLING_SHARE)
        if self.imitates_meaning and (english := how_english(corpus)).min(initial=1) < 1:
            # In another language only spelling counts, so a second hash takes the vector's place.
            more = summed(by_spelling, _hashed(spellings, means.shape[1], 1), _SPELLING_SHARE)
            english = english.astype(np.float32)[:, None]
            means = english * means + (1 - english) * more
        letters = summed(by_spelling, _hashed(spellings, _SPELLING_DIMENSIONS, 0), _SPELLING_SHARE)
        points = _whole(np.hstack([means, letters]), lengths[:, None])
        return Sketches(_family_keys(corpus), points, lengths, words, shares, vocabulary)


def _vocabulary(table: WordTable, source: VectorSource | None) -> tuple[Vocabulary, list[str]]:
    vectors = np.zeros((len(table), 0)) if source is None else table.once(Embedded, source).vectors
    if not isinstance(source, SubwordTable):
        vectors = vectors * (table.classes < CARDINAL)[:, None]
    codes = list(map(code_in, table.words))
    spellings = [code or _spelling(word) for code, word in zip(codes, table.words, strict=True)]
    names = [hash((w.text, w.form, w.word_class, w.entry, w.phrase)) for w in table.words]
    starts = codes_of([code[:_CODE_START] if len(code) >= TELLING_CODE else "" for code in codes])
    vocabulary = Vocabulary(np.array(names, np.int64), codes_of(spellings), _whole(vectors), starts)
    return vocabulary, spellings


def _spelling(word: Word) -> str:
    return word.phrase.key if word.phrase and word.word_class == CARDINAL else word.lemma


def _unit(vectors: Array) -> Array:
    vectors = vectors.astype(np.float32, copy=False)
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.asarray(vectors / np.maximum(lengths, 1e-30)[:, None])


def _whole(vectors: Array, lengths: Array | int = UNIT) -> Array:
    return np.asarray(np.rint(lengths * _unit(vectors)), dtype=np.int8)


def _heaviest(corpus: Corpus, weights: Array) -> tuple[Ragged, Array]:
    kept, owners = corpus.kept, corpus.kept.owners()
    weights = weights[kept.values] * corpus.kept_counts
    order = np.lexsort((-weights, owners))
    order = order[np.arange(len(order)) - kept.starts[owners] < _MAX_WORDS]
    owners, weights = owners[order], weights[order]
    shares = ratio(weights, np.bincount(owners, weights)[owners]).astype(np.float32)
    return Ragged.from_owners(kept.values[order], owners, len(kept)), shares


def _hashed(spellings: list[str], width: int, half: int) -> csr_array:
    """Give each word a row, in which each run of three characters adds to or takes from a cell."""
    letters = character_rows([f" {spelling} " for spelling in spellings])
    (hashes,), sizes = ngram_hashes(letters.values, [3], 2 * _HASH_BITS), letters.lengths - 2
    owners, places = spans(letters.starts, sizes)
    columns, is_negative = np.divmod(Packing(_HASH_BITS).unpack(hashes[places])[half], 2)
    values = (1 - 2 * is_negative) / np.sqrt(sizes[owners])
    return csr_array((values, (owners, columns % width)), (len(sizes), width))


def _family_keys(corpus: Corpus) -> Array:
    table, tokens, fold = corpus.table, corpus.tokens, corpus.table.definitions.fold
    said = np.array(["" if w.is_mark else f"{fold(w.form)}\0" for w in table.words], dtype=object)
    said[list(table.phrases)] = [f"{phrase.key}\0" for phrase in table.phrases.values()]
    kept = np.flatnonzero(~table.is_mark[tokens.values])
    rows = Ragged.from_owners(said[tokens.values[kept]], tokens.owners()[kept], len(tokens))
    wordings = zip(map("".join, rows.tolist()), corpus.texts, strict=True)
    return np.fromiter((hash(wording or text) for wording, text in wordings), np.int64, len(rows))
