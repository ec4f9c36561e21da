"""Penalized linear regression, solved exactly and in float64. The intercept is not penalized.

A strength may be an array. The result then has one row of weights for each strength.
"""

import numpy as np

from ._solvers.regression import fit_each
from ._support.arrays import ArrayLike
from ._support.checks import at_most, checked, finite, non_negative, one_row_each
from ._support.spread import centre

MAX_SIDE = 10_000  # A square matrix of this side takes 800 MB.

_checked_fit = checked(
    one_row_each, X=finite, y=finite, strength=non_negative, l1=non_negative, l2=non_negative
)


def _fit(X: np.ndarray, y: np.ndarray, l1: ArrayLike, l2: ArrayLike) -> tuple[np.ndarray, ...]:
    at_most(MAX_SIDE, min(X.shape), "for the fewer of the examples and the features")
    inputs, mean = centre(X), y.mean(dtype=float)
    l1s, l2s = np.broadcast_arrays(l1, l2)
    # The solvers take the sum of the squared errors, and not their mean.
    strengths = len(y) * l1s.ravel(), len(y) * l2s.ravel()
    weights = fit_each(inputs.X, y - mean, *strengths, lengths=inputs.deviation * len(y) ** 0.5)
    weights = weights.reshape(*l1s.shape, -1)
    return weights, mean - weights @ inputs.mean


@_checked_fit
def ridge(X: np.ndarray, y: np.ndarray, strength: ArrayLike) -> tuple[np.ndarray, ...]:
    """The (weights, intercept) that minimize ½ MSE + λ/2 ‖w‖²."""
    return _fit(X, y, 0.0, strength)


@_checked_fit
def lasso(X: np.ndarray, y: np.ndarray, strength: ArrayLike) -> tuple[np.ndarray, ...]:
    """The (weights, intercept) that minimize ½ MSE + λ ‖w‖₁."""
    return _fit(X, y, strength, 0.0)


@_checked_fit
def elastic_net(
    X: np.ndarray, y: np.ndarray, l1: ArrayLike, l2: ArrayLike
) -> tuple[np.ndarray, ...]:
    """The (weights, intercept) that minimize ½ MSE + l1 ‖w‖₁ + l2/2 ‖w‖².

    >>> weights, intercept = elastic_net([[-1], [1]], [0, 4], l1=1, l2=1)
    >>> weights.round(6).tolist(), float(intercept)
    ([0.5], 2.0)
    """
    return _fit(X, y, l1, l2)
