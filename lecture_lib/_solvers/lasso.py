"""The w that minimizes ‖A w - b‖² / 2 + l1 ‖w‖₁ + l2/2 ‖w‖², for A with centred columns."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy.optimize

from . import active_set
from .glide import glide
from .least_squares import shorten

FEW = 32  # Up to this many features, as in any polynomial, SciPy's solver is the quicker.
_FLOOR, _NEGLIGIBLE = 1e-13, 1e-13
_MAX_ROUNDS = 10_000
_SETTLED, _OF_THRESHOLD = 1e-10, 1e-6
_CHEAP_GRAM = 25_000_000  # Rows times features squared.


def _few(A: np.ndarray, b: np.ndarray, threshold: np.ndarray, stiffness: np.ndarray) -> np.ndarray:
    """The fit is the shortest vector whose residual pulls on no weight harder than its threshold.

    Non-negative least squares finds that, and each weight is a multiplier of its two limits.
    """
    pull, A = b @ A, np.vstack([A, np.diag(np.sqrt(stiffness))])
    gaps = np.concatenate([pull - threshold, -pull - threshold])
    system = np.vstack([np.hstack([A, -A]), gaps])
    multipliers, _ = scipy.optimize.nnls(
        system, np.arange(len(system)) == len(A), maxiter=_MAX_ROUNDS
    )
    return np.subtract(*multipliers.reshape(2, -1)) / (1 - gaps @ multipliers)


class _Point(NamedTuple):
    v: np.ndarray
    slope: np.ndarray  # Of all but the L1 penalty.
    value: float
    miss: np.ndarray  # By how much each weight's slope exceeds what the penalty can balance.


def _is_crowded(point: _Point) -> bool:
    """Whether nearly all the weights want to move, or so many that Newton's method will be dear."""
    features, in_use = len(point.v), int(np.count_nonzero(point.v))
    wanted = int(np.count_nonzero(point.miss > _NEGLIGIBLE))
    next_round = in_use + min(wanted, 2 * in_use)
    return wanted > 0.8 * features or (4 * wanted > in_use and next_round**2 > 25 * features)


def _has_settled(point: _Point, threshold: np.ndarray) -> bool:
    """Whether a glide needs no Newton step after it. Where the errors are flat only the penalty
    decides, so a miss must be small beside that too."""
    return bool(np.all(point.miss < np.minimum(_SETTLED, _OF_THRESHOLD * threshold)))


class Lasso:
    """One table, to fit at any strengths. The weights v are for b and columns of length 1."""

    def __init__(self, A: np.ndarray, b: np.ndarray, lengths: np.ndarray | None = None) -> None:
        if A.shape[1] <= FEW and len(A) > 8 * FEW:
            A, column = shorten(A, b[:, None])
            b = column[:, 0]
        if lengths is None:
            lengths = np.linalg.norm(A, axis=0)
        self.scale, self.unit = np.where(lengths > 0, lengths, 1), np.linalg.norm(b) or 1.0
        self.A, self.b = A, b / self.unit
        self._last = np.zeros(A.shape[1])  # A good start for a neighbouring strength.

    def fit(self, l1: float, l2: float) -> np.ndarray:
        # No pull exceeds 1, so a larger threshold changes nothing.
        threshold, stiffness = np.minimum(l1 / self.scale / self.unit, 2), l2 / self.scale**2
        if len(threshold) <= FEW:
            v = _few(self.A / self.scale, self.b, threshold, stiffness)
        else:
            v = self._last = self._many(threshold, stiffness)
        return v * self.unit / self.scale

    @functools.cached_property
    def _gram(self) -> np.ndarray:
        gram = self.A.T @ self.A
        gram *= 1 / self.scale
        gram *= 1 / self.scale[:, None]
        return gram

    def _products(self, columns: np.ndarray) -> np.ndarray:
        if len(self.A) >= self.A.shape[1] and len(columns) > self.A.shape[1] / 5:
            return self._gram.take(columns, 0).take(columns, 1)
        chosen = self.A.take(columns, 1)
        chosen /= self.scale[columns]
        return chosen.T @ chosen

    def _point(self, v: np.ndarray, threshold: np.ndarray, stiffness: np.ndarray) -> _Point:
        residual = self.A @ (v / self.scale) - self.b if v.any() else -self.b
        slope = residual @ self.A / self.scale + stiffness * v
        value = (residual @ residual + stiffness @ v**2) / 2 + threshold @ np.abs(v)
        miss = np.where(v == 0, np.abs(slope) - threshold, abs(slope + threshold * np.sign(v)))
        return _Point(v, slope, value, miss)

    def _is_gentle(self, point: _Point) -> bool:
        """Whether the way down curves about as it would among uncorrelated features."""
        down = np.sign(point.slope) * np.maximum(point.miss, 0)
        change = self.A @ (down / self.scale)
        return change @ change < 2 * (1 + len(down) / len(change)) * (down @ down)

    def _for_gliding(self) -> tuple[Callable[[np.ndarray], np.ndarray], list[float]]:
        """The Hessian's product with a step, and the gain to ask of each glide."""
        rows, features = self.A.shape
        if features <= rows and rows * features**2 < _CHEAP_GRAM:
            return self._gram.dot, [1e-3]  # Enough to find the signs, for one Newton step.
        # float32 takes half the time, and each glide mends the rounding error of the last.
        unit = np.multiply(self.A, 1 / self.scale, out=np.empty_like(self.A, np.float32))
        return lambda step: unit.dot(step.astype(np.float32)).dot(unit).astype(float), [1e-5] * 3

    def _glide(self, point: _Point, threshold: np.ndarray, stiffness: np.ndarray) -> _Point:
        """The answer, or else a better start for Newton's method."""
        hessian_times, gains = self._for_gliding()
        # Newton's method drops weights slowly if they outnumber the rows.
        most = len(self.A) * (2 if stiffness.any() else 1)
        for gain in gains:
            miss = point.miss.max()
            enough = max(gain, _SETTLED / miss / 2)
            v = glide(hessian_times, point.v, point.slope, threshold, stiffness, enough)
            trial = self._point(v, threshold, stiffness)
            quick = trial.miss.max() < 10 * enough * miss
            if np.count_nonzero(v) > most or not (quick or trial.value < point.value):
                break
            point = trial
            if not quick or point.miss.max() < _SETTLED:
                break
        return point

    def _many(self, threshold: np.ndarray, stiffness: np.ndarray) -> np.ndarray:
        point, lowest, may_glide = self._point(self._last, threshold, stiffness), np.inf, True
        for _ in range(_MAX_ROUNDS):
            if point.miss.max() < _NEGLIGIBLE or point.value >= lowest:
                return point.v
            if may_glide and _is_crowded(point):
                may_glide = False
                if self._is_gentle(point):
                    point = self._glide(point, threshold, stiffness)
                    if _has_settled(point, threshold):
                        return point.v
            v, slope, lowest = point.v.copy(), point.slope, point.value
            free = active_set.candidates(v, slope, threshold, len(self.A))
            hessian = self._products(free)
            hessian.flat[:: len(free) + 1] += stiffness[free]
            v[free] = active_set.improve(hessian, slope[free], threshold[free], v[free], _FLOOR)
            point = self._point(v, threshold, stiffness)
        raise ValueError("the lasso did not settle. Pass a larger strength.")
