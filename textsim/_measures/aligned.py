"""Features of the alignment between two texts' words under the hybrid metric."""

import numpy as np
from scipy.sparse import csr_array

from textsim._base.arrays import Array, group_max, ratio, renumber, row_cosines
from textsim._lexicon.morphology import ADJECTIVE, ADVERB, NOUN, VERB
from textsim._measures.alignment import Matches, PairBatch
from textsim._measures.surface import Features
from textsim._metrics.cosine import Embedded
from textsim._metrics.hybrid import antonymy
from textsim._metrics.pairs import WordPairs
from textsim._metrics.registry import ACROSS_CLASSES, METRICS
from textsim._metrics.taxonomy import CommonAncestors

# The least score at which two words are taken to stand for each other.
_LINK = 0.4
_MAX_ROUNDS = 8


class Alignment:
    """Each node's best score, whether it has an equal, and the cells worth linking."""

    def __init__(self, batch: PairBatch) -> None:
        self.weights = batch.weights("builtin")
        self.best, self.equal = np.zeros((2, len(batch.words)))
        strong, antonyms = [], []
        for cells in batch.cells():
            matches = cells.matches(METRICS["hybrid"])
            matches.improve(self.best)
            cells.equal.improve(self.equal)
            strong.append(matches.where(matches.scores >= _LINK))
            opposites = cells.scored(antonymy, ACROSS_CLASSES)
            antonyms.append(opposites.where(opposites.scores > 0))
        self.strong = Matches.joined(strong)
        self.antonyms = Matches.joined(antonyms)

    def between_unequal(self, matches: Matches) -> Matches:
        """Keep the cells of which neither word has an equal in the other text."""
        return matches.where(self.equal[matches.first] + self.equal[matches.second] == 0)


def one_to_one(batch: PairBatch) -> Matches:
    """Link words greedily, best score first, and among equal scores the nearest in position."""
    cells = batch.once(Alignment).strong
    places = batch.positions / batch.corpus.tokens.lengths[batch.texts][batch.sides]
    merits = cells.scores - 1e-3 * np.abs(places[cells.first] - places[cells.second])
    links, size = [], len(batch.words)
    for _ in range(_MAX_ROUNDS):
        # Greed would take a cell that is the favourite of both its words. Exact ties all link.
        best = np.zeros(size)
        Matches(cells.first, cells.second, merits).improve(best)
        mutual = (merits == best[cells.first]) & (merits == best[cells.second])
        claims = np.bincount(np.append(cells.first[mutual], cells.second[mutual]), minlength=size)
        links.append(cells.where(mutual))
        free = claims[cells.first] + claims[cells.second] == 0
        cells, merits = cells.where(free), merits[free]
        if not len(merits):
            break
    return Matches.joined(links)


def _linked_scores(batch: PairBatch) -> Array:
    scores = np.zeros(len(batch.words))
    batch.once(one_to_one).improve(scores)
    return scores


def best_match(batch: PairBatch) -> Features:
    aligned = batch.once(Alignment)
    return {
        "hybrid": batch.mean(aligned.best, aligned.weights),
        "lexical": batch.mean(aligned.equal, aligned.weights),
        "hybrid_unweighted": batch.mean(aligned.best, batch.counts),
    }


def linked(batch: PairBatch) -> Features:
    return {"one_to_one": batch.mean(batch.once(_linked_scores), batch.once(Alignment).weights)}


def unmatched(batch: PairBatch) -> Features:
    aligned = batch.once(Alignment)
    missing = (1 - aligned.best) * aligned.weights
    return {
        "unmatched_weight": np.log1p(batch.total(missing) / 5),
        "unlinked_words": np.sqrt(batch.total(batch.once(_linked_scores) == 0)),
        "heaviest_unmatched": batch.highest(missing / batch.counts),
        "worst_match": batch.highest((1 - aligned.best) * (aligned.weights / batch.counts > 4)),
    }


