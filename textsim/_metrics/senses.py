"""Finding which senses of two words gave their score."""

from collections.abc import Sequence

import numpy as np

from textsim._base.arrays import Array, Ragged, products, run_starts
from textsim._metrics.hybrid import meetings, sense_rarity
from textsim._metrics.pairs import WordPairs
from textsim._metrics.registry import METRICS, Metric
from textsim._metrics.taxonomy import FORMULAS, CommonAncestors
from textsim._text.analysis import Analyser
from textsim._text.corpus import WordTable
from textsim._text.words import Word

# A sense of each word, and the sense where they meet.
Senses = tuple[str | None, str | None, str | None]


def winning_senses(
    pairs: Sequence[tuple[Word, Word]], metric: Metric, analyser: Analyser
) -> list[Senses]:
    """Score every sense pair as if each sense were a word, and name the best."""
    result: list[Senses] = [(None, None, None)] * len(pairs)
    if metric not in METRICS.values() or metric.name in ("lexical", "embedding"):
        return result
    table = WordTable([word for pair in pairs for word in pair], analyser)
    senses, counts = table.senses
    owners, left, right = products(
        senses.starts[::2], senses.lengths[::2], senses.starts[1::2], senses.lengths[1::2]
    )
    single = WordTable([table.words[word] for word in senses.owners()], analyser)
    vars(single)["senses"] = Ragged.from_lengths(senses.values, np.ones(len(single))), counts
    sense_pairs = WordPairs(single, left, right)

    places: Array | None = None
    if metric.name in FORMULAS:
        common = CommonAncestors(sense_pairs)
        rows, scores, places = common.pairs, FORMULAS[metric.name](common), common.senses
    elif metric.name == "lesk":
        rows, scores = np.arange(len(left)), metric(sense_pairs)
    else:
        rows, scores, places = meetings(sense_pairs)
        rarity = sense_rarity(table)
        scores = scores * np.exp(-rarity[left[rows]] - rarity[right[rows]])
    # Among equal scores, the more frequent senses come first.
    order = np.lexsort((rows, -scores, owners[rows]))
    name = table.wordnet.sense_name
    for best in order[run_starts(owners[rows][order])]:
        row = rows[best]
        first, second = pairs[owners[row]]
        if first.lemma != second.lemma and scores[best] > 0:
            place = None if places is None else name(places[best])
            result[owners[row]] = (
                name(senses.values[left[row]]),
                name(senses.values[right[row]]),
                place,
            )
    return result
