"""Cheap stand-ins for texts, from which the search guesses their scores.

Vectors are whole numbers, so that a text's sketch and its dot products are the same in any batch.
Sketches never leave their process, so it does not matter that each hashes strings in its own way.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from textsim._base.arrays import Array, Ragged, ratio
from textsim._lexicon.morphology import CARDINAL
from textsim._measures.records import _code_in as code_in
from textsim._measures.surface import character_rows
from textsim._measures.tokens import ngram_hashes
from textsim._metrics.cosine import Embedded, VectorSource
from textsim._metrics.registry import MEANING, METRICS
from textsim._scores.scorer import TextScorer
from textsim._text.corpus import Corpus
from textsim._text.idf import word_weights
from textsim._text.words import Word, code_of
from textsim._vectors.subwords import SubwordTable, shipped_subwords

# The length of a word's vector.
UNIT = 127
_MAX_WORDS = 48
_SPELLING_DIMENSIONS, _SPELLING_SHARE = 192, 0.3
# The length of a subword vector already says how much its word counts.
_SUBWORD_IDF_POWER = 0.3
# Under a mean of best matches, light words count for more than in a cosine, and short texts score
# higher. So their weights are evened out, and long texts get shorter points.
_EVENING_POWER, _LENGTH_POWER, _LONG = 0.5, -0.1, 12
_TELLING_CODE = 5


class Vocabulary(NamedTuple):
    """One row for each word."""

    # What tells it from any other word, and a number that it shares with its equals.
    names: Array
    lemmas: Array
    vectors: Array
    is_code: Array


class Sketches(NamedTuple):
    """One row for each text, but for the vocabulary."""

    # Equal for texts of one *family*: those with the same words, but for case, marks and spelling.
    keys: Array
    # Only texts of one kind can match.
    kinds: Array
    # The mean of the words' vectors, beside a hash of their spelling.
    points: Array
    # The length of each point.
    lengths: Array
    # The heaviest words, as rows of the vocabulary, and the share of the text's weight in each.
    words: Ragged
    shares: Array
    vocabulary: Vocabulary

    def take(self, rows: Array) -> "Sketches":
        shares = self.words.with_values(self.shares).take(rows).values
        columns = self.keys[rows], self.kinds[rows], self.points[rows], self.lengths[rows]
        return Sketches(*columns, self.words.take(rows), shares, self.vocabulary)


@dataclass(frozen=True)
class Sketcher:
    """Sketches texts for one scorer. Metrics without vectors of their own borrow hybrid's."""

    scorer: TextScorer
    kinds_of: Callable[[Corpus], Array] | None = None

    @property
    def _source(self) -> VectorSource | None:
        (metric,) = self.scorer.metrics
        if metric is MEANING:
            return shipped_subwords(self.scorer.analyser.definitions.sentence_vectors)
        return None if metric is METRICS["lexical"] else metric.vectors or "fitted"

    def __call__(self, texts: Sequence[str]) -> Sketches:
        corpus, source = Corpus(texts, self.scorer.analyser), self._source
        table = corpus.table
        weights = rarities = word_weights(self.scorer.idf, table) + 1e-9
        vectors = np.zeros((len(table), 0))
        if source is not None:
            embedded = Embedded(table, source)
            vectors = embedded.vectors
            if isinstance(source, SubwordTable):
                weights = (embedded.lengths + 1e-9) * rarities**_SUBWORD_IDF_POWER
            else:
                vectors = vectors * (table.classes < CARDINAL)[:, None]
        vectors = _whole(vectors)
        codes = list(map(code_in, table.words))
        spellings = [code or _spelling(word) for code, word in zip(codes, table.words, strict=True)]
        names = [(w.text, w.form, w.word_class, w.entry, w.phrase) for w in table.words]
        vocabulary = Vocabulary(
            np.fromiter(map(hash, names), np.int64, len(table)),
            np.fromiter(map(code_of, spellings), np.int64, len(table)),
            vectors,
            np.fromiter(map(len, codes), np.intp, len(table)) >= _TELLING_CODE,
        )

        words, shares = _heaviest(corpus, weights)
        bounds = np.append(words.starts, len(shares))

        def summed(values: Array, rows: Array) -> Array:
            by_word = csr_array((values, words.values, bounds), shape=(len(words), len(table)))
            sums = by_word @ rows
            return _unit(sums if isinstance(sums, np.ndarray) else sums.toarray())

        by_vector, by_spelling, lengths = shares, rarities[words.values], np.full(len(words), UNIT)
        if not isinstance(source, SubwordTable):
            by_vector = by_spelling = shares**_EVENING_POWER
            lengths = UNIT * np.clip(words.lengths, 1, _LONG) ** _LENGTH_POWER
        halves = (
            summed(by_vector, vectors.astype(np.float32)) * (1 - _SPELLING_SHARE) ** 0.5,
            summed(by_spelling, _hashed(spellings)) * _SPELLING_SHARE**0.5,
        )
        kinds = self.kinds_of(corpus) if self.kinds_of else np.zeros(len(texts), np.int64)
        points = _whole(np.hstack(halves), lengths[:, None])
        return Sketches(_family_keys(corpus), kinds, points, lengths, words, shares, vocabulary)


