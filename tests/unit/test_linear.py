from unittest.mock import Mock

import jax
import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import ElasticNet, Lasso, Ridge

from lecture_lib import datasets, linear
from lecture_lib._solvers import active_set, lasso

DIABETES = datasets.diabetes()
quick = settings(derandomize=True, deadline=None, max_examples=25)
seeds = st.integers(0, 10_000)


def problem(seed, shape=(30, 6), correlation=0.0):
    rng = np.random.default_rng(seed)
    X = correlation * rng.normal(size=(shape[0], 1)) + (1 - correlation) * rng.normal(size=shape)
    return X, X[:, :3] @ [2, -1, 0.5] + 3 + rng.normal(size=shape[0])


@pytest.mark.parametrize("strength", [1e-4, 0.1, 30])
def test_fits_agree_with_scikit_learn_in_raw_units(strength):
    X, y = DIABETES.X, DIABETES.y
    references = Ridge(len(y) * strength, solver="svd"), Lasso(strength, tol=1e-14, max_iter=10**6)
    for fit, reference in zip((linear.ridge, linear.lasso), references, strict=True):
        weights, intercept = fit(X, y, strength)
        np.testing.assert_allclose(weights, reference.fit(X, y).coef_, rtol=1e-8)
        assert intercept == pytest.approx(reference.intercept_, rel=1e-8)
        assert weights.dtype == np.float64 and not jax.config.jax_enable_x64


def test_the_lasso_admits_the_diabetes_features_in_the_published_order():
    X = DIABETES.X - DIABETES.X.mean(axis=0)
    X /= np.linalg.norm(X, axis=0)
    knots = np.array(
        [949.435, 889.314, 452.896, 316.073, 130.130, 88.784, 68.965, 19.981, 5.478, 5.088]
    )
    before, after = (
        linear.lasso(X, DIABETES.y, knots * nudge / 442)[0] != 0 for nudge in (1.001, 0.999)
    )
    entered = [DIABETES.features[j] for j in np.nonzero(after & ~before)[1]]
    assert entered == ["bmi", "s5", "bp", "s3", "sex", "s6", "s1", "s4", "s2", "age"]
    assert np.abs(linear.lasso(X, DIABETES.y, 0)[0]).sum() == pytest.approx(3459.98, abs=0.01)


@quick
@given(
    seeds,
    st.sampled_from([(30, 6), (10, 30), (10, 40), (90, 40)]),
    st.sampled_from([0, 0.999]),
    st.floats(-6, 1),
    st.booleans(),
)
def test_the_lasso_meets_its_optimality_conditions(seed, shape, correlation, exponent, odd_units):
    X, y = problem(seed, shape, correlation)
    X[:, -1], X[:, -2] = X[:, 0], 7.1  # A repeated column, and a constant one.
    X = X * 10.0 ** np.random.default_rng(seed).integers(-4, 5, shape[1]) if odd_units else X
    strength = 10**exponent
    weights, intercept = linear.lasso(X, y, strength)
    pull = (X - X.mean(axis=0)).T @ (y - X @ weights - intercept) / len(y)
    miss = np.where(
        weights == 0, np.abs(pull) - strength, np.abs(pull - strength * np.sign(weights))
    )
    assert np.all(miss <= 1e-6 * X.std(axis=0) + 1e-12)


@quick
@given(seeds, st.sampled_from([0, 1e-10, 1e-3, 1e6]))
def test_ridge_is_right_with_features_in_wildly_different_units(seed, strength):
    X, y = problem(seed)
    X = (X + 50) * 10.0 ** np.random.default_rng(seed).integers(-9, 10, 6)
    with mpmath.workdps(80):
        A, penalty = mpmath.matrix(np.c_[X, np.ones(30)].tolist()), [30 * strength] * 6 + [0]
        exact = mpmath.lu_solve(A.T * A + mpmath.diag(penalty), A.T * mpmath.matrix(y.tolist()))
    *weights, intercept = map(float, exact)
    got = linear.ridge(X, y, strength)
    np.testing.assert_allclose((got[0] - weights) * X.std(axis=0), 0, atol=1e-9)
    assert got[1] == pytest.approx(intercept, abs=1e-7)


@pytest.mark.parametrize("correlation", [0, 0.99, 1 - 1e-7])
def test_a_tall_table_is_fitted_accurately_however_correlated(correlation):
    X, y = problem(0, (3000, 6), correlation)
    expected = np.linalg.lstsq(X - X.mean(axis=0), y - y.mean())[0]
    np.testing.assert_allclose(linear.ridge(X, y, 0)[0], expected, rtol=1e-6)


@pytest.mark.parametrize("shape", [(10, 40), (30, 6), (3000, 6)])
def test_an_ill_posed_fit_is_the_shortest_one(shape):
    X, y = problem(0, shape)
    X[:, -1] = 3 * X[:, 0]
    shortest = np.linalg.pinv(X - X.mean(axis=0), rcond=1e-12) @ (y - y.mean())
    np.testing.assert_allclose(linear.ridge(X, y, 0)[0], shortest, atol=1e-10)


