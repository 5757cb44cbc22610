"""Finding the sentences of a long text that bear on a claim, before any model judges it.

A sentence is scored by itself and the claim alone, so that the rest of the text cannot count.
Saved models depend on the constants.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from textsim._base.arrays import (
    Array,
    Ragged,
    cell_numbers,
    distinct,
    find,
    rank_distinct,
    renumber,
    slices_within,
)
from textsim._base.validation import Pair
from textsim._lexicon.morphology import VERB
from textsim._metrics.pairs import WordPairs
from textsim._metrics.registry import METRICS
from textsim._metrics.words import comparable
from textsim._scores.rows import cache_key, chunks_by_source, compute_rows
from textsim._text.analysis import Analyser
from textsim._text.corpus import Corpus
from textsim._text.idf import word_weights
from textsim._text.sentences import sentence_spans, sentences_of
from textsim._text.words import NAME_TAGS

_MOST_SENTENCES = 6
# A further sentence must add this share of the claim's weight, or a rare word in full.
_LEAST_GAIN, _RARE_WORD = 0.07, 7.0
# Of two sentences with the claim's words, the better has them in its order, says less else,
# and is nearer to the best.
_ORDER_MERIT, _BREVITY_MERIT, _NEARNESS_MERIT = 0.2, 0.02, 0.05
# Squared word scores: below the first a match is none, and from the second it needs no better.
_FAINT, _FOUND = 0.3, 0.55
_MOST_CLAIM_WORDS = 150
_CELLS_AT_ONCE = 150_000
_STOPS = (".", "?", "!", "。", "？", "！")


def evidence_for(
    pairs: Sequence[Pair], analyser: Analyser, n_jobs: int | None = None
) -> list[list[str]]:
    """Return, for each source and claim, the source's sentences that bear on it, in order."""
    split = {source: sentences_of(source) for source in dict.fromkeys(s for s, _ in pairs)}
    long = [pair for pair in pairs if len(split[pair[0]]) > 1]
    key = cache_key(analyser.key, "evidence")
    search = partial(_search, analyser=analyser)
    chosen = iter(compute_rows(search, long, key=key, n_jobs=n_jobs, cut=chunks_by_source).tolist())
    return [
        [split[source][int(n)] for n in next(chosen)] if len(split[source]) > 1 else split[source]
        for source, _ in pairs
    ]


def narrowed(pairs: Sequence[Pair], analyser: Analyser, n_jobs: int | None = None) -> list[Pair]:
    """Put its evidence in the place of each source that has several sentences."""
    long = {source for source in {source for source, _ in pairs} if len(sentence_spans(source)) > 1}
    rows = [row for row, (source, _) in enumerate(pairs) if source in long]
    result = list(pairs)
    for row, found in zip(
        rows, evidence_for([pairs[r] for r in rows], analyser, n_jobs), strict=True
    ):
        result[row] = joined(found), pairs[row][1]
    return result


def joined(sentences: Sequence[str]) -> str:
    """Make one text of sentences, which still end where they did."""
    if len(sentences) == 1:
        return sentences[0]
    return "\n\n".join(s if s.rstrip("\"'”’)").endswith(_STOPS) else f"{s}." for s in sentences)


def _search(pairs: Sequence[Pair], analyser: Analyser) -> list[Array]:
    texts: list[str] = []
    places: dict[str, Array] = {}
    for text in dict.fromkeys(text for pair in pairs for text in pair):
        own = sentences_of(text) or [text]
        places[text] = np.arange(len(texts), len(texts) + len(own))
        texts += own
    tasks = [(places[source], claim) for source, text in pairs for claim in places[text].tolist()]
    bearings, found = _Reader(Corpus(texts, analyser)).bearings(tasks), []
    for source, text in pairs:
        rows, own_bearings = np.arange(len(places[source])), [next(bearings) for _ in places[text]]
        # Choosing until nothing drops out makes evidence its own evidence, so that it does not
        # matter how many layers search.
        while len(chosen := distinct(np.concatenate([b.best(rows) for b in own_bearings]))) < len(
            rows
        ):
            rows = chosen
        found.append(rows.astype(np.float64))
    return found


class _Bearing(NamedTuple):
    """How each sentence of a source bears on one claim."""

    # Each claim word's best score in each sentence, and its share of the claim's weight.
    matches: Array
    shares: Array
    is_verb: Array
    merits: Array
    least_gain: float

    def best(self, rows: Array) -> Array:
        """Take the best of some sentences, then each that adds most to what has been found."""
        matches, merits = self.matches[rows], self.merits[rows]
        chosen = [int(((matches * self.shares).sum(axis=1) + merits).round(9).argmax())]
        merits += _NEARNESS_MERIT / (1 + np.abs(np.arange(len(rows)) - chosen[0]))
        # A faint likeness may choose among sentences, but is no ground to fetch another.
        matches = matches * (matches >= _FAINT) * self.shares
        # Far away, the same verb alone is likely to tell of something else.
        is_on_topic = matches[:, ~self.is_verb].any(axis=1)
        while len(chosen) < min(_MOST_SENTENCES, len(rows)):
            found = matches[chosen].max(axis=0)
            gains = (np.maximum(matches - found, 0) * (found < _FOUND * self.shares)).sum(axis=1)
            is_beside = np.abs(np.arange(len(rows))[:, None] - chosen).min(axis=1) == 1
            if not (is_worth := (gains >= self.least_gain) & (is_on_topic | is_beside)).any():
                break
            chosen.append(int(np.where(is_worth, gains + merits, -1).round(9).argmax()))
        best: Array = rows[chosen]
        return best


