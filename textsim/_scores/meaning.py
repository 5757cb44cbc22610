"""Scores of whole texts: "meaning", and the cosine of sentence vectors.

The constants were chosen on the development sets of STS-B, and on training pairs from SICK,
banking77 and two product catalogues. Saved models depend on them.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from textsim._base.arrays import (
    Array,
    Ragged,
    group_max,
    ranges,
    rank_distinct,
    ratio,
    row_cosines,
)
from textsim._lexicon.morphology import CARDINAL, OTHER
from textsim._measures.alignment import PairBatch
from textsim._measures.differences import differences
from textsim._measures.prices import near_prices
from textsim._measures.records import code_matches
from textsim._measures.surface import character_rows
from textsim._measures.tokens import Tokens, ngram_hashes
from textsim._metrics.cosine import SUBWORD_LENGTH, Embedded
from textsim._metrics.hybrid import antonymy
from textsim._metrics.pairs import WordPairs
from textsim._metrics.registry import Metric, subword_metric
from textsim._text.corpus import Corpus, WordTable
from textsim._text.idf import Idf, word_weights
from textsim._vectors.subwords import SubwordTable, shipped_subwords

# The shares of the sentence vectors, the word matches and the characters. They fall short of 1,
# which is for texts that read the same.
_ENGLISH, _FOREIGN = np.array([0.45, 0.37, 0.17]), np.array([0.0, 0.15, 0.84])
# Between these shares of known letters, the one mixture gives way to the other.
_SURELY_FOREIGN, _SURELY_ENGLISH = 0.5, 0.75
# A short text is presumed English, by this many letters. A letter of another script says more.
_PRESUMED_LETTERS, _OTHER_SCRIPT = 8, 4
_LONG_WORD = 5
IDF_POWER, _FUNCTION_WORD_IDF = 0.3, 1.5
# What differs weighs more in a short text, whose vectors also lie closer by chance.
_USUAL_LENGTH, _SHORTEST, _LONGEST, _LENGTH_POWER = 10, 4, 30, 0.3
# A mean hides one word with no match, or a run of them that says something of its own.
_WORST_COST, _RUN_COST, _MATCHED, _LONGEST_RUN = 0.12, 0.06, 0.5, 10
# Shorter codes, such as 1080p, are often features that many products have.
CODE_LIFT, TELLING_CODE = 0.4, 6
# Each difference costs a share of the score. The more the other words are the same, the more it
# also brings a high score down to its ceiling.
_COSTS_AND_CEILINGS = {
    "numbers differ": (0.15, 0.5),
    "codes differ": (0.1, 0.4),
    "only one is negated": (0.07, 0.38),
    "opposites": (0.15, 0.3),
    "questions differ": (0.07, 0.3),
    "roles swapped": (0.07, 0.38),
}
_CEILING_POWER = 12
# Like prices cost by how far apart they are, and have no ceiling.
_PRICE_COST = 0.15
_PAIRS_AT_ONCE = 128


class Step(NamedTuple):
    """One part of a score: what it measured, the score after it, and the tokens concerned."""

    name: str
    values: Array
    # One row a pair and one column a side.
    scores: Array
    tokens: Array | None = None


class WholeScore(NamedTuple):
    steps: list[Step]
    # The metric that matched the words, and each node's weight.
    metric: Metric
    weights: Array

    @property
    def sides(self) -> Array:
        return self.steps[-1].scores


def whole_score(batch: PairBatch, metric: Metric, idf: Idf) -> WholeScore:
    if not isinstance(metric.vectors, SubwordTable):
        return _meaning(batch, idf)
    cosines = sentence_cosines(batch, metric.vectors)
    step = Step("sentence vectors", cosines, np.column_stack([cosines, cosines]))
    return WholeScore([step], metric, batch.weights(idf))


def sentence_cosines(batch: PairBatch, table: SubwordTable) -> Array:
    numbers, sides = rank_distinct(batch.texts)
    texts = [batch.corpus.texts[number] for number in numbers.tolist()]
    sums, firsts, seconds = table.sums(table.pieces(texts)), sides[::2], sides[1::2]
    is_same = [texts[a] == texts[b] for a, b in zip(firsts, seconds, strict=True)]
    return np.where(is_same, 1.0, np.clip(row_cosines(sums[firsts], sums[seconds]), 0, 1))


def _rarities(table: WordTable, idf: Idf) -> tuple[Array, Array]:
    """Return each word's idf, and the power of it by which its vector is weighted."""
    rarities = word_weights(idf, table)
    if idf == "builtin":
        rarities = np.where(table.classes == OTHER, _FUNCTION_WORD_IDF, rarities)
    return rarities, rarities**IDF_POWER


