"""The fixed table of estimators that a model's file may name, with what each has learned.

The names are part of the format: they stay, whatever happens to the classes.
"""

from typing import Any, NamedTuple

from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.preprocessing import StandardScaler

from textsim._classifiers.pair import PairClassifier
from textsim._classifiers.perceptron import VotedPerceptron
from textsim._classifiers.threshold import ThresholdClassifier
from textsim._features.default import PairFeatures, with_task
from textsim._features.engineered import AlignmentFeatures, SurfaceFeatures
from textsim._features.neural import CrossEncoderScores, EncoderCosine
from textsim._features.semantic import LexicalMatch, SemanticSimilarity
from textsim._features.tfidf import TfidfCosine


class SavedType(NamedTuple):
    estimator: Any
    state: tuple[str, ...]
    # For scikit-learn's classes, the parameters that all its supported versions have.
    parameters: tuple[str, ...] | None


def _saved(estimator: type, state: str = "", parameters: str | None = None) -> SavedType:
    common = ("n_features_in_", "feature_names_in_", "_sklearn_output_config", "definitions")
    return SavedType(
        estimator, (*common, *state.split()), tuple(parameters.split()) if parameters else None
    )


TYPES = {
    "AlignmentFeatures": _saved(AlignmentFeatures),
    "CrossEncoderScores": _saved(CrossEncoderScores, "revision_"),
    "EncoderCosine": _saved(EncoderCosine, "revision_"),
    "LexicalMatch": _saved(LexicalMatch, "idf_"),
    "PairClassifier": _saved(
        PairClassifier,
        "classes_ features_ mean_ scale_ slopes_ offsets_ threshold_ classifier_ _takes_pairs",
    ),
    "PairFeatures": _saved(PairFeatures, "terms_ term_weights_ rarities_"),
    "SemanticSimilarity": _saved(SemanticSimilarity, "idf_"),
    "SurfaceFeatures": _saved(SurfaceFeatures),
    "TfidfCosine": _saved(TfidfCosine, "idf_ components_"),
    "ThresholdClassifier": _saved(ThresholdClassifier, "classes_ pos_label_ threshold_"),
    "VotedPerceptron": _saved(
        VotedPerceptron,
        "classes_ gamma_ support_vectors_ mistakes_ steps_ survival_counts_ "
        "intercept_scaling_ dual_coef_ intercept_ _coef",
    ),
    # A Pipeline's memory is left out: it names a folder of pickles on one machine.
    "Pipeline": _saved(Pipeline, parameters="steps transform_input verbose"),
    "FeatureUnion": _saved(
        FeatureUnion,
        parameters="transformer_list n_jobs transformer_weights verbose verbose_feature_names_out",
    ),
    "StandardScaler": _saved(
        StandardScaler, "mean_ var_ scale_ n_samples_seen_", "copy with_mean with_std"
    ),
}

# Names that released files use, with the present name and the way to its parameters.
RENAMED = {"DefaultFeatures": ("PairFeatures", with_task)}