def _spelling(word: Word) -> str:
    return word.phrase.key if word.phrase and word.word_class == CARDINAL else word.lemma


def _unit(vectors: Array) -> Array:
    vectors = vectors.astype(np.float32, copy=False)
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    unit: Array = vectors / np.maximum(lengths, 1e-30)[:, None]
    return unit


def _whole(vectors: Array, lengths: Array | int = UNIT) -> Array:
    whole: Array = np.rint(lengths * _unit(vectors)).astype(np.int8)
    return whole


def _heaviest(corpus: Corpus, weights: Array) -> tuple[Ragged, Array]:
    kept, owners = corpus.kept, corpus.kept.owners()
    weights = weights[kept.values] * corpus.kept_counts
    order = np.lexsort((-weights, owners))
    order = order[np.arange(len(order)) - kept.starts[owners] < _MAX_WORDS]
    owners, weights = owners[order], weights[order]
    shares = ratio(weights, np.bincount(owners, weights)[owners]).astype(np.float32)
    return Ragged.from_owners(kept.values[order], owners, len(kept)), shares


def _hashed(spellings: list[str]) -> csr_array:
    """Return a row for each word, in which each run of three characters adds 1 or -1 somewhere."""
    letters = character_rows([f" {spelling} " for spelling in spellings])
    (hashes,) = ngram_hashes(letters.values, [3], 32)
    owners = letters.owners()
    is_inside = owners[: len(hashes)] == owners[2:]
    owners, (columns, is_negative) = owners[2:][is_inside], np.divmod(hashes[is_inside], 2)
    values = (1 - 2 * is_negative) / np.sqrt(letters.lengths[owners] - 2)
    shape = len(spellings), _SPELLING_DIMENSIONS
    return csr_array((values, (owners, columns % _SPELLING_DIMENSIONS)), shape=shape)


def _family_keys(corpus: Corpus) -> Array:
    table, tokens, fold = corpus.table, corpus.tokens, corpus.table.definitions.fold
    said = np.array(["" if w.is_mark else f"{fold(w.form)}\0" for w in table.words], dtype=object)
    said[list(table.phrases)] = [f"{phrase.key}\0" for phrase in table.phrases.values()]
    in_phrase = np.zeros(len(table), dtype=bool)
    in_phrase[list(table.phrases)] = True
    places = np.flatnonzero(~table.is_mark[tokens.values])
    words, owners = tokens.values[places], tokens.owners()[places]
    # The words of one phrase count once.
    follows = np.flatnonzero(in_phrase[words[1:]] & (np.diff(owners) == 0)) + 1
    repeats = follows[said[words[follows]] == said[words[follows - 1]]]
    rows = Ragged.from_owners(
        said[np.delete(words, repeats)], np.delete(owners, repeats), len(tokens)
    )
    wordings = zip(map("".join, rows.tolist()), corpus.texts, strict=True)
    return np.fromiter((hash(wording or text) for wording, text in wordings), np.int64, len(rows))
