"""The perceptron's run over one binary problem, and the vote of the perceptrons that it passed.

A run is recorded as its mistakes. Perceptron ``k`` is the sum of the first ``k`` of them, so every
intermediate perceptron is kept at the cost of three numbers.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.sparse import issparse

from textsim._base.arrays import Array

_GRAM_CELLS = 25_000_000


def _squared_norms(X: Any) -> Array:
    squares = X.multiply(X).sum(axis=1) if issparse(X) else np.einsum("ij,ij->i", X, X)
    return np.asarray(squares).reshape(-1)


@dataclass(frozen=True)
class Kernel:
    name: str
    gamma: float
    degree: int
    coef0: float
    # An intercept is the weight of a constant feature, whose square adds to every kernel value.
    constant: float

    def against(self, Y: Any) -> Callable[[Any], Array]:
        """Return the function from rows to their kernel values with each row of ``Y``."""
        transposed = Y.T.tocsr() if issparse(Y) else Y.T
        norms = _squared_norms(Y) if self.name == "rbf" else None

        def values(X: Any) -> Array:
            product = X @ transposed
            result: Array = product.toarray() if issparse(product) else np.asarray(product)
            if norms is not None:
                result *= 2
                result -= norms
                result -= _squared_norms(X)[:, None]
                result *= self.gamma
                np.exp(result, out=result)
            elif self.name != "linear":
                result = (self.gamma * result + self.coef0) ** self.degree
            result += self.constant
            return result

        return values


class PrimalState:
    """The current perceptron as a weight vector."""

    def __init__(self, X: Any, weights: Array, bias: float, constant: float) -> None:
        self._weights, self._bias, self._constant = weights, bias, constant
        self._X, self._sparse = X, issparse(X)

    def _row(self, row: int) -> tuple[Array, Array]:
        part = slice(self._X.indptr[row], self._X.indptr[row + 1])
        return self._X.indices[part], self._X.data[part]

    def score(self, row: int) -> float:
        if self._sparse:
            columns, values = self._row(row)
            return float(values.dot(self._weights[columns])) + self._bias
        return float(self._X[row].dot(self._weights)) + self._bias

    def add(self, row: int, step: float) -> None:
        if self._sparse:
            columns, values = self._row(row)
            self._weights[columns] += step * values
        else:
            self._weights += step * self._X[row]
        self._bias += step * self._constant


class DualState:
    """The current perceptron as its score for each training row."""

    def __init__(self, kernel_row: Callable[[int], Array], scores: Array) -> None:
        self._kernel_row, self._scores = kernel_row, scores

    def score(self, row: int) -> float:
        return float(self._scores[row])

    def add(self, row: int, step: float) -> None:
        self._scores += step * self._kernel_row(row)


def kernel_rows(kernel: Kernel, X: Any) -> Callable[[int], Array]:
    """Return the function from a row's number to its kernel values, remembering as many as fit."""
    values = kernel.against(X)
    if X.shape[0] ** 2 <= _GRAM_CELLS:
        gram = values(X)
        return lambda row: gram[row]
    size: int = _GRAM_CELLS // X.shape[0]
    return lru_cache(size)(lambda row: values(X[row : row + 1])[0])


def run_perceptron(
    state: PrimalState | DualState, steps: Array, orders: Iterable[Array]
) -> tuple[Array, Array]:
    """Visit the rows. ``steps`` holds each row's sign times its weight.

    Return the rows that were mistaken, and the survival count of the perceptron that the run began
    with and then of each new one.
    """
    mistakes, survivals = [], [0.0]
    step_of = steps.tolist()
    for order in orders:
        for row in order.tolist():
            step = step_of[row]
            if step * state.score(row) > 0:
                survivals[-1] += abs(step)
            elif step:
                state.add(row, step)
                mistakes.append(row)
                survivals.append(abs(step))
    return np.array(mistakes, dtype=np.intp), np.array(survivals)


def averaged_steps(steps: Array, survivals: Array) -> Array:
    """Return each mistake's weight in the average: it is part of all later perceptrons."""
    lifetimes = np.cumsum(survivals[::-1])[::-1]
    weights: Array = steps * lifetimes / lifetimes[0]
    return weights


def vote(values: Array, steps: Array, survivals: Array) -> Array:
    """Return the vote, from -1 to 1, given each row's kernel value with each mistake."""
    signs = np.sign(np.cumsum(values * steps, axis=1))
    votes: Array = (signs * survivals).sum(axis=1) / survivals.sum()
    return votes
