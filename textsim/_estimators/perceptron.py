"""The voted perceptron of Freund and Schapire (1998)."""

from collections.abc import Callable
from numbers import Real
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, issparse, vstack
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from textsim._base.arrays import Array
from textsim._base.targets import check_classes, check_labels, check_weights, class_weighted
from textsim._base.validation import check_choice, check_count
from textsim._estimators.voting import (
    DualState,
    Kernel,
    PrimalState,
    averaged_steps,
    kernel_rows,
    run_perceptron,
    vote,
)

_CELLS_AT_ONCE = 2**18
# A kernel's cost grows with the square of the training set.
_MAX_KERNEL_ROWS = 10_000
_WIDE = 0.25


class VotedPerceptron(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A perceptron that keeps every intermediate state, and lets each vote by how long it lasted.

    A score of exactly 0 counts as a mistake in training. With more than two classes, each is
    learned against the rest. A sample's weight scales both its update and its survival count.

    Parameters
    ----------
    n_epochs : int, default 10
        Passes over the data in ``fit``.
    voting : {"voted", "averaged"}, default "voted"
        Add up the perceptrons' signs, or their scores. Averaging is much faster to predict.
    kernel : {"linear", "poly", "rbf", "auto"}, default "linear"
        ``x.y``, ``(gamma x.y + coef0) ** degree`` or ``exp(-gamma |x - y|**2)``. "auto" is
        "rbf" for up to 10,000 samples, and "linear" beyond.
    degree : int, default 2
        Of the polynomial kernel.
    gamma : float, "scale" or "wide", default "scale"
        "scale" is ``1 / (n_features * X.var())``. "wide" is ``0.25 / n_features``, for
        standardised features.
    coef0 : float, default 1
        Of the polynomial kernel.
    fit_intercept : bool, default True
        Learn a threshold, as the weight of a constant feature.
    intercept_scaling : float or "auto", default "auto"
        That feature's value. "auto" is 1 or, for the linear kernel, the root mean square of
        ``X`` if that is larger: beside large features, a threshold would otherwise hardly move.
    shuffle : bool, default True
        Visit the samples in a new order in each pass.
    class_weight : dict, "balanced" or None
        Multiplies the sample weights.
    random_state : int, RandomState or None
        Seeds the shuffling.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    kernel_ : str
        The kernel in use.
    coef_ : ndarray of shape (n_problems, n_features)
        The averaged weights; linear kernel only. Two classes make one problem, for ``classes_[1]``.
    intercept_, threshold_ : ndarray of shape (n_problems,)
        The averaged intercept and its negative, which ``X @ coef_.T`` must exceed.
    support_vectors_ : array of shape (n_support, n_features)
        The samples that were ever mistaken.
    dual_coef_ : ndarray of shape (n_problems, n_support)
        Their weights in the averaged perceptron.
    mistakes_, steps_, survival_counts_ : list of ndarray, one for each problem
        Perceptron ``k`` adds ``steps_[p][k] * support_vectors_[mistakes_[p][k]]`` to the one
        before, and lasted for ``survival_counts_[p][k]`` samples.

    Examples
    --------
    >>> X, y = [[0.1], [0.3], [0.7], [0.9]], ["no", "no", "yes", "yes"]
    >>> VotedPerceptron(random_state=0).fit(X, y).predict([[0.0], [1.0]]).tolist()
    ['no', 'yes']
    """

    _coef: Array
    classes_: Array
    gamma_: float
    intercept_scaling_: float
    support_vectors_: Any
    mistakes_: list[Array]
    steps_: list[Array]
    survival_counts_: list[Array]

    def __init__(
        self,
        *,
        n_epochs: int = 10,
        voting: str = "voted",
        kernel: str = "linear",
        degree: int = 2,
        gamma: float | str = "scale",
        coef0: float = 1.0,
        fit_intercept: bool = True,
        intercept_scaling: float | str = "auto",
        shuffle: bool = True,
        class_weight: dict[Any, float] | str | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_epochs = n_epochs
        self.voting = voting
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.fit_intercept = fit_intercept
        self.intercept_scaling = intercept_scaling
        self.shuffle = shuffle
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from scratch, in ``n_epochs`` passes."""
        X = self._read(X, reset=True)
        y = check_labels(y, X.shape[0])
        self._start(X, check_classes(y))
        return self._train(X, y, sample_weight, self.n_epochs)

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Go on learning, in one pass. The first call needs all the ``classes``."""
        if isinstance(self.class_weight, str):
            raise ValueError(
                f"class_weight={self.class_weight!r} needs all the labels at once; "
                "give partial_fit a dict of weights."
            )
        is_first = not hasattr(self, "classes_")
        X = self._read(X, reset=is_first)
        y = check_labels(y, X.shape[0])
        if is_first:
            if classes is None:
                raise ValueError(
                    "The first call to partial_fit needs classes=, listing every label."
                )
            self._start(X, check_classes(np.asarray(classes)))
        elif classes is not None and not np.array_equal(np.unique(classes), self.classes_):
            raise ValueError(f"classes={classes!r} is not the same as before: {self.classes_!r}.")
        if strays := set(y.tolist()) - set(self.classes_.tolist()):
            raise ValueError(f"y has the labels {strays}; list them in the first call's classes=.")
        return self._train(X, y, sample_weight, 1)

    def decision_function(self, X: Any) -> Array:
        """Return the vote, from -1 to 1, or the averaged score. Positive means ``classes_[1]``."""
        check_is_fitted(self, "dual_coef_")
        return self._scores(self._read(X, reset=False))

    def predict(self, X: Any) -> Array:
        """Return the label of each row."""
        scores = self.decision_function(X)
        winners = (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        labels: Array = self.classes_[winners]
        return labels

    @property
    def kernel_(self) -> str:
        check_is_fitted(self, "classes_")
        if self.kernel != "auto":
            return self.kernel
        return "linear" if hasattr(self, "_coef") else "rbf"

    @property
    def coef_(self) -> Array:
        if self.kernel_ != "linear":
            raise AttributeError("coef_ exists for the linear kernel only; see dual_coef_.")
        return self._coef

    @property
    def threshold_(self) -> Array:
        return -self.intercept_

    def _read(self, X: Any, *, reset: bool) -> Any:
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, order="C", reset=reset)
        if issparse(X):
            X = csr_array(X, copy=True)
            X.sum_duplicates()
        return X

    def _start(self, X: Any, classes: Array) -> None:
        check_count("n_epochs", self.n_epochs)
        check_count("degree", self.degree)
        check_choice("voting", self.voting, ("voted", "averaged"))
        check_choice("kernel", self.kernel, ("linear", "poly", "polynomial", "rbf", "auto"))
        if not isinstance(self.coef0, Real):
            raise ValueError(f"coef0 must be a number, got {self.coef0!r}.")
        mean_square = float((X.multiply(X) if issparse(X) else X * X).mean())
        variance = mean_square - float(X.mean()) ** 2
        scale = 1 / (X.shape[1] * variance) if variance > 1e-12 * mean_square else 1.0
        settled = settled_for(self, X.shape)
        self.gamma_ = _positive_or("scale", scale, "gamma", settled["gamma"])
        self.__dict__.pop("_coef", None)
        if is_linear := settled["kernel"] == "linear":
            self._coef = np.zeros((0, X.shape[1]))
        size = max(1.0, mean_square**0.5) if is_linear else 1.0
        size = _positive_or("auto", size, "intercept_scaling", self.intercept_scaling)
        self.intercept_scaling_ = size if self.fit_intercept else 0.0
        n_problems = 1 if len(classes) == 2 else len(classes)
        self.classes_ = classes
        self.support_vectors_ = X[:0]
        self.mistakes_ = [np.empty(0, dtype=np.intp) for _ in range(n_problems)]
        self.steps_ = [np.empty(0) for _ in range(n_problems)]
        self.survival_counts_ = [np.empty(0) for _ in range(n_problems)]

    def _kernel(self) -> Kernel:
        return Kernel(
            self.kernel_, self.gamma_, self.degree, self.coef0, self.intercept_scaling_**2
        )

    def _train(self, X: Any, y: Array, sample_weight: Any, n_epochs: int) -> Self:
        n_samples, n_support = X.shape[0], self.support_vectors_.shape[0]
        codes = np.searchsorted(self.classes_, y)
        weights = check_weights(sample_weight, n_samples)
        weights = class_weighted(weights, self.class_weight, self.classes_, codes)
        random = check_random_state(self.random_state)
        visit = random.permutation if self.shuffle else np.arange
        orders = [visit(n_samples) for _ in range(n_epochs)]

        targets = [1] if len(self.classes_) == 2 else range(len(self.classes_))
        steps = [np.where(codes == target, weights, -weights) for target in targets]
        runs = [
            run_perceptron(state, s, orders)
            for state, s in zip(self._states(X), steps, strict=True)
        ]
        mistaken = np.unique(np.concatenate([rows for rows, _ in runs]))
        parts = [self.support_vectors_, X[mistaken]]
        is_sparse = any(map(issparse, parts))
        self.support_vectors_ = (
            csr_array(vstack(list(map(csr_array, parts)))) if is_sparse else np.vstack(parts)
        )
        for problem, (rows, survivals) in enumerate(runs):
            counts = np.append(self.survival_counts_[problem], survivals[1:])
            if n_support:
                counts[len(self.survival_counts_[problem]) - 1] += survivals[0]
            self.survival_counts_[problem] = counts
            numbers = n_support + np.searchsorted(mistaken, rows)
            self.mistakes_[problem] = np.append(self.mistakes_[problem], numbers)
            self.steps_[problem] = np.append(self.steps_[problem], steps[problem][rows])

        self.dual_coef_ = self._by_support(
            list(map(averaged_steps, self.steps_, self.survival_counts_))
        )
        self.intercept_: Array = self.dual_coef_.sum(axis=1) * self.intercept_scaling_**2
        if self.kernel_ == "linear":
            self._coef = np.ascontiguousarray(self.dual_coef_ @ self.support_vectors_)
        return self

    def _by_support(self, steps: list[Array]) -> Array:
        size = self.support_vectors_.shape[0]
        sums = [
            np.bincount(m, s, minlength=size) for m, s in zip(self.mistakes_, steps, strict=True)
        ]
        return np.array(sums, dtype=np.float64)

    def _states(self, X: Any) -> list[PrimalState | DualState]:
        """Return the last perceptron of each problem, ready to meet ``X``."""
        last, kernel = self._by_support(self.steps_), self._kernel()
        if self.kernel_ == "linear":
            return [
                PrimalState(
                    X, dual @ self.support_vectors_, dual.sum() * kernel.constant, kernel.constant
                )
                for dual in last
            ]
        rows = kernel_rows(kernel, X)
        scores = self._blockwise(X, lambda values: values @ last.T)
        return [DualState(rows, column.copy()) for column in scores.T]

    def _blockwise(self, X: Any, reduce: Callable[[Array], Array], width: int = 1) -> Array:
        """Reduce the kernel values of ``X`` with the support vectors, in bounded memory.

        ``width`` is the number of values for each row that ``reduce`` makes on its way.
        """
        values = self._kernel().against(self.support_vectors_)
        height = max(1, _CELLS_AT_ONCE // max(1, self.support_vectors_.shape[0], width))
        tops = range(0, X.shape[0], height)
        return np.vstack([reduce(values(X[top : top + height])) for top in tops])

    def _scores(self, X: Any) -> Array:
        scores = self._by_problem(X)
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def _by_problem(self, X: Any) -> Array:
        # Sums by row, unlike matrix products, give a sample the same score in any batch.
        if self.voting == "voted":
            runs = list(zip(self.mistakes_, self.steps_, self.survival_counts_, strict=True))
            return self._blockwise(
                X,
                lambda values: np.column_stack(
                    [vote(values.take(m, axis=1), s, c) for m, s, c in runs]
                ),
                max(map(len, self.steps_)),
            )
        if self.kernel_ != "linear":
            return self._blockwise(
                X, lambda values: np.einsum("is,ps->ip", values, self.dual_coef_)
            )
        products = X @ self._coef.T if issparse(X) else np.einsum("if,pf->ip", X, self._coef)
        scores: Array = products + self.intercept_
        return scores

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def settled_for(perceptron: VotedPerceptron, shape: tuple[int, ...]) -> dict[str, Any]:
    """Return what the kernel "auto" and the gamma "wide" stand for, on data of this shape."""
    kernel, gamma = perceptron.kernel, perceptron.gamma
    if kernel == "auto":
        kernel = "rbf" if shape[0] <= _MAX_KERNEL_ROWS else "linear"
    return {"kernel": kernel, "gamma": _WIDE / shape[1] if gamma == "wide" else gamma}


def unchecked_scores(perceptron: VotedPerceptron, X: Array) -> Array:
    """Return ``decision_function`` of a matrix that is known to be dense, finite and float64."""
    return perceptron._scores(X)


def _positive_or(word: str, automatic: float, name: str, value: Any) -> float:
    if isinstance(value, str) and value == word:
        return automatic
    if not (isinstance(value, Real) and 0 < float(value) < np.inf):
        raise ValueError(f"{name} must be a positive number or {word!r}, got {value!r}.")
    return float(value)
