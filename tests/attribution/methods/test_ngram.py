"""The default method's numerics, against their definitions."""

import numpy as np
import pytest
from arrays import as_prepared
from scipy import sparse

from stylotools import api
from stylotools.attribution.methods import ngram
from stylotools.attribution.methods.ngram import fitting, ridge
from stylotools.core.models import Model


def test_the_stored_model_computes_what_training_did(known, tmp_path, monkeypatch):
    fitted = []
    monkeypatch.setattr(fitting, "Ridge", lambda *given: fitted.append(ridge.Ridge(*given)) or fitted[-1])
    api.train_attribute(known[1:], tmp_path, size=300)
    scorer, text = ngram.load(Model.load(tmp_path)).first, as_prepared(known[0])
    rows = scorer.features.views.vocabulary.rows(text)
    views = scorer.features.views
    assert (views.keys(rows) == [views.block_keys(rows, number) for number in range(len(views.blocks))]).all()
    expected = fitting._matrix(scorer.features, [rows]) @ fitted[0].weights()[0]
    assert scorer.scores(text, [(0, len(text))])[0] == pytest.approx(expected, abs=2e-3)


def test_the_dual_solution_is_scikit_learns_ridge():
    from sklearn.linear_model import Ridge as SklearnRidge
    from sklearn.model_selection import cross_val_predict

    rows, labels = np.random.default_rng(0).random((30, 50), np.float32), np.repeat([0, 1, 2], [5, 10, 15])
    about, trust = np.stack([labels, 0 * labels, np.arange(30) // 5]), np.linspace(0.5, 2, 50, dtype=np.float32)
    weights, mean = ridge.Ridge(sparse.csr_array(rows), trust, about, 0.1, 0).weights()
    assert mean == pytest.approx(np.mean([rows[labels == each].mean(axis=0) for each in range(3)], axis=0), abs=1e-5)
    rows, mean, weights = rows * trust, mean * trust, weights / trust[:, None]
    targets, shares = np.eye(3)[labels] - 1 / 3, 10 / np.bincount(labels)[labels]
    reference = SklearnRidge(0.1 * np.average(((rows - mean) ** 2).sum(axis=1), weights=shares), fit_intercept=False)
    left_out = cross_val_predict(reference, rows, targets, cv=6, params={"sample_weight": shares})
    offsets = np.average(left_out, axis=0, weights=shares[:, None] * (targets < 0))
    expected = reference.fit(rows, targets, shares).coef_.T - np.outer(mean, offsets) / (mean @ mean)
    assert weights == pytest.approx(expected, abs=1e-4)


def test_pooling_a_large_corpus_keeps_folds_apart(monkeypatch):
    monkeypatch.setattr(ridge, "_MOST_ROWS", 10)
    labels, folds = np.repeat([0, 1], 20), np.tile([0, 1], 20)
    rows = np.random.default_rng(0).random((40, 9), np.float32)
    spoiled = np.where(folds[:, None] == 1, 7 * rows[::-1], rows)
    first, second = (
        ridge.Ridge(
            sparse.csr_array(each), np.ones(9, np.float32), np.stack([labels, folds, np.arange(40)]), 0.1, 0
        ).weights(1)[0]
        for each in (rows, spoiled)
    )
    assert first == pytest.approx(second, abs=1e-5)


def test_a_model_is_scored_by_its_own_blocks_and_damping(known, tmp_path, monkeypatch):
    recipe = fitting.Recipe(blocks={"tag pair": (("tag", 0), ("tag", 1))}, count_power=1)
    with monkeypatch.context() as changed:
        changed.setattr(fitting, "Recipe", lambda: recipe)
        api.train_attribute(known, tmp_path, size=300)
    assert ngram.load(Model.load(tmp_path)).first.features.damping[:4].tolist() == [0, 1, 2, 3]
    result = api.Attributor(tmp_path, explain=True)(known[0])
    assert result["predicted"] == known[0]["author"]
    assert {each["kind"] for each in result["explanation"]["for"]} == {"tag pair"}


def test_spans_looked_up_together_get_what_each_does_alone(known, ngram_model):
    features = ngram.load(Model.load(ngram_model)).first.features
    rows = np.hstack([features.views.vocabulary.rows(as_prepared(each)) for each in known * 2])
    spans = [(0, 900), (100, 1000), (998, 1000), (50, 60), (10, 13), (1000, 9000), (6000, 6900), (9000, 9100)]
    assert rows.shape[1] > 9100
    for (start, end), (found, values) in zip(spans, features.of_spans(rows, spans), strict=True):
        expected = features(rows[:, start:end])
        assert found.tolist() == expected[0].tolist() and values.tolist() == expected[1].tolist()
