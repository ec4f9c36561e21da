"""Logistic and softmax regression, fitted by Newton's method in float64.

The objective is the mean cross-entropy plus l2/2 ‖w‖² + l1 ‖w‖₁. Biases are not penalized.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from . import activations
from ._solvers import newton
from ._support.arrays import Array
from ._support.checks import (
    at_most,
    checked,
    finite,
    has_features,
    non_negative,
    one_row_each,
    whole,
)
from ._support.precision import in_float64
from ._support.spread import centre

MAX_LOGITS = 50_000_000  # Examples times classes.
MAX_SPARSE_WEIGHTS = 10_000  # With L1, the Hessian is held whole.
_MAX_UNTANGLED = 128  # With more features, removing their correlations costs more than it saves.


class Classifier(NamedTuple):
    """Weights of shape (features,) and one bias, or (features, classes) and a bias for each."""

    weights: Array
    bias: Array


def _check_features(model: Classifier, X: Array) -> None:
    has_features(X, len(model.weights))


@checked(_check_features, X=finite)
def logits(model: Classifier, X: Array) -> Array:
    """The weighted sums z: one for each example, or a row with one for each class."""
    return X @ model.weights + model.bias


def _untangle(inputs: np.ndarray, stiffness: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A basis in which the features are uncorrelated, and the L2 strength along each direction."""
    bound = inputs @ inputs.T / (2 * inputs.shape[1]) + np.diag(stiffness)
    curvatures, directions = np.linalg.eigh(bound)
    basis = directions / np.sqrt(np.where(curvatures > 1e-12, curvatures, np.inf))
    strengths, turn = np.linalg.eigh(basis.T * stiffness @ basis)
    return basis @ turn, np.maximum(strengths, 0)


def _design(X: np.ndarray, l2: float) -> tuple[np.ndarray, ...]:
    """A row for each feature, less its mean and over its scale, and then a row of ones.
    Also those means and scales, and which features vary."""
    centred = centre(X)
    # In these coordinates no weight's curvature exceeds 1. Then one tolerance suits any data.
    scale = np.sqrt(centred.scale**2 / 2 + l2)
    design = np.empty((len(scale) + 1, len(X)), order="F" if len(scale) > _MAX_UNTANGLED else "C")
    np.multiply(centred.X.T, 1 / scale[:, None], out=design[:-1])
    design[-1] = 1
    return design, centred.mean, scale, centred.deviation > 0


def _minimize(X: np.ndarray, targets: np.ndarray, l2: float, l1: float) -> Classifier:
    """`targets` has a row for each logit, and so has the result."""
    design, mean, scale, varies = _design(X, l2)
    stiffness, threshold, basis = l2 / scale**2, l1 / scale, None
    if l1:
        at_most(MAX_SPARSE_WEIGHTS, len(scale) * len(targets), "weights with an L1 penalty")
    elif len(scale) <= _MAX_UNTANGLED:
        basis, stiffness = _untangle(design[:-1], stiffness)
        design[:-1] = basis.T @ design[:-1]
    penalties = np.append(stiffness, 0), np.append(threshold, 0)
    if (v := newton.minimize(newton.Problem(design, targets.astype(float), *penalties))) is None:
        raise ValueError(
            "the weights keep growing, as they do when a class can be separated from the others"
            " (or very nearly). Pass a larger l2."
        )
    weights = (v[:, :-1] if basis is None else v[:, :-1] @ basis.T) / scale * varies
    return Classifier(weights, v[:, -1] - weights @ mean)


def _one_hot(y: np.ndarray) -> np.ndarray:
    """A row for each class."""
    present = np.unique(y)
    if len(present) < 2 or present[-1] != len(present) - 1:
        raise ValueError(f"y needs two or more classes, from 0 with no gaps, not {present}")
    at_most(MAX_LOGITS, len(y) * len(present), "examples times classes")
    return present[:, None] == y


_checked_fit = checked(one_row_each, X=finite, y=whole(0), l2=non_negative, l1=non_negative)


@checked(y=whole(0, 1))
@_checked_fit
def fit_binary(X: np.ndarray, y: np.ndarray, l2: float = 0.0, l1: float = 0.0) -> Classifier:
    """Logistic regression. The probability of y = 1 is sigmoid(logits)."""
    weights, bias = _minimize(X, _one_hot(y)[1:], l2, l1)
    return Classifier(weights[0], bias[0])


@_checked_fit
def fit_softmax(X: np.ndarray, y: np.ndarray, l2: float = 0.0, l1: float = 0.0) -> Classifier:
    """Softmax regression: all classes fitted jointly. The probabilities are softmax(logits)."""
    weights, bias = _minimize(X, _one_hot(y), l2, l1)
    return Classifier(weights.T, bias - bias.mean())


@_checked_fit
def fit_one_against_rest(
    X: np.ndarray, y: np.ndarray, l2: float = 0.0, l1: float = 0.0
) -> Classifier:
    """A separate logistic regression for each column of the one-hot targets."""
    one_hot = y[:, None] == np.arange(len(_one_hot(y)))
    weights, biases = zip(*(fit_binary(X, column, l2, l1) for column in one_hot.T), strict=True)
    return Classifier(np.column_stack(weights), np.array(biases))


@in_float64
def probabilities(
    model: Classifier, X: Array, squash: Callable[[Array], Array] | None = None
) -> Array:
    """The sigmoid of one logit, or the softmax of several. One-against-rest needs `sigmoid`."""
    usual = activations.sigmoid if np.ndim(model.weights) == 1 else activations.softmax
    return (squash or usual)(logits(model, X))


def pivot(model: Classifier) -> Classifier:
    """The same softmax model, with the weights and bias of its last class at zero."""
    if np.ndim(model.weights) != 2:
        raise ValueError("only a model with a column of weights for each class has a pivot")
    return Classifier(model.weights - model.weights[:, -1:], model.bias - model.bias[-1])
