"""Newton's method for the mean cross-entropy of a linear model, plus penalties."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from . import active_set

MAX_STEPS, MAX_SPARSE_STEPS = 100, 1000
SETTLED = 1e-5  # Near the end each Newton step squares the error, so one this small is the last.
# With more weights, the Hessian is used only through its products with vectors.
_DIRECT, _DIRECT_IF_FIRM = 256, 128
_FIRM = 1e-4
_CACHED = 40_000  # Numbers in a block of examples. Larger arrays leave the processor's cache.
_FLOOR = 1e-12  # A shift of all the logits changes nothing, so some curvatures are zero.


class Problem(NamedTuple):
    """The weights v have a row for each logit, and a column for each feature of `design`."""

    design: np.ndarray  # Shape (features, examples).
    targets: np.ndarray  # One-hot, shape (logits, examples). Two classes have one logit.
    stiffness: np.ndarray  # The L2 strength for each feature.
    threshold: np.ndarray  # The L1 strength.


def _blocks(count: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, count, size)]


class _Point:
    """The objective at v, and the derivatives of its smooth part."""

    def __init__(self, problem: Problem, v: np.ndarray) -> None:
        self.problem, self.v = problem, v
        z = v @ problem.design
        # A single logit competes with a second that is always 0.
        other = 0.0 if len(z) == 1 else -np.inf
        top = np.maximum(z.max(axis=0), other)
        surprise = top - np.einsum("ki,ki->i", problem.targets, z)
        z -= top
        self.p = np.exp(z, out=z)
        total = self.p.sum(axis=0) + np.exp(other - top)
        self.p /= total
        surprise += np.log(total)
        self.separates = surprise.max() < np.log(2) - 1e-9
        penalty = problem.stiffness / 2 * v**2 + problem.threshold * np.abs(v)
        self.value = surprise.mean() + penalty.sum()

    def _back(self, slopes: np.ndarray, v: np.ndarray, design: np.ndarray) -> np.ndarray:
        return slopes @ design.T / design.shape[1] + self.problem.stiffness * v

    @functools.cached_property
    def slope(self) -> np.ndarray:
        return self._back(self.p - self.problem.targets, self.v, self.problem.design)

    # For one example, the second derivatives with respect to the logits are diag(p) - p pᵀ.
    def hessian(self, places: np.ndarray) -> np.ndarray:
        """Among these places of the flattened v, which are in order."""
        logit, feature = np.divmod(places, self.v.shape[1])
        ends = np.searchsorted(logit, np.arange(len(self.v) + 1))
        products, examples = np.zeros((len(places), len(places))), self.p.shape[1]
        for some in _blocks(examples, size=max(_CACHED // len(places), 4 * len(places))):
            inputs = self.problem.design[feature, some]
            weighted = inputs * self.p[logit, some]
            products -= weighted @ weighted.T
            for own in map(slice, ends[:-1], ends[1:], strict=True):
                products[own, own] += weighted[own] @ inputs[own].T
        products /= examples
        products.flat[:: len(places) + 1] += self.problem.stiffness[feature]
        return products

    def hessian_product(self, design: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        """It works in the precision of this copy of the design."""
        p = self.p.astype(design.dtype)

        def times(direction: np.ndarray) -> np.ndarray:
            change = direction.astype(design.dtype) @ design
            change -= np.einsum("ki,ki->i", p, change)
            change *= p
            return self._back(change, direction, design) + _FLOOR * direction

        return times

    def curvatures(self, squares: np.ndarray) -> np.ndarray:
        """About the Hessian's diagonal, given each feature's mean square."""
        variances = np.mean(self.p * (1 - self.p), axis=1, keepdims=True)
        return variances * squares + self.problem.stiffness + _FLOOR


def _without_shift(v: np.ndarray) -> np.ndarray:
    return v - v.mean(axis=0) if len(v) > 1 else v


def _conjugate_gradients(point: _Point, design: np.ndarray, squares: np.ndarray) -> np.ndarray:
    """Newton's step: roughly while the bottom is far, and more exactly near it."""
    hessian_times, curvatures = point.hessian_product(design), point.curvatures(squares)
    step, rest = np.zeros_like(point.v), -point.slope
    steepness = np.linalg.norm(rest)
    enough = max(steepness * np.clip(steepness**0.5, 1e-2, 0.3), 1e-17)
    direction, previous = step, 1.0
    for _ in range(2 * step.size):
        if np.linalg.norm(rest) <= enough:
            break
        scaled = _without_shift(rest / curvatures)
        size = np.vdot(rest, scaled)
        direction, previous = scaled + size / previous * direction, size
        bent = hessian_times(direction)
        length = size / np.vdot(direction, bent)
        step, rest = step + length * direction, _without_shift(rest - length * bent)
    return step


def _sparse_step(point: _Point) -> np.ndarray:
    v, slope, examples = point.v.ravel(), point.slope.ravel(), point.p.shape[1]
    threshold = np.tile(point.problem.threshold, len(point.v))
    free = active_set.candidates(v, slope, threshold, rank=examples * len(point.v))
    step = np.zeros(len(v))
    better = active_set.improve(point.hessian(free), slope[free], threshold[free], v[free], _FLOOR)
    step[free] = better - v[free]
    return step.reshape(point.v.shape)


def minimize(problem: Problem) -> np.ndarray | None:
    """The best weights, or None if they grow for ever."""
    point = _Point(problem, np.zeros((len(problem.targets), len(problem.design))))
    sparse, free = problem.threshold.any(), not (problem.threshold + problem.stiffness).any()
    # A firm penalty bounds the Hessian's condition. Then half the digits give as good a step.
    firm = point.v.size > _DIRECT_IF_FIRM and problem.stiffness[:-1].min() > _FIRM
    design = problem.design.astype(np.float32) if firm else problem.design
    squares = np.einsum("ji,ji->j", design, design) / design.shape[1]
    for _ in range(MAX_SPARSE_STEPS if sparse else MAX_STEPS):
        if sparse:
            step = _sparse_step(point)
        elif firm or point.v.size > _DIRECT:
            step = _conjugate_gradients(point, design, squares)
        else:
            hessian = point.hessian(np.arange(point.v.size))
            flat = active_set.newton_step(hessian, point.slope.ravel(), _FLOOR)
            step = _without_shift(flat.reshape(point.v.shape))
        if np.abs(step).max() < SETTLED:
            return point.v + step
        # Jump to the bottom of the local bowl, or part of the way if that would go uphill.
        while not (trial := _Point(problem, point.v + step)).value <= point.value + 1e-14:
            step /= 2
        if not (sparse or free) and point.value - trial.value > -0.55 * np.vdot(point.slope, step):
            # The bowl flattens out, as it does while confidence grows, so the bottom is further on.
            trial = min(trial, _Point(problem, point.v + 2 * step), key=lambda each: each.value)
        if free and trial.separates:
            return None
        # With a penalty there is a bottom. If it is flat, rounding can keep the steps long.
        if not free and trial.value >= point.value:
            return trial.v
        point = trial
    return None
