"""Penalized linear regression on centred data: which solver makes which fit."""

import numpy as np

from . import least_squares
from .lasso import Lasso


def fit_each(
    A: np.ndarray, b: np.ndarray, l1: np.ndarray, l2: np.ndarray, lengths: np.ndarray | None = None
) -> np.ndarray:
    """For each pair of strengths, the w that minimizes ‖A w - b‖² / 2 plus its penalties.

    `lengths` are those of A's columns, if they are known.
    """
    weights, smooth = np.zeros((len(l1), A.shape[1])), l1 == 0
    if smooth.any():
        weights[smooth] = least_squares.ridge(A, b, l2[smooth])
    if not smooth.all():
        lasso = Lasso(A, b, lengths)
        for k in np.argsort(-l1)[: np.count_nonzero(l1)]:  # Each fit starts from a sparser one.
            weights[k] = lasso.fit(l1[k], l2[k])
    return weights
