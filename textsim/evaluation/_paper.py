"""Corley and Mihalcea's four experiments, as Pipelines.

The settings are those that benchmarks/paper_settings.py chooses on the training sets.
"""

from typing import Any

from sklearn.base import clone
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
    "msrp": {"unsupervised": 0.688, "supervised": 0.715},
    "rte": {"unsupervised": 0.583, "supervised": 0.589},
}
NOT_IN_PAPER = ("LSA", "embedding", "hybrid", "PairClassifier", "PairClassifier, neural")


def systems(corpus: str, setting: str, *, max_senses: int | None, neural: bool = False) -> Any:
    """Return the models of one of the paper's tables, by name."""
    task, direction = ("paraphrase", "mean") if corpus == "msrp" else ("entailment", "second")
    options: dict[str, Any] = {"direction": direction, "lexicon": Lexicon(max_senses=max_senses)}
    features = {
        "Lexical match": LexicalMatch(**options),
        "tf.idf cosine": TfidfCosine(),
        "LSA": TfidfCosine(n_components=200),
        **{metric: SemanticSimilarity(metric, **options) for metric in PAPER_METRICS},
        "Combined": SemanticSimilarity(**options),
        **{own: SemanticSimilarity(own, direction=direction) for own in ("embedding", "hybrid")},
    }
    first, ours = {"Random": DummyClassifier(strategy="uniform", random_state=0)}, {}
    learner: Any = ThresholdClassifier(threshold=0.5)
    if setting == "supervised":
        learner = VotedPerceptron(kernel="poly", gamma=1.0, n_epochs=30, random_state=0)
        features["Combined"] = make_union(features["Combined"], LexicalMatch(**options))
        first["Most frequent label"] = DummyClassifier(strategy="most_frequent")
        ours["PairClassifier"] = PairClassifier(task, random_state=0)
        if neural:
            ours["PairClassifier, neural"] = PairClassifier(
                task, neural=True, progress=True, random_state=0
            )
    return first | {n: make_pipeline(own, clone(learner)) for n, own in features.items()} | ours
