"""Metrics that join the vectors with WordNet, and fall back on whichever knows the words."""

import numpy as np

from textsim._base.arrays import Array, group_max
from textsim._lexicon.morphology import ADVERB
from textsim._metrics.cosine import cosine
from textsim._metrics.pairs import WordPairs
from textsim._metrics.profiles import Profiles
from textsim._text.corpus import WordTable, by_entry

# Chosen on the development sets. Saved models depend on them.
_EDGE_COST, _LINK_COST, _RARITY_COST, _MAX_EDGES = 0.4, 0.7, 0.1, 3
_HYBRID_LIFT, _RELATEDNESS_LIFT, _ANTONYM_DROP = 0.5, 0.2, 0.6
# WordNet counts for nothing below the first cosine and in full above the second. This mutes
# far-fetched senses, and spares most word pairs the walk.
_DOUBTFUL, _CREDIBLE = 0.1, 0.3


def sense_rarity(table: WordTable) -> Array:
    """Return the cost of reading a word in each of its senses: 0 for the commonest."""
    senses, counts = table.senses
    owners = senses.owners()
    use = counts + 1 / (np.arange(len(owners)) - senses.starts[owners] + 1)
    costs: Array = _RARITY_COST * np.log(group_max(owners, use, len(table))[owners] / use)
    return costs


class _Surroundings:
    """For each sense near each word, the cost of the cheapest way there.

    The ways lead up the taxonomy, to an adjective's cluster, or to a derived form.
    """

    def __init__(self, table: WordTable) -> None:
        wordnet = table.wordnet
        senses, _ = table.senses
        climbers, places = wordnet.ancestors.locate(senses.values)
        ancestors, edges = wordnet.ancestors.values[places], wordnet.ancestor_edges[places]
        near = (edges <= _MAX_EDGES) & (ancestors < wordnet.n_senses - 1)
        linkers, links = wordnet.links.locate(senses.values)
        starts = np.concatenate([climbers[near], linkers])
        reached = np.concatenate([ancestors[near], wordnet.links.values[links]])
        steps = np.concatenate([_EDGE_COST * edges[near], np.full(len(links), _LINK_COST)])
        self.profiles = Profiles(senses.owners()[starts], reached, len(table), wordnet.n_senses)
        self.costs = self.profiles.lowest(sense_rarity(table)[starts] + steps)


def meetings(pairs: WordPairs) -> tuple[Array, Array, Array]:
    """Return, for each sense near both words of a pair: the pair, its closeness and that sense."""
    around = pairs.table.once(_Surroundings)
    shared = around.profiles.shared(pairs.left, pairs.right)
    costs = around.costs[shared.left] + around.costs[shared.right]
    return shared.pairs, np.exp(-costs), around.profiles.keys[shared.left]


def antonymy(pairs: WordPairs) -> Array:
    """Return 1 for direct antonyms, 0.5 for indirect ones, and otherwise 0."""
    lemmas = pairs.table.lemma_ids
    return pairs.table.wordnet.antonymy(lemmas[pairs.left], lemmas[pairs.right])


def _lifted(pairs: WordPairs, cosines: Array, lift: float) -> Array:
    """Move each cosine towards 1 by the words' closeness in WordNet."""
    entries, row_of = pairs.table.once(by_entry, ADVERB)
    left, right = row_of[pairs.left], row_of[pairs.right]
    chosen = np.flatnonzero((np.minimum(left, right) >= 0) & ~(cosines <= _DOUBTFUL))
    rows, nearness, _ = meetings(WordPairs(entries, left[chosen], right[chosen]))
    closeness, base = group_max(rows, nearness, len(chosen)), cosines[chosen]
    trust = np.minimum((base - _DOUBTFUL) / (_CREDIBLE - _DOUBTFUL), 1.0)
    scores = cosines.copy()
    scores[chosen] = np.where(
        np.isnan(base), closeness, base + (1 - base) * lift * trust * closeness
    )
    return scores


def hybrid(pairs: WordPairs) -> Array:
    scores = _lifted(pairs, pairs.once(cosine, "fitted"), _HYBRID_LIFT)
    positive = np.flatnonzero(scores > 0)
    scores[positive] *= 1 - _ANTONYM_DROP * antonymy(pairs.subset(positive))
    return scores


def relatedness(pairs: WordPairs) -> Array:
    return _lifted(pairs, pairs.once(cosine, "plain"), _RELATEDNESS_LIFT)