class _Reader:
    def __init__(self, corpus: Corpus) -> None:
        table = self._table = corpus.table
        self._kept, self._lengths = corpus.kept, corpus.tokens.lengths
        # A sentence is never fetched for its "not", or for its "is".
        idle = table.definitions.negations | table.definitions.auxiliaries
        self._weights = word_weights("builtin", table) * (table.places_in("lemma", idle) < 0)
        # The first word that the metric cannot tell from each: every price has its own "dollar".
        seen: dict[tuple[str, int, int], int] = {}
        senses = ((word.lemma, word.word_class, word.entry) for word in table.words)
        self._alike = np.fromiter(map(seen.setdefault, senses, count()), np.intp, len(table))
        is_word = ~table.is_mark[corpus.tokens.values]
        owners = corpus.tokens.owners()[is_word]
        lemmas = table.identities[0][corpus.tokens.values[is_word]]
        is_inside = owners[:-1] == owners[1:]
        neighbours = cell_numbers(lemmas[:-1], lemmas[1:], int(lemmas.max(initial=0)) + 1)
        self._neighbours = Ragged.from_owners(
            neighbours[is_inside], owners[1:][is_inside], len(corpus.texts)
        )

    def bearings(self, tasks: list[tuple[Array, int]]) -> Iterator[_Bearing]:
        """Take sources as the rows of their sentences, each with the row of a claim."""
        claims = [self._kept[claim][:_MOST_CLAIM_WORDS] for _, claim in tasks]
        sizes = [self._kept.lengths[rows].sum() for rows, _ in tasks]
        for block in slices_within(np.multiply(sizes, [*map(len, claims)]), _CELLS_AT_ONCE):
            sources = [self._kept.take(rows) for rows, _ in tasks[block]]
            present = [renumber(source.values, len(self._table)) for source in sources]
            grids = self._scores([words for words, _ in present], claims[block])
            for (rows, claim), words, source, (_, places), grid in zip(
                tasks[block], claims[block], sources, present, grids, strict=True
            ):
                matches = np.zeros((len(rows), len(words)))
                total = self._weights[words].sum() or 1.0
                filled = source.lengths > 0
                matches[filled] = np.maximum.reduceat(grid[places], source.starts[filled])
                merits = _ORDER_MERIT * self._order(rows, claim)
                merits += _BREVITY_MERIT / np.sqrt(np.maximum(self._lengths[rows], 1))
                least = min(_LEAST_GAIN, _RARE_WORD / total)
                is_verb = self._table.classes[words] == VERB
                yield _Bearing(matches, self._weights[words] / total, is_verb, merits, least)

    def _scores(self, sources: list[Array], claims: list[Array]) -> Iterator[Array]:
        """Score each source's words against its claim's. Squaring mutes a chance likeness."""
        table, metric = self._table, METRICS["hybrid"]
        both = list(zip(sources, claims, strict=True))
        left = np.concatenate([source.repeat(len(claim)) for source, claim in both])
        right = np.concatenate([np.tile(claim, len(source)) for source, claim in both])
        scores = table.same(left, right).astype(np.float64)
        unequal = np.flatnonzero(comparable(table, left, right, metric.reach) & (scores == 0))
        cells = cell_numbers(self._alike[left[unequal]], self._alike[right[unequal]], len(table))
        cells, places = rank_distinct(cells)
        scores[unequal] = (metric(WordPairs(table, *np.divmod(cells, len(table)))) ** 2)[places]
        # Porto is much like Lisbon, but is no evidence for it.
        names = unequal[table.places_in("tag", NAME_TAGS)[right[unequal]] >= 0]
        scores[names] *= _FAINT
        for source, claim in both:
            grid, scores = np.split(scores, [len(source) * len(claim)])
            yield grid.reshape(len(source), len(claim))

    def _order(self, rows: Array, claim: int) -> Array:
        """Return the share of the claim's pairs of neighbours that each sentence has."""
        wanted, sentences = distinct(self._neighbours[claim]), self._neighbours.take(rows)
        found, size = find(wanted, sentences.values), max(len(wanted), 1)
        cells = distinct(cell_numbers(sentences.owners(), found, size)[found >= 0])
        shares: Array = np.bincount(cells // size, minlength=len(rows)) / size
        return shares
