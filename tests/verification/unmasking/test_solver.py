"""The Gram-matrix solver, against converged scikit-learn."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.optimize import nnls
from sklearn.svm import LinearSVC
from support import voice

from stylotools.text.tokenise import Tokeniser
from stylotools.verification.unmasking import curves
from stylotools.verification.unmasking.settings import Unmasking
from stylotools.verification.unmasking.solver import Solver


def accuracies(counts, labels, held_out, rounds, remove, cost):
    return Solver(labels, held_out, counts.shape[1], rounds, remove, cost).accuracies(counts)


def by_linear_svc(counts, labels, held_out, rounds, remove, cost):
    """The curve, and how near any decision in it came to a tie, which rounding may settle either way."""
    curve, nearest = [], np.inf
    for _ in range(rounds):
        fits = [
            LinearSVC(C=cost, dual=False, tol=1e-12, max_iter=100_000).fit(counts[~f], labels[~f]) for f in held_out
        ]
        margins = [fit.decision_function(counts[f]) * labels[f] for fit, f in zip(fits, held_out, strict=True)]
        curve.append(np.mean([np.mean(each > 0) for each in margins]))
        weights = np.mean([fit.coef_[0] for fit in fits], axis=0)
        order = np.argsort(weights)
        gaps = np.diff(weights[order])[[remove - 1, -remove]]
        nearest = min(nearest, *gaps, *np.abs(np.concatenate(margins)))
        counts = counts[:, order[remove:-remove]]
    return curve, nearest


@settings(max_examples=40)
@given(
    seed=st.integers(0, 10**6),
    chunks=st.integers(5, 30),
    folds=st.integers(1, 5),
    remove=st.integers(1, 5),
    rounds=st.integers(1, 7),
    cost=st.sampled_from([0.01, 1.0, 10.0]),
    apart=st.floats(0, 0.5),
)
def test_curves_equal_linear_svcs(seed, chunks, folds, remove, rounds, cost, apart):
    draw = np.random.default_rng(seed)
    features = 2 * remove * rounds
    rates = draw.gamma(2, 2, features) * np.exp(apart * draw.normal(size=(2, features)))
    counts = draw.poisson(np.repeat(rates, chunks, axis=0)).astype(float)
    problem = (
        counts,
        np.repeat([1.0, -1.0], chunks),
        curves.folds_of(chunks, max(2, folds))[:folds],
        rounds,
        remove,
        cost,
    )
    expected, nearest = by_linear_svc(*problem)
    assume(nearest > 1e-5)
    np.testing.assert_allclose(accuracies(*problem)[0], expected, atol=1e-12)


def test_a_whole_run_at_the_papers_settings_equals_linear_svcs(monkeypatch):
    drawn, solve = [], Solver.accuracies
    monkeypatch.setattr(Solver, "accuracies", lambda solver, counts: drawn.append(counts) or solve(solver, counts))
    tokens, _ = Tokeniser.for_language("en")(voice("ornate"))
    ours, _ = curves.generalized(tokens[:2400], tokens[2400:], Unmasking(runs=1), None, seed=0)
    assert [counts.shape for counts in drawn] == [(60, 250)]
    held_out = np.tile(np.arange(30) // 3, 2) == np.arange(10)[:, None]
    expected, _ = by_linear_svc(drawn[0], np.repeat([1.0, -1.0], 30), held_out, 25, 5, 1.0)
    np.testing.assert_allclose(ours, np.maximum(0, 2 * np.array(expected) - 1), atol=1e-12)


def test_sides_that_cannot_be_told_apart_score_chance():
    labels = np.repeat([1.0, -1.0], 10)
    assert accuracies(np.full((20, 8), 3.0), labels, curves.folds_of(10, 2), 4, 1, 1.0)[0].tolist() == [0.5] * 4


def weights_by_nnls(counts, labels, cost):
    """The dual as least squares. It never forms Q, so it stays accurate where LinearSVC does not converge."""
    signed, ridge = np.c_[counts, np.ones(len(labels))] * labels[:, None], (2 * cost) ** -0.5
    target = np.r_[np.zeros(signed.shape[1]), np.full(len(labels), 1 / ridge)]
    return (nnls(np.vstack([signed.T, ridge * np.eye(len(labels))]), target)[0] @ signed)[:-1]


@pytest.mark.parametrize(
    ("chunks", "folds", "remove", "scale"),
    [(30, 10, 5, 2000), (100, 2, 5, 20), (17, 3, 40, 20)],
    ids=["rounding builds up", "folds far from the full problem", "many removed at once"],
)
def test_removed_weights_stay_accurate_to_the_last_round(chunks, folds, remove, scale):
    draw, labels = np.random.default_rng(0), np.repeat([1.0, -1.0], chunks)
    rates = scale / np.arange(1, 241) * np.exp(0.1 * draw.normal(size=(2, 240)))
    counts = draw.poisson(np.repeat(rates, chunks, axis=0)).astype(float)
    held_out = curves.folds_of(chunks, folds)
    _, removed = accuracies(counts, labels, held_out, 120 // remove, remove, 1.0)
    for columns, weights in removed.transpose(0, 2, 1):
        expected = sum(weights_by_nnls(counts[~fold], labels[~fold], 1.0) for fold in held_out)
        np.testing.assert_allclose(weights, expected[columns.astype(int)], rtol=0, atol=2e-8 * abs(expected).max())
        counts[:, columns.astype(int)] = 0
    assert sorted(removed[..., 0].flat) == list(range(240))


def test_a_run_leaves_nothing_behind_for_the_next():
    first, second = np.random.default_rng(0).poisson(3, (2, 20, 30))
    problem = np.repeat([1.0, -1.0], 10), curves.folds_of(10, 5), 30, 5, 3, 1.0
    used = Solver(*problem)
    used.accuracies(first)
    np.testing.assert_equal(used.accuracies(second), Solver(*problem).accuracies(second))


def test_once_only_absent_features_are_left_the_score_is_chance():
    """Short texts have fewer word types than features. Every margin is then zero, whatever rounding came before."""
    counts = np.zeros((20, 40))
    counts[:, :6] = np.random.default_rng(0).poisson(np.repeat([[90, 40] * 3, [40, 90] * 3], 10, axis=0))
    curve, _ = accuracies(counts, np.repeat([1.0, -1.0], 10), curves.folds_of(10, 5), 6, 1, 100.0)
    np.testing.assert_allclose(curve, [1, 1, 1, 0.5, 0.5, 0.5], atol=1e-12)
