"""A WordNet as one Lexicon reads it: with its information content and its number of senses."""

from typing import NamedTuple

import numpy as np

from textsim._base.arrays import Array, Ragged, spans
from textsim._lexicon.morphology import NOUN, VERB
from textsim._lexicon.wordnet import WordNet


class Information(NamedTuple):
    """Each sense's information content, -ln p, and the extent of each class's taxonomy."""

    content: Array
    largest: Array
    depth: Array


class Senses(NamedTuple):
    wordnet: WordNet
    ic: str | None
    max_senses: int | None

    @property
    def information(self) -> Information:
        return self.wordnet.once(_information, self.ic or self.wordnet.ic_names[0])

    def of(self, entries: Array) -> tuple[Ragged, Array]:
        """Return the senses considered for each entry, and how often each was seen in a corpus."""
        senses = self.wordnet.senses
        lengths = np.where(entries < 0, 0, senses.lengths[entries])
        if self.max_senses is not None:
            lengths = np.minimum(lengths, self.max_senses)
        _, positions = spans(senses.starts[entries], lengths)
        chosen = Ragged.from_lengths(senses.values[positions], lengths)
        return chosen, self.wordnet.sense_counts[positions]


def _information(wordnet: WordNet, table: str) -> Information:
    row = wordnet.ic_names.index(table)
    counts = wordnet.arrays["ic_counts"][row].astype(np.float64)
    content = np.zeros(wordnet.n_senses)
    for word_class in (NOUN, VERB):
        members = np.flatnonzero(wordnet.sense_classes[:-1] == word_class)
        content[members] = np.log(wordnet.arrays["ic_totals"][row, word_class] / counts[members])
    content = np.maximum(content, 0.0)
    classes = [wordnet.sense_classes == word_class for word_class in (NOUN, VERB)]
    return Information(
        content,
        np.array([content[members].max(initial=0) for members in classes]),
        np.array([wordnet.depths[members].max(initial=2) - 1 for members in classes]),
    )
