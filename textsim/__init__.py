"""Paraphrase and entailment detection for scikit-learn: fast, offline and explainable.

The public interface is this module's names, :mod:`textsim.datasets` and :mod:`textsim.evaluation`.
"""

import importlib
import os
from typing import TYPE_CHECKING

from textsim._base.version import __version__

# ONNX Runtime reports to its maker unless this is set when it is first imported. This line runs
# before any module of ours, in a worker too, and so before the libraries that import it for us.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

if TYPE_CHECKING:
    from textsim import datasets, evaluation
    from textsim._base.cache import set_cache_limit
    from textsim._estimators.cascade import CascadeClassifier
    from textsim._estimators.cross_encoder import CrossEncoderClassifier
    from textsim._estimators.pair import PairClassifier
    from textsim._estimators.perceptron import VotedPerceptron
    from textsim._estimators.regressor import PairRegressor
    from textsim._estimators.threshold import ThresholdClassifier
    from textsim._explaining.explain import explain
    from textsim._explaining.explanation import Explanation
    from textsim._features.default import PairFeatures
    from textsim._features.engineered import AlignmentFeatures, SurfaceFeatures
    from textsim._features.neural import CrossEncoderScores, EncoderCosine
    from textsim._features.semantic import LexicalMatch, SemanticSimilarity
    from textsim._features.sentences import SentenceVectors
    from textsim._features.tfidf import TfidfCosine
    from textsim._lexicon.compiler import compile_lexicon
    from textsim._lexicon.handle import Lexicon
    from textsim._metrics.words import word_similarity
    from textsim._ready.compare import compare
    from textsim._ready.pretrained import load_pretrained
    from textsim._ready.support import check_support
    from textsim._saving.models import load, save
    from textsim._scores.functions import similarity, similarity_matrix
    from textsim._search.deduplication import deduplicate
    from textsim._search.duplicates import DuplicateIndex, find_duplicates
    from textsim._search.groups import group_duplicates
    from textsim._search.matching import match
    from textsim._vectors.handle import WordVectors

# Names are imported on first use, so that `textsim --help` does not wait for scikit-learn.
_HOMES = {
    "AlignmentFeatures": "_features.engineered",
    "CascadeClassifier": "_estimators.cascade",
    "CrossEncoderClassifier": "_estimators.cross_encoder",
    "CrossEncoderScores": "_features.neural",
    "DuplicateIndex": "_search.duplicates",
    "EncoderCosine": "_features.neural",
    "Explanation": "_explaining.explanation",
    "LexicalMatch": "_features.semantic",
    "Lexicon": "_lexicon.handle",
    "PairClassifier": "_estimators.pair",
    "PairFeatures": "_features.default",
    "PairRegressor": "_estimators.regressor",
    "SemanticSimilarity": "_features.semantic",
    "SentenceVectors": "_features.sentences",
    "SurfaceFeatures": "_features.engineered",
    "TfidfCosine": "_features.tfidf",
    "ThresholdClassifier": "_estimators.threshold",
    "VotedPerceptron": "_estimators.perceptron",
    "WordVectors": "_vectors.handle",
    "check_support": "_ready.support",
    "compare": "_ready.compare",
    "compile_lexicon": "_lexicon.compiler",
    "deduplicate": "_search.deduplication",
    "explain": "_explaining.explain",
    "find_duplicates": "_search.duplicates",
    "group_duplicates": "_search.groups",
    "load": "_saving.models",
    "load_pretrained": "_ready.pretrained",
    "match": "_search.matching",
    "save": "_saving.models",
    "set_cache_limit": "_base.cache",
    "similarity": "_scores.functions",
    "similarity_matrix": "_scores.functions",
    "word_similarity": "_metrics.words",
}
__all__ = [
    "AlignmentFeatures",
    "CascadeClassifier",
    "CrossEncoderClassifier",
    "CrossEncoderScores",
    "DuplicateIndex",
    "EncoderCosine",
    "Explanation",
    "LexicalMatch",
    "Lexicon",
    "PairClassifier",
    "PairFeatures",
    "PairRegressor",
    "SemanticSimilarity",
    "SentenceVectors",
    "SurfaceFeatures",
    "TfidfCosine",
    "ThresholdClassifier",
    "VotedPerceptron",
    "WordVectors",
    "__version__",
    "check_support",
    "compare",
    "compile_lexicon",
    "datasets",
    "deduplicate",
    "evaluation",
    "explain",
    "find_duplicates",
    "group_duplicates",
    "load",
    "load_pretrained",
    "match",
    "save",
    "set_cache_limit",
    "similarity",
    "similarity_matrix",
    "word_similarity",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in ("datasets", "evaluation"):
            return importlib.import_module(f"textsim.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'textsim' has no attribute {name!r}")
        value = globals()[name] = getattr(importlib.import_module(f"textsim.{_HOMES[name]}"), name)
        return value


def __dir__() -> list[str]:
    return list(__all__)