def _meaning(batch: PairBatch, idf: Idf) -> WholeScore:
    table, tokens = batch.table, batch.once(Tokens)
    subwords = shipped_subwords(table.definitions.sentence_vectors)
    metric, embedded = subword_metric(subwords), table.once(Embedded, subwords)
    rarities, emphasis = table.once(_rarities, idf)
    english = _how_english(table, tokens.all, 2)[:, None]

    (best,), equal = batch.best_scores([metric]), batch.has_equal
    node_shares = english[batch.sides // 2, 0]
    # The table has learned how much each English word counts: it is the length of its vector.
    importance = (embedded.lengths * emphasis)[batch.words] * batch.counts
    learned, plain = _shares(batch, importance + 1e-9), _shares(batch, batch.weights(idf))
    weights = node_shares * learned + (1 - node_shares) * plain
    matches = batch.mean(node_shares * best + (1 - node_shares) * equal, weights)
    values = {
        "sentence vectors": _vector_cosines(batch, embedded, emphasis)[:, None],
        "word matches": matches,
        "characters": _character_cosines(batch, rarities)[:, None],
    }
    mixture, scores, steps = english * _ENGLISH + (1 - english) * _FOREIGN, np.zeros((1, 2)), []
    for shares, (name, value) in zip(mixture.T, values.items(), strict=True):
        scores = scores + shares[:, None] * value
        steps.append(Step(name, value.mean(axis=1), scores))

    lengths = tokens.words.lengths.reshape(-1, 2).mean(axis=1)
    steps.append(Step("length", lengths, scores := scores ** length_powers(lengths)[:, None]))

    costs = _unmatched_costs(batch, best)
    steps.append(Step("unmatched words", costs, scores := scores * (1 - costs)[:, None]))

    codes = batch.once(code_matches)
    has_code = codes.longest_found.reshape(-1, 2).max(axis=1) >= TELLING_CODE
    scores = scores + (1 - scores) * CODE_LIFT * has_code[:, None]
    steps.append(Step("shared code", has_code, scores))

    kinds, (prices, gaps) = differences(batch, _has_opposite(batch) & ~equal), near_prices(batch)
    if len(prices):
        others = np.setdiff1d(kinds["numbers differ"], prices)
        has_both = np.minimum(*tokens.count(others).T) > 0
        kinds["numbers differ"] = others[has_both[tokens.sides[others] // 2]]
    gaps = np.bincount(tokens.sides[prices[:, 0]] // 2, gaps, batch.n_pairs)
    scores = scores * (1 - _PRICE_COST * gaps)[:, None]
    steps.append(Step("prices differ", gaps, scores, prices.reshape(-1)))

    for name, places in kinds.items():
        found = tokens.occurs(places)
        if len(places):
            cost, ceiling = _COSTS_AND_CEILINGS[name]
            scores = scores * (1 - found * cost)[:, None]
            pull = found * _rest_equal(batch, places, equal) ** _CEILING_POWER
            scores = scores - pull[:, None] * np.maximum(scores - ceiling, 0)
        steps.append(Step(name, found, scores, places))

    is_same = _read_the_same(batch)
    scores = np.where(is_same[:, None], 1.0, scores)
    return WholeScore([*steps, Step("same wording", is_same, scores)], metric, weights)


def length_powers(lengths: Array) -> Array:
    powers: Array = (_USUAL_LENGTH / np.clip(lengths, _SHORTEST, _LONGEST)) ** _LENGTH_POWER
    return powers


def _has_opposite(batch: PairBatch) -> Array:
    table, marks = batch.table, np.zeros(len(batch.words), dtype=bool)
    can_be_opposed = (table.classes < CARDINAL) & table.wordnet.has_antonym[table.lemma_ids]
    for first, second in batch.open_cells(np.where(can_be_opposed, 0, -1)):
        opposed = antonymy(WordPairs(table, batch.words[first], batch.words[second])) > 0
        marks[first[opposed]] = marks[second[opposed]] = True
    return marks


def _unmatched_costs(batch: PairBatch, best: Array) -> Array:
    longest = batch.longest_run(best < _MATCHED).max(axis=1)
    worst = batch.highest(1 - best).max(axis=1)
    costs: Array = _WORST_COST * worst + _RUN_COST * np.log1p(np.minimum(longest, _LONGEST_RUN))
    return costs


def _shares(batch: PairBatch, weights: Array) -> Array:
    return ratio(weights, batch.total(weights).reshape(-1)[batch.sides])


def _letter_counts(table: WordTable) -> tuple[Array, Array]:
    """Return the letters that each word counts as known English, and in all."""
    embedded = table.once(Embedded, shipped_subwords(table.definitions.sentence_vectors))
    lemmas, rows = table.distinct_lemmas
    sizes = np.array(
        [len(w) * (_OTHER_SCRIPT if w > "\u0250" else 1) * w[0].isalpha() for w in lemmas]
    )[rows] * (table.classes != CARDINAL)
    # The table's whole words include names and new words, but its short ones are of any language.
    is_listed = (embedded.n_pieces == 1) & (embedded.lengths > 0) & (sizes >= _LONG_WORD)
    is_known = (table.classes >= OTHER) | (table.entries >= 0) | is_listed
    return sizes * is_known, sizes


def how_english(corpus: Corpus) -> Array:
    """Return 1 for a text whose words the lexicon knows, and down to 0 for another language."""
    return _how_english(corpus.table, corpus.tokens, 1)


def _how_english(table: WordTable, tokens: Ragged, together: int) -> Array:
    groups, presumed = tokens.owners() // together, _PRESUMED_LETTERS * together / 2
    known, counted = (
        np.bincount(groups, letters[tokens.values], len(tokens) // together)
        for letters in table.once(_letter_counts)
    )
    share = (known + presumed) / (counted + presumed)
    english: Array = np.clip((share - _SURELY_FOREIGN) / (_SURELY_ENGLISH - _SURELY_FOREIGN), 0, 1)
    return english


def _whole_weights(weights: Array, sides: Array, n_sides: int) -> Array:
    """Round the weights of each side's words to whole numbers, so that sums are exact."""
    whole: Array = np.rint(255 * ratio(weights, group_max(sides, weights, n_sides)[sides], 1.0))
    return whole


def _vector_cosines(batch: PairBatch, embedded: Embedded, weights: Array) -> Array:
    texts, sides = rank_distinct(batch.texts)
    tokens, matrix = batch.corpus.tokens.take(texts), embedded.matrix
    is_word = ~batch.table.is_mark[tokens.values]
    words, owners = tokens.values[is_word], tokens.owners()[is_word]
    weights = _whole_weights((weights * embedded.lengths)[words], owners, len(texts))
    # The sums of short texts are exact in single precision, which is faster.
    if np.bincount(owners, weights).max(initial=0) * SUBWORD_LENGTH <= 2**24:
        weights = weights.astype(np.float32)
    bounds = owners.searchsorted(np.arange(len(texts) + 1))
    by_word = csr_array((weights, embedded.rows[words], bounds), (len(texts), len(matrix)))
    sums, dots = by_word @ matrix, np.empty((batch.n_pairs, 2, 2))
    for start in range(0, batch.n_pairs, _PAIRS_AT_ONCE):
        pairs = slice(start, start + _PAIRS_AT_ONCE)
        block = sums.take(sides.reshape(-1, 2)[pairs], axis=0).astype(np.float64)
        np.einsum("pad,pbd->pab", block, block, out=dots[pairs])
    return np.maximum(ratio(dots[:, 0, 1], np.sqrt(dots[:, 0, 0] * dots[:, 1, 1])), 0)


def _character_runs(table: WordTable) -> tuple[csr_array, Array]:
    """Return a matrix of distinct lemmas by runs of three characters, and each one's number."""
    letters = character_rows([f" {lemma} " for lemma in table.distinct_lemmas[0]])
    (hashes,), n_runs = ngram_hashes(letters.values, [3], 40), letters.lengths - 2
    runs, columns = rank_distinct(hashes[ranges(letters.starts, n_runs)])
    # SciPy's products are faster with narrow indices.
    columns, bounds = columns.astype(np.int32), np.append(0, n_runs.cumsum()).astype(np.int32)
    return csr_array((np.ones(len(columns)), columns, bounds), (len(letters), len(runs))), n_runs


def _character_cosines(batch: PairBatch, rarities: Array) -> Array:
    """Compare runs of three characters. Each distinct word shares its weight out among its own."""
    tokens, (by_lemma, n_runs) = batch.once(Tokens), batch.table.once(_character_runs)
    uses = tokens.distinct[tokens.is_word[tokens.distinct]]
    words, sides = tokens.all.values[uses], tokens.sides[uses]
    lemmas, n_sides = batch.table.distinct_lemmas[1][words], len(tokens.all)
    weights = rarities[words] / np.sqrt(np.maximum(n_runs[lemmas], 1))
    weights = _whole_weights(weights, sides, n_sides)
    bounds = sides.searchsorted(np.arange(n_sides + 1))
    # A further row that holds both texts' words gives their sum, whose square holds their product.
    bounds = np.append(bounds, len(uses) + bounds[2::2]).astype(np.int32)
    rows = np.append(weights, weights), np.append(lemmas, lemmas).astype(np.int32), bounds
    squares = _squared_lengths(csr_array(rows, (len(bounds) - 1, len(n_runs))) @ by_lemma)
    first, second, both = squares[:n_sides:2], squares[1:n_sides:2], squares[n_sides:]
    return ratio((both - first - second) / 2, np.sqrt(first * second))


def _squared_lengths(rows: csr_array) -> Array:
    squares, is_filled = np.zeros(rows.shape[0]), rows.indptr[1:] > rows.indptr[:-1]
    squares[is_filled] = np.add.reduceat(rows.data**2, rows.indptr[:-1][is_filled])
    return squares


def _rest_equal(batch: PairBatch, places: Array, equal: Array) -> Array:
    """Return the share of a pair's words that have an equal, leaving some tokens out."""
    tokens = batch.once(Tokens)
    is_rest = np.ones(len(tokens.sides), dtype=bool)
    is_rest[places] = False
    counted = is_rest[tokens.all.starts[batch.sides] + batch.positions]
    return ratio(batch.total(equal * counted).sum(axis=1), batch.total(counted).sum(axis=1), 1.0)


def _read_the_same(batch: PairBatch) -> Array:
    """Say which pairs have the same words in the same order, but for case, marks and spelling."""
    tokens, table = batch.once(Tokens), batch.table
    is_counted = tokens.is_word | (tokens.words.lengths == 0)[tokens.sides]
    is_same = np.ones(batch.n_pairs, dtype=bool)
    # Few pairs get past these cheap tests. The second is for case that changed a tag and a lemma.
    is_same[tokens.sides[is_counted & tokens.is_unmatched] // 2] = False
    forms = (table.identities[1][tokens.all.values] + 1) * is_counted
    is_same |= np.equal(*np.bincount(tokens.sides, forms, len(tokens.all)).reshape(-1, 2).T)

    def wording(side: int) -> list[str]:
        start = tokens.all.starts[side]
        said: list[str] = []
        for place in start + np.flatnonzero(is_counted[start : start + tokens.all.lengths[side]]):
            word = table.words[tokens.all.values[place]]
            # The words of a phrase that was matched as a whole count once.
            if word.phrase and tokens.lemmas[place] == tokens.keys[place]:
                said += [word.phrase.key] * (said[-1:] != [word.phrase.key])
            else:
                said.append(
                    word.lemma if word.word_class == CARDINAL else table.definitions.fold(word.form)
                )
        return said

    for pair in np.flatnonzero(is_same).tolist():
        is_same[pair] = wording(2 * pair) == wording(2 * pair + 1)
    return is_same
