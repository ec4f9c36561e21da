"""Proximal gradient descent on a bowl plus Σ (threshold·|v| + stiffness/2·v²).

It moves every weight at once and factors no matrix, so it is quick where many weights are in use
and the features are nearly uncorrelated. Elsewhere it is slow, and is given few steps.
"""

from collections.abc import Callable

import numpy as np

MAX_STEPS = 60
_FLATTEST = 1e-3  # A wide table's bowl has directions with no curvature.


def glide(
    hessian_times: Callable[[np.ndarray], np.ndarray],
    v: np.ndarray,
    slope: np.ndarray,
    threshold: np.ndarray,
    stiffness: np.ndarray,
    gain: float,
) -> np.ndarray:
    """Go on until the steps have shrunk by `gain`. The result may be worse than the start.

    The bowl's Hessian has a diagonal of about 1. `slope` is that of all but the L1 penalty.
    """
    pull, curvature, enough = stiffness * v - slope, 2.0, 0.0
    stiff, below, best, least = stiffness.any(), -threshold, v, np.inf
    for _ in range(MAX_STEPS):
        wish = curvature * v + pull
        wish -= np.minimum(np.maximum(wish, below), threshold)
        wish /= curvature + stiffness if stiff else curvature
        step, v = wish - v, wish
        square = step.dot(step)
        if (push := curvature**2 * square) < least:  # Now and then a step overshoots far.
            best, least = v, push
        if least <= (enough := enough or gain**2 * push):
            break
        bent = hessian_times(step)
        pull -= bent
        # Barzilai and Borwein's guess: the next step will curve as this one did.
        curvature = max(step.dot(bent) / square, _FLATTEST)
    return best
