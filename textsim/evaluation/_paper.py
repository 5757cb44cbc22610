"""Corley and Mihalcea's four experiments, as Pipelines.

The settings are those that benchmarks/paper_settings.py chooses on the training sets.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sklearn.dummy import DummyClassifier
from sklearn.pipeline import make_pipeline, make_union

from textsim._estimators.pair import PairClassifier
from textsim._estimators.perceptron import VotedPerceptron
from textsim._estimators.threshold import ThresholdClassifier
from textsim._features.semantic import LexicalMatch, SemanticSimilarity
from textsim._features.tfidf import TfidfCosine
from textsim._lexicon.handle import Lexicon
from textsim._metrics.registry import PAPER_METRICS

# The accuracy that the paper reports for its Combined rows.
PUBLISHED = {
    ("msrp", "unsupervised"): 0.688,
    ("msrp", "supervised"): 0.715,
    ("rte", "unsupervised"): 0.583,
    ("rte", "supervised"): 0.589,
}
SETTINGS = ("unsupervised", "supervised")


@dataclass(frozen=True)
class System:
    name: str
    model: Any
    in_paper: bool = True


def systems(
    corpus: str, setting: str, *, max_senses: int | None, neural: bool = False
) -> Iterator[System]:
    """Yield the rows of one of the paper's tables."""
    is_supervised = setting == "supervised"
    options: dict[str, Any] = {
        "direction": "mean" if corpus == "msrp" else "second",
        "lexicon": Lexicon(max_senses=max_senses),
    }

    def decided(features: Any) -> Any:
        if is_supervised:
            learner = VotedPerceptron(kernel="poly", gamma=1.0, n_epochs=30, random_state=0)
            return make_pipeline(features, learner)
        return make_pipeline(features, ThresholdClassifier(threshold=0.5))

    yield System("Random", DummyClassifier(strategy="uniform", random_state=0))
    if is_supervised:
        yield System("Most frequent label", DummyClassifier(strategy="most_frequent"))
    yield System("Lexical match", decided(LexicalMatch(**options)))
    yield System("tf.idf cosine", decided(TfidfCosine()))
    yield System("LSA", decided(TfidfCosine(n_components=200)), in_paper=False)
    for metric in PAPER_METRICS:
        yield System(metric, decided(SemanticSimilarity(metric, **options)))
    six = SemanticSimilarity(**options)
    yield System(
        "Combined", decided(make_union(six, LexicalMatch(**options)) if is_supervised else six)
    )
    for metric in ("embedding", "hybrid"):
        scores = SemanticSimilarity(metric, direction=options["direction"])
        yield System(metric, decided(scores), in_paper=False)
    if is_supervised:
        task = "paraphrase" if corpus == "msrp" else "entailment"
        yield System("PairClassifier", PairClassifier(task, random_state=0), in_paper=False)
        if neural:
            model = PairClassifier(task, neural=True, progress=True, random_state=0)
            yield System("PairClassifier, neural", model, in_paper=False)