def unmatched_by_class(batch: PairBatch) -> Features:
    missing, classes = 1 - batch.once(Alignment).best, batch.table.classes[batch.words]
    kinds = {
        "nouns": classes == NOUN,
        "verbs": classes == VERB,
        "modifiers": (classes == ADJECTIVE) | (classes == ADVERB),
    }
    return {
        f"unmatched_{kind}": np.log1p(batch.total(missing * chosen))
        for kind, chosen in kinds.items()
    }


def antonyms(batch: PairBatch) -> Features:
    aligned = batch.once(Alignment)
    cells = aligned.between_unequal(aligned.antonyms)
    return {"antonyms": group_max(batch.sides[cells.first] // 2, cells.scores, batch.n_pairs)}


def hypernyms(batch: PairBatch) -> Features:
    """Count the words that stand in for another: as a synonym, a wider term or a sibling."""
    aligned, classes = batch.once(Alignment), batch.table.classes[batch.words]
    cells = aligned.between_unequal(aligned.strong)
    cells = cells.where(
        (classes[cells.first] == classes[cells.second]) & (classes[cells.first] <= ADVERB)
    )
    # Few words are involved, so they get a table of their own.
    involved, rows = renumber(batch.words[np.append(cells.first, cells.second)], len(batch.table))
    common = CommonAncestors(WordPairs(batch.table.subset(involved), *rows.reshape(2, -1)))
    first_above, second_above, is_near = (
        np.bincount(common.pairs[rows], minlength=len(cells.first)) > 0
        for rows in (common.left_edges == 0, common.right_edges == 0, common.edges <= 4)
    )
    # Each word is counted under its closest relation only, which has the highest number.
    sibling, narrower, wider, synonym = range(1, 5)
    relations = np.zeros(len(batch.words))
    for nodes, above, below in (
        (cells.first, first_above, second_above),
        (cells.second, second_above, first_above),
    ):
        found = np.select(
            [above & below, above, below, is_near], [synonym, wider, narrower, sibling]
        )
        np.maximum.at(relations, nodes, found.astype(np.float64))
    kinds = {"synonyms": synonym, "wider_terms": wider, "siblings": sibling}
    return {name: np.sqrt(batch.total(relations == kind)) for name, kind in kinds.items()}


def order(batch: PairBatch) -> Features:
    """Follow each text's linked words, and see how their partners move in the other text."""
    links, size = batch.once(one_to_one), len(batch.words)
    partners = np.full(size, -1)
    np.maximum.at(partners, links.first, links.second)
    np.maximum.at(partners, links.second, links.first)
    nodes = np.flatnonzero(partners >= 0)
    within = np.diff(batch.sides[nodes]) == 0
    sides = batch.sides[nodes[1:]][within]
    steps, moves = np.diff(nodes)[within], np.diff(partners[nodes])[within]
    n_steps, backward, jumps = (
        np.bincount(sides, values, minlength=2 * batch.n_pairs).reshape(-1, 2)
        for values in (None, moves < 0, np.log1p(np.abs(moves - steps)))
    )
    return {
        "steps_backward": ratio(backward, n_steps),
        "jumps": ratio(jumps, n_steps),
        "longest_gap": np.log1p(batch.longest_run(partners < 0)),
    }


def centroids(batch: PairBatch) -> Features:
    """Compare the texts' mean vectors: of all words, and of those that have no equal."""
    aligned, embedded = batch.once(Alignment), batch.table.once(Embedded, "fitted")
    weights = ratio(aligned.weights, np.sqrt(embedded.squares)[batch.words])
    used, columns = renumber(embedded.rows[batch.words], len(embedded.matrix))
    vectors = embedded.matrix[used].astype(np.float64)
    bounds = np.append(batch.nodes.starts, len(weights))
    features = {}
    for name, shares in (("centroid", weights), ("residue", weights * (1 - aligned.equal))):
        sums = (
            csr_array((shares, columns, bounds), shape=(2 * batch.n_pairs, len(vectors))) @ vectors
        )
        features[f"{name}_cosine"] = row_cosines(sums[::2], sums[1::2])
    return features
