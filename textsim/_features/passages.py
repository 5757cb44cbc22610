"""Which estimators judge a claim against its evidence, and not against all of a long text."""

from collections.abc import Sequence

from textsim._base.validation import Pair
from textsim._features.base import TextEstimator, needs_of
from textsim._scores.evidence import narrowed
from textsim._text.analysis import Analyser
from textsim._text.definitions import Definitions


def passage_artefacts(task: str, own: Definitions) -> set[str]:
    """Name the shipped files that the search for evidence depends on."""
    reads_passages = task == "entailment" and own.reads_passages
    return {own.lexicon, own.tagger, own.vectors} if reads_passages else set()


def as_judged(estimator: TextEstimator, pairs: Sequence[Pair]) -> list[Pair]:
    """Return the pairs that an estimator measures. Doing so twice changes nothing more."""
    definitions, _ = needs_of(estimator)
    options = vars(estimator)
    if options.get("task") != "entailment" or not definitions.reads_passages:
        return list(pairs)
    if judged := getattr(options.get("features"), "judged", None):
        return list(judged(pairs))
    analyser = Analyser.of(options.get("lexicon"), options.get("tagger"), definitions)
    return narrowed(pairs, analyser, options.get("n_jobs"))
