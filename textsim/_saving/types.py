"""The fixed table of estimators that a model's file may name, with what each has learned.

The names are part of the format: they stay, whatever happens to the classes.
"""

import importlib
from collections.abc import Callable
from typing import Any, NamedTuple

from textsim._saving.foreign import restore_columns, restore_scaler


def _restore_plainly(estimator: Any, state: dict[str, Any]) -> None:
    vars(estimator).update(state)


class SavedType(NamedTuple):
    # The module that has the class. It is imported only for a model that needs it.
    module: str
    state: tuple[str, ...]
    # For scikit-learn's classes, the parameters that any supported version has.
    parameters: tuple[str, ...] | None
    restore: Callable[[Any, dict[str, Any]], None]


def _saved(
    state: str = "",
    parameters: str = "",
    *,
    module: str = "textsim",
    restore: Any = _restore_plainly,
) -> SavedType:
    common = ("n_features_in_", "feature_names_in_", "_sklearn_output_config", "definitions")
    return SavedType(module, (*common, *state.split()), tuple(parameters.split()) or None, restore)


def class_of(name: str) -> Any:
    return getattr(importlib.import_module(TYPES[name].module), name)


TYPES = {
    "AlignmentFeatures": _saved(),
    "CascadeClassifier": _saved(
        "classes_ fast_ slow_ weights_ offsets_ threshold_ _kept _positive_is_doubtful"
    ),
    "CrossEncoderClassifier": _saved(
        "classes_ network_ revision_ slopes_ offsets_ threshold_ _owners _alike "
        "_positive_is_doubtful"
    ),
    "ContrastFeatures": _saved(module="textsim._retired.features"),
    "CrossEncoderScores": _saved("revision_ _breaks_tokens"),
    "EncoderCosine": _saved("revision_ _breaks_tokens"),
    "JudgeFeatures": _saved(module="textsim._features.judge"),
    "LexicalMatch": _saved("idf_"),
    "PairClassifier": _saved(
        "classes_ features_ mean_ scale_ slopes_ offsets_ threshold_ classifier_ "
        "_takes_pairs _positive_is_doubtful",
    ),
    "PairFeatures": _saved("terms_ term_weights_ rarities_"),
    "PairRegressor": _saved("features_ mean_ scale_ range_ regressor_ _takes_pairs"),
    "LandmarkRidge": _saved("landmarks_ dual_coef_ intercept_", module="textsim._estimators.ridge"),
    "MonotonicNetwork": _saved(
        "classes_ inner_ outer_ intercept_", module="textsim._retired.network"
    ),
    "SemanticSimilarity": _saved("idf_"),
    "SentenceVectors": _saved(),
    "SurfaceFeatures": _saved(),
    "TfidfCosine": _saved("idf_ components_"),
    "ThresholdClassifier": _saved("classes_ pos_label_ threshold_"),
    "VotedPerceptron": _saved(
        "classes_ gamma_ support_vectors_ mistakes_ steps_ survival_counts_ "
        "intercept_scaling_ dual_coef_ intercept_ _coef",
    ),
    # A Pipeline's memory is left out: it names a folder of pickles on one machine.
    "Pipeline": _saved("", "steps transform_input verbose", module="sklearn.pipeline"),
    "FeatureUnion": _saved(
        "",
        "transformer_list n_jobs transformer_weights verbose verbose_feature_names_out",
        module="sklearn.pipeline",
    ),
    "ColumnTransformer": _saved(
        "transformers_ sparse_output_ output_indices_",
        "transformers remainder sparse_threshold n_jobs transformer_weights verbose "
        "verbose_feature_names_out",
        module="sklearn.compose",
        restore=restore_columns,
    ),
    "FrozenEstimator": SavedType("sklearn.frozen", (), None, _restore_plainly),
    # It stands for "passthrough" once fitted. One that holds a function is refused.
    "FunctionTransformer": _saved(
        "",
        "func inverse_func validate accept_sparse check_inverse feature_names_out kw_args "
        "inv_kw_args",
        module="sklearn.preprocessing",
    ),
    "StandardScaler": _saved(
        "mean_ var_ scale_ n_samples_seen_",
        "copy with_mean with_std",
        module="sklearn.preprocessing",
        restore=restore_scaler,
    ),
    "LogisticRegression": _saved(
        "classes_ coef_ intercept_ n_iter_",
        "penalty C l1_ratio dual tol fit_intercept intercept_scaling class_weight random_state "
        "solver max_iter verbose warm_start n_jobs",
        module="sklearn.linear_model",
    ),
    "Ridge": _saved(
        "coef_ intercept_ n_iter_ solver_",
        "alpha fit_intercept copy_X max_iter tol solver positive random_state",
        module="sklearn.linear_model",
    ),
    "LinearSVC": _saved(
        "classes_ coef_ intercept_ n_iter_",
        "penalty loss dual tol C multi_class fit_intercept intercept_scaling class_weight verbose "
        "random_state max_iter",
        module="sklearn.svm",
    ),
    # Only as a parameter, unfitted: a fitted search is saved as its best estimator.
    "GridSearchCV": _saved(
        "",
        "estimator param_grid scoring n_jobs refit cv verbose pre_dispatch error_score "
        "return_train_score",
        module="sklearn.model_selection",
    ),
}


def in_present_terms(name: str, parameters: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """Files of the first release call PairFeatures otherwise, with a direction for its task."""
    if name != "DefaultFeatures":
        return name, parameters
    others = dict(parameters)
    task = {"minmax": "paraphrase", "separate": "entailment"}[others.pop("direction")]
    return "PairFeatures", {"task": task, **others}