@pytest.mark.parametrize("fit", [linear.ridge, linear.lasso])
def test_integers_lists_float32_and_a_single_row_are_fitted(fit):
    for X in ([[0], [1], [2]], np.float32([[0], [1], [2]])):
        weights, intercept = fit(X, [1, 3, 5], 0)
        np.testing.assert_allclose([*weights, intercept], [2, 1], atol=1e-14)
    np.testing.assert_array_equal(np.r_[fit([[4.0, 5.0]], [7.0], 0.1)], [0, 0, 7])


@pytest.mark.parametrize("fit", [linear.ridge, linear.lasso])
@pytest.mark.parametrize(
    ("X", "y", "strength", "message"),
    [
        ([[1], [2]], [1, 2], -1, "strength must be finite and non-negative"),
        ([[1], [np.nan]], [1, 2], 1, "X must be finite, got NaN"),
        ([[1], [2]], [[1], [2]], 1, "their shapes are"),
        ([[1], [2]], [1, 2, 3], 1, "their shapes are"),
        (np.empty((0, 2)), [], 1, "X is empty"),
    ],
)
def test_bad_arguments_are_named(fit, X, y, strength, message):
    with pytest.raises(ValueError, match=message):
        fit(X, y, strength)


@quick
@given(
    seeds,
    st.sampled_from([(30, 6), (12, 30), (20, 90), (150, 50), (300, 8)]),
    st.sampled_from([0, 0.9]),
    st.sampled_from([(0.02, 0), (0.3, 0), (0.02, 0.05), (0, 0.05)]),
)
def test_the_elastic_net_is_scikit_learns(seed, shape, correlation, strengths):
    (X, y), (l1, l2) = problem(seed, shape, correlation), strengths
    theirs = ElasticNet(l1 + l2, l1_ratio=max(l1 / (l1 + l2), 1e-12), tol=1e-13, max_iter=10**6)
    weights, intercept = linear.elastic_net(X, y, [1, l1], l2)
    np.testing.assert_allclose(weights[1], theirs.fit(X, y).coef_, atol=1e-6)
    assert intercept[1] == pytest.approx(theirs.intercept_, abs=1e-6)
    np.testing.assert_array_equal(weights[1] == 0, theirs.coef_ == 0)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    seeds,
    st.sampled_from([(160, 40), (900, 200), (200, 200), (60, 240)]),
    st.sampled_from([0, 0.1, 0.5]),
    st.sampled_from([(0.001, 0), (0.03, 0), (0.01, 0.05)]),
    st.sampled_from(["plain", "repeated and constant", "odd units", "huge"]),
)
def test_a_fit_that_keeps_many_features_is_optimal(seed, shape, correlation, strengths, kind):
    """These start by gliding, partly in float32."""
    (X, y), (l1, l2) = problem(seed, shape, correlation), strengths
    if kind == "repeated and constant":
        X[:, -1], X[:, -2] = X[:, 0], 7.1
    elif kind == "odd units":
        X = X * 10.0 ** np.random.default_rng(seed).integers(-2, 3, shape[1])
    elif kind == "huge":  # Far beyond float32.
        X, l1, l2 = X * 1e60, l1 * 1e60, l2 * 1e120
    w, intercept = linear.elastic_net(X, y, l1, l2)
    pull = (X - X.mean(axis=0)).T @ (y - X @ w - intercept) / len(y) - l2 * w
    miss = np.where(w == 0, np.abs(pull) - l1, np.abs(pull - l1 * np.sign(w)))
    assert np.all(miss <= 1e-9 * X.std(axis=0) * y.std())


@pytest.mark.parametrize(("correlation", "factors"), [(0, False), (0.5, True)])
def test_a_large_table_is_factored_only_if_it_is_correlated(monkeypatch, correlation, factors):
    X, y = problem(0, (1200, 300), correlation)
    monkeypatch.setattr(active_set, "improve", spy := Mock(wraps=active_set.improve))
    theirs = Lasso(0.001, tol=1e-14, max_iter=10**5).fit(X, y)
    np.testing.assert_allclose(linear.lasso(X, y, 0.001)[0], theirs.coef_, atol=1e-8)
    assert spy.called == factors


@pytest.mark.parametrize("seed", range(4))
def test_gliding_does_not_overlook_features_in_tiny_units(monkeypatch, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(1000, 250)) * 10 ** rng.uniform(-6, 6, 250)
    y = X[:, :20] @ rng.normal(size=20)
    glided = linear.elastic_net(X, y, 4e-4, 7e-4)[0]
    monkeypatch.setattr(lasso, "_is_crowded", lambda _: False)
    np.testing.assert_allclose(glided, linear.elastic_net(X, y, 4e-4, 7e-4)[0], atol=1e-6)
