"""Taking a text score apart, word by word."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from textsim._base.arrays import Array, ratio
from textsim._base.validation import Pair, check_pair
from textsim._explaining.explanation import Explanation, Part, WordMatch
from textsim._lexicon.handle import Lexicon
from textsim._lexicon.morphology import CARDINAL, CLASS_NAMES
from textsim._measures.alignment import PairBatch
from textsim._measures.tokens import Tokens
from textsim._metrics.registry import Metric, MetricLike
from textsim._metrics.senses import winning_senses
from textsim._scores.functions import IdfLike
from textsim._scores.meaning import WholeScore, whole_score
from textsim._scores.scorer import TextScorer, combine_sides
from textsim._text.analysis import Tagger
from textsim._text.words import Word
from textsim._vectors.builtin import builtin_vectors

# For each task, the direction of a single score.
ONE_WAY = {"paraphrase": "mean", "entailment": "second"}
_SHARES = {"mean": (0.5, 0.5), "first": (1.0, 0.0), "second": (0.0, 1.0)}
_GRID_WORDS = 60


def explain(
    first: str,
    second: str,
    *,
    metric: MetricLike = "meaning",
    direction: str = "mean",
    idf: IdfLike = "builtin",
    lexicon: Lexicon | None = None,
    tagger: Tagger | None = None,
) -> Explanation:
    """List each word's best match, score and weight. The rows add up to :func:`similarity`.

    Parameters
    ----------
    first, second, metric, direction, idf, lexicon, tagger
        As in :func:`similarity`.

    Returns
    -------
    Explanation

    Examples
    --------
    >>> row = explain("a poodle", "a terrier", metric="wup").rows[0]
    >>> row.word, row.match, row.sense, row.ancestor
    ('poodle', 'terrier', 'poodle.n.01', 'dog.n.01')
    """
    scorer = TextScorer.single(metric, direction, idf, lexicon, tagger)
    return explain_pair(check_pair(first, second), scorer)


def explain_pair(pair: Pair, scorer: TextScorer) -> Explanation:
    direction, analyser = scorer.direction, scorer.analyser
    batch, (metric,) = PairBatch.of([pair], analyser), scorer.metrics
    whole = whole_score(batch, metric, scorer.idf) if metric.scores_whole_texts else None
    chosen, weights = (
        (whole.metric, whole.weights) if whole else (metric, batch.weights(scorer.idf))
    )
    best, partners, grid = _align(batch, chosen)
    shares = np.array(_SHARES[direction])[batch.sides]
    portions = shares * weights / batch.total(weights)[0, batch.sides]
    if whole:
        score = float(combine_sides(whole.sides, direction)[0, 0])
        # The score is shared out by how well each word is matched, or by weight if none is.
        credits = portions * best if (portions * best).any() else portions
        contributions = score * ratio(credits, credits.sum(keepdims=True))
    else:
        score, contributions = float(scorer.weigh(batch, best[None])[0, 0]), portions * best
    words = [batch.table.words[word] for word in batch.words]
    nodes = np.flatnonzero(shares).tolist()
    matched = [node for node in nodes if partners[node] >= 0]
    senses = winning_senses([(words[n], words[partners[n]]) for n in matched], chosen, analyser)
    senses_of = dict(zip(matched, senses, strict=True))

    def note(node: int) -> str:
        word = words[node]
        if best[node] == 1:
            return _same_phrase(word, words[partners[node]])
        if chosen.uses_builtin_vectors and word.word_class < CARDINAL:
            return builtin_vectors(analyser.definitions).describe(word)
        return ""

    rows = [
        WordMatch(
            ("first", "second")[batch.sides[node]],
            words[node].shown,
            words[node].lemma,
            CLASS_NAMES[words[node].word_class],
            words[partners[node]].shown if partners[node] >= 0 else None,
            float(best[node]),
            float(weights[node]),
            float(contributions[node]),
            *senses_of.get(node, (None, None, None)),
            note=note(node),
        )
        for node in nodes
    ]
    n_first = int(batch.nodes.lengths[0])
    labels = [word.shown for word in words]
    return Explanation(
        *pair,
        metric=metric.name,
        direction=direction,
        score=score,
        rows=tuple(rows),
        _grid=(labels[:n_first][:_GRID_WORDS], labels[n_first:][:_GRID_WORDS], grid),
        parts=tuple(_parts(batch, whole, direction)) if whole else (),
    )


def _parts(batch: PairBatch, whole: WholeScore, direction: str) -> Iterator[Part]:
    before, tokens = 0.0, batch.once(Tokens)
    for step in whole.steps:
        after = float(combine_sides(step.scores, direction)[0, 0])
        if after != before:
            places: Any = [] if step.tokens is None else np.sort(step.tokens)
            words = (batch.table.words[word] for word in tokens.all.values[places])
            typed = dict.fromkeys(
                w.phrase.typed if w.phrase and w.phrase.kind != "spelling" else w.shown
                for w in words
            )
            yield Part(step.name, float(step.values[0]), after - before, ", ".join(typed))
        before = after


def _same_phrase(word: Word, partner: Word) -> str:
    """Say which two phrases made unlike words equal."""
    if word.lemma == partner.lemma or not (word.phrase or partner.phrase):
        return ""
    spellings = [w.phrase.typed if w.phrase else w.shown for w in (word, partner)]
    return " = ".join(spellings) if spellings[0] != spellings[1] else ""


def _align(batch: PairBatch, metric: Metric) -> tuple[Array, Array, Array]:
    """Return each node's best score and best partner, and the scores among the first few words."""
    size, n_first = len(batch.words), batch.nodes.lengths[0]
    best, ranks, partners = np.zeros(size), np.zeros(size), np.full(size, -1)
    grid = np.zeros(np.minimum(batch.nodes.lengths, _GRID_WORDS))
    for cells in batch.cells():
        found = cells.matches(metric)
        found = found.where(found.scores > 0)
        found.improve(best)
        # Of two perfect matches, the word itself explains more than its synonym.
        merits = found.scores + batch.table.same(
            batch.words[found.first], batch.words[found.second]
        )
        replace(found, scores=merits).improve(ranks)
        for nodes, others in ((found.first, found.second), (found.second, found.first)):
            winners = np.flatnonzero(merits == ranks[nodes])[::-1]
            partners[nodes[winners]] = others[winners]
        shown = found.where((found.first < _GRID_WORDS) & (found.second - n_first < _GRID_WORDS))
        grid[shown.first, shown.second - n_first] = shown.scores
    return best, partners, grid
