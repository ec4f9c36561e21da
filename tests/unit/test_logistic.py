import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

from lecture_lib import activations, datasets, logistic

PENGUINS = datasets.penguins()
BILLS = PENGUINS.select("bill length (mm)", "bill depth (mm)")  # In mm: not standardized.
[FLIPPERS] = datasets.standardize(PENGUINS.select("flipper length (mm)"))


def reference(size, l2):
    return LogisticRegression(alpha=size * l2, solver="newton-cholesky", tol=1e-12, max_iter=500)


@pytest.mark.parametrize("l2", [0, 1e-3, 1, 1e4])
def test_all_three_fits_match_scikit_learn(l2):
    X, y = BILLS.X, BILLS.y
    ours, theirs = logistic.fit_binary(X, y == 1, l2), reference(len(y), l2).fit(X, y == 1)
    np.testing.assert_allclose(ours.weights, theirs.coef_[0], rtol=1e-5)
    np.testing.assert_allclose(ours.bias, theirs.intercept_[0], rtol=1e-5)
    np.testing.assert_allclose(
        logistic.probabilities(ours, X), theirs.predict_proba(X)[:, 1], atol=1e-6
    )
    np.testing.assert_allclose(
        logistic.probabilities(logistic.fit_softmax(X, y, l2), X),
        reference(len(y), l2).fit(X, y).predict_proba(X),
        atol=1e-6,
    )
    np.testing.assert_allclose(
        logistic.logits(logistic.fit_one_against_rest(X, y, l2), X),
        OneVsRestClassifier(reference(len(y), l2)).fit(X, y).decision_function(X),
        atol=1e-4,
    )


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(0, 10_000), st.sampled_from([1e-6, 1, 1e6]))
def test_the_gradient_vanishes_whatever_the_units_and_correlation(seed, unit):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(len(BILLS), 2))
    y = (X @ rng.normal(0, 2, (2, 3)) + rng.gumbel(size=(len(X), 3))).argmax(axis=1)
    given_X = (X @ [[1, 1], [0, 0.01]] + 50) * [unit, 1]
    residuals = logistic.probabilities(logistic.fit_softmax(given_X, y), given_X) - np.eye(3)[y]
    np.testing.assert_allclose(np.c_[X, np.ones(len(X))].T @ residuals / len(X), 0, atol=1e-7)


@pytest.mark.parametrize("spare", [np.full(len(FLIPPERS), 0.1), 2 * FLIPPERS.x])
def test_a_constant_or_repeated_feature_changes_nothing(spare):
    X, wider = FLIPPERS.X, np.c_[FLIPPERS.X, spare]
    np.testing.assert_allclose(
        logistic.probabilities(logistic.fit_softmax(wider, FLIPPERS.y), wider),
        logistic.probabilities(logistic.fit_softmax(X, FLIPPERS.y), X),
        atol=1e-6,
    )


def test_the_pivot_form_is_log_odds_and_differs_from_a_separate_regression():
    model = logistic.fit_softmax(FLIPPERS.X, FLIPPERS.y)
    p, pivoted = logistic.probabilities(model, FLIPPERS.X), logistic.pivot(model)
    np.testing.assert_allclose(logistic.logits(pivoted, FLIPPERS.X), np.log(p / p[:, -1:]))
    pair = FLIPPERS[FLIPPERS.y > 0]
    assert pivoted.weights[0, 1] == pytest.approx(-8.241, abs=1e-3)
    assert logistic.fit_binary(pair.X, pair.y == 1).weights[0] == pytest.approx(-8.458, abs=1e-3)


def test_one_against_rest_does_not_sum_to_one():
    model = logistic.fit_one_against_rest(FLIPPERS.X, FLIPPERS.y)
    totals = logistic.probabilities(model, FLIPPERS.X, activations.sigmoid).sum(axis=1)
    assert (totals.min(), totals.max()) == pytest.approx((0.48, 1.38), abs=0.005)


def test_separable_classes_need_a_penalty():
    X = np.array([[-2.0], [-1], [1], [2]])
    with pytest.raises(ValueError, match="Pass a larger l2"):
        logistic.fit_binary(X, [0, 0, 1, 1])
    assert logistic.fit_binary(X, [0, 0, 1, 1], 0.01).weights[0] == pytest.approx(2.902, abs=1e-3)
    assert logistic.fit_binary(X, [0, 1, 0, 1]).weights[0] == pytest.approx(0.420, abs=1e-3)


def test_one_separable_class_among_three_is_reported_too():
    with pytest.raises(ValueError, match="weights keep growing"):
        logistic.fit_softmax(PENGUINS.X[:, 1:3], PENGUINS.y)


@pytest.mark.parametrize(
    ("fit", "y", "l2", "message"),
    [
        (logistic.fit_binary, [0, 1, 2], 0, "from 0 to 1, got 2"),
        (logistic.fit_binary, [1, 1, 1], 0, "two or more classes"),
        (logistic.fit_softmax, [0, 2, 2], 0, "no gaps"),
        (logistic.fit_softmax, [0, 1], 0, "X needs shape"),
        (logistic.fit_one_against_rest, [0, 1, 0], -1, "l2 must be finite and non-negative"),
    ],
)
def test_bad_arguments_are_named(fit, y, l2, message):
    with pytest.raises(ValueError, match=message):
        fit(np.zeros((3, 1)), y, l2)


def test_a_model_rejects_what_does_not_fit_it():
    model = logistic.Classifier(np.ones(2), 0.0)
    with pytest.raises(ValueError, match=r"X needs shape \(examples, 2\)"):
        logistic.probabilities(model, np.ones((4, 3)))
    with pytest.raises(ValueError, match="has a pivot"):
        logistic.pivot(model)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.integers(0, 10_000),
    st.sampled_from([(60, 5), (25, 140), (200, 30), (30, 300), (5000, 8)]),
    st.sampled_from([2, 3, 12]),
    st.sampled_from([0, 0.99]),
    st.sampled_from([(0, 1e-6), (0, 0.1), (1e-3, 0), (0.05, 0), (0.01, 0.01)]),
)
def test_wide_many_class_and_sparse_fits_are_optimal(seed, shape, count, correlation, strengths):
    rng, (l1, l2) = np.random.default_rng(seed), strengths
    X = correlation * rng.normal(size=(shape[0], 1)) + (1 - correlation) * rng.normal(size=shape)
    y = np.argsort(np.argsort(X[:, 0] + rng.normal(size=len(X)))) * count // len(X)
    model = (logistic.fit_softmax if count > 2 else logistic.fit_binary)(X, y, l2, l1)
    residuals = logistic.probabilities(model, X) - (np.eye(count)[y] if count > 2 else y)
    w = model.weights
    slope = X.T @ residuals / len(X) + l2 * w
    assert np.all(np.where(w == 0, np.abs(slope) - l1, np.abs(slope + l1 * np.sign(w))) < 1e-6)
    assert np.abs(residuals.mean(axis=0)).max() < 1e-6
