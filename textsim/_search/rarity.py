"""Word weights from the texts that are searched, however few they are."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from textsim._scores.scorer import TextScorer
from textsim._text.analysis import Analyser
from textsim._text.definitions import Definitions
from textsim._text.idf import IdfTable
from textsim._text.versions import NEWEST

# More texts would change no common word's weight, and a rare word's very little.
_MOST_TEXTS = 50_000
# Among three texts, "the" may be rare and a shared "parcel" in every one. So imagined texts are
# counted too: some with all the function words, and some with no word.
_IMAGINED_WITH, _IMAGINED_WITHOUT = 15, 35
_MEANING = {"metric": "meaning", "direction": "mean", "idf": "fit", "lexicon": None, "tagger": None}


def scorer_for(
    texts: Sequence[str | None], options: dict[str, Any] = _MEANING, rules: Definitions = NEWEST
) -> TextScorer:
    metric, direction, idf, lexicon, tagger = map(options.__getitem__, _MEANING)
    scorer = TextScorer.single(metric, direction, None if is_fit(idf) else idf, lexicon, tagger)
    scorer = replace(scorer, analyser=replace(scorer.analyser, definitions=rules))
    return replace(scorer, idf=fit(texts, scorer.analyser)) if is_fit(idf) else scorer


def is_fit(idf: Any) -> bool:
    return isinstance(idf, str) and idf == "fit"


def counted_among(texts: Sequence[str | None]) -> list[str]:
    # Sorted, so that the sample does not depend on the order of the rows.
    sample = sorted(set(filter(None, texts)))
    return sample[:: len(sample) // _MOST_TEXTS + 1]


def fit(texts: Sequence[str | None], analyser: Analyser) -> IdfTable:
    imagined = [_small_words(analyser)] * _IMAGINED_WITH + [frozenset()] * _IMAGINED_WITHOUT
    return IdfTable.fit(chain(analyser.lemmas(counted_among(texts)), imagined))


def was_fitted(scorer: TextScorer) -> bool:
    """Tell the weights that ``fit`` gave from a user's, whose unseen words weigh no more."""
    idf, small = scorer.idf, _small_words(scorer.analyser)
    return isinstance(idf, IdfTable) and small <= idf.keys() and idf.unseen > max(idf.values())


def _small_words(analyser: Analyser) -> frozenset[str]:
    return analyser.definitions.function_words | analyser.definitions.auxiliaries
