"""What every estimator over pairs of texts has in common."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.exceptions import NotFittedError

from textsim._base.arrays import Array
from textsim._base.validation import Pair, check_pairs
from textsim._scores.rows import RowFunction, compute_rows
from textsim._text.analysis import Analyser
from textsim._text.definitions import Definitions
from textsim._text.versions import NEWEST, VERSION_1, definitions_of


def check_fitted(estimator: object, attribute: str, remedy: str = "") -> None:
    if not hasattr(estimator, attribute):
        raise NotFittedError(
            f"This {type(estimator).__name__} is not fitted yet. Call fit first{remedy}."
        )


def column_names(X: Any) -> list[str]:
    """Return the names of a frame's columns, if they are all strings."""
    columns = list(getattr(X, "columns", ()))
    return columns if all(isinstance(column, str) for column in columns) else []


def numbered_apart(names: Iterable[str]) -> list[str]:
    """Make names distinct by numbering their repeats."""
    seen: Counter[str] = Counter()
    result = []
    for name in names:
        seen[name] += 1
        result.append(name if seen[name] == 1 else f"{name}_{seen[name]}")
    return result


class TextEstimator(BaseEstimator):  # type: ignore[misc]
    """An estimator that reads text under one version of the definitions.

    A new or newly fitted one has the newest. One that is loaded or unpickled keeps its own.
    """

    _definitions = NEWEST

    def __getstate__(self) -> dict[str, Any]:
        state = {n: value for n, value in super().__getstate__().items() if n != "_definitions"}
        version = self._definitions.version
        return state if version == VERSION_1.version else state | {"definitions": version}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = dict(state)
        self._definitions = definitions_of(state.pop("definitions", VERSION_1.version))
        super().__setstate__(state)

    def _analyser(self) -> Analyser:
        lexicon, tagger = getattr(self, "lexicon", None), getattr(self, "tagger", None)
        return Analyser.of(lexicon, tagger, self._definitions)

    def _artefacts(self) -> set[str]:
        """Name the shipped files that this estimator's own results depend on."""
        return set()

    def _start_fit(self, X: Any, n_rows: int, n_columns: int | None) -> None:
        if not n_rows:
            raise ValueError("X is empty; fitting needs at least one pair of texts.")
        self._definitions = NEWEST
        for name in ("n_features_in_", "feature_names_in_"):
            self.__dict__.pop(name, None)
        if n_columns is not None:
            self.n_features_in_ = n_columns
        if columns := column_names(X):
            self.feature_names_in_ = np.array(columns, dtype=object)

    def _check_columns(self, X: Any) -> None:
        columns = column_names(X)
        if columns and (fitted := list(getattr(self, "feature_names_in_", columns))) != columns:
            raise ValueError(
                f"X has the columns {columns}, but this {type(self).__name__} was fitted on "
                f"{fitted}. Select or rename them to match, or pass X.to_numpy()."
            )

    def _read_pairs(self, X: Any, *, fitting: bool = False) -> list[Pair]:
        pairs = check_pairs(X)
        if fitting:
            self._start_fit(X, len(pairs), 2)
        else:
            self._check_columns(X)
        return pairs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        return tags


def needs_of(estimator: TextEstimator) -> tuple[Definitions, set[str]]:
    """Return the definitions and the shipped files that an estimator's results depend on."""
    return estimator._definitions, estimator._artefacts()


class PairTransformer(TransformerMixin, TextEstimator):  # type: ignore[misc]
    """A transformer whose row for a pair depends on that pair and on the fit alone."""

    n_jobs: int | None
    progress: bool

    def _compute(self, function: RowFunction, pairs: Sequence[Pair], key: Hashable | None) -> Array:
        width = len(self._names())
        rows = compute_rows(function, pairs, key=key, n_jobs=self.n_jobs, progress=self.progress)
        return rows.values.reshape(len(pairs), width)

    def _names(self) -> list[str]:
        """Check the parameters, and return the names of the columns."""
        raise NotImplementedError

    def _rows(self, pairs: Sequence[Pair]) -> Array:
        raise NotImplementedError

    def _learn(self, pairs: Sequence[Pair]) -> None:
        """Set the fitted attributes, if there are any."""

    def _needs_fit(self) -> bool:
        return False

    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the parameters and learn from the texts of ``X``. The labels are not used."""
        self._fit(X)
        return self

    def _fit(self, X: Any) -> list[Pair]:
        self._names()
        pairs = self._read_pairs(X, fitting=True)
        self._learn(pairs)
        return pairs

    def transform(self, X: Any) -> Array:
        """Return one row of features for each pair of ``X``."""
        return self._rows(self._read_pairs(X))

    def fit_transform(self, X: Any, y: Any = None) -> Array:
        """Fit on ``X`` and return its features."""
        return self._rows(self._fit(X))

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Return the names of the columns."""
        return np.array(self._names(), dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = self._needs_fit()
        tags.transformer_tags.preserves_dtype = []
        return tags
