"""Which estimators judge a claim against its evidence, and not against all of a long text."""

from collections.abc import Sequence

from textsim._base.validation import Pair
from textsim._features.base import TextEstimator, needs_of
from textsim._scores.evidence import narrowed
from textsim._text.analysis import Analyser


def as_judged(estimator: TextEstimator, pairs: Sequence[Pair]) -> list[Pair]:
    """Return the pairs that an estimator measures. Doing so twice changes nothing more."""
    definitions, _ = needs_of(estimator)
    options = vars(estimator)
    if options.get("task") != "entailment" or not definitions.reads_passages:
        return list(pairs)
    analyser = Analyser.of(options.get("lexicon"), options.get("tagger"), definitions)
    return narrowed(pairs, analyser, options.get("n_jobs"))
