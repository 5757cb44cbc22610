"""The metrics that follow WordNet's is-a hierarchy of nouns and verbs.

Each is a formula over one common ancestor; a word pair scores the maximum over all of them.
"""

from collections.abc import Callable

import numpy as np

from textsim._base.arrays import Array, ratio
from textsim._base.cache import lazy
from textsim._metrics.pairs import WordPairs
from textsim._metrics.profiles import Profiles, Shared
from textsim._text.corpus import WordTable


class _Ancestry:
    """For each ancestor of each word: the fewest edges to it, and the lowest IC below it."""

    def __init__(self, table: WordTable) -> None:
        wordnet = table.wordnet
        senses, _ = table.senses
        items, positions = wordnet.ancestors.locate(senses.values)
        ancestors = wordnet.ancestors.values[positions]
        self.profiles = Profiles(senses.owners()[items], ancestors, len(table), wordnet.n_senses)
        self.edges = self.profiles.lowest(wordnet.ancestor_edges[positions]).astype(np.float64)
        self.information = self.profiles.lowest(
            table.lexicon.information.content[senses.values][items]
        )


class CommonAncestors:
    """One row for each ancestor that the two words of a pair share."""

    def __init__(self, pairs: WordPairs, shared: Shared | None = None) -> None:
        self._wordnet, self._information = pairs.table.wordnet, pairs.table.lexicon.information
        self._ancestry = pairs.table.once(_Ancestry)
        self._shared = shared or self._ancestry.profiles.shared(pairs.left, pairs.right)
        self.pairs = self._shared.pairs
        self.senses = self._ancestry.profiles.keys[self._shared.left]
        self.left_edges = self._ancestry.edges[self._shared.left]
        self.right_edges = self._ancestry.edges[self._shared.right]
        self.edges = self.left_edges + self.right_edges

    @lazy
    def depth(self) -> Array:
        """Nodes on the ancestor's longest path from the root."""
        return self._wordnet.depths[self.senses]

    @lazy
    def ic(self) -> Array:
        return self._information.content[self.senses]

    @lazy
    def ic_below(self) -> Array:
        """The IC of the two senses, added."""
        information = self._ancestry.information
        total: Array = information[self._shared.left] + information[self._shared.right]
        return total

    @lazy
    def taxonomy_depth(self) -> Array:
        return self._information.depth[self._wordnet.sense_classes[self.senses]]

    @lazy
    def largest_ic(self) -> Array:
        return self._information.largest[self._wordnet.sense_classes[self.senses]]


FORMULAS: dict[str, Callable[[CommonAncestors], Array]] = {
    "path": lambda at: 1 / (at.edges + 1),
    "lch": lambda at: 1 - np.log(at.edges + 1) / np.log(2 * at.taxonomy_depth),
    "wup": lambda at: 2 * at.depth / (at.edges + 2 * at.depth),
    "res": lambda at: ratio(at.ic, at.largest_ic),
    "lin": lambda at: ratio(2 * at.ic, at.ic_below, empty=1.0),
    "jcn": lambda at: 1 / (1 + np.maximum(at.ic_below - 2 * at.ic, 0)),
}


def _best_scores(pairs: WordPairs) -> dict[str, Array]:
    """Apply every formula, which costs little beside finding the ancestors."""
    best = {name: np.zeros(len(pairs)) for name in FORMULAS}
    for shared in pairs.table.once(_Ancestry).profiles.shared_in_blocks(pairs.left, pairs.right):
        common = CommonAncestors(pairs, shared)
        for name, formula in FORMULAS.items():
            np.maximum.at(best[name], common.pairs, formula(common))
    return best


def best_ancestor_score(pairs: WordPairs, formula: str) -> Array:
    return pairs.once(_best_scores)[formula]
