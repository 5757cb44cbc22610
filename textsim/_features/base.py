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


def check_fitted(estimator: object, attribute: str, remedy: str = "") -> None:
    if not hasattr(estimator, attribute):
        raise NotFittedError(
            f"This {type(estimator).__name__} is not fitted yet. Call fit first{remedy}."
        )


def numbered_apart(names: Iterable[str]) -> list[str]:
    """Make names distinct by numbering their repeats."""
    seen: Counter[str] = Counter()
    result = []
    for name in names:
        seen[name] += 1
        result.append(name if seen[name] == 1 else f"{name}_{seen[name]}")
    return result


class PairEstimator(BaseEstimator):  # type: ignore[misc]
    """An estimator whose ``X`` is pairs of strings."""

    def _read_pairs(self, X: Any, *, fitting: bool = False) -> list[Pair]:
        pairs = check_pairs(X)
        columns = list(getattr(X, "columns", ()))
        named = bool(columns) and all(isinstance(column, str) for column in columns)
        if fitting:
            if not pairs:
                raise ValueError("X is empty; fitting needs at least one pair of texts.")
            self.n_features_in_ = 2
            self.__dict__.pop("feature_names_in_", None)
            if named:
                self.feature_names_in_ = np.array(columns, dtype=object)
        elif named and list(getattr(self, "feature_names_in_", columns)) != columns:
            fitted = list(self.feature_names_in_)
            raise ValueError(
                f"X has the columns {columns}, but this {type(self).__name__} was fitted on "
                f"{fitted}. Select or rename them to match, or pass X.to_numpy()."
            )
        return pairs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        return tags


class PairTransformer(TransformerMixin, PairEstimator):  # type: ignore[misc]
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
