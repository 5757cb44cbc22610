"""The fixed table of estimators that a model's file may name, with what each has learned.

The names are part of the format: they stay, whatever happens to the classes.
"""

import importlib
from typing import Any, NamedTuple

COMMON_STATE = "n_features_in_ feature_names_in_ _sklearn_output_config definitions"


class SavedType(NamedTuple):
    state: str = ""
    # For scikit-learn's classes, the parameters that any supported version has.
    parameters: str = ""
    # It is imported only for a model that needs it.
    module: str = "textsim"


def class_of(name: str) -> Any:
    return getattr(importlib.import_module(TYPES[name].module), name)


TYPES = {
    "AlignmentFeatures": SavedType(),
    "CascadeClassifier": SavedType(
        "classes_ fast_ slow_ weights_ offsets_ threshold_ _kept _positive_is_doubtful"
    ),
    "CrossEncoderClassifier": SavedType(
        "classes_ network_ revision_ slopes_ offsets_ threshold_ _owners _alike "
        "_positive_is_doubtful"
    ),
    "ContrastFeatures": SavedType(module="textsim._retired.features"),
    "CrossEncoderScores": SavedType("revision_ _breaks_tokens"),
    "EncoderCosine": SavedType("revision_ _breaks_tokens"),
    "JudgeFeatures": SavedType(module="textsim._features.judge"),
    "JudgeOutputs": SavedType("state_weights_", module="textsim._features.judge"),
    "LexicalMatch": SavedType("idf_"),
    "PairClassifier": SavedType(
        "classes_ features_ mean_ scale_ slopes_ offsets_ threshold_ classifier_ start_ "
        "_takes_pairs _positive_is_doubtful",
    ),
    "PairFeatures": SavedType("terms_ term_weights_ rarities_"),
    "PairRegressor": SavedType("features_ mean_ scale_ range_ regressor_ start_ _takes_pairs"),
    "LandmarkRidge": SavedType(
        "landmarks_ dual_coef_ intercept_", module="textsim._estimators.ridge"
    ),
    "MonotonicNetwork": SavedType(
        "classes_ inner_ outer_ intercept_", module="textsim._retired.network"
    ),
    "SemanticSimilarity": SavedType("idf_"),
    "SentenceVectors": SavedType(),
    "SurfaceFeatures": SavedType(),
    "TfidfCosine": SavedType("idf_ components_"),
    "ThresholdClassifier": SavedType("classes_ pos_label_ threshold_"),
    "VotedPerceptron": SavedType(
        "classes_ gamma_ support_vectors_ mistakes_ steps_ survival_counts_ "
        "intercept_scaling_ dual_coef_ intercept_ _coef",
    ),
    # A Pipeline's memory is left out: it names a folder of pickles on one machine.
    "Pipeline": SavedType("", "steps transform_input verbose", "sklearn.pipeline"),
    "FeatureUnion": SavedType(
        "",
        "transformer_list n_jobs transformer_weights verbose verbose_feature_names_out",
        "sklearn.pipeline",
    ),
    "ColumnTransformer": SavedType(
        "transformers_ sparse_output_ output_indices_",
        "transformers remainder sparse_threshold n_jobs transformer_weights verbose "
        "verbose_feature_names_out",
        "sklearn.compose",
    ),
    "FrozenEstimator": SavedType(module="sklearn.frozen"),
    # It stands for "passthrough" once fitted. One that holds a function is refused.
    "FunctionTransformer": SavedType(
        "",
        "func inverse_func validate accept_sparse check_inverse feature_names_out kw_args "
        "inv_kw_args",
        "sklearn.preprocessing",
    ),
    "StandardScaler": SavedType(
        "mean_ var_ scale_ n_samples_seen_", "copy with_mean with_std", "sklearn.preprocessing"
    ),
    "LogisticRegression": SavedType(
        "classes_ coef_ intercept_ n_iter_",
        "penalty C l1_ratio dual tol fit_intercept intercept_scaling class_weight random_state "
        "solver max_iter verbose warm_start n_jobs",
        "sklearn.linear_model",
    ),
    "Ridge": SavedType(
        "coef_ intercept_ n_iter_ solver_",
        "alpha fit_intercept copy_X max_iter tol solver positive random_state",
        "sklearn.linear_model",
    ),
    "LinearSVC": SavedType(
        "classes_ coef_ intercept_ n_iter_",
        "penalty loss dual tol C multi_class fit_intercept intercept_scaling class_weight verbose "
        "random_state max_iter",
        "sklearn.svm",
    ),
    # Only as a parameter, unfitted: a fitted search is saved as its best estimator.
    "GridSearchCV": SavedType(
        "",
        "estimator param_grid scoring n_jobs refit cv verbose pre_dispatch error_score "
        "return_train_score",
        "sklearn.model_selection",
    ),
}


def in_present_terms(name: str, parameters: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """Files of the first release call PairFeatures otherwise, with a direction for its task."""
    if name != "DefaultFeatures":
        return name, parameters
    others = dict(parameters)
    task = {"minmax": "paraphrase", "separate": "entailment"}[others.pop("direction")]
    return "PairFeatures", {"task": task, **others}
